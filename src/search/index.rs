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
        place = (place + 1) & (slots.len() - 1);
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

/// Puts a slot in the first free place from its home on.
#[inline(always)]
fn settle(slots: &mut [u64], slot: u64) {
    let mut place = home(slots, slot);
    while slots[place] != 0 {
        place = (place + 1) & (slots.len() - 1);
    }
    slots[place] = slot;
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
        let slots: &mut [u64] = &mut grown;
        self.slots.iter().filter(|&&slot| slot != 0).for_each(|&slot| settle(slots, slot));
        self.slots = grown;
        Ok(())
    }

    /// Empties it, for about this many positions.
    pub fn clear(&mut self, positions: usize) -> Result<(), Limit> {
        self.slots.clear(roomy(positions), self.budget)
    }

    /// Adds positions that it does not hold. Their ids run from `first`.
    pub fn add(&mut self, states: &[impl Hash], first: Id) -> Result<(), Limit> {
        let slots = self.reserve(first + states.len())?;
        let numbered = states.iter().zip(first as u64 + 1..).map(|(state, number)| hash(state) & !ID_BITS | number);
        let new: Vec<u64> = numbered.inspect(|&slot| cpu::prefetch(&slots[home(slots, slot)])).collect();
        new.into_iter().for_each(|slot| settle(slots, slot));
        Ok(())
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
