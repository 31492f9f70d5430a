//! A position as one, two or many words.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use crate::table::{Code, Field, Layout};

/// A packed position.
pub trait Packed: Clone + Debug + Eq + Ord + Hash + Send + Sync + 'static {
    /// A mask and some bits for each word that they touch.
    type Stencil: Send + Sync;

    fn zeroed(words: usize) -> Self;
    fn words(&self) -> &[u64];
    fn words_mut(&mut self) -> &mut [u64];
    fn heap_bytes(words: usize) -> usize;

    fn stencil(marks: impl Iterator<Item = Mark>) -> Self::Stencil;
    /// Whether `self & mask == bits`.
    fn matches(&self, stencil: &Self::Stencil) -> bool;
    /// `self & !mask ^ bits`: bits inside the mask are set, and those outside it flipped.
    fn stamped(&self, stencil: &Self::Stencil) -> Self;

    fn pack(codes: &[Code], layout: &Layout) -> Self {
        let mut packed = Self::zeroed(layout.words());
        layout.pack(codes, packed.words_mut());
        packed
    }
}

/// One field's part of a stencil.
#[derive(Clone, Copy)]
pub struct Mark {
    pub word: usize,
    pub mask: u64,
    pub bits: u64,
}

impl Mark {
    pub fn code(field: &Field, code: Code) -> Self {
        Self { word: field.word, mask: field.mask(), bits: field.placed(code) }
    }

    pub fn flip(field: &Field, bits: Code) -> Self {
        Self { mask: 0, ..Self::code(field, bits) }
    }
}

/// A position that fits in registers.
#[derive(Clone, Copy, Debug, Eq, PartialOrd, Ord)]
pub struct Words<const N: usize>(pub [u64; N]);

impl<const N: usize> PartialEq for Words<N> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (0..N).fold(0, |differ, word| differ | self.0[word] ^ other.0[word]) == 0
    }
}

impl<const N: usize> Hash for Words<N> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const N: usize> Packed for Words<N> {
    type Stencil = [(u64, u64); N];

    fn zeroed(_: usize) -> Self {
        Self([0; N])
    }

    #[inline]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    fn heap_bytes(_: usize) -> usize {
        0
    }

    fn stencil(marks: impl Iterator<Item = Mark>) -> Self::Stencil {
        let mut stencil = [(0, 0); N];
        marks
            .for_each(|mark| stencil[mark.word] = (stencil[mark.word].0 | mark.mask, stencil[mark.word].1 | mark.bits));
        stencil
    }

    #[inline]
    fn matches(&self, stencil: &Self::Stencil) -> bool {
        (0..N).fold(0, |differ, word| differ | self.0[word] & stencil[word].0 ^ stencil[word].1) == 0
    }

    #[inline]
    fn stamped(&self, stencil: &Self::Stencil) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !stencil[word].0 ^ stencil[word].1))
    }
}

/// Up to this many words, a wide position needs no allocation, and takes one cache line.
const INLINE_WORDS: usize = 7;

/// A position of any width.
#[derive(Clone, Debug, Eq, PartialOrd, Ord)]
pub enum Wide {
    /// The number of words in use. The rest stay zero.
    Inline(u8, [u64; INLINE_WORDS]),
    Boxed(Box<[u64]>),
}

impl PartialEq for Wide {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Inline(_, own), Self::Inline(_, other)) => Words(*own) == Words(*other),
            _ => self.words() == other.words(),
        }
    }
}

impl Hash for Wide {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(bytemuck::cast_slice(self.words()));
    }
}

impl Packed for Wide {
    type Stencil = Box<[Mark]>;

    fn zeroed(words: usize) -> Self {
        if words <= INLINE_WORDS {
            Self::Inline(words as u8, [0; INLINE_WORDS])
        } else {
            Self::Boxed(vec![0; words].into())
        }
    }

    #[inline]
    fn words(&self) -> &[u64] {
        match self {
            Self::Inline(len, words) => &words[..usize::from(*len)],
            Self::Boxed(words) => words,
        }
    }

    #[inline]
    fn words_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Inline(len, words) => &mut words[..usize::from(*len)],
            Self::Boxed(words) => words,
        }
    }

    fn heap_bytes(words: usize) -> usize {
        // An allocator's own records take about two words more.
        if words > INLINE_WORDS { (words + 2) * size_of::<u64>() } else { 0 }
    }

    fn stencil(marks: impl Iterator<Item = Mark>) -> Self::Stencil {
        let join = |a: Mark, b: Mark| {
            if a.word == b.word { Ok(Mark { mask: a.mask | b.mask, bits: a.bits | b.bits, ..a }) } else { Err((a, b)) }
        };
        itertools::Itertools::coalesce(marks, join).collect()
    }

    #[inline]
    fn matches(&self, stencil: &Self::Stencil) -> bool {
        let words = self.words();
        stencil.iter().all(|mark| words[mark.word] & mark.mask == mark.bits)
    }

    #[inline]
    fn stamped(&self, stencil: &Self::Stencil) -> Self {
        let mut stamped = self.clone();
        let words = stamped.words_mut();
        stencil.iter().for_each(|mark| words[mark.word] = words[mark.word] & !mark.mask ^ mark.bits);
        stamped
    }
}
