//! Looks for an invariant that sets the start apart from every goal, with more fuel each time that it runs out.

use super::prelude::*;

/// The work in one step of fuel, with room to spare: most puzzles that last this long have no such proof.
const WORK_A_STEP: Work = 8;

pub struct Proof;

impl Strategy for Proof {
    fn name(&self) -> &'static str {
        "proof"
    }

    fn serves(&self, query: &Query) -> bool {
        query.exploring().is_none() && !query.is_textbook()
    }

    fn setup(&self, task: &Task) -> Work {
        task.costs.analysis
    }

    fn runs_beside_cover(&self, _: bool) -> bool {
        true
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        Ok(Box::new(Proving { task, next: task.costs.analysis }))
    }
}

struct Proving<'t> {
    task: &'t Task<'t>,
    next: Work,
}

impl Run for Proving<'_> {
    fn name(&self) -> &'static str {
        "proof"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::sure(self.next)
    }

    fn step(&mut self, _: Work, known: &mut Known) -> Result<Step, Limit> {
        let Some(fuel) = self.task.next_proof_fuel().filter(|_| known.incumbent.is_none()) else {
            return Ok(Step::Retired);
        };
        if let Some(proof) = self.task.proof(fuel)? {
            return Ok(Step::Done(Outcome::Unsolvable(proof)));
        }
        let Some(fuel) = self.task.next_proof_fuel() else { return Ok(Step::Retired) };
        self.next = fuel.saturating_mul(WORK_A_STEP);
        Ok(Step::Paused)
    }
}
