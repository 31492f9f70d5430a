//! A stabiliser chain, by the Schreier-Sims algorithm (Knuth, "Efficient representation of perm groups", 1991).
//!
//! Level k is the subgroup that fixes the first k places of the base. It keeps one element for each place to which it
//! can take the next. Every element of the group is a product of one from each level, the deepest first, in just one
//! way. The algorithm is the deterministic one, since "no solution" may rest on the chain being complete.

use num_bigint::BigUint;

use super::permutation::{Permutation, Place};
use crate::runtime::{Budget, Charge, Limit};

pub struct Chain {
    /// Only the identity fixes all of these.
    pub base: Vec<Place>,
    pub levels: Vec<Level>,
}

pub struct Level {
    pub generators: Vec<Permutation>,
    /// An element for each place that the level's base place can go to.
    pub transversal: Vec<Permutation>,
    /// By that place, the inverse of its element.
    inverses: Vec<Option<Permutation>>,
}

/// Makes a chain grow within a budget.
pub struct Builder<'a> {
    pub chain: Chain,
    budget: &'a Budget,
    charge: Charge<'a>,
}

impl Chain {
    pub fn of<'p>(
        count: usize,
        base: &[Place],
        generators: impl IntoIterator<Item = &'p Permutation>,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut builder = Builder::new(count, base, budget);
        for generator in generators {
            builder.add(generator)?;
        }
        Ok(builder.chain)
    }

    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|level| level.transversal.len()).product()
    }

    pub fn log_order(&self) -> f64 {
        self.levels.iter().map(|level| (level.transversal.len() as f64).ln()).sum()
    }

    /// Whether a level has the element that takes the rest of the base to these places, which are overwritten.
    fn has(&self, level: usize, mut images: &mut [Place]) -> bool {
        for (level, &place) in self.levels[level..].iter().zip(&self.base[level..]) {
            let (&mut image, rest) = images.split_first_mut().expect("there is an image for each level");
            if image != place {
                let Some(inverse) = &level.inverses[usize::from(image)] else { return false };
                inverse.carry(rest);
            }
            images = rest;
        }
        true
    }
}

impl<'a> Builder<'a> {
    /// It begins with the trivial group.
    pub fn new(count: usize, base: &[Place], budget: &'a Budget) -> Self {
        let level = |&place: &Place| {
            let mut inverses = vec![None; count];
            inverses[usize::from(place)] = Some(Permutation::identity(count));
            Level { generators: Vec::new(), transversal: vec![Permutation::identity(count)], inverses }
        };
        let chain = Chain { base: base.to_vec(), levels: base.iter().map(level).collect() };
        Self { chain, budget, charge: budget.no_charge() }
    }

    /// Gives whether the group grew.
    pub fn add(&mut self, generator: &Permutation) -> Result<bool, Limit> {
        let is_new = !self.chain.has(0, &mut generator.carried(&self.chain.base));
        if is_new {
            self.extend(0, generator.clone())?;
        }
        Ok(is_new)
    }

    /// Gives a level a generator that it lacks. By Schreier's lemma, each product of an element of the transversal and a
    /// generator either takes the base place somewhere new, or gives an element of the next level.
    fn extend(&mut self, depth: usize, generator: Permutation) -> Result<(), Limit> {
        let level = &mut self.chain.levels[depth];
        let (old_elements, old_generators) = (level.transversal.len(), level.generators.len());
        level.generators.push(generator);
        let (mut element, mut images) = (0, Vec::new());
        while element < self.chain.levels[depth].transversal.len() {
            self.budget.poll_at(element)?;
            for generator in if element < old_elements { old_generators } else { 0 }..=old_generators {
                let (level, base) = (&self.chain.levels[depth], &self.chain.base[depth..]);
                let (first, second) = (&level.transversal[element], &level.generators[generator]);
                images.clear();
                images.extend(base.iter().map(|&place| second[first[place]]));
                if self.chain.has(depth, &mut images) {
                    continue;
                }
                let product = first.then(second);
                let image = usize::from(product[base[0]]);
                if let Some(inverse) = &level.inverses[image] {
                    self.extend(depth + 1, product.then(inverse))?;
                } else {
                    self.charge.add(2 * product.len() as u64)?;
                    let level = &mut self.chain.levels[depth];
                    level.inverses[image] = Some(product.inverse());
                    level.transversal.push(product);
                }
            }
            element += 1;
        }
        Ok(())
    }
}
