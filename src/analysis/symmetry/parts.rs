//! Interchangeable parts: switches, counters or whole tubes that the symmetries put in every order.
//!
//! Fourteen like tubes have 14! orders, far too many to try. But the least of them is the tubes sorted (Emerson and
//! Sistla, "Symmetry and model checking", 1996).

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;

use super::permutation::{Fact, Facts, Permutation};
use crate::runtime::Fuel;

/// All the facts of some cells.
pub type Part = Vec<Fact>;

/// Parts that share no cell. Exchanging any two, fact for fact, is a symmetry.
pub type Family = Vec<Part>;

/// A symmetry that only exchanges cells in pairs: each fact that it moves, and the fact's partner.
type Swap = BTreeMap<Fact, Fact>;

/// Finds families in *tiers*. Those of one tier share no cell. A later tier may have parts that hold whole families,
/// as like boxes hold like switches, or that cross them, as columns cross rows.
pub struct Tiers<'a> {
    generators: &'a [Permutation],
    /// The swaps that are known, and that no family has yet.
    swaps: IndexSet<Swap>,
    families: Vec<Family>,
    /// Each fact's family and part in this tier.
    homes: Vec<Option<(usize, usize)>>,
    fuel: &'a Fuel<'a>,
}

impl<'a> Tiers<'a> {
    pub fn new(generators: &'a [Permutation], facts: &Facts, fuel: &'a Fuel) -> Self {
        let swap = |generator: &Permutation| {
            fuel.spend(generator.len())?;
            let moved: Swap = (0..).zip(generator.iter().copied()).filter(|(fact, image)| fact != image).collect();
            let is_pair = |(&fact, &image)| generator[image as usize] == fact && facts.cell(fact) != facts.cell(image);
            moved.iter().all(is_pair).then_some(moved)
        };
        let swaps = generators.iter().filter_map(swap).collect();
        Self { generators, swaps, families: Vec::new(), homes: vec![None; facts.len()], fuel }
    }

    /// Adds the part that a swap exchanges with one that a family has. Gives whether there is one.
    fn extend(&mut self, swap: &Swap) -> bool {
        let Some((family, part)) = swap.keys().find_map(|&fact| self.homes[fact as usize]) else { return false };
        let free_partner = |fact: &Fact| swap.get(fact).copied().filter(|&other| self.homes[other as usize].is_none());
        let new: Option<Part> = self.families[family][part].iter().map(free_partner).collect();
        let Some(new) = new.filter(|new| 2 * new.len() == swap.len()) else { return false };
        self.add(family, new);
        true
    }

    fn add(&mut self, family: usize, part: Part) {
        for &fact in &part {
            self.homes[fact as usize] = Some((family, self.families[family].len()));
        }
        self.families[family].push(part);
    }

    /// A generator takes a swap to a swap, which may reach a part that no generator exchanges by itself.
    fn add_conjugates(&mut self, swap: &Swap) -> Option<()> {
        for generator in self.generators {
            self.fuel.spend(2 * swap.len())?;
            let image = |fact: &Fact| generator[*fact as usize];
            if swap.keys().any(|fact| image(fact) != *fact) {
                self.fuel.spend(64 * swap.len())?;
                self.fuel.hold(32 * swap.len())?;
                self.swaps.insert(swap.iter().map(|(fact, partner)| (image(fact), image(partner))).collect());
            }
        }
        Some(())
    }

    /// One of the two parts of a swap. Which cells go together shows only where another swap moves one part again.
    fn first_part(&self, swap: &Swap) -> Part {
        let shared = |other: &Swap| swap.keys().copied().filter(|fact| other.contains_key(fact)).collect_vec();
        let is_half = |part: &Part| {
            2 * part.len() == swap.len() && part.iter().all(|fact| part.binary_search(&swap[fact]).is_err())
        };
        let half = self.swaps.iter().filter(|other| other.len() == swap.len()).map(shared).find(is_half);
        half.unwrap_or_else(|| swap.keys().copied().filter(|fact| *fact < swap[fact]).collect())
    }

    /// Grows the families as far as the swaps reach.
    fn grow(&mut self) -> Option<()> {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for place in 0..self.swaps.len() {
                let swap = self.swaps[place].clone();
                self.fuel.spend(32 * swap.len())?;
                if self.extend(&swap) {
                    self.add_conjugates(&swap)?;
                    has_grown = true;
                }
            }
        }
        Some(())
    }
}

impl Iterator for Tiers<'_> {
    type Item = Vec<Family>;

    /// The smallest parts come first, since there are most of them.
    fn next(&mut self) -> Option<Vec<Family>> {
        loop {
            let is_free = |swap: &&Swap| swap.keys().all(|&fact| self.homes[fact as usize].is_none());
            let Some(seed) = self.swaps.iter().filter(is_free).min_by_key(|swap| swap.len()).cloned() else { break };
            self.add_conjugates(&seed)?;
            self.families.push(Family::new());
            self.add(self.families.len() - 1, self.first_part(&seed));
            self.extend(&seed);
            self.grow()?;
        }
        self.swaps.retain(|swap| {
            let family = swap.keys().map(|&fact| Some(self.homes[fact as usize]?.0)).all_equal_value();
            !matches!(family, Ok(Some(family)) if 2 * self.families[family][0].len() == swap.len())
        });
        self.homes.fill(None);
        Some(std::mem::take(&mut self.families)).filter(|families| !families.is_empty())
    }
}
