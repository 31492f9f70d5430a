//! The sum of each token's own distance from a goal. For tiles this is the Manhattan distance.
//!
//! It is one weight for each place, so unlike a pattern database of several tokens it also serves tokens that look
//! alike.

use super::cost_partition::CostPartition;
use super::pattern::{self, DEAD};
use crate::analysis::tokens::Place;
use crate::runtime::{Budget, Limit};
use crate::successors::Slices;
use crate::table::{Field, Layout};

/// The weight of a dead place: more than any sum of distances.
const DEAD_WEIGHT: u64 = 1 << 32;

pub struct Manhattan {
    sum: Slices<u64>,
    /// The sum at an average position.
    pub mean: f64,
}

impl Manhattan {
    pub fn new(kinds: &[usize], partition: &CostPartition, layout: &Layout, budget: &Budget) -> Result<Self, Limit> {
        let (mut weights, mut mean) = (Vec::new(), 0.0);
        for &kind in kinds {
            let distances = pattern::distances(&[kind], partition, budget)?;
            mean += super::mean(&distances) * partition.tokens.kinds[kind].tokens as f64;
            let weight = |distance: u8| if distance == DEAD { DEAD_WEIGHT } else { distance.into() };
            weights.extend(partition.tokens.kinds[kind].places.iter().copied().zip(distances.into_iter().map(weight)));
        }
        Ok(Self { sum: sum_over(weights, layout, 0, |a, b| a + b), mean })
    }

    /// `None` if some token can never reach a goal.
    #[inline]
    pub fn total(&self, words: &[u64]) -> Option<u32> {
        self.sum.sum(words).try_into().ok()
    }
}

/// Tables whose entries for a position add up to the weights of the places that it takes.
pub fn sum_over<T: Copy>(weights: Vec<(Place, T)>, layout: &Layout, zero: T, add: impl Fn(T, T) -> T) -> Slices<T> {
    let mut fields: Vec<(&Field, Vec<T>)> = layout.fields().iter().map(|field| (field, Vec::new())).collect();
    for ((cell, code), weight) in weights {
        let (field, by_code) = &mut fields[cell.index()];
        by_code.resize(field.values.len() as usize, zero);
        by_code[code as usize] = add(by_code[code as usize], weight);
    }
    fields.retain(|(_, by_code)| !by_code.is_empty());
    Slices::new(&fields, 8, zero, add)
}
