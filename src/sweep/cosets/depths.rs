//! Sweeps to the nearest goals, and keeps each position's depth so that the best paths can be followed back.
//!
//! A depth is kept in binary, with a bitmap for each digit. So a sweep of 15 layers takes four bits a position more.

use foldhash::HashSet;
use itertools::Itertools;

use super::goals::{Goals, Memo};
use super::{Address, CosetSweep};
use crate::runtime::cpu::ones_in;
use crate::runtime::{Limit, List, Zeros};
use crate::table::Code;

/// What a hash set takes for each address, as it grows.
const BYTES_EACH: u64 = 4 * size_of::<Address>() as u64;

/// Takes a position's codes and its depth.
type Each<'a> = dyn FnMut(&[Code], u64) -> Result<(), Limit> + 'a;

pub struct Depths<'a> {
    sweep: CosetSweep<'a>,
    /// The binary digits of one more than each depth.
    digits: Vec<Zeros<'a, u64>>,
    layers: usize,
    /// Those of the last layer.
    goals: List<'a, Address>,
}

impl<'a> Depths<'a> {
    pub fn new(sweep: CosetSweep<'a>) -> Self {
        Self { goals: List::new(sweep.cosets.budget), sweep, digits: Vec::new(), layers: 0 }
    }

    pub fn has_goals(&self) -> bool {
        !self.goals.is_empty()
    }

    /// Adds a layer, of which the first is the start. False if there are no more.
    pub fn advance(&mut self) -> Result<bool, Limit> {
        let CosetSweep { cosets, flood, goal, is_goal, .. } = &mut self.sweep;
        if self.layers > 0 && flood.advance()? == 0 {
            return Ok(false);
        }
        self.layers += 1;
        let (words, goals) = (cosets.block_words(), goal.map(|goal| Goals::new(cosets, goal, *is_goal)));
        if self.layers.is_power_of_two() {
            self.digits.push(Zeros::new(cosets.blocks.len() * words, cosets.budget)?);
        }
        let (mut fresh, mut found, mut memo) = (Vec::new(), vec![0; words], Memo::default());
        for (turn, block) in flood.changed().enumerate() {
            cosets.budget.poll_at(turn)?;
            flood.met(block).expect("it has grown").clone_into(&mut fresh);
            for digit in &self.digits {
                fresh.iter_mut().zip(&digit[block * words..]).for_each(|(fresh, old)| *fresh &= !old);
            }
            for (_, digit) in self.digits.iter_mut().enumerate().filter(|(place, _)| self.layers >> place & 1 != 0) {
                digit[block * words..].iter_mut().zip(&fresh).for_each(|(word, fresh)| *word |= fresh);
            }
            if goals.as_ref().is_some_and(|goals| goals.select(block, &fresh, &mut found, &mut memo)) {
                ones_in(found.iter().copied()).try_for_each(|bit| self.goals.push(Address { block, bit }))?;
                found.fill(0);
            }
        }
        Ok(true)
    }

    /// Hands over each position on a shortest way to a goal of the last layer.
    pub fn best_paths(&self, each: &mut Each) -> Result<(), Limit> {
        let CosetSweep { cosets, flood, .. } = &self.sweep;
        let (mut layer, mut codes) = (self.goals.to_vec(), Vec::new());
        let (mut meter, mut charge) = (cosets.budget.meter(), cosets.budget.no_charge());
        for depth in (0..self.layers).rev() {
            let mut earlier = HashSet::default();
            for address in layer {
                meter.tick()?;
                cosets.codes(address, &mut codes);
                each(&codes, depth as u64)?;
                for edge in flood.arrivals.of(address.block) {
                    let before = Address { block: edge.end as usize, bit: cosets.source(address.bit, edge.label) };
                    if depth > 0 && self.layer_of(before) == depth && earlier.insert(before) {
                        charge.add(BYTES_EACH)?;
                    }
                }
            }
            layer = earlier.into_iter().collect_vec();
        }
        Ok(())
    }

    /// One more than its depth, or 0 if it has not been met.
    fn layer_of(&self, Address { block, bit }: Address) -> usize {
        let word = block * self.sweep.cosets.block_words() + bit / 64;
        self.digits.iter().rev().fold(0, |layer, digit| layer << 1 | (digit[word] >> (bit % 64) & 1) as usize)
    }
}
