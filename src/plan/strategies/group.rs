//! Where the moves make a permutation group: whether it reaches a goal, and short solutions by phases.

use std::sync::Arc;

use super::incumbents::{self, delayed};
use super::prelude::*;
use crate::group::{EFFORTS, Permutation, Solver};
use crate::plan::Reason;
use crate::plan::task::groups::Standing;
use crate::sweep::permutations::Twisty;
use crate::table::Code;

/// Where the best solution is sought, each effort waits until the other runs bid this much: on a cube, until they have
/// taken several times as long as it will. The bids must not tell whether an earlier case has paid for the set-up.
const BIDS: [Threshold<Work>; EFFORTS.len()] = [
    Threshold { usual: 20_000_000, shrunk: 1 },
    Threshold { usual: 400_000_000, shrunk: 64 },
    Threshold { usual: 4_000_000_000, shrunk: 1024 },
];
/// If any solution will do, it begins with this effort, as soon as a quick search has failed.
const USUAL_EFFORT: usize = 1;
const ANY_BID: Threshold<Work> = Threshold { usual: 1_500_000, shrunk: 1 };

pub struct Group;

impl Strategy for Group {
    fn name(&self) -> &'static str {
        "group"
    }

    fn serves(&self, query: &Query) -> bool {
        query.exploring().is_none() && !query.is_textbook()
    }

    fn setup(&self, task: &Task) -> Work {
        task.costs.analysis.max(task.chain_work())
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let twisty = task.twisty()?;
        let decide = move |_: &mut Known| {
            let Standing::Unreachable = task.standing(twisty)? else { return Ok(Step::Retired) };
            let reason = match task.proof(task.first_proof_fuel())? {
                Some(reason) => reason,
                None => task.proof_by_pieces(0)?.map_or(Reason::Exhausted, |proof| Reason::Proof(Arc::new(proof))),
            };
            Ok(Step::Done(Outcome::Unsolvable(reason)))
        };
        Ok(once("group", |_| 0, decide))
    }
}

pub struct Phases;

impl Strategy for Phases {
    fn name(&self) -> &'static str {
        "phases"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto()
    }

    fn setup(&self, task: &Task) -> Work {
        delayed(task, Group.setup(task))
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let twisty = task.twisty()?;
        let Standing::Reachable(solver, position) = task.standing(twisty)? else {
            return Err(Declined::NoElement.into());
        };
        let (effort, bid) = match is_well_guided(task, twisty, solver)? {
            true => (USUAL_EFFORT, BIDS[USUAL_EFFORT]),
            false if task.query.is_any() => (USUAL_EFFORT, ANY_BID),
            false => (0, BIDS[0]),
        };
        Ok(Box::new(Solving { task, twisty, solver, position, effort, bid }))
    }
}

/// Whether the heuristic says more than that the positions are too many to be near. A beam then does better, as it does
/// with pancakes.
fn is_well_guided(task: &Task, twisty: &Twisty, solver: &Solver) -> Result<bool, Limit> {
    let by_counting = solver.chain(task.budget)?.log_order() / (1.0 + twisty.turns.len() as f64).ln();
    Ok(task.guiding_heuristic()?.is_some_and(|heuristic| heuristic.mean() > by_counting))
}

struct Solving<'t> {
    task: &'t Task<'t>,
    twisty: &'t Twisty,
    solver: &'t Solver,
    position: &'t Permutation,
    effort: usize,
    bid: Threshold<Work>,
}

impl Run for Solving<'_> {
    fn name(&self) -> &'static str {
        "phases"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::sure(self.task.budget.threshold(self.bid))
    }

    fn step(&mut self, _: Work, known: &mut Known) -> Result<Step, Limit> {
        let task = self.task;
        let word = match self.solver.solve(self.position, self.effort, task.budget) {
            // The least effort takes an eighth of the memory.
            Err(Limit::Memory) if self.effort > 0 && known.incumbent.is_none() => {
                self.solver.solve(self.position, 0, task.budget)?
            }
            // The other runs lose nothing by this one's end.
            Err(Limit::Memory) if known.incumbent.is_some() => return Ok(Step::Retired),
            word => word?,
        };
        incumbents::offer_solution(task, task.solution(&mut self.positions(&word))?, known);
        self.effort += 1;
        let Some(&bid) = BIDS.get(self.effort) else { return Ok(Step::Retired) };
        self.bid = bid;
        Ok(Step::Paused)
    }
}

impl Solving<'_> {
    /// The start, and the position after each turn of a word.
    fn positions(&self, word: &[u16]) -> impl Iterator<Item = Vec<Code>> {
        let (task, twisty) = (self.task, self.twisty);
        let (mut shown, mut codes) = (twisty.start.clone(), task.start.clone());
        let after = word.iter().map(move |&turn| {
            shown = twisty.turns[usize::from(turn)].iter().map(|&source| shown[usize::from(source)]).collect();
            for (&cell, &value) in twisty.cells.iter().zip(&shown) {
                let code = task.table.layout[cell].code_of(value);
                codes[cell.index()] = code.expect("a cell's field has every value that play puts there");
            }
            codes.clone()
        });
        std::iter::once(task.start.clone()).chain(after)
    }
}
