//! A quick test for positions from which no goal can be reached, by pagoda functions.
//!
//! No one function suits a whole game, and there are too many to list. So some games are played at random, and each
//! function is made to condemn one of them at the earliest point where any function can.

use super::linear::{Entry, Goals, Incidence, LinearForm, Program, Sums, Unknowns};
use super::proof::check;
use super::sum_over;
use super::tokens::Place;
use crate::model::Position;
use crate::runtime::Fuel;
use crate::successors::{Generator, Packed, Slices};
use crate::table::Layout;

/// As many totals as one vector register adds at once.
const LANES: usize = 16;
const LONGEST_GAME: usize = 1 << 10;

type Lanes = [i16; LANES];
/// Gives the packed positions that are one step from a packed position.
type Steps<'a> = &'a dyn Fn(&[u64]) -> Vec<Vec<u64>>;

/// Up to `LANES` functions, each a weight for every code of every cell.
pub struct Pagodas {
    weights: Vec<(Place, Lanes)>,
    totals: Slices<Lanes>,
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
        let steps = |words: &[u64]| {
            let (mut state, mut children) = (start.clone(), Vec::new());
            state.words_mut().copy_from_slice(words);
            generator.steps(&state, fuel.budget(), |_, child, _| {
                children.push(child.words().to_vec());
                true
            });
            children
        };
        Self::learn(&steps, sums, start.words(), games, fuel)
    }

    fn learn(steps: Steps, sums: &Sums, start: &[u64], games: usize, fuel: &Fuel) -> Option<Self> {
        let (layout, incidence, goals) = (&sums.table.layout, sums.incidence(fuel)?, sums.goals(fuel)?);
        let unknowns = Unknowns::listed(incidence);
        let program = Program::new(&unknowns, goals, fuel)?;
        let totals = sum_over(Vec::new(), layout, [0; LANES], add);
        let (mut pagodas, mut dice) = (Self { weights: Vec::new(), totals, floors: [0; LANES], count: 0 }, 0);
        for _ in 0..games {
            if pagodas.count == LANES || fuel.fell_short() {
                break;
            }
            let game = pagodas.play(steps, start, &mut dice, fuel);
            // A position that can be condemned leads only to others that can, so bisect.
            let (mut safe, mut end, mut found) = (0, game.len(), None);
            while safe < end {
                let middle = if found.is_none() { end - 1 } else { (safe + end) / 2 };
                let position = layout.position(&layout.unpack(&game[middle]));
                match condemning(&position, &program, incidence, goals, fuel) {
                    None => safe = middle + 1,
                    earlier => (end, found) = (middle, earlier),
                }
            }
            if let Some((sum, floor)) = found {
                pagodas.insert(&sum, floor, layout);
            }
        }
        (pagodas.count > 0).then_some(pagodas)
    }

    /// Gives a function the next lane, unless its totals might not fit one.
    fn insert(&mut self, sum: &LinearForm, floor: i128, layout: &Layout) {
        let heaviest: i128 = sum.0.values().map(|&weight| i128::from(weight).abs()).sum();
        if heaviest.max(floor.abs()) >= i16::MAX.into() {
            return;
        }
        for (&entry, &weight) in &sum.0 {
            let Entry::Holds(cell, value) = entry else { unreachable!("only listed values were given weights") };
            let code = layout[cell].code_of(value).expect("a listed value is one of its cell's");
            let mut lanes = [0; LANES];
            lanes[self.count] = weight as i16;
            self.weights.push(((cell, code), lanes));
        }
        self.totals = sum_over(self.weights.clone(), layout, [0; LANES], add);
        self.floors[self.count] = floor as i16;
        self.count += 1;
    }

    /// A game of random steps, the same on every run, that avoids the positions already known to be dead.
    fn play(&self, steps: Steps, start: &[u64], dice: &mut u64, fuel: &Fuel) -> Vec<Vec<u64>> {
        if self.is_dead(start) {
            return Vec::new();
        }
        let mut game = vec![start.to_vec()];
        while game.len() < LONGEST_GAME {
            let mut open = steps(&game[game.len() - 1]);
            open.retain(|child| !self.is_dead(child));
            if open.is_empty() || fuel.spend(16 * (open.len() + 1) * start.len()).is_none() {
                break;
            }
            // Knuth's linear congruential generator.
            *dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            game.push(open.swap_remove((*dice >> 33) as usize % open.len()));
        }
        game
    }

    /// Sound: no transition raises a total and every goal has at least its floor, so nothing lighter leads to a goal.
    /// Keeps every solution, but not every reachable position.
    #[inline]
    pub fn is_dead(&self, words: &[u64]) -> bool {
        let totals = self.totals.fold(words, [0; LANES], add);
        (0..LANES).fold(false, |dead, lane| dead | (totals[lane] < self.floors[lane]))
    }
}

/// A checked pagoda function by which a position is lighter than every goal, and the least total of a goal.
fn condemning(
    position: &Position,
    program: &Program,
    incidence: &Incidence,
    goals: &Goals,
    fuel: &Fuel,
) -> Option<(LinearForm, i128)> {
    program.solve(position, fuel)?.into_iter().find_map(|sum| {
        let floor = check::floor(&sum, incidence, goals, fuel)?;
        (sum.total(position) < floor).then_some((sum, floor))
    })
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
