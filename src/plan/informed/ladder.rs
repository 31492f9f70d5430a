//! Buys stronger estimates as a search earns them, and shares them between the cases of one puzzle.
//!
//! The process remembers its last few studies, each with the tables built from it and the nodes spent with it. So a
//! hundred starts of one puzzle pay for one set of tables, and together earn better ones than any would alone.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, TryLockError};
use std::time::Duration;

use crate::analysis::Tokens;
use crate::heuristic::{Abstraction, Heuristic};
use crate::runtime::{Budget, Charge, Limit};
use crate::table::Table;

/// The most studies remembered, and the most bytes that the tables of all but the latest may take.
const MOST_SHELVES: usize = 4;
const MOST_IDLE_BYTES: u64 = 64 << 20;
/// Tables are bought once the search has spent this many nodes for each of their entries. An entry takes about as
/// long as five of the quickest nodes, or one of the slowest.
const NODES_FOR_AN_ENTRY: u64 = if cfg!(test) { 1 } else { 3 };

/// Tables with more entries than this miss the cache, both as they are built and as they are read.
const CACHED_ENTRIES: u64 = 1 << 23;
const UNCACHED_PENALTY: u64 = 8;

/// The latest first.
static SHELVES: Mutex<Vec<Arc<Shelf>>> = Mutex::new(Vec::new());

struct Shelf {
    study: Abstraction,
    /// By rung, as far as they have been built. Held while one is built.
    estimates: Mutex<Vec<Arc<Heuristic>>>,
    bytes: AtomicU64,
    nodes: AtomicU64,
}

impl Shelf {
    fn has_rules_of(&self, table: &Table) -> bool {
        let (Table { layout, start: _, transitions, goal, forbids, metric, .. }, own) = (table, &self.study.table);
        (goal, metric, layout, forbids, transitions)
            == (&own.goal, &own.metric, &own.layout, &own.forbids, &own.transitions)
    }

    /// Builds the rungs up to this one, or waits for whoever is building them.
    fn estimate(&self, rung: usize, budget: &Budget) -> Result<Arc<Heuristic>, Limit> {
        let mut estimates = loop {
            match self.estimates.try_lock() {
                Ok(estimates) => break estimates,
                Err(TryLockError::Poisoned(poisoned)) => break poisoned.into_inner(),
                Err(TryLockError::WouldBlock) => budget.poll().map(|_| std::thread::sleep(Duration::from_millis(1)))?,
            }
        };
        while estimates.len() <= rung {
            // Tables that a limit cut short must be earned again, or every later case would stop at them too.
            let estimate =
                self.study.heuristic(estimates.len(), budget).inspect_err(|_| self.nodes.store(0, Relaxed))?;
            self.bytes.fetch_add(estimate.bytes(), Relaxed);
            estimates.push(Arc::new(estimate));
        }
        Ok(estimates[rung].clone())
    }
}

/// Puts a shelf first, or the one that is already there for its table, and forgets what is too much.
fn shelve(table: &Table, census: &[usize], new: Option<Shelf>) -> Option<Arc<Shelf>> {
    let mut shelves = SHELVES.lock().unwrap_or_else(PoisonError::into_inner);
    let fits = |shelf: &Arc<Shelf>| shelf.has_rules_of(table) && census == shelf.study.tokens().census();
    let known = shelves.iter().position(fits).map(|place| shelves.remove(place));
    let shelf = known.or(new.map(Arc::new))?;
    let mut idle = 0;
    shelves.truncate(MOST_SHELVES - 1);
    shelves.retain(|shelf| {
        idle += shelf.bytes.load(Relaxed);
        idle <= MOST_IDLE_BYTES
    });
    shelves.insert(0, shelf.clone());
    Some(shelf)
}

/// One question's hold on a study, at one rung.
pub struct Ladder<'a> {
    shelf: Arc<Shelf>,
    rung: usize,
    estimate: Arc<Heuristic>,
    _charge: Charge<'a>,
    /// Whether the next rung has been found not to fit in memory.
    is_blocked: bool,
    /// The question's nodes that the shelf has been credited with.
    credited: u64,
    budget: &'a Budget,
}

impl<'a> Ladder<'a> {
    /// Whether an earlier case with these rules has bought tables.
    pub fn is_shelved(table: &Table) -> bool {
        let shelves = SHELVES.lock().unwrap_or_else(PoisonError::into_inner);
        shelves.iter().any(|shelf| shelf.bytes.load(Relaxed) > 0 && shelf.has_rules_of(table))
    }

    /// At rung 0. `None` if the table cannot be studied.
    pub fn new(table: &Table, tokens: Tokens, budget: &'a Budget) -> Result<Option<Self>, Limit> {
        let census = tokens.census();
        let mut shelf = shelve(table, &census, None);
        if shelf.is_none()
            && let Some(study) = budget.trial(u64::MAX, || Abstraction::new(table, tokens, budget))?.flatten()
        {
            let new = Shelf { study, estimates: Mutex::default(), bytes: 0.into(), nodes: 0.into() };
            shelf = shelve(table, &census, Some(new));
        }
        let Some(shelf) = shelf else { return Ok(None) };
        let (estimate, _charge) = (shelf.estimate(0, budget)?, budget.no_charge());
        Ok(Some(Self { shelf, rung: 0, estimate, _charge, is_blocked: false, credited: 0, budget }))
    }

    pub fn study(&self) -> &Abstraction {
        &self.shelf.study
    }

    pub fn estimate(&self) -> &Arc<Heuristic> {
        &self.estimate
    }

    /// The nodes that pay for the next rung, if there is one.
    pub fn price(&self) -> Option<u64> {
        let entries = self.study().entries(self.rung + 1).filter(|_| !self.is_blocked)?;
        Some(entries * NODES_FOR_AN_ENTRY * if entries > CACHED_ENTRIES { UNCACHED_PENALTY } else { 1 })
    }

    /// Goes up one rung, which must exist, if memory allows.
    pub fn climb(&mut self) -> Result<(), Limit> {
        let next = self.budget.trial(u64::MAX, || {
            let estimate = self.shelf.estimate(self.rung + 1, self.budget)?;
            Ok((self.budget.charge(estimate.bytes())?, estimate))
        })?;
        match next {
            Some((charge, estimate)) => (self.rung, self.estimate, self._charge) = (self.rung + 1, estimate, charge),
            None => self.is_blocked = true,
        }
        Ok(())
    }

    /// Climbs as far as the nodes of every case so far will pay, with those about to be spent. Gives whether it did.
    /// The rung then depends on what ran before, so the caller's answer must not depend on the estimate.
    pub fn climb_as_earned(&mut self, upcoming: u64) -> Result<bool, Limit> {
        let (earned, before) = (self.credit(), self.rung);
        while let Some(price) = self.price().filter(|&price| price <= earned + upcoming.min(earned)) {
            // Later cases have then earned what this one bought in advance.
            self.shelf.nodes.fetch_max(price, Relaxed);
            self.climb()?;
        }
        Ok(self.rung > before)
    }

    fn credit(&mut self) -> u64 {
        let spent = self.budget.expanded();
        let new = spent.saturating_sub(std::mem::replace(&mut self.credited, spent));
        self.shelf.nodes.fetch_add(new, Relaxed) + new
    }
}

impl Drop for Ladder<'_> {
    fn drop(&mut self) {
        self.credit();
    }
}
