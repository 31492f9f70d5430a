//! Makes all the images of a packed position at once, sorts the interchangeable parts of each, and takes the
//! least.
//!
//! Each cell puts its own bits into each image. So a table for each slice of the position holds what those cells
//! put into several images side by side, and a few reads and XORs make them all.
//!
//! ```text
//! lanes:  | image 1, word 0 | image 1, word 1 | image 2, word 0 | ...      in bands of 2 or 8
//! ```

use std::marker::PhantomData;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::sorter::Sorter;
use super::{Subgroup, Symmetry};
use crate::model::CellId;
use crate::runtime::Fuel;
use crate::runtime::cpu::Level;
use crate::successors::{Packed, Slices};
use crate::table::{Code, Field, Layout};

/// A cache line of words.
const MANY: usize = 8;
/// A mirror alone has one image, and its tables stay small.
const FEW: usize = 2;
/// A table for each byte takes 16 KiB for each lane and word read. Past this many, half-bytes take an eighth of that.
const MOST_BY_BYTE: usize = 512;

/// The classes of positions under a group of symmetries.
pub struct Orbits<S> {
    bands: Bands,
    /// The words of every image but the identity's.
    lanes: usize,
    /// How many images there are, the position itself included.
    images: u64,
    sorters: Vec<Sorter>,
    /// Cells too wide for a table: where each is read, and the lane and shift that it goes to.
    copies: Box<[(Field, usize, u32)]>,
    level: Level,
    state: PhantomData<S>,
}

enum Bands {
    Few(Slices<[u64; FEW]>),
    Many(Box<[Slices<[u64; MANY]>]>),
}

#[inline(always)]
fn xor<const N: usize>(mut a: [u64; N], b: [u64; N]) -> [u64; N] {
    for lane in 0..N {
        a[lane] ^= b[lane];
    }
    a
}

#[inline(always)]
fn read<const N: usize>(band: &Slices<[u64; N]>, words: &[u64]) -> [u64; N] {
    band.fold(words, [0; N], xor)
}

#[inline(always)]
fn least<const N: usize>(word: u64, images: [u64; N]) -> u64 {
    images.into_iter().fold(word, u64::min)
}

/// The bits that a code of a narrow cell flips in an image, as codes of cells.
pub type Share = SmallVec<[(CellId, Code); 2]>;

/// The tables for `N` lanes from `first` on. Lanes past the end repeat the first ones.
fn band<const N: usize>(
    first: usize,
    symmetries: &[Symmetry],
    layout: &Layout,
    share: &dyn Fn(&Symmetry, CellId, Code) -> Share,
    fuel: &Fuel,
) -> Option<Slices<[u64; N]>> {
    let words = layout.words();
    fuel.spend(4 * N * symmetries[0].images.len())?;
    let factors = layout.live_cells().filter(|&cell| layout[cell].is_narrow()).map(|cell| {
        let bits = |lane: usize, code| {
            let flips = share(&symmetries[lane / words % symmetries.len()], cell, code).into_iter();
            let here = flips.filter(|&(target, _)| layout[target].word == lane % words);
            here.fold(0, |bits, (target, code)| bits ^ layout[target].placed(code))
        };
        let by_code = layout[cell].codes().map(|code| std::array::from_fn(|lane| bits(first + lane, code)));
        (&layout[cell], by_code.collect_vec())
    });
    let factors = factors.filter(|(_, by_code)| by_code.iter().any(|lanes| *lanes != [0; N])).collect_vec();
    // Slices of about one size take the least room for the same number of reads.
    let bits = layout.bits().max(1);
    let widest = if symmetries.len() * words * words.min(MANY) > MOST_BY_BYTE { 4 } else { 8 };
    let slices = Slices::new(&factors, bits.div_ceil(bits.div_ceil(widest)), [0; N], xor);
    fuel.hold((slices.reads() << widest) * size_of::<[u64; N]>()).map(|()| slices)
}

/// About how many reads of two words it takes to make so many images.
pub fn reads(images: usize, layout: &Layout) -> u64 {
    let lanes = (images - 1) * layout.words();
    let padded = if lanes <= FEW { lanes.next_multiple_of(FEW) } else { lanes.next_multiple_of(MANY) };
    u64::from(layout.bits().div_ceil(8)) * padded as u64 / 2
}

impl<S: Packed> Orbits<S> {
    pub fn new(subgroup: &Subgroup, fuel: &Fuel) -> Option<Self> {
        let Subgroup { group, families, listed } = subgroup;
        let share = &|symmetry: &Symmetry, cell, code| match &group.unanchored {
            Some(unanchored) => unanchored.share(symmetry, cell, code),
            None => smallvec![symmetry.image(cell, code)],
        };
        // The identity's image is the position itself.
        let (layout, others) = (group.packing(), &listed[1..]);
        let lanes = others.len() * layout.words();
        let wide = layout.cells().filter(|&cell| !layout[cell].is_narrow());
        let copies = wide.cartesian_product(others.iter().enumerate()).map(|(cell, (image, symmetry))| {
            let target = &layout[symmetry.image(cell, 0).0];
            (layout[cell].clone(), image * layout.words() + target.word, target.shift)
        });
        let bands = if (1..=FEW).contains(&lanes) {
            Bands::Few(band(0, others, layout, share, fuel)?)
        } else {
            let firsts = (0..lanes).step_by(MANY);
            Bands::Many(firsts.map(|first| band(first, others, layout, share, fuel)).collect::<Option<_>>()?)
        };
        Some(Self {
            bands,
            lanes,
            images: listed.len() as u64,
            sorters: families.iter().map(|family| Sorter::new(family, &group.facts)).collect(),
            copies: copies.collect(),
            level: Level::best(),
            state: PhantomData,
        })
    }

    /// The position that stands for this one's class.
    #[inline]
    pub fn canonical(&self, state: &S) -> S {
        let mut least = state.clone();
        self.lower(std::slice::from_mut(&mut least), |state| state);
        least
    }

    /// Replaces the position of each item by the one that stands for its class.
    pub fn lower<T>(&self, items: &mut [T], state: impl Fn(&mut T) -> &mut S) {
        self.level.run(
            #[inline(always)]
            || {
                for item in items {
                    self.lower_one(state(item));
                }
            },
        );
    }

    #[inline(always)]
    fn lower_one(&self, state: &mut S) {
        let is_by_tables = self.copies.is_empty() && self.sorters.is_empty();
        match (state.words_mut(), &self.bands) {
            ([word], Bands::Few(band)) if is_by_tables => *word = least(*word, read(band, &[*word])),
            ([word], Bands::Many(bands)) if is_by_tables => {
                let words = [*word];
                for band in bands {
                    *word = least(*word, read(band, &words));
                }
            }
            (words, _) => {
                self.sort(words);
                for image in self.other_images(words).chunks_exact(words.len()) {
                    if image < words {
                        words.copy_from_slice(image);
                    }
                }
            }
        }
    }

    /// The size of the class that this position stands for, or 0 if another stands for it. It is exact only if the size
    /// fits in 64 bits.
    #[inline]
    pub fn weight(&self, state: &S) -> u64 {
        let (words, mut sorted) = (state.words(), state.clone());
        self.sort(sorted.words_mut());
        let others = self.other_images(words);
        if sorted != *state || others.chunks_exact(words.len()).any(|image| image < words) {
            return 0;
        }
        let keeping = 1 + others.chunks_exact(words.len()).filter(|&image| image == words).count() as u64;
        let images =
            self.sorters.iter().map(|sorter| sorter.orders(words)).fold(self.images.into(), u128::saturating_mul);
        (images / u128::from(keeping)).try_into().unwrap_or(u64::MAX)
    }

    #[inline]
    fn sort(&self, words: &mut [u64]) {
        self.sorters.iter().for_each(|sorter| sorter.sort(words));
    }

    /// The images under the listed symmetries but the identity, one after another and each sorted.
    #[inline]
    fn other_images(&self, words: &[u64]) -> SmallVec<[u64; 4 * MANY]> {
        let mut lanes = SmallVec::new();
        match &self.bands {
            Bands::Few(band) => lanes.extend_from_slice(&read(band, words)),
            Bands::Many(bands) => bands.iter().for_each(|band| lanes.extend_from_slice(&read(band, words))),
        }
        for (field, lane, shift) in &self.copies {
            lanes[*lane] |= u64::from(field.get(words)) << shift;
        }
        lanes.truncate(self.lanes);
        if !self.sorters.is_empty() {
            lanes.chunks_exact_mut(words.len()).for_each(|image| self.sort(image));
        }
        lanes
    }
}
