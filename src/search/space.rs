//! All that a search knows of a puzzle.
//!
//! Searches take a space as a trait object, so each is compiled once for each width of position and not again for
//! every kind of space. The calls that would then be too frequent come in batches.

use std::hash::Hash;

use itertools::Itertools;

/// What a space tells itself of the move that led to a position. The default tells it nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Arrival(pub u32);

/// Some positions to be expanded together.
pub struct Parents<'a, S> {
    pub states: &'a [S],
    /// One for each, or none. With these, the space may leave out a child that another position of the layer, or of
    /// the one before, is sure to give first. That suits a breadth-first search that keeps the first way to each.
    pub arrivals: &'a [Arrival],
    /// The number of the first. The others follow.
    pub first: u32,
    /// Whether those that have no move are to be listed.
    pub lists_stuck: bool,
}

impl<'a, S> Parents<'a, S> {
    /// Asks for all of their children, and numbers them from 0.
    pub fn plain(states: &'a [S]) -> Self {
        Self { states, arrivals: &[], first: 0, lists_stuck: false }
    }

    /// For a space that changes the moves of the one that it wraps, to which arrivals would then mean nothing.
    pub fn without_arrivals(&self) -> Self {
        Self { arrivals: &[], ..*self }
    }
}

/// Where a child came from.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub parent: u32,
    pub arrival: Arrival,
}

/// The children of some positions, in the order of their parents and then of the space.
pub struct Children<S> {
    pub states: Vec<S>,
    /// One for each.
    pub origins: Vec<Origin>,
    /// The parents that have no move, if that was asked.
    pub stuck: Vec<u32>,
}

impl<S> Default for Children<S> {
    fn default() -> Self {
        Self { states: Vec::new(), origins: Vec::new(), stuck: Vec::new() }
    }
}

impl<S> Children<S> {
    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn clear(&mut self) {
        self.states.clear();
        self.origins.clear();
        self.stuck.clear();
    }

    /// Keeps those from `first` on that pass a test, which is also given each one's place after `first`. It takes no
    /// branch on the result, which may be as good as random; so the tests' reads of memory overlap too.
    #[inline(always)]
    pub fn retain(&mut self, first: usize, mut passes: impl FnMut(usize, &S) -> bool) {
        let (states, origins, mut kept) = (&mut self.states[first..], &mut self.origins[first..], 0);
        for place in 0..states.len() {
            let is_kept = passes(place, &states[place]);
            states.swap(kept, place);
            origins[kept] = origins[place];
            kept += usize::from(is_kept);
        }
        self.truncate(first + kept);
    }

    pub fn truncate(&mut self, len: usize) {
        self.states.truncate(len);
        self.origins.truncate(len);
    }
}

/// Gives each position a number of its own, its *rank*, without hashing.
pub trait Ranking<S>: Sync {
    /// The bits of a rank.
    fn bits(&self) -> u32;

    /// Replaces a list by the rank of each position, less `origin` and wrapping round.
    fn rank_all(&self, states: &[S], origin: u64, ranks: &mut Vec<u64>);
}

/// Positions and the moves between them. A space that wraps another implements every method, and so keeps its speed.
pub trait Space {
    type State: Clone + Eq + Hash;

    /// Hands over each position one move away, with the move's cost, always in the same order.
    /// Possibly one more than once. A space that hands over the position itself says so.
    fn successors(&self, state: &Self::State, each: &mut dyn FnMut(Self::State, u64));

    /// Adds the same positions for several parents, without their costs.
    fn expand(&self, parents: &Parents<Self::State>, children: &mut Children<Self::State>) {
        for (parent, state) in (parents.first..).zip(parents.states) {
            self.successors(state, &mut |child, _| children.states.push(child));
            if parents.lists_stuck && children.origins.len() == children.len() {
                children.stuck.push(parent);
            }
            children.origins.resize(children.len(), Origin { parent, arrival: Arrival::default() });
        }
    }

    fn is_goal(&self, state: &Self::State) -> bool;

    /// The places of the goals among a few thousand positions at most.
    fn goals_among(&self, states: &[Self::State]) -> Vec<usize> {
        states.iter().positions(|state| self.is_goal(state)).collect()
    }

    /// How many positions this one stands for in a count.
    fn weight(&self, _state: &Self::State) -> u64 {
        1
    }

    fn ranking(&self) -> Option<&dyn Ranking<Self::State>> {
        None
    }

    /// The bytes that each position owns on the heap, for the memory budget.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// Adds the successors of one position to a list.
    fn children(&self, state: &Self::State, children: &mut Vec<Self::State>) {
        self.successors(state, &mut |child, _| children.push(child));
    }
}

/// A space that threads can share.
pub type Shared<'a, S> = dyn Space<State = S> + Sync + 'a;

/// A position that threads can share, and that can be sorted.
pub trait State: Clone + Ord + Hash + Send + Sync {}

impl<S: Clone + Ord + Hash + Send + Sync> State for S {}

/// Says which positions stay in a [`Pruned`] space.
pub trait Sieve<S> {
    fn keeps(&self, state: &S) -> bool;

    /// The same for the children from `first` on.
    fn sift(&self, children: &mut Children<S>, first: usize) {
        children.retain(first, |_, child| self.keeps(child));
    }
}

impl<S, F: Fn(&S) -> bool> Sieve<S> for F {
    #[inline(always)]
    fn keeps(&self, state: &S) -> bool {
        self(state)
    }
}

/// A space without the positions that `keeps` rejects. A position whose moves are all left out is not stuck.
pub struct Pruned<'a, S, F> {
    pub space: &'a Shared<'a, S>,
    pub keeps: F,
}

impl<S: State, F: Sieve<S>> Space for Pruned<'_, S, F> {
    type State = S;

    fn successors(&self, state: &S, each: &mut dyn FnMut(S, u64)) {
        self.space.successors(state, &mut |next, cost| {
            if self.keeps.keeps(&next) {
                each(next, cost);
            }
        });
    }

    fn expand(&self, parents: &Parents<S>, children: &mut Children<S>) {
        let first = children.len();
        self.space.expand(&parents.without_arrivals(), children);
        self.keeps.sift(children, first);
    }

    fn is_goal(&self, state: &S) -> bool {
        self.space.is_goal(state)
    }

    fn goals_among(&self, states: &[S]) -> Vec<usize> {
        self.space.goals_among(states)
    }

    fn weight(&self, state: &S) -> u64 {
        self.space.weight(state)
    }

    fn ranking(&self) -> Option<&dyn Ranking<S>> {
        self.space.ranking()
    }

    fn heap_bytes(&self) -> usize {
        self.space.heap_bytes()
    }
}

/// A space with some of its moves left out: those from `state` to `next`, at `cost`, that `keeps(state)(next, cost)`
/// rejects. It needs the costs, so it expands one position at a time.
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

    fn ranking(&self) -> Option<&dyn Ranking<P::State>> {
        self.space.ranking()
    }

    fn heap_bytes(&self) -> usize {
        self.space.heap_bytes()
    }
}
