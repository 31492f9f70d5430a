//! A generator as a space.

use super::condition::Subject;
use super::{Compiled, Generator, Packed};
use crate::model::AtGoal;
use crate::runtime::Budget;
use crate::search::{Arrival, Space};

/// With more transitions than this, the children of a batch of positions no longer fit the cache.
const MOST_UNTESTED: usize = 64;

pub struct Moves<'a, S: Packed> {
    generator: &'a Generator<S>,
    compiled: &'a Compiled<S>,
    /// Set if a move is a chain of steps.
    chains: Option<AtGoal>,
    budget: &'a Budget,
}

impl<'a, S: Packed> Moves<'a, S> {
    pub(super) fn new(generator: &'a Generator<S>, chains: Option<AtGoal>, budget: &'a Budget) -> Self {
        Self { generator, compiled: &generator.compiled, chains, budget }
    }
}

impl<S: Packed> Space for Moves<'_, S> {
    type State = S;

    fn successors(&self, state: &S, each: &mut dyn FnMut(S, u64)) {
        match self.chains {
            Some(at_goal) => {
                self.generator.chain_ends(state, Arrival::default(), at_goal, self.budget, |end, _| each(end, 1))
            }
            None => self.compiled.steps(
                state,
                self.budget,
                |_| u64::MAX,
                |_, next, cost| {
                    each(next, cost);
                    true
                },
            ),
        };
    }

    fn new_children(&self, state: &S, last: Arrival, children: &mut Vec<S>, arrivals: &mut Vec<Arrival>) -> bool {
        let (overlaps, before) = (&self.compiled.overlaps, children.len());
        let mut add = |child, arrival| {
            children.push(child);
            arrivals.push(arrival);
        };
        if let Some(at_goal) = self.chains {
            return self.generator.chain_ends(state, last, at_goal, self.budget, add);
        }
        self.compiled.steps(
            state,
            self.budget,
            |band| !overlaps.needless(band, last),
            #[inline(always)]
            |transition, next, _| {
                add(next, Arrival { order: transition as u32, end: 0, touched: overlaps.touched(transition) });
                true
            },
        );
        children.len() > before || !self.compiled.is_stuck(state)
    }

    /// Takes one transition at a time, so that its table stays in the cache and its reads of that overlap.
    fn children_of_all(&self, states: &[S], children: &mut Vec<S>) -> bool {
        let Compiled { moves, table, is_direct, .. } = self.compiled;
        let actions = &moves.actions;
        let fits = (1..=MOST_UNTESTED).contains(&actions.len()) && self.chains.is_none() && *is_direct;
        if !fits || !table.transitions.iter().all(|transition| transition.guard == Default::default()) {
            return false;
        }
        let first = children.len();
        states.iter().for_each(|state| children.extend(std::iter::repeat_n(state.clone(), actions.len())));
        for (transition, action) in actions.iter().enumerate() {
            action.apply_to_each(
                children[first..].chunks_exact_mut(actions.len()).map(|family| &mut family[transition]),
                &table.layout,
            );
        }
        true
    }

    fn children(&self, state: &S, children: &mut Vec<S>) {
        let Compiled { moves, table, is_direct, .. } = self.compiled;
        if self.chains.is_some() || !is_direct {
            return self.successors(state, &mut |child, _| children.push(child));
        }
        let state = state.clone();
        moves.finder.find(
            &Subject::plain(state.words(), &table.layout),
            |_| u64::MAX,
            #[inline(always)]
            |transition| {
                if let Some((next, _)) = moves.actions[transition].apply(&state, &table.layout) {
                    // Whether a transition changes anything can be as good as random, so this has no branch.
                    let is_idle = next == state;
                    children.push(next);
                    children.truncate(children.len() - usize::from(is_idle));
                }
                true
            },
        );
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        self.generator.is_goal(state)
    }

    fn rank_bits(&self) -> Option<u32> {
        self.compiled.rank.as_ref().map(|rank| rank.bits)
    }

    fn rank_all(&self, states: &[S], ranks: &mut Vec<u64>) {
        let rank = self.compiled.rank.as_ref().expect("it has ranks");
        ranks.extend(states.iter().map(|state| rank.number(state.words())));
    }

    fn heap_bytes(&self) -> usize {
        S::heap_bytes(self.compiled.table.layout.words())
    }
}
