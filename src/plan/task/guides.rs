//! A task's guides, and the analyses that they are made of.

use super::Task;
use crate::guidance::{Conflicts, Guide, Unmet};
use crate::heuristic::{Heuristic, Runs};
use crate::runtime::{Fuel, Limit, memoised};

/// Some ten milliseconds at most, and far less for the usual goal.
const RUNS_FUEL: u64 = 1 << 24;

impl<'t> Task<'t> {
    /// The heuristic of stacks that are to be sorted, if the puzzle is such.
    pub fn runs(&self) -> Result<Option<&Runs>, Limit> {
        let make = || {
            let fuel = Fuel::new(RUNS_FUEL, self.budget);
            let runs = self.compiled.stacks().and_then(|stacks| Runs::of(stacks, self.table, &self.start, &fuel));
            fuel.limit().map(|()| runs)
        };
        Ok(memoised(&self.analyses.runs, make)?.as_ref())
    }

    /// The best guide that takes no more than a look at each transition.
    pub fn quick_guide(&'t self) -> Result<Guide<'t>, Limit> {
        Ok(self.runs()?.map_or_else(|| Guide::Unmet(self.unmet()), Guide::Runs))
    }

    /// The best guide that there is, which may take as long as [`Task::heuristics`].
    pub fn guide(&'t self) -> Result<Guide<'t>, Limit> {
        let heuristic = if self.runs()?.is_some() { None } else { self.guiding_heuristic()? };
        let Some(heuristic) = heuristic else { return self.quick_guide() };
        let conflicts = || {
            let one_at_a_time = self.heuristics()?.is_some_and(|all| all.abstraction().adds_up());
            let known = self.tokens()?.zip(self.table.goal.as_ref()).filter(|_| one_at_a_time);
            Ok(known.and_then(|(tokens, goal)| Conflicts::of(tokens, goal, &self.table.layout)))
        };
        Ok(Guide::Heuristic(heuristic, memoised(&self.analyses.conflicts, conflicts)?.as_ref(), self.unmet()))
    }

    /// The heuristic without databases, if it tells positions apart.
    pub fn guiding_heuristic(&self) -> Result<Option<&Heuristic>, Limit> {
        Ok(self.heuristics()?.map(|heuristics| heuristics.first()).filter(|heuristic| heuristic.mean() > 0.0))
    }

    fn unmet(&self) -> &Unmet {
        self.analyses.unmet.get_or_init(|| Unmet::of(self.table))
    }
}
