//! How far a plain search goes before anything is spent on analysis: until it has cost about as much.
//!
//! Both sides are estimated from the table and counted in nodes, so every run chooses alike.

use super::job::Job;
use crate::machine::Packed;

/// About the nanoseconds that looking for a proof takes: for any table, and for each of its rows.
const PROOF: u64 = 200_000;
const PROOF_EACH_ROW: u64 = 8_000;
/// Finding the tokens, their distances and the dead positions takes about as long as this many proofs.
const PROOFS_A_STUDY: u64 = 4;
const FEWEST_NODES: u64 = 64;

impl<S: Packed> Job<'_, S> {
    pub fn nodes_worth_a_proof(&self) -> u64 {
        let proof = PROOF + PROOF_EACH_ROW * self.table().rows.len() as u64;
        (proof / self.machine.node_cost(&self.start)).max(FEWEST_NODES)
    }

    /// The tests' puzzles are small, and must still be studied.
    pub fn nodes_worth_a_study(&self) -> u64 {
        if cfg!(test) { 8 } else { PROOFS_A_STUDY * self.nodes_worth_a_proof() }
    }
}
