//! A generator as a space.
//!
//! A batch of positions goes through in stages: all of their transitions are found, and then all are applied. Each stage
//! is a short loop whose branches are easy to predict, in a function of its own so that it has all the registers.

use super::chains::LastMove;
use super::condition::Subject;
use super::finder::list_members;
use super::{Compiled, Generator, Packed};
use crate::model::AtGoal;
use crate::runtime::{Budget, cpu};
use crate::search::{Children, Origin, Parents, Ranking, Space};

/// A smaller batch is not worth taking one transition at a time.
const FEWEST_BY_TRANSITION: usize = 8;

/// Tells some of the positions from which no goal can be reached, given their words in the table's layout.
pub trait DeadEnds: Sync {
    fn is_dead(&self, words: &[u64]) -> bool;
}

pub struct Moves<'a, S: Packed> {
    generator: &'a Generator<S>,
    compiled: &'a Compiled<S>,
    /// Set if a move is a chain of steps.
    chains: Option<AtGoal>,
    dead_ends: Option<&'a dyn DeadEnds>,
    budget: &'a Budget,
}

impl<'a, S: Packed> Moves<'a, S> {
    pub(super) fn new(generator: &'a Generator<S>, chains: Option<AtGoal>, budget: &'a Budget) -> Self {
        Self { generator, compiled: &generator.compiled, chains, dead_ends: None, budget }
    }

    /// The same without its moves to dead ends.
    pub fn avoiding(self, dead_ends: Option<&'a dyn DeadEnds>) -> Self {
        Self { dead_ends, ..self }
    }

    #[inline(always)]
    fn is_dead(&self, state: &S) -> bool {
        self.dead_ends.is_some_and(|dead_ends| self.generator.laid_out(state, |words| dead_ends.is_dead(words)))
    }

    /// Adds each parent's transitions that may apply, less those that its arrival makes needless.
    fn find(&self, parents: &Parents<S>, found: &mut Vec<Origin>) {
        let Compiled { moves, overlaps, table, .. } = self.compiled;
        let layout = &table.layout;
        if parents.arrivals.is_empty() {
            moves.finder.find_all(parents, layout, |_, _| u64::MAX, found);
        } else if self.chains.is_some() {
            let wanted = |place: usize, band| !overlaps.needless_after_chain(band, parents.arrivals[place]);
            moves.finder.find_all(parents, layout, wanted, found);
        } else {
            let wanted = |place: usize, band| !overlaps.needless_after_step(band, parents.arrivals[place]);
            moves.finder.find_all(parents, layout, wanted, found);
        }
    }

    fn add_steps(&self, parents: &Parents<S>, children: &mut Children<S>) {
        let (first, compiled) = (children.len(), self.compiled);
        self.find(parents, &mut children.origins);
        if compiled.is_direct {
            let (actions, layout) = (&compiled.moves.actions[..], &compiled.table.layout);
            apply_found(parents, children, first, move |state, transition| actions[transition].apply(state, layout));
        } else {
            apply_found(parents, children, first, |state, transition| compiled.step(state, transition, self.budget));
        }
    }

    /// For transitions that test nothing: takes one at a time, so that its memo stays in the cache. It lists the
    /// stuck parents itself.
    #[inline(never)]
    fn add_steps_by_transition(&self, parents: &Parents<S>, children: &mut Children<S>) {
        let Compiled { moves, table, overlaps, .. } = self.compiled;
        let count = parents.states.len();
        // The results transition by transition, and for each parent the set of those that are moves.
        let (mut results, mut sets) = (Vec::with_capacity(count * moves.actions.len()), vec![0; count]);
        for (transition, action) in moves.actions.iter().enumerate() {
            action.apply_to_each(parents.states, &mut results, &table.layout);
            for ((set, state), next) in sets.iter_mut().zip(parents.states).zip(&results[transition * count..]) {
                *set |= u64::from(next != state) << transition;
            }
        }
        if parents.lists_stuck {
            children.stuck.extend((parents.first..).zip(&sets).filter(|&(_, &set)| set == 0).map(|(parent, _)| parent));
        }
        for (set, &last) in sets.iter_mut().zip(parents.arrivals) {
            *set &= !overlaps.needless_after_step(0, last);
        }
        let first = children.len();
        list_members(&sets, parents.first..parents.first + count as u32, &mut children.origins);
        let result = |origin: &Origin| {
            results[origin.arrival.first() * count + (origin.parent - parents.first) as usize].clone()
        };
        children.states.extend(children.origins[first..].iter().map(result));
    }

    #[inline(never)]
    fn add_chains(&self, parents: &Parents<S>, at_goal: AtGoal, children: &mut Children<S>) {
        let mut found = Vec::new();
        self.find(parents, &mut found);
        let lasts: Vec<LastMove> = parents.arrivals.iter().map(|&arrival| self.compiled.last_move(arrival)).collect();
        let parent_of = |parent: u32| {
            let place = (parent - parents.first) as usize;
            (&parents.states[place], lasts.get(place).copied().unwrap_or_default())
        };
        match (&self.compiled.lanes, at_goal) {
            (Some(lanes), AtGoal::PlayOn) => return lanes.add(&found, parent_of, |_| false, children),
            (Some(lanes), AtGoal::Stop) => return lanes.add(&found, parent_of, |state| self.is_goal(state), children),
            (None, _) => {}
        }
        for Origin { parent, arrival: step } in found {
            let (state, last) = parent_of(parent);
            self.generator.chain_ends(state, step.first(), last, at_goal, self.budget, |end, arrival| {
                children.states.push(end);
                children.origins.push(Origin { parent, arrival });
            });
        }
    }

    /// After an arrival, a parent with no children may have moves that were left out.
    #[inline(never)]
    fn list_stuck(&self, parents: &Parents<S>, origins: &[Origin], stuck: &mut Vec<u32>) {
        let mut is_childless: smallvec::SmallVec<[bool; 256]> = smallvec::smallvec![true; parents.states.len()];
        let is_childless = &mut is_childless[..];
        origins.iter().for_each(|origin| is_childless[(origin.parent - parents.first) as usize] = false);
        let first = stuck.len();
        stuck.extend(parents.first..parents.first + parents.states.len() as u32);
        cpu::retain_unpredictable(stuck, first, |place, _| is_childless[place]);
        if !parents.arrivals.is_empty() {
            let is_stuck = |parent: u32| self.compiled.is_stuck(&parents.states[(parent - parents.first) as usize]);
            cpu::retain_unpredictable(stuck, first, |_, &parent| is_stuck(parent));
        }
    }
}

/// Gives a position to each origin from `first` on, and drops those whose transition makes no move.
#[inline(never)]
fn apply_found<S: Packed>(
    parents: &Parents<S>,
    children: &mut Children<S>,
    first: usize,
    step: impl Fn(&S, usize) -> Option<(S, u64)>,
) {
    children.states.resize(children.origins.len(), S::zeroed(0));
    let (states, mut kept) = (&mut children.states[first..], 0);
    let origins = &mut children.origins[first..][..states.len()];
    for place in 0..origins.len() {
        let origin = origins[place];
        let state = &parents.states[(origin.parent - parents.first) as usize];
        if let Some((next, _)) = step(state, origin.arrival.first()) {
            // Whether a transition changes anything can be as good as random, so this has no branch.
            let is_move = next != *state;
            (states[kept], origins[kept]) = (next, origin);
            kept += usize::from(is_move);
        }
    }
    children.truncate(first + kept);
}

impl<S: Packed> Space for Moves<'_, S> {
    type State = S;

    fn successors(&self, state: &S, each: &mut dyn FnMut(S, u64)) {
        let Compiled { moves, table, .. } = self.compiled;
        let mut each = |next: S, cost| {
            if !self.is_dead(&next) {
                each(next, cost);
            }
        };
        let apply = |transition| {
            match self.chains {
                Some(at_goal) => {
                    self.generator
                        .chain_ends(state, transition, LastMove::default(), at_goal, self.budget, |end, _| each(end, 1))
                }
                None => {
                    if let Some((next, cost)) = self.compiled.step(state, transition, self.budget) {
                        each(next, cost);
                    }
                }
            }
            true
        };
        moves.finder.find(&Subject::plain(state.words(), &table.layout), |_| u64::MAX, apply);
    }

    fn expand(&self, parents: &Parents<S>, children: &mut Children<S>) {
        let first = children.len();
        match self.chains {
            Some(at_goal) => self.add_chains(parents, at_goal, children),
            None if self.compiled.tests_nothing && parents.states.len() >= FEWEST_BY_TRANSITION => {
                return self.add_steps_by_transition(parents, children);
            }
            None => self.add_steps(parents, children),
        }
        if parents.lists_stuck {
            self.list_stuck(parents, &children.origins[first..], &mut children.stuck);
        }
        if self.dead_ends.is_some() {
            children.retain(first, |_, child| !self.is_dead(child));
        }
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        self.generator.is_goal(state)
    }

    fn goals_among(&self, states: &[S]) -> Vec<usize> {
        self.generator.goals_among(states)
    }

    fn ranking(&self) -> Option<&dyn Ranking<S>> {
        self.compiled.rank.as_ref().map(|rank| rank as _)
    }

    fn heap_bytes(&self) -> usize {
        S::heap_bytes(self.compiled.table.layout.words())
    }
}
