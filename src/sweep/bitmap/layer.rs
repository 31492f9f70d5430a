//! A set of positions that keeps only its blocks that are not empty.
//!
//! They lie in slabs, which soon grow to a huge page each. Every chunk reads from many others, and with small pages
//! that takes a sixth longer.

use std::sync::Mutex;

use super::block::Block;
use super::numbering::{Numbering, Place};
use super::part::{Part, PartBuilder};
use crate::runtime::{Budget, Charge, HUGE_PAGE, Limit, Threshold, Zeros};

const LARGEST_SLAB: Threshold<usize> = Threshold { usual: HUGE_PAGE / size_of::<Block>(), shrunk: 64 };

/// Slabs of the largest size that a search has finished with. Using one again saves the system clearing it.
#[derive(Default)]
pub struct Spare<'a>(Mutex<Vec<Zeros<'a, Block>>>);

impl<'a> Spare<'a> {
    pub fn add(&mut self, layer: Layer<'a>) {
        let largest = layer.slabs.into_iter().filter(|slab| slab.len() == layer.budget.threshold(LARGEST_SLAB));
        self.0.get_mut().expect("nothing panics with the lock").extend(largest);
    }

    fn take(&self, len: usize, budget: &'a Budget) -> Result<Zeros<'a, Block>, Limit> {
        let spare =
            (len == budget.threshold(LARGEST_SLAB)).then(|| self.0.lock().expect("nothing panics with the lock").pop());
        spare.flatten().map_or_else(|| Zeros::new(len, budget), Ok)
    }
}

/// Where a part is kept.
struct Entry {
    chunk: usize,
    present: Block,
    slab: usize,
    start: usize,
}

pub struct Layer<'a> {
    /// In the order of their chunks.
    entries: Vec<Entry>,
    slabs: Vec<Zeros<'a, Block>>,
    /// The blocks of the last slab that are in use, after its first.
    used: usize,
    len: u64,
    charges: Vec<Charge<'a>>,
    budget: &'a Budget,
}

impl<'a> Layer<'a> {
    pub fn empty(budget: &'a Budget) -> Self {
        Self { entries: Vec::new(), slabs: Vec::new(), used: 0, len: 0, charges: vec![budget.no_charge()], budget }
    }

    pub fn of_one(place: Place, numbering: &Numbering, budget: &'a Budget) -> Result<Self, Limit> {
        let mut layer = Self::empty(budget);
        let fill = |part: &mut PartBuilder| part.push(place.block, Block::from_iter([place.bit]));
        layer.add_part(place.chunk, numbering, &Spare::default(), fill).map(|()| layer)
    }

    /// Adds what `fill` pushes, as a chunk that comes after all so far.
    #[inline(always)]
    pub fn add_part(
        &mut self,
        chunk: usize,
        numbering: &Numbering,
        spare: &Spare<'a>,
        fill: impl FnOnce(&mut PartBuilder),
    ) -> Result<(), Limit> {
        let (room, last) = (numbering.middle.len() + 2, self.slabs.last().map_or(0, |slab| slab.len()));
        if self.used + room > last {
            // Slabs between these sizes would be given a whole huge page anyway.
            let largest = self.budget.threshold(LARGEST_SLAB);
            let len = if 8 * last < largest { 2 * last } else { largest };
            self.slabs.push(spare.take(len.max(room), self.budget)?);
            self.used = 0;
        }
        let slab = self.slabs.len() - 1;
        let mut builder = PartBuilder::new(&mut self.slabs[slab][self.used..]);
        fill(&mut builder);
        if let (blocks @ 1.., positions) = builder.sizes() {
            self.charges[0].add(2 * size_of::<Entry>() as u64)?;
            self.entries.push(Entry { chunk, present: builder.present, slab, start: self.used });
            (self.used, self.len) = (self.used + blocks, self.len + positions);
        }
        Ok(())
    }

    /// Joins layers that have no chunk in common.
    pub fn joined(mut self, mut other: Self) -> Self {
        let slabs = self.slabs.len();
        self.entries.extend(other.entries.into_iter().map(|entry| Entry { slab: slabs + entry.slab, ..entry }));
        self.entries.sort_by_key(|entry| entry.chunk);
        self.slabs.append(&mut other.slabs);
        self.charges.append(&mut other.charges);
        Self { len: self.len + other.len, used: other.used, ..self }
    }

    #[inline(always)]
    fn view(&self, entry: &Entry) -> Part<'_> {
        Part::new(entry.chunk, entry.present, &self.slabs[entry.slab][entry.start..])
    }

    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part<'_>> {
        self.entries.iter().map(|entry| self.view(entry))
    }

    #[inline(always)]
    pub fn part(&self, chunk: usize) -> Option<Part<'_>> {
        let found = self.entries.binary_search_by_key(&chunk, |entry| entry.chunk).ok()?;
        Some(self.view(&self.entries[found]))
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn has(&self, place: Place) -> bool {
        self.part(place.chunk).is_some_and(|part| part.has(place.block, place.bit))
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.parts().flat_map(|part| {
            part.blocks()
                .flat_map(move |(block, bits)| bits.ones().map(move |bit| Place { chunk: part.chunk, block, bit }))
        })
    }
}
