//! Finds the moves of [`Stacks`] from their heights and top pieces.
//!
//! A tree asks of each pair of stacks whether one fits on the other. Here only the pairs that do fit are looked up, and
//! rules are called for no others.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::condition::Subject;
use super::finder::Untested;
use super::tree::{Found, banded};
use crate::model::CellId;
use crate::runtime::cpu::ones;
use crate::table::stacks::{EMPTY, MOST_STACKS, Pour, Stacks, is_of_emptiness};
use crate::table::{Bits, Guard, Table, Transition};

pub struct Tops {
    cells: Vec<Vec<Bits>>,
    /// One more than the height of the tallest.
    heights: usize,
    may_mix: bool,
    /// For each two stacks and their heights: where its part of `candidates` starts.
    starts: Vec<u32>,
    candidates: Vec<u32>,
    /// For each transition: where its part of `comparisons` starts.
    compared: Vec<u32>,
    /// Two cells, and whether they must be equal.
    comparisons: Vec<(Bits, Bits, bool)>,
    /// For a position with a hole.
    transitions: Arc<Vec<Transition>>,
}

impl Tops {
    pub fn new(stacks: &Stacks, table: &Table) -> (Self, Untested) {
        let (layout, bits) = (&table.layout, |cell: CellId| Bits::of(&table.layout[cell]));
        let mut tops = Self {
            cells: stacks.cells.iter().map(|stack| stack.iter().copied().map(bits).collect()).collect(),
            heights: 1 + stacks.cells.iter().map(Vec::len).max().unwrap_or(0),
            may_mix: stacks.pours.iter().any(|pour| pour.may_mix),
            starts: Vec::new(),
            candidates: Vec::new(),
            compared: vec![0],
            comparisons: Vec::new(),
            transitions: table.transitions.clone(),
        };
        let slot = |pour: &Pour| tops.slot(pour.stacks.map(usize::from), pour.heights.map(usize::from));
        let listed = stacks.pours.iter().map(|pour| (slot(pour), pour.transition)).sorted_unstable().dedup();
        for (slot, transition) in listed {
            tops.starts.resize(slot + 1, tops.candidates.len() as u32);
            tops.candidates.push(transition);
        }
        tops.starts.resize((stacks.cells.len() * tops.heights).pow(2) + 1, tops.candidates.len() as u32);

        let mut pairs = vec![None; table.transitions.len()];
        stacks.pours.iter().for_each(|pour| pairs[pour.transition as usize] = Some(pour.stacks.map(usize::from)));
        let mut untested = Vec::new();
        for (place, (Transition { guard, .. }, pair)) in table.transitions.iter().zip(pairs).enumerate() {
            let is_in_pair =
                |cell| stacks.level(cell).zip(pair).is_some_and(|((stack, _), pair)| pair.contains(&stack));
            let by_heights = |cell, codes| is_in_pair(cell) && is_of_emptiness(codes, cell, layout);
            let tests = guard.tests.iter().filter(|(cell, codes)| !by_heights(*cell, codes));
            let mut left = Guard { tests: tests.cloned().collect(), residue: Vec::new() };
            for condition in &guard.residue {
                match layout.comparison(condition) {
                    Some((one, other, are_equal)) => tops.comparisons.push((bits(one), bits(other), are_equal)),
                    None => left.residue.push(condition.clone()),
                }
            }
            tops.compared.push(tops.comparisons.len() as u32);
            if left != Guard::default() {
                untested.push((place, left));
            }
        }
        (tops, untested)
    }

    #[inline(always)]
    fn slot(&self, [from, to]: [usize; 2], [high, low]: [usize; 2]) -> usize {
        ((from * self.heights + high) * self.cells.len() + to) * self.heights + low
    }

    /// About how many reads of a table a position takes.
    pub fn reads(&self) -> usize {
        self.cells.len() * (2 * self.heights + self.cells.len())
    }

    #[inline(never)]
    pub fn find(&self, subject: &Subject) -> Found {
        let words = subject.words;
        let (mut heights, mut tops) = ([0u8; MOST_STACKS], [0u8; MOST_STACKS]);
        let (mut empty, mut open, mut has_hole) = (0u64, 0u64, false);
        for (stack, cells) in self.cells.iter().enumerate() {
            let (mut height, mut top) = (0, EMPTY);
            for (level, cell) in cells.iter().enumerate() {
                let code = cell.get(words);
                has_hole |= (code != EMPTY) & (height != level);
                height += usize::from(code != EMPTY);
                top = std::hint::select_unpredictable(code == EMPTY, top, code);
            }
            (heights[stack], tops[stack]) = (height as u8, top as u8);
            empty |= u64::from(height == 0) << stack;
            open |= u64::from(height < cells.len()) << stack;
        }
        if has_hole {
            return self.scan(subject);
        }
        let (mut passed, all) = (SmallVec::<[u32; 64]>::new(), u64::MAX >> (64 - self.cells.len()));
        for to in ones(open) {
            let mut fitting = all;
            if !self.may_mix && heights[to] > 0 {
                let like = tops[..self.cells.len()].iter().rev().map(|&top| u64::from(top == tops[to]));
                fitting = like.fold(0, |set, is_like| set << 1 | is_like);
            }
            for from in ones(fitting & !empty & !(1 << to)) {
                let slot = self.slot([from, to], [heights[from].into(), heights[to].into()]);
                for &transition in part(&self.candidates, &self.starts, slot) {
                    let holds = |&(one, other, are_equal): &(Bits, Bits, bool)| {
                        (one.get(words) == other.get(words)) == are_equal
                    };
                    if part(&self.comparisons, &self.compared, transition as usize).iter().all(holds) {
                        passed.push(transition);
                    }
                }
            }
        }
        banded(&mut passed)
    }

    /// Tries every guard.
    #[cold]
    fn scan(&self, subject: &Subject) -> Found {
        let passes = |Transition { guard, .. }: &Transition| {
            guard.tests.iter().all(|(cell, codes)| codes.contains(&subject.layout[*cell].get(subject.words)))
                && guard.residue.iter().all(|condition| condition.holds(subject))
        };
        banded(&mut self.transitions.iter().positions(passes).map(|place| place as u32).collect_vec())
    }
}

#[inline(always)]
fn part<'a, T>(list: &'a [T], starts: &[u32], index: usize) -> &'a [T] {
    &list[starts[index] as usize..starts[index + 1] as usize]
}
