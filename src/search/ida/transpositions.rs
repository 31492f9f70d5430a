//! Remembers the positions that IDA* met last, so that it follows few second ways to one.
//!
//! Sound: a way is dropped only for one that is no longer and no dearer. If that is also no better, it has the same
//! depth and so came earlier in the space's order. No part of the first best solution is such a way.

use super::{Branch, Tree};
use crate::runtime::{Budget, Limit, List, Threshold};
use crate::search::hash_table::hash;

const FEWEST: Threshold<usize> = Threshold { usual: 1 << 8, shrunk: 4 };
/// Most second ways are short detours, which a table that stays in the cache catches.
const CACHED: usize = 1 << 13;
/// Where it drops one child in this many, routes meet so often that a larger table is worth its misses.
const OFTEN: usize = 5;
const MOST: usize = 1 << 22;

pub struct TranspositionTable<'a, T: Tree> {
    /// By hash, the last position with the way to it.
    entries: List<'a, (T::Position, T::Cost, u32)>,
    /// The children kept and dropped since it last grew.
    kept: usize,
    dropped: usize,
    budget: &'a Budget,
}

impl<'a, T: Tree> TranspositionTable<'a, T> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { entries: List::new(budget), kept: 0, dropped: 0, budget }
    }

    /// Drops the children, all `moves` deep, to which it knows as good a way.
    pub fn sift(&mut self, tree: &T, children: &mut Vec<Branch<T::Node>>, moves: u32) -> Result<(), Limit> {
        let Some((first, _)) = children.first() else { return Ok(()) };
        let len = self.entries.len();
        if self.kept >= len && (len < CACHED || len < MOST && OFTEN * self.dropped > self.kept + self.dropped) {
            let (position, cost) = T::way(first);
            let (mut entries, len) =
                (List::owning(tree.heap_bytes(), self.budget), self.budget.threshold(FEWEST).max(4 * len));
            match entries.reserve(len) {
                Ok(room) => room.resize(len, (position.clone(), cost, u32::MAX)),
                Err(limit) if self.entries.is_empty() => return Err(limit),
                Err(_) => std::mem::swap(&mut entries, &mut self.entries),
            }
            (self.entries, self.kept, self.dropped) = (entries, 0, 0);
        }
        let (entries, before) = (&mut *self.entries, children.len());
        children.retain(|(node, _)| {
            let (position, cost) = T::way(node);
            let entry = &mut entries[hash(position) as usize & (entries.len() - 1)];
            let is_known = entry.0 == *position && entry.1 <= cost && entry.2 <= moves;
            if !is_known {
                *entry = (position.clone(), cost, moves);
            }
            !is_known
        });
        (self.kept, self.dropped) = (self.kept + children.len(), self.dropped + before - children.len());
        Ok(())
    }
}
