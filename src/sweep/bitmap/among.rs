//! A space cut down to the positions that a sweep has found.

use super::{Bitmap, Sweep};
use crate::runtime::cpu;
use crate::search::{Shared, Space};
use crate::successors::Packed;

/// Sound if the bitmap has all that were reached, or all that are winning: it then keeps every solution.
pub struct Among<'a, S> {
    pub space: &'a Shared<'a, S>,
    pub sweep: &'a Sweep,
    pub bitmap: &'a Bitmap<'a>,
}

impl<S: Packed> Among<'_, S> {
    /// Drops the items from `first` on whose positions the bitmap lacks. Each is a read from far away in memory, so
    /// all are asked for before any is looked at.
    fn sift<T>(&self, items: &mut Vec<T>, first: usize, state: impl Fn(&T) -> &S) {
        let bits = self.bitmap.bits();
        let locate = |item| bits.locate(self.sweep.numbering.place(state(item).words()));
        let numbers: smallvec::SmallVec<[_; 32]> = items[first..].iter().map(locate).collect();
        let numbers = &numbers[..];
        cpu::retain_unpredictable(items, first, |place, _| bits.has(numbers[place]));
    }
}

impl<S: Packed> Space for Among<'_, S> {
    type State = S;

    fn successors(&self, state: &S, each: &mut dyn FnMut(S, u64)) {
        let mut moves = Vec::new();
        self.space.successors(state, &mut |next, cost| moves.push((next, cost)));
        self.sift(&mut moves, 0, |(next, _)| next);
        moves.into_iter().for_each(|(next, cost)| each(next, cost));
    }

    fn children(&self, state: &S, children: &mut Vec<S>) {
        let first = children.len();
        self.space.children(state, children);
        self.sift(children, first, |child| child);
    }

    fn families(&self, parents: &[S], families: &mut Vec<(S, u32)>) {
        let first = families.len();
        self.space.families(parents, families);
        self.sift(families, first, |(child, _)| child);
    }

    fn is_goal(&self, state: &S) -> bool {
        self.space.is_goal(state)
    }

    fn rank_bits(&self) -> Option<u32> {
        self.space.rank_bits()
    }

    fn rank_all(&self, states: &[S], ranks: &mut Vec<u64>) {
        self.space.rank_all(states, ranks);
    }

    fn heap_bytes(&self) -> usize {
        self.space.heap_bytes()
    }
}
