//! Shares the databases between the cases of one puzzle, which together earn larger ones than any would alone.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::choice::Chooser;
use super::coloured::Coloured;
use super::heuristic::Heuristic;
use super::sequences::Sequences;
use super::symmetries::Symmetries;
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit};

/// It holds the latest puzzle.
#[derive(Default)]
pub struct Cache(Mutex<Option<Arc<Cached>>>);

pub struct Cached {
    pub puzzle: Coloured,
    pub(super) sequences: Sequences,
    chooser: Chooser,
    /// The best heuristic so far, and the highest price that has been offered for one. Locked while one is built.
    best: Mutex<(Arc<Heuristic>, u64)>,
    /// The nanoseconds that all cases' searches are thought to have taken.
    pub searched: AtomicU64,
}

impl Cache {
    pub fn is_empty(&self) -> bool {
        self.0.try_lock().is_ok_and(|latest| latest.is_none())
    }

    /// If the puzzle is new, `guesses` gives some permutations of its places that may be symmetries.
    pub fn get(
        &self,
        puzzle: Coloured,
        guesses: impl FnOnce() -> Result<Vec<Vec<u8>>, Limit>,
        budget: &Budget,
    ) -> Result<Arc<Cached>, Limit> {
        let mut latest = budget.lock(&self.0)?;
        if let Some(cached) = latest.as_ref().filter(|cached| cached.puzzle == puzzle) {
            return Ok(cached.clone());
        }
        let chooser = Chooser::new(&puzzle, Symmetries::of(&puzzle, &guesses()?, budget)?);
        let sequences = Sequences::of(&puzzle, budget.tuning());
        let cached = Cached { puzzle, sequences, chooser, best: Mutex::default(), searched: 0.into() };
        Ok(latest.insert(Arc::new(cached)).clone())
    }
}

impl Cached {
    /// The best heuristic, and the highest price offered so far, once this one has been.
    pub fn heuristic(&self, price: u64, level: Level, budget: &Budget) -> Result<(Arc<Heuristic>, u64), Limit> {
        let mut best = budget.lock(&self.best)?;
        if best.1 < price {
            let improved = best.0.improved(&self.puzzle, &self.chooser, price, level, budget);
            // What a limit cut short must be earned again, or every later case would stop at it too.
            let improved = improved.inspect_err(|_| self.searched.store(0, Relaxed))?;
            *best = (improved.map_or_else(|| best.0.clone(), Arc::new), price);
        }
        Ok(best.clone())
    }
}
