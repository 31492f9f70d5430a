//! Gives each position a place in a bitmap.
//!
//! ```text
//! number = | phase, top digits: the chunk | middle digits: the block in it | low digits: the bit in that |
//! ```
//! A digit is a cell, in that cell's own radix, so three values take no fourth place. One cell may be split between
//! the block and the bit, to fill the block. Cells that a parity implies have no digit: the *class* of a number has one
//! bit for each of them, which is that cell's code.

use itertools::Itertools;

use super::block::BITS;
use super::parity::{self, Implied};
use super::separate::separate;
use crate::model::CellId;
use crate::runtime::{Budget, Threshold};
use crate::successors::{Packed, Slices};
use crate::sweep::Declined;
use crate::table::{Code, Codes, Layout, Table, Transition};

/// Each implied cell halves the bitmap but doubles the masks.
const MOST_IMPLIED: usize = 6;
/// The largest bitmap: 4 GiB.
const MOST_BITS: f64 = (1u64 << 35) as f64;
const BLOCK_POSITIONS: Threshold<usize> = Threshold { usual: BITS, shrunk: 128 };
/// 32 KiB, which stays in the nearest cache while every transition writes to it.
const CHUNK_BLOCKS: Threshold<usize> = Threshold { usual: BITS, shrunk: 6 };

/// Where each part of a place stands in the sum that `Numbering::places` gives.
const BLOCK_SHIFT: u32 = 12;
const CHUNK_SHIFT: u32 = 24;
const PHASE_SHIFT: u32 = 48;
const CLASS_SHIFT: u32 = 56;

pub type Class = u8;

/// `code / unit % radix` of one cell.
#[derive(Clone, Copy)]
pub struct Digit {
    pub cell: CellId,
    pub unit: Code,
    pub radix: Code,
}

impl Digit {
    pub fn of(self, code: Code) -> Code {
        code / self.unit % self.radix
    }
}

/// One of the three parts of a number.
#[derive(Default)]
pub struct Digits {
    /// The least significant first.
    pub digits: Vec<Digit>,
    /// What each value of this part adds to the class.
    pub classes: Vec<Class>,
}

impl Digits {
    pub fn len(&self) -> usize {
        self.digits.iter().map(|digit| digit.radix as usize).product()
    }

    /// For each value of this part, a fold over its digits. `step` is given the digit, its value and its stride.
    pub fn table<T: Copy>(&self, start: T, step: impl Fn(T, usize, Code, usize) -> T) -> Vec<T> {
        self.digits.iter().enumerate().fold(vec![start], |table, (place, digit)| {
            (0..digit.radix)
                .cartesian_product(&table)
                .map(|(value, &so_far)| step(so_far, place, value, table.len()))
                .collect()
        })
    }

    /// Each digit with its value in a number.
    pub fn split(&self, mut number: usize) -> impl Iterator<Item = (Digit, Code)> {
        self.digits.iter().map(move |&digit| {
            let value = number % digit.radix as usize;
            number /= digit.radix as usize;
            (digit, value as Code)
        })
    }

    /// Takes cells from the list, in order, while they fit.
    fn take(&mut self, digits: &mut Vec<Digit>, most: usize) {
        digits.retain(|&digit| {
            let fits = self.len() * digit.radix as usize <= most;
            if fits {
                self.digits.push(digit);
            }
            !fits
        });
    }
}

/// Where a position's bit is.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub chunk: usize,
    pub block: usize,
    pub bit: usize,
}

pub struct Numbering {
    pub top: Digits,
    pub middle: Digits,
    pub low: Digits,
    pub implied: Vec<CellId>,
    /// The cell that has both a low and a middle digit.
    pub split: Option<CellId>,
    cells: usize,
    phase_chunks: usize,
    /// Sums to `implied cells' codes << 56 | a count with the phase's parity << 48 | chunk << 24 | block << 12 | bit`.
    places: Slices<u64>,
}

impl Numbering {
    /// Numbers the positions that have the parities of `start`.
    pub fn new(table: &Table, start: &[Code], budget: &Budget) -> Result<Self, Declined> {
        let layout = &table.layout;
        let radix = |cell: CellId| layout[cell].values.len();
        if super::rough_bits(table) > MOST_BITS * (1 << MOST_IMPLIED) as f64 {
            return Err(Declined::TooManyPositions);
        }
        if !layout.fields().iter().all(|field| field.is_narrow()) {
            return Err(Declined::WideCell);
        }
        let transitions = separate(&table.transitions, None, layout)?;
        let cells = busiest_first(&transitions, layout);
        // The busiest cells are the best to leave out: on the English board that is a fifth quicker than the idlest.
        let binary = cells.iter().rev().copied().filter(|&cell| radix(cell) == 2).collect_vec();
        let implied = parity::implied(&transitions, &binary).into_iter().rev().take(MOST_IMPLIED).collect_vec();
        let kept = cells.into_iter().filter(|&cell| implied.iter().all(|implied| implied.cell != cell));
        let mut digits = kept.map(|cell| Digit { cell, unit: 1, radix: radix(cell) as Code }).collect_vec();

        let [mut low, mut middle] = [Digits::default(), Digits::default()];
        low.take(&mut digits, budget.threshold(BLOCK_POSITIONS));
        let room = (budget.threshold(BLOCK_POSITIONS) / low.len()) as Code;
        let split = digits.first_mut().filter(|_| room > 1).map(|digit| {
            let blocks = digit.radix.div_ceil(room);
            let unit = digit.radix.div_ceil(blocks);
            low.digits.push(Digit { radix: unit, ..*digit });
            *digit = Digit { unit, radix: blocks, ..*digit };
            digit.cell
        });
        middle.digits.extend(digits.drain(..digits.len().min(1)));
        middle.take(&mut digits, budget.threshold(CHUNK_BLOCKS));
        let mut top = Digits { digits, classes: Vec::new() };
        let phases = 1 + usize::from(implied.iter().any(|implied| implied.by_phase));
        if (phases * top.len()) as f64 * (middle.len() * BITS) as f64 > MOST_BITS {
            return Err(Declined::TooManyPositions);
        }

        let parity_at_start = |implied: &Implied| {
            implied.by.iter().fold(start[implied.cell.index()], |sum, cell| sum ^ start[cell.index()]) != 0
        };
        let class_where =
            |holds: &dyn Fn(&Implied) -> bool| implied.iter().positions(holds).map(|bit| 1 << bit).sum::<Class>();
        for (part, base) in [(&mut top, 0), (&mut middle, 0), (&mut low, class_where(&parity_at_start))] {
            let flips =
                part.digits.iter().map(|digit| class_where(&|implied| implied.by.contains(&digit.cell))).collect_vec();
            part.classes =
                part.table(base, |class, place, value, _| if value == 0 { class } else { class ^ flips[place] });
        }
        middle.classes.resize(BITS, 0);
        let phase_flips = class_where(&|implied| implied.by_phase);
        if phase_flips != 0 {
            top.classes =
                top.classes.iter().copied().chain(top.classes.iter().map(|class| class ^ phase_flips)).collect();
        }
        let places = places([&low, &middle, &top], &implied, start, layout);
        let implied = implied.iter().map(|implied| implied.cell).collect();
        Ok(Self { phase_chunks: top.len(), top, middle, low, implied, split, cells: start.len(), places })
    }

    /// In both phases, if there are two.
    pub fn chunks(&self) -> usize {
        self.top.classes.len()
    }

    pub fn classes(&self) -> usize {
        1 << self.implied.len()
    }

    /// The size of the bitmap.
    pub fn bits(&self) -> u64 {
        (self.chunks() * self.middle.len() * BITS) as u64
    }

    /// The place of a packed position that has the start's parities.
    #[inline(always)]
    pub fn place(&self, words: &[u64]) -> Place {
        self.place_at(self.places.sum(words))
    }

    /// The same for several.
    pub fn places<S: Packed>(&self, states: &[S]) -> impl Iterator<Item = Place> {
        self.places.sums(states).into_iter().map(|sum| self.place_at(sum))
    }

    #[inline(always)]
    fn place_at(&self, sum: u64) -> Place {
        let part = |shift: u32, bits: u32| (sum >> shift) as usize % (1 << bits);
        let chunk = part(CHUNK_SHIFT, PHASE_SHIFT - CHUNK_SHIFT) + part(PHASE_SHIFT, 1) * self.phase_chunks;
        Place { chunk, block: part(BLOCK_SHIFT, BLOCK_SHIFT), bit: part(0, BLOCK_SHIFT) }
    }

    /// The place of any packed position, which is one word, if it has the start's parities.
    #[inline]
    pub fn place_if_numbered(&self, word: u64) -> Option<Place> {
        let place = self.place(&[word]);
        let class = self.top.classes[place.chunk] ^ self.middle.classes[place.block] ^ self.low.classes[place.bit];
        (class == (self.places.sum(&[word]) >> CLASS_SHIFT) as Class).then_some(place)
    }

    pub fn codes(&self, place: Place) -> Vec<Code> {
        let mut codes = vec![0; self.cells];
        let mut class = 0;
        for (part, number) in [(&self.top, place.chunk), (&self.middle, place.block), (&self.low, place.bit)] {
            part.split(number).for_each(|(digit, value)| codes[digit.cell.index()] += value * digit.unit);
            class ^= part.classes[number];
        }
        self.implied.iter().enumerate().for_each(|(bit, cell)| codes[cell.index()] = Code::from(class >> bit & 1));
        codes
    }
}

/// The live cells, those likeliest to change first. With those in the low digits, neighbours share a block,
/// and so each layer fills few blocks.
fn busiest_first(transitions: &[Transition], layout: &Layout) -> Vec<CellId> {
    let mut changes = vec![0.0; layout.fields().len()];
    for transition in transitions {
        let share = |(cell, codes): &(CellId, Codes)| codes.len() as f64 / layout[*cell].values.len() as f64;
        let chance: f64 = transition.guard.tests.iter().map(share).product();
        for (cell, _) in &transition.changes {
            changes[cell.index()] += chance;
        }
    }
    layout.live_cells().sorted_by(|a, b| changes[b.index()].total_cmp(&changes[a.index()])).collect()
}

fn places(parts: [&Digits; 3], implied: &[Implied], start: &[Code], layout: &Layout) -> Slices<u64> {
    let mut weights = layout.fields().iter().map(|field| (field, field.codes().map(|_| 0).collect_vec())).collect_vec();
    for (part, mut stride) in parts.into_iter().zip([1u64, 1 << BLOCK_SHIFT, 1 << CHUNK_SHIFT]) {
        for digit in &part.digits {
            for (code, weight) in (0..).zip(&mut weights[digit.cell.index()].1) {
                *weight += stride * u64::from(digit.of(code));
            }
            stride *= u64::from(digit.radix);
        }
    }
    for (bit, implied) in (CLASS_SHIFT..).zip(implied) {
        weights[implied.cell.index()].1[1] = 1 << bit;
    }
    // The phase is odd where an odd number of these cells differ from the start.
    if let Some(implied) = implied.iter().find(|implied| implied.by_phase) {
        for cell in implied.by.iter().chain([&implied.cell]) {
            weights[cell.index()].1[1 - start[cell.index()] as usize] += 1 << PHASE_SHIFT;
        }
    }
    weights.retain(|(field, _)| field.bits > 0);
    Slices::new(&weights, 11, 0, |a, b| a + b)
}
