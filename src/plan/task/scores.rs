//! `maximize` and `minimize`: the scores of packed positions, and the spaces whose goals are those that score enough.

use super::view::View;
use crate::model::{AtGoal, CellId, Objective, Range, Reader, Value};
use crate::search::Space;
use crate::successors::{Generator, Moves, Packed};

/// A score as [`Objective::loss`] gives it: the less the better.
pub type Loss = i128;

#[derive(Clone)]
pub struct Scorer<'t, S: Packed> {
    generator: &'t Generator<S>,
    pub objective: &'t Objective,
    /// No position loses less, whatever its cells hold.
    pub ideal: Loss,
}

struct Scored<'a, S: Packed> {
    generator: &'a Generator<S>,
    state: &'a S,
    /// The position in the table's layout.
    words: &'a [u64],
}

impl<S: Packed> Reader for Scored<'_, S> {
    fn cell(&self, cell: CellId) -> Value {
        self.generator.table().layout.reader(self.words).cell(cell)
    }

    fn stuck(&self) -> bool {
        self.generator.is_stuck(self.state)
    }
}

impl<'t, S: Packed> Scorer<'t, S> {
    pub fn new(view: &View<'t, S>) -> Self {
        let objective = view.task.model.objective().expect("only a puzzle with an objective is scored");
        let range = objective.term.range(&|cell| Range::of_domain(&view.task.table.layout[cell].values));
        let (least, most) = range.numbers.unwrap_or_default();
        let best = if objective.maximize { most } else { least };
        let ideal = objective.loss(best.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        Self { generator: view.generator, objective, ideal }
    }

    pub fn score(&self, state: &S) -> Option<i64> {
        let generator = self.generator;
        generator.laid_out(state, |words| self.objective.term.eval_number(&Scored { generator, state, words }))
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
