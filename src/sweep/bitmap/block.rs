//! 512 positions as bits, and the one operation that moves them.
//!
//! These are plain loops over eight words. Inlined into [`crate::runtime::cpu::Level::run`], the compiler turns each
//! into one AVX-512 instruction, two AVX2 instructions, or whatever the processor has.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use bytemuck::{Pod, Zeroable};

use crate::runtime::cpu::ones_in;

pub const WORDS: usize = 8;
pub const BITS: usize = 64 * WORDS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [u64; WORDS]);

impl Block {
    pub const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        let mut block = Self::EMPTY;
        for index in 0..WORDS {
            block.0[index] = word(index);
        }
        block
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline(always)]
    pub fn has(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// The bits that are set, in rising order.
    #[inline(always)]
    pub fn ones(self) -> impl Iterator<Item = usize> {
        ones_in(self.0)
    }
}

impl FromIterator<usize> for Block {
    fn from_iter<I: IntoIterator<Item = usize>>(bits: I) -> Self {
        let mut block = Self::EMPTY;
        bits.into_iter().for_each(|bit| block.insert(bit));
        block
    }
}

impl BitAnd for Block {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_fn(|word| self.0[word] & other.0[word])
    }
}

impl BitOr for Block {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_fn(|word| self.0[word] | other.0[word])
    }
}

impl BitOrAssign for Block {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Not for Block {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|word| !self.0[word])
    }
}

/// Moves bits by a fixed number of words and of places within a word.
///
/// The words move by reading the block at an offset, which needs no shuffle on any processor. What that reads of the
/// blocks on either side is removed by the caller's mask, so a list of blocks needs one of padding at each end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shift {
    /// Where to read, in words from the start of the block before.
    offset: u32,
    up: u32,
    down: u32,
}

impl Shift {
    /// The shift that takes one bit of a block to another.
    pub fn between(from: usize, to: usize) -> Self {
        let (from_place, to_place) = (from as u32 % 64, to as u32 % 64);
        Self {
            offset: (WORDS + from / 64 - to / 64) as u32,
            up: to_place.saturating_sub(from_place),
            down: from_place.saturating_sub(to_place),
        }
    }

    /// Applies it to the middle one of three blocks.
    #[inline(always)]
    pub fn of(self, around: &[u64; 3 * WORDS]) -> Block {
        let words = &around[self.offset as usize % (2 * WORDS)..][..WORDS];
        Block::from_fn(|word| words[word] << (self.up % 64) >> (self.down % 64))
    }
}
