//! Spares a breadth-first search one order of two moves that touch no cell in common.
//!
//! Such moves give the same position in either order. Sound where the search keeps the first way to each position: that
//! way never makes a move straight after one that it does not overlap and that comes later in the rows, since making
//! them the other way round would be earlier still. So every position keeps its depth and its first way.

use super::finder::BAND;
use crate::cpu::ones;
use crate::search::Arrival;
use crate::table::{Change, Row, Table};

pub struct Overlaps {
    /// For each row, the cells that it reads or changes, as bits. Cells may share a bit.
    pub touched: Box<[u64]>,
    /// For each band, and each of those bits: the rows that begin a move that may touch it.
    touching: Box<[[u64; u64::BITS as usize]]>,
}

fn touched(row: &Row) -> u64 {
    let changed = row
        .changes
        .iter()
        .flat_map(|(cell, change)| [*cell, if let Change::Copy(source) = change { *source } else { *cell }]);
    row.guard.tests.iter().map(|(cell, _)| *cell).chain(changed).fold(0, |bits, cell| bits | 1 << (cell.index() % 64))
}

impl Overlaps {
    /// `widened` gives what each row's whole move may touch, from what each row does.
    pub fn new(table: &Table, widened: impl FnOnce(&[u64]) -> Vec<u64>) -> Self {
        // A residue or a forbid may read any cell.
        let is_local = |row: &Row| row.is_plain() && row.constant_cost().is_some() && table.forbids.is_empty();
        let touched: Box<[u64]> =
            table.rows.iter().map(|row| if is_local(row) { touched(row) } else { u64::MAX }).collect();
        let touching = |band: &[u64]| {
            let mut rows = [0; u64::BITS as usize];
            band.iter().enumerate().for_each(|(row, &range)| ones(range).for_each(|bit| rows[bit] |= 1 << row));
            rows
        };
        Self { touching: widened(&touched).chunks(BAND).map(touching).collect(), touched }
    }

    /// The rows of a band that come before an arrival's, and whose every move keeps clear of it.
    #[inline(always)]
    pub fn needless(&self, band: usize, last: Arrival) -> u64 {
        let earlier = (last.order as usize).saturating_sub(band * BAND).min(BAND);
        let touching = &self.touching[band];
        ones(last.touched).fold(((1u128 << earlier) - 1) as u64, |rows, bit| rows & !touching[bit])
    }
}
