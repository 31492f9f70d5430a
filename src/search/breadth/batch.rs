//! Children on their way into a breadth-first search.

use crate::search::Arrival;

/// Tests between asking for a key's memory and reading it: about as long as that memory takes to come.
const AHEAD: usize = 48;

/// Children, each with its hash or rank, and with its parent's id and its arrival where those are kept.
pub struct Batch<S> {
    pub states: Vec<S>,
    pub keys: Vec<u64>,
    pub parents: Vec<u32>,
    pub arrivals: Vec<Arrival>,
    /// The places of the children that are still of interest.
    pub kept: Vec<usize>,
    /// Among the parents.
    pub dead_ends: u64,
}

impl<S> Default for Batch<S> {
    fn default() -> Self {
        Self {
            states: Vec::new(),
            keys: Vec::new(),
            parents: Vec::new(),
            arrivals: Vec::new(),
            kept: Vec::new(),
            dead_ends: 0,
        }
    }
}

impl<S> Batch<S> {
    pub fn clear(&mut self) {
        self.states.clear();
        self.keys.clear();
        self.parents.clear();
        self.arrivals.clear();
    }

    /// What its lists take, if each position owns so many bytes besides.
    pub fn bytes(&self, heap_bytes: usize) -> u64 {
        (self.states.capacity() * (size_of::<(S, u64, u32, Arrival, usize)>() + heap_bytes)) as u64
    }

    /// Keeps the children that pass a test of some store. Its result is as good as random, so this has no branch on it.
    /// `warm` is shown each key well before its turn, to start loading its memory.
    #[inline(always)]
    pub fn keep<T>(&mut self, mut store: T, warm: impl Fn(&T, u64), mut passes: impl FnMut(&mut T, &S, u64) -> bool) {
        self.kept.resize(self.states.len(), 0);
        let (kept, keys, mut count) = (&mut self.kept[..], &self.keys[..], 0);
        for &key in keys.iter().take(AHEAD) {
            warm(&store, key);
        }
        for (place, (state, &key)) in self.states.iter().zip(keys).enumerate() {
            if let Some(&later) = keys.get(place + AHEAD) {
                warm(&store, later);
            }
            kept[count] = place;
            count += usize::from(passes(&mut store, state, key));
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
