//! Ordered subgoals, which find some solution on a board too large for any search of whole positions.

use super::incumbents::{moves_always_apply, offer, setup_for_incumbents, share_for_incumbents};
use super::prelude::*;
use crate::model::Metric;
use crate::search::Turn;
use crate::subgoals::{self, Shuffles};

/// With fewer cells to mend, beams find far shorter solutions about as soon.
const FEWEST_UNMET: Threshold<usize> = Threshold { usual: 26, shrunk: 1 };
const NODE: Work = 300;
/// The first rounds nearly always succeed, and long before any heuristic could be derived for so large a board.
const HOPEFUL_ROUNDS: u32 = 4;
const HOPEFUL_SHARE: f64 = 1.0 / 64.0;
/// Where every move always applies, one step can take seconds, so the phases and the heuristics go first.
const AFTER_PHASES: Threshold<Work> = Threshold { usual: 500_000_000, shrunk: 0 };

pub struct Subgoals;

impl Strategy for Subgoals {
    fn name(&self) -> &'static str {
        "subgoals"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto()
    }

    fn setup(&self, task: &Task) -> Work {
        let own = if task.query.is_any() { task.costs.analysis / 4 } else { setup_for_incumbents(task) };
        if moves_always_apply(task) { own.max(task.budget.threshold(AFTER_PHASES)) } else { own }
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        Declined::Chains.unless(task.table.metric == Metric::Step)?;
        let goal = task.table.goal.as_ref().filter(|goal| goal.residue.is_empty()).ok_or(Declined::FewSubgoals)?;
        let unmet = goal.tests.iter().filter(|(cell, _)| !goal.allows(*cell, task.start[cell.index()]));
        Declined::FewSubgoals.unless(unmet.count() >= task.budget.threshold(FEWEST_UNMET))?;
        Declined::HasPhases.unless(task.query.is_any() || task.twisty().is_err())?;
        let shuffles = Shuffles::of(task.table, &task.start, task.budget)?.ok_or(Declined::NoShuffles)?;
        let search = subgoals::Subgoals::new(shuffles, goal, &task.start, task.budget);
        Ok(Box::new(Fetching { task, search, spent: 0 }))
    }
}

struct Fetching<'t> {
    task: &'t Task<'t>,
    search: subgoals::Subgoals<'t>,
    spent: Work,
}

impl Run for Fetching<'_> {
    fn name(&self) -> &'static str {
        "subgoals"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        let hope = if self.search.round() < HOPEFUL_ROUNDS { HOPEFUL_SHARE } else { 1.0 };
        Forecast::by_luck(self.spent, hope * share_for_incumbents(self.task))
    }

    fn step(&mut self, _: Work, known: &mut Known) -> Result<Step, Limit> {
        let (task, before) = (self.task, self.task.budget.expanded());
        let turn = self.search.advance()?;
        self.spent += NODE * (1 + task.budget.expanded() - before);
        match turn {
            Turn::Paused => return Ok(Step::Paused),
            Turn::Found(()) => {
                let positions = &mut self.search.positions();
                at_width!(leanest, task, |view| offer(&view, view.path(positions)?.to_vec(), 0, known))?;
            }
            Turn::Exhausted => {}
        }
        Ok(Step::Retired)
    }
}
