//! Finds the common divisors that the moves' arithmetic keeps, such as that of the jugs' capacities.
//!
//! Each cell begins with its one value, and widens its class to take in whatever a move may write. A class only
//! widens to a divisor of its step, so this ends in a few rounds, whatever the size of the numbers.

use super::Proof;
use super::check::{self, Class};
use crate::model::{Model, Position};
use crate::runtime::Fuel;

pub fn find(model: &Model, start: &Position, fuel: &Fuel) -> Option<Proof> {
    /// Past this many cells, it is not worth trying the proof without each.
    const MOST_SPARED: usize = 16;
    if !model.blocks.is_empty() {
        return None;
    }
    let mut classes: Vec<Option<Class>> =
        start.values().iter().map(|value| Class::new(value.number()?.into(), 0)).collect();
    let mut has_widened = true;
    while std::mem::take(&mut has_widened) {
        if classes.iter().all(Option::is_none) {
            return None;
        }
        for instance in check::instances(model) {
            for (cell, written) in check::written(instance, &classes, fuel)? {
                let wider = Class::join(classes[cell.index()], written);
                has_widened |= std::mem::replace(&mut classes[cell.index()], wider) != wider;
            }
        }
    }
    let mut proof = check::multiples(&classes, model, start, fuel)?;
    let claimed: Vec<usize> = (0..classes.len()).filter(|&cell| classes[cell].is_some()).collect();
    for cell in claimed.into_iter().rev().take(MOST_SPARED) {
        let class = classes[cell].take();
        match check::multiples(&classes, model, start, fuel) {
            Some(simpler) => proof = simpler,
            None => classes[cell] = class,
        }
    }
    Some(proof)
}
