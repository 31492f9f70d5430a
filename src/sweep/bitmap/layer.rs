//! Sets of positions: a layer keeps only its blocks that are not empty, and a bitmap keeps them all.

use super::block::{BITS, Block, WORDS};
use super::numbering::{Numbering, Place};
use crate::cpu::{ones, prefetch};
use crate::search::{Budget, Charge, Limit, Zeros};

/// The positions that a set has in one chunk.
pub struct Part {
    pub chunk: usize,
    /// Which of the chunk's blocks are not empty.
    pub present: Block,
    /// How many blocks come before each word of `present`.
    before: [u16; WORDS],
    /// Those blocks, between two of padding.
    padded: Box<[Block]>,
}

impl Part {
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
    pub fn blocks(&self) -> impl Iterator<Item = (usize, Block)> {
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
pub struct PartBuilder {
    present: Block,
    padded: Vec<Block>,
    len: usize,
    counts: [u64; WORDS],
}

impl PartBuilder {
    pub fn new(numbering: &Numbering) -> Self {
        Self {
            present: Block::EMPTY,
            padded: vec![Block::EMPTY; numbering.middle.len() + 2],
            len: 1,
            counts: [0; WORDS],
        }
    }

    /// Whether a block is empty is as good as random, so this has no branch.
    #[inline(always)]
    pub fn push(&mut self, place: usize, block: Block) {
        let is_kept = !block.is_empty();
        self.padded[self.len] = block;
        self.len += usize::from(is_kept);
        self.present.0[place / 64] |= u64::from(is_kept) << (place % 64);
        for word in 0..WORDS {
            self.counts[word] += u64::from(block.0[word].count_ones());
        }
    }

    #[inline(always)]
    pub fn present(&self) -> Block {
        self.present
    }

    /// Adds what has been pushed to a layer, whose chunks must come in rising order, and starts afresh.
    pub fn finish(&mut self, chunk: usize, layer: &mut Layer) -> Result<(), Limit> {
        let (present, len) = (std::mem::take(&mut self.present), std::mem::replace(&mut self.len, 1));
        if len > 1 {
            layer.charges[0].add(((len + 1) * size_of::<Block>() + 2 * size_of::<Part>()) as u64)?;
            let before =
                std::array::from_fn(|word| present.0[..word].iter().map(|bits| bits.count_ones() as u16).sum());
            layer.parts.push(Part { chunk, present, before, padded: self.padded[..=len].into() });
            layer.len += std::mem::take(&mut self.counts).iter().sum::<u64>();
        }
        Ok(())
    }
}

pub struct Layer<'a> {
    /// In the order of their chunks.
    parts: Vec<Part>,
    len: u64,
    charges: Vec<Charge<'a>>,
}

impl<'a> Layer<'a> {
    pub fn empty(budget: &'a Budget) -> Self {
        Self { parts: Vec::new(), len: 0, charges: vec![budget.no_charge()] }
    }

    pub fn of_one(place: Place, numbering: &Numbering, budget: &'a Budget) -> Result<Self, Limit> {
        let (mut layer, mut builder) = (Self::empty(budget), PartBuilder::new(numbering));
        builder.push(place.block, Block::from_iter([place.bit]));
        builder.finish(place.chunk, &mut layer)?;
        Ok(layer)
    }

    /// Adds a layer whose chunks all come later.
    pub fn append(&mut self, mut later: Self) {
        self.parts.append(&mut later.parts);
        self.charges.append(&mut later.charges);
        self.len += later.len;
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn part(&self, chunk: usize) -> Option<&Part> {
        self.parts.binary_search_by_key(&chunk, |part| part.chunk).ok().map(|found| &self.parts[found])
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn has(&self, place: Place) -> bool {
        self.part(place.chunk).is_some_and(|part| part.has(place.block, place.bit))
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.parts.iter().flat_map(|part| {
            part.blocks()
                .flat_map(move |(block, bits)| bits.ones().map(move |bit| Place { chunk: part.chunk, block, bit }))
        })
    }
}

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
        for ((blocks, present), part) in self.chunks_mut(layer.parts.iter().map(|part| part.chunk)).zip(&layer.parts) {
            part.blocks().for_each(|(place, block)| blocks[place] |= block);
            *present |= part.present;
        }
    }

    pub fn bits(&self) -> Bits<'_> {
        Bits { words: bytemuck::cast_slice(&self.blocks), chunk_blocks: self.chunk_blocks }
    }
}

/// A bitmap, to be read a bit at a time.
pub struct Bits<'a> {
    words: &'a [u64],
    chunk_blocks: usize,
}

impl Bits<'_> {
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
