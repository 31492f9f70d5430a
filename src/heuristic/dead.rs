//! Takes out the moves that lead where no goal can be reached, such as pushing a box into a corner (Junghanns and
//! Schaeffer, 2001).
//!
//! Databases of one and of two tokens show which placements are dead. A transition that makes one for certain is
//! dropped. A transition that makes one if another token stands in some cell gains a test of that cell. So a search
//! pays nothing for the pruning: it runs the same layout with fewer moves.
//!
//! Sound: only moves to positions that cannot be solved are lost, so every solution stays, in the same order.
//! It does not keep every reachable position, and it changes what `stuck` sees, so it declines such a goal.
//! Rules may bring a token back, so the databases read them as moves; but only moves are dropped.

use itertools::Itertools;

use super::cost_partition::CostPartition;
use super::pattern;
use crate::analysis::flow::{Carry, leaving};
use crate::analysis::tokens::Place;
use crate::model::Term;
use crate::runtime::{Budget, Limit};
use crate::table::{Table, Transition};

/// The most entries in all databases of pairs together, times the labels. Past that, only single tokens are looked at.
const MOST_WORK: usize = 1 << 24;
/// An entry costs as much as this many labels, however few there are.
const FEWEST_LABELS: usize = 256;

/// The table without its moves to dead positions, or `None` if none is found.
pub fn pruned(table: &Table, partition: &CostPartition, budget: &Budget) -> Result<Option<Table>, Limit> {
    if table.goal.iter().flat_map(|goal| &goal.residue).any(Term::mentions_stuck) || table.is_reversible(budget)? {
        return Ok(None);
    }
    let (tokens, layout) = (&partition.tokens, &table.layout);
    let places: usize = partition.counted.iter().map(|&kind| partition.projections[kind].places).sum();
    let partners =
        if places * places * partition.labels.max(FEWEST_LABELS) <= MOST_WORK { &partition.counted[..] } else { &[] };
    let mut transitions: Vec<Option<Transition>> = table.transitions.iter().cloned().map(Some).collect();
    let landed = |carries: &Vec<Carry>| carries.iter().filter_map(|carry| tokens.home(landing(carry)?)).collect_vec();
    let landings = tokens.flow.transitions[..transitions.len()].iter().map(landed).collect_vec();
    for &kind in &partition.counted {
        // Each transition that puts a token of this kind in a known place, that place, and where the agent may then be.
        let arrivals = landings.iter().enumerate().flat_map(|(transition, landed)| {
            let agent =
                landed.iter().find(|home| Some(home.0) == partition.agent).map_or(u128::MAX, |home| 1 << home.1);
            landed.iter().filter(move |home| home.0 == kind).map(move |home| (transition, home.1, agent))
        });
        let arrivals = arrivals.collect_vec();
        if arrivals.is_empty() {
            continue;
        }
        let alone = pattern::alive(&[kind], partition, budget)?;
        for &(transition, place, agent) in &arrivals {
            if alone[place] & agent == 0 {
                transitions[transition] = None;
            }
        }
        for &partner in partners.iter().filter(|&&partner| partner != kind || tokens.kinds[kind].tokens > 1) {
            let together = pattern::alive(&[kind, partner], partition, budget)?;
            let partner_alone = pattern::alive(&[partner], partition, budget)?;
            for (other, &(cell, code)) in tokens.kinds[partner].places.iter().enumerate() {
                budget.poll()?;
                // No transition that is left puts the partner where it is dead by itself, so that needs no test.
                if partner_alone[other] == 0 {
                    continue;
                }
                for &(transition, place, agent) in &arrivals {
                    let is_dead = together[other * alone.len() + place] & agent == 0;
                    if is_dead && leaving(&tokens.flow.transitions[transition], cell).is_none() {
                        let others = layout[cell].codes().filter(|&other| other != code).collect();
                        if let Some(kept) = &mut transitions[transition]
                            && kept.guard.restrict(cell, others, layout).is_none()
                        {
                            transitions[transition] = None;
                        }
                    }
                }
            }
        }
    }
    let transitions = transitions.into_iter().flatten().collect_vec();
    Ok((transitions != *table.transitions).then(|| table.with_transitions(transitions)))
}

/// The place that a carry is sure to fill.
fn landing(carry: &Carry) -> Option<Place> {
    Some((carry.to, carry.pairs().map(|(_, new)| new).all_equal_value().ok()?))
}
