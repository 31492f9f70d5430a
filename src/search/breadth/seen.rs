//! The positions that a breadth-first search has met, in the leanest store that fits them.

use std::borrow::Cow;
use std::ops::{Deref, Range};

use super::batch::Batch;
use super::rank_set::{self, Buckets, RankSet};
use super::shards::{self, Task};
use super::{BATCH, Round};
use crate::runtime::cpu::{self, Level};
use crate::runtime::{Budget, Limit, Zeros};
use crate::search::index::{self, Id, Slots, hash};
use crate::search::{Shared, State};

/// A position with more bits than this is never an index into an array.
const WIDEST_DIRECT: u32 = 36;
/// A bitmap this many times as large as the hash table is still the quicker.
const BITMAP_FOR_A_TABLE: u64 = 8;

enum Store<'a> {
    /// Ids into the search's list of positions. It fits any space.
    Numbered(Slots<'a>),
    Hashed(RankSet<'a>),
    /// One bit for each rank.
    Direct(Zeros<'a, u64>),
}

/// What a store needs to know of a child. A thread can work that out while another changes the store.
#[derive(Clone, Copy)]
pub enum Keying {
    Numbered,
    Hashed { origin: u64 },
    Direct,
}

impl Keying {
    pub fn add_keys<S: State>(self, space: &Shared<S>, batch: &mut Batch<S>) {
        match self {
            Self::Numbered => batch.keys.extend(batch.children.states.iter().map(hash)),
            _ => space.ranking().expect("it had ranks at first").rank_all(&batch.children.states, &mut batch.keys),
        }
    }

    /// Setting a bit takes less time than sorting its child into a shard would.
    pub fn has_shards(self) -> bool {
        !matches!(self, Self::Direct)
    }

    /// Its top bits tell a key's shard.
    #[inline(always)]
    pub fn hash(self, key: u64) -> u64 {
        match self {
            Self::Numbered | Self::Direct => key,
            Self::Hashed { origin } => rank_set::mix(key ^ origin),
        }
    }
}

pub struct Seen<'a> {
    store: Store<'a>,
    /// How many positions it holds.
    len: usize,
    level: Level,
    budget: &'a Budget,
}

impl<'a> Seen<'a> {
    /// Holds these distinct positions, which begin the search's list.
    pub fn new<S: State>(space: &Shared<S>, starts: &[S], needs_ids: bool, budget: &'a Budget) -> Result<Self, Limit> {
        let (level, mut ranks) = (Level::best().without_avx512(), Vec::new());
        if !needs_ids && let Some(ranking) = space.ranking() {
            ranking.rank_all(&starts[..starts.len().min(1)], &mut ranks);
        }
        let store = match ranks.first() {
            Some(&first) => Store::Hashed(RankSet::new(first, level, budget)?),
            None => Store::Numbered(Slots::new(budget)?),
        };
        let mut seen = Self { store, len: 0, level, budget };
        seen.add(space, starts, 0..starts.len()).map(|()| seen)
    }

    pub fn keying(&self) -> Keying {
        match &self.store {
            Store::Numbered(_) => Keying::Numbered,
            Store::Hashed(set) => Keying::Hashed { origin: set.origin() },
            Store::Direct(_) => Keying::Direct,
        }
    }

    /// Whether it looks positions up in the search's list, which must then keep them.
    pub fn reads_list(&self) -> bool {
        matches!(self.store, Store::Numbered(_))
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Goes over to a bitmap once that pays.
    pub fn choose_store<S: State>(&mut self, space: &Shared<S>) {
        if let Store::Hashed(set) = &self.store
            && let Some(bits @ ..=WIDEST_DIRECT) = space.ranking().map(|ranking| ranking.bits())
            && (1 << bits) / 8 <= BITMAP_FOR_A_TABLE * set.bytes()
            && let Ok(mut words) = Zeros::new((1u64 << bits).div_ceil(64) as usize, self.budget)
        {
            let bitmap: &mut [u64] = &mut words;
            set.ranks().for_each(|rank| _ = mark(bitmap, rank));
            self.store = Store::Direct(words);
        }
    }

    /// Forgets all but some of a list, and makes room for about `more`. A bitmap would gain nothing, and forgets none.
    pub fn keep_only<S: State>(
        &mut self,
        space: &Shared<S>,
        list: &[S],
        kept: Range<Id>,
        more: usize,
    ) -> Result<(), Limit> {
        match &mut self.store {
            Store::Numbered(slots) => slots.clear(kept.len() + more)?,
            Store::Hashed(set) => set.clear(kept.len() + more)?,
            Store::Direct(_) => return Ok(()),
        }
        self.len = 0;
        self.add(space, list, kept)
    }

    /// Adds some of a list, which it does not hold yet.
    fn add<S: State>(&mut self, space: &Shared<S>, list: &[S], ids: Range<Id>) -> Result<(), Limit> {
        if let Some(round) = Round::for_layer(ids.len() / 4, self.budget) {
            return round.pool.install(|| self.add_on_all_threads(space, list, ids, &round));
        }
        let (mut batch, size) = (Batch::default(), self.budget.threshold(BATCH));
        for (turn, first) in ids.clone().step_by(size).enumerate() {
            self.budget.poll_at(turn + 1)?;
            let states = &list[first..ids.end.min(first + size)];
            if let Store::Numbered(slots) = &mut self.store {
                self.len += states.len();
                slots.reserve(self.len)?;
                slots.add(states, first);
            } else {
                batch.children.states.extend_from_slice(states);
                self.admit(space, &mut batch, &mut Vec::new())?;
                batch.clear();
            }
        }
        Ok(())
    }

    fn add_on_all_threads<S: State>(
        &mut self,
        space: &Shared<S>,
        list: &[S],
        ids: Range<Id>,
        round: &Round,
    ) -> Result<(), Limit> {
        // A parent has a few children, so a task takes a few times as many of these.
        let (size, keying, mut next_id) = (4 * round.task, self.keying(), ids.start);
        let mut tasks: Vec<Task<S>> = (0..round.tasks).map(|_| Task::default()).collect();
        for states in list[ids].chunks(size * round.tasks) {
            tasks.truncate(states.len().div_ceil(size));
            let sort = |(states, task): (&[S], &mut Task<S>)| {
                task.batch.clear();
                task.batch.children.states.extend_from_slice(states);
                task.sort(space, keying, round.shards);
                Ok(())
            };
            self.budget.share(states.chunks(size).zip(&mut tasks).collect(), true, sort)?;
            self.mark(&mut tasks, &list[..next_id], round.shards)?;
            for task in &mut tasks {
                self.number(task, next_id);
                next_id += task.batch.children.len();
            }
        }
        Ok(())
    }

    /// For a store that was made to give ids.
    pub fn find<S: State>(&self, list: &[S], state: &S) -> Option<Id> {
        let Store::Numbered(slots) = &self.store else { unreachable!("a search that needs ids numbers its positions") };
        slots.find(list, hash(state), state)
    }

    /// Keeps those of a batch that it holds.
    pub fn keep_held<S: State>(&self, space: &Shared<S>, batch: &mut Batch<S>, list: &[S]) {
        self.keying().add_keys(space, batch);
        match &self.store {
            Store::Numbered(slots) => {
                index::warm(slots.as_slice(), list, &batch.keys);
                batch.keep(slots, |_, _| (), |slots, state, key| slots.find(list, key, state).is_some());
            }
            Store::Hashed(set) => self.level.run(
                #[inline(always)]
                || {
                    batch.keep(
                        set.buckets(),
                        Buckets::prefetch,
                        #[inline(always)]
                        |buckets, _, rank| buckets.has(rank),
                    );
                },
            ),
            Store::Direct(words) => {
                batch.keep(&**words, warm, |words, _, rank| words[rank as usize / 64] >> (rank % 64) & 1 != 0);
            }
        }
    }

    /// Keeps those of a batch that are new, and adds them to itself and to the list, which must have room.
    #[inline]
    pub fn admit<S: State>(&mut self, space: &Shared<S>, batch: &mut Batch<S>, list: &mut Vec<S>) -> Result<(), Limit> {
        self.keying().add_keys(space, batch);
        let most = self.len + batch.children.len();
        match &mut self.store {
            Store::Numbered(slots) => {
                let slots = slots.reserve(most)?;
                index::warm(slots, list, &batch.keys);
                batch.keep(
                    slots,
                    |_, _| (),
                    |slots, state, key| index::insert(slots, list, key, Cow::Borrowed(state)).1,
                );
            }
            Store::Hashed(set) => {
                let buckets = set.reserve(most)?;
                self.level.run(
                    #[inline(always)]
                    || {
                        batch.keep(
                            buckets,
                            Buckets::prefetch,
                            #[inline(always)]
                            |buckets, _, rank| buckets.insert(rank),
                        );
                    },
                );
                list.extend(batch.kept_states());
            }
            Store::Direct(words) => {
                batch.keep(&mut **words, warm, |words, _, rank| mark(words, rank));
                list.extend(batch.kept_states());
            }
        }
        self.len += batch.kept.len();
        Ok(())
    }

    /// Takes in the new children of some sorted tasks, on all threads. Each task must then be [`Seen::number`]ed.
    pub fn mark<S: State>(&mut self, tasks: &mut [Task<S>], list: &[S], shards: usize) -> Result<(), Limit> {
        let (budget, level) = (self.budget, self.level);
        let children: usize = tasks.iter().map(|task| task.batch.children.len()).sum();
        u32::try_from(list.len() + children + 1).or(Err(Limit::Memory))?;
        match &mut self.store {
            Store::Numbered(slots) => {
                slots.reserve(self.len + children)?;
                shards::mark_all(tasks, slots.parts(shards), budget, |part, shard| {
                    // Until they have their ids, new positions are numbered on from the list's end.
                    let mut new: Vec<&S> = Vec::new();
                    let warm = (index::Part::warm_slot, |part: &index::Part, key| part.warm_position(key, list));
                    shard.mark(part, warm, |part, state, key| {
                        let is_equal = |id: Id| list.get(id).unwrap_or_else(|| new[id - list.len()]) == state;
                        let slot = part.insert(key, list.len() + new.len(), is_equal);
                        new.extend(slot.map(|_| state));
                        (slot.is_some(), slot.unwrap_or(0) as u32)
                    });
                })
            }
            Store::Hashed(set) => {
                set.reserve(self.len + children)?;
                shards::mark_all(tasks, set.parts(shards), budget, |part, shard| {
                    level.run(
                        #[inline(always)]
                        || {
                            shard.mark(
                                part,
                                (Buckets::prefetch, |_: &_, _| ()),
                                #[inline(always)]
                                |buckets, _, rank| (buckets.insert(rank), 0),
                            );
                        },
                    );
                })
            }
            Store::Direct(_) => unreachable!("a bitmap has no shards"),
        }
    }

    /// Keeps the new children of a marked task, which are to stand in the list from `first` on.
    pub fn number<S: State>(&mut self, task: &mut Task<S>, first: Id) {
        task.keep_new();
        self.len += task.batch.kept.len();
        if let Store::Numbered(slots) = &mut self.store {
            slots.renumber(task.batch.kept.iter().map(|&place| task.slots[place] as usize), first);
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
