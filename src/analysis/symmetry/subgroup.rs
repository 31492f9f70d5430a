//! A group in the form that gives canonical positions quickly: every order of some parts, times a short list.

use std::cmp::Reverse;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;
use num_bigint::BigUint;

use super::parts::{Family, Tiers};
use super::permutation::{Fact, Permutation, compose, identity, inverse};
use super::{Group, Symmetry, orbits};
use crate::runtime::Fuel;

/// The most facts that a list of symmetries may have in all. The tables of their images then take 32 MiB at most.
const MOST_FACTS: usize = 1 << 18;
/// Sorting takes about as long, for each cell, as this many reads of a table.
const READS_TO_SORT: usize = 3;

/// Each of its symmetries is, in exactly one way, one of the list and then an order of each family's parts.
pub struct Subgroup {
    pub(super) group: Group,
    pub(super) families: Vec<Family>,
    /// The identity comes first.
    pub(super) listed: Vec<Symmetry>,
}

impl Group {
    /// As much of the group as can be listed in `most` symmetries.
    pub fn listed(&self, most: usize, fuel: &Fuel) -> Subgroup {
        self.cosets(Vec::new(), most, fuel)
    }

    /// As much of the group as sorting and a list of `most` reach, by whichever is quicker where both reach as far.
    pub fn subgroup(&self, most: usize, fuel: &Fuel) -> Subgroup {
        let (listed, sorted) = (self.listed(most, fuel), self.cosets(self.families(fuel), most, fuel));
        let merit = |subgroup: &Subgroup| (subgroup.order(), Reverse(subgroup.reads()));
        if merit(&sorted) > merit(&listed) { sorted } else { listed }
    }

    /// The whole group, by whichever of the two is quicker, if a canonical form then takes at most so many reads.
    pub(super) fn whole(&self, most_reads: u64, fuel: &Fuel) -> Option<Subgroup> {
        let priced = [Vec::new(), self.families(fuel)].into_iter().filter_map(|families| {
            let listed = u16::try_from(self.order() / orders(&families)).ok()?.into();
            Some((self.reads(&families, listed), listed, families))
        });
        let (_, listed, families) = priced.filter(|way| way.0 <= most_reads).min_by_key(|way| way.0)?;
        Some(self.cosets(families, listed, fuel)).filter(|whole| whole.order() == self.order())
    }

    /// The families to sort. The cells of a block are not those of the packed position, so with blocks there are none.
    fn families(&self, fuel: &Fuel) -> Vec<Family> {
        let first_tier = Tiers::new(&self.chain.generators, &self.facts, fuel).next();
        first_tier.filter(|_| self.unanchored.is_none()).unwrap_or_default()
    }

    fn reads(&self, families: &[Family], listed: usize) -> u64 {
        let cells = families.iter().flatten().flatten().filter(|&&fact| self.facts.code(fact) == 0).count();
        orbits::reads(listed, self.packing()) + (READS_TO_SORT * cells * listed) as u64
    }

    /// Lists a symmetry from each coset of the families' group, taking in generators for as long as they all fit.
    fn cosets(&self, families: Vec<Family>, most: usize, fuel: &Fuel) -> Subgroup {
        let (facts, most) = (self.facts.len(), most.min(MOST_FACTS / self.facts.len().max(1)).max(2));
        // A coset is known by the inverse of one member: the one that leaves the parts' sources in order.
        let coset_of = |mut sources: Permutation| {
            for family in &families {
                let moved = family.iter().map(|part| part.iter().map(|&fact| sources[fact as usize]).collect_vec());
                for (&fact, source) in family.iter().flatten().zip(moved.sorted_unstable().flatten()) {
                    sources[fact as usize] = source;
                }
            }
            sources
        };
        let swap = |[one, other]: &[Vec<Fact>; 2]| {
            let mut swap = identity(facts);
            one.iter().zip(other).for_each(|(&one, &other)| swap.swap(one as usize, other as usize));
            swap
        };
        let mut generators = families.iter().flat_map(|family| family.array_windows().map(swap)).collect_vec();
        let mut cosets = IndexSet::<_, FixedState>::from_iter([coset_of(identity(facts))]);
        for generator in &self.chain.generators {
            if fuel.spend(16 * facts).is_none() || cosets.contains(&coset_of(generator.clone())) {
                continue;
            }
            generators.push(generator.clone());
            let (before, mut done) = (cosets.len(), 0);
            while done < cosets.len() && cosets.len() <= most && fuel.spend(16 * facts * generators.len()).is_some() {
                let known = cosets[done].clone();
                cosets.extend(generators.iter().map(|generator| coset_of(compose(&known, generator))));
                done += 1;
            }
            // With this generator the list grew too long, or the fuel ran out before it was whole.
            if done < cosets.len() || cosets.len() > most {
                cosets.truncate(before);
                generators.pop();
            }
        }
        let others = cosets.iter().skip(1).map(|sources| Symmetry::new(inverse(sources), &self.facts));
        let listed = [Symmetry::new(identity(facts), &self.facts)].into_iter().chain(others).collect();
        Subgroup { group: self.clone(), families, listed }
    }
}

impl Subgroup {
    pub fn order(&self) -> BigUint {
        orders(&self.families) * self.listed.len()
    }

    /// All of its symmetries, the identity first, if it lists them all and they go cell for cell.
    pub fn elements(&self) -> Option<&[Symmetry]> {
        (self.families.is_empty() && self.group.unanchored.is_none()).then_some(&self.listed)
    }

    /// About how many reads of a table one canonical form takes.
    pub fn reads(&self) -> u64 {
        self.group.reads(&self.families, self.listed.len())
    }
}

/// In how many ways the families' parts can be put in order.
fn orders(families: &[Family]) -> BigUint {
    families.iter().flat_map(|family| 1..=family.len()).map(BigUint::from).product()
}
