//! The tree that IDA* searches. A child is judged by its entries alone, and only one that passes is made.

use std::cmp::Reverse;
use std::sync::Arc;

use super::cache::Cached;
use super::coloured::Colour;
use super::database::Entry;
use super::heuristic::{Heuristic, MOST_VIEWS};
use crate::group::padded;
use crate::runtime::cpu::{self, Level};
use crate::search::Distance;
use crate::search::ida::{Branch, Tree};

/// For puzzles of at most `N` places.
pub struct ByCoordinates<const N: usize> {
    cached: Arc<Cached>,
    heuristic: Arc<Heuristic>,
    /// For each turn, the place that each place takes its sticker from.
    turns: Vec<[u8; N]>,
    has_inverses: bool,
    level: Level,
}

#[derive(Clone)]
pub struct Node<const N: usize> {
    colours: [Colour; N],
    entries: [Entry; MOST_VIEWS],
    /// The views, from the one that gives the greatest distance. That one is the likeliest to rule a child out.
    order: [u8; MOST_VIEWS],
    state: u16,
}

/// A child that is yet to be made, and the byte that is to judge it next.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    parent: u32,
    state: u16,
    turn: u8,
    farthest: u8,
    stored: &'a u8,
}

impl<const N: usize> ByCoordinates<N> {
    /// The tree and its root, unless the start can be seen to lead to no goal.
    pub fn new(
        cached: Arc<Cached>,
        heuristic: Arc<Heuristic>,
        start: &[Colour],
        level: Level,
    ) -> Option<(Self, Node<N>)> {
        let mut entries = [Entry::default(); MOST_VIEWS];
        for (entry, view) in entries.iter_mut().zip(&heuristic.views) {
            *entry = view.find(start)?;
        }
        let turns = cached.puzzle.turns.iter().map(|turn| padded(turn.inverse().images())).collect();
        let has_inverses = cached.puzzle.has_inverses();
        let tree = Self { cached, heuristic, turns, has_inverses, level };
        let root = tree.node(padded(start), entries, 0);
        Some((tree, root))
    }

    #[inline(always)]
    fn node(&self, colours: [Colour; N], entries: [Entry; MOST_VIEWS], state: u16) -> Node<N> {
        let mut ranked = [(Reverse(0), 0); MOST_VIEWS];
        for (number, view) in self.heuristic.views.iter().enumerate() {
            ranked[number] = (Reverse(view.database.distance(*view.database.stored(entries[number]))), number as u8);
        }
        ranked[..self.heuristic.views.len()].sort_unstable();
        Node { colours, entries, order: ranked.map(|(_, number)| number), state }
    }

    /// Gives the least distance that ruled a child out, among children that have so many moves `left`.
    #[inline(always)]
    fn add_children(
        &self,
        parents: &[Branch<Node<N>>],
        first: u32,
        left: i64,
        children: &mut Vec<Branch<Node<N>>>,
    ) -> Option<u64> {
        let (views, mut candidates, mut least) = (&self.heuristic.views[..], Vec::new(), u64::MAX);
        for (parent, (node, _)) in (0..).zip(parents) {
            let candidate = |&(turn, state)| Candidate { parent, state, turn, farthest: 0, stored: &0 };
            candidates.extend(self.cached.sequences.after(node.state).iter().map(candidate));
        }
        if left < 0 {
            return candidates.first().map(|_| 0);
        }
        // All of one pass's bytes are asked for before the first is read.
        let mut sift = |candidates: &mut Vec<Candidate>| {
            cpu::retain_unpredictable(candidates, 0, |_, candidate| {
                let distance = u64::from(candidate.stored.wrapping_sub(1).min(candidate.farthest));
                least = least.min(std::hint::select_unpredictable(distance <= left as u64, u64::MAX, distance));
                distance <= left as u64
            });
        };
        for pass in 0..views.len() {
            for siblings in candidates.chunk_by(|one, other| one.parent == other.parent) {
                let parent = &parents[siblings[0].parent as usize].0;
                let number = usize::from(parent.order[pass]);
                views[number].database.prefetch_turns(parent.entries[number]);
            }
            for siblings in candidates.chunk_by_mut(|one, other| one.parent == other.parent) {
                let parent = &parents[siblings[0].parent as usize].0;
                let number = usize::from(parent.order[pass]);
                let (view, entry) = (&views[number], parent.entries[number]);
                for candidate in siblings {
                    candidate.farthest = view.database.farthest;
                    candidate.stored = view.database.stored(view.after(entry, candidate.turn));
                    cpu::prefetch(candidate.stored);
                }
            }
            sift(&mut candidates);
        }
        let colours = |candidate: &Candidate| {
            self.level.pick(&parents[candidate.parent as usize].0.colours, &self.turns[usize::from(candidate.turn)])
        };
        let mut keys = Vec::new();
        for view in views.iter().filter(|view| self.has_inverses && left < i64::from(view.database.farthest)) {
            keys.clear();
            for candidate in &candidates {
                keys.push(view.inverse_keys(&colours(candidate)));
            }
            for (candidate, &keys) in candidates.iter_mut().zip(&keys) {
                candidate.farthest = view.database.farthest;
                // Any bound is true of a position that has no solution.
                candidate.stored = view.database.find(keys).map_or(&0, |entry| view.database.stored(entry));
                cpu::prefetch(candidate.stored);
            }
            sift(&mut candidates);
        }
        for candidate in &candidates {
            let mut entries = parents[candidate.parent as usize].0.entries;
            entries.iter_mut().zip(views).for_each(|(entry, view)| *entry = view.after(*entry, candidate.turn));
            children.push((self.node(colours(candidate), entries, candidate.state), first + candidate.parent));
        }
        (least != u64::MAX).then_some(least)
    }
}

impl<const N: usize> Tree for ByCoordinates<N> {
    type Node = Node<N>;
    type Position = [Colour; N];
    type Cost = ();

    #[inline(always)]
    fn way(node: &Node<N>) -> (&[Colour; N], ()) {
        (&node.colours, ())
    }

    fn expand(
        &self,
        parents: &[Branch<Node<N>>],
        first: u32,
        moves: u64,
        bound: Distance,
        children: &mut Vec<Branch<Node<N>>>,
    ) -> Option<Distance> {
        let least = self.level.run(
            #[inline(always)]
            || self.add_children(parents, first, bound.1 as i64 - moves as i64 - 1, children),
        );
        least.map(|least| (0, moves + 1 + least))
    }

    fn is_goal(&self, node: &Node<N>) -> bool {
        self.cached.puzzle.goals.contains(&node.colours[..self.cached.puzzle.places()])
    }

    fn heap_bytes(&self) -> usize {
        0
    }
}
