//! Runs the searches for the best solution.
//!
//! Where walks are free, the fewest pushes are sought first, from each end in turn, since either may be several times
//! as quick as the other. The fewest moves are then sought among the positions of the cheapest solutions.

use std::rc::Rc;

use super::Solver;
use super::best::{Best, Scope};
use super::game::Game;
use super::queue::Length;
use super::reading::{Costs, Move, Reading};
use crate::runtime::{Budget, Limit};
use crate::search::{Distance, Turn};

/// The work of one turn.
const SLICE: u64 = 1_000_000;

pub struct BothWays<'a, const N: usize> {
    reading: Rc<Reading>,
    game: Game<N>,
    costs: Costs,
    /// Forward, and perhaps backward.
    searches: Vec<Best<'a, N>>,
    counts_walks: bool,
    /// The work of the searches that have ended.
    spent: u64,
    bound: Length,
    budget: &'a Budget,
}

impl<'a, const N: usize> BothWays<'a, N> {
    pub fn new(reading: Rc<Reading>, game: Game<N>, costs: Costs, budget: &'a Budget) -> Result<Self, Limit> {
        let counts_walks = costs.walk > 0 || costs.push == 0;
        let scope = if counts_walks { Scope::Moves } else { Scope::Pushes };
        let mut searches = vec![Best::new(game.clone(), costs, scope, budget)?];
        if !counts_walks && game.places_all() {
            searches.push(Best::new(game.reversed(), costs, Scope::Pushes, budget)?);
        }
        Ok(Self { reading, game, costs, searches, counts_walks, spent: 0, bound: (0, 0), budget })
    }
}

impl<const N: usize> Solver for BothWays<'_, N> {
    fn work(&self) -> u64 {
        self.spent + self.searches.iter().map(Best::work).sum::<u64>()
    }

    fn lower_bound(&self) -> Distance {
        (self.bound.0.into(), self.bound.1.into())
    }

    fn run(&mut self, until: u64) -> Result<Turn<Vec<Move>>, Limit> {
        loop {
            let slice = until.saturating_sub(self.work()).min(SLICE);
            let searches = self.searches.iter_mut().enumerate();
            let (place, search) = searches.min_by_key(|(_, search)| search.work()).expect("there is a search");
            let turn = search.run(search.work() + slice);
            self.bound = self.bound.max(search.bound);
            match turn? {
                Turn::Found(()) if self.counts_walks => return search.first_solution(&self.reading).map(Turn::Found),
                Turn::Found(()) => {
                    let scope = search.narrowed(place > 0)?;
                    (self.spent, self.counts_walks) = (self.work(), true);
                    self.searches.clear();
                    self.searches.push(Best::new(self.game.clone(), self.costs, scope, self.budget)?);
                }
                Turn::Exhausted => return Ok(Turn::Exhausted),
                Turn::Paused if self.work() >= until => return Ok(Turn::Paused),
                Turn::Paused => {}
            }
        }
    }
}
