//! Remembers a function of a few fields, so that its residual program runs once for each combination.
//!
//! Filling the table up front would cost a small search more than the search itself, so entries are filled as
//! they are met. Threads that race to fill one write the same value.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use itertools::Itertools;

use super::slices::word;
use crate::model::CellId;
use crate::table::Layout;

/// The widest key: 4 MiB of entries, of which only the pages in use are ever touched.
const MOST_BITS: u32 = 20;

/// Neighbouring bits of a key: their word, their mask there, and how far to rotate them into place.
type Run = (usize, u64, u32);

pub struct Memo {
    /// Few keys have more than two runs, so those take no loop.
    first_runs: [Run; 2],
    other_runs: Box<[Run]>,
    /// The complement of each result, so that zero can mean unknown.
    entries: Box<[AtomicU32]>,
}

impl Memo {
    /// The width of a key of these cells, unless that is too wide.
    pub fn bits(cells: &[CellId], layout: &Layout) -> Option<u32> {
        Some(cells.iter().map(|&cell| layout[cell].bits).sum()).filter(|&bits| bits <= MOST_BITS)
    }

    /// A table keyed by these cells, which are in order, if it fits what is left of the allowance of entries.
    pub fn new(cells: &[CellId], layout: &Layout, allowance: &mut usize) -> Option<Self> {
        let bits = Self::bits(cells, layout)?;
        *allowance = allowance.checked_sub(1 << bits)?;
        let mut filled = 0;
        let runs = cells.iter().map(|&cell| &layout[cell]).map(|field| {
            filled += field.bits;
            (field.word, field.mask(), (u64::BITS + filled - field.bits - field.shift) % u64::BITS)
        });
        let mut runs =
            runs.coalesce(|a, b| if (a.0, a.2) == (b.0, b.2) { Ok((a.0, a.1 | b.1, a.2)) } else { Err((a, b)) });
        let first_runs = [(); 2].map(|()| runs.next().unwrap_or_default());
        Some(Self { first_runs, other_runs: runs.collect(), entries: bytemuck::zeroed_slice_box(1usize << bits) })
    }

    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        Reader { first_runs: self.first_runs, other_runs: &self.other_runs, entries: &self.entries }
    }
}

/// A memo's parts, copied out so that a loop keeps them in registers.
pub struct Reader<'a> {
    first_runs: [Run; 2],
    other_runs: &'a [Run],
    entries: &'a [AtomicU32],
}

impl Reader<'_> {
    /// The function's value. It must depend on the key's cells alone.
    #[inline(always)]
    pub fn get(&self, words: &[u64], compute: impl FnOnce() -> u32) -> u32 {
        let add = |key, &(index, mask, turn): &Run| key | (word(words, index) & mask).rotate_left(turn);
        let key = self.other_runs.iter().fold(self.first_runs.iter().fold(0, add), add);
        let entry = &self.entries[key as usize];
        match entry.load(Relaxed) {
            0 => fill(entry, compute),
            known => !known,
        }
    }
}

#[cold]
#[inline(never)]
fn fill(entry: &AtomicU32, compute: impl FnOnce() -> u32) -> u32 {
    let value = compute();
    entry.store(!value, Relaxed);
    value
}
