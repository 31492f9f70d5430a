//! A set of positions with a bit for every one that can be numbered.

use super::block::{BITS, Block};
use super::layer::Layer;
use super::numbering::{Numbering, Place};
use crate::runtime::cpu::prefetch;
use crate::runtime::{Budget, Limit, Zeros};

pub struct Bitmap<'a> {
    blocks: Zeros<'a, Block>,
    /// For each chunk, which of its blocks are not empty. Reading the others would only cost time and pages.
    present: Zeros<'a, Block>,
    chunk_blocks: usize,
}

impl<'a> Bitmap<'a> {
    pub fn new(numbering: &Numbering, budget: &'a Budget) -> Result<Self, Limit> {
        let (chunks, chunk_blocks) = (numbering.chunks(), numbering.middle.len());
        Ok(Self {
            blocks: Zeros::new(chunks * chunk_blocks, budget)?,
            present: Zeros::new(chunks, budget)?,
            chunk_blocks,
        })
    }

    /// A chunk's blocks, and which of them are not empty.
    #[inline(always)]
    pub fn chunk(&self, chunk: usize) -> (&[Block], Block) {
        (&self.blocks[chunk * self.chunk_blocks..][..self.chunk_blocks], self.present[chunk])
    }

    /// The same for changing, for each of these chunks in rising order.
    pub fn chunks_mut(
        &mut self,
        chunks: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = (&mut [Block], &mut Block)> {
        let mut all = self.blocks.chunks_mut(self.chunk_blocks);
        let (mut summaries, mut next) = (self.present.iter_mut(), 0);
        chunks.filter_map(move |chunk| {
            let skipped = chunk - std::mem::replace(&mut next, chunk + 1);
            all.nth(skipped).zip(summaries.nth(skipped))
        })
    }

    pub fn add(&mut self, layer: &Layer) {
        for ((blocks, present), part) in self.chunks_mut(layer.parts().map(|part| part.chunk)).zip(layer.parts()) {
            part.blocks().for_each(|(place, block)| blocks[place] |= block);
            *present |= part.present;
        }
    }

    pub fn bits(&self) -> BitReader<'_> {
        BitReader { words: bytemuck::cast_slice(&self.blocks), chunk_blocks: self.chunk_blocks }
    }
}

/// A bitmap, to be read a bit at a time.
pub struct BitReader<'a> {
    words: &'a [u64],
    chunk_blocks: usize,
}

impl BitReader<'_> {
    /// The number of a position's bit, which starts to load.
    #[inline(always)]
    pub fn locate(&self, place: Place) -> usize {
        let number = (place.chunk * self.chunk_blocks + place.block) * BITS + place.bit;
        prefetch(&self.words[number / 64]);
        number
    }

    #[inline(always)]
    pub fn has(&self, number: usize) -> bool {
        self.words[number / 64] >> (number % 64) & 1 != 0
    }
}
