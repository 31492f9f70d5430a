//! Commutativity pruning: spares a breadth-first search one order of two moves that touch no cell in common.
//!
//! Such moves give the same position in either order. Sound where the search keeps the first way to each position: that
//! way never makes a move straight after one that it does not overlap and that comes later in the transitions, since
//! making them the other way round would be earlier still. So every position keeps its depth and its first way.

use itertools::Itertools;

use super::bands::BAND;
use super::chains::{self, Link};
use super::packed::Packed;
use crate::runtime::cpu::ones;
use crate::search::Arrival;
use crate::table::{Change, Table, Transition, is_long};

/// Its table has a bit for each pair of transitions, so a longer table goes without.
const MOST_TRANSITIONS: usize = 1 << 12;

/// The lists are empty if every move is taken to touch every cell.
#[derive(Default)]
pub struct Overlaps {
    /// For each transition, the cells that it reads or changes, as bits. Cells may share a bit.
    touched: Box<[u64]>,
    /// The same for every move that it may begin.
    ranges: Box<[u64]>,
    /// For each transition and band, after a row for no transition.
    needless: Box<[Needless]>,
    bands: usize,
}

/// Two sets of transitions that need not follow a given one.
#[derive(Clone, Copy, Default)]
struct Needless {
    /// The earlier ones whose every move keeps clear of it.
    commuting: u64,
    /// Under the `piece` metric, those of the same piece. They only lengthen its chain.
    continuing: u64,
}

/// ```text
/// a step:   | 0 |               transition + 1 |
/// a chain:  | 1 | is long | last + 1 | first + 1 |     15 bits each; a long one has steps between the two
/// ```
impl Arrival {
    const IS_CHAIN: u32 = 1 << 31;
    const IS_LONG: u32 = 1 << 30;
    const CHAIN_BITS: u32 = 15;
    const CHAIN_MASK: u32 = (1 << Self::CHAIN_BITS) - 1;

    #[inline(always)]
    pub(super) fn step(transition: usize) -> Self {
        Self(transition as u32 + 1)
    }

    /// One that tells nothing, if the numbers do not fit.
    #[inline(always)]
    pub(super) fn chain(first: usize, last: usize, is_long: bool) -> Self {
        let (first, last) = (first as u32 + 1, last as u32 + 1);
        let bits = Self::IS_CHAIN | (u32::from(is_long) * Self::IS_LONG) | last << Self::CHAIN_BITS | first;
        Self(if first.max(last) <= Self::CHAIN_MASK { bits } else { 0 })
    }

    /// For a step: its transition.
    #[inline(always)]
    pub(super) fn first(self) -> usize {
        self.0 as usize - 1
    }

    /// One more than its first transition and than its last, or 0 for neither.
    #[inline(always)]
    pub(super) fn ends(self) -> (usize, usize) {
        let is_chain = self.0 & Self::IS_CHAIN != 0;
        let chain = (self.0 & Self::CHAIN_MASK, self.0 >> Self::CHAIN_BITS & Self::CHAIN_MASK);
        let (first, last) = std::hint::select_unpredictable(is_chain, chain, (self.0, self.0));
        (first as usize, last as usize)
    }

    #[inline(always)]
    fn is_long(self) -> bool {
        self.0 & Self::IS_LONG != 0
    }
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
    /// For a table whose moves read only what their transitions say. If there are links, a move is a whole chain.
    pub fn new<S: Packed>(table: &Table, links: &[Link<S>]) -> Self {
        if table.transitions.len() > MOST_TRANSITIONS {
            return Self::default();
        }
        let touched: Box<[u64]> = table.transitions.iter().map(touched).collect();
        let ranges = if links.is_empty() { touched.to_vec() } else { chains::ranges(links, &touched) };
        let bands = touched.len().div_ceil(BAND);
        let mut needless = vec![Needless::default(); (touched.len() + 1) * bands];
        for (band, ranges) in ranges.chunks(BAND).enumerate() {
            let mut touching = [0u64; u64::BITS as usize];
            for (transition, &range) in ranges.iter().enumerate() {
                ones(range).for_each(|cell| touching[cell] |= 1 << transition);
            }
            for (last, &cells) in touched.iter().enumerate().skip(band * BAND) {
                let earlier = ((1u128 << (last - band * BAND).min(BAND)) - 1) as u64;
                needless[(last + 1) * bands + band].commuting =
                    ones(cells).fold(earlier, |clear, cell| clear & !touching[cell]);
            }
        }
        let leaving =
            links.iter().enumerate().filter_map(|(next, link)| Some((link.stepped?.0, next))).into_group_map();
        for (last, link) in links.iter().enumerate() {
            for next in link.stepped.and_then(|(_, to)| leaving.get(&to)).into_iter().flatten() {
                needless[(last + 1) * bands + next / BAND].continuing |= 1 << (next % BAND);
            }
        }
        Self { touched, ranges: ranges.into(), needless: needless.into(), bands }
    }

    #[inline(always)]
    pub fn touched(&self, transition: usize) -> u64 {
        self.touched.get(transition).copied().unwrap_or(u64::MAX)
    }

    /// All that the move of an arrival may have touched.
    #[inline(always)]
    pub fn touched_by(&self, arrival: Arrival) -> u64 {
        let (first, last) = arrival.ends();
        let of_first = if arrival.is_long() { &self.ranges } else { &self.touched };
        of_first.get(first.wrapping_sub(1)).unwrap_or(&u64::MAX) | self.touched(last.wrapping_sub(1))
    }

    /// The row of no transition, or of one less than the number.
    #[inline(always)]
    fn row(&self, band: usize, number: usize) -> Needless {
        self.needless.get(number * self.bands + band).copied().unwrap_or_default()
    }

    /// Some transitions of a band that need not follow an arrival, where a move is one step.
    #[inline(always)]
    pub fn needless_after_step(&self, band: usize, arrival: Arrival) -> u64 {
        self.row(band, arrival.0 as usize).commuting
    }

    /// The same where a move is a chain.
    #[inline(always)]
    pub fn needless_after_chain(&self, band: usize, arrival: Arrival) -> u64 {
        let (first, last) = arrival.ends();
        let row = |number| self.row(band, number);
        row(first * usize::from(!arrival.is_long())).commuting & row(last).commuting | row(last).continuing
    }
}
