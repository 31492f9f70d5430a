//! Numbers positions in the order they are met, and finds them again.
//!
//! A general hash map cannot prefetch, and a search spends its time waiting for the slot. Here a caller hashes
//! a batch of positions, asks for their slots, and only then inserts them. Positions are always compared whole.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;

use super::Space;
use crate::runtime::cpu;
use crate::runtime::{Budget, Limit, List, Zeros};

/// A position's number.
pub type Id = usize;

#[inline]
pub fn hash(state: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(state)
}

/// An open-addressed table over a list of positions that its owner keeps.
///
/// ```text
/// slot: | high half of the hash | id + 1 |      0 is a free slot
/// ```
/// The hash's top bits give the slot's place, so growing never looks at a position.
pub struct Slots<'a> {
    slots: Zeros<'a, u64>,
    budget: &'a Budget,
}

const ID_BITS: u64 = u32::MAX as u64;
const FEWEST_SLOTS: usize = 256;
/// A table no larger than this is near enough to need no prefetching.
const CACHED_SLOTS: usize = 1 << 15;

/// A look-up wraps round within so many slots, so that threads can each take a part of a table. A table is at most
/// five eighths full, which leaves a segment thirty standard deviations from overflowing.
pub const SEGMENT: usize = 1 << 12;

/// The place after one, within its segment of `size` places.
#[inline(always)]
pub fn next_place(place: usize, size: usize) -> usize {
    place & !(size - 1) | (place + 1) & (size - 1)
}

/// Into how many parts to cut a table of so many slots, to move them to a larger one. The limits are polled for each.
pub fn parts_to_grow(slots: usize) -> usize {
    (slots / (16 * SEGMENT)).max(1)
}

#[inline]
fn home(slots: &[u64], hash: u64) -> usize {
    (((hash >> 32) * slots.len() as u64) >> 32) as usize
}

/// The position's id, or the free slot where it belongs.
#[inline(always)]
fn probe<S: Eq>(slots: &[u64], states: &[S], hash: u64, state: &S) -> Result<Id, usize> {
    let mut place = home(slots, hash);
    loop {
        let slot = slots[place];
        if slot == 0 {
            return Err(place);
        }
        let id = (slot & ID_BITS) as usize - 1;
        if (slot ^ hash) & !ID_BITS == 0 && states[id] == *state {
            return Ok(id);
        }
        place = next_place(place, slots.len().min(SEGMENT));
    }
}

/// Gives the position's id, and whether it is new. There must be room for it.
#[inline(always)]
pub fn insert<S: Clone + Eq>(slots: &mut [u64], states: &mut Vec<S>, hash: u64, state: Cow<S>) -> (Id, bool) {
    match probe(slots, states, hash, &*state) {
        Ok(id) => (id, false),
        Err(free) => {
            states.push(state.into_owned());
            slots[free] = hash & !ID_BITS | states.len() as u64;
            (states.len() - 1, true)
        }
    }
}

/// Some whole segments of a table, for one thread to fill.
pub struct Part<'s> {
    slots: &'s mut [u64],
    /// The place of the first in the table, and the table's size.
    first: usize,
    whole: usize,
}

impl<'s> Part<'s> {
    /// At most so many parts of one size, a power of two.
    fn all(slots: &'s mut [u64], most: usize) -> Vec<Self> {
        let (whole, size) = (slots.len(), (slots.len() / most).max(SEGMENT));
        (0..).step_by(size).zip(slots.chunks_mut(size)).map(|(first, slots)| Self { slots, first, whole }).collect()
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.whole as u64) >> 32) as usize - self.first
    }

    /// Gives a position an id, unless `is_equal` accepts the id of one that is there. Gives its place in the table.
    #[inline(always)]
    pub fn insert(&mut self, hash: u64, id: Id, is_equal: impl Fn(Id) -> bool) -> Option<usize> {
        let mut place = self.home(hash);
        while let slot @ 1.. = self.slots[place] {
            if (slot ^ hash) & !ID_BITS == 0 && is_equal((slot & ID_BITS) as usize - 1) {
                return None;
            }
            place = next_place(place, self.slots.len().min(SEGMENT));
        }
        self.slots[place] = hash & !ID_BITS | (id as u64 + 1);
        Some(self.first + place)
    }

    #[inline(always)]
    pub fn warm_slot(&self, hash: u64) {
        cpu::prefetch(&self.slots[self.home(hash)]);
    }

    /// Starts loading the position that a hash's slot names.
    #[inline(always)]
    pub fn warm_position<S>(&self, hash: u64, states: &[S]) {
        let slot = self.slots[self.home(hash)];
        let id = select_unpredictable((slot ^ hash) & !ID_BITS == 0, (slot & ID_BITS).saturating_sub(1), 0);
        if let Some(state) = states.get((id as usize).min(states.len().saturating_sub(1))) {
            cpu::prefetch(state);
        }
    }
}

/// The slots of a new table for so many positions. A small one gets more, since its memory matters less than the time
/// to refill it.
pub fn roomy(positions: usize) -> usize {
    (positions * if positions < 1 << 16 { 4 } else { 2 }).next_power_of_two().max(FEWEST_SLOTS)
}

/// Starts loading the slots of some hashes, and then the positions that those slots name.
#[inline]
pub fn warm<S>(slots: &[u64], states: &[S], hashes: &[u64]) {
    if slots.len() <= CACHED_SLOTS {
        return;
    }
    hashes.iter().for_each(|&hash| cpu::prefetch(&slots[home(slots, hash)]));
    for &hash in hashes.iter().filter(|_| !states.is_empty()) {
        let slot = slots[home(slots, hash)];
        let id = select_unpredictable((slot ^ hash) & !ID_BITS == 0, (slot & ID_BITS).saturating_sub(1), 0);
        cpu::prefetch(&states[id as usize]);
    }
}

impl<'a> Slots<'a> {
    pub fn new(budget: &'a Budget) -> Result<Self, Limit> {
        Ok(Self { slots: Zeros::new(roomy(0), budget)?, budget })
    }

    #[inline]
    pub fn as_slice(&self) -> &[u64] {
        &self.slots
    }

    /// Makes room for this many positions in all, and lends the slots to put them in.
    #[inline]
    pub fn reserve(&mut self, positions: usize) -> Result<&mut [u64], Limit> {
        if positions > self.slots.len() / 8 * 5 {
            self.grow(positions)?;
        }
        Ok(&mut self.slots)
    }

    #[cold]
    fn grow(&mut self, positions: usize) -> Result<(), Limit> {
        let len = roomy(positions);
        u32::try_from(len - 1).or(Err(Limit::Memory))?;
        let mut grown = Zeros::new(len, self.budget)?;
        let count = parts_to_grow(self.slots.len());
        let refill = |(mut new, old): (Part, &[u64])| {
            for &slot in old.iter().filter(|&&slot| slot != 0) {
                new.insert(slot, (slot & ID_BITS) as usize - 1, |_| false);
            }
            Ok(())
        };
        let old = self.slots.chunks(self.slots.len() / count);
        self.budget.share(Part::all(&mut grown, count).into_iter().zip(old).collect(), true, refill)?;
        self.slots = grown;
        Ok(())
    }

    /// Empties it, for about this many positions.
    pub fn clear(&mut self, positions: usize) -> Result<(), Limit> {
        self.slots.clear(roomy(positions), self.budget)
    }

    /// Adds positions that it does not hold, and has room for. Their ids run from `first`.
    pub fn add(&mut self, states: &[impl Hash], first: Id) {
        let mut all = Part { first: 0, whole: self.slots.len(), slots: &mut self.slots };
        let hashes: Vec<u64> = states.iter().map(hash).collect();
        hashes.iter().for_each(|&hash| all.warm_slot(hash));
        for (id, hash) in (first..).zip(hashes) {
            all.insert(hash, id, |_| false);
        }
    }

    /// For threads to fill.
    pub fn parts(&mut self, most: usize) -> Vec<Part<'_>> {
        Part::all(&mut self.slots, most)
    }

    /// Gives the positions in these places new ids, which run from `first`.
    pub fn renumber(&mut self, places: impl Iterator<Item = usize>, first: Id) {
        let slots: &mut [u64] = &mut self.slots;
        for (number, place) in (first as u64 + 1..).zip(places) {
            slots[place] = slots[place] & !ID_BITS | number;
        }
    }

    #[inline]
    pub fn find<S: Eq>(&self, states: &[S], hash: u64, state: &S) -> Option<Id> {
        probe(&self.slots, states, hash, state).ok()
    }
}

/// Positions with their numbers.
pub struct Index<'a, S> {
    slots: Slots<'a>,
    states: List<'a, S>,
    hashes: Vec<u64>,
}

impl<'a, S: Clone + Eq + Hash> Index<'a, S> {
    /// An empty index, with slots for about so many positions.
    pub fn new(space: &dyn Space<State = S>, expected: usize, budget: &'a Budget) -> Result<Self, Limit> {
        let mut slots = Slots::new(budget)?;
        slots.reserve(expected)?;
        Ok(Self { slots, states: List::owning(space.heap_bytes(), budget), hashes: Vec::new() })
    }

    /// An index in which `start` is number 0.
    pub fn starting(space: &dyn Space<State = S>, start: S, budget: &'a Budget) -> Result<Self, Limit> {
        let mut index = Self::new(space, 1, budget)?;
        index.add_all(&mut vec![(start, ())], |_, _, ()| Ok(()))?;
        Ok(index)
    }

    /// Takes a batch of positions, and hands over each one's id, whether it is new, and what came with it.
    #[inline]
    pub fn add_all<T>(
        &mut self,
        batch: &mut Vec<(S, T)>,
        mut each: impl FnMut(Id, bool, T) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        let slots = self.slots.reserve(self.states.len() + batch.len())?;
        let states = self.states.reserve(batch.len())?;
        self.hashes.clear();
        self.hashes.extend(batch.iter().map(|(state, _)| hash(state)));
        warm(slots, states, &self.hashes);
        batch.drain(..).zip(&self.hashes).try_for_each(|((state, extra), &hash)| {
            let (id, is_new) = insert(slots, states, hash, Cow::Owned(state));
            each(id, is_new, extra)
        })
    }

    /// Empties it, for about this many positions.
    pub fn clear(&mut self, expected: usize) -> Result<(), Limit> {
        self.states.truncate(0);
        self.slots.clear(expected)
    }

    pub fn find(&self, state: &S) -> Option<Id> {
        self.slots.find(&self.states, hash(state), state)
    }
}

impl<S> std::ops::Deref for Index<'_, S> {
    type Target = [S];

    #[inline]
    fn deref(&self) -> &[S] {
        &self.states
    }
}

/// The ids from a root, which is its own parent, down to `last`.
pub fn lineage(last: Id, parent: impl Fn(Id) -> Id) -> impl Iterator<Item = Id> {
    let upward: Vec<Id> =
        std::iter::successors(Some(last), |&id| Some(parent(id)).filter(|&above| above != id)).collect();
    upward.into_iter().rev()
}
