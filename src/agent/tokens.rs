//! Where the tokens stand, and of which kind each is.

use super::cells::{Cell, Cells};

/// Tokens of one kind look alike. Kinds are numbered from 0.
pub type Kind = usize;

const KIND_BITS: usize = 4;
pub const MOST_KINDS: usize = 1 << KIND_BITS;
/// The most tokens, if they are of several kinds.
pub const MOST_MIXED_TOKENS: usize = u128::BITS as usize / KIND_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tokens<const N: usize> {
    pub cells: Cells<N>,
    /// Each token's kind, in the order of their cells from the low end. With one kind it is 0, and costs nothing.
    kinds: u128,
}

/// The tokens, and every cell that the agent can walk to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<const N: usize> {
    pub tokens: Tokens<N>,
    pub reach: Cells<N>,
}

impl<const N: usize> Tokens<N> {
    pub const NONE: Self = Self { cells: Cells::NONE, kinds: 0 };

    pub fn of(tokens: &[(Cell, Kind)]) -> Self {
        tokens.iter().fold(Self::NONE, |all, &(cell, kind)| all.with(cell, kind))
    }

    #[inline]
    pub fn kind(&self, cell: Cell) -> Kind {
        if self.kinds == 0 { 0 } else { (self.kinds >> (KIND_BITS * self.cells.rank(cell))) as usize % MOST_KINDS }
    }

    #[inline(always)]
    pub fn with(&self, cell: Cell, kind: Kind) -> Self {
        Self { cells: self.cells | Cells::one(cell), kinds: self.spliced(cell, kind, |later| later << KIND_BITS) }
    }

    #[inline]
    pub fn without(&self, cell: Cell) -> Self {
        Self { cells: self.cells - Cells::one(cell), kinds: self.spliced(cell, 0, |later| later >> KIND_BITS) }
    }

    #[inline(always)]
    pub fn moved(&self, from: Cell, to: Cell) -> Self {
        if self.kinds == 0 {
            return Self { cells: self.cells.moved(from, to), kinds: 0 };
        }
        self.without(from).with(to, self.kind(from))
    }

    /// The kinds, with those from a cell on shifted, and `kind` put in at that cell.
    #[inline]
    fn spliced(&self, cell: Cell, kind: Kind, shift: impl Fn(u128) -> u128) -> u128 {
        if self.kinds == 0 && kind == 0 {
            return 0;
        }
        let place = KIND_BITS * self.cells.rank(cell);
        (shift(self.kinds >> place) | kind as u128) << place | self.kinds & ((1 << place) - 1)
    }

    pub fn of_kind(&self, kind: Kind) -> Cells<N> {
        self.cells.iter().filter(|&cell| self.kind(cell) == kind).collect()
    }

    /// The cells in which both have a token of the same kind.
    #[inline]
    pub fn shared_with(&self, other: &Self) -> Cells<N> {
        let both = self.cells & other.cells;
        if self.kinds | other.kinds == 0 {
            return both;
        }
        both.iter().filter(|&cell| self.kind(cell) == other.kind(cell)).collect()
    }

    #[inline]
    pub fn includes(&self, other: &Self) -> bool {
        other.cells.is_within(self.cells) && self.shared_with(other) == other.cells
    }
}
