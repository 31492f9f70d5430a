//! Breadth-first search, a layer at a time, built for speed.
//!
//! One list is queue and closed list at once. Children are made in batches, so that their slots can be
//! prefetched. They enter the list in the order of their parents, then of the space, with any number of threads.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::index::{self, Id, Slots, hash};
use super::{Arrival, Budget, Limit, List, Meter, Shared, State, Zeros};
use crate::cpu;

/// Children in one batch: enough to hide memory's latency, few enough to stay in the nearest cache.
const BATCH: usize = 256;
/// Parents that are expanded together, where the space can do that.
const RUN: usize = if cfg!(test) { 2 } else { 64 };
/// Parents in one thread's task, and tasks between two merges. A smaller layer stays on one thread.
const TASK: usize = if cfg!(test) { 4 } else { 2048 };
const TASKS: usize = 32;

/// What the search must be able to tell afterwards. The less, the leaner it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    LastLayer,
    Paths,
    /// Each position's id, and so its depth.
    Ids,
}

enum Seen<'a> {
    Hashed(Slots<'a>),
    /// One bit for each rank.
    Direct(Zeros<'a, u64>),
}

/// Children, each with its hash or rank, and with its parent's id and its arrival where those are kept.
struct Batch<S> {
    states: Vec<S>,
    keys: Vec<u64>,
    parents: Vec<u32>,
    arrivals: Vec<Arrival>,
    /// The places of the children that are still of interest.
    kept: Vec<usize>,
}

impl<S> Default for Batch<S> {
    fn default() -> Self {
        Self { states: Vec::new(), keys: Vec::new(), parents: Vec::new(), arrivals: Vec::new(), kept: Vec::new() }
    }
}

impl<S> Batch<S> {
    fn clear(&mut self) {
        self.states.clear();
        self.keys.clear();
        self.parents.clear();
        self.arrivals.clear();
    }

    /// Keeps the children that pass a test. Its result is as good as random, so this has no branch on it.
    #[inline(always)]
    fn keep(&mut self, mut passes: impl FnMut(&S, u64) -> bool) {
        self.kept.resize(self.states.len(), 0);
        let (kept, mut count) = (&mut self.kept[..], 0);
        for (place, (state, &key)) in self.states.iter().zip(&self.keys).enumerate() {
            kept[count] = place;
            count += usize::from(passes(state, key));
        }
        self.kept.truncate(count);
    }

    /// Adds the entries of the children kept from one of its lists, unless that list is not in use.
    #[inline]
    fn copy_kept<T: Clone>(&self, from: &[T], to: &mut Vec<T>) {
        if !from.is_empty() {
            to.extend(self.kept.iter().map(|&place| from[place].clone()));
        }
    }
}

pub struct Breadth<'a, S: State> {
    space: &'a Shared<'a, S>,
    budget: &'a Budget,
    keep: Keep,
    seen: Seen<'a>,
    states: List<'a, S>,
    parents: List<'a, u32>,
    /// How each position of the deepest layer was reached, if the space tells; and the same for the layer before.
    arrivals: List<'a, Arrival>,
    parents_arrivals: List<'a, Arrival>,
    /// Where the deepest layer starts in `states`.
    layer_start: usize,
    /// For `Keep::Paths`: where each of the other layers ends.
    layer_ends: List<'a, usize>,
    depth: u64,
    dead_ends: u64,
    batch: Batch<S>,
}

impl<'a, S: State> Breadth<'a, S> {
    /// A search whose first layer is these distinct positions.
    pub fn new(space: &'a Shared<'a, S>, starts: Vec<S>, keep: Keep, budget: &'a Budget) -> Result<Self, Limit> {
        let mut search = Self {
            space,
            budget,
            keep,
            seen: Seen::Hashed(Slots::new(budget)?),
            states: List::owning(space.heap_bytes(), budget),
            parents: List::new(budget),
            arrivals: List::new(budget),
            parents_arrivals: List::new(budget),
            layer_start: 0,
            layer_ends: List::new(budget),
            depth: 0,
            dead_ends: 0,
            batch: Batch::default(),
        };
        let keys = starts.iter().map(hash).collect();
        let mut roots = Batch { parents: (0..starts.len() as u32).collect(), keys, states: starts, ..Batch::default() };
        search.admit(&mut roots, &mut |_| false)?;
        Ok(search)
    }

    /// The positions that are `depth` moves away.
    pub fn layer(&self) -> &[S] {
        &self.states[self.layer_start..]
    }

    pub fn space(&self) -> &'a Shared<'a, S> {
        self.space
    }

    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// Every position met, by id. Not for `Keep::LastLayer`.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// How many of the positions expanded are no goal and have no move.
    pub fn dead_ends(&self) -> u64 {
        self.dead_ends
    }

    /// For `Keep::Paths`: every layer, the first first.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = &[S]> {
        let ends = self.layer_ends.iter().copied().chain([self.states.len()]);
        let bounds: Vec<_> = [0].into_iter().chain(ends).collect();
        (1..bounds.len()).map(move |layer| &self.states[bounds[layer - 1]..bounds[layer]])
    }

    /// For `Keep::Ids`.
    pub fn find(&self, state: &S) -> Option<Id> {
        match &self.seen {
            Seen::Hashed(slots) => slots.find(&self.states, hash(state), state),
            Seen::Direct(_) => unreachable!("a search that keeps ids stays hashed"),
        }
    }

    pub fn has_met(&self, state: &S) -> bool {
        self.holds(self.key(state), state)
    }

    /// For `Keep::Paths`: the positions from a start to this one.
    pub fn path(&self, last: Id) -> Vec<S> {
        index::lineage(last, |id| self.parents[id] as Id).map(|id| self.states[id].clone()).collect()
    }

    /// Makes the next layer, showing `stop` each new position. If it stops at one, gives that one's id
    /// and leaves the layer unfinished.
    pub fn advance(&mut self, meter: &mut Meter, stop: &mut dyn FnMut(&S) -> bool) -> Result<Option<Id>, Limit> {
        self.choose_store();
        let mut parents = self.layer_start..self.states.len();
        self.layer_start = parents.end;
        if self.keep == Keep::Paths {
            self.layer_ends.push(parents.end)?;
        }
        self.depth += 1;
        std::mem::swap(&mut self.arrivals, &mut self.parents_arrivals);
        self.arrivals.truncate(0);
        let pool = if parents.len() >= 4 * TASK { self.budget.pool() } else { None };
        let mut batch = std::mem::take(&mut self.batch);
        while !parents.is_empty() {
            let stopped = if let Some(pool) = pool {
                let starts: Vec<_> = parents.clone().step_by(TASK).take(TASKS).collect();
                let task = |start| self.unseen_children(start..parents.end.min(start + TASK));
                let results: Vec<_> = pool.install(|| starts.into_par_iter().map(task).collect::<Result<_, _>>())?;
                parents.start = parents.end.min(parents.start + TASK * TASKS);
                self.dead_ends += results.iter().map(|(_, dead_ends)| dead_ends).sum::<u64>();
                let admitted = results.into_iter().map(|(mut children, _)| self.admit(&mut children, stop));
                admitted.filter_map(Result::transpose).next().transpose()?
            } else {
                self.dead_ends += self.fill(&mut parents, &mut batch, meter)?;
                self.admit(&mut batch, stop)?
            };
            if stopped.is_some() {
                return Ok(stopped);
            }
        }
        self.batch = batch;
        Ok(None)
    }

    /// Goes over to a bitmap once that is no larger than the hash table is about to be.
    fn choose_store(&mut self) {
        if let (Seen::Hashed(slots), Some(ranks)) = (&self.seen, self.space.ranks())
            && self.keep != Keep::Ids
            && ranks / 64 <= 8 * slots.as_slice().len() as u64
            && let Ok(mut bits) = Zeros::new(ranks.div_ceil(64) as usize, self.budget)
        {
            self.states.iter().for_each(|state| _ = mark(&mut bits, self.space.rank(state)));
            self.seen = Seen::Direct(bits);
        }
        if matches!(self.seen, Seen::Direct(_)) && self.keep == Keep::LastLayer {
            self.states.drop_first(std::mem::take(&mut self.layer_start));
        }
    }

    #[inline]
    fn key(&self, state: &S) -> u64 {
        match self.seen {
            Seen::Hashed(_) => hash(state),
            Seen::Direct(_) => self.space.rank(state),
        }
    }

    #[inline]
    fn holds(&self, key: u64, state: &S) -> bool {
        match &self.seen {
            Seen::Hashed(slots) => slots.find(&self.states, key, state).is_some(),
            Seen::Direct(bits) => bits[key as usize / 64] >> (key % 64) & 1 != 0,
        }
    }

    /// Expands parents until the batch is full, and starts loading its keys' memory. Gives the dead ends among them.
    #[inline]
    fn fill(&self, parents: &mut Range<Id>, batch: &mut Batch<S>, meter: &mut Meter) -> Result<u64, Limit> {
        let mut dead_ends = self.fill_at_once(parents, batch, meter)?;
        while batch.states.len() < BATCH
            && let Some(parent) = parents.next()
        {
            meter.tick()?;
            let state = &self.states[parent];
            let arrival = (parent + self.parents_arrivals.len())
                .checked_sub(self.layer_start)
                .map(|place| self.parents_arrivals[place]);
            let has_move = if self.keep == Keep::Ids {
                // Chains stop at goals, so what is left out could be a goal in the same layer as the first.
                self.space.any_children(state, &mut batch.states)
            } else {
                self.space.new_children(state, arrival.unwrap_or_default(), &mut batch.states, &mut batch.arrivals)
            };
            if self.keep == Keep::Paths {
                batch.parents.resize(batch.states.len(), parent as u32);
            }
            if !has_move && !self.space.is_goal(state) {
                dead_ends += self.space.weight(state);
            }
        }
        match &self.seen {
            Seen::Hashed(slots) => {
                let slots = slots.as_slice();
                batch.keys.extend(batch.states.iter().map(hash).inspect(|&key| index::prefetch(slots, key)));
            }
            Seen::Direct(bits) => {
                let bits: &[u64] = bits;
                self.space.rank_all(&batch.states, &mut batch.keys);
                batch.keys.iter().for_each(|&key| cpu::prefetch(&bits[key as usize / 64]));
            }
        }
        Ok(dead_ends)
    }

    /// Expands a run of parents together, if the space can. That repeats a parent for each move that does not apply,
    /// which costs little only in a bitmap. The batch must be empty.
    fn fill_at_once(&self, parents: &mut Range<Id>, batch: &mut Batch<S>, meter: &mut Meter) -> Result<u64, Limit> {
        let states = &self.states[parents.start..parents.end.min(parents.start + RUN)];
        if states.len() < RUN
            || matches!(self.seen, Seen::Hashed(_))
            || !self.space.children_of_all(states, &mut batch.states)
        {
            return Ok(0);
        }
        let mut dead_ends = 0;
        for ((state, children), parent) in
            states.iter().zip(batch.states.chunks(batch.states.len() / RUN)).zip(parents.by_ref())
        {
            meter.tick()?;
            if self.keep == Keep::Paths {
                batch.parents.extend(std::iter::repeat_n(parent as u32, children.len()));
            }
            if children.iter().all(|child| child == state) && !self.space.is_goal(state) {
                dead_ends += self.space.weight(state);
            }
        }
        Ok(dead_ends)
    }

    /// One thread's share of a layer: the children that were not met before this merge, and the dead ends.
    fn unseen_children(&self, mut parents: Range<Id>) -> Result<(Batch<S>, u64), Limit> {
        let (mut unseen, mut batch, mut dead_ends) = (Batch::default(), Batch::default(), 0);
        let (mut meter, mut charge) = (self.budget.meter(), self.budget.no_charge());
        while !parents.is_empty() {
            dead_ends += self.fill(&mut parents, &mut batch, &mut meter)?;
            batch.keep(|state, key| !self.holds(key, state));
            charge
                .add((2 * batch.kept.len() * (size_of::<(S, u64, u32, Arrival)>() + self.space.heap_bytes())) as u64)?;
            batch.copy_kept(&batch.states, &mut unseen.states);
            batch.copy_kept(&batch.keys, &mut unseen.keys);
            batch.copy_kept(&batch.parents, &mut unseen.parents);
            batch.copy_kept(&batch.arrivals, &mut unseen.arrivals);
            batch.clear();
        }
        Ok((unseen, dead_ends))
    }

    /// Adds the children that are new to the list, and gives the first that `stop` wants.
    #[inline]
    fn admit(&mut self, batch: &mut Batch<S>, stop: &mut dyn FnMut(&S) -> bool) -> Result<Option<Id>, Limit> {
        let (first, most) = (self.states.len(), self.states.len() + batch.states.len());
        u32::try_from(most).or(Err(Limit::Memory))?;
        let states = self.states.reserve(batch.states.len())?;
        match &mut self.seen {
            Seen::Hashed(slots) => {
                let slots = slots.reserve(most)?;
                batch.keep(|state, key| index::insert(slots, states, key, Cow::Borrowed(state)).1);
            }
            Seen::Direct(bits) => {
                let bits: &mut [u64] = bits;
                batch.keep(|_, key| mark(bits, key));
                batch.copy_kept(&batch.states, states);
            }
        }
        batch.copy_kept(&batch.parents, self.parents.reserve(batch.parents.len())?);
        batch.copy_kept(&batch.arrivals, self.arrivals.reserve(batch.arrivals.len())?);
        batch.clear();
        Ok(states[first..].iter().position(stop).map(|offset| first + offset))
    }
}

/// Sets a bit, and gives whether it was clear.
#[inline]
fn mark(bits: &mut [u64], rank: u64) -> bool {
    let (word, bit) = (&mut bits[rank as usize / 64], 1 << (rank % 64));
    std::mem::replace(word, *word | bit) & bit == 0
}
