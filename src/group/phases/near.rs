//! The cosets nearest to a phase's target, by their hashes.
//!
//! ```text
//! hash   [ key: 48 bits                        | score: 16 bits          ]
//! slot   [ the key's low 40 bits | distance + 1: 12 bits | generator: 12 ]
//! ```
//!
//! Two cosets may share a key. That can lose a solution but not make a false one, since each is played through.

use crate::runtime::{Budget, Limit, Storage, Zeros, cpu};

pub const SCORE_BITS: u32 = 16;
const FIELD_BITS: u32 = 12;
/// Distances and generators are below this.
pub const FIELD: usize = (1 << FIELD_BITS) - 1;

pub struct Near {
    slots: Storage<u64>,
    /// A Bloom filter, which is small enough to answer most misses from the cache.
    filter: Storage<u64>,
}

pub struct Entry {
    pub distance: usize,
    /// It leads nearer.
    pub generator: usize,
}

pub fn key(hash: u64) -> u64 {
    hash >> SCORE_BITS
}

pub fn score(hash: u64) -> u16 {
    hash as u16
}

/// Where a hash belongs among so many slots.
#[inline(always)]
pub fn slot_among(slots: usize, hash: u64) -> usize {
    (((hash >> 32) * slots as u64) >> 32) as usize
}

fn tag(hash: u64) -> u64 {
    key(hash) << (2 * FIELD_BITS)
}

fn filter_bits(hash: u64) -> u64 {
    1 << (key(hash) & 63) | 1 << (key(hash) >> 6 & 63)
}

impl Near {
    pub fn new(entries: usize, budget: &Budget) -> Result<Self, Limit> {
        let (slots, filter) = (Zeros::new(entries * 3 / 2 + 1, budget)?, Zeros::new(entries / 4 + 1, budget)?);
        Ok(Self { slots: slots.released(), filter: filter.released() })
    }

    pub fn bytes(&self) -> usize {
        size_of::<u64>() * (self.slots.len() + self.filter.len())
    }

    pub fn prefetch(&self, hashes: impl Iterator<Item = u64>) {
        let slots = &self.slots[..];
        hashes.for_each(|hash| cpu::prefetch(&slots[slot_among(slots.len(), hash)]));
    }

    /// The slot that has a hash, or the vacant one that would get it.
    #[inline(always)]
    fn find(slots: &[u64], hash: u64) -> usize {
        let mut slot = slot_among(slots.len(), hash);
        while slots[slot] != 0 && (slots[slot] ^ tag(hash)) >> (2 * FIELD_BITS) != 0 {
            slot = if slot + 1 == slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    /// Gives whether it was new. There must be room.
    #[inline]
    pub fn insert(&mut self, hash: u64, Entry { distance, generator }: Entry) -> bool {
        let (slots, filter) = (&mut self.slots[..], &mut self.filter[..]);
        let slot = Self::find(slots, hash);
        let is_new = slots[slot] == 0;
        if is_new {
            slots[slot] = tag(hash) | ((distance + 1) << FIELD_BITS | generator) as u64;
            filter[slot_among(filter.len(), hash)] |= filter_bits(hash);
        }
        is_new
    }

    /// A quick test that every entry passes, and few other hashes.
    #[inline(always)]
    pub fn filter(&self) -> impl Fn(u64) -> bool {
        let filter = &self.filter[..];
        move |hash| filter[slot_among(filter.len(), hash)] & filter_bits(hash) == filter_bits(hash)
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<Entry> {
        let slot = self.slots[Self::find(&self.slots, hash)] as usize;
        let distance = (slot >> FIELD_BITS & FIELD).checked_sub(1)?;
        Some(Entry { distance, generator: slot & FIELD })
    }
}
