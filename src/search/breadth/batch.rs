//! Children on their way into a breadth-first search.

use crate::search::Arrival;

/// Children, each with its hash or rank, and with its parent's id and its arrival where those are kept.
pub struct Batch<S> {
    pub states: Vec<S>,
    pub keys: Vec<u64>,
    pub parents: Vec<u32>,
    pub arrivals: Vec<Arrival>,
    /// The places of the children that are still of interest.
    pub kept: Vec<usize>,
}

impl<S> Default for Batch<S> {
    fn default() -> Self {
        Self { states: Vec::new(), keys: Vec::new(), parents: Vec::new(), arrivals: Vec::new(), kept: Vec::new() }
    }
}

impl<S> Batch<S> {
    pub fn clear(&mut self) {
        self.states.clear();
        self.keys.clear();
        self.parents.clear();
        self.arrivals.clear();
    }

    /// Keeps the children that pass a test. Its result is as good as random, so this has no branch on it.
    #[inline(always)]
    pub fn keep(&mut self, mut passes: impl FnMut(&S, u64) -> bool) {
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
    pub fn copy_kept<T: Clone>(&self, from: &[T], to: &mut Vec<T>) {
        if !from.is_empty() {
            to.extend(self.kept.iter().map(|&place| from[place].clone()));
        }
    }
}
