//! A checked puzzle, and the questions that it takes.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::compiled::{AnyWidth, Caches, Compiled};
use super::hazards::{self, Hazards};
use super::known::{Known, distance};
use super::query::{Query, Trace};
use super::questions::Question;
use super::strategies::cover::{self, Filling};
use super::strategies::fitting;
use super::strategy::{Outcome, Step};
use super::task::{Analyses, Task};
use super::work::Costs;
use super::{Answer, Count, Description, Exploration, ExploreOptions, Graph, Listed, SolveOptions, Stats, Stopped};
use super::{EstimateTest, Search, TraceStep, Verdict, describe, graph, view};
use crate::model::{Model, Position, Solution};
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit, Limits, memoised};

/// A checked puzzle, ready for questions. The first that needs a search builds the tables for all of them.
pub struct Puzzle {
    model: Model,
    compiled: OnceLock<Compiled>,
    /// Shared with the other variants of its spec.
    cache: Arc<Caches>,
}

impl Puzzle {
    pub(crate) fn new(model: Model, cache: Arc<Caches>) -> Self {
        Self { model, compiled: OnceLock::new(), cache }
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

    /// Tests `[search] estimate` on every position that can be reached. Gives `None` if the spec has no estimate.
    pub fn test_estimate(&self, limits: &Limits) -> Answer<Option<EstimateTest>> {
        self.ask(Query::Explore(ExploreOptions::default()), limits, |question| question.task.test_estimate())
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

    pub(super) fn ask<T>(
        &self,
        query: Query,
        limits: &Limits,
        put: impl FnOnce(&mut Question) -> Result<T, Limit>,
    ) -> Answer<T> {
        self.ask_from(&self.model.start, query, &Budget::new(limits), put)
    }

    pub(super) fn ask_from<T>(
        &self,
        origin: &Position,
        query: Query,
        budget: &Budget,
        put: impl FnOnce(&mut Question) -> Result<T, Limit>,
    ) -> Answer<T> {
        let filling = Filling::of(&self.model, origin, &query, &self.cache.covers, budget);
        self.ask_table(origin, query, budget, filling, put)
    }

    /// The same, but a filling puzzle may be answered before it has a table. `early` makes the outcome into the answer,
    /// unless that needs the table after all, as the reason why there is no solution does.
    fn ask_early<T>(
        &self,
        origin: &Position,
        query: Query,
        budget: &Budget,
        early: &dyn Fn(&Filling, Outcome) -> Option<T>,
        put: impl FnOnce(&mut Question) -> Result<T, Limit>,
    ) -> Answer<T> {
        let mut filling = Filling::of(&self.model, origin, &query, &self.cache.covers, budget);
        if let Ok(Some(search)) = &mut filling
            && search.fits(&self.model, &query)
        {
            let mut known = Known::new(search.cost(), true, budget);
            let result = match search.head_start((&self.model, origin, &query), &mut known, budget) {
                Ok(Step::Done(outcome)) => early(search, outcome).map(Ok),
                Ok(_) => None,
                // A proof takes no nodes.
                Err(Limit::Nodes) if budget.poisoned().is_none() => None,
                Err(Limit::Memory) if budget.poisoned().is_none() => {
                    filling = Ok(None);
                    None
                }
                Err(limit) => Some(Err(known.stopped(limit))),
            };
            if let Some(result) = result {
                return answer(result, cover::NAME, None, budget);
            }
        }
        self.ask_table(origin, query, budget, filling, put)
    }

    fn ask_table<T>(
        &self,
        origin: &Position,
        query: Query,
        budget: &Budget,
        filling: Result<Option<Filling>, Limit>,
        put: impl FnOnce(&mut Question) -> Result<T, Limit>,
    ) -> Answer<T> {
        let is_named = query.search().is_some_and(|search| search != Search::Auto);
        let (result, search, largest_open) =
            match filling.and_then(|filling| self.question(origin, query, filling, budget)) {
                Ok(mut question) => {
                    let result = put(&mut question);
                    if let Some(Some(heuristics)) = question.task.analyses.heuristics.get() {
                        heuristics.add_credit(budget.expanded());
                    }
                    // A count checks for itself, since only its optional part may have been cut short.
                    let is_count = matches!(query, Query::Count);
                    let result = budget.poisoned().filter(|_| !is_count).map_or(result, Err);
                    let result = result.map_err(|limit| stopped(limit, &mut question));
                    (result, question.task.method.get(), question.known.largest_open.filter(|_| is_named))
                }
                Err(limit) => (Err(limit.into()), "none", None),
            };
        answer(result, search, largest_open, budget)
    }

    fn question<'a>(
        &'a self,
        origin: &'a Position,
        query: Query<'a>,
        filling: Option<Filling>,
        budget: &'a Budget,
    ) -> Result<Question<'a>, Limit> {
        let compiled = memoised(&self.compiled, || Compiled::of(&self.model, &self.cache, budget))?;
        let (model, table) = (&self.model, &*compiled.table);
        let start = view::codes(origin, table, model).expect("play from this puzzle's start reached the position");
        let node_cost = match compiled.leanest(budget)? {
            AnyWidth::One(generators) => generators.forward.node_cost(&generators.forward.pack(&start)),
            AnyWidth::Two(generators) => generators.forward.node_cost(&generators.forward.pack(&start)),
            AnyWidth::Many(generators) => generators.forward.node_cost(&generators.forward.pack(&start)),
        };
        let task = Task {
            model,
            compiled,
            table,
            origin,
            start,
            query,
            costs: Costs::of(table, node_cost, budget),
            cache: &self.cache.heuristics,
            coordinates: &self.cache.coordinates,
            groups: &self.cache.groups,
            budget,
            level: Level::best(),
            method: "none".into(),
            filling: filling.into(),
            analyses: Analyses::default(),
        };
        let known = Known::new(compiled.least_cost, compiled.has_equal_costs, budget);
        Ok(Question { task, known, strategies: fitting(model, &query).to_vec(), wants_reason: true })
    }
}

fn answer<T>(
    result: Result<T, Stopped>,
    search: &'static str,
    largest_open: Option<u64>,
    budget: &Budget,
) -> Answer<T> {
    Answer { result, stats: Stats { search, expanded: budget.expanded(), largest_open, elapsed: budget.elapsed() } }
}

fn stopped(limit: Limit, question: &mut Question) -> Stopped {
    let mut stopped = question.known.stopped(limit);
    if limit == Limit::Moves
        && let Some(most) = question.task.query.max_moves()
    {
        // Some runs would have ruled out more than others, but all have ruled out this much.
        stopped.none_within = Some(most);
        stopped.at_least = question.known.after(most.saturating_add(1)).0;
    }
    stopped
}
