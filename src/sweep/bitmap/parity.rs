//! Finds two-valued cells that the others determine, so that the bitmap can leave them out.
//!
//! Each separated row flips a fixed set of the two-valued cells. Reduce those sets by elimination: a cell that never
//! becomes a pivot changes only together with certain pivots, so its parity with them never changes.

use crate::model::CellId;
use crate::table::Row;

/// A cell, and the others with which its parity never changes.
pub struct Implied {
    pub cell: CellId,
    pub by: Vec<CellId>,
}

/// `binary` are at most 64 two-valued cells. The later in that list, the likelier to be implied.
pub fn implied(rows: &[Row], binary: &[CellId]) -> Vec<Implied> {
    // Each pivot's place in `binary`, and a set of cells that holds it and no other pivot.
    let mut basis: Vec<(usize, u64)> = Vec::new();
    for row in rows {
        let flipped =
            (0..binary.len()).filter(|&place| row.change(binary[place]).is_some()).map(|place| 1u64 << place).sum();
        let rest = basis
            .iter()
            .fold(flipped, |rest: u64, &(pivot, set)| if rest >> pivot & 1 != 0 { rest ^ set } else { rest });
        if rest != 0 {
            let pivot = rest.trailing_zeros() as usize;
            basis.iter_mut().filter(|(_, set)| set >> pivot & 1 != 0).for_each(|(_, set)| *set ^= rest);
            basis.push((pivot, rest));
        }
    }
    let free = (0..binary.len()).filter(|place| basis.iter().all(|(pivot, _)| pivot != place));
    let pivots_with =
        |place: usize| basis.iter().filter(|(_, set)| set >> place & 1 != 0).map(|&(pivot, _)| binary[pivot]).collect();
    free.map(|place| Implied { cell: binary[place], by: pivots_with(place) }).collect()
}
