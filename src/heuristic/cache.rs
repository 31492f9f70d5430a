//! Shares heuristics between the cases of one puzzle.
//!
//! The cache holds its last few abstractions, each with the pattern databases built from it and the nodes spent with
//! it. So a hundred starts of one puzzle pay for one set of databases, and together earn better ones than any would
//! alone.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Abstraction, ByPiece, Heuristic};
use crate::analysis::Tokens;
use crate::runtime::{Budget, Limit};
use crate::table::{Code, Table};

/// The most abstractions kept, and the most bytes that the databases of all but the latest may take.
const MOST_ENTRIES: usize = 4;
const MOST_IDLE_BYTES: u64 = 64 << 20;

/// The latest first.
#[derive(Default)]
pub struct Cache(Mutex<Vec<Arc<Cached>>>);

pub struct Cached {
    pub abstraction: Abstraction,
    /// By level, as far as they have been built. Locked while one is built.
    heuristics: Mutex<Vec<Arc<Heuristic>>>,
    bytes: AtomicU64,
    /// The nodes that questions with this abstraction have expanded, or have been spared by what they built.
    pub nodes: AtomicU64,
}

impl Cache {
    /// Whether an earlier case with these rules has built pattern databases.
    pub fn has_databases_for(&self, table: &Table) -> bool {
        self.entries().iter().any(|entry| entry.bytes.load(Relaxed) > 0 && entry.abstraction.has_rules_of(table))
    }

    /// `None` if the table has no abstraction.
    pub fn get(
        &self,
        table: &Table,
        tokens: &Tokens,
        start: &[Code],
        budget: &Budget,
    ) -> Result<Option<Arc<Cached>>, Limit> {
        let pieces = ByPiece::of(table, &tokens.flow, start).map(Arc::new);
        let fits = |entry: &Arc<Cached>| entry.abstraction.is_of(table, tokens, pieces.as_deref());
        let known = self.entries().iter().find(|entry| fits(entry)).cloned();
        let entry = match known {
            Some(entry) => entry,
            None => {
                let Some(abstraction) = Abstraction::new(table, tokens, pieces.clone(), budget)? else {
                    return Ok(None);
                };
                Arc::new(Cached { abstraction, heuristics: Mutex::default(), bytes: 0.into(), nodes: 0.into() })
            }
        };
        let mut entries = self.entries();
        // Another thread may have made the same meanwhile.
        let entry = entries.iter().position(fits).map_or(entry, |place| entries.remove(place));
        let mut idle = 0;
        entries.truncate(MOST_ENTRIES - 1);
        entries.retain(|entry| {
            idle += entry.bytes.load(Relaxed);
            idle <= MOST_IDLE_BYTES
        });
        entries.insert(0, entry.clone());
        Ok(Some(entry))
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Arc<Cached>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Cached {
    /// Builds the levels up to this one, or waits for whoever is building them.
    pub fn heuristic(&self, level: usize, budget: &Budget) -> Result<Arc<Heuristic>, Limit> {
        let mut heuristics = budget.lock(&self.heuristics)?;
        while heuristics.len() <= level {
            let built = self.abstraction.heuristic(heuristics.len(), budget);
            // What a limit cut short must be earned again, or every later case would stop at it too.
            let heuristic = built.inspect_err(|_| self.nodes.store(0, Relaxed))?;
            self.bytes.fetch_add(heuristic.bytes(), Relaxed);
            heuristics.push(Arc::new(heuristic));
        }
        Ok(heuristics[level].clone())
    }
}
