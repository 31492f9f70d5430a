//! Numbers positions in the order they are met, and finds them again. Positions are always compared whole.
//!
//! ```text
//! entry: | high half of the position's hash | its id + 1 |
//! ```

use std::hash::Hash;
use std::ops::Deref;

use super::Space;
use super::hash_table::{AHEAD, Bucket, Buckets, HashTable, hash};
use crate::runtime::{Budget, Limit, List, cpu};

/// A position's number.
pub type Id = usize;

#[inline(always)]
pub fn low_of(id: Id) -> u32 {
    id as u32 + 1
}

#[inline(always)]
pub fn id_of(low: u32) -> Id {
    low.wrapping_sub(1) as Id
}

#[inline(always)]
pub fn entry(hash: u64, id: Id) -> u64 {
    hash >> 32 << 32 | u64::from(low_of(id))
}

/// The id of a position in a list that the buckets number.
#[inline(always)]
pub fn find<S: Eq>(buckets: &Buckets<&[Bucket]>, states: &[S], hash: u64, state: &S) -> Option<Id> {
    buckets.find(hash, |low| states.get(id_of(low)) == Some(state)).map(id_of)
}

/// Gives the position's id, and whether it is new. There must be room for it.
#[inline(always)]
pub fn insert<S: Eq>(buckets: &mut Buckets<&mut [Bucket]>, states: &mut Vec<S>, hash: u64, state: S) -> (Id, bool) {
    // It is listed first, and taken off again if it was there, since that needs no branch.
    let last = states.len();
    states.push(state);
    // A long position is not worth comparing with itself to save a branch.
    let is_same = |id: Id| (std::mem::needs_drop::<S>() && id == last) || states[id] == states[last];
    let inserted = buckets.insert(entry(hash, last), |low| is_same(id_of(low)));
    states.truncate(last + usize::from(inserted.is_new));
    (id_of(inserted.low), inserted.is_new)
}

/// Call it before the look-up at each place of a batch. It starts loading the bucket of a later hash, and the position
/// that the bucket of a nearer one names.
#[inline(always)]
pub fn warm<S>(buckets: &Buckets<impl Deref<Target = [Bucket]>>, states: &[S], hashes: &[u64], place: usize) {
    if buckets.is_cached() {
        return;
    }
    if place == 0 {
        hashes.iter().take(AHEAD).for_each(|&hash| buckets.prefetch(hash));
        hashes.iter().take(AHEAD / 2).for_each(|&hash| warm_position(buckets, states, hash));
    }
    if let Some(&hash) = hashes.get(place + AHEAD) {
        buckets.prefetch(hash);
    }
    if let Some(&hash) = hashes.get(place + AHEAD / 2) {
        warm_position(buckets, states, hash);
    }
}

#[inline(always)]
pub fn warm_position<S>(buckets: &Buckets<impl Deref<Target = [Bucket]>>, states: &[S], hash: u64) {
    if let Some(last) = states.len().checked_sub(1) {
        cpu::prefetch(&states[id_of(buckets.likely_low(hash)).min(last)]);
    }
}

/// Positions with their numbers.
pub struct Index<'a, S> {
    table: HashTable<'a>,
    states: List<'a, S>,
    hashes: Vec<u64>,
}

impl<'a, S: Clone + Eq + Hash> Index<'a, S> {
    /// An empty index, with room for about so many positions.
    pub fn new(space: &dyn Space<State = S>, expected: usize, budget: &'a Budget) -> Result<Self, Limit> {
        let mut table = HashTable::new(budget)?;
        table.reserve(expected)?;
        Ok(Self { table, states: List::owning(space.heap_bytes(), budget), hashes: Vec::new() })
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
        let mut buckets = self.table.reserve(self.states.len() + batch.len())?;
        let states = self.states.reserve(batch.len())?;
        self.hashes.clear();
        self.hashes.extend(batch.iter().map(|(state, _)| hash(state)));
        batch.drain(..).enumerate().try_for_each(|(place, (state, extra))| {
            warm(&buckets, states, &self.hashes, place);
            let (id, is_new) = insert(&mut buckets, states, self.hashes[place], state);
            each(id, is_new, extra)
        })
    }

    /// Empties it, for about this many positions.
    pub fn clear(&mut self, expected: usize) -> Result<(), Limit> {
        self.states.truncate(0);
        self.table.clear(expected)
    }

    pub fn find(&self, state: &S) -> Option<Id> {
        find(&self.table.buckets(), &self.states, hash(state), state)
    }
}

impl<S> Deref for Index<'_, S> {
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
