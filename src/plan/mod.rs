//! Chooses the search that answers a question, runs it, and replays what it finds on the model.

mod answer;
mod question;

use std::ops::ControlFlow;

pub use answer::{Answer, Count, Exploration, Graph, Listed, Reason, Stats, Stopped, TraceStep, Verdict};
pub use question::{ExploreOptions, Search, SolveOptions};

use crate::model::{Model, Position, Solution};
use crate::search::Limits;

/// A puzzle compiled to tables, ready for questions.
pub struct Puzzle {
    model: Model,
}

/// What `show --table` prints: titled sections of aligned lines.
pub struct Section {
    pub title: String,
    /// Each line's columns.
    pub lines: Vec<Vec<String>>,
}

#[allow(unused_variables)]
impl Puzzle {
    pub(crate) fn compile(model: Model) -> Self {
        Self { model }
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    /// Looks for a solution.
    pub fn solve(&self, options: SolveOptions, limits: &Limits) -> Answer<Verdict> {
        self.solve_from(&self.model.start, options, limits)
    }

    /// Looks for a solution from a position that play has reached.
    pub fn solve_from(&self, start: &Position, options: SolveOptions, limits: &Limits) -> Answer<Verdict> {
        todo!()
    }

    /// Runs a textbook search (`Dfs`, `Bfs` or `Astar`), and hands over its lists for the first `steps` steps.
    pub fn trace(
        &self,
        options: SolveOptions,
        steps: usize,
        limits: &Limits,
        each: &mut dyn FnMut(TraceStep),
    ) -> Answer<Verdict> {
        todo!()
    }

    /// Hands over every best solution; or, given `max_moves`, every one within it that repeats no position.
    pub fn solutions(
        &self,
        max_moves: Option<u64>,
        limits: &Limits,
        each: &mut dyn FnMut(&Solution) -> ControlFlow<()>,
    ) -> Answer<Listed> {
        todo!()
    }

    /// Counts solutions without listing them.
    pub fn count(&self, limits: &Limits) -> Answer<Count> {
        todo!()
    }

    /// Visits every position that can be reached.
    pub fn explore(&self, options: ExploreOptions, limits: &Limits) -> Answer<Exploration> {
        todo!()
    }

    /// The graph of positions, or `None` if there are more than `most`.
    pub(crate) fn graph(&self, most: usize, limits: &Limits) -> Answer<Option<Graph>> {
        todo!()
    }

    /// The bit layout, the rows, and what the compiler found out.
    pub(crate) fn describe(&self, limits: &Limits) -> Vec<Section> {
        todo!()
    }
}
