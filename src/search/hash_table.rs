//! The hash table under every closed list. A look-up reads one cache line, and takes no branch on what it finds.
//!
//! A general hash map cannot prefetch, and a search spends its time waiting for the slot and guessing wrong whether a
//! position is new. Here a caller hashes a batch of positions, asks for their buckets, and only then inserts them.
//!
//! An *entry* is 64 bits. Its high half is a hash, whose top bits give its bucket, so growing needs nothing else. Its
//! low half tells it from others with that hash, and its meaning is the caller's. Zero is a free slot, so the entry 0
//! is always found.

use std::hash::{BuildHasher, Hash};
use std::ops::Deref;

use bytemuck::{Pod, Zeroable};

use crate::runtime::{Budget, Limit, Zeros, cpu};

/// Look-ups between asking for a key's memory and reading it: about as long as that memory takes to come.
pub const AHEAD: usize = 48;

const SLOTS: usize = 8;
/// Any fuller on average, and more than an eighth of new entries would spill into the next bucket.
const FULLEST: usize = 5;
const FEWEST_BUCKETS: usize = 32;
/// A table with no more buckets than this is near enough to need no prefetching.
const CACHED_BUCKETS: usize = 1 << 12;
/// A look-up wraps round within so many buckets, so that threads can each take a part of a table. At its fullest, a
/// segment is thirty standard deviations from overflowing.
const SEGMENT: usize = 512;
/// A table grows by parts of so many buckets, and the limits are polled for each.
const GROWN_AT_ONCE: usize = 16 * SEGMENT;

#[inline]
pub fn hash(state: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(state)
}

/// The halves of eight entries. The slots that are taken come first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Bucket {
    high: [u32; SLOTS],
    low: [u32; SLOTS],
}

impl Bucket {
    #[inline(always)]
    fn entry(&self, slot: usize) -> u64 {
        u64::from(self.high[slot]) << 32 | u64::from(self.low[slot])
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, entry: u64) {
        (self.high[slot], self.low[slot]) = ((entry >> 32) as u32, entry as u32);
    }

    /// The slots that have an entry's high half, or are free.
    #[inline(always)]
    fn candidates(&self, entry: u64) -> impl Iterator<Item = usize> + use<> {
        cpu::ones(u64::from(cpu::equal_or_zero(&self.high, &self.low, (entry >> 32) as u32))).map(|slot| slot % SLOTS)
    }

    fn entries(&self) -> impl Iterator<Item = u64> {
        (0..SLOTS).map(|slot| self.entry(slot)).take_while(|&entry| entry != 0)
    }
}

/// A table's buckets, or some whole segments of them, lent out so that a loop need not find them again for each entry.
pub struct Buckets<B> {
    buckets: B,
    /// Leaves the bits of an entry that number the buckets of the whole table.
    shift: u32,
    /// The place of the first in the table.
    first: usize,
}

/// Where an entry stands after [`Buckets::insert`].
pub struct Inserted {
    pub is_new: bool,
    /// Its own low half, or that of the same entry which was there.
    pub low: u32,
    /// Its place among all slots of the table.
    pub slot: u32,
}

impl<B: Deref<Target = [Bucket]>> Buckets<B> {
    #[inline(always)]
    fn whole(buckets: B) -> Self {
        Self { shift: u64::BITS - buckets.len().trailing_zeros(), buckets, first: 0 }
    }

    /// Rises with the entry, so growing goes through both tables in order.
    #[inline(always)]
    fn home(&self, entry: u64) -> usize {
        (entry >> self.shift) as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    fn after(&self, place: usize) -> usize {
        let within = self.buckets.len().min(SEGMENT) - 1;
        place & !within | (place + 1) & within
    }

    pub fn is_cached(&self) -> bool {
        self.buckets.len() <= CACHED_BUCKETS
    }

    #[inline(always)]
    pub fn prefetch(&self, entry: u64) {
        cpu::prefetch(&self.buckets[self.home(entry)]);
    }

    /// The low half that a look-up will most likely ask about, or 0.
    #[inline(always)]
    pub fn likely_low(&self, entry: u64) -> u32 {
        let bucket = &self.buckets[self.home(entry)];
        bucket.candidates(entry).next().map_or(0, |slot| bucket.low[slot])
    }

    /// The first low half that `is_same` accepts, of the entries with this one's high half.
    #[inline(always)]
    pub fn find(&self, entry: u64, is_same: impl Fn(u32) -> bool) -> Option<u32> {
        let mut place = self.home(entry);
        loop {
            let bucket = &self.buckets[place];
            for slot in bucket.candidates(entry) {
                if bucket.entry(slot) == 0 {
                    return (entry == 0 && is_same(0)).then_some(0);
                }
                if is_same(bucket.low[slot]) {
                    return Some(bucket.low[slot]);
                }
            }
            place = self.after(place);
        }
    }

    #[inline(always)]
    pub fn has(&self, entry: u64) -> bool {
        self.find(entry, |low| low == entry as u32).is_some()
    }
}

impl Buckets<&mut [Bucket]> {
    /// Adds an entry, unless one with its high half has a low half that `is_same` accepts. There must be room.
    ///
    /// `is_same` must accept the entry's own low half. It is asked that at a free slot, so that a new entry and an old
    /// one take the same branches.
    #[inline(always)]
    pub fn insert(&mut self, entry: u64, is_same: impl Fn(u32) -> bool) -> Inserted {
        let mut place = self.home(entry);
        loop {
            let bucket = &mut self.buckets[place];
            for slot in bucket.candidates(entry) {
                let before = bucket.entry(slot);
                let after = std::hint::select_unpredictable(before == 0, entry, before);
                if is_same(after as u32) {
                    bucket.set(slot, after);
                    let slot = ((self.first + place) * SLOTS + slot) as u32;
                    return Inserted { is_new: before != after, low: after as u32, slot };
                }
            }
            place = self.after(place);
        }
    }

    /// Adds an entry that is the same as no other, and gives whether it is new.
    #[inline(always)]
    pub fn insert_exact(&mut self, entry: u64) -> bool {
        self.insert(entry, |low| low == entry as u32).is_new
    }

    /// Takes the entries of some buckets of a smaller table. It must be empty.
    fn refill(&mut self, old: &[Bucket]) {
        // Reading a bucket so soon after writing to it would stall, so its slots are counted apart.
        let mut taken = vec![0u8; self.buckets.len()];
        for bucket in old {
            for entry in bucket.entries() {
                let mut place = self.home(entry);
                while usize::from(taken[place]) == SLOTS {
                    place = self.after(place);
                }
                self.buckets[place].set(taken[place].into(), entry);
                taken[place] += 1;
            }
        }
    }

    pub fn set_low(&mut self, slot: u32, low: u32) {
        self.buckets[slot as usize / SLOTS - self.first].low[slot as usize % SLOTS] = low;
    }

    /// At most so many parts of one size, a power of two, for threads to fill. No look-up leaves its part.
    pub fn parts(self, most: usize) -> Vec<Self> {
        let (shift, size) = (self.shift, (self.buckets.len() / most).max(SEGMENT));
        let parts = self.buckets.chunks_mut(size).enumerate();
        parts.map(|(part, buckets)| Self { buckets, shift, first: part * size }).collect()
    }
}

pub struct HashTable<'a> {
    buckets: Zeros<'a, Bucket>,
    budget: &'a Budget,
}

/// The buckets of a table that is to grow from so many entries. A small one gets more, since its memory matters less
/// than the time to refill it.
fn roomy(entries: usize) -> usize {
    let slots = entries * if entries < 1 << 16 { 4 } else { 2 };
    (slots / SLOTS).next_power_of_two().max(FEWEST_BUCKETS)
}

impl<'a> HashTable<'a> {
    pub fn new(budget: &'a Budget) -> Result<Self, Limit> {
        Ok(Self { buckets: Zeros::new(FEWEST_BUCKETS, budget)?, budget })
    }

    pub fn bytes(&self) -> u64 {
        size_of_val::<[Bucket]>(&self.buckets) as u64
    }

    #[inline(always)]
    pub fn buckets(&self) -> Buckets<&[Bucket]> {
        Buckets::whole(&self.buckets)
    }

    #[inline(always)]
    pub fn buckets_mut(&mut self) -> Buckets<&mut [Bucket]> {
        Buckets::whole(&mut self.buckets)
    }

    /// Makes room for this many entries in all, and lends the buckets to put them in.
    #[inline(always)]
    pub fn reserve(&mut self, entries: usize) -> Result<Buckets<&mut [Bucket]>, Limit> {
        if entries > self.buckets.len() * FULLEST {
            self.grow(entries)?;
        }
        Ok(self.buckets_mut())
    }

    #[cold]
    fn grow(&mut self, entries: usize) -> Result<(), Limit> {
        u32::try_from(roomy(entries) * SLOTS - 1).or(Err(Limit::Memory))?;
        let mut grown = Zeros::new(roomy(entries), self.budget)?;
        let old = self.buckets.chunks(GROWN_AT_ONCE);
        let new = Buckets::whole(&mut *grown).parts(old.len());
        let refill = |(mut new, old): (Buckets<&mut [Bucket]>, &[Bucket])| {
            new.refill(old);
            Ok(())
        };
        self.budget.share(new.into_iter().zip(old).collect(), true, refill)?;
        self.buckets = grown;
        Ok(())
    }

    /// Empties it, for about this many entries.
    pub fn clear(&mut self, entries: usize) -> Result<(), Limit> {
        self.buckets.clear((entries / FULLEST).next_power_of_two().max(FEWEST_BUCKETS), self.budget)
    }

    /// All but the entry 0.
    pub fn entries(&self) -> impl Iterator<Item = u64> {
        self.buckets.iter().flat_map(Bucket::entries)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::runtime::Limits;

    #[test]
    fn it_holds_what_a_plain_set_does() {
        let budget = Budget::new(&Limits::default());
        let (mut table, mut plain) = (HashTable::new(&budget).unwrap(), BTreeSet::from([0]));
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..120_000 {
            // Many entries share a high half, and either half may be zero.
            let high = dice.u32(..8000).wrapping_mul(0x9e37_79b9) * u32::from(dice.u8(..) > 0);
            let entry = u64::from(high) << 32 | dice.u64(..12);
            assert_eq!(table.buckets().has(entry), plain.contains(&entry));
            assert_eq!(table.reserve(plain.len()).unwrap().insert_exact(entry), plain.insert(entry));
        }
        assert!(table.buckets.len() > GROWN_AT_ONCE);
        assert_eq!(table.entries().chain([0]).collect::<BTreeSet<_>>(), plain);
    }
}
