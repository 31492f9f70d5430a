//! The spec's own `[search]`: `estimate` as a heuristic, and `prefer`.
//!
//! An estimate may be too high, so a search that reads it proves no bound.

use super::Task;
use super::view::View;
use crate::model::Term;
use crate::plan::Search;
use crate::search::{Distance, Preference};
use crate::successors::Packed;

impl<'t> Task<'t> {
    /// The spec's own estimate, if the query names a search that takes it.
    pub fn estimate(&self) -> Option<&'t Term> {
        let takes_it = matches!(self.query.search(), Some(Search::Astar | Search::Ida | Search::Greedy));
        self.model.estimate.as_ref().filter(|_| takes_it)
    }
}

impl<'t, S: Packed> View<'t, S> {
    /// It reads as 0 where it is negative or has no value.
    pub fn guess(&self, estimate: &'t Term) -> impl Fn(&S) -> u64 + Sync + use<'t, S> {
        let number = self.generator.number(estimate);
        move |state| number(state).unwrap_or(0).max(0).unsigned_abs()
    }

    pub fn preference(&self) -> Option<Box<Preference<'t, S>>> {
        Some(Box::new(self.generator.number(self.task.model.prefer.as_ref()?)))
    }

    /// The estimate as a distance. It calls no position dead.
    pub fn estimator(&self) -> Option<impl Fn(&S) -> Option<Distance> + Sync + use<'t, S>> {
        let (task, guess) = (self.task, self.guess(self.task.estimate()?));
        // A guess at the moves breaks ties toward the goal. Under a bound on moves it would cut positions off.
        let guesses_moves = task.compiled.has_equal_costs && task.query.max_moves().is_none();
        let move_cost = if guesses_moves { task.compiled.least_cost } else { 0 };
        Some(move |state: &S| {
            let cost = guess(state);
            Some((cost.into(), cost.checked_div(move_cost).unwrap_or(0)))
        })
    }
}
