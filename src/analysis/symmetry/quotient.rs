//! A space in which each class of positions is one position.
//!
//! Sound: a symmetry maps moves to moves and goals to goals, so the positions of a class are equally far from a
//! goal, and a path through classes can be followed from any position of the first. Keeps a best solution; keeps
//! each position's depth only if the symmetries leave the start as it is.
//!
//! Such symmetries may also be given between two layers of a breadth-first search, which then loses none of its
//! work: each layer so far holds whole classes, and so the position that stands for each.

use super::{Group, MinimalImages, Orbits};
use crate::runtime::{Budget, Fuel, Limit, Threshold};
use crate::search::{Children, Parents, Ranking, Space};
use crate::successors::Packed;

/// Past this many reads of a table, making every image takes longer than searching for the least.
const MOST_READS: Threshold<u64> = Threshold { usual: 1 << 16, shrunk: 24 };

/// The classes under a whole group, by the quickest way that reaches all of it.
pub enum Classes<S> {
    Orbits(Orbits<S>),
    Searched(MinimalImages),
}

impl<S: Packed> Classes<S> {
    pub fn of(group: &Group, budget: &Budget) -> Result<Self, Limit> {
        Fuel::unlimited(budget, |fuel| match group.whole(budget.threshold(MOST_READS), fuel) {
            Some(whole) => Orbits::new(&whole, fuel).map(Self::Orbits),
            None => MinimalImages::new(group, fuel).map(Self::Searched),
        })
    }
}

/// A move to a mirror image leads from a class to itself. It is handed over, since the class is no dead end.
pub struct Quotient<'a, P: Space> {
    space: P,
    /// With neither these nor the images, this is the space itself.
    orbits: Option<&'a Orbits<P::State>>,
    images: Option<(&'a MinimalImages, &'a Budget)>,
    counts_classes: bool,
}

impl<'a, S: Packed, P: Space<State = S>> Quotient<'a, P> {
    /// In counts, a class stands for all of its positions.
    pub fn new(space: P, orbits: Option<&'a Orbits<S>>) -> Self {
        Self { space, orbits, images: None, counts_classes: false }
    }

    /// In counts, a class is one. A limit that stops the search for a canonical form poisons the budget.
    pub fn counting(space: P, classes: &'a Classes<S>, budget: &'a Budget) -> Self {
        match classes {
            Classes::Orbits(orbits) => Self { counts_classes: true, ..Self::new(space, Some(orbits)) },
            Classes::Searched(images) => Self { images: Some((images, budget)), ..Self::new(space, None) },
        }
    }

    fn is_plain(&self) -> bool {
        self.orbits.is_none() && self.images.is_none()
    }

    /// Replaces each position by the one that stands for its class.
    #[inline]
    fn lower(&self, states: &mut [S]) {
        if let Some(orbits) = self.orbits {
            orbits.lower(states, |state| state);
        } else if let Some((images, budget)) = self.images
            && let Err(limit) = Fuel::unlimited(budget, |fuel| images.lower(states, fuel))
        {
            budget.poison(limit);
        }
    }

    /// The position that stands for this one's class.
    #[inline]
    pub fn class(&self, state: &S) -> S {
        let mut class = state.clone();
        self.lower(std::slice::from_mut(&mut class));
        class
    }

    /// Turns a path through classes into real moves from `start`, which is in the first.
    /// `None` only if a limit cut a chain short.
    pub fn lift(&self, start: S, mut path: Vec<S>) -> Option<Vec<S>> {
        let Some(orbits) = self.orbits else { return Some(path) };
        path[0] = start;
        for place in 1..path.len() {
            // The cheapest move into the class. A search from the goal may have run its last chain through a
            // nearer goal, and then that one will do.
            let (class, mut best) = (orbits.canonical(&path[place]), None);
            self.space.successors(&path[place - 1], &mut |next, cost| {
                let is_elsewhere = orbits.canonical(&next) != class;
                let rank = (is_elsewhere, cost);
                if (!is_elsewhere || self.space.is_goal(&next)) && best.as_ref().is_none_or(|(least, _)| rank < *least)
                {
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
        if self.is_plain() {
            self.space.successors(state, each);
        } else {
            self.space.successors(state, &mut |next, cost| each(self.class(&next), cost));
        }
    }

    fn expand(&self, parents: &Parents<S>, children: &mut Children<S>) {
        if self.is_plain() {
            return self.space.expand(parents, children);
        }
        // The move that led to a class need not have led to the position that stands for it.
        let first = children.len();
        self.space.expand(&parents.without_arrivals(), children);
        self.lower(&mut children.states[first..]);
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        self.space.is_goal(state)
    }

    fn goals_among(&self, states: &[S]) -> Vec<usize> {
        self.space.goals_among(states)
    }

    #[inline]
    fn weight(&self, state: &S) -> u64 {
        self.orbits.filter(|_| !self.counts_classes).map_or(1, |orbits| orbits.weight(state))
    }

    fn ranking(&self) -> Option<&dyn Ranking<S>> {
        self.space.ranking()
    }

    fn heap_bytes(&self) -> usize {
        self.space.heap_bytes()
    }
}
