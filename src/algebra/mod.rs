//! Puzzles whose moves always apply and only advance cells round their cycles, as in Lights Out (Anderson and Feil,
//! "Turning lights out with linear algebra", 1998).
//!
//! The order of such moves does not matter, so a solution is a number of times for each move, and those numbers
//! solve linear equations. No search over positions is needed, however many there are.

mod coset;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use itertools::Itertools;
use num_integer::Integer;

pub use self::coset::{Coset, Times};
use crate::analysis::linear::{Echelon, Form};
use crate::model::{CellId, Metric};
use crate::runtime::{Budget, Fuel, Limit};
use crate::table::{Change, Code, Table};

/// The sum of two numbers below the modulus must fit in [`Times`].
const LARGEST_MODULUS: u32 = 1 << 14;

pub struct Commuting {
    /// The cheapest transition for each different effect, with its cost. In transition order, but for those that a
    /// cheaper replaced.
    pub moves: Vec<(usize, u64)>,
    /// For each cell, each code's place on its cycle. Empty for a cell that never changes.
    places: Vec<Vec<u32>>,
    /// For each cell, how far each move advances it.
    advances: Vec<Form>,
    /// A multiple of every cycle's length.
    modulus: u32,
}

/// Each code's place on a cycle of which every one of the maps is a power.
fn cycle(maps: &[&[Code]]) -> Option<Vec<u32>> {
    let Some(first) = maps.first() else { return Some(Vec::new()) };
    let len = first.len() as u32;
    let along = |map: &&[Code]| {
        let (mut places, mut code) = (vec![0; map.len()], 0);
        for place in 0..len {
            (places[code], code) = (place, map[code] as usize);
        }
        places
    };
    let fits = |places: &Vec<u32>| {
        let advance = |map: &[Code], code: usize| (places[map[code] as usize] + len - places[code]) % len;
        places.iter().all_unique() && maps.iter().all(|map| (0..map.len()).map(|code| advance(map, code)).all_equal())
    };
    [(0..len).collect()].into_iter().chain(maps.iter().map(along)).find(fits)
}

impl Commuting {
    pub fn of(table: &Table) -> Option<Self> {
        let is_free =
            table.transitions.iter().all(|transition| transition.guard.tests.is_empty() && transition.is_plain());
        if !is_free || !table.forbids.is_empty() || table.metric != Metric::Step {
            return None;
        }
        let mut cheapest: IndexMap<&[(CellId, Change)], (usize, u64)> = IndexMap::new();
        let mut maps = vec![Vec::new(); table.layout.fields().len()];
        for (index, transition) in table.transitions.iter().enumerate() {
            for (cell, change) in &transition.changes {
                let Change::Map(map) = change else { return None };
                maps[cell.index()].push(&map[..]);
            }
            let cost = transition.constant_cost()?;
            let known = cheapest.entry(&transition.changes).or_insert((index, cost));
            if cost < known.1 {
                *known = (index, cost);
            }
        }
        let cycles = maps.into_iter().map(|maps| cycle(&maps.into_iter().sorted_unstable().dedup().collect_vec()));
        let places: Vec<Vec<u32>> = cycles.collect::<Option<_>>()?;
        let mut lengths = places.iter().map(|places| places.len().max(1) as u32);
        let modulus =
            lengths.try_fold(1, |so_far, len| Some(len.lcm(&so_far)).filter(|&lcm| lcm <= LARGEST_MODULUS))?;
        let mut advances = vec![Form::new(); places.len()];
        for (unknown, changes) in cheapest.keys().enumerate() {
            for (cell, change) in *changes {
                let (Change::Map(map), places) = (change, &places[cell.index()]) else { continue };
                advances[cell.index()].push((unknown, i64::from(places[map[0] as usize]) - i64::from(places[0])));
            }
        }
        (modulus > 1).then(|| Self { moves: cheapest.into_values().collect(), places, advances, modulus })
    }

    /// The equations that take `start` to the wanted codes, or `None` if they have no solution or the fuel runs out.
    /// The fuel holds their memory.
    pub fn equations(&self, start: &[Code], wanted: &[(CellId, Code)], fuel: &Fuel) -> Option<Echelon> {
        // The last unknown is the 1 that the right-hand sides multiply.
        let one = self.moves.len();
        let mut equations = Echelon::new(one + 1, self.modulus);
        for &(cell, code) in wanted {
            let (places, from) = (&self.places[cell.index()], start[cell.index()]);
            if places.is_empty() {
                if code != from {
                    return None;
                }
                continue;
            }
            let behind = i64::from(places[from as usize]) - i64::from(places[code as usize]);
            let scale = i64::from(self.modulus) / places.len() as i64;
            let terms = self.advances[cell.index()].iter().copied().chain([(one, behind)]);
            equations.add(&terms.map(|(unknown, by)| (unknown, by * scale)).collect_vec(), fuel)?;
        }
        (equations.freedoms().last() == Some((one, self.modulus))).then_some(equations)
    }

    /// The solutions of some equations.
    pub fn coset<'a>(&self, equations: &Echelon, budget: &'a Budget) -> Result<Coset<'a>, Limit> {
        Coset::new(equations, self.moves.iter().map(|&(_, cost)| cost).collect(), self.modulus, budget)
    }

    /// The logarithm to base 2 of the number of solutions of some equations.
    pub fn spare_bits(&self, equations: &Echelon) -> f64 {
        let spare = equations.freedoms().filter(|&(last, _)| last < self.moves.len());
        spare.map(|(_, order)| f64::from(order).log2()).sum()
    }

    /// One solution of some equations.
    pub fn any(&self, equations: &Echelon, budget: &Budget) -> Result<Vec<Times>, Limit> {
        coset::generator(equations, self.moves.len(), self.moves.len(), budget)
    }
}
