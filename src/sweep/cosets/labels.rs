//! What each label does to the bits of a block: each lane is filled from one lane, by one shuffle.

use super::Cosets;
use super::factor::IDENTITY;
use super::scatter::Scatter;
use crate::runtime::cpu::{Fetch, Shuffles};
use crate::runtime::{Charge, Limit, List};

/// Whether a sweep follows the moves, or goes against them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The two ends of a move, in the order that the sweep meets them.
    pub fn ends(self, before: usize, after: usize) -> (usize, usize) {
        if self == Self::Forward { (before, after) } else { (after, before) }
    }
}

/// By the words in a lane.
pub enum Labels<'a> {
    One(Shuffled<'a, 1>),
    Two(Shuffled<'a, 2>),
    Many(Scatter<'a>),
}

impl<'a> Labels<'a> {
    pub fn new(cosets: &Cosets<'a>, direction: Direction) -> Result<Self, Limit> {
        Ok(match cosets.lane_words() {
            _ if cosets.shape.is_scattered => Self::Many(Scatter::new(cosets, direction)?),
            1 => Self::One(Shuffled::new(cosets, direction)?),
            _ => Self::Two(Shuffled::new(cosets, direction)?),
        })
    }

    /// Adds to one block the positions that an edge with this label brings from another.
    #[inline(always)]
    pub fn add(&self, into: &mut [u64], from: &[u64], label: u32) {
        match self {
            _ if label == IDENTITY => into.iter_mut().zip(from).for_each(|(word, more)| *word |= more),
            Self::One(shuffled) => shuffled.add(into, from, label as usize),
            Self::Two(shuffled) => shuffled.add(into, from, label as usize),
            Self::Many(scatter) => scatter.add(into, from, label as usize),
        }
    }
}

pub struct Shuffled<'a, const W: usize> {
    lanes: usize,
    /// For each label, one for each lane.
    fetches: List<'a, Fetch>,
    shuffles: Shuffles<W>,
    _charge: Charge<'a>,
}

impl<'a, const W: usize> Shuffled<'a, W> {
    fn new(cosets: &Cosets<'a>, direction: Direction) -> Result<Self, Limit> {
        let Cosets { blocks, lanes, bits, level, budget, .. } = cosets;
        let mut fetches = List::filled(Fetch::default(), blocks.label_count * lanes.len(), budget)?;
        for lane in 0..lanes.len() {
            for (label, edge) in lanes.edges.of(lane).iter().enumerate() {
                let (from, to) = direction.ends(lane, edge.end as usize);
                fetches[label * lanes.len() + to] = Fetch::new(from, edge.label as usize);
            }
        }
        let _charge = budget.charge((lanes.label_count * Shuffles::<W>::bytes_each(*level)) as u64)?;
        let (mut shuffles, mut picks) = (Shuffles::new(*level, lanes.label_count), vec![0; bits.len()]);
        for shuffle in 0..lanes.label_count {
            for bit in 0..bits.len() {
                let (from, to) = direction.ends(bit, bits.edges.of(bit)[shuffle].end as usize);
                picks[to] = from;
            }
            shuffles.push(&picks);
        }
        Ok(Self { lanes: lanes.len(), fetches, shuffles, _charge })
    }

    #[inline(always)]
    fn add(&self, into: &mut [u64], from: &[u64], label: usize) {
        self.shuffles.add(into, from, &self.fetches[label * self.lanes..][..self.lanes]);
    }
}
