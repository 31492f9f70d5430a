//! The positions that a breadth-first search has met, in the leanest store that fits them.

use std::ops::{Deref, Range};

use super::BATCH;
use super::batch::{Batch, places_of};
use super::keying::{Keying, unscrambled};
use super::shards::{self, Task};
use crate::runtime::{Budget, Limit, Zeros, cpu};
use crate::search::hash_table::{Buckets, HashTable, hash};
use crate::search::index::{self, Id};
use crate::search::{Shared, State};

/// A position with more bits than this is never an index into an array.
const WIDEST_DIRECT: u32 = 36;
/// A bitmap this many times as large as the hash table is still the quicker.
const BITMAP_FOR_A_TABLE: u64 = 8;

pub struct Seen<'a> {
    pub keying: Keying,
    /// Only one of these two is in use, as the keying says.
    table: HashTable<'a>,
    bitmap: Zeros<'a, u64>,
    /// How many positions it holds.
    len: usize,
    budget: &'a Budget,
}

impl<'a> Seen<'a> {
    /// Holds these distinct positions, which begin the search's list.
    pub fn new<S: State>(space: &Shared<S>, starts: &[S], needs_ids: bool, budget: &'a Budget) -> Result<Self, Limit> {
        let keying = if needs_ids { Keying::Numbered } else { Keying::leanest(space, starts) };
        let mut seen = Self { keying, table: HashTable::new(budget)?, bitmap: Zeros::new(0, budget)?, len: 0, budget };
        seen.add(space, starts, 0..starts.len())?;
        Ok(seen)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Goes over to a bitmap once that pays.
    pub fn choose_store(&mut self, rank_bits: u32) -> Result<(), Limit> {
        if let Keying::Ranked { origin } = self.keying
            && rank_bits <= WIDEST_DIRECT
            && (1 << rank_bits) / 8 <= BITMAP_FOR_A_TABLE * self.table.bytes()
            && let Ok(mut bitmap) = Zeros::new((1u64 << rank_bits).div_ceil(64) as usize, self.budget)
        {
            let words: &mut [u64] = &mut bitmap;
            for key in self.table.entries().chain([0]) {
                mark(words, unscrambled(key).wrapping_add(origin));
            }
            (self.keying, self.bitmap, self.table) = (Keying::Direct, bitmap, HashTable::new(self.budget)?);
        }
        Ok(())
    }

    /// Forgets all but some of a list, and makes room for about `more`. A bitmap would gain nothing, and forgets none.
    pub fn keep_only<S: State>(
        &mut self,
        space: &Shared<S>,
        list: &[S],
        kept: Range<Id>,
        more: usize,
    ) -> Result<(), Limit> {
        if self.keying == Keying::Direct {
            return Ok(());
        }
        self.table.clear(kept.len() + more)?;
        self.add(space, list, kept)
    }

    /// Fills the empty table with some of a list.
    fn add<S: State>(&mut self, space: &Shared<S>, list: &[S], ids: Range<Id>) -> Result<(), Limit> {
        let (mut keys, size) = (Vec::new(), self.budget.threshold(BATCH));
        let mut buckets = self.table.reserve(ids.len())?;
        for (turn, first) in ids.clone().step_by(size).enumerate() {
            self.budget.poll_at(turn + 1)?;
            self.keying.find_keys(space, &list[first..ids.end.min(first + size)], &mut keys);
            keys.iter().for_each(|&key| buckets.prefetch(key));
            for (id, &key) in (first..).zip(&keys) {
                buckets.insert_exact(if self.keying == Keying::Numbered { index::entry(key, id) } else { key });
            }
        }
        self.len = ids.len();
        Ok(())
    }

    /// For a store that was made to give ids.
    pub fn find<S: State>(&self, list: &[S], state: &S) -> Option<Id> {
        index::find(&self.table.buckets(), list, hash(state), state)
    }

    /// Keeps those of a batch that it holds. The batch must have its keys.
    pub fn keep_held<S: State>(&self, batch: &mut Batch<S>, list: &[S]) {
        let buckets = self.table.buckets();
        match self.keying {
            Keying::Numbered => {
                let are_held = batch.children.states.iter().enumerate().map(|(place, state)| {
                    index::warm(&buckets, list, &batch.keys, place);
                    index::find(&buckets, list, batch.keys[place], state).is_some()
                });
                places_of(are_held, &mut batch.kept);
            }
            Keying::Ranked { .. } => batch.keep(buckets, Buckets::prefetch, |buckets, key| buckets.has(key)),
            Keying::Direct => {
                batch.keep(&*self.bitmap, warm, |words, rank| words[rank as usize / 64] >> (rank % 64) & 1 != 0);
            }
        }
    }

    /// Keeps those of a batch that are new, and adds them to itself and to the list, which must have room. The batch
    /// must have its keys.
    pub fn admit<S: State>(&mut self, batch: &mut Batch<S>, list: &mut Vec<S>) -> Result<(), Limit> {
        let most = self.len + batch.keys.len();
        match self.keying {
            Keying::Numbered => {
                let mut buckets = self.table.reserve(most)?;
                let are_new = batch.children.states.drain(..).enumerate().map(|(place, state)| {
                    index::warm(&buckets, list, &batch.keys, place);
                    index::insert(&mut buckets, list, batch.keys[place], state).1
                });
                places_of(are_new, &mut batch.kept);
            }
            Keying::Ranked { .. } => {
                batch.keep(self.table.reserve(most)?, Buckets::prefetch, |buckets, key| buckets.insert_exact(key));
                list.extend(batch.kept_states());
            }
            Keying::Direct => {
                batch.keep(&mut *self.bitmap, warm, |words, rank| mark(words, rank));
                list.extend(batch.kept_states());
            }
        }
        self.len += batch.kept.len();
        Ok(())
    }

    /// Takes in the new children of some sorted tasks, on all threads. Each task must then be [`Seen::number`]ed.
    pub fn mark<S: State>(&mut self, tasks: &mut [Task<S>], list: &[S], shards: usize) -> Result<(), Limit> {
        let children: usize = tasks.iter().map(|task| task.batch.keys.len()).sum();
        u32::try_from(list.len() + children + 1).or(Err(Limit::Memory))?;
        let (keying, parts) = (self.keying, self.table.reserve(self.len + children)?.parts(shards));
        shards::mark_all(tasks, parts, self.budget, &|part, shard| {
            if keying != Keying::Numbered {
                return shard.mark(part, |_, _| (), |part, _, key| part.insert(key, |low| low == key as u32));
            }
            // Until they have their ids, new positions are numbered on from the list's end.
            let mut new: Vec<&S> = Vec::new();
            shard.mark(
                part,
                |part, key| index::warm_position(part, list, key),
                |part, state, key| {
                    let before = new.len();
                    new.push(state);
                    let listed = |id: Id| list.get(id).unwrap_or_else(|| new[id - list.len()]);
                    let entry = index::entry(key, list.len() + before);
                    let inserted = part.insert(entry, |low| listed(index::id_of(low)) == state);
                    new.truncate(before + usize::from(inserted.is_new));
                    inserted
                },
            );
        })
    }

    /// Keeps the new children of a marked task, which are to stand in the list from `first` on.
    pub fn number<S: State>(&mut self, task: &mut Task<S>, first: Id) {
        task.keep_new();
        self.len += task.batch.kept.len();
        if self.keying == Keying::Numbered {
            let mut buckets = self.table.buckets_mut();
            for (id, &place) in (first..).zip(&task.batch.kept) {
                buckets.set_low(task.slots[place], index::low_of(id));
            }
        }
    }
}

#[inline(always)]
fn warm(words: &impl Deref<Target = [u64]>, rank: u64) {
    cpu::prefetch(&words[rank as usize / 64]);
}

/// Sets a bit, and gives whether it was clear.
#[inline]
fn mark(words: &mut [u64], rank: u64) -> bool {
    let (word, bit) = (&mut words[rank as usize / 64], 1 << (rank % 64));
    std::mem::replace(word, *word | bit) & bit == 0
}
