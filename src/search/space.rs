//! All that a search knows of a puzzle.

use std::hash::Hash;

/// Positions and the moves between them.
pub trait Space {
    type State: Clone + Eq + Hash;

    /// Hands over each position one move away, with the move's cost, always in the same order.
    /// Possibly one more than once. A space that hands over the position itself says so.
    fn successors(&self, state: &Self::State, each: impl FnMut(Self::State, u64));

    fn is_goal(&self, state: &Self::State) -> bool;

    /// How many positions this one stands for in a count.
    fn weight(&self, _state: &Self::State) -> u64 {
        1
    }

    /// If positions can be numbered without hashing: a bound on [`Space::rank`].
    fn ranks(&self) -> Option<u64> {
        None
    }

    /// A number that no other position has. Called only if there is a bound.
    fn rank(&self, _state: &Self::State) -> u64 {
        0
    }

    /// The bytes that each position owns on the heap, for the memory budget.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// A space that threads can share, and whose positions can be sorted.
pub trait SharedSpace: Space<State: Ord + Send + Sync> + Sync {}

impl<P: Space<State: Ord + Send + Sync> + Sync> SharedSpace for P {}

/// A space with some of its moves left out: those from `state` to `next`, at `cost`, that `keeps(state)(next, cost)` rejects.
pub struct Filtered<'a, P, F> {
    pub space: &'a P,
    pub keeps: F,
}

impl<P: Space, F: Fn(&P::State) -> G, G: Fn(&P::State, u64) -> bool> Space for Filtered<'_, P, F> {
    type State = P::State;

    #[inline]
    fn successors(&self, state: &P::State, mut each: impl FnMut(P::State, u64)) {
        let keeps = (self.keeps)(state);
        self.space.successors(state, |next, cost| {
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
