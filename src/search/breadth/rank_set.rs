//! A hash set of ranks, in which a look-up reads one cache line and takes no branch on what it finds.
//!
//! A bucket is eight ranks, compared at once. Each is stored XORed with one rank that is always in the set,
//! so zero can mean a free slot and yet be found.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

use crate::runtime::cpu::{self, Level};
use crate::runtime::{Budget, Limit, Zeros};
use crate::search::index::{SEGMENT, next_place, parts_to_grow, roomy};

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
        let is_held = self.0.iter().fold(false, |is_held, &slot| is_held | (slot == key));
        (is_held, self.0.iter().map(|&slot| usize::from(slot != 0)).sum())
    }
}

/// The buckets, lent out so that a loop need not find them again for each rank.
pub struct Buckets<B> {
    buckets: B,
    /// Leaves the bits of a hash that number the buckets of the whole set, of which these may be a part.
    shift: u32,
    origin: u64,
}

#[inline(always)]
pub fn mix(key: u64) -> u64 {
    let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// The buckets cut into at most so many parts, each of which holds its own look-ups.
fn parts(buckets: &mut [Bucket], origin: u64, most: usize) -> Vec<Buckets<&mut [Bucket]>> {
    let (shift, size) = (shift(buckets), (buckets.len() / most).max(SEGMENT / SLOTS));
    buckets.chunks_mut(size).map(|buckets| Buckets { buckets, shift, origin }).collect()
}

#[inline(always)]
fn shift(buckets: &[Bucket]) -> u32 {
    u64::BITS - buckets.len().trailing_zeros()
}

impl<B: std::ops::Deref<Target = [Bucket]>> Buckets<B> {
    /// Rises with the hash, so growing goes through both tables in order.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (mix(key) >> self.shift) as usize & (self.buckets.len() - 1)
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
            place = next_place(place, self.buckets.len().min(SEGMENT / SLOTS));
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

    pub fn origin(&self) -> u64 {
        self.origin
    }

    /// For threads to fill.
    pub fn parts(&mut self, most: usize) -> Vec<Buckets<&mut [Bucket]>> {
        parts(&mut self.buckets, self.origin, most)
    }

    pub fn bytes(&self) -> u64 {
        size_of_val::<[Bucket]>(&self.buckets) as u64
    }

    #[inline(always)]
    pub fn buckets(&self) -> Buckets<&[Bucket]> {
        Buckets { buckets: &self.buckets, shift: shift(&self.buckets), origin: self.origin }
    }

    /// Makes room for this many ranks in all, and lends the buckets to put them in.
    #[inline(always)]
    pub fn reserve(&mut self, ranks: usize) -> Result<Buckets<&mut [Bucket]>, Limit> {
        if ranks > self.buckets.len() * FULLEST {
            self.grow(ranks)?;
        }
        Ok(Buckets { shift: shift(&self.buckets), buckets: &mut self.buckets, origin: self.origin })
    }

    #[cold]
    fn grow(&mut self, ranks: usize) -> Result<(), Limit> {
        let mut grown = Zeros::new(roomy(ranks) / SLOTS, self.budget)?;
        let (origin, level, count) = (self.origin, self.level, parts_to_grow(self.buckets.len() * SLOTS));
        let old = self.buckets.chunks(self.buckets.len() / count);
        let refill = |(mut new, old): (Buckets<&mut [Bucket]>, &[Bucket])| {
            level.run(
                #[inline(always)]
                || {
                    for bucket in old {
                        let (_, taken) = bucket.scan(0);
                        for key in &bucket.0[..taken] {
                            new.insert(key ^ origin);
                        }
                    }
                },
            );
            Ok(())
        };
        self.budget.share(parts(&mut grown, origin, count).into_iter().zip(old).collect(), true, refill)?;
        self.buckets = grown;
        Ok(())
    }

    /// Empties it, for about this many ranks.
    pub fn clear(&mut self, ranks: usize) -> Result<(), Limit> {
        self.buckets.clear((ranks / FULLEST).next_power_of_two().max(roomy(0) / SLOTS), self.budget)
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
