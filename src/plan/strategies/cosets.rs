//! Explores, counts and solves by the coset sweep, where moves only carry pieces about: tiles, pancakes, twisty puzzles.

use foldhash::HashMap;

use super::prelude::*;
use crate::plan::outcomes::best_paths::{self, BestPaths};
use crate::plan::outcomes::explore::{Explorer, sweep_forecast};
use crate::plan::task::symmetry;
use crate::sweep;
use crate::sweep::cosets::{self, Bounds, CosetSweep, Depths, Shape};
use crate::sweep::permutations::Permutations;
use crate::table::Code;

/// Its tables cost about as much as this many nodes.
const SETUP_NODES: Threshold<u64> = Threshold { usual: 1 << 12, shrunk: 1 };
/// A search for solutions often ends long before the space does, so it gets this many times the nodes.
const PATIENCE: u64 = 16;
/// And it gets this much work for each position: what the tables take, or if it can go from both ends, a whole sweep.
const WORK_FOR_TABLES: f64 = 0.25;
const WORK_FOR_A_SWEEP: f64 = 3.0;
/// Blocks of a few positions, so that a small space has many.
const SMALL_BLOCKS: Bounds = Bounds { block: 24, lane: 6, fewest: 1 };

pub struct Cosets;

impl Strategy for Cosets {
    fn name(&self) -> &'static str {
        "cosets"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search() || query.exploring().is_some()
    }

    fn setup(&self, task: &Task) -> Work {
        task.costs.hashed(setup_nodes(task))
    }

    /// Choosing a shape can take longer than searching a deep, thin space.
    fn least_bid(&self, task: &Task, known: &Known) -> Work {
        sweep_forecast(0, task, known)
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        prepare(task, task.budget.threshold(Threshold { usual: Bounds::default(), shrunk: SMALL_BLOCKS }))
    }
}

fn setup_nodes(task: &Task) -> u64 {
    task.budget.threshold(SETUP_NODES) * if task.query.exploring().is_some() { 1 } else { PATIENCE }
}

pub fn prepare<'t>(task: &'t Task, bounds: Bounds) -> Prepared<'t> {
    let (budget, options) = (task.budget, task.query.exploring());
    Declined::Symmetry.unless(options.is_none_or(|options| !options.symmetry))?;
    Declined::UnequalCosts.unless(task.compiled.has_equal_costs || options.is_some())?;
    Declined::Blocks.unless(!task.table.layout.fields().iter().any(|field| field.may_be_covered()))?;
    let flow = task.compiled.flow(budget)?.ok_or(sweep::Declined::TooManyCases)?;
    let puzzle = Permutations::of(task.table, flow, &task.start, budget)?;
    if options.is_some_and(|options| options.looks_back()) {
        // A permutation that always applies is undone by making it again and again.
        let is_group = puzzle.moves.iter().all(|step| step.tests.is_empty());
        Declined::NoWayBack.unless(is_group || task.compiled.is_reversible(budget)?)?;
    }
    let (shape, nodes) = (Shape::of(&puzzle, bounds, task.level, budget)?, budget.threshold(SETUP_NODES));
    Declined::TooSmall.unless(shape.positions() >= 4 * nodes)?;
    let work_each = match options {
        Some(_) => 0.0,
        None if task.goal_candidates()?.is_some() => WORK_FOR_A_SWEEP,
        None => WORK_FOR_TABLES,
    };
    Ok(once(
        "cosets",
        move |known| sweep_forecast(setup_nodes(task), task, known).max((work_each * shape.positions() as f64) as Work),
        move |known| {
            // It takes two bits for each position, so do not make the tables if those cannot fit.
            budget.charge(shape.positions() / 4)?;
            let cosets = cosets::Cosets::new(&puzzle, shape, &task.table.layout, task.level, budget)?;
            at_width!(task, |view| {
                let generator = view.generator;
                let is_goal = |codes: &[Code]| generator.is_goal(&generator.pack(codes));
                let is_stuck = |codes: &[Code]| generator.is_stuck(&generator.pack(codes));
                let mut sweep = CosetSweep::new(&cosets, task.table.goal.as_ref(), &is_goal, &is_stuck)?;
                match options {
                    Some(_) => Explorer::new(task, true).finish(&mut sweep, task, known),
                    None => shortest_paths(&view, Depths::new(sweep), known),
                }
            })
        },
    ))
}

fn shortest_paths<S: Packed>(view: &View<S>, mut depths: Depths, known: &mut Known) -> Result<Step, Limit> {
    let (task, mut moves) = (view.task, 0);
    loop {
        if !depths.advance()? {
            return Ok(Step::EXHAUSTED);
        }
        if depths.has_goals() {
            break;
        }
        known.raise_moves(moves + 1);
        if task.query.max_moves() == Some(moves) {
            return Err(Limit::Moves);
        }
        moves += 1;
    }
    let (mut on_paths, mut charge) = (HashMap::default(), task.budget.no_charge());
    depths.best_paths(&mut |codes, depth| {
        on_paths.insert(view.generator.pack(codes), depth);
        charge.add((4 * size_of::<(S, u64)>() + size_of_val(view.start.words())) as u64)
    })?;
    drop(depths);
    let (space, best, move_cost) = (view.moves(), known.after(moves), known.after(1).0);
    let distance = |state: &S| on_paths.get(state).map(|&depth| (move_cost * u128::from(depth), depth));
    let orbits = symmetry::orbits_of_start(task)?;
    BestPaths { graph: &best_paths::graph(&space, &distance, best), distance: best, orbits: Some(&orbits) }.answer(view)
}
