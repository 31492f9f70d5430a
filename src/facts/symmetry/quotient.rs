//! A space in which each class of positions is one position.
//!
//! Sound: a symmetry maps moves to moves and goals to goals, so the positions of a class are equally far from a
//! goal, and a way through classes can be followed from any position of the first. Keeps a best solution; keeps
//! each position's depth only if the symmetries leave the start as it is.

use super::Orbits;
use crate::machine::Packed;
use crate::search::Space;

/// Its positions are those that [`Orbits::least`] gives. A move to a mirror image leads from a class to itself,
/// and is kept, since the class is no dead end.
pub struct Quotient<'a, P: Space> {
    pub space: P,
    pub orbits: &'a Orbits<P::State>,
}

impl<S: Packed, P: Space<State = S>> Quotient<'_, P> {
    /// The real positions that lead from `start` through these classes, the first of which is its own.
    pub fn lift(&self, start: S, classes: &[S]) -> Vec<S> {
        let mut path = vec![start];
        for class in &classes[1..] {
            // The cheapest move into the class. A search from the goal may have run its last chain through a
            // nearer goal, and then that one will do.
            let mut best = None;
            self.space.successors(&path[path.len() - 1], |next, cost| {
                let rank = (self.orbits.least(&next) != *class, cost);
                if (!rank.0 || self.space.is_goal(&next)) && best.as_ref().is_none_or(|(least, _)| rank < *least) {
                    best = Some((rank, next));
                }
            });
            // Only a limit that cuts a chain short hides the move, and that spoils the answer anyway.
            let Some((_, next)) = best else { break };
            path.push(next);
        }
        path
    }
}

impl<S: Packed, P: Space<State = S>> Space for Quotient<'_, P> {
    type State = S;

    #[inline]
    fn successors(&self, state: &S, mut each: impl FnMut(S, u64)) {
        self.space.successors(state, |next, cost| each(self.orbits.least(&next), cost));
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        self.space.is_goal(state)
    }

    fn ranks(&self) -> Option<u64> {
        self.space.ranks()
    }

    #[inline]
    fn rank(&self, state: &S) -> u64 {
        self.space.rank(state)
    }

    fn heap_bytes(&self) -> usize {
        self.space.heap_bytes()
    }
}
