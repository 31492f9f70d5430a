//! What differs from one round of the greedy search to the next. No one style is best, and each wins on some levels.

#[derive(Clone, Copy)]
pub struct Style {
    /// Of the noise in the scores. With 0 there is none.
    pub seed: u64,
    pub most_noise: u32,
    /// What each detour adds to a score, and each region that the agent is shut out of, and each blocker.
    pub toll: i32,
    pub per_region: usize,
    pub per_blocker: usize,
    /// Whether to count the tokens with no clear way to a target, which halves the speed.
    pub counts_stuck: bool,
    /// The power of its rank by which a bucket's turns are divided.
    pub favour: u32,
    /// Whether it is no detour to take a token where none has been at this stage of the packing.
    pub likes_novelty: bool,
    /// Whether to drop children that are not dead but seldom needed, such as those that leave a corral shut.
    pub is_selective: bool,
    /// When unpacking: what each start cell that a token cannot reach adds, whether to get all tokens moving first, and
    /// whether only one token may vanish on each start cell.
    pub per_start_missed: i32,
    pub counts_unmoved: bool,
    pub uses_starts_once: bool,
}

/// Every fourth lane has long rounds, and no favourites among its buckets. That suits cramped levels, where what looks
/// like progress is often a trap.
pub fn is_patient(lane: usize) -> bool {
    lane % 4 == 3
}

impl Style {
    /// Each setting is drawn from a list. The first of each list does best alone, and makes the very first style.
    pub fn of(lane: usize, round: u32) -> Self {
        let seed = (u64::from(round) << 8 | lane as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut dice = scrambled(seed, seed) as usize;
        let mut draw = |choices: &[usize]| {
            let choice = choices[dice % choices.len()];
            dice /= choices.len();
            choice
        };
        let drawn = Self {
            seed,
            toll: draw(&[1000, 1000, 100_000, 300, 50, 0]) as i32,
            per_region: draw(&[1200, 500]),
            per_blocker: draw(&[200, 30]),
            counts_stuck: draw(&[0, 0, 0, 0, 0, 0, 1]) == 1,
            favour: draw(&[1, 0, 0, 2]) as u32,
            per_start_missed: draw(&[400, 0]) as i32,
            counts_unmoved: draw(&[0, 0, 1]) == 1,
            uses_starts_once: draw(&[1, 0]) == 1,
            likes_novelty: draw(&[0, 1]) == 1,
            most_noise: draw(&[10, 100]) as u32,
            is_selective: true,
        };
        if is_patient(lane) { Self { toll: 0, favour: 0, most_noise: 10, counts_stuck: false, ..drawn } } else { drawn }
    }

    /// A number below `most` that looks random, or 0 if there is no noise.
    pub fn noise(&self, of: u64, most: u32) -> i32 {
        (scrambled(of, self.seed) % most) as i32
    }
}

fn scrambled(number: u64, seed: u64) -> u32 {
    let mixed = number.wrapping_add(1).wrapping_mul(seed);
    ((mixed ^ mixed >> 32).wrapping_mul(seed) >> 32) as u32
}
