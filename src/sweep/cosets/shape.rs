//! Chooses which colours pick a position's block, and which its lane.
//!
//! Tracking one colour after another shows by how much each multiplies the space. To keep that cheap, each step
//! hands on only a few products of its labels. They almost always generate the same group; if not, the sizes here
//! are too small, which may cost speed or make the sweep decline, but cannot change a count.

use std::cmp::Reverse;

use itertools::Itertools;

use super::factor::{Cut, Factor, Numbering, Whole, tokens_for};
use super::scatter::Scatter;
use crate::analysis::tokens::multiset_orders;
use crate::runtime::cpu::{Fetch, Level};
use crate::runtime::{Budget, Limit};
use crate::sweep::Declined;
use crate::sweep::permutations::{Colours, Permutations};

/// How many products stand for a step's labels. A group that needs more generators has over 2^37 members.
const PRODUCTS: usize = 37;
/// One colour with more edges than this leaves too little for the bits to be worth it.
const MOST_EDGES: usize = 1 << 22;
/// Every move is tried on every placement, so where moves seldom apply, the tries outweigh the edges.
const MOST_TRIES: usize = 4 * MOST_EDGES;

/// The most bits that one shuffle can take.
const MOST_SHUFFLED: usize = 128;

/// With no more moves than this, the edges that first reach the blocks are a good part of all edges.
const FEW_MOVES: usize = 4;
/// Blocks are found on one thread. To avoid more than this many, those with few labels may be so many times larger.
const MANY_BLOCKS: u64 = 1 << 14;
const LARGER: u64 = 8;

/// Bounds on the positions in each part of a block.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub block: u64,
    pub lane: u64,
    /// With fewer in a lane, shuffles would not repay their tables.
    pub fewest: u64,
}

impl Default for Bounds {
    /// Larger blocks mean fewer edges but larger tables for the labels; these stay within the second cache.
    fn default() -> Self {
        Self { block: 8192, lane: MOST_SHUFFLED as u64, fewest: 16 }
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub blocks: u64,
    pub lanes: u64,
    pub bits: u64,
    /// Whether a block is one lane that is too long to shuffle.
    pub is_scattered: bool,
    block_colours: Colours,
    lane_colours: Colours,
    numbering: Numbering,
}

impl Shape {
    pub fn of(puzzle: &Permutations, bounds: Bounds, level: Level, budget: &Budget) -> Result<Self, Declined> {
        let tested = puzzle.tested();
        let untested = puzzle.start.iter().filter(|&&colour| tested >> colour & 1 == 0).counts();
        // With two colours and nothing else to track, finding the one block would be the whole search.
        if untested.len() < if tested == 0 { 3 } else { 2 } {
            return Err(Declined::FewColours);
        }
        // Repeated colours go first, since the orders of distinct pieces make the best lanes.
        let order = untested.into_iter().sorted_by_key(|&(colour, count)| (Reverse(count), colour)).collect_vec();
        let sets = [tested].into_iter().chain(order.iter().map(|(colour, _)| 1 << **colour)).collect_vec();
        let sizes = sizes(puzzle, &sets, level, budget).map_err(|limit| match limit {
            Limit::Memory => Declined::TooManyPlacements,
            limit => limit.into(),
        })?;

        let size = |sizes: &[u64]| sizes.iter().fold(1, |product: u64, &size| product.saturating_mul(size));
        let within = |most: u64| (1..sizes.len()).find(|&cut| size(&sizes[cut..]) <= most).unwrap_or(sizes.len());
        // `sizes[..lanes]` are of the colours that pick the block, `sizes[lanes..bits]` the lane, and the rest the bit.
        let mut bits = within(bounds.lane);
        let is_scattered = size(&sizes[bits..]) < bounds.fewest && bits > 1;
        if is_scattered {
            bits -= 1;
        }
        if !(bounds.fewest..=Scatter::MOST_BITS).contains(&size(&sizes[bits..])) {
            return Err(Declined::NoUsefulBlocks);
        }
        // Numbering by place would waste bits on orders that play cannot reach.
        let is_by_place = |cut: usize| {
            let counts = order[cut - 1..].iter().map(|(_, count)| *count);
            let has_repeats = counts.clone().any(|count| count > 1);
            multiset_orders(counts) == size(&sizes[cut..]).into() && (has_repeats || puzzle.moves.len() > FEW_MOVES)
        };
        let fits = |&cut: &usize| {
            let scale = if is_by_place(cut) && size(&sizes[..=cut]) > MANY_BLOCKS { LARGER } else { 1 };
            size(&sizes[cut..]) <= scale * bounds.block && size(&sizes[cut..bits]) <= Fetch::LANES as u64
        };
        let lanes = if is_scattered { bits } else { (1..bits).find(fits).unwrap_or(bits) };
        Ok(Self {
            blocks: size(&sizes[..lanes]),
            lanes: size(&sizes[lanes..bits]),
            bits: size(&sizes[bits..]),
            is_scattered,
            block_colours: sets[..lanes].iter().sum(),
            lane_colours: sets[lanes..bits].iter().sum(),
            numbering: if is_by_place(lanes) { Numbering::ByPlace } else { Numbering::AsReached },
        })
    }

    pub fn positions(&self) -> u64 {
        self.blocks.saturating_mul(self.lanes * self.bits)
    }

    /// Splits off the blocks, the lanes and the bits.
    pub fn factors<'a>(
        &self,
        puzzle: &Permutations,
        level: Level,
        budget: &'a Budget,
    ) -> Result<[Factor<'a>; 3], Limit> {
        // Past this, making the tables would take longer than a search that needs none.
        let most_edges = MOST_EDGES.max(self.positions().try_into().unwrap_or(usize::MAX));
        let cut = |tracked, most_placements| Cut {
            tracked,
            numbering: self.numbering,
            most_placements,
            most_edges,
            is_trial: false,
        };
        let (most_lanes, most_bits) =
            if self.is_scattered { (1, Scatter::MOST_BITS as usize) } else { (Fetch::LANES, MOST_SHUFFLED) };
        let blocks =
            Factor::new(&whole(puzzle, self.block_colours), cut(self.block_colours, usize::MAX), level, budget)?;
        let lanes = Factor::new(&blocks.inner(), cut(self.lane_colours, most_lanes), level, budget)?;
        if lanes.label_count > Fetch::SHUFFLES || lanes.label_count as u64 * self.bits > most_edges as u64 {
            return Err(Limit::Memory);
        }
        let mut bits = Factor::new(&lanes.inner(), cut(Colours::MAX, most_bits), level, budget)?;
        if self.is_scattered {
            bits.sort(&lanes.inner(), budget)?;
        }
        Ok([blocks, lanes, bits])
    }
}

/// The puzzle as a factor takes it, when these colours are tracked.
fn whole(puzzle: &Permutations, tracked: Colours) -> Whole<'_> {
    let test = |&(place, allowed): &(usize, Colours)| (place, tokens_for(allowed, puzzle.visitors[place] & !tracked));
    Whole {
        start: &puzzle.start,
        moves: puzzle.moves.iter().map(|step| step.from.as_slice()).collect(),
        tests: puzzle.moves.iter().map(|step| step.tests.iter().map(test).collect()).collect(),
    }
}

/// How many placements each set of colours has, given those of the sets before it.
fn sizes(puzzle: &Permutations, sets: &[Colours], level: Level, budget: &Budget) -> Result<Vec<u64>, Limit> {
    let cut = |tracked, moves: usize| Cut {
        tracked,
        numbering: Numbering::AsReached,
        most_placements: MOST_TRIES / moves.max(1),
        most_edges: MOST_EDGES,
        is_trial: true,
    };
    let mut factor = Factor::new(&whole(puzzle, sets[0]), cut(sets[0], puzzle.moves.len()), level, budget)?;
    let mut sizes = vec![factor.len() as u64];
    for &set in &sets[1..] {
        let Whole { start, moves, tests } = factor.inner();
        let mut products: Vec<Vec<u8>> = moves.iter().skip(1).take(PRODUCTS).map(|from| from.to_vec()).collect();
        for (index, from) in moves.iter().skip(1 + PRODUCTS).enumerate() {
            products[index % PRODUCTS].iter_mut().for_each(|source| *source = from[usize::from(*source)]);
        }
        let few = Whole { start, moves: products.iter().map(Vec::as_slice).collect(), tests };
        factor = Factor::new(&few, cut(set, products.len()), level, budget)?;
        sizes.push(factor.len() as u64);
    }
    Ok(sizes)
}
