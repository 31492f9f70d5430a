//! Finds an element of a group that brings a wanted sticker to every place, by backtracking through its chain.
//!
//! Where all pieces differ there is one candidate at each level, and this is a test of membership. Where some look
//! alike there are several, and the search may run out of fuel, which proves nothing.

use itertools::Itertools;

use super::chain::Chain;
use super::permutation::{Colouring, Permutation, Place};
use crate::runtime::Fuel;

/// For each place, and each place of the start: whether the goal accepts that one's sticker here.
pub type Accepts = Vec<Vec<bool>>;

pub enum Reach {
    /// For each place of the goal, where its sticker is at the start.
    Found(Permutation),
    Impossible,
    Unknown,
}

/// What the goal asks of one orbit.
struct Demand {
    orbit: Vec<Place>,
    /// For each set of its places that accept the same stickers: how many they are, and a place that is like them.
    needs: Vec<(usize, Place)>,
}

struct Search<'a> {
    chain: &'a Chain,
    accepts: &'a Accepts,
    /// For each level, and then for the trivial group.
    demands: Vec<Vec<Demand>>,
    fuel: &'a Fuel<'a>,
}

pub fn reach(chain: &Chain, accepts: &Accepts, fuel: &Fuel) -> Reach {
    let count = accepts.len();
    let alike = Colouring::by(count, |place| &accepts[usize::from(place)]);
    let demands = |generators: &[Permutation]| {
        let demand = |orbit: Vec<Place>| {
            let needs = orbit.iter().map(|&place| alike[place]).sorted().dedup_with_count().collect();
            Demand { orbit, needs }
        };
        Colouring::orbits(count, generators).classes().map(demand).collect()
    };
    let levels = chain.levels.iter().map(|level| &level.generators[..]);
    let search = Search { chain, accepts, demands: levels.chain([&[][..]]).map(demands).collect(), fuel };
    search.from(0, Permutation::identity(count))
}

impl Search<'_> {
    /// Looks among the products of a level's elements and `chosen`.
    fn from(&self, depth: usize, chosen: Permutation) -> Reach {
        let demands = &self.demands[depth];
        if self.fuel.spend(demands.iter().map(|demand| 8 + demand.orbit.len() * demand.needs.len()).sum()).is_none() {
            return Reach::Unknown;
        }
        // Sound: what is still to be chosen only rearranges each orbit, so an orbit has all the stickers that it will get.
        if !demands.iter().all(|demand| self.is_supplied(demand, &chosen)) {
            return Reach::Impossible;
        }
        let Some(level) = self.chain.levels.get(depth) else { return Reach::Found(chosen) };
        let place = self.chain.base[depth];
        for element in level.transversal.iter().filter(|element| self.fits(place, chosen[element[place]])) {
            match self.from(depth + 1, element.then(&chosen)) {
                Reach::Impossible => {}
                found_or_unknown => return found_or_unknown,
            }
        }
        Reach::Impossible
    }

    fn is_supplied(&self, demand: &Demand, chosen: &Permutation) -> bool {
        let supply = |place| demand.orbit.iter().filter(|&&other| self.fits(place, chosen[other])).count();
        demand.needs.iter().all(|&(need, place)| supply(place) >= need)
    }

    fn fits(&self, place: Place, sticker: Place) -> bool {
        self.accepts[usize::from(place)][usize::from(sticker)]
    }
}
