//! Tests a proof on the plain interpreter's own steps.
//!
//! The other checks cover every move, but read the compiled table. This one reads nothing but the model, so a fault in
//! the compiler cannot by itself put a false proof before the user. It plays only a few games, so it can refute a proof
//! but not make one.

use super::{Argument, Proof, exchanges_between, held, inversions, total_twist};
use crate::model::{InstanceId, Model, Position, Reader};
use crate::runtime::Fuel;

/// The steps that are played, if the fuel lasts.
const STEPS: usize = 256;

/// Whether a step of aimless play from the start breaks the proof's invariant, or comes to a goal.
pub fn is_refuted_in_play(proof: &Proof, model: &Model, start: &Position, fuel: &Fuel) -> bool {
    let (mut position, count) = (start.clone(), model.instances.len());
    for step in 0..STEPS {
        // Each step looks from another instance on. Any numbers would do that give these no short period.
        let ids = (0..count).map(|offset| InstanceId::new((offset + step * step * 7919 / 61) % count));
        let mut affordable = ids.take_while(|id| fuel.spend(4 * model.instances[id.index()].guard.size()).is_some());
        let Some(next) = affordable.find_map(|id| model.apply(&position, id).ok()) else {
            position = start.clone();
            continue;
        };
        if fuel.spend(64 * model.cells.len()).is_none() {
            break;
        }
        let [before, after] = [&position, &next.position].map(|position| model.canonical(position));
        if model.is_goal(&next.position) || !proof.holds_across(&before, &after, fuel) {
            return true;
        }
        position = next.position;
    }
    false
}

impl Proof {
    fn holds_across(&self, before: &Position, after: &Position, fuel: &Fuel) -> bool {
        let is_conserved = self.conserved.as_ref().is_none_or(|(sum, total)| sum.total(after) == *total);
        let holds = match &self.argument {
            Argument::Constant { sum, start, .. } => sum.total(after) == *start,
            Argument::Falling { sum, start, .. } => sum.total(after) <= sum.total(before).min(*start),
            Argument::Remainders { sums, modulus, start, .. } => {
                sums.iter().zip(start).all(|(sum, start)| (sum.total(after) - start) % i128::from(*modulus) == 0)
            }
            Argument::Multiples(classes) => classes.iter().all(|(cell, class)| class.holds(after.cell(*cell))),
            Argument::Parity { parity, start, .. } => {
                let pairs: Option<u64> = parity.groups.iter().map(|group| inversions(&held(group, after), fuel)).sum();
                let on_mark = parity.gap.iter().any(|(gap, marked)| held(marked, after).contains(gap));
                pairs.is_none_or(|pairs| ((pairs + start.0) % 2 == 1) == (on_mark != start.1))
            }
            Argument::Twists { slots, start, .. } => {
                total_twist(slots, after).is_some_and(|total| total.abs_diff(*start) % slots[0].len() as u64 == 0)
            }
            Argument::Exchanges { kinds, goal, .. } => {
                exchanges_between(kinds, after, goal).is_some_and(|needed| needed % 2 == 1)
            }
            Argument::Placing { wanted, .. } => {
                wanted.iter().any(|(cell, values)| !values.contains(&after.cell(*cell)))
            }
        };
        is_conserved && holds
    }
}
