//! Numbers the positions that hold the same tokens, with no gaps.
//!
//! The usual rank of a multiset takes a step for each cell. This takes one for each slice of a few cells: a slice's
//! bits look up which pieces it uses and its place among the orders of those, and the pieces that the slices before
//! it left look up where those orders begin. Cells that hold no token are simply more orders.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use crate::analysis::Tokens;
use crate::model::CellId;
use crate::runtime::{Budget, Charge, Limit, Threshold};
use crate::successors::Packed;
use crate::sweep::Declined;
use crate::table::{Code, Layout};

/// Past this many positions, two bits for each are more memory than any machine has to spare.
const MOST_RANKS: f64 = (1u64 << 40) as f64;
/// Wider slices take fewer steps, but their tables leave the nearest cache.
const SLICE_BITS: Threshold<u32> = Threshold { usual: 12, shrunk: 5 };
/// A slice with more steps than this would miss the cache as often as a hash table does.
const MOST_STEPS: usize = 1 << REMAINDER_BITS;
const REMAINDER_BITS: u32 = 22;

/// With its choice, and its lead while the tables are made.
const BYTES_A_STEP: usize = 40;

/// How many pieces there are of each kind.
type Counts = Vec<u16>;

/// What a slice's bits say: the handful of pieces that it holds, and which of their orders.
#[derive(Clone, Copy, Default)]
struct Reading {
    handful: u16,
    order: u16,
}

/// Where a handful leads from some remainder of the tokens: above `REMAINDER_BITS`, the ranks that earlier handfuls
/// take; below, the remainder that it leaves. One word, because these tables are what ranking waits for.
#[derive(Clone, Copy, Default)]
struct Step(u64);

impl Step {
    fn new(offset: u64, remainder: usize) -> Self {
        Self(offset << REMAINDER_BITS | remainder as u64)
    }

    #[inline(always)]
    fn offset(self) -> u64 {
        self.0 >> REMAINDER_BITS
    }

    #[inline(always)]
    fn remainder(self) -> usize {
        (self.0 % (1 << REMAINDER_BITS)) as usize
    }
}

#[derive(Default)]
struct Slice {
    word: usize,
    shift: u32,
    /// One for each value of its bits.
    readings: Vec<Reading>,
    /// The bits of each order of each handful.
    orders: Vec<Vec<u16>>,
    /// For each remainder, one for each handful.
    steps: Vec<Step>,
    /// For each remainder, the offsets and handfuls that can be completed.
    choices: Vec<Vec<(u64, u16)>>,
    /// For each remainder that it leaves, how many ways there are to fill the later slices.
    ways: Vec<u64>,
}

pub struct Ranking<'a> {
    slices: Vec<Slice>,
    words: usize,
    pub len: u64,
    _charge: Charge<'a>,
}

impl<'a> Ranking<'a> {
    /// No more ranks than this are needed.
    pub fn bound(tokens: &Tokens, layout: &Layout) -> Result<u64, Declined> {
        if layout.fields().iter().any(|field| field.bits > u16::BITS) {
            return Err(Declined::WideCell);
        }
        let bound = tokens.most_positions(layout);
        if bound <= MOST_RANKS { Ok(bound as u64) } else { Err(Declined::TooManyPositions) }
    }

    /// Stops at [`Limit::Memory`] if its tables would be too large.
    pub fn new(tokens: &Tokens, layout: &Layout, budget: &'a Budget) -> Result<Self, Limit> {
        let (mut charge, whole) = (budget.no_charge(), tokens.census().iter().map(|&count| count as u16).collect_vec());
        // Forward, to find what each slice can leave; then backward, to count the ways to finish.
        let (mut slices, mut leads) = (Vec::new(), Vec::new());
        let mut remainders = IndexSet::from([whole.clone()]);
        for cells in runs(layout, budget.threshold(SLICE_BITS)) {
            let (mut slice, handfuls) = Slice::new(&cells, tokens, &whole, layout);
            let steps = remainders.len() * handfuls.len();
            if steps > MOST_STEPS {
                return Err(Limit::Memory);
            }
            charge.add((BYTES_A_STEP * steps) as u64)?;
            let (mut left, mut lead) = (IndexSet::new(), Vec::new());
            for (index, (remainder, handful)) in remainders.iter().cartesian_product(&handfuls).enumerate() {
                budget.poll_at(index)?;
                if remainder.iter().zip(handful).all(|(have, take)| have >= take) {
                    let rest: Counts = remainder.iter().zip(handful).map(|(have, take)| have - take).collect();
                    lead.push((index, left.insert_full(rest).0));
                }
            }
            slice.steps.resize(steps, Step::default());
            slices.push(slice);
            leads.push(lead);
            remainders = left;
        }
        let mut ways = vec![1; remainders.len()];
        for (slice, lead) in slices.iter_mut().zip(leads).rev() {
            ways = slice.count(&lead, ways);
        }
        Ok(Self { slices, words: layout.words(), len: ways[0], _charge: charge })
    }

    /// Replaces `ranks` by those of some positions, which must hold the tokens. A slice at a time, so that the
    /// look-ups of different positions overlap.
    #[inline]
    pub fn rank(&self, states: &[impl Packed], ranks: &mut Vec<u64>) {
        // Until the end, each is a step: the rank so far, and the remainder.
        ranks.clear();
        ranks.resize(states.len(), 0);
        let Some((last, slices)) = self.slices.split_last() else { return };
        for slice in slices {
            for (state, rank) in states.iter().zip(ranks.iter_mut()) {
                let reading = slice.read(state.words());
                let step = slice.step(Step(*rank).remainder(), reading.handful);
                let offset = Step(*rank).offset() + u64::from(reading.order) * slice.ways[step.remainder()];
                *rank = Step::new(offset, 0).0 + step.0;
            }
        }
        // The last slice has no choice of handful.
        for (state, rank) in states.iter().zip(ranks) {
            *rank = Step(*rank).offset() + u64::from(last.read(state.words()).order);
        }
    }

    pub fn cursor<S: Packed>(&self) -> Cursor<'_, S> {
        let whole = Prefix { ranks: 0..self.len, remainder: 0, state: S::zeroed(self.words) };
        Cursor { slices: &self.slices, prefixes: vec![whole] }
    }
}

/// Turns ranks back into positions. Ranks that lie close share their first slices, which it keeps.
pub struct Cursor<'r, S> {
    slices: &'r [Slice],
    /// The last position, with no slice filled, one, two and so on.
    prefixes: Vec<Prefix<S>>,
}

struct Prefix<S> {
    /// Of the positions that begin like this.
    ranks: Range<u64>,
    remainder: usize,
    state: S,
}

impl<S: Packed> Cursor<'_, S> {
    #[inline]
    pub fn position(&mut self, rank: u64) -> &S {
        let shared = self.prefixes.iter().filter(|prefix| prefix.ranks.contains(&rank)).count();
        self.prefixes.truncate(shared);
        for (filled, slice) in self.slices.iter().enumerate().skip(shared - 1) {
            let Prefix { ranks, remainder, state } = &self.prefixes[filled];
            let choices = &slice.choices[*remainder];
            let (offset, handful) = choices[choices.partition_point(|&(offset, _)| ranks.start + offset <= rank) - 1];
            let remainder = slice.step(*remainder, handful).remainder();
            let (order, rest) = num_integer::div_rem(rank - ranks.start - offset, slice.ways[remainder]);
            let mut state = state.clone();
            state.words_mut()[slice.word] |=
                u64::from(slice.orders[usize::from(handful)][order as usize]) << slice.shift;
            self.prefixes.push(Prefix { ranks: rank - rest..rank - rest + slice.ways[remainder], remainder, state });
        }
        &self.prefixes[self.slices.len()].state
    }
}

/// The live cells, in runs that stand side by side in one word.
fn runs(layout: &Layout, most_bits: u32) -> Vec<Vec<CellId>> {
    let mut runs: Vec<Vec<CellId>> = Vec::new();
    for cell in layout.live_cells() {
        let field = &layout[cell];
        let fits = |run: &&mut Vec<CellId>| {
            layout[run[0]].word == field.word && field.shift + field.bits - layout[run[0]].shift <= most_bits
        };
        match runs.last_mut().filter(fits) {
            Some(run) => run.push(cell),
            None => runs.push(vec![cell]),
        }
    }
    runs
}

impl Slice {
    /// A slice with no steps yet, and its handfuls.
    fn new(cells: &[CellId], tokens: &Tokens, whole: &Counts, layout: &Layout) -> (Self, Vec<Counts>) {
        let first = &layout[cells[0]];
        let mut orders: IndexMap<Counts, Vec<u16>> = IndexMap::new();
        let read = |bits: u64| {
            let mut left = whole.clone();
            for &cell in cells {
                let field = &layout[cell];
                let code = (bits << first.shift & field.mask()) >> field.shift;
                if code >= field.values.len() {
                    return None;
                }
                if let Some((kind, _)) = tokens.home((cell, code as Code)) {
                    left[kind] = left[kind].checked_sub(1)?;
                }
            }
            let entry = orders.entry(whole.iter().zip(left).map(|(all, left)| all - left).collect());
            let (handful, orders) = (entry.index() as u16, entry.or_default());
            orders.push(bits as u16);
            Some(Reading { handful, order: (orders.len() - 1) as u16 })
        };
        let bits: u32 = cells.iter().map(|&cell| layout[cell].bits).sum();
        let readings = (0..1 << bits).map(read).map(Option::unwrap_or_default).collect();
        let (handfuls, orders) = orders.into_iter().unzip();
        (Self { word: first.word, shift: first.shift, readings, orders, ..Self::default() }, handfuls)
    }

    #[inline(always)]
    fn read(&self, words: &[u64]) -> Reading {
        let word = if let [only] = words { *only } else { words[self.word] };
        self.readings[(word >> self.shift) as usize & (self.readings.len() - 1)]
    }

    #[inline(always)]
    fn step(&self, remainder: usize, handful: u16) -> Step {
        self.steps[remainder * self.orders.len() + usize::from(handful)]
    }

    /// Fills in the possible steps, each given with the remainder that it leaves, from the ways to finish those.
    /// Gives the ways to finish each remainder before this slice.
    fn count(&mut self, leads: &[(usize, usize)], later: Vec<u64>) -> Vec<u64> {
        let mut ways = vec![0; self.steps.len() / self.orders.len()];
        self.choices.resize(ways.len(), Vec::new());
        for &(index, left) in leads.iter().filter(|&&(_, left)| later[left] > 0) {
            let (remainder, handful) = num_integer::div_rem(index, self.orders.len());
            self.steps[index] = Step::new(ways[remainder], left);
            self.choices[remainder].push((ways[remainder], handful as u16));
            ways[remainder] += self.orders[handful].len() as u64 * later[left];
        }
        self.ways = later;
        ways
    }
}
