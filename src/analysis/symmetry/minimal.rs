//! A canonical position for each class under any group, however large and however it is made.
//!
//! It goes down the stabiliser chain, and keeps at each level only the images that look least to the group that is
//! left (Linton, "Finding the smallest image of a set", 2004; Jefferson and others, "Minimal and canonical images",
//! 2019). Images that differ only in the order of parts are merged by sorting, or like parts would multiply them.
//!
//! Sound: an image is judged by its facts' orbits under the group that is left, which that group cannot change. So
//! the classes of the images kept under that group depend only on the position's class, and the last group is trivial.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use itertools::Itertools;

use super::graph::mix;
use super::parts::Tiers;
use super::permutation::{Fact, compose, identity, inverse};
use super::sorter::Sorter;
use super::{Group, Symmetry};
use crate::runtime::Fuel;
use crate::successors::Packed;
use crate::table::UnionFind;

/// Parts within parts within parts.
const MOST_TIERS: usize = 3;

struct Level {
    /// A symmetry for each fact that can be taken to the base.
    transversal: Vec<Symmetry>,
    /// For each fact, a hash of its orbit under the next group.
    weights: Vec<u64>,
    /// For the parts that the next group still puts in every order.
    sorters: Vec<Sorter>,
}

pub struct MinimalImages {
    /// The whole group first.
    levels: Vec<Level>,
    /// For all the families of the whole group.
    sorters: Vec<Sorter>,
    group: Group,
}

impl MinimalImages {
    pub fn new(group: &Group, fuel: &Fuel) -> Option<Self> {
        let (facts, chain) = (&group.facts, &group.chain);
        let mut families = Tiers::new(&chain.generators, facts, fuel).take(MOST_TIERS).flatten().collect_vec();
        let sorters = families.iter().map(|family| Sorter::new(family, facts)).collect();
        let mut levels = Vec::new();
        for (depth, level) in chain.levels.iter().enumerate().rev() {
            let mut from_base = IndexMap::from([(level.base, identity(facts.len()))]);
            for next in 0..level.orbit {
                fuel.spend(4 * facts.len() + 16 * level.generators)?;
                fuel.hold(size_of::<Fact>() * facts.len())?;
                let (fact, known) = from_base.get_index(next).map(|(&fact, known)| (fact, known.clone()))?;
                for generator in &chain.generators[..level.generators] {
                    from_base.entry(generator[fact as usize]).or_insert_with(|| compose(&known, generator));
                }
            }
            let mut orbits = UnionFind::new(facts.len());
            for generator in &chain.generators[..chain.levels[..depth].last().map_or(0, |next| next.generators)] {
                fuel.spend(4 * facts.len())?;
                generator.iter().enumerate().for_each(|(fact, &image)| orbits.join(fact, image as usize));
            }
            families.iter_mut().for_each(|family| family.retain(|part| !part.contains(&level.base)));
            families.retain(|family| family.len() > 1);
            levels.push(Level {
                transversal: from_base.into_values().map(|images| Symmetry::new(inverse(&images), facts)).collect(),
                weights: (0..facts.len()).map(|fact| mix(1 + orbits.first(fact) as u64)).collect(),
                sorters: families.iter().map(|family| Sorter::new(family, facts)).collect(),
            });
        }
        Some(Self { levels, sorters, group: group.clone() })
    }

    /// Replaces each position by the one that stands for its class, unless the fuel runs out.
    pub fn lower<S: Packed>(&self, states: &mut [S], fuel: &Fuel) -> Option<()> {
        self.lower_words(&mut states.iter_mut().map(S::words_mut), fuel)
    }

    fn lower_words(&self, positions: &mut dyn Iterator<Item = &mut [u64]>, fuel: &Fuel) -> Option<()> {
        let (old, new, blocks) = (self.group.packing(), self.group.layout(), self.group.unanchored.as_ref());
        // Like parts give a position many children that differ only in their order.
        let mut known: HashMap<Vec<u64>, Vec<u64>> = HashMap::default();
        for position in positions {
            let codes = old.unpack(position);
            let mut words = new.packed(&blocks.map(|blocks| blocks.codes(&codes)).unwrap_or(codes));
            self.sorters.iter().for_each(|sorter| sorter.sort(&mut words));
            let least = match known.entry(words) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let least = new.unpack(&self.least(entry.key(), fuel)?);
                    entry.insert(old.packed(&blocks.map(|blocks| blocks.anchored(&least)).unwrap_or(least)))
                }
            };
            position[..least.len()].copy_from_slice(least);
        }
        Some(())
    }

    fn least(&self, words: &[u64], fuel: &Fuel) -> Option<Vec<u64>> {
        let (facts, layout) = (&self.group.facts, self.group.layout());
        let mut images = HashSet::from_iter([words.to_vec()]);
        for Level { transversal, weights, sorters } in &self.levels {
            let (mut least, mut kept) = (u64::MAX, HashSet::default());
            for image in &images {
                // A wide cell is one fact whatever it holds, so its code scales its weight.
                let scale = |cell| if layout[cell].is_narrow() { 1 } else { mix(layout[cell].get(image).into()) | 1 };
                let fact = |cell| facts.fact(cell, layout[cell].get(image)) as usize;
                let held = layout.live_cells().map(|cell| (fact(cell), scale(cell))).collect_vec();
                fuel.spend(held.len() * transversal.len())?;
                for symmetry in transversal {
                    let weigh =
                        |&(fact, scale): &(usize, u64)| weights[symmetry.images[fact] as usize].wrapping_mul(scale);
                    let weight = held.iter().map(weigh).fold(0, u64::wrapping_add);
                    if weight < least {
                        least = weight;
                        kept.clear();
                    }
                    if weight == least {
                        fuel.spend(16 * held.len())?;
                        let mut next = symmetry.apply(image);
                        sorters.iter().for_each(|sorter| sorter.sort(&mut next));
                        if kept.insert(next) && kept.len() > images.len() {
                            fuel.hold(2 * (size_of::<Vec<u64>>() + size_of_val(words)))?;
                        }
                    }
                }
            }
            images = kept;
        }
        images.into_iter().min()
    }
}
