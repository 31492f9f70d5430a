//! Exact cover, for puzzles whose moves only fill blanks.
//!
//! It needs no table, so it has a head start before one is compiled, and most questions end there. Any other goes on
//! from where it is, beside the strategies that can still add something.

use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;

use super::prelude::*;
use crate::cover::{self, Problem};
use crate::model::{InstanceId, Model, Position, Solution};
use crate::plan::Count;
use crate::plan::outcomes::best_paths;
use crate::plan::outcomes::listing::{Each, Listing};
use crate::plan::query::Request;
use crate::search::Turn;

pub const NAME: &str = "exact cover";
/// The head start: a few times what compiling an instance and looking for a proof take.
const HEAD_START_EACH_INSTANCE: Threshold<Work> = Threshold { usual: 40_000, shrunk: 0 };
/// Where it is the likely winner, the others get this much of its work.
const LEFT_TO_OTHERS: f64 = 1.0 / 16.0;

const PREPARED: &str = "there is a run only where there is a search";

pub struct Cover;

impl Strategy for Cover {
    fn name(&self) -> &'static str {
        NAME
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search()
    }

    fn runs_beside_cover(&self, _: bool) -> bool {
        true
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let filling = task.filling.borrow();
        Declined::OrderMatters.unless(filling.as_ref().ok_or(Declined::NotFilling)?.fits(task.model, &task.query))?;
        Ok(Box::new(Covering(task)))
    }
}

struct Covering<'t>(&'t Task<'t>);

impl Run for Covering<'_> {
    fn name(&self) -> &'static str {
        NAME
    }

    fn forecast(&self, _: &Known) -> Forecast {
        let filling = self.0.filling.borrow();
        let search = &filling.as_ref().expect(PREPARED).search;
        // Where only a proof runs beside it, that is as likely as it to end a long search for one solution.
        let is_favoured = if search.problem().is_whole() { !self.0.query.is_auto() } else { !self.0.model.ordered };
        Forecast::by_luck(search.work(), if is_favoured { LEFT_TO_OTHERS } else { 1.0 })
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let Task { model, origin, query, budget, .. } = *self.0;
        let mut filling = self.0.filling.borrow_mut();
        filling.as_mut().expect(PREPARED).advance(Request { model, origin, query, budget }, until, known)
    }
}

/// One question's search.
pub struct Filling {
    search: cover::Search,
    /// A search that has met a limit has lost nodes, and can never go on.
    stopped: Option<Limit>,
}

impl Filling {
    /// `None` if the puzzle or the query is not of this kind, or there is no room.
    pub fn of(Request { model, origin, query, budget }: Request, cache: &cover::Cache) -> Result<Option<Self>, Limit> {
        match Cover.serves(&query).then(|| Problem::of(model, origin, cache, budget)) {
            None | Some(Err(Limit::Memory)) => Ok(None),
            Some(problem) => Ok(problem?.map(|problem| Self { search: cover::Search::new(problem), stopped: None })),
        }
    }

    /// It finds one legal order of a set of moves, and can count or list the others only if all are legal.
    pub fn fits(&self, model: &Model, query: &Query) -> bool {
        query.is_auto() || query.is_of_best_paths() && (self.search.problem().is_order_free() || !model.ordered)
    }

    /// Whether the order of its moves is free and their number fixed, so that only a proof can beat it.
    pub fn is_whole(&self) -> bool {
        self.search.problem().is_whole()
    }

    /// Works for about as long as the other strategies would take to be ready.
    pub fn head_start(&mut self, request: Request, known: &mut Known) -> Result<Step, Limit> {
        let until = request.budget.threshold(HEAD_START_EACH_INSTANCE) * request.model.instances.len() as Work;
        // A long count is usual, but a long search for one solution is a sign that there is a proof to find.
        self.advance(request, if request.query.is_auto() { until / 4 } else { until }, known)
    }

    pub fn cost(&self) -> u64 {
        self.search.problem().cost()
    }

    /// The answer to a count that it has made. `None` if the other orders and lengths are wanted, and few enough to walk.
    pub fn count(&self, model: &Model, outcome: &Outcome, with_all: bool) -> Option<Count> {
        /// More moves than this can be played in too many orders.
        const MOST_WALKED: u64 = 12;
        let problem = self.search.problem();
        let (solutions, best) = match outcome {
            Outcome::Counted(solutions, (cost, moves)) => (solutions.clone(), Some((*moves, *cost))),
            _ => (BigUint::ZERO, None),
        };
        let all = match best {
            _ if !with_all => None,
            Some(_) if !problem.is_whole() && problem.length() <= MOST_WALKED => return None,
            Some(_) if !problem.is_whole() => None,
            Some(_) if !model.ordered => Some(&solutions * problem.orders()),
            _ => Some(solutions.clone()),
        };
        Some(Count { best, score: None, solutions, all, recurs: false })
    }

    fn advance(&mut self, request: Request, until: Work, known: &mut Known) -> Result<Step, Limit> {
        known.raise_moves(self.search.problem().length());
        if let Some(limit) = self.stopped {
            return Err(limit);
        }
        self.search_on(request, until, known).inspect_err(|&limit| self.stopped = Some(limit))
    }

    fn search_on(&mut self, request: Request, until: Work, known: &Known) -> Result<Step, Limit> {
        let Request { model, origin, query, budget } = request;
        let (length, search) = (self.search.problem().length(), &mut self.search);
        if !query.allows(length) {
            return Ok(Step::Paused);
        }
        let step = match query {
            Query::Count => step_after(search.count(model, until, budget)?, |sets| {
                let solutions = if model.ordered { sets * search.problem().orders() } else { sets };
                best_paths::counted(solutions, known.after(length))
            }),
            Query::List(_, each) => list(search, request, until, each)?,
            _ => step_after(search.first(model, until, budget)?, |moves| {
                Step::Done(Outcome::Solved(played(model, origin, &moves)))
            }),
        };
        Ok(match step {
            Step::Done(Outcome::Unsolvable(_)) if search.lengthen() => Step::Paused,
            step => step,
        })
    }
}

fn step_after<T>(turn: Turn<T>, found: impl FnOnce(T) -> Step) -> Step {
    match turn {
        Turn::Found(result) => found(result),
        Turn::Exhausted => Step::EXHAUSTED,
        Turn::Paused => Step::Paused,
    }
}

fn list(search: &mut cover::Search, request: Request, until: Work, each: Each) -> Result<Step, Limit> {
    let Request { model, origin, budget, .. } = request;
    let mut listing = Listing::new(each, budget);
    let mut each_order = |moves: Vec<InstanceId>| {
        let orders = moves.iter().copied().permutations(moves.len());
        for order in orders.take(if model.ordered { usize::MAX } else { 1 }) {
            listing.add(|| budget.poll().map(|_| played(model, origin, &order)))?;
        }
        ControlFlow::Continue(())
    };
    match search.list(model, until, &mut each_order, budget) {
        Ok(Turn::Paused) => Ok(Step::Paused),
        searched => listing.end(searched.map(drop)),
    }
}

/// Plays moves on the interpreter, so that a fault in the derivation stops the program rather than shows a wrong answer.
fn played(model: &Model, origin: &Position, moves: &[InstanceId]) -> Solution {
    let (mut solution, mut position) = (Solution::new(origin.clone()), origin.clone());
    for &instance in moves {
        assert!(!model.is_goal(&position), "a solution ends at its first goal");
        let step = model.apply(&position, instance).expect("the cover and the interpreter agree on every move");
        solution.push(&[instance], step.cost);
        position = step.position;
    }
    assert!(model.is_goal(&position), "a solution ends at a goal");
    solution
}
