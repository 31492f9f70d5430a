//! The one unit in which strategies are compared, and what each kind of node and analysis costs in it.
//!
//! Work is estimated from the table and never read from the clock, so that every run of a question chooses alike.

use itertools::Itertools;

use crate::runtime::{Budget, Threshold};
use crate::successors::NodeCost;
use crate::table::{Change, Table, Transition};

/// About a nanosecond.
pub type Work = u64;

/// Looking for a proof takes this much for any table, and this much for each cell, test and change in it.
const PROOF: Work = 400_000;
const PROOF_EACH_PART: Work = 3_000;
/// However small or large the table, an analysis is worth between so many nodes: it has fuel of its own.
const FEWEST_NODES: Threshold<u64> = Threshold { usual: 64, shrunk: 4 };
const MOST_NODES: Threshold<u64> = Threshold { usual: 1 << 17, shrunk: 4 };
/// A plain child is made with up to so many shifts, and takes as long again for each so many more.
const SHIFTS_A_CHILD: usize = 3;
/// A call of a rule, with those that it makes in turn, takes as long as so many plain children.
const CHILDREN_A_CALL: f64 = 32.0;
/// The transitions that are looked at for those.
const SAMPLE: usize = 32;

#[derive(Clone, Copy)]
pub struct Costs {
    /// A node of IDA* where moves exchange two pieces, so that the heuristic is updated and not read anew.
    pub exchange_node: Work,
    /// Any other node of IDA*, which reads the heuristic for each child.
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
        let size = |transition: &Transition| {
            1 + transition.guard.tests.len() + transition.changes.len() + transition.residue.len()
        };
        let parts = table.layout.fields().len() + table.transitions.iter().map(size).sum::<usize>();
        let rules = rules + (children as f64 * extra_for_a_child(table)) as Work;
        let hashed_node = rules + 3 * children;
        let [least, most] = [FEWEST_NODES, MOST_NODES].map(|nodes| budget.threshold(nodes) * hashed_node);
        Self {
            exchange_node: rules + children + laying_out,
            ida_node: hashed_node + laying_out,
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

/// How many plain children could be made in the time that a typical transition takes besides.
fn extra_for_a_child(table: &Table) -> f64 {
    let extra = |transition: &Transition| {
        // Cells that are copied the same distance move in one shift. A turn of a cube has nearly twenty distances.
        let distances = transition.changes.iter().filter_map(|(to, change)| match change {
            Change::Copy(from) => Some(to.index().wrapping_sub(from.index())),
            _ => None,
        });
        let shifts = distances.unique().count().saturating_sub(SHIFTS_A_CHILD);
        shifts as f64 / SHIFTS_A_CHILD as f64 + CHILDREN_A_CALL * transition.calls.len() as f64
    };
    let sample = table.transitions.iter().step_by(1 + table.transitions.len() / SAMPLE);
    sample.clone().map(extra).sum::<f64>() / sample.len().max(1) as f64
}
