//! Breadth-first search, a layer at a time, built for speed.
//!
//! One list is queue and closed list at once. Children are made in batches, so that their slots can be
//! prefetched. They enter the list in the order of their parents, then of the space, with any number of threads.

mod batch;
mod keying;
mod seen;
mod shards;
#[cfg(test)]
mod tests;
mod threads;

use self::batch::Batch;
use self::keying::Keying;
use self::seen::Seen;
use self::threads::Round;
use super::index::{self, Id};
use super::{Arrival, Children, Parents, Shared, State};
use crate::runtime::{Budget, Limit, List, Meter, Threshold};

/// Children in one batch: enough to hide memory's latency, few enough to stay in a near cache.
const BATCH: Threshold<usize> = Threshold { usual: 2048, shrunk: 8 };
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

/// At which new position a search leaves its layer unfinished.
#[derive(Clone, Copy)]
pub enum Stop {
    Never,
    AtGoal,
    AtAny,
}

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
    /// Kept between layers for its memory, and boxed because a narrow layer takes less time than moving it would.
    batch: Option<Box<Batch<S>>>,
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
            batch: None,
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
            batch.find_keys(space, self.seen.keying);
            self.seen.keep_held(&mut batch, &self.states);
            met.extend(batch.kept_states());
            batch.clear();
        }
        met
    }

    /// For `Keep::Paths`: the positions from a start to this one.
    pub fn path(&self, last: Id) -> Vec<S> {
        index::lineage(last, |id| self.parents[id] as Id).map(|id| self.states[id].clone()).collect()
    }

    /// Makes the next layer. If it stops at a position, it gives that one's id.
    pub fn advance(&mut self, space: &Shared<S>, meter: &mut Meter, stop: Stop) -> Result<Option<Id>, Limit> {
        self.met += self.layer().len();
        if let Some(ranking) = space.ranking() {
            self.seen.choose_store(ranking.bits())?;
        }
        self.review_skipping(space);
        let layer = self.layer_start..self.states.len();
        (self.parents_start, self.parents_width, self.layer_start) = (layer.start, layer.len(), layer.end);
        if self.keep != Keep::LastLayer {
            self.layer_ends.push(layer.end)?;
        }
        self.depth += 1;
        std::mem::swap(&mut self.arrivals, &mut self.parents_arrivals);
        self.arrivals.truncate(0);
        if let Some(round) = Round::for_layer(layer.len(), self.seen.keying, self.budget) {
            return round.pool.install(|| self.advance_on_all_threads(space, layer, &round, stop));
        }
        let (mut places, mut batch) = (0..layer.len(), self.batch.take().unwrap_or_default());
        while !places.is_empty() {
            let parents = Parents {
                states: &self.states[layer.clone()],
                arrivals: if self.skips { &self.parents_arrivals } else { &[] },
                first: layer.start as u32,
                lists_stuck: self.keep == Keep::LastLayer,
            };
            batch.fill(space, &parents, &mut places, meter, self.budget.tuning())?;
            batch.find_keys(space, self.seen.keying);
            let first = self.states.len();
            self.admit(&mut batch)?;
            if let Some(stopped) = self.stopping_place(space, first, stop) {
                return Ok(Some(stopped));
            }
        }
        self.batch = Some(batch);
        Ok(None)
    }

    /// Adds a batch's children that are new to the list. The batch must have its keys.
    fn admit(&mut self, batch: &mut Batch<S>) -> Result<(), Limit> {
        u32::try_from(self.states.len() + batch.keys.len()).or(Err(Limit::Memory))?;
        self.seen.admit(batch, self.states.reserve(batch.keys.len())?)?;
        self.note_origins(batch)
    }

    /// Adds where a batch's kept children came from to the lists that are in use, and clears it.
    fn note_origins(&mut self, batch: &mut Batch<S>) -> Result<(), Limit> {
        if self.keep == Keep::Paths {
            self.parents.reserve(batch.kept.len())?.extend(batch.kept_origins().map(|origin| origin.parent));
        }
        if self.skips {
            self.arrivals.reserve(batch.kept.len())?.extend(batch.kept_origins().map(|origin| origin.arrival));
        }
        self.dead_ends += std::mem::take(&mut batch.dead_ends);
        batch.clear();
        Ok(())
    }

    /// The position to stop at, if there is one from an id on.
    fn stopping_place(&self, space: &Shared<S>, first: Id, stop: Stop) -> Option<Id> {
        match stop {
            Stop::Never => None,
            Stop::AtGoal => space.goals_among(&self.states[first..]).first().map(|offset| first + offset),
            Stop::AtAny => (first < self.states.len()).then_some(first),
        }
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
        self.skips = 8 * kept.len() < 7 * all.len();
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
        if forgets || self.seen.keying != Keying::Numbered {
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
