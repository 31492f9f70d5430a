//! A space in which each class of positions is one position.
//!
//! Sound: a symmetry maps moves to moves and goals to goals, so the positions of a class are equally far from a
//! goal, and a way through classes can be followed from any position of the first. Keeps a best solution; keeps
//! each position's depth only if the symmetries leave the start as it is.
//!
//! Such symmetries may also be given between two layers of a breadth-first search, which then loses none of its
//! work: each layer so far holds whole classes, and so the position that stands for each.

use std::sync::OnceLock;

use super::Orbits;
use crate::search::{Arrival, Space};
use crate::successors::Packed;

/// A move to a mirror image leads from a class to itself. It is handed over, since the class is no dead end.
pub struct Quotient<'a, P: Space> {
    space: P,
    /// Until these are set, this is the space itself.
    orbits: &'a OnceLock<Orbits<P::State>>,
    counts_classes: bool,
}

impl<'a, S: Packed, P: Space<State = S>> Quotient<'a, P> {
    /// In counts, a class stands for all of its positions.
    pub fn new(space: P, orbits: &'a OnceLock<Orbits<S>>) -> Self {
        Self { space, orbits, counts_classes: false }
    }

    /// Says whether a class counts as one instead.
    pub fn counting_classes(self, counts_classes: bool) -> Self {
        Self { counts_classes, ..self }
    }

    /// The position that stands for this one's class.
    #[inline]
    pub fn class(&self, state: &S) -> S {
        self.orbits.get().map_or_else(|| state.clone(), |orbits| orbits.canonical(state))
    }

    /// Turns a way through classes into real moves from its first position.
    /// `None` only if a limit cut a chain short.
    pub fn lift(&self, mut path: Vec<S>) -> Option<Vec<S>> {
        let Some(orbits) = self.orbits.get() else { return Some(path) };
        for place in 1..path.len() {
            // The cheapest move into the class. A search from the goal may have run its last chain through a
            // nearer goal, and then that one will do.
            let (class, mut best) = (orbits.canonical(&path[place]), None);
            self.space.successors(&path[place - 1], &mut |next, cost| {
                let rank = (orbits.canonical(&next) != class, cost);
                if (!rank.0 || self.space.is_goal(&next)) && best.as_ref().is_none_or(|(least, _)| rank < *least) {
                    best = Some((rank, next));
                }
            });
            path[place] = best?.1;
        }
        Some(path)
    }
}

impl<S: Packed, P: Space<State = S>> Space for Quotient<'_, P> {
    type State = S;

    #[inline]
    fn successors(&self, state: &S, each: &mut dyn FnMut(S, u64)) {
        match self.orbits.get() {
            None => self.space.successors(state, each),
            Some(orbits) => self.space.successors(state, &mut |next, cost| each(orbits.canonical(&next), cost)),
        }
    }

    fn children(&self, state: &S, children: &mut Vec<S>) {
        let first = children.len();
        self.space.children(state, children);
        if let Some(orbits) = self.orbits.get() {
            orbits.lower(&mut children[first..], |child| child);
        }
    }

    fn children_of_all(&self, states: &[S], children: &mut Vec<S>) -> bool {
        self.orbits.get().is_none() && self.space.children_of_all(states, children)
    }

    fn new_children(&self, state: &S, arrival: Arrival, children: &mut Vec<S>, arrivals: &mut Vec<Arrival>) -> bool {
        if self.orbits.get().is_none() {
            return self.space.new_children(state, arrival, children, arrivals);
        }
        // The move that led to a class need not have led to the position that stands for it.
        self.any_children(state, children)
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        self.space.is_goal(state)
    }

    #[inline]
    fn weight(&self, state: &S) -> u64 {
        self.orbits.get().filter(|_| !self.counts_classes).map_or(1, |orbits| orbits.weight(state))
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
