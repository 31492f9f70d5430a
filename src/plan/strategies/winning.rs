//! The fewest moves where no position can recur but solutions differ in length, as when a chain of jumps is one move.
//!
//! A sweep of single steps finds the positions that can still be won, which are few, and breadth-first search keeps to
//! their classes. Without a potential, moves can usually be undone and nearly every position is winning.

use super::breadth;
use super::prelude::*;
use crate::analysis::Quotient;
use crate::plan::task::symmetry;
use crate::search::Frontier;
use crate::sweep::bitmap::{Among, Counter, Flood, Sweep};

pub struct Winning;

impl Strategy for Winning {
    fn name(&self) -> &'static str {
        "winning sweep"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search()
    }

    /// Its solution need not be the first in instance order, so it goes before every run whose turns can vary.
    fn setup(&self, task: &Task) -> Work {
        task.costs.analysis
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        Declined::FixedLength.unless(task.fixed_length().is_none())?;
        Declined::UnequalCosts.unless(task.compiled.has_equal_costs || task.query.is_any())?;
        Declined::MayRecur.unless(task.compiled.potential(task.budget).is_some())?;
        let sweep = task.sweep()?;
        Ok(once("sweep", |_| task.costs.analysis, move |known| at_width!(task, |view| search(&view, sweep, known))))
    }
}

fn search<S: Packed>(view: &View<S>, sweep: &Sweep, known: &mut Known) -> Result<Step, Limit> {
    let (task, budget, counter) = (view.task, view.task.budget, Counter::PLAIN);
    let mut flood = Flood::new(sweep, &counter, budget)?;
    flood.finish()?;
    if flood.goals()?.len() == 0 {
        return Ok(Step::EXHAUSTED);
    }
    flood.turn_back()?;
    flood.finish()?;
    let (moves, orbits) = (view.moves(), symmetry::orbits_of_start(task)?);
    let among = || Among::space(&moves, sweep, &flood.seen);
    let classes = Quotient::new(among(), Some(&orbits));
    let (mut search, mut meter) = (breadth::from_start(view, &classes)?, budget.meter());
    while !search.is_solved() {
        if search.width() == 0 {
            return Ok(Step::EXHAUSTED);
        }
        known.raise_moves(search.depth() + 1);
        if task.query.max_moves() == Some(search.depth()) {
            return Err(Limit::Moves);
        }
        search.advance(&classes, &classes, &mut meter)?;
    }
    drop(meter);
    breadth::conclude(view, &search, &among(), Some(&orbits), None, known)
}
