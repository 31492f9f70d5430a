//! What the terminal and the SVG agree on: where cells stand, how variables are grouped, and what colour things are.

pub mod geometry;
pub mod palette;
pub mod shelves;

use std::io;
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
    placed.iter().for_each(|&(cell, value)| view[cell.index()] = Some(value));
    (!placed.is_empty()).then_some(view)
}

/// The moves, numbered from 1, to leave out of a solution of more than `most`, so that `kept` of them stay: two
/// thirds at its start and a third at its end.
pub fn left_out(moves: usize, most: usize, kept: usize) -> Range<usize> {
    if moves <= most { 0..0 } else { kept - kept / 3 + 1..moves - kept / 3 + 1 }
}

/// Hands over each move's number, the position before it, and its steps.
pub fn replay(
    model: &Model,
    solution: &Solution,
    mut each: impl FnMut(usize, &Position, &[Step]) -> io::Result<()>,
) -> io::Result<()> {
    let mut before = solution.start().clone();
    for (place, mut chain) in solution.walk(model).enumerate() {
        each(place + 1, &before, &chain)?;
        before = chain.pop().expect("a move has a step").position;
    }
    Ok(())
}

/// The position that a move leads to.
pub fn end(chain: &[Step]) -> &Position {
    &chain.last().expect("a move has a step").position
}
