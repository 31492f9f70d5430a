//! The one unit in which strategies are compared, and what each kind of node and analysis costs in it.
//!
//! Work is estimated from the table and never read from the clock, so that every run of a question chooses alike.

use crate::runtime::{Budget, Threshold};
use crate::successors::NodeCost;
use crate::table::Table;

/// About a nanosecond.
pub type Work = u64;

/// Looking for a proof takes this much for any table, and this much for each cell, test and change in it.
const PROOF: Work = 400_000;
const PROOF_EACH_PART: Work = 3_000;
/// However small or large the table, an analysis is worth between so many nodes: it has fuel of its own.
const FEWEST_NODES: Threshold<u64> = Threshold { usual: 64, shrunk: 4 };
const MOST_NODES: Threshold<u64> = Threshold { usual: 1 << 17, shrunk: 4 };

#[derive(Clone, Copy)]
pub struct Costs {
    /// A node of IDA*, which stores nothing.
    pub ida_node: Work,
    /// A node of a search that looks each child up in a hash table.
    pub hashed_node: Work,
    /// A node of A*, which also keeps its children in order.
    pub astar_node: Work,
    /// One analysis of the whole table, such as looking for a proof or reversing it.
    pub analysis: Work,
}

impl Costs {
    pub fn of(table: &Table, NodeCost { rules, children, laying_out }: NodeCost, budget: &Budget) -> Self {
        let size = |transition: &crate::table::Transition| {
            1 + transition.guard.tests.len() + transition.changes.len() + transition.residue.len()
        };
        let parts = table.layout.fields().len() + table.transitions.iter().map(size).sum::<usize>();
        let hashed_node = rules + 3 * children;
        let [least, most] = [FEWEST_NODES, MOST_NODES].map(|nodes| budget.threshold(nodes) * hashed_node);
        Self {
            ida_node: rules + children + laying_out,
            hashed_node,
            astar_node: rules + 24 * children,
            analysis: (PROOF + PROOF_EACH_PART * parts as Work).clamp(least, most),
        }
    }

    /// Finding the tokens, their distances and the dead positions.
    pub fn heuristic(&self) -> Work {
        2 * self.analysis
    }

    /// The work of so many hashed nodes.
    pub fn hashed(&self, nodes: u64) -> Work {
        nodes.saturating_mul(self.hashed_node)
    }
}
