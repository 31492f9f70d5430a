//! Moves the bits of a lane that is too long to shuffle, one at a time by table.
//!
//! The orders of two repeated colours cannot be cut into short lanes. A look-up for each bit is still ten times as
//! quick as making and ranking a position.

use super::Cosets;
use super::labels::Direction;
use crate::runtime::cpu::{ones, ones_in};
use crate::runtime::{Limit, List};

pub struct Scatter<'a> {
    bits: usize,
    /// For each label, where each bit goes, and where each comes from.
    targets: List<'a, u16>,
    sources: List<'a, u16>,
}

impl<'a> Scatter<'a> {
    pub const MOST_BITS: u64 = 1 << u16::BITS;

    /// For blocks of one lane.
    pub fn new(cosets: &Cosets<'a>, direction: Direction) -> Result<Self, Limit> {
        let (bits, labels) = (cosets.bits.len(), cosets.lanes.edges.of(0));
        let table = || List::filled(0, labels.len() * bits, cosets.budget);
        let (mut targets, mut sources) = (table()?, table()?);
        for bit in 0..bits {
            let moved = cosets.bits.edges.of(bit);
            for (label, edge) in labels.iter().enumerate() {
                let (from, to) = direction.ends(bit, moved[edge.label as usize].end as usize);
                (targets[label * bits + from], sources[label * bits + to]) = (to as u16, from as u16);
            }
        }
        Ok(Self { bits, targets, sources })
    }

    /// Sends the bits that are set, or fetches those that are missing, whichever are fewer.
    #[inline(always)]
    pub fn add(&self, into: &mut [u64], from: &[u64], label: usize) {
        let table = label * self.bits..(label + 1) * self.bits;
        let count = |words: &[u64]| words.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        if count(from) + count(into) < self.bits {
            let targets = &self.targets[table];
            ones_in(from.iter().copied())
                .for_each(|bit| into[usize::from(targets[bit] / 64)] |= 1 << (targets[bit] % 64));
            return;
        }
        for (word, sources) in into.iter_mut().zip(self.sources[table].chunks(64)) {
            let fetched = |bit: usize| (from[usize::from(sources[bit] / 64)] >> (sources[bit] % 64) & 1) << bit;
            *word |= ones(!*word & u64::MAX >> (64 - sources.len())).fold(0, |all, bit| all | fetched(bit));
        }
    }
}
