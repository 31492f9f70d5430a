//! All that a search knows of a puzzle.
//!
//! Searches take a space as a trait object, so each is compiled once for each width of position and not again for
//! every kind of space. The calls that would then be too frequent come in batches.

use std::hash::Hash;

use crate::runtime::cpu;

/// What a space tells itself of the move that first led to a position. The default tells it nothing.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    /// Where the move came in the space's order.
    pub order: u32,
    /// One more than the number of the place where it ended, or 0.
    pub end: u32,
    /// A bit for each thing that it read or changed. Things may share a bit.
    pub touched: u64,
}

/// Positions and the moves between them.
pub trait Space {
    type State: Clone + Eq + Hash;

    /// Hands over each position one move away, with the move's cost, always in the same order.
    /// Possibly one more than once. A space that hands over the position itself says so.
    fn successors(&self, state: &Self::State, each: &mut dyn FnMut(Self::State, u64));

    /// Adds the same positions to a list, without their costs.
    fn children(&self, state: &Self::State, children: &mut Vec<Self::State>) {
        self.successors(state, &mut |child, _| children.push(child));
    }

    /// For a breadth-first search that keeps the first way to each position: the children, less some that another
    /// position of the layer, or of the one before, is sure to give first. Adds an arrival for each child, or else
    /// for none. Gives whether the position has any move.
    fn new_children(
        &self,
        state: &Self::State,
        _: Arrival,
        children: &mut Vec<Self::State>,
        _: &mut Vec<Arrival>,
    ) -> bool {
        self.any_children(state, children)
    }

    /// If every position tries the same few moves: adds that many children for each of these positions, with the
    /// position itself where a move does not apply. Gives whether it did.
    fn children_of_all(&self, _states: &[Self::State], _children: &mut Vec<Self::State>) -> bool {
        false
    }

    /// Adds the children of several positions, each with its parent's place among them.
    fn families(&self, parents: &[Self::State], families: &mut Vec<(Self::State, u32)>) {
        let mut children = Vec::new();
        for (place, parent) in (0..).zip(parents) {
            self.children(parent, &mut children);
            families.extend(children.drain(..).map(|child| (child, place)));
        }
    }

    /// Adds all of the children, and gives whether there are any.
    fn any_children(&self, state: &Self::State, children: &mut Vec<Self::State>) -> bool {
        let before = children.len();
        self.children(state, children);
        children.len() > before
    }

    fn is_goal(&self, state: &Self::State) -> bool;

    /// How many positions this one stands for in a count.
    fn weight(&self, _state: &Self::State) -> u64 {
        1
    }

    /// If positions can be numbered without hashing: the bits of such a number, its *rank*.
    fn rank_bits(&self) -> Option<u32> {
        None
    }

    /// Adds the rank of each position to a list.
    fn rank_all(&self, _states: &[Self::State], _ranks: &mut Vec<u64>) {
        unreachable!("only a space with ranks is asked for them")
    }

    /// The bytes that each position owns on the heap, for the memory budget.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// A space that threads can share.
pub type Shared<'a, S> = dyn Space<State = S> + Sync + 'a;

/// A position that threads can share, and that can be sorted.
pub trait State: Clone + Ord + Hash + Send + Sync {}

impl<S: Clone + Ord + Hash + Send + Sync> State for S {}

/// A space without the positions that `keeps` rejects.
pub struct Pruned<'a, S, F> {
    pub space: &'a Shared<'a, S>,
    pub keeps: F,
}

impl<S: State, F: Fn(&S) -> bool> Space for Pruned<'_, S, F> {
    type State = S;

    fn successors(&self, state: &S, each: &mut dyn FnMut(S, u64)) {
        self.space.successors(state, &mut |next, cost| {
            if (self.keeps)(&next) {
                each(next, cost);
            }
        });
    }

    fn children(&self, state: &S, children: &mut Vec<S>) {
        let first = children.len();
        self.space.children(state, children);
        cpu::retain_unpredictable(children, first, |_, child| (self.keeps)(child));
    }

    fn is_goal(&self, state: &S) -> bool {
        self.space.is_goal(state)
    }

    fn heap_bytes(&self) -> usize {
        self.space.heap_bytes()
    }
}

/// A space with some of its moves left out: those from `state` to `next`, at `cost`, that `keeps(state)(next, cost)`
/// rejects.
pub struct Filtered<'a, P, F> {
    pub space: &'a P,
    pub keeps: F,
}

impl<P: Space, F: Fn(&P::State) -> G, G: Fn(&P::State, u64) -> bool> Space for Filtered<'_, P, F> {
    type State = P::State;

    #[inline]
    fn successors(&self, state: &P::State, each: &mut dyn FnMut(P::State, u64)) {
        let keeps = (self.keeps)(state);
        self.space.successors(state, &mut |next, cost| {
            if keeps(&next, cost) {
                each(next, cost);
            }
        });
    }

    fn is_goal(&self, state: &P::State) -> bool {
        self.space.is_goal(state)
    }

    fn heap_bytes(&self) -> usize {
        self.space.heap_bytes()
    }
}
