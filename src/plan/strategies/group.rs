//! Where the moves make a permutation group: whether it reaches a goal, and short solutions by phases.

use std::sync::Arc;

use super::prelude::*;
use crate::group::{EFFORTS, Permutation, Solver};
use crate::plan::Reason;
use crate::plan::groups::Standing;
use crate::sweep::permutations::Twisty;

/// What each of the efforts costs, set-up included. The bids must not tell whether an earlier case has paid for that.
const WORK: [Threshold<Work>; EFFORTS.len()] = [
    Threshold { usual: 60_000_000, shrunk: 1 },
    Threshold { usual: 400_000_000, shrunk: 16 },
    Threshold { usual: 2_000_000_000, shrunk: 256 },
];
/// If any solution will do, it begins with this effort, and the other searches get next to no time first.
const USUAL_EFFORT: usize = 1;
const ANY_SHARE: f64 = 1.0 / 256.0;
/// Otherwise it only gives a stop something to show.
const INCUMBENT_SHARE: f64 = 8.0;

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
        let delay = if task.query.is_any() { 0.0 } else { INCUMBENT_SHARE * task.budget.threshold(WORK[0]) as f64 };
        Group.setup(task).max(delay as Work)
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let twisty = task.twisty()?;
        let Standing::Reachable(solver, position) = task.standing(twisty)? else {
            return Err(Declined::NoElement.into());
        };
        let is_first_choice = task.query.is_any() && !is_well_guided(task, twisty, solver)?;
        let (effort, share) = if is_first_choice { (USUAL_EFFORT, ANY_SHARE) } else { (0, INCUMBENT_SHARE) };
        Ok(Box::new(Solving { task, twisty, solver, position, effort, share }))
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
    share: f64,
}

impl Run for Solving<'_> {
    fn name(&self) -> &'static str {
        "phases"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::by_luck(self.task.budget.threshold(WORK[self.effort]), self.share)
    }

    fn step(&mut self, _: Work, known: &mut Known) -> Result<Step, Limit> {
        let task = self.task;
        let word = self.solver.solve(self.position, self.effort, task.budget)?;
        at_width!(task, |view| {
            let path = self.path(&view, &word)?;
            if task.query.max_moves().is_none_or(|most| path.len() as u64 - 1 <= most) {
                known.offer(view.solution(&path)?);
            }
        });
        (self.effort, self.share) = (self.effort + 1, INCUMBENT_SHARE);
        Ok(if self.effort < EFFORTS.len() { Step::Paused } else { Step::Retired })
    }
}

impl Solving<'_> {
    /// The positions of a word, up to the first goal. A turn that changes nothing is no move.
    fn path<S: Packed>(&self, view: &View<S>, word: &[u16]) -> Result<Vec<S>, Limit> {
        let (task, twisty) = (self.task, self.twisty);
        let (mut shown, mut codes, mut path) = (twisty.start.clone(), task.start.clone(), vec![view.start()]);
        for (number, &turn) in word.iter().enumerate() {
            task.budget.poll_at(number + 1)?;
            if view.generator.is_goal(&path[path.len() - 1]) {
                break;
            }
            shown = twisty.turns[usize::from(turn)].from.iter().map(|&source| shown[usize::from(source)]).collect();
            for (&cell, &value) in twisty.cells.iter().zip(&shown) {
                let code = task.table.layout[cell].code_of(value);
                codes[cell.index()] = code.expect("a cell's field has every value that play puts there");
            }
            let next = view.generator.pack(&codes);
            if next != path[path.len() - 1] {
                path.push(next);
            }
        }
        Ok(path)
    }
}
