//! Puts a query to the scheduler, and makes its outcome into the answer that was asked for.

mod depth_first;
pub mod describe;
pub mod estimate;
pub mod graph;
pub mod hazards;

use num_bigint::BigUint;

use super::query::Query;
use super::scheduler::known::Known;
use super::scheduler::strategy::{Outcome, Strategy};
use super::task::Task;
use super::task::symmetry::Reduction;
use super::task::view::{View, at_width};
use super::{Count, Exploration, Listed, Reason, Search, Verdict, scheduler};
use crate::runtime::Limit;
use crate::search::path_count::{self, AllPaths};
use crate::successors::Packed;
use crate::table::Table;

/// Depth first, a position that can recur is nearly always met within this many.
const MOST_FOR_A_CYCLE: u64 = 1 << 15;
/// The count of all solutions, best or not, is an extra. It gets about a second; or ten where a potential shows that
/// it is finite.
const MOST_FOR_ALL: u64 = 1 << 22;
const MOST_FOR_ALL_IF_FINITE: u64 = 1 << 25;

pub struct Question<'a> {
    pub task: Task<'a>,
    pub known: Known<'a>,
    pub strategies: Vec<&'static dyn Strategy>,
    /// Whether anyone will read why there is no solution.
    pub wants_reason: bool,
}

impl Question<'_> {
    pub fn verdict(&mut self) -> Result<Verdict, Limit> {
        let solution = match self.outcome() {
            Ok(Outcome::Solved(solution)) => solution,
            Ok(Outcome::Unsolvable(reason)) => return Ok(Verdict::Unsolvable(self.explained(reason))),
            Ok(_) => unreachable!("a strategy answers the query that it serves"),
            Err(limit) => match &self.known.incumbent {
                Some(solution) if self.task.query.is_any() || self.known.is_best(solution) => solution.clone(),
                _ => return Err(limit),
            },
        };
        Ok(Verdict::Solved { best: self.known.is_best(&solution), solution })
    }

    /// Counts the best solutions, and with `with_all` the others too.
    pub fn count(&mut self, with_all: bool) -> Result<Count, Limit> {
        let outcome = self.outcome()?;
        let (task, filling) = (&self.task, self.task.filling.borrow());
        let filling = filling.as_ref().filter(|filling| filling.fits(task.model, &task.query));
        if let Some(count) = filling.and_then(|filling| filling.count(task.model, &outcome, with_all)) {
            return Ok(count);
        }
        let (solutions, best) = match outcome {
            Outcome::Counted(solutions, (cost, moves)) => (solutions, Some((moves, cost))),
            _ => (BigUint::ZERO, None),
        };
        let score = self.known.best_scored.map(|(score, _)| score);
        let counts_all = task.fixed_length().is_some() && task.model.ordered && score.is_none();
        let most = match (best, task.compiled.potential(task.budget)) {
            _ if !with_all => return Ok(Count { best, score, solutions, all: None, recurs: false }),
            (Some(_), Some(_)) if !counts_all => MOST_FOR_ALL_IF_FINITE,
            (_, Some(_)) => return Ok(Count { best, score, all: Some(solutions.clone()), solutions, recurs: false }),
            (Some(_), None) => MOST_FOR_ALL,
            (None, None) => MOST_FOR_A_CYCLE,
        };
        let counted = at_width!(leanest, task, |view| all_paths(&view, most));
        let (all, recurs) = match task.budget.poisoned().map_or(counted, Err) {
            Ok(AllPaths::Exactly(all)) => (Some(all), false),
            Ok(AllPaths::Endless) => (None, true),
            Ok(AllPaths::TooLarge) | Err(_) => (best.is_none().then_some(BigUint::ZERO), false),
        };
        Ok(Count { best, score, solutions, all, recurs })
    }

    pub fn list(&mut self) -> Result<Listed, Limit> {
        // Where every solution is a best one, a bound that allows them changes nothing.
        if let Query::List(Some(most), each) = self.task.query
            && self.task.model.objective().is_none()
            && self.task.fixed_length().is_some_and(|length| length <= most)
        {
            self.task.query = Query::List(None, each);
        }
        Ok(match self.outcome()? {
            Outcome::Listed(solutions) => Listed { solutions, unsolvable: None },
            Outcome::Unsolvable(reason) => Listed { solutions: 0, unsolvable: Some(self.explained(reason)) },
            _ => unreachable!("a strategy answers the query that it serves"),
        })
    }

    pub fn exploration(&mut self) -> Result<Exploration, Limit> {
        match scheduler::run(&self.strategies, &self.task, &mut self.known)? {
            Outcome::Explored(exploration) => Ok(exploration),
            _ => unreachable!("a strategy answers the query that it serves"),
        }
    }

    /// The outcome of a query about solutions, with a proof in place of a stop for lack of room.
    fn outcome(&mut self) -> Result<Outcome, Limit> {
        let task = &self.task;
        let is_textbook = task.query.is_textbook();
        match &task.compiled.no_goal {
            Some(Reason::GoalOutOfReach) if is_textbook => {}
            Some(reason) => return Ok(Outcome::Unsolvable(reason.clone())),
            None => {}
        }
        let limit = match scheduler::run(&self.strategies, task, &mut self.known) {
            Ok(Outcome::Unsolvable(Reason::Exhausted)) if self.might_have_stopped_at_bound() => Limit::Moves,
            Err(limit @ (Limit::Moves | Limit::Nodes | Limit::Memory)) => limit,
            outcome => return outcome,
        };
        if limit == Limit::Moves && !self.wants_reason {
            return Err(limit);
        }
        if is_textbook || task.budget.poisoned().is_some() || self.known.incumbent.is_some() {
            return Err(limit);
        }
        let proof = task.proof(task.first_proof_fuel()).ok().flatten().ok_or(limit)?;
        task.method.set("proof");
        Ok(Outcome::Unsolvable(proof))
    }

    /// Whether another run of the same question might have come to the bound on moves before it ran out of positions.
    /// The answer must be the same, so it is then always that there is none within the bound.
    fn might_have_stopped_at_bound(&self) -> bool {
        let task = &self.task;
        let heuristics = task.analyses.heuristics.get().and_then(Option::as_ref);
        let has_ida = task.query.search() == Some(Search::Ida)
            || task.analyses.coordinates.get().is_some()
            || task.query.is_auto() && heuristics.is_some_and(|heuristics| heuristics.best().counts_steps());
        task.query.max_moves().is_some() && has_ida && !task.is_repeatable()
    }

    /// The most telling reason for a verdict that is already certain.
    fn explained(&self, reason: Reason) -> Reason {
        let task = &self.task;
        if !self.wants_reason || matches!(reason, Reason::GoalContradictsWhen | Reason::GoalNeverHolds) {
            return reason;
        }
        if task.starts_stuck() == Ok(true) {
            return Reason::NoMove;
        }
        if matches!(reason, Reason::Proof(_)) || task.query.is_textbook() {
            return reason;
        }
        if let Ok(Some(proof)) = task.proof(task.first_proof_fuel()) {
            if task.budget.expanded() == 0 {
                task.method.set("proof");
            }
            return proof;
        }
        if task.compiled.no_goal.is_some() { value_out_of_reach(task).unwrap_or(reason) } else { reason }
    }
}

fn value_out_of_reach(task: &Task) -> Option<Reason> {
    let table = Table::of(task.model, task.budget).ok()?;
    let (cell, codes) = table.unmet_test(task.budget).ok()??;
    let values = codes.iter().map(|&code| table.layout[*cell].value_of(code)).collect();
    Some(Reason::ValueOutOfReach { cell: cell.index(), values })
}

/// Counts the sequences of single steps that are solutions.
///
/// If a position led to another of its class, that one would lead on to a third, and so in the end back to the first.
/// So two of a class are on one line of play only where a position can truly recur.
fn all_paths<S: Packed>(view: &View<S>, most: u64) -> Result<AllPaths, Limit> {
    let (mut reduction, mut met) = (Reduction::new(false), 0);
    let mut class = |state: S| {
        met += 1;
        reduction.begin_if_large(view, met)?;
        Ok(reduction.orbits().map(|orbits| orbits.canonical(&state)).unwrap_or(state))
    };
    path_count::depth_first(
        &view.generator.single_steps(view.task.budget),
        view.start(),
        &mut class,
        view.task.model.at_goal(),
        most,
        view.task.budget,
    )
}
