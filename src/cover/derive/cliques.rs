//! Covers the conflicts between options with cliques. Two options conflict if each rules the other out.
//!
//! The options that fill one cell are a clique. The others are grown greedily, which finds a digit in a row or the
//! queens of a column because those are far larger than any clique beside them.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::options::Options;
use crate::cover::bits::{Bits, Mask};
use crate::runtime::Fuel;

pub struct Cliques {
    masks: IndexSet<Mask, FixedState>,
    of_option: Vec<Vec<u32>>,
    /// Those that were grown, and so need not share the puzzle's symmetries. The earlier ones were given.
    pub grown: Range<usize>,
}

impl Cliques {
    /// Also gives whether every option that rules another out is ruled out by it.
    pub fn of(options: &Options, given: Vec<Mask>, ruled_out: &[Vec<Mask>], fuel: &Fuel) -> Option<(Self, bool)> {
        let (count, words) = (options.len(), options.len().div_ceil(64));
        let mut cliques = Self { masks: IndexSet::default(), of_option: vec![Vec::new(); count], grown: 0..0 };
        for mask in given.into_iter().filter(|mask| mask.len() > 1) {
            cliques.add(mask);
        }
        cliques.grown = cliques.len()..cliques.len();

        fuel.hold(count * words * 8)?;
        let mut conflicts = Vec::with_capacity(count);
        for (number, option) in options.all.iter().enumerate() {
            fuel.spend(words * (1 + option.writes.len()))?;
            let mut row = Bits::none(count);
            option.writes.iter().for_each(|&(cell, code)| row.insert_all(&ruled_out[cell.index()][code as usize]));
            cliques.around(number).for_each(|mask| row.insert_all(mask));
            row.remove(number);
            conflicts.push(row);
        }
        let mut is_mutual = true;
        for option in 0..count {
            for other in cliques.uncovered(option, &conflicts).iter() {
                fuel.spend(4)?;
                if !conflicts[other].has(option) {
                    conflicts[option].remove(other);
                    is_mutual = false;
                }
            }
        }
        for option in 0..count {
            fuel.spend(2 * words)?;
            while let Some(other) = { cliques.uncovered(option, &conflicts).iter().next() } {
                let grown = cliques.grow([option, other], &conflicts, fuel)?;
                cliques.add(grown);
            }
        }
        cliques.sort_grown();
        Some((cliques, is_mutual))
    }

    /// Numbers the grown cliques by size, since loops over masks mispredict less if those of one size come together.
    fn sort_grown(&mut self) {
        let mut masks = Vec::from_iter(std::mem::take(&mut self.masks));
        masks[self.grown.start..].sort_by_key(Mask::size);
        self.of_option.iter_mut().for_each(Vec::clear);
        for mask in masks {
            self.add(mask);
        }
        self.grown.end = self.len();
    }

    /// The conflicts of an option that no clique accounts for yet.
    fn uncovered(&self, option: usize, conflicts: &[Bits]) -> Bits {
        let mut uncovered = conflicts[option].clone();
        self.around(option).for_each(|mask| uncovered.remove_all(mask));
        uncovered
    }

    /// A maximal clique round two options. It prefers those that conflict with the two for another reason than a given
    /// clique, and then those with the most conflicts among their rivals.
    fn grow(&self, pair: [usize; 2], conflicts: &[Bits], fuel: &Fuel) -> Option<Mask> {
        let mut candidates = conflicts[pair[0]].clone();
        candidates.intersect(&conflicts[pair[1]]);
        fuel.spend((2 + candidates.len()) * (8 + candidates.words().len()))?;
        let mut alike = candidates.clone();
        for &clique in pair.iter().flat_map(|&option| self.of_option(option)) {
            if (clique as usize) < self.grown.start {
                alike.remove_all(self.mask(clique as usize));
            }
        }
        let rank = |&option: &usize| (!alike.has(option), Reverse(alike.common(&conflicts[option])));
        let mut members = pair.to_vec();
        for option in candidates.iter().sorted_by_cached_key(rank) {
            if candidates.has(option) {
                candidates.intersect(&conflicts[option]);
                members.push(option);
            }
        }
        fuel.hold(64 + 20 * members.len()).map(|()| members.into_iter().collect())
    }

    /// Numbers a clique, unless it has a number.
    pub fn add(&mut self, mask: Mask) -> usize {
        let (clique, is_new) = self.masks.insert_full(mask);
        if is_new {
            self.masks[clique].iter().for_each(|option| self.of_option[option].push(clique as u32));
        }
        clique
    }

    pub fn len(&self) -> usize {
        self.masks.len()
    }

    pub fn masks(&self) -> impl Iterator<Item = &Mask> {
        self.masks.iter()
    }

    #[inline(always)]
    pub fn mask(&self, clique: usize) -> &Mask {
        &self.masks[clique]
    }

    /// The cliques that an option is in.
    #[inline(always)]
    pub fn of_option(&self, option: usize) -> &[u32] {
        &self.of_option[option]
    }

    pub fn around(&self, option: usize) -> impl Iterator<Item = &Mask> {
        self.of_option(option).iter().map(|&clique| self.mask(clique as usize))
    }
}
