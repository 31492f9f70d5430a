//! A hash set of ranks, in which a look-up reads one cache line and takes no branch on what it finds.
//!
//! A bucket is eight ranks, compared at once. Each is stored XORed with one rank that is always in the set,
//! so zero can mean a free slot and yet be found.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

use crate::runtime::cpu::{self, Level};
use crate::runtime::{Budget, Limit, Zeros};
use crate::search::index::roomy;

const SLOTS: usize = 8;
/// Any fuller on average, and more than an eighth of new ranks would spill into the next bucket.
const FULLEST: usize = 5;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Bucket([u64; SLOTS]);

impl Bucket {
    /// Whether it holds a key, and how many of its slots are taken. Those come first.
    #[inline(always)]
    fn scan(&self, key: u64) -> (bool, usize) {
        let count = |wanted: u64| self.0.iter().map(|&slot| u8::from(slot == wanted)).sum::<u8>();
        (count(key) != 0, SLOTS - usize::from(count(0)))
    }
}

/// The buckets, lent out so that a loop need not find them again for each rank.
pub struct Buckets<B> {
    buckets: B,
    origin: u64,
}

impl<B: std::ops::Deref<Target = [Bucket]>> Buckets<B> {
    /// Rises with the hash, so growing goes through both tables in order.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize
    }

    /// The bucket that holds a key or has room for it, whether it holds it, and its first free slot.
    #[inline(always)]
    fn probe(&self, key: u64) -> (usize, bool, usize) {
        let mut place = self.home(key);
        loop {
            let (is_held, taken) = self.buckets[place].scan(key);
            if select_unpredictable(is_held, 0, taken) < SLOTS {
                return (place, is_held, taken % SLOTS);
            }
            place = (place + 1) % self.buckets.len();
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, rank: u64) {
        cpu::prefetch(&self.buckets[self.home(rank ^ self.origin)]);
    }

    #[inline(always)]
    pub fn has(&self, rank: u64) -> bool {
        self.probe(rank ^ self.origin).1
    }
}

impl Buckets<&mut [Bucket]> {
    /// Gives whether the rank is new. There must be room for it.
    #[inline(always)]
    pub fn insert(&mut self, rank: u64) -> bool {
        let key = rank ^ self.origin;
        let (place, is_held, free) = self.probe(key);
        let slot = &mut self.buckets[place].0[free];
        *slot = select_unpredictable(is_held, *slot, key);
        !is_held
    }
}

pub struct RankSet<'a> {
    buckets: Zeros<'a, Bucket>,
    origin: u64,
    level: Level,
    budget: &'a Budget,
}

impl<'a> RankSet<'a> {
    /// A set that holds `origin`, and never loses it.
    pub fn new(origin: u64, level: Level, budget: &'a Budget) -> Result<Self, Limit> {
        Ok(Self { buckets: Zeros::new(roomy(0) / SLOTS, budget)?, origin, level, budget })
    }

    pub fn bytes(&self) -> u64 {
        size_of_val::<[Bucket]>(&self.buckets) as u64
    }

    #[inline(always)]
    pub fn buckets(&self) -> Buckets<&[Bucket]> {
        Buckets { buckets: &self.buckets, origin: self.origin }
    }

    /// Makes room for this many ranks in all, and lends the buckets to put them in.
    #[inline(always)]
    pub fn reserve(&mut self, ranks: usize) -> Result<Buckets<&mut [Bucket]>, Limit> {
        if ranks > self.buckets.len() * FULLEST {
            self.grow(ranks)?;
        }
        Ok(Buckets { buckets: &mut self.buckets, origin: self.origin })
    }

    #[cold]
    fn grow(&mut self, ranks: usize) -> Result<(), Limit> {
        let mut grown = Zeros::new(roomy(ranks) / SLOTS, self.budget)?;
        let mut buckets = Buckets { buckets: &mut *grown, origin: self.origin };
        self.level.run(
            #[inline(always)]
            || {
                for bucket in self.buckets.iter() {
                    for key in bucket.0 {
                        buckets.insert(key ^ self.origin);
                    }
                }
            },
        );
        self.buckets = grown;
        Ok(())
    }

    /// Empties it, for about this many ranks.
    pub fn clear(&mut self, ranks: usize) -> Result<(), Limit> {
        self.buckets.clear(roomy(ranks) / SLOTS, self.budget)
    }

    /// Every rank; the origin many times.
    pub fn ranks(&self) -> impl Iterator<Item = u64> {
        self.buckets.iter().flat_map(|bucket| bucket.0).map(|key| key ^ self.origin)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::runtime::Limits;

    #[test]
    fn it_holds_what_a_plain_set_does_at_every_vector_width() {
        let budget = Budget::new(&Limits::default());
        for (level, origin) in Level::available().into_iter().zip([u64::MAX, 0, 77]) {
            let (mut set, mut plain) = (RankSet::new(origin, level, &budget).unwrap(), BTreeSet::from([origin]));
            let mut dice = fastrand::Rng::with_seed(origin);
            for rank in (0..20_000).map(|_| dice.u64(..8000).rotate_left(dice.u32(..2) * 51).wrapping_sub(1)) {
                assert_eq!(level.run(|| set.buckets().has(rank)), plain.contains(&rank));
                let mut buckets = set.reserve(plain.len()).unwrap();
                assert_eq!(level.run(|| buckets.insert(rank)), plain.insert(rank));
            }
            assert_eq!(set.ranks().collect::<BTreeSet<_>>(), plain);
        }
    }
}
