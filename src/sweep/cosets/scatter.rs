//! Moves the bits of a lane that is too long for one shuffle.
//!
//! The orders of two repeated colours cannot be cut into short lanes. But they are sorted, so that most labels fill each
//! few bits from a few short runs, and a shuffle for each run does. Otherwise, and where few bits are set or few are
//! missing, they go one at a time by table.

use super::Cosets;
use super::labels::Direction;
use crate::runtime::cpu::LongShuffle;
use crate::runtime::{Charge, Limit, List, Threshold};
use crate::sweep::scatter;

/// The most bytes that all shuffles may take, so that they stay in a cache.
const MOST_BYTES: usize = 4 << 20;
/// One bit takes as long to go by table as this many steps of a shuffle.
const STEPS_A_BIT: Threshold<usize> = Threshold { usual: 3, shrunk: 1 };

pub struct Scatter<'a> {
    bits: usize,
    /// For each label, where each bit goes, and where each comes from.
    targets: List<'a, u16>,
    sources: List<'a, u16>,
    /// For the first labels: a shuffle, if this processor has them, and the fewest bits that repay it.
    shuffles: Vec<(LongShuffle, usize)>,
    _charge: Charge<'a>,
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
        let (mut shuffles, mut bytes) = (Vec::new(), 0);
        for shuffle in
            sources.chunks(bits).map_while(|picks| LongShuffle::new(cosets.level, picks, cosets.block_words()))
        {
            cosets.budget.poll()?;
            bytes += shuffle.bytes();
            if bytes > MOST_BYTES {
                break;
            }
            let fewest = shuffle.steps() / cosets.budget.threshold(STEPS_A_BIT);
            shuffles.push((shuffle, fewest));
        }
        Ok(Self { bits, targets, sources, shuffles, _charge: cosets.budget.charge(bytes as u64)? })
    }

    #[inline(always)]
    pub fn add(&self, into: &mut [u64], from: &[u64], label: usize) {
        if let Some((shuffle, fewest)) = self.shuffles.get(label)
            && scatter::count(from).min(self.bits - scatter::count(into)) > *fewest
        {
            return shuffle.add(into, from);
        }
        let [targets, sources] = [&self.targets, &self.sources].map(|table| &table[label * self.bits..][..self.bits]);
        scatter::add(into, from, self.bits, |bit| targets[bit].into(), |bit| sources[bit].into());
    }
}
