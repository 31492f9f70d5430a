//! `maximize` and `minimize`: the scores of packed positions, and the spaces whose goals are those that score enough.

use std::sync::Arc;

use super::view::View;
use crate::model::{AtGoal, Objective, Range};
use crate::search::Space;
use crate::successors::{Moves, Packed};

/// A score as [`Objective::loss`] gives it: the less the better.
pub type Loss = i128;

type Score<'t, S> = dyn Fn(&S) -> Option<i64> + Send + Sync + 't;

#[derive(Clone)]
pub struct Scorer<'t, S: Packed> {
    score: Arc<Score<'t, S>>,
    pub objective: &'t Objective,
    /// No position loses less, whatever its cells hold.
    pub ideal: Loss,
}

impl<'t, S: Packed> Scorer<'t, S> {
    pub fn new(view: &View<'t, S>) -> Self {
        let objective = view.task.model.objective().expect("only a puzzle with an objective is scored");
        let range = objective.term.range(&|cell| Range::of_domain(&view.task.table.layout[cell].values));
        let (least, most) = range.numbers.unwrap_or_default();
        let best = if objective.maximize { most } else { least };
        let ideal = objective.loss(best.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        Self { score: Arc::new(view.generator.number(&objective.term)), objective, ideal }
    }

    pub fn score(&self, state: &S) -> Option<i64> {
        (self.score)(state)
    }

    pub fn loss(&self, state: &S) -> Option<Loss> {
        self.score(state).map(|score| self.objective.loss(score))
    }

    /// The moves, which go on past goals, with only those goals that lose less than `bar`.
    pub fn space(&self, view: &View<'t, S>, bar: Loss) -> Beating<'t, S> {
        Beating { moves: view.generator.moves(AtGoal::PlayOn, view.task.budget), scorer: self.clone(), bar }
    }
}

pub struct Beating<'t, S: Packed> {
    moves: Moves<'t, S>,
    scorer: Scorer<'t, S>,
    bar: Loss,
}

impl<S: Packed> Space for Beating<'_, S> {
    type State = S;

    fn successors(&self, state: &S, each: &mut dyn FnMut(S, u64)) {
        self.moves.successors(state, each);
    }

    fn is_goal(&self, state: &S) -> bool {
        self.moves.is_goal(state) && self.scorer.loss(state).is_some_and(|loss| loss < self.bar)
    }

    fn heap_bytes(&self) -> usize {
        self.moves.heap_bytes()
    }
}
