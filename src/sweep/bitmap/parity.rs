//! Finds two-valued cells that the others determine, so that the bitmap can leave them out.
//!
//! Each separated transition flips a fixed set of the two-valued cells. Reduce those sets by elimination: a cell that
//! never becomes a pivot changes only together with certain pivots, so its parity with them never changes.
//!
//! Every transition also flips the *phase*, which is whether the number of moves made is odd. Where that takes part in
//! a parity, it can stand in the number for one more cell. The bitmap is then no smaller, but a layer lies in half of
//! it.

use crate::model::CellId;
use crate::table::Transition;

/// A cell, and the others with which its parity never changes.
pub struct Implied {
    pub cell: CellId,
    pub by: Vec<CellId>,
    pub by_phase: bool,
}

/// `binary` are fewer than 64 two-valued cells. The later in that list, the likelier to be implied.
pub fn implied(transitions: &[Transition], binary: &[CellId]) -> Vec<Implied> {
    // Sets are bits: the phase is bit 0, and the cells follow.
    let cells = || (1usize..).zip(binary.iter().copied());
    // Each pivot, and a set that holds it and no other pivot.
    let mut basis: Vec<(usize, u64)> = Vec::new();
    for transition in transitions {
        let flipped = cells().filter(|&(_, cell)| transition.change(cell).is_some());
        let mut rest: u64 = flipped.fold(1, |set, (bit, _)| set | 1 << bit);
        for &(pivot, set) in &basis {
            if rest >> pivot & 1 != 0 {
                rest ^= set;
            }
        }
        if rest != 0 {
            let pivot = rest.trailing_zeros() as usize;
            basis.iter_mut().filter(|(_, set)| set >> pivot & 1 != 0).for_each(|(_, set)| *set ^= rest);
            basis.push((pivot, rest));
        }
    }
    let free = cells().filter(|(bit, _)| basis.iter().all(|(pivot, _)| pivot != bit));
    free.map(|(bit, cell)| {
        let pivots = basis.iter().filter(|(_, set)| set >> bit & 1 != 0).map(|&(pivot, _)| pivot);
        let by = pivots.clone().filter_map(|pivot| Some(binary[pivot.checked_sub(1)?])).collect();
        Implied { cell, by, by_phase: pivots.min() == Some(0) }
    })
    .collect()
}
