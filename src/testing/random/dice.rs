//! Seeded choices. They go through `u32`, so that a seed means the same on every platform.

use std::ops::RangeInclusive;

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.0.u32(..100) < percent
    }

    pub fn roll(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.u32(*range.start() as u32..=*range.end() as u32) as usize
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.roll(0..=bound - 1)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Different numbers below `bound`, in random order: `count` of them, or all that there are.
    pub fn distinct(&mut self, count: usize, bound: usize) -> Vec<usize> {
        let mut left: Vec<usize> = (0..bound).collect();
        (0..count.min(bound)).map(|_| left.swap_remove(self.below(left.len()))).collect()
    }
}
