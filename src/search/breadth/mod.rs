//! Breadth-first search, a layer at a time, built for speed.
//!
//! One list is queue and closed list at once. Children are made in batches, so that their slots can be
//! prefetched. They enter the list in the order of their parents, then of the space, with any number of threads.

mod batch;
mod rank_set;
mod seen;
mod shards;
#[cfg(test)]
mod tests;

use std::ops::Range;

use rayon::ThreadPool;

use self::batch::Batch;
use self::seen::Seen;
use self::shards::Task;
use super::index::{self, Id};
use super::{Arrival, Children, Parents, Shared, State};
use crate::runtime::{Budget, Charge, Limit, List, Meter, Threshold};

/// Children in one batch: enough to hide memory's latency, few enough to stay in a near cache.
const BATCH: Threshold<usize> = Threshold { usual: 512, shrunk: 8 };
/// A narrower layer stays on one thread.
const FEWEST_SHARED: Threshold<usize> = Threshold { usual: 1 << 12, shrunk: 6 };
/// The most parents in one thread's task, and the tasks for each thread in a round.
const TASK: Threshold<usize> = Threshold { usual: 1 << 9, shrunk: 2 };
const TASKS_A_THREAD: Threshold<usize> = Threshold { usual: 8, shrunk: 1 };
/// About the bytes that one thread's batches take in a round.
const ROOM_A_THREAD: u64 = 8 << 20;
/// Whether skipping children pays is first judged at this many positions, by this many of them.
const FIRST_REVIEW: Threshold<usize> = Threshold { usual: 512, shrunk: 64 };
const SAMPLE: usize = 32;
/// A store with fewer positions than this stays in the cache anyway.
const FEWEST_FORGOTTEN: Threshold<usize> = Threshold { usual: 1 << 14, shrunk: 2 };

/// What the search must be able to tell afterwards. The less, the leaner it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    LastLayer,
    Paths,
    /// Each position's id, and so its depth.
    Ids,
}

/// How far back a search may have met a child already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recall {
    /// Only in the layer that it is making: each position has one depth, by whatever way.
    Nothing,
    /// Also in the parent's layer and the one before: every move can be undone.
    TwoLayers,
    Everything,
}

/// How the work on a layer is shared among threads.
struct Round<'a> {
    pool: &'a ThreadPool,
    /// Parents in one task.
    task: usize,
    tasks: usize,
    shards: usize,
}

impl<'a> Round<'a> {
    fn for_layer(width: usize, budget: &'a Budget) -> Option<Self> {
        let pool = (width >= budget.threshold(FEWEST_SHARED)).then(|| budget.pool())??;
        let threads = pool.current_num_threads();
        // Near the limit, one thread gets further than several, whose batches take room.
        drop(budget.charge(threads as u64 * ROOM_A_THREAD).ok()?);
        let tasks = threads * budget.threshold(TASKS_A_THREAD);
        let task = width.div_ceil(tasks).min(budget.threshold(TASK));
        Some(Self { pool, task, tasks, shards: (2 * threads).next_power_of_two() })
    }
}

/// Says which position a search should stop at.
type Stop<'s, S> = dyn Fn(&S) -> bool + Sync + 's;

/// It is lent its space for each layer, so that it can be paused and can go on in a reduced one.
pub struct Breadth<'a, S: State> {
    budget: &'a Budget,
    keep: Keep,
    seen: Seen<'a>,
    states: List<'a, S>,
    parents: List<'a, u32>,
    /// While it skips: how each position of the deepest layer was reached, and the same for the layer before.
    arrivals: List<'a, Arrival>,
    parents_arrivals: List<'a, Arrival>,
    /// Whether the space is asked to leave out children, which costs an arrival for each of the rest.
    skips: bool,
    /// That is looked at again once this many positions have been met.
    review_after: usize,
    /// Where the deepest layer starts in `states`, and the one before it.
    layer_start: usize,
    parents_start: usize,
    /// The size of that earlier layer, even once it is forgotten.
    parents_width: usize,
    /// Unless it keeps only the last: where each of the other layers ends.
    layer_ends: List<'a, usize>,
    depth: u64,
    /// The positions in all layers, forgotten or not.
    met: usize,
    dead_ends: u64,
    batch: Batch<S>,
}

impl<'a, S: State> Breadth<'a, S> {
    /// A search whose first layer is these distinct positions.
    pub fn new(space: &Shared<S>, starts: Vec<S>, keep: Keep, budget: &'a Budget) -> Result<Self, Limit> {
        let (mut states, mut parents) = (List::owning(space.heap_bytes(), budget), List::new(budget));
        parents.reserve(starts.len())?.extend((0..starts.len() as u32).filter(|_| keep == Keep::Paths));
        states.reserve(starts.len())?.extend(starts);
        Ok(Self {
            budget,
            keep,
            seen: Seen::new(space, &states, keep == Keep::Ids, budget)?,
            states,
            parents,
            arrivals: List::new(budget),
            parents_arrivals: List::new(budget),
            // Chains stop at goals, so what is left out could be a goal in the same layer as the first.
            skips: keep != Keep::Ids,
            review_after: budget.threshold(FIRST_REVIEW),
            layer_start: 0,
            parents_start: 0,
            parents_width: 1,
            layer_ends: List::new(budget),
            depth: 0,
            met: 0,
            dead_ends: 0,
            batch: Batch::default(),
        })
    }

    /// The positions that are `depth` moves away.
    pub fn layer(&self) -> &[S] {
        &self.states[self.layer_start..]
    }

    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// For `Keep::LastLayer`: how many of the positions expanded are no goal and have no move.
    pub fn dead_ends(&self) -> u64 {
        self.dead_ends
    }

    /// Not for `Keep::LastLayer`: every layer, the first first.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = &[S]> {
        let ends = self.layer_ends.iter().copied().chain([self.states.len()]);
        let bounds: Vec<_> = [0].into_iter().chain(ends).collect();
        (1..bounds.len()).map(move |layer| &self.states[bounds[layer - 1]..bounds[layer]])
    }

    /// For `Keep::Ids`: the layer that holds a position.
    pub fn depth_of(&self, state: &S) -> Option<u64> {
        self.find(state).map(|id| self.layer_ends.partition_point(|&end| end <= id) as u64)
    }

    /// For `Keep::Ids`.
    pub fn find(&self, state: &S) -> Option<Id> {
        self.seen.find(&self.states, state)
    }

    /// Those of some positions that it has met.
    pub fn met_among(&self, space: &Shared<S>, states: &[S]) -> Vec<S> {
        let (mut met, mut batch) = (Vec::new(), Batch::default());
        for states in states.chunks(self.budget.threshold(BATCH)) {
            batch.children.states.extend_from_slice(states);
            self.seen.keep_held(space, &mut batch, &self.states);
            met.extend(batch.kept_states());
            batch.clear();
        }
        met
    }

    /// For `Keep::Paths`: the positions from a start to this one.
    pub fn path(&self, last: Id) -> Vec<S> {
        index::lineage(last, |id| self.parents[id] as Id).map(|id| self.states[id].clone()).collect()
    }

    /// Makes the next layer, showing `stop` each new position. If it stops at one, gives that one's id
    /// and leaves the layer unfinished.
    pub fn advance(&mut self, space: &Shared<S>, meter: &mut Meter, stop: &Stop<S>) -> Result<Option<Id>, Limit> {
        self.met += self.layer().len();
        self.seen.choose_store(space);
        self.review_skipping(space);
        let layer = self.layer_start..self.states.len();
        (self.parents_start, self.parents_width, self.layer_start) = (layer.start, layer.len(), layer.end);
        if self.keep != Keep::LastLayer {
            self.layer_ends.push(layer.end)?;
        }
        self.depth += 1;
        std::mem::swap(&mut self.arrivals, &mut self.parents_arrivals);
        self.arrivals.truncate(0);
        if let Some(round) = Round::for_layer(layer.len(), self.budget) {
            return round.pool.install(|| self.advance_on_all_threads(space, layer, &round, stop));
        }
        let mut places = 0..layer.len();
        while !places.is_empty() {
            let parents = Parents {
                states: &self.states[layer.clone()],
                arrivals: if self.skips { &self.parents_arrivals } else { &[] },
                first: layer.start as u32,
                lists_stuck: self.keep == Keep::LastLayer,
            };
            self.batch.fill(space, &parents, &mut places, meter, self.budget.tuning())?;
            if let Some(stopped) = self.admit(space, stop)? {
                return Ok(Some(stopped));
            }
        }
        Ok(None)
    }

    /// Adds the batch's children that are new to the list, and gives the first that `stop` wants.
    #[inline]
    fn admit(&mut self, space: &Shared<S>, stop: &Stop<S>) -> Result<Option<Id>, Limit> {
        let (first, batch) = (self.states.len(), &mut self.batch);
        u32::try_from(first + batch.children.len()).or(Err(Limit::Memory))?;
        self.seen.admit(space, batch, self.states.reserve(batch.children.len())?)?;
        let (parents, arrivals) =
            ((self.keep == Keep::Paths).then_some(&mut self.parents), self.skips.then_some(&mut self.arrivals));
        self.dead_ends += note_origins(batch, parents, arrivals)?;
        Ok(self.states[first..].iter().position(stop).map(|offset| first + offset))
    }

    /// In each round all threads make children, and then all mark the new ones. One thread lists those, in order, while
    /// the others begin the next round.
    fn advance_on_all_threads(
        &mut self,
        space: &Shared<S>,
        layer: Range<Id>,
        round: &Round,
        stop: &Stop<S>,
    ) -> Result<Option<Id>, Limit> {
        let (budget, heap_bytes, keying, size) =
            (self.budget, space.heap_bytes(), self.seen.keying(), round.task * round.tasks);
        let tasks = || (0..round.tasks).map(|_| Task::default()).collect::<Vec<_>>();
        let (mut marked, mut making, mut made) = (tasks(), tasks(), 0);
        // Each pays for its task's two batches.
        let mut charges: Vec<(Charge, u64)> = (0..round.tasks).map(|_| (budget.no_charge(), 0)).collect();
        for first in (0..layer.len() + size).step_by(size) {
            let places = first.min(layer.len())..layer.len().min(first + size);
            // The lists move as they grow, so the makers get copies.
            let states = self.states[layer.start..][places.clone()].to_vec();
            let arrivals =
                self.parents_arrivals.get(places.clone()).filter(|_| self.skips).unwrap_or_default().to_vec();
            let (first, lists_stuck) = ((layer.start + places.start) as u32, self.keep == Keep::LastLayer);
            let parents = Parents { states: &states, arrivals: &arrivals, first, lists_stuck };
            let make = |(first, (task, (charge, paid))): (usize, (&mut Task<S>, &mut (Charge, u64)))| {
                let (mut places, mut meter) = (first..states.len().min(first + round.task), budget.meter());
                while !places.is_empty() {
                    task.batch.fill(space, &parents, &mut places, &mut meter, budget.tuning())?;
                    let more = task.batch.bytes(heap_bytes).saturating_sub(*paid);
                    if more > 0 {
                        charge.add(2 * more)?;
                        *paid += more;
                    }
                }
                if keying.has_shards() {
                    task.sort(space, keying, round.shards);
                }
                Ok(())
            };
            let work = (0..states.len()).step_by(round.task).zip(making.iter_mut().zip(&mut charges)).collect();
            let (stopped, next) =
                rayon::join(|| self.list(space, &mut marked[..made], stop), || budget.share(work, true, make));
            if let Some(stopped) = stopped? {
                return Ok(Some(stopped));
            }
            made = next?.len();
            if keying.has_shards() {
                self.seen.mark(&mut making[..made], &self.states, round.shards)?;
            }
            std::mem::swap(&mut marked, &mut making);
        }
        Ok(None)
    }

    /// Adds the new children of some tasks to the list, and gives the first that `stop` wants. If the store has shards,
    /// the tasks have been marked.
    fn list(&mut self, space: &Shared<S>, tasks: &mut [Task<S>], stop: &Stop<S>) -> Result<Option<Id>, Limit> {
        let first = self.states.len();
        for task in tasks {
            if self.seen.keying().has_shards() {
                self.seen.number(task, self.states.len());
                self.states.reserve(task.batch.kept.len())?.extend(task.batch.kept_states());
            } else {
                let children = task.batch.children.len();
                u32::try_from(self.states.len() + children).or(Err(Limit::Memory))?;
                self.seen.admit(space, &mut task.batch, self.states.reserve(children)?)?;
            }
            let (parents, arrivals) =
                ((self.keep == Keep::Paths).then_some(&mut self.parents), self.skips.then_some(&mut self.arrivals));
            self.dead_ends += note_origins(&mut task.batch, parents, arrivals)?;
        }
        Ok(self.states[first..].iter().position(stop).map(|offset| first + offset))
    }

    /// Stops skipping for good if a sample of the layer shows that it leaves out few children.
    fn review_skipping(&mut self, space: &Shared<S>) {
        if !self.skips || self.met < self.review_after {
            return;
        }
        self.review_after *= 4;
        let (mut all, mut kept) = (Children::default(), Children::default());
        for (state, arrival) in
            self.layer().chunks(1).zip(self.arrivals.chunks(1)).step_by(1 + self.layer().len() / SAMPLE)
        {
            space.expand(&Parents::plain(state), &mut all);
            space.expand(&Parents { arrivals: arrival, ..Parents::plain(state) }, &mut kept);
        }
        self.skips = 3 * kept.len() < 2 * all.len();
    }

    /// For `Keep::LastLayer`, between two layers: lets go of the positions that cannot be met again, once they are
    /// the greater part. That keeps the store small enough for the cache, or at least for the memory.
    /// It does not ask how far to recall in a small space, where finding out would cost more than it saves.
    pub fn forget(&mut self, space: &Shared<S>, recall: &dyn Fn() -> Recall) -> Result<(), Limit> {
        let fewest = self.budget.threshold(FEWEST_FORGOTTEN);
        if self.states.len() <= fewest {
            return Ok(());
        }
        let (end, width) = (self.states.len(), self.layer().len());
        let recalled = match recall() {
            Recall::Nothing => 0,
            Recall::TwoLayers => end - self.parents_start,
            Recall::Everything => self.seen.len(),
        };
        let forgets = self.seen.len() > fewest.max(2 * recalled);
        if forgets || !self.seen.reads_list() {
            let needed = if forgets { recalled.max(width) } else { width };
            self.states.drop_first(end - needed);
            (self.parents_start, self.layer_start) = (0, needed - width);
        }
        let end = self.states.len();
        if !forgets {
            return Ok(());
        }
        // A store that has to grow is made twice, so expect the layers to go on growing as they have.
        let expected = (width as f64 * (width as f64 / self.parents_width as f64).min(2.0)) as usize;
        self.seen.keep_only(space, &self.states, end - recalled..end, expected)
    }
}

/// Adds where a batch's kept children came from to the lists that are in use, and clears it. Gives its dead ends.
#[inline]
fn note_origins<S: State>(
    batch: &mut Batch<S>,
    parents: Option<&mut List<u32>>,
    arrivals: Option<&mut List<Arrival>>,
) -> Result<u64, Limit> {
    if let Some(parents) = parents {
        parents.reserve(batch.kept.len())?.extend(batch.kept_origins().map(|origin| origin.parent));
    }
    if let Some(arrivals) = arrivals {
        arrivals.reserve(batch.kept.len())?.extend(batch.kept_origins().map(|origin| origin.arrival));
    }
    batch.clear();
    Ok(std::mem::take(&mut batch.dead_ends))
}
