//! Sets of up to 128 cells.

use crate::model::CellId;

/// A set of cells, by their numbers.
pub type Cells = u128;

pub fn only(cell: CellId) -> Cells {
    1 << cell.index()
}
