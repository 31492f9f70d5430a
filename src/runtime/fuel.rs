//! An allowance of work for one piece of analysis.
//!
//! It is counted in steps of a few nanoseconds, never by the clock, so that every run finds the same facts.

use std::cell::Cell;

use super::{Budget, Limit};

const POLL_EVERY: u64 = 1 << 18;
/// Small amounts of memory are charged together.
const CHARGE_EVERY: usize = 1 << 16;

pub struct Fuel<'a> {
    left: Cell<u64>,
    fell_short: Cell<bool>,
    limit: Cell<Option<Limit>>,
    uncharged: Cell<usize>,
    charged: Cell<u64>,
    budget: &'a Budget,
}

impl<'a> Fuel<'a> {
    /// It also ends when the budget does.
    pub fn new(steps: u64, budget: &'a Budget) -> Self {
        let (fell_short, limit, uncharged, charged) = Default::default();
        Self { left: steps.into(), fell_short, limit, uncharged, charged, budget }
    }

    /// Runs work that only the budget may stop.
    pub fn unlimited<T>(budget: &'a Budget, work: impl FnOnce(&Self) -> Option<T>) -> Result<T, Limit> {
        let fuel = Self::new(u64::MAX, budget);
        let result = work(&fuel);
        fuel.limit()?;
        result.ok_or(Limit::Memory)
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Takes steps from the fuel. `None`, with nothing taken, if there are too few: a cheaper job may still fit.
    #[inline]
    pub fn spend(&self, steps: usize) -> Option<()> {
        let before = self.left.get();
        let Some(left) = before.checked_sub(steps as u64) else {
            self.fell_short.set(true);
            return None;
        };
        self.left.set(left);
        if left / POLL_EVERY != before / POLL_EVERY {
            self.unless_stopped(self.budget.poll())?;
        }
        Some(())
    }

    /// Sets memory aside for as long as the fuel lives.
    pub fn hold(&self, bytes: usize) -> Option<()> {
        self.uncharged.set(self.uncharged.get().saturating_add(bytes));
        if self.uncharged.get() >= CHARGE_EVERY {
            let bytes = self.uncharged.take() as u64;
            self.unless_stopped(self.budget.take_memory(bytes))?;
            self.charged.set(self.charged.get() + bytes);
        }
        Some(())
    }

    /// The result of work that ran on the budget itself. A limit ends the fuel.
    pub fn unless_stopped<T>(&self, result: Result<T, Limit>) -> Option<T> {
        if let Err(limit) = result {
            self.left.set(0);
            self.fell_short.set(true);
            self.limit.set(self.limit.get().or(Some(limit)));
        }
        result.ok()
    }

    /// The limit that ended it, if one did.
    pub fn limit(&self) -> Result<(), Limit> {
        self.limit.get().map_or(Ok(()), Err)
    }

    /// Whether something was given up that more fuel might have finished.
    pub fn fell_short(&self) -> bool {
        self.fell_short.get()
    }
}

impl Drop for Fuel<'_> {
    fn drop(&mut self) {
        if self.charged.get() > 0 {
            self.budget.return_memory(self.charged.get());
        }
    }
}
