//! The positions that a breadth-first search has met, in the leanest store that fits them.

use std::borrow::Cow;
use std::ops::{Deref, Range};

use super::BATCH;
use super::batch::Batch;
use super::rank_set::{Buckets, RankSet};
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
        let (level, mut ranks) = (Level::best(), Vec::new());
        if !needs_ids && space.rank_bits().is_some() {
            space.rank_all(starts, &mut ranks);
        }
        let store = match ranks.first() {
            Some(&first) => Store::Hashed(RankSet::new(first, level, budget)?),
            None => Store::Numbered(Slots::new(budget)?),
        };
        let mut seen = Self { store, len: 0, level, budget };
        seen.add(space, starts, 0..starts.len()).map(|()| seen)
    }

    /// Whether it looks positions up in the search's list, which must then keep them.
    pub fn reads_list(&self) -> bool {
        matches!(self.store, Store::Numbered(_))
    }

    pub fn is_direct(&self) -> bool {
        matches!(self.store, Store::Direct(_))
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Goes over to a bitmap once that pays.
    pub fn choose_store<S: State>(&mut self, space: &Shared<S>) {
        if let (Store::Hashed(set), Some(bits @ ..=WIDEST_DIRECT)) = (&self.store, space.rank_bits())
            && (1 << bits) / 8 <= BITMAP_FOR_A_TABLE * set.bytes()
            && let Ok(mut words) = Zeros::new((1u64 << bits).div_ceil(64) as usize, self.budget)
        {
            set.ranks().for_each(|rank| _ = mark(&mut words, rank));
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
            Store::Numbered(slots) => slots.clear(list.len() + more)?,
            Store::Hashed(set) => set.clear(kept.len() + more)?,
            Store::Direct(_) => return Ok(()),
        }
        self.len = 0;
        self.add(space, list, kept)
    }

    /// Adds some of a list, which it does not hold yet.
    fn add<S: State>(&mut self, space: &Shared<S>, list: &[S], ids: Range<Id>) -> Result<(), Limit> {
        let (mut batch, size) = (Batch::default(), self.budget.threshold(BATCH));
        for first in ids.clone().step_by(size) {
            let states = &list[first..ids.end.min(first + size)];
            if let Store::Numbered(slots) = &mut self.store {
                slots.add(states, first)?;
                self.len += states.len();
            } else {
                batch.states.extend_from_slice(states);
                self.admit(space, &mut batch, &mut Vec::new())?;
                batch.clear();
            }
        }
        Ok(())
    }

    fn add_keys<S: State>(&self, space: &Shared<S>, batch: &mut Batch<S>) {
        match self.store {
            Store::Numbered(_) => batch.keys.extend(batch.states.iter().map(hash)),
            _ => space.rank_all(&batch.states, &mut batch.keys),
        }
    }

    /// For a store that was made to give ids.
    pub fn find<S: State>(&self, list: &[S], state: &S) -> Option<Id> {
        let Store::Numbered(slots) = &self.store else { unreachable!("a search that needs ids numbers its positions") };
        slots.find(list, hash(state), state)
    }

    /// Keeps those of a batch that it holds.
    pub fn keep_held<S: State>(&self, space: &Shared<S>, batch: &mut Batch<S>, list: &[S]) {
        self.add_keys(space, batch);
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
        self.add_keys(space, batch);
        let most = self.len + batch.states.len();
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
                batch.copy_kept(&batch.states, list);
            }
            Store::Direct(words) => {
                batch.keep(&mut **words, warm, |words, _, rank| mark(words, rank));
                batch.copy_kept(&batch.states, list);
            }
        }
        self.len += batch.kept.len();
        Ok(())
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
