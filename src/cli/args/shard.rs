//! `--shard K/N`: one machine's share of the cases.

/// Every `of`th case, from the one at `place`, which counts from 0.
#[derive(Clone, Copy)]
pub struct Shard {
    place: usize,
    of: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { place: 0, of: 1 };

    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let read = || {
            let (kth, of) = text.split_once('/')?;
            Some(Self { place: kth.trim().parse::<usize>().ok()?.checked_sub(1)?, of: of.trim().parse().ok()? })
        };
        read().filter(|shard| shard.place < shard.of).ok_or("write K/N with K from 1 to N, such as `2/4`")
    }

    pub fn pick<T>(self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        all.into_iter().skip(self.place).step_by(self.of).collect()
    }

    /// Whether a number, such as a hash, falls to this shard.
    pub fn has(self, number: u64) -> bool {
        number % self.of as u64 == self.place as u64
    }

    /// The numbers that fall to it, in order.
    pub fn numbers(self) -> impl Iterator<Item = usize> {
        (self.place..usize::MAX).step_by(self.of)
    }

    /// How many of so many fall to it.
    pub fn share(self, all: usize) -> usize {
        all.saturating_sub(self.place).div_ceil(self.of)
    }

    /// What all the shards have in common is written by this one alone.
    pub fn is_first(self) -> bool {
        self.place == 0
    }
}
