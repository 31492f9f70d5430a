//! Explores by the coset sweep, where moves only carry pieces about: tiles, pancakes, twisty puzzles.

use super::prelude::*;
use crate::plan::explore::{Explorer, sweep_forecast};
use crate::sweep;
use crate::sweep::cosets::{self, Bounds, CosetSweep, Shape};
use crate::sweep::permutations::Permutations;
use crate::table::Code;

/// Its tables cost about as much as this many nodes.
const SETUP_NODES: Threshold<u64> = Threshold { usual: 1 << 12, shrunk: 1 };
/// Blocks of a few positions, so that a small space has many.
const SMALL_BLOCKS: Bounds = Bounds { block: 24, lane: 6, fewest: 1 };

pub struct Cosets;

impl Strategy for Cosets {
    fn name(&self) -> &'static str {
        "cosets"
    }

    fn serves(&self, query: &Query) -> bool {
        query.exploring().is_some()
    }

    fn setup(&self, task: &Task) -> Work {
        task.costs.hashed(task.budget.threshold(SETUP_NODES))
    }

    /// Choosing a shape can take longer than searching a deep, thin space.
    fn least_bid(&self, task: &Task, known: &Known) -> Work {
        sweep_forecast(0, task, known)
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        prepare(task, task.budget.threshold(Threshold { usual: Bounds::default(), shrunk: SMALL_BLOCKS }))
    }
}

pub fn prepare<'t>(task: &'t Task, bounds: Bounds) -> Prepared<'t> {
    let (budget, options) = (task.budget, task.query.exploring().expect("it serves only explorations"));
    Declined::Symmetry.unless(!options.symmetry)?;
    Declined::Blocks.unless(!task.table.layout.fields().iter().any(|field| field.may_be_covered()))?;
    let flow = task.compiled.flow(budget)?.ok_or(sweep::Declined::TooManyCases)?;
    let puzzle = Permutations::of(task.table, flow, &task.start, budget)?;
    if options.looks_back() {
        // A permutation that always applies is undone by making it again and again.
        let is_group = puzzle.moves.iter().all(|step| step.tests.is_empty());
        Declined::NoWayBack.unless(is_group || task.compiled.is_reversible(budget)?)?;
    }
    let (shape, nodes) = (Shape::of(&puzzle, bounds, task.level, budget)?, budget.threshold(SETUP_NODES));
    Declined::TooSmall.unless(shape.positions() >= 4 * nodes)?;
    Ok(once(
        "cosets",
        move |known| sweep_forecast(nodes, task, known),
        move |known| {
            // It takes two bits for each position, so do not make the tables if those cannot fit.
            budget.charge(shape.positions() / 4)?;
            let cosets = cosets::Cosets::new(&puzzle, shape, &task.table.layout, task.level, budget)?;
            at_width!(task, |view| {
                let generator = view.generator;
                let is_goal = |codes: &[Code]| generator.is_goal(&generator.pack(codes));
                let is_stuck = |codes: &[Code]| generator.is_stuck(&generator.pack(codes));
                let mut sweep = CosetSweep::new(&cosets, task.table.goal.as_ref(), &is_goal, &is_stuck)?;
                Explorer::new(task, true).finish(&mut sweep, task, known)
            })
        },
    ))
}
