//! Tests whether the spec's own estimate is admissible and consistent, on every position that can be reached.

use super::Question;
use crate::model::{AtGoal, Cost, Position, Term};
use crate::plan::task::view::{View, at_width, position};
use crate::runtime::{Limit, List};
use crate::search::{Predecessors, Space, retrograde};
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

/// `None` if the spec has no estimate.
pub fn test(question: &mut Question) -> Result<Option<EstimateTest>, Limit> {
    let task = &question.task;
    let Some(estimate) = &task.model.estimate else { return Ok(None) };
    at_width!(leanest, task, |view| test_positions(&view, estimate)).map(Some)
}

fn test_positions<'t, S: Packed>(view: &View<'t, S>, estimate: &'t Term) -> Result<EstimateTest, Limit> {
    let (task, guess) = (view.task, view.guess(estimate));
    let (space, budget) = (view.generator.moves(AtGoal::PlayOn, task.budget), task.budget);
    let whole = Predecessors::of(&space, &[view.start()], AtGoal::PlayOn, u32::MAX as usize / 2, budget)?;
    let (states, graph) = whole.ok_or(Limit::Memory)?;
    let shown = |id: u32| position(&view.generator.unpack(&states[id as usize]), task.table, task.model);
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
