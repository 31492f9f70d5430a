//! Children on their way into a breadth-first search.

use std::ops::Range;

use super::BATCH;
use super::keying::Keying;
use crate::runtime::{Limit, Meter, Threshold, Tuning};
use crate::search::hash_table::AHEAD;
use crate::search::{Children, Origin, Parents, Shared, State};

/// Positions that own memory come in smaller batches, since the allocator is quickest with what it has just freed.
const BATCH_ON_THE_HEAP: Threshold<usize> = Threshold { usual: 256, shrunk: 8 };
/// The most parents that are expanded together.
const LONGEST_RUN: usize = 512;

pub struct Batch<S> {
    pub children: Children<S>,
    /// Each child's hash or rank.
    pub keys: Vec<u64>,
    /// The places of the children that are still of interest.
    pub kept: Vec<usize>,
    /// Among the parents.
    pub dead_ends: u64,
    /// How many parents have lately had about a batch of children.
    run: usize,
}

impl<S> Default for Batch<S> {
    fn default() -> Self {
        Self { children: Children::default(), keys: Vec::new(), kept: Vec::new(), dead_ends: 0, run: 1 }
    }
}

impl<S: State> Batch<S> {
    pub fn clear(&mut self) {
        self.children.clear();
        self.keys.clear();
    }

    /// What its lists take, if each position owns so many bytes besides.
    pub fn bytes(&self, heap_bytes: usize) -> u64 {
        (self.children.states.capacity() * (size_of::<(S, Origin, [u64; 5])>() + heap_bytes)) as u64
    }

    /// Expands the first of these places among some parents, until it has grown by enough. It never looks at what has
    /// been met, so it can run beside the admitting.
    pub fn fill(
        &mut self,
        space: &Shared<S>,
        parents: &Parents<S>,
        places: &mut Range<usize>,
        meter: &mut Meter,
        tuning: Tuning,
    ) -> Result<(), Limit> {
        let size = tuning.of(if space.heap_bytes() > 0 { BATCH_ON_THE_HEAP } else { BATCH });
        let first = self.children.len();
        while self.children.len() < first + size && places.start < places.end {
            let (run, before) =
                (places.start..places.start + meter.take(self.run.min(places.len()))?, self.children.len());
            let some = Parents {
                states: &parents.states[run.clone()],
                arrivals: parents.arrivals.get(run.clone()).unwrap_or_default(),
                first: parents.first + run.start as u32,
                ..*parents
            };
            space.expand(&some, &mut self.children);
            let is_small = 2 * (self.children.len() - before) < size;
            self.run =
                if is_small { self.run.max(2 * run.len()).min(LONGEST_RUN) } else { (3 * run.len()).div_ceil(4) };
            places.start = run.end;
        }
        for parent in self.children.stuck.drain(..) {
            let state = &parents.states[(parent - parents.first) as usize];
            self.dead_ends += if space.is_goal(state) { 0 } else { space.weight(state) };
        }
        Ok(())
    }

    /// Keeps the children that pass a test of some store. `warm` is shown each key well before its turn, to start loading its memory.
    #[inline(always)]
    pub fn keep<T>(&mut self, mut store: T, warm: impl Fn(&T, u64), mut passes: impl FnMut(&mut T, u64) -> bool) {
        let keys = &self.keys[..];
        keys.iter().take(AHEAD).for_each(|&key| warm(&store, key));
        let results = keys.iter().enumerate().map(|(place, &key)| {
            if let Some(&later) = keys.get(place + AHEAD) {
                warm(&store, later);
            }
            passes(&mut store, key)
        });
        places_of(results, &mut self.kept);
    }

    pub fn find_keys(&mut self, space: &Shared<S>, keying: Keying) {
        keying.find_keys(space, &self.children.states, &mut self.keys);
    }

    pub fn kept_states(&self) -> impl ExactSizeIterator<Item = S> {
        self.kept.iter().map(|&place| self.children.states[place].clone())
    }

    pub fn kept_origins(&self) -> impl ExactSizeIterator<Item = Origin> {
        self.kept.iter().map(|&place| self.children.origins[place])
    }
}

/// Replaces a list by the places of the results that are true. They are as good as random, so it takes no branch on them.
#[inline(always)]
pub fn places_of(results: impl ExactSizeIterator<Item = bool>, places: &mut Vec<usize>) {
    places.resize(results.len(), 0);
    let (list, mut count) = (&mut places[..], 0);
    for (place, result) in results.enumerate() {
        list[count] = place;
        count += usize::from(result);
    }
    places.truncate(count);
}
