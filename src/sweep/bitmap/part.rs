//! The blocks of one chunk that are not empty, side by side.

use super::block::{Block, WORDS};
use crate::runtime::cpu::ones;

/// The positions that a set has in one chunk.
#[derive(Clone, Copy)]
pub struct Part<'l> {
    pub chunk: usize,
    /// Which of the chunk's blocks are not empty.
    pub present: Block,
    /// How many blocks come before each word of `present`.
    before: [u16; WORDS],
    /// Those blocks, with at least one more before and after them, which may hold anything.
    padded: &'l [Block],
}

impl<'l> Part<'l> {
    /// Its blocks stand from the second of `padded` on.
    #[inline(always)]
    pub fn new(chunk: usize, present: Block, padded: &'l [Block]) -> Self {
        let mut before = [0; WORDS];
        for word in 1..WORDS {
            before[word] = before[word - 1] + present.0[word - 1].count_ones() as u16;
        }
        Self { chunk, present, before, padded }
    }

    /// Block `64 * word + bit` of the chunk, which must be present, with the two around it.
    #[inline(always)]
    fn around(&self, word: usize, bit: usize) -> &[u64; 3 * WORDS] {
        three_from(&self.padded[self.before[word].into()..], self.present.0[word], bit)
    }

    /// Hands over some of the blocks that are present, as [`Part::around`] gives them.
    #[inline(always)]
    pub fn each_of(&self, blocks: Block, mut each: impl FnMut(usize, &[u64; 3 * WORDS])) {
        for word in 0..WORDS {
            let (present, later) = (self.present.0[word], &self.padded[self.before[word].into()..]);
            for bit in ones(blocks.0[word]) {
                each(64 * word + bit, three_from(later, present, bit));
            }
        }
    }

    /// Each block that is not empty, with its place in the chunk.
    #[inline(always)]
    pub fn blocks(self) -> impl Iterator<Item = (usize, Block)> {
        self.present.ones().zip(self.padded[1..].iter().copied())
    }

    #[inline(always)]
    pub fn has(&self, block: usize, bit: usize) -> bool {
        self.present.has(block) && self.around(block / 64, block % 64)[WORDS + bit / 64] >> (bit % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn block(&self, block: usize) -> Block {
        if self.present.has(block) {
            bytemuck::cast::<_, [Block; 3]>(*self.around(block / 64, block % 64))[1]
        } else {
            Block::EMPTY
        }
    }
}

/// Three blocks, from the one that a bit stands for among the bits that are present.
#[inline(always)]
fn three_from(blocks: &[Block], present: u64, bit: usize) -> &[u64; 3 * WORDS] {
    let rank = (present & ((1 << bit) - 1)).count_ones() as usize;
    bytemuck::cast_ref::<[Block; 3], _>(blocks[rank..rank + 3].try_into().expect("three blocks"))
}

/// Collects a part, block by block in rising order.
pub struct PartBuilder<'l> {
    pub present: Block,
    padded: &'l mut [Block],
    len: usize,
    counts: [u64; WORDS],
}

impl<'l> PartBuilder<'l> {
    /// It leaves the first block as it is, and needs room for a whole chunk and one more after that.
    #[inline(always)]
    pub fn new(padded: &'l mut [Block]) -> Self {
        Self { present: Block::EMPTY, padded, len: 0, counts: [0; WORDS] }
    }

    /// Whether a block is empty is as good as random, so this has no branch.
    #[inline(always)]
    pub fn push(&mut self, place: usize, block: Block) {
        let is_kept = !block.is_empty();
        self.padded[1 + self.len] = block;
        self.len += usize::from(is_kept);
        self.present.0[place / 64] |= u64::from(is_kept) << (place % 64);
        for word in 0..WORDS {
            self.counts[word] += u64::from(block.0[word].count_ones());
        }
    }

    /// How many blocks it has kept, and how many positions.
    pub fn sizes(&self) -> (usize, u64) {
        (self.len, self.counts.iter().sum())
    }
}
