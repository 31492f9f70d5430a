//! The sum of each token's own distance from a goal. For tiles this is the Manhattan distance.
//!
//! It is one weight for each place, so unlike a pattern database of several tokens it also serves tokens that look
//! alike.

use super::cost_partition::CostPartition;
use super::pattern::{self, DEAD};
use crate::analysis::sum_over;
use crate::runtime::{Budget, Limit};
use crate::successors::Slices;
use crate::table::Layout;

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
