//! Stepping through a puzzle's positions by hand, on the plain interpreter.

use crate::model::{AtGoal, InstanceId, Metric, Position, Solution};
use crate::plan::Puzzle;
use crate::report::terminal::{Painter, Screen};
use crate::report::words::move_text;

/// A move, and where it leads. Under the `piece` metric it is a whole chain of steps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The move in words, such as `jump 3 1 0` or `pour large into small`.
    pub text: String,
    /// The position after it.
    pub position: Position,
    /// What it costs.
    pub cost: u64,
}

/// A position or solution given to these must come from the same puzzle, or they may panic.
impl Puzzle {
    /// The position that play begins from.
    pub fn start(&self) -> &Position {
        &self.model().start
    }

    /// Whether a position is a goal. In a puzzle without a goal, none is.
    pub fn is_goal(&self, position: &Position) -> bool {
        self.model().is_goal(position)
    }

    /// The legal moves, in instance order: one for each position that can come next.
    ///
    /// ```
    /// let teaser = puzzlespec::Spec::open("puzzles/teaser.toml")?.compile()?;
    /// let moves = teaser.moves(teaser.start());
    /// assert_eq!([&moves[0].text, &moves[1].text], ["jump 3 1 0", "jump 5 2 0"]);
    /// assert_eq!(teaser.value(&moves[0].position, "1").as_deref(), Some("empty"));
    /// # Ok::<(), puzzlespec::Diagnostics>(())
    /// ```
    pub fn moves(&self, position: &Position) -> Vec<Move> {
        let model = self.model();
        let worded = model.moves(position, AtGoal::Stop).into_iter().map(|legal| Move {
            text: move_text(model, position, &legal.steps),
            position: legal.position,
            cost: legal.cost,
        });
        worded.collect()
    }

    /// The moves of a solution, each made as it is asked for.
    pub fn replay<'a>(&'a self, solution: &'a Solution) -> impl Iterator<Item = Move> + 'a {
        let model = self.model();
        let mut before = solution.start().clone();
        solution.walk(model).map(move |mut chain| {
            let steps: Vec<InstanceId> = chain.iter().map(|step| step.instance).collect();
            let text = move_text(model, &before, &steps);
            let last = chain.pop().expect("a move has a step");
            before.clone_from(&last.position);
            Move { text, position: last.position, cost: if model.metric == Metric::Piece { 1 } else { last.cost } }
        })
    }

    /// What the cell with this name (`12`, `d4`, `small`, `disc[0]`) holds, as the spec would write it.
    pub fn value(&self, position: &Position, cell: &str) -> Option<String> {
        let model = self.model();
        let cell = model.cell_ids().find(|id| model.cells[id.index()].name == cell)?;
        let value = position.values()[cell.index()];
        Some(if model.is_empty(cell, value) { "empty".into() } else { model.value_name(value).into() })
    }

    /// A position as plain text, with the board in its own shape.
    pub fn draw(&self, position: &Position) -> String {
        Painter::new(self.model(), Screen::default()).position(position, None).join("\n")
    }
}
