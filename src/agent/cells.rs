//! A set of cells as bits, so that one shift makes the same move from every cell.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, BitOrAssign, Not, Sub, SubAssign};

use crate::runtime::cpu;

/// Enough for a board of 50 by 50.
pub const MOST_WORDS: usize = 40;

/// A cell's bit.
pub type Cell = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cells<const N: usize>([u64; N]);

impl<const N: usize> Cells<N> {
    pub const NONE: Self = Self([0; N]);

    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; N];
        for (index, place) in words.iter_mut().enumerate() {
            *place = word(index);
        }
        Self(words)
    }

    #[inline(always)]
    pub fn one(cell: Cell) -> Self {
        Self::from_words(|index| if index == cell / 64 { 1 << (cell % 64) } else { 0 })
    }

    #[inline(always)]
    pub fn has(&self, cell: Cell) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    /// With one cell in place of another.
    #[inline(always)]
    pub fn moved(self, from: Cell, to: Cell) -> Self {
        (self - Self::one(from)) | Self::one(to)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many of its cells come before one.
    pub fn rank(self, cell: Cell) -> usize {
        let whole: u32 = self.0[..cell / 64].iter().map(|word| word.count_ones()).sum();
        (whole + (self.0[cell / 64] & ((1 << (cell % 64)) - 1)).count_ones()) as usize
    }

    #[inline(always)]
    pub fn first(self) -> Option<Cell> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(64 * index + self.0[index].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        cpu::ones_in(self.0)
    }

    /// Adds less than 64 to every cell. Like every shift here it wraps around, so the caller masks the result.
    #[inline(always)]
    pub fn raised(self, by: u32) -> Self {
        self.raised_in_words(by) | self.carried_up(by)
    }

    /// Takes less than 64 from every cell.
    #[inline(always)]
    pub fn lowered(self, by: u32) -> Self {
        self.lowered_in_words(by) | self.carried_down(by)
    }

    /// The parts of those shifts that stay in their word, and the parts that pass into the next.
    #[inline(always)]
    pub fn raised_in_words(self, by: u32) -> Self {
        Self::from_words(|index| self.0[index] << by)
    }

    #[inline(always)]
    pub fn lowered_in_words(self, by: u32) -> Self {
        Self::from_words(|index| self.0[index] >> by)
    }

    #[inline(always)]
    pub fn carried_up(self, by: u32) -> Self {
        Self::from_words(|index| self.0[(index + N - 1) % N] >> 1 >> (63 - by))
    }

    #[inline(always)]
    pub fn carried_down(self, by: u32) -> Self {
        Self::from_words(|index| self.0[(index + 1) % N] << 1 << (63 - by))
    }

    /// Adds any offset to every cell.
    #[inline(always)]
    pub fn shifted(self, by: isize) -> Self {
        match by {
            0..64 => self.raised(by as u32),
            -63..0 => self.lowered(-by as u32),
            _ => self.shifted_far(by),
        }
    }

    #[cold]
    fn shifted_far(mut self, by: isize) -> Self {
        let by = by.rem_euclid(64 * N as isize) as usize;
        self.0.rotate_right(by / 64);
        self.raised(by as u32 % 64)
    }
}

/// Word by word, which is quicker than as bytes.
impl<const N: usize> Hash for Cells<N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u64(word));
    }
}

impl<const N: usize> FromIterator<Cell> for Cells<N> {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::NONE;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl<const N: usize> BitAnd for Cells<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_words(|index| self.0[index] & other.0[index])
    }
}

impl<const N: usize> BitOr for Cells<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_words(|index| self.0[index] | other.0[index])
    }
}

impl<const N: usize> Sub for Cells<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_words(|index| self.0[index] & !other.0[index])
    }
}

impl<const N: usize> Not for Cells<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_words(|index| !self.0[index])
    }
}

impl<const N: usize> BitOrAssign for Cells<N> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> SubAssign for Cells<N> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
