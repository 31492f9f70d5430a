//! Makes a query into a task with its strategies, and what comes of that into an answer with its statistics.

use super::query::{Query, Request};
use super::questions::Question;
use super::scheduler::known::Known;
use super::scheduler::strategy::{Outcome, Step};
use super::strategies::cover::{self, Filling};
use super::strategies::fitting;
use super::task::Task;
use super::task::compiled::Compiled;
use super::{Answer, Puzzle, Search, Stats, Stopped};
use crate::model::Position;
use crate::runtime::{Budget, Limit, Limits, memoised};

impl Puzzle {
    pub(super) fn ask<T>(
        &self,
        query: Query,
        limits: &Limits,
        put: impl FnOnce(&mut Question) -> Result<T, Limit>,
    ) -> Answer<T> {
        self.ask_from(&self.model().start, query, &Budget::new(limits), put)
    }

    pub(super) fn ask_from<T>(
        &self,
        origin: &Position,
        query: Query,
        budget: &Budget,
        put: impl FnOnce(&mut Question) -> Result<T, Limit>,
    ) -> Answer<T> {
        let request = Request { model: self.model(), origin, query, budget };
        self.ask_table(request, Filling::of(request, &self.caches.covers), put)
    }

    /// The same, but a filling puzzle may be answered before it has a table. `early` makes the outcome into the answer,
    /// unless that needs the table after all, as the reason why there is no solution does.
    pub(super) fn ask_early<T>(
        &self,
        origin: &Position,
        query: Query,
        budget: &Budget,
        early: &dyn Fn(&Filling, Outcome) -> Option<T>,
        put: impl FnOnce(&mut Question) -> Result<T, Limit>,
    ) -> Answer<T> {
        let request = Request { model: self.model(), origin, query, budget };
        let mut filling = Filling::of(request, &self.caches.covers);
        if let Ok(Some(search)) = &mut filling
            && search.fits(self.model(), &query)
        {
            let mut known = Known::new(search.cost(), true, budget);
            let result = match search.head_start(request, &mut known) {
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
                return Answer { result, stats: stats(cover::NAME, None, budget) };
            }
        }
        self.ask_table(request, filling, put)
    }

    fn ask_table<T>(
        &self,
        request: Request,
        filling: Result<Option<Filling>, Limit>,
        put: impl FnOnce(&mut Question) -> Result<T, Limit>,
    ) -> Answer<T> {
        let Request { query, budget, .. } = request;
        let mut question = match filling.and_then(|filling| self.question(request, filling)) {
            Ok(question) => question,
            Err(limit) => return Answer { result: Err(limit.into()), stats: stats("none", None, budget) },
        };
        let result = put(&mut question);
        question.task.credit_heuristics();
        // A count checks for itself, since only its optional part may have been cut short.
        let is_count = matches!(query, Query::Count);
        let result = budget.poisoned().filter(|_| !is_count).map_or(result, Err);
        let result = result.map_err(|limit| stopped(limit, &mut question));
        let is_named = query.search().is_some_and(|search| search != Search::Auto);
        let largest_open = question.known.largest_open.filter(|_| is_named);
        Answer { result, stats: stats(question.task.method.get(), largest_open, budget) }
    }

    fn question<'a>(&'a self, request: Request<'a>, filling: Option<Filling>) -> Result<Question<'a>, Limit> {
        let Request { model, query, budget, .. } = request;
        let compiled = memoised(&self.compiled, || Compiled::of(model, &self.caches, budget))?;
        let mut strategies = fitting(model, &query).to_vec();
        if let Some(filling) = filling.as_ref().filter(|filling| filling.fits(model, &query)) {
            strategies.retain(|strategy| strategy.runs_beside_cover(filling.is_whole()));
        }
        let task = Task::new(request, compiled, &self.caches, filling)?;
        let known = Known::new(compiled.least_cost, compiled.has_equal_costs, budget);
        Ok(Question { task, known, strategies, wants_reason: true })
    }
}

fn stats(search: &'static str, largest_open: Option<u64>, budget: &Budget) -> Stats {
    Stats { search, expanded: budget.expanded(), largest_open, elapsed: budget.elapsed() }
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
