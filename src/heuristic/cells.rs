//! Sets of up to 128 cells.

use crate::model::CellId;

/// A set of cells, by their numbers.
pub type Cells = u128;

pub fn only(cell: CellId) -> Cells {
    1 << cell.index()
}

/// The numbers of the cells in a set.
#[inline(always)]
pub fn members(mut cells: Cells) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (cells != 0).then(|| cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        lowest
    })
}
