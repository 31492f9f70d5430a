//! Hands solutions to the caller one at a time, whichever method finds them.

use std::ops::ControlFlow;

use crate::model::Solution;
use crate::plan::scheduler::strategy::{Outcome, Step};
use crate::runtime::{Budget, Limit};

/// Takes a solution, and says whether to go on.
pub type Each<'a> = &'a dyn Fn(&Solution) -> ControlFlow<()>;

/// Once it has begun, any limit ends the question: another strategy would hand over the same solutions again.
pub struct Listing<'a> {
    each: Each<'a>,
    budget: &'a Budget,
    listed: u64,
}

impl<'a> Listing<'a> {
    pub fn new(each: Each<'a>, budget: &'a Budget) -> Self {
        Self { each, budget, listed: 0 }
    }

    pub fn add(&mut self, solution: impl FnOnce() -> Result<Solution, Limit>) -> ControlFlow<()> {
        self.listed += 1;
        match self.budget.poisoned().map_or_else(solution, Err) {
            Ok(solution) => (self.each)(&solution),
            Err(limit) => {
                self.budget.poison(limit);
                ControlFlow::Break(())
            }
        }
    }

    /// Its outcome, given how the search for solutions ended.
    pub fn end(self, searched: Result<(), Limit>) -> Result<Step, Limit> {
        match self.budget.poisoned().map_or(searched, Err) {
            Ok(()) if self.listed == 0 => Ok(Step::EXHAUSTED),
            Ok(()) => Ok(Step::Done(Outcome::Listed(self.listed))),
            Err(limit) => {
                if self.listed > 0 {
                    self.budget.poison(limit);
                }
                Err(limit)
            }
        }
    }
}
