//! What the terminal and the SVG agree on: where cells stand, how variables are grouped, and what colour things are.

pub mod geometry;
pub mod palette;
pub mod variables;

use std::ops::Range;

use crate::model::{Model, Position, Solution, Step, Value};

/// What each cell shows. `None` is a cell that a goal leaves free.
pub type View = Vec<Option<Value>>;

pub fn view(position: &Position) -> View {
    position.values().iter().copied().map(Some).collect()
}

/// The cells that the goal places, or `None` if it places none.
pub fn goal_view(model: &Model) -> Option<View> {
    let placed = &model.goal.as_ref()?.placed;
    let mut view = vec![None; model.cells.len()];
    for &(cell, value) in placed {
        view[cell.index()] = Some(value);
    }
    (!placed.is_empty()).then_some(view)
}

/// The moves, numbered from 1, to leave out of a solution of more than `most`, so that `kept` of them stay: two
/// thirds at its start and a third at its end.
pub fn left_out(moves: usize, most: usize, kept: usize) -> Range<usize> {
    if moves <= most { 0..0 } else { kept - kept / 3 + 1..moves - kept / 3 + 1 }
}

/// One move of a solution.
pub struct Move<'a> {
    /// From 1.
    pub number: usize,
    pub before: &'a Position,
    pub chain: &'a [Step],
    pub after: &'a Position,
}

/// Goes through a solution's moves. It lends each one, so that millions can be drawn without copying a position.
pub struct Moves<'a> {
    chains: Box<dyn Iterator<Item = Vec<Step>> + 'a>,
    number: usize,
    before: Position,
    chain: Vec<Step>,
}

impl<'a> Moves<'a> {
    pub fn of(model: &'a Model, solution: &'a Solution) -> Self {
        Self { chains: Box::new(solution.walk(model)), number: 0, before: solution.start().clone(), chain: Vec::new() }
    }

    pub fn next(&mut self) -> Option<Move<'_>> {
        if let Some(last) = self.chain.pop() {
            self.before = last.position;
        }
        self.chain = self.chains.next()?;
        self.number += 1;
        let after = &self.chain.last().expect("a move has a step").position;
        Some(Move { number: self.number, before: &self.before, chain: &self.chain, after })
    }
}
