//! Runs a table on packed positions, one at a time: the space that the searches see.

mod action;
mod chains;
mod condition;
mod finder;
mod memo;
mod overlaps;
mod packed;
mod rank;
mod screen;
mod slices;

use std::sync::Arc;

use itertools::Itertools;

pub use packed::{Mark, Packed, Wide, Words};
pub use slices::{Slices, word};

use self::action::Action;
use self::chains::Link;
use self::condition::{Compiler, Condition, Subject};
use self::finder::Finder;
use self::overlaps::Overlaps;
use self::rank::Rank;
use self::screen::Screen;
use crate::model::{AtGoal, Metric};
use crate::runtime::{Budget, Limit};
use crate::search::{Arrival, Space};
use crate::table::{Code, Guard, Table, Transition};

/// A table compiled for one width of position.
pub struct Generator<S: Packed> {
    table: Arc<Table>,
    rank: Option<Rank>,
    finder: Finder,
    actions: Box<[Action<S>]>,
    /// One for each transition under the `piece` metric, and otherwise none.
    links: Box<[Link<S>]>,
    overlaps: Overlaps,
    forbids: Box<[Arc<Condition>]>,
    goal: Option<(S::Stencil, Vec<Arc<Condition>>)>,
}

/// In reads of a table, which take about a nanosecond each.
#[derive(Clone, Copy)]
pub struct NodeCost {
    /// Finding and testing the transitions, which every search does alike.
    pub rules: u64,
    /// Keeping their results, which some searches do more cheaply than others.
    pub children: u64,
}

impl<S: Packed> Generator<S> {
    pub fn new(table: Arc<Table>, budget: &Budget) -> Result<Self, Limit> {
        let layout = &table.layout;
        let mut compiler = Compiler::new(layout);
        let goal = table.goal.as_ref().map(|goal| {
            let single = goal.tests.iter().filter(|(_, codes)| codes.len() == 1);
            (
                S::stencil(single.map(|(cell, codes)| Mark::code(&layout[*cell], codes[0]))),
                compiler.beyond_stencil(goal),
            )
        });
        let links = if table.metric == Metric::Piece { chains::links(&table) } else { Box::default() };
        let forbids = compiler.each(&table.forbids);
        let action = |transition| budget.poll().map(|_| Action::new(transition, &mut compiler));
        let actions: Box<[Action<S>]> = table.transitions.iter().map(action).try_collect()?;
        let mut finder =
            Finder::new(&table.transitions.iter().map(|transition| &transition.guard).collect::<Vec<_>>(), layout);
        let sums =
            actions.iter().enumerate().flat_map(|(transition, action)| action.sums().map(move |sum| (transition, sum)));
        finder.screen = Screen::new(&table, &finder, sums, budget)?.map(Box::new);
        Ok(Self {
            rank: Rank::of(layout),
            finder,
            forbids,
            actions,
            overlaps: Overlaps::new(
                &table,
                |own| if links.is_empty() { own.into() } else { chains::ranges(&links, own) },
            ),
            links,
            goal,
            table,
        })
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn pack(&self, codes: &[Code]) -> S {
        S::pack(codes, &self.table.layout)
    }

    pub fn unpack(&self, state: &S) -> Vec<Code> {
        self.table.layout.unpack(state.words())
    }

    /// Hands over each transition that applies, with its result and cost, until `each` wants no more.
    /// Gives whether it got to the end.
    #[inline(always)]
    pub fn steps(&self, state: &S, each: impl FnMut(usize, S, u64) -> bool) -> bool {
        self.steps_among(state, |_| u64::MAX, each)
    }

    /// As [`Generator::steps`], for some of the transitions: `among(n)` is the set of those from `64 * n` on.
    #[inline(always)]
    pub fn steps_among(
        &self,
        state: &S,
        among: impl Fn(usize) -> u64,
        mut each: impl FnMut(usize, S, u64) -> bool,
    ) -> bool {
        self.finder.all_among(
            state.words(),
            among,
            #[inline(always)]
            |transition| self.step(state, transition).is_none_or(|(next, cost)| each(transition, next, cost)),
        )
    }

    /// The result and cost of a transition whose tests of narrow cells have passed, if it applies.
    #[inline(always)]
    fn step(&self, state: &S, transition: usize) -> Option<(S, u64)> {
        self.actions[transition]
            .apply(state, &self.table.layout)
            .filter(|(next, _)| next != state && !self.is_forbidden(next))
    }

    #[inline(always)]
    pub fn is_forbidden(&self, state: &S) -> bool {
        !self.forbids.is_empty() && self.breaks_a_forbid(state.clone())
    }

    /// Takes a copy, so that the caller's position can stay in registers.
    #[inline(never)]
    fn breaks_a_forbid(&self, state: S) -> bool {
        self.forbids.iter().any(|forbid| forbid.holds(&Subject::plain(state.words(), &self.table.layout)))
    }

    #[inline]
    pub fn is_goal(&self, state: &S) -> bool {
        self.goal.as_ref().is_some_and(|(stencil, rest)| {
            let stuck = || self.is_stuck(state);
            let subject = Subject { words: state.words(), layout: &self.table.layout, stuck: &stuck };
            state.matches(stencil) && rest.iter().all(|condition| condition.holds(&subject))
        })
    }

    /// Whether no step applies.
    #[inline(never)]
    pub fn is_stuck(&self, state: &S) -> bool {
        self.steps(state, |_, _, _| false)
    }

    /// What a breadth-first search spends on a position like this one. It is the same on every run.
    pub fn node_cost(&self, state: &S) -> NodeCost {
        /// To make, hash and store a child, besides its words.
        const CHILD: usize = 8;
        let forbids: usize = self.forbids.iter().map(|forbid| forbid.reads()).sum();
        let (mut rules, mut children) = (self.finder.reads_at(state.words()), CHILD);
        self.finder.all(state.words(), |transition| {
            rules += self.actions[transition].reads(&self.table.transitions[transition]) + forbids;
            children += CHILD + state.words().len();
            true
        });
        NodeCost { rules: rules as u64, children: children as u64 }
    }

    fn heap_bytes(&self) -> usize {
        S::heap_bytes(self.table.layout.words())
    }

    /// The space of moves under the table's metric.
    pub fn moves<'a>(&'a self, at_goal: AtGoal, budget: &'a Budget) -> Moves<'a, S> {
        Moves { generator: self, chains: (self.table.metric == Metric::Piece).then_some((at_goal, budget)) }
    }

    /// The space of single steps, whatever the metric.
    pub fn single_steps(&self) -> Moves<'_, S> {
        Moves { generator: self, chains: None }
    }
}

/// A generator as a space.
pub struct Moves<'a, S: Packed> {
    generator: &'a Generator<S>,
    chains: Option<(AtGoal, &'a Budget)>,
}

/// With more transitions than this, the children of a batch of positions no longer fit the cache.
const MOST_UNTESTED: usize = 64;

impl<S: Packed> Space for Moves<'_, S> {
    type State = S;

    fn successors(&self, state: &S, each: &mut dyn FnMut(S, u64)) {
        match self.chains {
            Some((at_goal, budget)) => {
                self.generator.chain_ends(state, Arrival::default(), at_goal, budget, |end, _| each(end, 1))
            }
            None => self.generator.steps(state, |_, next, cost| {
                each(next, cost);
                true
            }),
        };
    }

    fn new_children(&self, state: &S, last: Arrival, children: &mut Vec<S>, arrivals: &mut Vec<Arrival>) -> bool {
        let (generator, before) = (self.generator, children.len());
        let mut add = |child, arrival| {
            children.push(child);
            arrivals.push(arrival);
        };
        if let Some((at_goal, budget)) = self.chains {
            return generator.chain_ends(state, last, at_goal, budget, add);
        }
        generator.steps_among(
            state,
            |band| !generator.overlaps.needless(band, last),
            #[inline(always)]
            |transition, next, _| {
                add(
                    next,
                    Arrival { order: transition as u32, end: 0, touched: generator.overlaps.touched[transition] },
                );
                true
            },
        );
        children.len() > before || !generator.is_stuck(state)
    }

    /// Takes one transition at a time, so that its table stays in the cache and its reads of that overlap.
    fn children_of_all(&self, states: &[S], children: &mut Vec<S>) -> bool {
        let Generator { actions, table, forbids, .. } = self.generator;
        let is_untested = |transition: &Transition| transition.guard == Guard::default();
        let fits = (1..=MOST_UNTESTED).contains(&actions.len()) && self.chains.is_none() && forbids.is_empty();
        if !fits || !table.transitions.iter().all(is_untested) {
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
        let Generator { finder, actions, table, forbids, .. } = self.generator;
        if self.chains.is_some() || !forbids.is_empty() {
            return self.successors(state, &mut |child, _| children.push(child));
        }
        let state = state.clone();
        finder.all(
            state.words(),
            #[inline(always)]
            |transition| {
                if let Some((next, _)) = actions[transition].apply(&state, &table.layout) {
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
        self.generator.rank.as_ref().map(|rank| rank.bits)
    }

    fn rank_all(&self, states: &[S], ranks: &mut Vec<u64>) {
        let rank = self.generator.rank.as_ref().expect("it has ranks");
        ranks.extend(states.iter().map(|state| rank.number(state.words())));
    }

    fn heap_bytes(&self) -> usize {
        self.generator.heap_bytes()
    }
}
