//! One question's heuristics: the cheapest at first, and a level more each time that pattern databases are built.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use crate::heuristic::{Abstraction, Cached, Heuristic};
use crate::runtime::{Budget, Charge, Limit};

pub struct Heuristics {
    cached: Arc<Cached>,
    /// A run may still be reading an earlier level, so each stays where it is.
    levels: Vec<OnceLock<Arc<Heuristic>>>,
    level: Cell<usize>,
}

impl Heuristics {
    pub fn new(cached: Arc<Cached>, budget: &Budget) -> Result<Self, Limit> {
        let higher = (1..).map_while(|level| cached.abstraction.entries(level)).map(|_| OnceLock::new());
        let levels = std::iter::once(cached.heuristic(0, budget)?.into()).chain(higher).collect();
        Ok(Self { cached, levels, level: 0.into() })
    }

    pub fn abstraction(&self) -> &Abstraction {
        &self.cached.abstraction
    }

    pub fn level(&self) -> usize {
        self.level.get()
    }

    /// The one with no pattern databases.
    pub fn first(&self) -> &Heuristic {
        self.levels[0].get().expect("it is built with the rest")
    }

    pub fn best(&self) -> &Heuristic {
        self.levels[self.level()].get().expect("the current level is built")
    }

    /// The entries of the next level's databases, if there is one.
    pub fn next_entries(&self) -> Option<u64> {
        self.abstraction().entries(self.level() + 1)
    }

    /// Goes up one level, and gives the charge for its memory.
    pub fn improve<'b>(&self, budget: &'b Budget) -> Result<Charge<'b>, Limit> {
        let level = self.level() + 1;
        let heuristic = self.cached.heuristic(level, budget)?;
        let charge = budget.charge(heuristic.bytes())?;
        self.levels[level].get_or_init(|| heuristic);
        self.level.set(level);
        Ok(charge)
    }

    /// The nodes that other cases with the same rules have put toward the databases.
    pub fn credit(&self) -> u64 {
        self.cached.nodes.load(Relaxed)
    }

    pub fn add_credit(&self, nodes: u64) {
        self.cached.nodes.fetch_add(nodes, Relaxed);
    }
}
