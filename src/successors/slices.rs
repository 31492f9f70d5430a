//! Tables indexed by a few neighbouring bits of a position.
//!
//! Where something is a product or a sum of one factor for each field, a table for each slice of the position
//! gives the factors of several fields in one read.

use std::ops::Add;

use super::packed::Packed;
use crate::table::{Code, Field};

#[derive(Clone, Copy)]
struct Slice {
    word: u32,
    shift: u32,
    mask: u32,
    start: u32,
}

pub struct Slices<T> {
    slices: Box<[Slice]>,
    entries: Box<[T]>,
}

impl<T: Copy> Slices<T> {
    /// `fields` are in layout order, each with its factor for every code. A slice takes neighbouring fields
    /// up to `most_bits`, or one wider field alone.
    pub fn new(fields: &[(&Field, Vec<T>)], most_bits: u32, neutral: T, join: impl Fn(T, T) -> T) -> Self {
        let (mut slices, mut entries) = (Vec::new(), Vec::new());
        let mut fields = fields.iter().peekable();
        while let Some(&&(first, _)) = fields.peek() {
            let fits = |field: &Field| {
                field.word == first.word && field.shift + field.bits - first.shift <= most_bits.max(first.bits)
            };
            let start = entries.len();
            entries.push(neutral);
            while let Some((field, factors)) = fields.next_if(|(field, _)| fits(field)) {
                // Untested bits below this field repeat the table so far; each of its codes then repeats it again.
                let below = 1 << (field.shift - first.shift);
                while entries.len() - start < below {
                    entries.extend_from_within(start..);
                }
                for _ in 0..field.bits {
                    entries.extend_from_within(start..);
                }
                for (run, &factor) in entries[start..].chunks_mut(below).zip(factors) {
                    run.iter_mut().for_each(|entry| *entry = join(*entry, factor));
                }
            }
            let mask = (entries.len() - start - 1) as Code;
            slices.push(Slice { word: first.word as u32, shift: first.shift, mask, start: start as u32 });
        }
        Self { slices: slices.into(), entries: entries.into() }
    }

    /// How many entries are read for one position.
    pub fn reads(&self) -> usize {
        self.slices.len()
    }

    /// Joins the factors of all the fields, in a loop that is sure to be compiled into its caller's vector code.
    #[inline(always)]
    pub fn fold(&self, words: &[u64], mut joined: T, join: impl Fn(T, T) -> T) -> T {
        for slice in &self.slices {
            let bits = (word(words, slice.word as usize) >> slice.shift) as u32 & slice.mask;
            joined = join(joined, self.entries[(slice.start + bits) as usize]);
        }
        joined
    }

    /// The same for several positions, a slice at a time, so that nothing but the entries is loaded in the loop.
    #[inline(always)]
    pub fn fold_each<S: Packed>(&self, states: &[S], joined: &mut [T], join: impl Fn(T, T) -> T) {
        // Two slices at a time halve the loads and stores of what has been joined.
        let (pairs, odd) = self.slices.as_chunks();
        for [one, other] in pairs {
            let (one, other) = (self.reader(one), self.reader(other));
            for (state, joined) in states.iter().zip(&mut *joined) {
                *joined = join(*joined, join(one(state.words()), other(state.words())));
            }
        }
        for last in odd {
            let last = self.reader(last);
            for (state, joined) in states.iter().zip(&mut *joined) {
                *joined = join(*joined, last(state.words()));
            }
        }
    }

    #[inline(always)]
    fn reader(&self, &Slice { word: index, shift, mask, start }: &Slice) -> impl Fn(&[u64]) -> T {
        let entries = &self.entries[start as usize..][..=mask as usize];
        move |words| entries[(word(words, index as usize) >> shift) as usize & mask as usize]
    }
}

impl<T: Copy + Default + Add<Output = T>> Slices<T> {
    #[inline(always)]
    pub fn sum(&self, words: &[u64]) -> T {
        self.fold(words, T::default(), T::add)
    }

    #[inline(always)]
    pub fn sums<S: Packed>(&self, states: &[S]) -> Vec<T> {
        let mut sums = vec![T::default(); states.len()];
        self.fold_each(states, &mut sums, T::add);
        sums
    }
}

/// `words[index]`, with no check or indexing left when the position is one word or two.
#[inline(always)]
pub fn word(words: &[u64], index: usize) -> u64 {
    match *words {
        [only] => only,
        [low, high] => std::hint::select_unpredictable(index == 0, low, high),
        _ => words[index],
    }
}
