//! `[search] estimate` as a heuristic. It may be too high, so a search that reads it proves no bound.

use super::Search;
use super::task::Task;
use super::view::View;
use crate::model::Term;
use crate::search::Distance;
use crate::successors::Packed;

impl<'t> Task<'t> {
    /// The spec's own estimate, if the query names a search that takes it.
    pub fn estimate(&self) -> Option<&'t Term> {
        self.model.estimate.as_ref().filter(|_| matches!(self.query.search(), Some(Search::Astar | Search::Ida)))
    }
}

impl<'t, S: Packed> View<'t, S> {
    /// The estimate as a distance. It calls no position dead.
    pub fn estimator(&self) -> Option<impl Fn(&S) -> Option<Distance> + Sync + use<'t, S>> {
        let (task, generator) = (self.task, self.generator);
        let (estimate, layout) = (task.estimate()?, &task.table.layout);
        // A guess at the moves breaks ties toward the goal. Under a bound on moves it would cut positions off.
        let guesses_moves = task.compiled.has_equal_costs && task.query.max_moves().is_none();
        let move_cost = if guesses_moves { task.compiled.least_cost } else { 0 };
        Some(move |state: &S| {
            let number = generator.laid_out(state, |words| estimate.eval_number(&layout.reader(words)));
            let cost = number.unwrap_or(0).max(0).unsigned_abs();
            Some((cost.into(), cost.checked_div(move_cost).unwrap_or(0)))
        })
    }
}
