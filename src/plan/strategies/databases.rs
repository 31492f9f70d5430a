//! Builds larger pattern databases for A* and IDA*, each time that the searches have earned them.

use super::prelude::*;
use crate::plan::task::heuristics::Heuristics;
use crate::runtime::Charge;

/// An entry takes about as long as five of the quickest nodes of IDA*, or one of the slowest.
const NODES_AN_ENTRY: Threshold<u64> = Threshold { usual: 3, shrunk: 1 };
/// Databases with more entries than this miss the cache, both as they are built and as they are read.
const CACHED_ENTRIES: u64 = 1 << 23;
const UNCACHED_PENALTY: u64 = 8;
/// No level has more, in all of its databases together.
const MOST_ENTRIES: Threshold<u64> = Threshold { usual: 1 << 34, shrunk: 1 << 12 };

pub struct Databases;

impl Strategy for Databases {
    fn name(&self) -> &'static str {
        "pattern databases"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search() || matches!(query.search(), Some(Search::Astar | Search::Ida))
    }

    fn setup(&self, task: &Task) -> Work {
        task.heuristic_setup()
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        if task.query.is_open_to_exact_search() {
            Declined::FixedLength.unless(task.fixed_length().is_none())?;
            Declined::NoHeuristic.unless(task.informative_heuristic()?.is_some())?;
        }
        Declined::NoHeuristic.unless(task.estimate().is_none())?;
        let heuristics = task.heuristics()?.ok_or(Declined::NoHeuristic)?;
        Declined::NoDatabases.unless(heuristics.next_entries().is_some())?;
        Ok(Box::new(Building { task, heuristics, charge: None, is_blocked: false }))
    }
}

struct Building<'t> {
    task: &'t Task<'t>,
    heuristics: &'t Heuristics,
    /// For the databases in use. It is why the run stays when it has no more to build.
    charge: Option<Charge<'t>>,
    /// Whether the next level has been found not to fit in memory.
    is_blocked: bool,
}

impl Building<'_> {
    /// The nodes that are still to be paid for the next level, if there is one.
    fn owed(&self) -> Option<u64> {
        let entries = self.heuristics.next_entries().filter(|_| !self.is_blocked)?;
        if entries > self.task.budget.threshold(MOST_ENTRIES) || self.task.outdoes(self.heuristics) {
            return None;
        }
        let penalty = if entries > CACHED_ENTRIES { UNCACHED_PENALTY } else { 1 };
        let credit = if self.task.is_repeatable() { 0 } else { self.heuristics.credit() };
        Some((entries * self.task.budget.threshold(NODES_AN_ENTRY) * penalty).saturating_sub(credit))
    }
}

impl Run for Building<'_> {
    fn name(&self) -> &'static str {
        "pattern databases"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::sure(self.owed().map_or(Work::MAX, |nodes| nodes.saturating_mul(self.task.costs.exchange_node)))
    }

    fn step(&mut self, _: Work, _: &mut Known) -> Result<Step, Limit> {
        let owed = self.owed().expect("it bids only for a level that there is");
        match self.heuristics.improve(self.task.budget) {
            Ok(charge) => {
                // Later cases have then earned what this one bought in advance.
                self.heuristics.add_credit(if self.task.is_repeatable() { 0 } else { owed });
                self.charge = Some(charge);
            }
            Err(Limit::Memory) => self.is_blocked = true,
            Err(limit) => return Err(limit),
        }
        Ok(Step::Paused)
    }
}
