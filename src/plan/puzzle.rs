//! A checked puzzle, and the questions that it takes.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::query::{Query, Trace};
use super::questions::{describe, estimate, graph, hazards};
use super::scheduler::known::distance;
use super::scheduler::strategy::Outcome;
use super::strategies::cover::Filling;
use super::task::compiled::{Caches, Compiled};
use super::{
    Answer, Count, Description, EstimateTest, Exploration, ExploreOptions, Graph, Hazards, Listed, Search,
    SolveOptions, Stopped, TraceStep, Verdict,
};
use crate::model::{Model, Position, Solution};
use crate::runtime::{Budget, Limits};

/// A checked puzzle, ready for questions. The first that needs a search builds the tables for all of them.
pub struct Puzzle {
    model: Model,
    pub(super) compiled: OnceLock<Compiled>,
    /// Shared with the other variants of its spec.
    pub(super) caches: Arc<Caches>,
}

impl Puzzle {
    pub(crate) fn new(model: Model, caches: Arc<Caches>) -> Self {
        Self { model, compiled: OnceLock::new(), caches }
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    /// Looks for a solution.
    pub fn solve(&self, options: SolveOptions, limits: &Limits) -> Answer<Verdict> {
        self.solve_from(&self.model.start, options, limits)
    }

    /// As [`Puzzle::solve`] by `Auto`, with no work on why there is no solution.
    pub(crate) fn best_within(&self, max_moves: Option<u64>, limits: &Limits) -> Answer<Verdict> {
        let early = |_: &Filling, outcome| match outcome {
            Outcome::Solved(solution) => Some(Verdict::Solved { solution, best: true }),
            Outcome::Unsolvable(reason) => Some(Verdict::Unsolvable(reason)),
            _ => None,
        };
        let query = Query::Solve(SolveOptions { max_moves, ..SolveOptions::default() }, None);
        self.ask_early(&self.model.start, query, &Budget::new(limits), &early, |question| {
            question.wants_reason = false;
            question.verdict()
        })
    }

    /// Looks for a solution from a position that play has reached.
    ///
    /// # Panics
    /// May panic if the position is another puzzle's.
    pub fn solve_from(&self, start: &Position, options: SolveOptions, limits: &Limits) -> Answer<Verdict> {
        self.verdict(start, options, None, &Budget::new(limits))
    }

    /// Runs a search that has open and closed lists (any but `Auto` and `Ida`), and hands over its lists for the
    /// first `steps` steps.
    pub fn trace(
        &self,
        options: SolveOptions,
        steps: usize,
        limits: &Limits,
        each: &mut dyn FnMut(TraceStep),
    ) -> Answer<Verdict> {
        let each = RefCell::new(each);
        let trace = Trace { steps, each: &|step| each.borrow_mut()(step) };
        self.verdict(&self.model.start, options, Some(trace), &Budget::new(limits))
    }

    /// A named search stops at its first goal. So with an objective the best score is found first, and the search is then
    /// sent to the goals that have it.
    pub(super) fn verdict(
        &self,
        start: &Position,
        options: SolveOptions,
        trace: Option<Trace>,
        budget: &Budget,
    ) -> Answer<Verdict> {
        let early = |_: &Filling, outcome| match outcome {
            Outcome::Solved(solution) => Some(Verdict::Solved { solution, best: true }),
            _ => None,
        };
        let ask = |puzzle: &Self, query| puzzle.ask_early(start, query, budget, &early, |question| question.verdict());
        let query = Query::Solve(options, trace);
        if self.model.objective().is_none() || !query.minds_scores() || query.is_auto() {
            return ask(self, query);
        }
        let first = ask(self, Query::Solve(SolveOptions { search: Search::Auto, ..options }, None));
        let Ok(Verdict::Solved { solution: found, best: is_proved }) = first.result else { return first };
        let score = found.score().expect("a goal has a score");
        let Answer { result, stats } = ask(&Self::new(self.model.scoring(score), Arc::default()), query);
        let result = match result {
            Ok(Verdict::Solved { mut solution, .. }) => {
                solution.score = Some(score);
                Ok(Verdict::Solved { best: is_proved && distance(&solution) == distance(&found), solution })
            }
            Ok(Verdict::Unsolvable(_)) => unreachable!("a goal with this score has been reached"),
            Err(stop) => Err(Stopped { solution: Some(Box::new(found)), ..stop.limit.into() }),
        };
        Answer { result, stats }
    }

    /// Hands over every best solution; or, given `max_moves`, every one within it that repeats no position.
    pub fn solutions(
        &self,
        max_moves: Option<u64>,
        limits: &Limits,
        each: &mut dyn FnMut(&Solution) -> ControlFlow<()>,
    ) -> Answer<Listed> {
        let each = RefCell::new(each);
        let early = |_: &Filling, outcome| match outcome {
            Outcome::Listed(solutions) => Some(Listed { solutions, unsolvable: None }),
            _ => None,
        };
        let query = Query::List(max_moves, &|solution| each.borrow_mut()(solution));
        self.ask_early(&self.model.start, query, &Budget::new(limits), &early, |question| question.list())
    }

    /// Counts solutions without listing them.
    pub fn count(&self, limits: &Limits) -> Answer<Count> {
        self.counted(true, limits)
    }

    /// As [`Puzzle::count`], with no work on `all`.
    pub(crate) fn count_best(&self, limits: &Limits) -> Answer<Count> {
        self.counted(false, limits)
    }

    fn counted(&self, with_all: bool, limits: &Limits) -> Answer<Count> {
        let early = |filling: &Filling, outcome| filling.count(&self.model, &outcome, with_all);
        self.ask_early(&self.model.start, Query::Count, &Budget::new(limits), &early, |it| it.count(with_all))
    }

    /// Visits every position that can be reached.
    pub fn explore(&self, options: ExploreOptions, limits: &Limits) -> Answer<Exploration> {
        self.ask(Query::Explore(options), limits, |question| question.exploration())
    }

    /// As [`Puzzle::explore`], with the fewest moves to a goal if there is one and the search noted them.
    pub(crate) fn explore_with_nearest_goal(&self, limits: &Limits) -> Answer<(Exploration, Option<u64>)> {
        let query = Query::Explore(ExploreOptions::default());
        self.ask(query, limits, |question| Ok((question.exploration()?, question.known.nearest_goal)))
    }

    /// Tests `[search] estimate` on every position that can be reached. Gives `None` if the spec has no estimate.
    pub fn test_estimate(&self, limits: &Limits) -> Answer<Option<EstimateTest>> {
        self.ask(Query::Explore(ExploreOptions::default()), limits, estimate::test)
    }

    /// How easily it is lost.
    pub(crate) fn hazards(&self, limits: &Limits) -> Answer<Hazards> {
        self.ask(Query::Explore(ExploreOptions::default()), limits, hazards::of)
    }

    /// The graph of positions, or `None` if there are more than `most`.
    pub(crate) fn graph(&self, most: usize, limits: &Limits) -> Answer<Option<Graph>> {
        self.ask(Query::Solve(SolveOptions::default(), None), limits, |question| graph::of(question, most))
    }

    /// The table, and what the analyses and strategies make of it.
    pub(crate) fn describe(&self, limits: &Limits) -> Answer<Description> {
        self.ask(Query::Count, limits, describe::of)
    }
}
