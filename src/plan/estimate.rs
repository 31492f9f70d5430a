//! The spec's own `[search]`: `estimate` as a heuristic, the test of it, and `prefer`.
//!
//! An estimate may be too high, so a search that reads it proves no bound.

use super::Search;
use super::task::Task;
use super::view::{View, at_width, position};
use crate::model::{AtGoal, Cost, Position, Term};
use crate::runtime::{Limit, List};
use crate::search::{Distance, Predecessors, Preference, Space, retrograde};
use crate::successors::Packed;

/// How `[search] estimate` fares in every position that can be reached.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EstimateTest {
    /// A position that shows it is not admissible: one of the nearest to a goal.
    pub overestimate: Option<Overestimate>,
    /// A move that shows it is not consistent.
    pub plunge: Option<Plunge>,
}

impl EstimateTest {
    /// Whether it is never more than the cost of a best solution.
    pub fn is_admissible(&self) -> bool {
        self.overestimate.is_none()
    }

    /// Whether no move lowers it by more than the move costs.
    pub fn is_consistent(&self) -> bool {
        self.plunge.is_none()
    }
}

/// A position whose estimate is too high.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overestimate {
    /// The position.
    pub position: Position,
    /// Its estimate.
    pub estimate: u64,
    /// The cost of a best solution from it.
    pub cost: Cost,
}

/// A move that lowers the estimate by more than it costs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plunge {
    /// The position before it.
    pub position: Position,
    /// The estimate there.
    pub estimate: u64,
    /// The position after it.
    pub next: Position,
    /// The estimate there.
    pub next_estimate: u64,
    /// What the move costs.
    pub cost: u64,
}

impl<'t> Task<'t> {
    /// The spec's own estimate, if the query names a search that takes it.
    pub fn estimate(&self) -> Option<&'t Term> {
        let takes_it = matches!(self.query.search(), Some(Search::Astar | Search::Ida | Search::Greedy));
        self.model.estimate.as_ref().filter(|_| takes_it)
    }

    /// `None` if the spec has no estimate.
    pub fn test_estimate(&self) -> Result<Option<EstimateTest>, Limit> {
        let Some(estimate) = &self.model.estimate else { return Ok(None) };
        at_width!(leanest, self, |view| view.test(estimate)).map(Some)
    }
}

impl<'t, S: Packed> View<'t, S> {
    fn number(&self, term: &'t Term) -> impl Fn(&S) -> Option<i64> + Sync + use<'t, S> {
        let (layout, generator) = (&self.task.table.layout, self.generator);
        move |state| generator.laid_out(state, |words| term.eval_number(&layout.reader(words)))
    }

    /// It reads as 0 where it is negative or has no value.
    fn guess(&self, estimate: &'t Term) -> impl Fn(&S) -> u64 + Sync + use<'t, S> {
        let number = self.number(estimate);
        move |state| number(state).unwrap_or(0).max(0).unsigned_abs()
    }

    pub fn preference(&self) -> Option<Box<Preference<'t, S>>> {
        Some(Box::new(self.number(self.task.model.prefer.as_ref()?)))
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

    fn test(&self, estimate: &'t Term) -> Result<EstimateTest, Limit> {
        let (task, guess) = (self.task, self.guess(estimate));
        let (space, budget) = (self.generator.moves(AtGoal::PlayOn, task.budget), task.budget);
        let whole = Predecessors::of(&space, &[self.start()], AtGoal::PlayOn, u32::MAX as usize / 2, budget)?;
        let (states, graph) = whole.ok_or(Limit::Memory)?;
        let shown = |id: u32| position(&self.generator.unpack(&states[id as usize]), task.table, task.model);
        let mut guesses = List::new(budget);
        for (id, state) in states.iter().enumerate() {
            budget.poll_at(id)?;
            guesses.push(guess(state))?;
        }

        let (mut overestimate, mut plunge) = (None, None);
        retrograde(&graph, graph.goals.clone(), budget, &mut |&id, best| {
            let (estimate, cost) = (guesses[id as usize], best.distance.0);
            overestimate = (Cost::from(estimate) > cost).then(|| Overestimate { position: shown(id), estimate, cost });
            Ok(overestimate.is_none())
        })?;
        for (id, &next_estimate) in (0..).zip(guesses.iter()) {
            budget.poll_at(id as usize)?;
            graph.successors(&id, &mut |parent, cost| {
                let estimate = guesses[parent as usize];
                if estimate > cost.saturating_add(next_estimate) && plunge.is_none() {
                    plunge = Some(Plunge { position: shown(parent), estimate, next: shown(id), next_estimate, cost });
                }
            });
        }
        Ok(EstimateTest { overestimate, plunge })
    }
}
