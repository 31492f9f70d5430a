//! Spares a breadth-first search one order of two moves that touch no cell in common.
//!
//! Such moves give the same position in either order. Sound where the search keeps the first way to each position: that
//! way never makes a move straight after one that it does not overlap and that comes later in the transitions, since
//! making them the other way round would be earlier still. So every position keeps its depth and its first way.

use super::bands::BAND;
use super::chains::{self, Link};
use super::packed::Packed;
use crate::runtime::cpu::ones;
use crate::runtime::{Budget, Limit};
use crate::search::Arrival;
use crate::table::{Change, Table, Transition, is_long};

/// Both lists are empty if every move is taken to touch every cell.
pub struct Overlaps {
    /// For each transition, the cells that it reads or changes, as bits. Cells may share a bit.
    touched: Box<[u64]>,
    /// For each band, and each of those bits: the transitions that begin a move that may touch it.
    touching: Box<[[u64; u64::BITS as usize]]>,
}

fn touched(transition: &Transition) -> u64 {
    if transition.constant_cost().is_none()
        || transition.guard.residue.iter().any(is_long)
        || transition.residue.iter().any(|write| write.is_long())
    {
        return u64::MAX;
    }
    let tested = transition.guard.tests.iter().map(|(cell, _)| *cell);
    let changed = transition
        .changes
        .iter()
        .flat_map(|(cell, change)| [*cell, if let Change::Copy(source) = change { *source } else { *cell }]);
    let read = transition.guard.residue.iter().flat_map(|condition| condition.cells());
    let written = transition.residue.iter().flat_map(|write| write.cells());
    tested.chain(changed).chain(read).chain(written).fold(0, |bits, cell| bits | 1 << (cell.index() % 64))
}

impl Overlaps {
    pub fn everywhere() -> Self {
        Self { touched: Box::default(), touching: Box::default() }
    }

    /// For a table whose moves read only what their transitions say. If there are links, a move is a whole chain.
    pub fn new<S: Packed>(table: &Table, links: &[Link<S>], budget: &Budget) -> Result<Self, Limit> {
        let of = |(index, transition)| budget.poll_at(index).map(|()| touched(transition));
        let touched: Box<[u64]> = table.transitions.iter().enumerate().map(of).collect::<Result<_, _>>()?;
        let touching = |band: &[u64]| {
            let mut transitions = [0; u64::BITS as usize];
            for (transition, &range) in band.iter().enumerate() {
                ones(range).for_each(|bit| transitions[bit] |= 1 << transition);
            }
            transitions
        };
        let ranges = if links.is_empty() { touched.to_vec() } else { chains::ranges(links, &touched) };
        Ok(Self { touching: ranges.chunks(BAND).map(touching).collect(), touched })
    }

    #[inline(always)]
    pub fn touched(&self, transition: usize) -> u64 {
        self.touched.get(transition).copied().unwrap_or(u64::MAX)
    }

    /// The transitions of a band that come before an arrival's, and whose every move keeps clear of it.
    #[inline(always)]
    pub fn needless(&self, band: usize, last: Arrival) -> u64 {
        let Some(touching) = self.touching.get(band) else { return 0 };
        let earlier = (last.order as usize).saturating_sub(band * BAND).min(BAND);
        ones(last.touched).fold(((1u128 << earlier) - 1) as u64, |transitions, bit| transitions & !touching[bit])
    }
}
