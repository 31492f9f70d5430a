//! How far a plain search goes before anything is spent on analysis: until it has cost about as much.
//!
//! Both sides are estimated from the table and counted in nodes, so every run chooses alike.

use super::job::Job;
use crate::successors::{NodeCost, Packed};

/// About the nanoseconds that looking for a proof takes: for any table, and for each cell, test and change in it.
const PROOF: u64 = 200_000;
const PROOF_EACH_PART: u64 = 1_500;
/// Finding the tokens, their distances and the dead positions takes about as long as this many proofs.
const PROOFS_A_STUDY: u64 = 2;
const FEWEST_NODES: u64 = 64;
/// However large the table, its analyses have rations of their own.
const MOST_NODES: u64 = 1 << 17;

impl<S: Packed> Job<'_, S> {
    pub fn nodes_worth_a_proof(&self) -> u64 {
        let (table, NodeCost { rules, children }) = (self.table(), self.node_cost());
        let parts = table
            .transitions
            .iter()
            .map(|transition| 1 + transition.guard.tests.len() + transition.changes.len() + transition.residue.len());
        let proof = PROOF + PROOF_EACH_PART * (table.layout.fields().len() + parts.sum::<usize>()) as u64;
        (proof / (rules + children)).clamp(FEWEST_NODES, MOST_NODES)
    }

    /// The tests' puzzles are small, and must still be studied.
    pub fn nodes_worth_a_study(&self) -> u64 {
        if cfg!(test) { 8 } else { PROOFS_A_STUDY * self.nodes_worth_a_proof() }
    }
}
