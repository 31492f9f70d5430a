//! Picks the goals out of a block, looking at as few single positions as it can.
//!
//! Most goals fail in most blocks and lanes for what the tracked colours alone show. A goal that reads only a few
//! cells has the same bits in every lane that looks the same there. What is left is asked of the generator.

use foldhash::HashMap;
use itertools::Itertools;

use super::factor::{TRACKED, Token, tokens_for};
use super::{Address, Cosets};
use crate::model::{CellId, Range, Reader, Term, Value};
use crate::runtime::cpu::{ones, ones_in};
use crate::sweep::permutations::Colours;
use crate::table::{Code, Guard};

/// With more cells than this, lanes rarely look the same.
const MOST_REMEMBERED: usize = 4;

/// Says something of the position with these codes.
pub type Test<'g> = &'g (dyn Fn(&[Code]) -> bool + Sync);

pub struct Goals<'g> {
    cosets: &'g Cosets<'g>,
    is_goal: Test<'g>,
    residue: &'g [Term],
    tests: Vec<(usize, Colours)>,
    /// The places that the goal reads.
    read: Vec<usize>,
    /// What each of a block's tokens may show.
    ranges: Vec<Range>,
}

/// The goal bits of a lane, by its tokens at the places that the goal reads.
pub type Memo = HashMap<[Token; MOST_REMEMBERED], Vec<u64>>;

impl<'g> Goals<'g> {
    pub fn new(cosets: &'g Cosets<'g>, goal: &'g Guard, is_goal: Test<'g>) -> Self {
        let puzzle = cosets.puzzle;
        let tests = puzzle.tests(&puzzle.allowed(goal, cosets.layout));
        let computed =
            goal.residue.iter().flat_map(Term::cells).filter_map(|cell| puzzle.cells.binary_search(&cell).ok());
        let read = tests.iter().map(|(place, _)| *place).chain(computed).unique().collect();
        let tracked = puzzle.values.iter().map(|&value| Range::of(value)).collect_vec();
        let slot = ones(cosets.blocks.untracked()).map(|colour| tracked[colour]).fold(Range::default(), Range::join);
        let ranges = [vec![slot; TRACKED.into()], tracked].concat();
        Self { cosets, is_goal, residue: &goal.residue, tests, read, ranges }
    }

    /// Sets the bits of the goals among the positions met in a block, and gives whether there may be any.
    pub fn select(&self, block: usize, met: &[u64], goals: &mut [u64], memo: &mut Memo) -> bool {
        let Cosets { blocks, lanes, .. } = self.cosets;
        let tokens = blocks.tokens(block);
        let range = |cell| self.show(cell, |place| self.ranges[usize::from(tokens[place])], Range::of);
        if !self.may_pass(|place| tokens[place], blocks.untracked())
            || !self.residue.iter().all(|condition| condition.range(&range).may_be_true)
        {
            return false;
        }
        let is_remembered = self.read.len() <= MOST_REMEMBERED && !self.cosets.may_be_stuck(block);
        let (words, untracked, mut codes) = (self.cosets.lane_words(), lanes.untracked(), Vec::new());
        for (lane, (met, goals)) in met.chunks(words).zip(goals.chunks_mut(words)).take(lanes.len()).enumerate() {
            let token = |place: usize| lanes.resolve(lane, tokens[place]);
            if !self.may_pass(token, untracked) {
                continue;
            }
            if is_remembered {
                let key = std::array::from_fn(|index| self.read.get(index).map_or(0, |&place| token(place)));
                let bits = memo.entry(key).or_insert_with(|| self.in_lane(token));
                (0..words).for_each(|word| goals[word] = met[word] & bits[word]);
                continue;
            }
            for bit in ones_in(met.iter().copied()) {
                self.cosets.codes(Address { block, bit: 64 * words * lane + bit }, &mut codes);
                goals[bit / 64] |= u64::from((self.is_goal)(&codes)) << (bit % 64);
            }
        }
        true
    }

    /// Whether the tests can pass, where the slots hold the untracked colours.
    fn may_pass(&self, token: impl Fn(usize) -> Token, untracked: Colours) -> bool {
        self.tests.iter().all(|&(place, allowed)| tokens_for(allowed, untracked) >> token(place) & 1 != 0)
    }

    /// The goal bits of a lane with these tokens, in which every position has a move.
    fn in_lane(&self, token: impl Fn(usize) -> Token) -> Vec<u64> {
        let mut goals = vec![0; self.cosets.lane_words()];
        for bit in 0..self.cosets.bits.len() {
            let token = |place| self.cosets.bits.resolve(bit, token(place));
            let value = |place| self.cosets.puzzle.values[usize::from(token(place) - TRACKED)];
            let reader = NotStuck(|cell| self.show(cell, value, |value| value));
            let holds = self.may_pass(token, 0) && self.residue.iter().all(|condition| condition.holds(&reader));
            goals[bit / 64] |= u64::from(holds) << (bit % 64);
        }
        goals
    }

    /// Looks a cell up by its place or, if it never changes, by its value.
    fn show<T>(&self, cell: CellId, by_place: impl Fn(usize) -> T, by_value: impl Fn(Value) -> T) -> T {
        let place = self.cosets.puzzle.cells.binary_search(&cell);
        place.map_or_else(|_| by_value(self.cosets.layout[cell].value_of(0)), by_place)
    }
}

struct NotStuck<F>(F);

impl<F: Fn(CellId) -> Value> Reader for NotStuck<F> {
    fn cell(&self, cell: CellId) -> Value {
        self.0(cell)
    }

    fn stuck(&self) -> bool {
        false
    }
}
