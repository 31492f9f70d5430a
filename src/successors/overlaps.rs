//! Spares a breadth-first search one order of two moves that touch no cell in common.
//!
//! Such moves give the same position in either order. Sound where the search keeps the first way to each position: that
//! way never makes a move straight after one that it does not overlap and that comes later in the transitions, since
//! making them the other way round would be earlier still. So every position keeps its depth and its first way.

use super::finder::BAND;
use crate::runtime::cpu::ones;
use crate::search::Arrival;
use crate::table::{Change, Table, Transition};

pub struct Overlaps {
    /// For each transition, the cells that it reads or changes, as bits. Cells may share a bit.
    pub touched: Box<[u64]>,
    /// For each band, and each of those bits: the transitions that begin a move that may touch it.
    touching: Box<[[u64; u64::BITS as usize]]>,
}

fn touched(transition: &Transition) -> u64 {
    let changed = transition
        .changes
        .iter()
        .flat_map(|(cell, change)| [*cell, if let Change::Copy(source) = change { *source } else { *cell }]);
    transition
        .guard
        .tests
        .iter()
        .map(|(cell, _)| *cell)
        .chain(changed)
        .fold(0, |bits, cell| bits | 1 << (cell.index() % 64))
}

impl Overlaps {
    /// `widened` gives what each transition's whole move may touch, from what each transition does.
    pub fn new(table: &Table, widened: impl FnOnce(&[u64]) -> Vec<u64>) -> Self {
        // A residue or a forbid may read any cell.
        let is_local = |transition: &Transition| {
            transition.is_plain() && transition.constant_cost().is_some() && table.forbids.is_empty()
        };
        let touched: Box<[u64]> = table
            .transitions
            .iter()
            .map(|transition| if is_local(transition) { touched(transition) } else { u64::MAX })
            .collect();
        let touching = |band: &[u64]| {
            let mut transitions = [0; u64::BITS as usize];
            band.iter()
                .enumerate()
                .for_each(|(transition, &range)| ones(range).for_each(|bit| transitions[bit] |= 1 << transition));
            transitions
        };
        Self { touching: widened(&touched).chunks(BAND).map(touching).collect(), touched }
    }

    /// The transitions of a band that come before an arrival's, and whose every move keeps clear of it.
    #[inline(always)]
    pub fn needless(&self, band: usize, last: Arrival) -> u64 {
        let earlier = (last.order as usize).saturating_sub(band * BAND).min(BAND);
        let touching = &self.touching[band];
        ones(last.touched).fold(((1u128 << earlier) - 1) as u64, |transitions, bit| transitions & !touching[bit])
    }
}
