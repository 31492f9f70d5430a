//! Moves the bits of a lane that is too long to shuffle, one at a time by table.
//!
//! The orders of two repeated colours cannot be cut into short lanes. A look-up for each bit is still ten times as
//! quick as making and ranking a position.

use super::Cosets;
use super::labels::Direction;
use crate::runtime::{Limit, List};
use crate::sweep::scatter;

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

    #[inline(always)]
    pub fn add(&self, into: &mut [u64], from: &[u64], label: usize) {
        let [targets, sources] = [&self.targets, &self.sources].map(|table| &table[label * self.bits..][..self.bits]);
        scatter::add(into, from, self.bits, |bit| targets[bit].into(), |bit| sources[bit].into());
    }
}
