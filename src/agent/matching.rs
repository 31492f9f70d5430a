//! A lower bound on pushes: the cheapest way to give each wanted cell a token of its own, were each token alone.
//!
//! It is found by the Hungarian method. Positions that are asked about in turn differ in few tokens, so the matching
//! is kept, and only those tokens are matched again.

use super::cells::{Cell, Cells};
use super::side::{FAR, Side};
use super::tokens::{Kind, Tokens};
use crate::runtime::{Limit, cpu};

/// Matching one token takes time in the square of this.
pub const MOST_TOKENS: usize = 64;
/// More than any sum of distances.
const NEVER: i32 = FAR as i32 * MOST_TOKENS as i32;

/// There is a column for each token: one for each wanted cell, and for each spare token one that costs nothing.
pub struct Matching<const N: usize> {
    /// A row for each kind and cell, of the pushes from there to each column.
    costs: Vec<i32>,
    matched: Tokens<N>,
    /// For each column, the row that has it. Less these prices, no column is cheaper for a row than its own.
    owners: Vec<Option<usize>>,
    prices: Vec<i32>,
    total: i32,
}

impl<const N: usize> Matching<N> {
    pub fn new(side: &mut Side<N>) -> Result<Self, Limit> {
        let (wanted, columns) = (side.game.wanted, side.game.start.cells.len());
        let mut costs = vec![0; side.pushes.len() * 64 * N * columns];
        for (column, target) in wanted.cells.iter().enumerate() {
            let kind = wanted.kind(target);
            costs[column..].iter_mut().step_by(columns).for_each(|cost| *cost = NEVER);
            for (cell, pushes) in side.distances_to(kind, Cells::one(target))?.into_iter().enumerate() {
                costs[Self::row(kind, cell) * columns + column] = if pushes < FAR { pushes.into() } else { NEVER };
            }
        }
        Ok(Self { costs, matched: Tokens::NONE, owners: vec![None; columns], prices: vec![0; columns], total: 0 })
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.costs[..]) as u64
    }

    fn row(kind: Kind, cell: Cell) -> usize {
        kind * 64 * N + cell
    }

    /// A row's costs, less the prices.
    #[inline(always)]
    fn reduced(&self, row: usize) -> impl Iterator<Item = i32> {
        self.costs[row * self.prices.len()..].iter().zip(&self.prices).map(|(cost, price)| cost - price)
    }

    /// `None` if some wanted cell must go without. Sound: a push moves one token, and others only hinder it.
    pub fn pushes(&mut self, tokens: &Tokens<N>) -> Option<u32> {
        let (kept, columns) = (tokens.shared_with(&self.matched), self.owners.len());
        for owner in &mut self.owners {
            *owner = owner.filter(|row| kept.has(row % (64 * N)));
        }
        for cell in (tokens.cells - kept).iter() {
            self.add(Self::row(tokens.kind(cell), cell));
        }
        self.matched = *tokens;
        self.total = self.owners.iter().flatten().enumerate().map(|(at, row)| self.costs[row * columns + at]).sum();
        // Prices only fall, and only their differences matter.
        let base = self.prices[0];
        self.prices.iter_mut().for_each(|price| *price -= base);
        (self.total < NEVER).then_some(self.total as u32)
    }

    /// At most what [`Self::pushes`] would give if one of the tokens that it last saw moved. Sound: whatever the prices,
    /// a matching costs at least their sum and each row's least reduced cost. For the matched tokens it costs just that.
    #[inline]
    pub fn pushes_after(&self, kind: Kind, from: Cell, to: Cell) -> Option<u32> {
        let least = |cell| self.reduced(Self::row(kind, cell)).fold(i32::MAX, i32::min);
        let bound = self.total - least(from) + least(to);
        (bound < NEVER).then_some(bound.max(0) as u32)
    }

    /// Gives a row a column, along the cheapest path of exchanges.
    fn add(&mut self, new_row: usize) {
        // For each column: the cheapest path to it, the column before it there, and whether that is final.
        let (mut paths, mut before, mut settled) = ([i32::MAX; MOST_TOKENS], [None::<u8>; MOST_TOKENS], 0u64);
        let (mut row, mut via, mut so_far) = (new_row, None, 0);
        let mut free = loop {
            let mut nearest = (i32::MAX, true, 0);
            for (column, cost) in self.reduced(row).enumerate().filter(|(column, _)| settled >> column & 1 == 0) {
                if so_far + cost < paths[column] {
                    (paths[column], before[column]) = (so_far + cost, via);
                }
                nearest = nearest.min((paths[column], self.owners[column].is_some(), column));
            }
            let (length, _, column) = nearest;
            let Some(owner) = self.owners[column] else { break column };
            settled |= 1 << column;
            let own = self.costs[owner * self.prices.len() + column] - self.prices[column];
            (row, via, so_far) = (owner, Some(column as u8), length - own);
        };
        cpu::ones(settled).for_each(|column| self.prices[column] -= paths[free] - paths[column]);
        while let Some(earlier) = before[free] {
            self.owners[free] = self.owners[usize::from(earlier)];
            free = earlier.into();
        }
        self.owners[free] = Some(new_row);
    }
}
