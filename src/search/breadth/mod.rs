//! Breadth-first search, a layer at a time, built for speed.
//!
//! One list is queue and closed list at once. Children are made in batches, so that their slots can be
//! prefetched. They enter the list in the order of their parents, then of the space, with any number of threads.

mod batch;
mod expand;
mod rank_set;
mod seen;

use std::ops::Range;

use self::batch::Batch;
use self::expand::{Manner, Parents};
use self::seen::Seen;
use super::index::{self, Id};
use super::{Arrival, Shared, State};
use crate::runtime::{Budget, Charge, Limit, List, Meter, Threshold};

/// Children in one batch: enough to hide memory's latency, few enough to stay in a near cache.
const BATCH: Threshold<usize> = Threshold { usual: 512, shrunk: 8 };
/// Parents in one thread's task, and tasks in a round. A layer of less than a round stays on one thread.
const TASK: Threshold<usize> = Threshold { usual: 256, shrunk: 2 };
const TASKS: Threshold<usize> = Threshold { usual: 32, shrunk: 3 };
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

/// Says which position a search should stop at.
type Stop<'s, S> = dyn Fn(&S) -> bool + Sync + 's;

/// It is lent its space for each layer, so that it can be paused and can go on in a reduced one.
pub struct Breadth<'a, S: State> {
    budget: &'a Budget,
    keep: Keep,
    seen: Seen<'a>,
    states: List<'a, S>,
    parents: List<'a, u32>,
    /// How each position of the deepest layer was reached, if the space tells; and the same for the layer before.
    arrivals: List<'a, Arrival>,
    parents_arrivals: List<'a, Arrival>,
    /// Whether the space is asked to leave out children, which costs an arrival for each of the rest.
    skips: bool,
    /// That is looked at again once this many positions have been met.
    review_after: usize,
    /// Where the deepest layer starts in `states`, and the one before it.
    layer_start: usize,
    parents_start: usize,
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

    /// Every position met, by id. Not for `Keep::LastLayer`.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// How many of the positions expanded are no goal and have no move.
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
            batch.states.extend_from_slice(states);
            self.seen.keep_held(space, &mut batch, &self.states);
            batch.copy_kept(states, &mut met);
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
        (self.parents_start, self.layer_start) = (layer.start, layer.end);
        if self.keep != Keep::LastLayer {
            self.layer_ends.push(layer.end)?;
        }
        self.depth += 1;
        std::mem::swap(&mut self.arrivals, &mut self.parents_arrivals);
        self.arrivals.truncate(0);
        let round = self.budget.threshold(TASK) * self.budget.threshold(TASKS);
        if let Some(pool) = (layer.len() > round).then(|| self.budget.pool()).flatten() {
            return pool.install(|| self.advance_on_all_threads(space, layer, stop));
        }
        let (mut batch, mut places) = (std::mem::take(&mut self.batch), 0..layer.len());
        while !places.is_empty() {
            self.parents(space, layer.start, &self.states[layer.clone()], &self.parents_arrivals).fill(
                &mut places,
                &mut batch,
                meter,
            )?;
            if let Some(stopped) = self.admit(space, &mut batch, stop)? {
                return Ok(Some(stopped));
            }
        }
        self.batch = batch;
        Ok(None)
    }

    /// One thread admits each round's children, in order, while the others make the next round's.
    fn advance_on_all_threads(
        &mut self,
        space: &Shared<S>,
        layer: Range<Id>,
        stop: &Stop<S>,
    ) -> Result<Option<Id>, Limit> {
        let (budget, heap_bytes) = (self.budget, space.heap_bytes());
        let (task, tasks) = (budget.threshold(TASK), budget.threshold(TASKS));
        let batches = || (0..tasks).map(|_| (Batch::default(), budget.no_charge())).collect::<Vec<_>>();
        let (mut made, mut making) = (batches(), batches());
        for first in (0..layer.len() + task * tasks).step_by(task * tasks) {
            let round = first.min(layer.len())..layer.len().min(first + task * tasks);
            // The lists move as they grow, so the makers get copies.
            let states = self.states[layer.start..][round.clone()].to_vec();
            let arrivals = self.parents_arrivals.get(round.clone()).unwrap_or_default().to_vec();
            let parents = self.parents(space, layer.start + round.start, &states, &arrivals);
            let make = |(first, (batch, charge)): (usize, &mut (Batch<S>, Charge))| {
                let (mut places, mut meter) = (first..states.len().min(first + task), budget.meter());
                while !places.is_empty() {
                    let before = batch.bytes(heap_bytes);
                    parents.fill(&mut places, batch, &mut meter)?;
                    charge.add(batch.bytes(heap_bytes) - before)?;
                }
                Ok(())
            };
            let (stopped, next) = rayon::join(
                || made.iter_mut().find_map(|(batch, _)| self.admit(space, batch, stop).transpose()).transpose(),
                || budget.share((0..states.len()).step_by(task).zip(&mut making).collect(), true, make),
            );
            if let Some(stopped) = stopped? {
                return Ok(Some(stopped));
            }
            next?;
            std::mem::swap(&mut made, &mut making);
        }
        Ok(None)
    }

    fn parents<'p>(
        &self,
        space: &'p Shared<'p, S>,
        first: Id,
        states: &'p [S],
        arrivals: &'p [Arrival],
    ) -> Parents<'p, S> {
        let manner = match (self.skips, self.seen.is_direct()) {
            (true, _) => Manner::Skipping,
            (false, true) => Manner::InRuns,
            (false, false) => Manner::Plain,
        };
        Parents {
            space,
            states,
            arrivals,
            first: (self.keep == Keep::Paths).then_some(first),
            manner,
            tuning: self.budget.tuning(),
        }
    }

    /// Stops skipping for good if a sample of the layer shows that it leaves out few children.
    fn review_skipping(&mut self, space: &Shared<S>) {
        if !self.skips || self.met < self.review_after {
            return;
        }
        self.review_after *= 4;
        let (mut all, mut kept, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
        for (state, &arrival) in self.layer().iter().zip(&*self.arrivals).step_by(1 + self.layer().len() / SAMPLE) {
            space.children(state, &mut all);
            space.new_children(state, arrival, &mut kept, &mut arrivals);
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
        if forgets { self.seen.keep_only(space, &self.states, end - recalled..end, width) } else { Ok(()) }
    }

    /// Adds the children that are new to the list, and gives the first that `stop` wants.
    #[inline]
    fn admit(&mut self, space: &Shared<S>, batch: &mut Batch<S>, stop: &Stop<S>) -> Result<Option<Id>, Limit> {
        let (first, most) = (self.states.len(), self.states.len() + batch.states.len());
        u32::try_from(most).or(Err(Limit::Memory))?;
        let states = self.states.reserve(batch.states.len())?;
        self.seen.admit(space, batch, states)?;
        batch.copy_kept(&batch.parents, self.parents.reserve(batch.parents.len())?);
        batch.copy_kept(&batch.arrivals, self.arrivals.reserve(batch.arrivals.len())?);
        self.dead_ends += std::mem::take(&mut batch.dead_ends);
        batch.clear();
        Ok(states[first..].iter().position(stop).map(|offset| first + offset))
    }
}
