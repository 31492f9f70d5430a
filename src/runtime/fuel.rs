//! An allowance of work for one piece of analysis.
//!
//! It is counted in steps of a few nanoseconds, never by the clock, so that every run finds the same facts.

use std::cell::Cell;

use super::{Budget, Limit};

const POLL_EVERY: u64 = 1 << 18;

pub struct Fuel<'a> {
    left: Cell<u64>,
    fell_short: Cell<bool>,
    budget: Option<&'a Budget>,
}

impl<'a> Fuel<'a> {
    /// It also ends when the budget does. The caller learns of that by polling the budget afterwards.
    pub fn new(steps: u64, budget: &'a Budget) -> Self {
        Self { budget: Some(budget), ..Self::brief(steps) }
    }

    /// For work that is over before any limit could matter.
    pub fn brief(steps: u64) -> Self {
        Self { left: steps.into(), fell_short: false.into(), budget: None }
    }

    /// Takes steps from the fuel. `None`, with nothing taken, if there are too few: a cheaper job may still fit.
    pub fn spend(&self, steps: usize) -> Option<()> {
        let before = self.left.get();
        let is_stopped = || self.budget.is_some_and(|budget| budget.poll().is_err());
        let left = match before.checked_sub(steps as u64) {
            Some(left) if left / POLL_EVERY != before / POLL_EVERY && is_stopped() => {
                self.left.set(0);
                None
            }
            left => left,
        };
        self.fell_short.set(self.fell_short.get() || left.is_none());
        left.map(|left| self.left.set(left))
    }

    /// For fuel with no end of its own: the result, or the limit that cut the work short.
    pub fn or_limit<T>(&self, result: Option<T>) -> Result<T, Limit> {
        result.ok_or_else(|| self.budget.and_then(|budget| budget.poll().err()).unwrap_or(Limit::Cancelled))
    }

    /// Whether something was given up that more fuel might have finished.
    pub fn fell_short(&self) -> bool {
        self.fell_short.get()
    }
}
