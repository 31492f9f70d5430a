//! Finds the transitions whose tests a position passes.
//!
//! Most transitions fail on most positions, so a scan wastes its time. Instead each slice of the position looks up the
//! transitions it allows, and the transitions that every slice allows apply. Transitions go in bands of 64, each with
//! slices only for the cells that it tests, which keeps the tables small on a large board.

use std::collections::BTreeMap;

use super::screen::Screen;
use super::slices::Slices;
use crate::model::CellId;
use crate::table::{Guard, Layout};

pub const BAND: usize = u64::BITS as usize;

pub struct Finder {
    /// Each band's transitions as a set, and its tables.
    bands: Box<[(u64, Slices<u64>)]>,
    pub screen: Option<Box<Screen>>,
}

impl Finder {
    /// Covers the tests of narrow cells; the caller makes the others.
    pub fn new(guards: &[&Guard], layout: &Layout) -> Self {
        // Wider slices mean fewer reads but larger tables, which stop fitting the cache as transitions grow in number.
        let tests: usize = guards.iter().map(|guard| guard.tests.len()).sum();
        let slice_bits = if tests < 1 << 16 { 8 } else { 4 };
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
            let fields: Vec<_> = allowing.into_iter().map(|(cell, sets)| (&layout[cell], sets)).collect();
            (all, Slices::new(&fields, slice_bits, all, |a, b| a & b))
        };
        Self { bands: guards.chunks(BAND).map(band).collect(), screen: None }
    }

    /// The reads of tables that each band takes.
    pub fn reads(&self) -> impl Iterator<Item = usize> {
        self.bands.iter().map(|(_, slices)| slices.reads())
    }

    /// The same in all, for one position.
    pub fn reads_at(&self, words: &[u64]) -> usize {
        let Some(screen) = &self.screen else { return self.reads().sum() };
        let read = self
            .reads()
            .zip(screen.transitions(words))
            .map(|(reads, transitions)| if transitions == 0 { 1 } else { reads });
        screen.reads() + read.sum::<usize>()
    }

    /// Hands over the transitions in order, until `each` wants no more. Gives whether it got to the end.
    #[inline]
    pub fn all(&self, words: &[u64], each: impl FnMut(usize) -> bool) -> bool {
        self.all_among(words, |_| u64::MAX, each)
    }

    /// The same, trying of each band only the set of transitions that `among` gives.
    #[inline]
    pub fn all_among(&self, words: &[u64], among: impl Fn(usize) -> u64, mut each: impl FnMut(usize) -> bool) -> bool {
        let screened = self.screen.as_ref().map(|screen| screen.transitions(words));
        let screened = screened.as_deref().unwrap_or_default();
        for (band, &(all, ref slices)) in self.bands.iter().enumerate() {
            let transitions = all & screened.get(band).unwrap_or(&u64::MAX);
            if transitions == 0 {
                continue;
            }
            let mut transitions =
                slices.read(words).fold(transitions & among(band), |transitions, allowed| transitions & allowed);
            while transitions != 0 {
                if !each(band * BAND + transitions.trailing_zeros() as usize) {
                    return false;
                }
                transitions &= transitions - 1;
            }
        }
        true
    }
}
