//! The sweep over permutations: tiles, pancakes and twisty puzzles, hundreds of positions at a time (after
//! Rokicki and others, "The diameter of the Rubik's Cube group is twenty", 2013).
//!
//! A move permutes places whatever stands in them, so a position splits in three (see [`factor`]):
//!
//! ```text
//! where some colours stand     where some more stand     the order of the rest
//!         a block              a lane of that block      a bit of that lane
//! ```
//!
//! A move takes a whole block to one block, each of its lanes to one lane, and shuffles the bits of each. Where the
//! pieces are distinct, blocks and lanes are cosets of the subgroups that fix the tracked pieces. Nothing relies on
//! that: all three parts are placements of *colours*, so each position is exactly one bit however many pieces look
//! alike, and moves need no inverses.
//!
//! It needs transitions that only move or twist values among at most 64 places, whose guards test single cells, and
//! enough colours that no guard tells apart to fill a lane. It takes two bits a position, and 16 bytes for each move
//! of each block.

mod depths;
mod factor;
mod flood;
mod goals;
mod labels;
mod scatter;
mod shape;

pub use self::depths::Depths;
use self::factor::{Factor, TRACKED};
use self::flood::Flood;
use self::goals::{Goals, Memo, Test};
pub use self::shape::{Bounds, Shape};
use super::permutations::Permutations;
use crate::runtime::cpu::{Level, ones_in};
use crate::runtime::{Budget, Limit};
use crate::search::{Census, Frontier};
use crate::table::{Code, Guard, Layout};

/// A position, as a bit of a block.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Address {
    block: usize,
    bit: usize,
}

/// A numbering of a puzzle's positions, and what the moves do to it. The start is in the first lane of the first block.
pub struct Cosets<'a> {
    puzzle: &'a Permutations,
    layout: &'a Layout,
    shape: Shape,
    blocks: Factor<'a>,
    lanes: Factor<'a>,
    bits: Factor<'a>,
    level: Level,
    budget: &'a Budget,
}

impl<'a> Cosets<'a> {
    /// Stops at [`Limit::Memory`] if the tables do not fit.
    pub fn new(
        puzzle: &'a Permutations,
        shape: Shape,
        layout: &'a Layout,
        level: Level,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let [blocks, lanes, bits] = shape.factors(puzzle, level, budget)?;
        Ok(Self { puzzle, layout, shape, blocks, lanes, bits, level, budget })
    }

    fn lane_words(&self) -> usize {
        self.bits.len().div_ceil(64)
    }

    fn block_words(&self) -> usize {
        (self.lanes.len() * self.lane_words()).next_multiple_of(4)
    }

    /// Gives the codes of a position that has been met.
    pub fn codes(&self, address: Address, codes: &mut Vec<Code>) {
        let (lane, bit) = num_integer::div_rem(address.bit, 64 * self.lane_words());
        let tokens = self.blocks.tokens(address.block);
        let colour = |place: usize| self.bits.resolve(bit, self.lanes.resolve(lane, tokens[place])) - TRACKED;
        self.puzzle.codes(colour, self.layout, codes);
    }

    /// The bit of a block that a label takes to this one. That is the last of its cycle, as a label is a permutation.
    fn source(&self, bit: usize, label: u32) -> usize {
        let moved = |&(lane, bit): &(usize, usize)| {
            let edge = self.lanes.edges.of(lane)[label as usize];
            (edge.end as usize, self.bits.edges.of(bit)[edge.label as usize].end as usize)
        };
        let first = num_integer::div_rem(bit, 64 * self.lane_words());
        let cycle = std::iter::successors(Some(first), |last| Some(moved(last)).filter(|&next| next != first));
        cycle.last().map_or(bit, |(lane, bit)| 64 * self.lane_words() * lane + bit)
    }

    /// A move that leaves a block changes the position, so only a block that has none can hold a stuck position.
    fn may_be_stuck(&self, block: usize) -> bool {
        self.blocks.edges.of(block).iter().all(|edge| edge.end as usize == block)
    }
}

/// A sweep of some cosets, which asks the successor generator about the few positions that it cannot judge itself.
pub struct CosetSweep<'a> {
    cosets: &'a Cosets<'a>,
    flood: Flood<'a>,
    goal: Option<&'a Guard>,
    is_goal: Test<'a>,
    is_stuck: Test<'a>,
}

impl<'a> CosetSweep<'a> {
    pub fn new(
        cosets: &'a Cosets,
        goal: Option<&'a Guard>,
        is_goal: Test<'a>,
        is_stuck: Test<'a>,
    ) -> Result<Self, Limit> {
        Ok(Self { cosets, flood: Flood::new(cosets)?, goal, is_goal, is_stuck })
    }
}

impl Frontier for CosetSweep<'_> {
    fn advance(&mut self) -> Result<u64, Limit> {
        self.flood.advance()
    }

    fn farthest(&self) -> Vec<Code> {
        let mut codes = Vec::new();
        self.cosets.codes(self.flood.farthest, &mut codes);
        codes
    }

    /// Counting the goals leaves them as all that the sweep holds.
    fn census(&mut self) -> Result<Census, Limit> {
        let (cosets, mut codes, mut dead_ends) = (self.cosets, Vec::new(), 0);
        for block in (0..cosets.blocks.len()).filter(|&block| cosets.may_be_stuck(block)) {
            cosets.budget.poll()?;
            for bit in ones_in(self.flood.met(block).unwrap_or_default().iter().copied()) {
                cosets.codes(Address { block, bit }, &mut codes);
                dead_ends += u64::from((self.is_stuck)(&codes) && !(self.is_goal)(&codes));
            }
        }
        let Some(goal) = self.goal else { return Ok(Census { goals: 0, dead_ends }) };
        let goals = &Goals::new(cosets, goal, self.is_goal);
        let goals = self.flood.keep_only(|| {
            let mut memo = Memo::default();
            move |block, met: &[u64], kept: &mut [u64]| goals.select(block, met, kept, &mut memo)
        })?;
        Ok(Census { goals, dead_ends })
    }

    fn turn_back(&mut self) -> Result<(), Limit> {
        self.flood.reverse_moves()
    }
}
