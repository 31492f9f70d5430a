//! Tells the pieces that a puzzle gives from those that its solver fills in.

use crate::model::{Board, CellId, Instance, Model, Reader, Term};

/// Whether every move and rule writes only the board cells that it finds empty, as in a sudoku.
pub fn is_filled_in(model: &Model, board: &Board) -> bool {
    let fills = |instance: &Instance| {
        let is_found_empty = |cell: CellId| {
            let mut conditions = instance.guard.conjuncts().iter().flat_map(Term::conjuncts);
            conditions.any(|condition| condition.as_test() == Some((cell, model.empty())))
        };
        let mut written = instance.writes.iter().map(|write| write.cell).filter(|it| it.index() < board.spots.len());
        instance.slide.is_none() && written.all(is_found_empty)
    };
    let rules = model.calls.iter().flat_map(|call| &call.instances);
    let has_room = board.cells().any(|cell| model.start.cell(cell) == model.empty());
    has_room && model.instances.iter().chain(rules).all(fills)
}
