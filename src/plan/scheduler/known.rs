//! What the runs of one question have shown so far, which is what a stop reports.

use crate::model::Solution;
use crate::plan::Stopped;
use crate::runtime::{Budget, Limit, List};
use crate::search::Distance;

pub struct Known<'a> {
    /// No solution has fewer moves.
    fewest_moves: u64,
    /// No solution is better.
    lower_bound: Distance,
    /// The least that a move can cost, and whether every move costs just that.
    least_cost: u64,
    has_equal_costs: bool,
    /// The best solution found so far.
    pub incumbent: Option<Solution>,
    /// With an objective: the score and distance of the best solutions, once they are proved.
    pub best_scored: Option<(i64, Distance)>,
    /// When exploring: the sizes of the layers that some search has finished.
    pub by_depth: List<'a, u64>,
    /// When exploring: the fewest moves to a goal, if the search notes them.
    pub nearest_goal: Option<u64>,
    /// The most positions that an open list has held, if some search has one.
    pub largest_open: Option<u64>,
    budget: &'a Budget,
}

pub fn distance(solution: &Solution) -> Distance {
    (solution.cost(), solution.moves() as u64)
}

impl<'a> Known<'a> {
    pub fn new(least_cost: u64, has_equal_costs: bool, budget: &'a Budget) -> Self {
        let by_depth = List::new(budget);
        Self {
            fewest_moves: 0,
            lower_bound: (0, 0),
            least_cost,
            has_equal_costs,
            incumbent: None,
            best_scored: None,
            by_depth,
            nearest_goal: None,
            largest_open: None,
            budget,
        }
    }

    pub fn fewest_moves(&self) -> u64 {
        self.fewest_moves
    }

    /// How many layers deep the searches have come.
    pub fn depth(&self) -> u64 {
        self.fewest_moves.max(self.by_depth.len() as u64)
    }

    /// The least distance that so many moves can have; and their only one if costs are equal.
    pub fn after(&self, moves: u64) -> Distance {
        (u128::from(moves) * u128::from(self.least_cost), moves)
    }

    /// Records that no solution has fewer moves.
    pub fn raise_moves(&mut self, moves: u64) {
        self.raise(moves, self.after(moves));
    }

    /// Records that no solution is better.
    pub fn raise_distance(&mut self, distance: Distance) {
        if self.has_equal_costs { self.raise_moves(distance.1) } else { self.raise(0, distance) }
    }

    /// The same, but the searches by depth still bid what it takes to pass their own bound, and so keep their turns.
    pub fn raise_aside(&mut self, distance: Distance) {
        self.raise(0, distance);
    }

    fn raise(&mut self, moves: u64, distance: Distance) {
        if self.budget.poisoned().is_some() {
            return;
        }
        self.fewest_moves = self.fewest_moves.max(moves);
        self.lower_bound = self.lower_bound.max(distance);
        self.budget.announce(|news| {
            news.depth = Some(self.fewest_moves).filter(|&moves| moves > 0);
            news.at_least = self.lower_bound.0;
        });
    }

    pub fn note_open_list(&mut self, size: usize) {
        self.largest_open = self.largest_open.max(Some(size as u64));
    }

    /// Keeps a solution, unless it has one as good.
    pub fn offer(&mut self, solution: Solution) {
        if self.incumbent.as_ref().is_none_or(|best| distance(&solution) < distance(best)) {
            self.budget.announce(|news| news.best_so_far = Some(solution.cost()));
            self.incumbent = Some(solution);
        }
    }

    /// The only test by which a solution is called best.
    pub fn is_best(&self, solution: &Solution) -> bool {
        match solution.score() {
            Some(score) => self.best_scored == Some((score, distance(solution))),
            None => distance(solution) <= self.lower_bound,
        }
    }

    /// Records the size of a layer, unless another search has been that deep.
    pub fn add_layer(&mut self, depth: u64, size: u64) -> Result<(), Limit> {
        if depth == self.by_depth.len() as u64 && self.budget.poisoned().is_none() {
            self.budget.announce(|news| news.depth = Some(depth));
            self.by_depth.push(size)?;
        }
        Ok(())
    }

    pub fn stopped(&mut self, limit: Limit) -> Stopped {
        self.raise_distance(self.lower_bound);
        Stopped {
            limit,
            none_within: self.fewest_moves.checked_sub(1),
            positions: Some(self.by_depth.iter().sum()).filter(|&positions| positions > 0),
            by_depth: self.by_depth.to_vec(),
            solution: self.incumbent.take().map(Box::new),
            at_least: self.lower_bound.0,
        }
    }
}
