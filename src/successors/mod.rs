//! Runs a table on packed positions, one at a time: the successor generator, and the space that the searches see.

mod action;
mod bands;
mod cascade;
mod chains;
mod compiled;
mod condition;
mod finder;
mod formula;
mod lanes;
mod memo;
mod moves;
mod overlaps;
mod packed;
mod rank;
mod slices;
#[cfg(test)]
mod tests;
mod tops;
mod tree;

use std::sync::Arc;

use itertools::Itertools;

pub use moves::{DeadEnds, Moves};
pub use packed::{Packed, Wide, Words};
pub use slices::{Slices, word};

use self::bands::BAND;
use self::compiled::Compiled;
use self::condition::{Compiler, Subject, Test};
use crate::model::{AtGoal, Metric, Term};
use crate::runtime::{Budget, Limit};
use crate::table::stacks::Stacks;
use crate::table::{Code, Places, Table};

/// A table compiled for one width of position.
pub struct Generator<S: Packed> {
    table: Arc<Table>,
    /// Set if positions are stored by where their scarce pieces stand, and not as the table lays them out.
    places: Option<Places>,
    compiled: Compiled<S>,
    goal: Option<Test<S>>,
    goal_asks_stuck: bool,
}

/// In reads of a table, which take about a nanosecond each.
#[derive(Clone, Copy)]
pub struct NodeCost {
    /// Finding and testing the transitions, which every search does alike.
    pub rules: u64,
    /// Keeping their results, which some searches do more cheaply than others.
    pub children: u64,
    /// What the same takes besides, where positions have to be as the table lays them out.
    pub laying_out: u64,
}

impl<S: Packed> Generator<S> {
    pub fn new(table: Arc<Table>, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self::with(Compiled::new(&table, None, budget)?, table, None))
    }

    /// A generator whose positions are stored by where their scarce pieces stand, so that their words mean nothing to
    /// the table's layout. The table has the layout that `places` was made for. `None` if its transitions do not fit.
    pub fn by_places(table: Arc<Table>, places: &Places, budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(places) = places.for_table(&table, budget)? else { return Ok(None) };
        let compiled = Compiled::new(places.table(), Some(&places), budget)?;
        Ok(Some(Self::with(compiled, table, Some(places))))
    }

    /// A generator for other moves in the same layout, which stores positions as this one does, if it can.
    pub fn for_table(&self, table: Arc<Table>, budget: &Budget) -> Result<Option<Self>, Limit> {
        match &self.places {
            Some(places) => Self::by_places(table, places, budget),
            None => Self::new(table, budget).map(Some),
        }
    }

    fn with(compiled: Compiled<S>, table: Arc<Table>, places: Option<Places>) -> Self {
        let stored = places.as_ref().map_or(&*table, Places::table);
        let goal = stored.goal.as_ref().map(|goal| Test::new(goal, &mut Compiler::new(&stored.layout)));
        let goal_asks_stuck = stored.goal.iter().flat_map(|goal| &goal.residue).any(Term::mentions_stuck);
        Self { table, places, compiled, goal, goal_asks_stuck }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The table as stacks, if it is such.
    pub fn stacks(&self) -> Option<&Stacks> {
        self.compiled.stacks.as_ref()
    }

    /// For a position that play can reach, or for any if it is not stored by places.
    pub fn pack(&self, codes: &[Code]) -> S {
        self.try_pack(codes).expect("play makes no more of a scarce piece")
    }

    /// `None` if the position has more of a scarce piece than there are slots.
    pub fn try_pack(&self, codes: &[Code]) -> Option<S> {
        Some(match &self.places {
            Some(places) => S::pack(&places.encode(codes)?, &places.table().layout),
            None => S::pack(codes, &self.table.layout),
        })
    }

    pub fn unpack(&self, state: &S) -> Vec<Code> {
        self.laid_out(state, |words| self.table.layout.unpack(words))
    }

    /// Whether a position's own words are those of the table's layout.
    pub fn is_laid_out(&self) -> bool {
        self.places.is_none()
    }

    /// Reads a position in the table's layout, however it is stored.
    #[inline(always)]
    pub fn laid_out<T>(&self, state: &S, read: impl FnOnce(&[u64]) -> T) -> T {
        let spread = self.places.as_ref().map(|places| places.lay_out(state.words()));
        read(spread.as_deref().unwrap_or(state.words()))
    }

    /// Hands over each transition that applies, with its result and cost, until `each` wants no more. Gives whether
    /// it got to the end. If a limit cuts a move's calls short, it leaves the move out and spoils the budget.
    #[inline(always)]
    pub fn steps(&self, state: &S, budget: &Budget, each: impl FnMut(usize, S, u64) -> bool) -> bool {
        self.steps_among(state, budget, |_| u64::MAX, each)
    }

    /// As [`Generator::steps`], for some of the transitions: `among(n)` is the set of those from `64 * n` on.
    #[inline(always)]
    pub fn steps_among(
        &self,
        state: &S,
        budget: &Budget,
        among: impl Fn(usize) -> u64,
        mut each: impl FnMut(usize, S, u64) -> bool,
    ) -> bool {
        let places = self.places.as_ref();
        self.compiled.steps(
            state,
            budget,
            |band| if places.is_some() { u64::MAX } else { among(band) },
            #[inline(always)]
            |mut transition, next, cost| {
                if let Some(places) = places {
                    transition = places.origin(transition);
                    if among(transition / BAND) >> (transition % BAND) & 1 == 0 {
                        return true;
                    }
                }
                each(transition, next, cost)
            },
        )
    }

    pub fn is_forbidden(&self, state: &S) -> bool {
        self.compiled.is_forbidden(state)
    }

    #[inline]
    pub fn is_goal(&self, state: &S) -> bool {
        self.goal.as_ref().is_some_and(|goal| {
            let stuck = || self.is_stuck(state);
            goal.passes(state, &Subject { words: state.words(), layout: &self.compiled.table.layout, stuck: &stuck })
        })
    }

    /// Compiles a term that gives a number, such as an objective or an estimate.
    pub fn number<'g>(&'g self, term: &Term) -> impl Fn(&S) -> Option<i64> + Send + Sync + use<'g, S> {
        let layout = &self.table().layout;
        let formula = Compiler::new(layout).formula(term);
        move |state| {
            let stuck = || self.is_stuck(state);
            self.laid_out(state, |words| formula.value(&Subject { words, layout, stuck: &stuck })?.number())
        }
    }

    /// The places of the goals among some positions.
    fn goals_among(&self, states: &[S]) -> Vec<usize> {
        /// Fewer than this are quicker one by one.
        const FEWEST_TOGETHER: usize = 8;
        match &self.goal {
            None => Vec::new(),
            Some(goal) if !self.goal_asks_stuck && states.len() >= FEWEST_TOGETHER => {
                goal.passing(states, &self.compiled.table.layout)
            }
            _ => states.iter().positions(|state| self.is_goal(state)).collect(),
        }
    }

    /// Whether no step applies.
    pub fn is_stuck(&self, state: &S) -> bool {
        self.compiled.is_stuck(state)
    }

    /// What a breadth-first search spends on a position like this one. It is the same on every run.
    pub fn node_cost(&self, state: &S) -> NodeCost {
        /// To make, hash and store a child, besides its words.
        const CHILD: usize = 8;
        /// A guess at how often a call is made again.
        const REPEATS: usize = 3;
        let Compiled { table, moves, rules, forbids, .. } = &self.compiled;
        let subject = &Subject::plain(state.words(), &table.layout);
        let forbids: usize = forbids.iter().map(|forbid| forbid.reads()).sum();
        let (mut reads, mut children) = (moves.finder.reads(subject), CHILD);
        let count = |transition: usize| {
            let calls = table.transitions[transition].calls.iter();
            reads += calls.map(|call| REPEATS * (CHILD + rules[call.index()].finder.reads(subject))).sum::<usize>();
            reads += moves.actions[transition].reads() + forbids;
            children += CHILD + state.words().len();
            true
        };
        moves.finder.find(subject, |_| u64::MAX, count);
        let laying_out = if self.is_laid_out() { 0 } else { children * self.table.layout.words() / 2 };
        NodeCost { rules: reads as u64, children: children as u64, laying_out: laying_out as u64 }
    }

    /// The space of moves under the table's metric.
    pub fn moves<'a>(&'a self, at_goal: AtGoal, budget: &'a Budget) -> Moves<'a, S> {
        Moves::new(self, (self.table.metric == Metric::Piece).then_some(at_goal), budget)
    }

    /// The space of single steps, whatever the metric.
    pub fn single_steps<'a>(&'a self, budget: &'a Budget) -> Moves<'a, S> {
        Moves::new(self, None, budget)
    }
}
