//! A quick test for positions from which no goal can be reached, by pagoda functions.
//!
//! No one function suits a whole game, and there are too many to list. So some games are played at random, and each
//! function is made to condemn one of them at the earliest point where any function can.

use super::linear::{Entry, Program, Sums, Unknowns};
use super::proof::check;
use crate::runtime::Fuel;
use crate::successors::{Generator, Packed, Slices};
use crate::table::Layout;

/// As many totals as one vector register adds at once.
const LANES: usize = 16;
const LONGEST_GAME: usize = 1 << 10;

type Lanes = [i16; LANES];

/// Up to `LANES` functions, each a weight for every code of every cell.
pub struct Pagodas {
    /// For each cell, for each code.
    weights: Vec<Vec<Lanes>>,
    slices: Slices<Lanes>,
    /// The least total of any goal; 0 in a lane that is not used.
    floors: Lanes,
    count: usize,
}

fn add(a: Lanes, b: Lanes) -> Lanes {
    std::array::from_fn(|lane| a[lane].wrapping_add(b[lane]))
}

impl Pagodas {
    /// Learns from at most `games` games, while the fuel lasts. `None` if no function was found.
    ///
    /// A game on the English peg board takes about half a million steps.
    pub fn of<S: Packed>(generator: &Generator<S>, sums: &Sums, start: &S, games: usize, fuel: &Fuel) -> Option<Self> {
        let layout = &generator.table().layout;
        let (incidence, goals) = (sums.incidence(fuel)?, sums.goals(fuel)?);
        let unknowns = Unknowns::listed(incidence);
        let program = Program::new(&unknowns, goals, fuel)?;
        let weights = layout.fields().iter().map(|field| field.codes().take_while(|_| field.is_narrow()));
        let mut pagodas = Self::compiled(weights.map(|codes| codes.map(|_| [0; LANES]).collect()).collect(), layout);
        let mut dice = 0;
        for _ in 0..games {
            if pagodas.count == LANES || fuel.fell_short() {
                break;
            }
            let game = pagodas.play(generator, start, &mut dice, fuel)?;
            let condemn = |state: &S| {
                let position = layout.position(&generator.unpack(state));
                program.solve(&position, fuel, |sum| {
                    let floor = check::floor(&sum, incidence, goals, fuel)?;
                    (sum.total(&position) < floor).then_some((sum, floor))
                })
            };
            // A position that can be condemned leads only to others that can, so bisect.
            let (mut safe, mut end, mut found) = (0, game.len(), None);
            while safe < end {
                let middle = if found.is_none() { end - 1 } else { (safe + end) / 2 };
                match condemn(&game[middle]) {
                    None => safe = middle + 1,
                    earlier => (end, found) = (middle, earlier),
                }
            }
            // Totals must fit a lane.
            let fits = |size: i128| size < i16::MAX.into();
            let Some((sum, floor)) = found.filter(|(sum, floor)| {
                fits(floor.abs()) && fits(sum.0.values().map(|&weight| i128::from(weight).abs()).sum())
            }) else {
                continue;
            };
            let Self { mut weights, mut floors, count, .. } = pagodas;
            for (&entry, &weight) in &sum.0 {
                let Entry::Holds(cell, value) = entry else { unreachable!("only listed values were given weights") };
                weights[cell.index()][layout[cell].code_of(value)? as usize][count] = weight as i16;
            }
            floors[count] = floor as i16;
            pagodas = Self { floors, count: count + 1, ..Self::compiled(weights, layout) };
        }
        (pagodas.count > 0).then_some(pagodas)
    }

    fn compiled(weights: Vec<Vec<Lanes>>, layout: &Layout) -> Self {
        let weighed = layout
            .fields()
            .iter()
            .zip(&weights)
            .filter(|(_, by_code)| by_code.iter().any(|lanes| *lanes != [0; LANES]));
        let fields: Vec<_> = weighed.map(|(field, by_code)| (field, by_code.clone())).collect();
        Self { slices: Slices::new(&fields, 8, [0; LANES], add), weights, floors: [0; LANES], count: 0 }
    }

    /// A game of random steps, the same on every run, that avoids the positions already known to be dead.
    fn play<S: Packed>(&self, generator: &Generator<S>, start: &S, dice: &mut u64, fuel: &Fuel) -> Option<Vec<S>> {
        let mut game = Vec::from_iter(Some(start.clone()).filter(|start| !self.is_dead(start.words())));
        while let Some(last) = game.last().filter(|_| game.len() < LONGEST_GAME) {
            let mut open = Vec::new();
            generator.steps(last, fuel.budget(), |_, next, _| {
                if !self.is_dead(next.words()) {
                    open.push(next);
                }
                true
            });
            if open.is_empty() || fuel.spend(16 * (open.len() + 1) * last.words().len()).is_none() {
                break;
            }
            // Knuth's linear congruential generator.
            *dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            game.push(open.swap_remove((*dice >> 33) as usize % open.len()));
        }
        Some(game)
    }

    /// Sound: no transition raises a total and every goal has at least its floor, so nothing lighter leads to a goal.
    /// Keeps every solution, but not every reachable position.
    #[inline]
    pub fn is_dead(&self, words: &[u64]) -> bool {
        let totals = self.slices.fold(words, [0; LANES], add);
        (0..LANES).fold(false, |dead, lane| dead | (totals[lane] < self.floors[lane]))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::successors::Wide;
    use crate::testing::{oracle, random};

    #[test]
    fn no_position_that_can_be_won_is_called_dead() {
        let prunes = |sample: &oracle::Sample| {
            let budget = oracle::shrunk();
            let generator = Generator::<Wide>::new(Arc::new(oracle::table(sample.puzzle.model())), &budget).unwrap();
            let sums = Sums::of(generator.table());
            let start = generator.pack(&generator.table().start);
            let Some(pagodas) = Pagodas::of(&generator, &sums, &start, 4, &Fuel::new(1 << 21, &budget)) else {
                return false;
            };
            let is_dead =
                |position| pagodas.is_dead(generator.pack(&generator.table().layout.codes(position).unwrap()).words());
            let dead = sample.truth.depths.keys().zip(&sample.truth.to_goal).filter(|(position, _)| is_dead(position));
            dead.inspect(|(position, to_goal)| assert_eq!(**to_goal, None, "{position:?}")).count() > 0
        };
        let generators = [random::pegs, random::pushers, random::random_spec];
        assert!(generators.map(|generator| oracle::for_samples(generator, 15, prunes)).iter().sum::<usize>() >= 5);
    }
}
