//! Chooses the search that answers a question, runs it, and replays what it finds on the model.

mod algebra;
mod answer;
mod count;
mod describe;
mod effort;
mod explore;
mod graded;
mod graph;
mod informed;
mod job;
mod permutations;
mod prove;
mod question;
mod replay;
mod solve;
mod swept;
mod symmetric;

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

pub use answer::{Answer, Count, Exploration, Graph, Listed, Reason, Stats, Stopped, TraceStep, Verdict};
pub use describe::Section;
pub use question::{ExploreOptions, Search, SolveOptions};

use self::job::Job;
use crate::model::{Goal, Model, Position, Solution};
use crate::runtime::{Budget, Limit, Limits};
use crate::search::Tracer;
use crate::successors::{Generator, Wide, Words};
use crate::table::{Guard, Table};

/// A checked puzzle, ready for questions. The first that needs a search builds the tables for all of them.
pub struct Puzzle {
    model: Model,
    compiled: OnceLock<Compiled>,
}

struct Compiled {
    generator: AnyGenerator,
    no_goal: Option<Reason>,
}

enum AnyGenerator {
    One(Generator<Words<1>>),
    Two(Generator<Words<2>>),
    Many(Generator<Wide>),
}

/// Answers a question with a [`Job`] of the puzzle's own width. A closure could not be generic over that.
macro_rules! answer {
    ($puzzle:expr, $origin:expr, $limits:expr, |$job:ident| $body:expr) => {{
        let (budget, method) = (Budget::new($limits), Cell::new("none"));
        let result = match $puzzle.compiled(&budget).map(|compiled| &compiled.generator) {
            Ok(AnyGenerator::One(generator)) => answer!(@run $puzzle.job(generator, $origin, &budget, &method), $job, $body),
            Ok(AnyGenerator::Two(generator)) => answer!(@run $puzzle.job(generator, $origin, &budget, &method), $job, $body),
            Ok(AnyGenerator::Many(generator)) => answer!(@run $puzzle.job(generator, $origin, &budget, &method), $job, $body),
            Err(limit) => Err(limit),
        };
        Answer::of(result, &budget, method.get())
    }};
    (@run $made:expr, $job:ident, $body:expr) => {{
        let $job = $made;
        $body
    }};
}

#[cfg(test)]
mod tests;

impl Compiled {
    fn of(model: &Model, budget: &Budget) -> Result<Self, Limit> {
        let declared = Table::of(model, budget)?;
        let never = match &model.goal {
            Some(goal) => declared.goal.is_none().then(|| why_never(goal, &declared)),
            None => Some(Reason::GoalNeverHolds),
        };
        let table = Arc::new(declared.narrowed(budget)?);
        let no_goal = table.goal.is_none().then(|| never.unwrap_or(Reason::GoalOutOfReach));
        let generator = match table.layout.words() {
            1 => AnyGenerator::One(Generator::new(table, budget)?),
            2 => AnyGenerator::Two(Generator::new(table, budget)?),
            _ => AnyGenerator::Many(Generator::new(table, budget)?),
        };
        Ok(Self { generator, no_goal })
    }
}

impl Puzzle {
    pub(crate) fn compile(model: Model) -> Self {
        Self { model, compiled: OnceLock::new() }
    }

    fn compiled(&self, budget: &Budget) -> Result<&Compiled, Limit> {
        if let Some(compiled) = self.compiled.get() {
            return Ok(compiled);
        }
        let compiled = Compiled::of(&self.model, budget)?;
        Ok(self.compiled.get_or_init(|| compiled))
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    fn job<'a, S: crate::successors::Packed>(
        &'a self,
        generator: &'a Generator<S>,
        origin: &'a Position,
        budget: &'a Budget,
        method: &'a Cell<&'static str>,
    ) -> Job<'a, S> {
        let start =
            job::pack(origin, &self.model, generator).expect("play from this puzzle's start reached the position");
        Job {
            model: &self.model,
            generator,
            no_goal: self.compiled.get().and_then(|compiled| compiled.no_goal.as_ref()),
            origin,
            start,
            budget,
            method,
            proof_effort: 0.into(),
            known: job::Known::default(),
        }
    }

    /// Looks for a solution.
    pub fn solve(&self, options: SolveOptions, limits: &Limits) -> Answer<Verdict> {
        self.solve_from(&self.model.start, options, limits)
    }

    /// Looks for a solution from a position that play has reached.
    ///
    /// # Panics
    /// May panic if the position is another puzzle's.
    pub fn solve_from(&self, start: &Position, options: SolveOptions, limits: &Limits) -> Answer<Verdict> {
        answer!(self, start, limits, |job| job.solve(options, None)).within(options.max_moves)
    }

    /// Runs a textbook search (`Dfs`, `Bfs` or `Astar`), and hands over its lists for the first `steps` steps.
    pub fn trace(
        &self,
        options: SolveOptions,
        steps: usize,
        limits: &Limits,
        each: &mut dyn FnMut(TraceStep),
    ) -> Answer<Verdict> {
        answer!(self, &self.model.start, limits, |job| {
            let mut show = |taken: &_, open: Vec<&_>, closed: &[_]| {
                let open = open.into_iter().map(|state| job.position(state)).collect();
                each(TraceStep {
                    taken: job.position(taken),
                    open,
                    closed: closed.iter().map(|state| job.position(state)).collect(),
                });
            };
            job.solve(options, Some(Tracer::new(steps, &mut show)))
        })
        .within(options.max_moves)
    }

    /// Hands over every best solution; or, given `max_moves`, every one within it that repeats no position.
    pub fn solutions(
        &self,
        max_moves: Option<u64>,
        limits: &Limits,
        each: &mut dyn FnMut(&Solution) -> ControlFlow<()>,
    ) -> Answer<Listed> {
        answer!(self, &self.model.start, limits, |job| job.list(max_moves, each)).within(max_moves)
    }

    /// Counts solutions without listing them.
    pub fn count(&self, limits: &Limits) -> Answer<Count> {
        answer!(self, &self.model.start, limits, |job| job.count())
    }

    /// Visits every position that can be reached.
    pub fn explore(&self, options: ExploreOptions, limits: &Limits) -> Answer<Exploration> {
        answer!(self, &self.model.start, limits, |job| job.explore(options))
    }

    /// The graph of positions, or `None` if there are more than `most`.
    pub(crate) fn graph(&self, most: usize, limits: &Limits) -> Answer<Option<Graph>> {
        answer!(self, &self.model.start, limits, |job| job.graph(most))
    }

    /// The bit layout, the transitions, and what the compiler found out.
    pub(crate) fn describe(&self, limits: &Limits) -> Vec<Section> {
        answer!(self, &self.model.start, limits, |job| Ok(job.describe())).result.unwrap_or_default()
    }
}

/// Why a goal holds nowhere: its `when` is at fault only together with the cells it places, or alone.
fn why_never(goal: &Goal, table: &Table) -> Reason {
    let when_alone = Guard { tests: Vec::new(), residue: vec![goal.when.clone()] }.settled(&table.layout);
    if when_alone.is_some() { Reason::GoalContradictsWhen } else { Reason::GoalNeverHolds }
}

impl<T> Answer<T> {
    pub(crate) fn of(result: Result<T, Limit>, budget: &Budget, search: &'static str) -> Self {
        let stopped = |limit| Stopped {
            limit,
            none_within: budget.cleared(),
            positions: Some(budget.reached()).filter(|&count| count > 0),
        };
        Self {
            result: budget.spoiled().map_or(result, Err).map_err(stopped),
            stats: Stats { search, expanded: budget.expanded(), elapsed: budget.elapsed() },
        }
    }

    /// A search that stopped at the bound on moves has ruled out everything within it.
    fn within(mut self, max_moves: Option<u64>) -> Self {
        if let Err(stopped @ Stopped { limit: Limit::Moves, .. }) = &mut self.result {
            stopped.none_within = max_moves;
        }
        self
    }
}
