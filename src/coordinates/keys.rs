//! Placements of marks as numbers, and a hash table of those. A key is exact, and no hash.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use itertools::Itertools;

use super::coloured::{Colour, Coloured, MOST_PLACES};
use crate::group::Place;
use crate::runtime::{Budget, Limit, Storage, Zeros, cpu};

/// For each colour its mark, or 0 if it has none.
pub type Marks = Vec<u8>;

/// A multiple of `UNIT`, which leaves room for a value.
pub type Key = u128;
const UNIT: Key = 1 << u32::BITS;

/// What each marked sticker adds to a key.
pub struct Weights {
    marks: Marks,
    by_mark: Vec<[Key; MOST_PLACES]>,
}

impl Weights {
    /// A mark on one sticker has a digit for its place. Each place has a digit for which of the other marks it holds.
    /// `None` if those do not fit in a key.
    pub fn new(puzzle: &Coloured, marks: &Marks) -> Option<Self> {
        let mut by_mark = vec![[0; MOST_PLACES]; usize::from(*marks.iter().max()?) + 1];
        let shown = puzzle.first_goal().iter().map(|&colour| usize::from(marks[usize::from(colour)])).collect_vec();
        let (is_shared, mut unit) = (|mark: &usize| shown.iter().filter(|other| *other == mark).count() > 1, UNIT);
        for (home, &mark) in shown.iter().enumerate() {
            let orbit = puzzle.orbits.like(home as Place).map(usize::from).collect_vec();
            let visitors = orbit.iter().map(|&place| shown[place]).filter(|&mark| mark != 0).unique().filter(is_shared);
            let mut digit = |choices: Vec<(usize, usize)>| {
                let next = unit.checked_mul(choices.len() as Key + 1)?;
                for (digit, (mark, place)) in (1..).zip(choices) {
                    by_mark[mark][place] = digit * unit;
                }
                unit = next;
                Some(())
            };
            digit(visitors.map(|mark| (mark, home)).collect())?;
            if mark != 0 && !is_shared(&mark) {
                digit(orbit.iter().map(|&place| (mark, place)).collect())?;
            }
        }
        Some(Self { marks: marks.clone(), by_mark })
    }

    /// The key of a placement, given every marked sticker's colour and place.
    #[inline(always)]
    pub fn key(&self, stickers: impl Iterator<Item = (Colour, Place)>) -> Key {
        let mut key = 0;
        for (colour, place) in stickers {
            key += self.by_mark[usize::from(self.marks[usize::from(colour)])][usize::from(place) % MOST_PLACES];
        }
        key
    }
}

/// Open addressing, so that a slot can be asked for ahead of its use.
pub struct KeyTable {
    /// A key plus one more than its value, or 0.
    slots: Storage<Key>,
    pub len: usize,
}

impl KeyTable {
    pub fn new(slots: usize, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self { slots: Zeros::new(slots, budget)?.released(), len: 0 })
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&*self.slots) as u64
    }

    #[inline(always)]
    fn home(&self, key: Key) -> usize {
        FixedState::default().hash_one(key) as usize & (self.slots.len() - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        cpu::prefetch(&self.slots[self.home(key)]);
    }

    /// The slot that has a key, or else the empty one where it belongs.
    #[inline(always)]
    fn slot(&self, key: Key) -> usize {
        let (slots, mut slot) = (&*self.slots, self.home(key));
        while slots[slot] != 0 && slots[slot] ^ key >= UNIT {
            slot = (slot + 1) & (slots.len() - 1);
        }
        slot
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<u32> {
        (self.slots[self.slot(key)] as u32).checked_sub(1)
    }

    /// A key keeps the first value that it is given.
    pub fn insert(&mut self, key: Key, value: u32, budget: &Budget) -> Result<(), Limit> {
        if 2 * self.len >= self.slots.len() {
            let mut larger = Self::new(2 * self.slots.len(), budget)?;
            for (number, &held) in self.slots.iter().filter(|&&held| held != 0).enumerate() {
                if number % 1024 == 0 {
                    budget.poll()?;
                }
                larger.insert(held - held % UNIT, held as u32 - 1, budget)?;
            }
            *self = larger;
        }
        let slot = self.slot(key);
        if self.slots[slot] == 0 {
            (self.slots[slot], self.len) = (key + Key::from(value) + 1, self.len + 1);
        }
        Ok(())
    }
}
