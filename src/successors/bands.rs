//! Finds the guards whose tests a position passes, 64 at a time.
//!
//! Each slice of the position looks up the guards that it allows, and those that every slice allows pass. It takes no
//! branch, so nothing is quicker for a few hundred guards. Each band has slices only for the cells that it tests.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::packed::Packed;
use super::slices::Slices;
use crate::model::CellId;
use crate::table::{Guard, Layout};

pub const BAND: usize = u64::BITS as usize;

/// Among more bands than this, most have no guard that passes. So each first reads the cells that many of its guards test.
const MOST_READ_WHOLE: usize = 32;

#[derive(Default)]
pub struct Bands(Box<[Band]>);

struct Band {
    /// Its guards as a set.
    all: u64,
    first: Slices<u64>,
    /// Read only if some guard passes the first.
    rest: Option<Box<Slices<u64>>>,
}

impl Bands {
    /// Covers the tests of narrow cells. The caller makes the others.
    pub fn new(guards: &[&Guard], layout: &Layout, slice_bits: u32) -> Self {
        let is_large = guards.len() > MOST_READ_WHOLE * BAND;
        let band = |guards: &[&Guard]| {
            let all = u64::MAX >> (BAND - guards.len());
            let mut allowing: BTreeMap<CellId, Vec<u64>> = BTreeMap::new();
            for (place, guard) in guards.iter().enumerate() {
                for (cell, codes) in guard.tests.iter().filter(|(cell, _)| layout[*cell].is_narrow()) {
                    let sets = allowing.entry(*cell).or_insert_with(|| layout[*cell].codes().map(|_| all).collect());
                    sets.iter_mut().for_each(|set| *set &= !(1 << place));
                    codes.iter().for_each(|&code| sets[code as usize] |= 1 << place);
                }
            }
            let is_common = |sets: &[u64]| sets.iter().any(|set| 8 * (all ^ set).count_ones() as usize > guards.len());
            let fields = allowing.into_iter().map(|(cell, sets)| (&layout[cell], sets));
            let (first, rest): (Vec<_>, Vec<_>) = fields.partition(|(_, sets)| !is_large || is_common(sets));
            let slices = |fields: &[_]| Slices::new(fields, slice_bits, all, |a, b| a & b);
            Band { all, first: slices(&first), rest: (!rest.is_empty()).then(|| Box::new(slices(&rest))) }
        };
        Self(guards.chunks(BAND).map(band).collect())
    }

    /// About the reads that bands of these guards would take, with slices a byte wide.
    pub fn bytes_read(guards: &[&Guard], layout: &Layout) -> usize {
        let bytes = |band: &[&Guard]| {
            let fields = band.iter().flat_map(|guard| &guard.tests).map(|(cell, _)| &layout[*cell]);
            let narrow = fields.filter(|field| field.is_narrow());
            narrow.map(|field| 8 * field.word + field.shift as usize / 8).dedup().sorted_unstable().dedup().count()
        };
        guards.chunks(BAND).map(bytes).sum()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// About the reads of tables that all bands take.
    pub fn reads(&self) -> usize {
        self.0.iter().map(|band| band.first.reads() + band.rest.as_ref().map_or(0, |rest| rest.reads() / 4)).sum()
    }

    /// Narrows a set of a band's guards, for each of several positions, to those that pass.
    #[inline(always)]
    pub fn narrow<S: Packed>(&self, band: usize, states: &[S], sets: &mut [u64]) {
        let Band { all, first, rest } = &self.0[band];
        sets.iter_mut().for_each(|set| *set &= all);
        first.fold_each(states, sets, |guards, allowed| guards & allowed);
        if let Some(rest) = rest {
            rest.fold_each(states, sets, |guards, allowed| guards & allowed);
        }
    }

    /// The set of a band's guards that pass.
    #[inline(always)]
    pub fn passing(&self, band: usize, words: &[u64]) -> u64 {
        let Band { all, first, rest } = &self.0[band];
        let set = first.fold(words, *all, |guards, allowed| guards & allowed);
        match rest {
            Some(rest) if set != 0 => rest.fold(words, set, |guards, allowed| guards & allowed),
            _ => set,
        }
    }
}
