//! Looks for any solution in several lanes, which share nothing and so can run on a thread each.
//!
//! All lanes do a slice of work, and the first in order that ends in that slice wins. Which lanes there are depends only
//! on the work done, so the solution is the same for any number of threads.

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Solver;
use super::game::Game;
use super::lane::Lane;
use super::reading::{Move, Reading};
use super::unfold::unfold;
use crate::runtime::{Budget, Limit, Threshold};
use crate::search::Turn;

/// The first round solves most levels, so its lane begins alone. Then there are four lanes, and after this much work eight.
const ALL_LANES: Threshold<u64> = Threshold { usual: 2_500_000_000, shrunk: 100_000 };
/// The most that a lane does while others wait, and the least that is worth handing to a thread.
const SLICE: u64 = 4_000_000;
const SHARED_SLICE: Threshold<u64> = Threshold { usual: 200_000, shrunk: 0 };

pub struct Rounds<'a, const N: usize> {
    reading: Rc<Reading>,
    game: Game<N>,
    lanes: Vec<Lane<'a, N>>,
    /// Up to the last whole slice. How far the lanes get in the one that is won depends on the threads.
    work: u64,
    budget: &'a Budget,
}

impl<'a, const N: usize> Rounds<'a, N> {
    pub fn new(reading: Rc<Reading>, game: Game<N>, budget: &'a Budget) -> Self {
        Self { reading, game, lanes: Vec::new(), work: 0, budget }
    }
}

impl<const N: usize> Solver for Rounds<'_, N> {
    fn work(&self) -> u64 {
        self.work
    }

    fn run(&mut self, until: u64) -> Result<Turn<Vec<Move>>, Limit> {
        loop {
            let lanes = match self.lanes.first().map_or(0, |lane| lane.round) {
                0 => 1,
                _ if self.work < self.budget.threshold(ALL_LANES) => 4,
                _ => 8,
            };
            for number in self.lanes.len()..lanes {
                self.budget.poll()?;
                self.lanes.push(Lane::new(number, &self.game, self.budget)?);
            }
            let slice = (until.saturating_sub(self.work) / lanes as u64).min(SLICE);
            let (is_shared, winner) = (slice >= self.budget.threshold(SHARED_SLICE), AtomicUsize::new(lanes));
            let turns =
                self.budget.share(self.lanes.iter_mut().enumerate().collect(), is_shared, |(number, lane)| {
                    let turn = lane.run(lane.work() + slice, || winner.load(Relaxed) < number)?;
                    if !matches!(turn, Turn::Paused) {
                        winner.fetch_min(number, Relaxed);
                    }
                    Ok(turn)
                })?;
            match turns.into_iter().nth(winner.into_inner()) {
                Some(Turn::Found(carries)) => {
                    return unfold(&self.reading, &self.game, carries, self.budget).map(Turn::Found);
                }
                Some(_) => return Ok(Turn::Exhausted),
                None => self.work = self.lanes.iter().map(Lane::work).sum(),
            }
            if self.work >= until {
                return Ok(Turn::Paused);
            }
        }
    }
}
