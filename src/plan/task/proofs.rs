//! Looks for a proof that a task has no solution, and remembers how much fuel has failed to find one.

use std::sync::Arc;

use super::Task;
use crate::analysis::proof;
use crate::plan::Reason;
use crate::runtime::{Fuel, Limit, Threshold};

/// The fuel for a first look for a proof: about ten milliseconds, of which a puzzle of the usual size uses a
/// twentieth; and for each instance a few times what it took to compile.
const PROOF_FUEL: u64 = 1 << 22;
const PROOF_FUEL_EACH_INSTANCE: u64 = 1 << 12;
/// What is not found with this much, in a few seconds, is left to the searches.
const MOST_PROOF_FUEL: Threshold<u64> = Threshold { usual: 1 << 31, shrunk: 0 };

impl Task<'_> {
    /// The fuel for the next look for a proof, unless one has come to its end.
    pub fn next_proof_fuel(&self) -> Option<u64> {
        let more = self.analyses.proof_fuel.get().saturating_mul(4);
        (more <= self.budget.threshold(MOST_PROOF_FUEL)).then(|| more.max(self.first_proof_fuel()))
    }

    pub fn first_proof_fuel(&self) -> u64 {
        PROOF_FUEL + PROOF_FUEL_EACH_INSTANCE * self.model.instances.len() as u64
    }

    /// A proof that there is no solution, if one is found with so much fuel.
    pub fn proof(&self, steps: u64) -> Result<Option<Reason>, Limit> {
        if steps <= self.analyses.proof_fuel.get() {
            return Ok(None);
        }
        let fuel = Fuel::new(steps, self.budget);
        if let Some(proof) = proof::find(self.model, self.compiled.sums(), self.origin, &fuel) {
            return Ok(Some(Reason::Proof(Arc::new(proof))));
        }
        fuel.limit()?;
        if self.analyses.proof_fuel.get() == 0
            && let Some(proof) = self.proof_by_pieces(steps)?
        {
            return Ok(Some(Reason::Proof(Arc::new(proof))));
        }
        self.analyses.proof_fuel.set(if fuel.fell_short() { steps } else { u64::MAX });
        Ok(None)
    }
}
