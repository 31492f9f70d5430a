//! Lets all threads admit children at once.
//!
//! A store is cut into shards that no look-up leaves, and each thread takes the children of one shard in their order.
//! Equal children share a shard, so the first of them is kept, as it is on one thread.

use super::batch::{Batch, places_of};
use crate::runtime::{Budget, Limit};
use crate::search::State;
use crate::search::hash_table::{AHEAD, Bucket, Buckets, Inserted};

/// In place of a slot: the child is not new.
const MET_BEFORE: u32 = u32::MAX;

type Part<'b> = Buckets<&'b mut [Bucket]>;

/// A child, among those of its shard.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub key: u64,
    pub place: u32,
    /// Where the store has put it, if the store cares.
    slot: u32,
}

/// One thread's task in a round: a batch, and its children in the order of their shards.
pub struct Task<S> {
    pub batch: Batch<S>,
    entries: Vec<Entry>,
    /// Where each shard's entries end.
    ends: Vec<usize>,
    /// For each child, its entry's slot.
    pub slots: Vec<u32>,
}

impl<S> Default for Task<S> {
    fn default() -> Self {
        Self { batch: Batch::default(), entries: Vec::new(), ends: Vec::new(), slots: Vec::new() }
    }
}

/// Some children of one shard, task by task, with the positions that their places refer to.
pub struct Shard<'t, S>(Vec<(&'t mut [Entry], &'t [S])>);

impl<S: State> Task<S> {
    /// Sorts the batch by its keys into so many shards, a power of two.
    pub fn sort(&mut self, shards: usize) {
        let (keys, shard_of) = (&self.batch.keys, |key| ((u128::from(key) * shards as u128) >> 64) as u32);
        self.slots.clear();
        self.slots.extend(keys.iter().map(|&key| shard_of(key)));
        // Each end begins as its shard's start, and moves on as the shard is filled.
        self.ends.clear();
        self.ends.resize(shards, 0);
        self.slots.iter().for_each(|&shard| self.ends[shard as usize] += 1);
        let mut start = 0;
        for end in &mut self.ends {
            start += std::mem::replace(end, start);
        }
        self.entries.resize(keys.len(), Entry::default());
        for ((place, &key), &shard) in (0..).zip(keys).zip(&self.slots) {
            self.entries[self.ends[shard as usize]] = Entry { key, place, slot: MET_BEFORE };
            self.ends[shard as usize] += 1;
        }
    }

    /// Once the shards have been marked: keeps the children that are new.
    pub fn keep_new(&mut self) {
        self.entries.iter().for_each(|entry| self.slots[entry.place as usize] = entry.slot);
        places_of(self.slots.iter().map(|&slot| slot != MET_BEFORE), &mut self.batch.kept);
    }
}

/// Runs `mark` on all threads, for each part of a store and the children that fall in it. The parts are of one size,
/// and a power of two in number. Where they are fewer than the shards, each takes several.
pub fn mark_all<'t, S: State>(
    tasks: &'t mut [Task<S>],
    parts: Vec<Part>,
    budget: &Budget,
    mark: &(dyn Fn(Part, Shard<'t, S>) + Sync),
) -> Result<(), Limit> {
    let mut shards: Vec<Shard<S>> = parts.iter().map(|_| Shard(Vec::new())).collect();
    for Task { batch, entries, ends, .. } in tasks {
        let (mut rest, mut start) = (&mut entries[..], 0);
        for (shard, &end) in ends.iter().enumerate() {
            let own = rest.split_off_mut(..end - start).expect("the ends rise to the last entry");
            shards[shard * parts.len() / ends.len()].0.push((own, &batch.children.states));
            start = end;
        }
    }
    let work = |(part, shard)| {
        mark(part, shard);
        Ok(())
    };
    budget.share(parts.into_iter().zip(shards).collect(), true, work).map(drop)
}

impl<'t, S> Shard<'t, S> {
    /// Inserts each child in turn. `warm` is shown each key once its bucket has come, and still well before its turn.
    #[inline(always)]
    pub fn mark(
        self,
        mut part: Part,
        warm: impl Fn(&Part, u64),
        mut insert: impl FnMut(&mut Part, &'t S, u64) -> Inserted,
    ) {
        for (entries, states) in self.0 {
            entries.iter().take(AHEAD).for_each(|entry| part.prefetch(entry.key));
            for next in 0..entries.len() {
                if let Some(later) = entries.get(next + AHEAD) {
                    part.prefetch(later.key);
                }
                if let Some(later) = entries.get(next + AHEAD / 2) {
                    warm(&part, later.key);
                }
                let entry = &mut entries[next];
                let Inserted { is_new, slot, .. } = insert(&mut part, &states[entry.place as usize], entry.key);
                entry.slot = std::hint::select_unpredictable(is_new, slot, MET_BEFORE);
            }
        }
    }
}
