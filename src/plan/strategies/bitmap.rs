//! Explores, counts and solves by the bitmap sweep, where positions can be numbered in about 35 bits.

use super::prelude::*;
use crate::analysis::Subgroup;
use crate::model::Metric;
use crate::plan::outcomes::best_paths::{self, BestPaths};
use crate::plan::outcomes::explore::{Explorer, sweep_forecast};
use crate::plan::task::symmetry;
use crate::runtime::Fuel;
use crate::search::Frontier;
use crate::successors::Generator;
use crate::sweep::bitmap::{Among, Counter, Flood, Sweep};
use crate::table::{Guard, Table};

/// Setting a sweep up costs about as much as this many nodes.
const SETUP_NODES: Threshold<u64> = Threshold { usual: 1 << 14, shrunk: 4 };
/// A space that has not ended after one node for this many bits is likely to fill the bitmap well enough.
const BITS_A_FIRST_NODE: u64 = 1 << 15;
/// A whole sweep moves about this many bits in the time of a node.
const BITS_A_NODE: u64 = 256;
/// A search for one solution often ends long before the space does, so it gets this many times the nodes.
const PATIENCE_FOR_ONE: u64 = 8;
/// The most goals that are listed one by one.
const MOST_GOALS: u64 = 1 << 16;
/// The most symmetries that classes are counted under: every order of seven things, and their mirror images.
const MOST_SYMMETRIES: Threshold<usize> = Threshold { usual: 10_080, shrunk: 48 };

pub struct Bitmap;

impl Strategy for Bitmap {
    fn name(&self) -> &'static str {
        "sweep"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search() || query.exploring().is_some()
    }

    fn setup(&self, task: &Task) -> Work {
        let patience = if task.query.is_auto() { PATIENCE_FOR_ONE } else { 1 };
        task.costs.hashed(patience * task.budget.threshold(SETUP_NODES)).max(task.costs.heuristic())
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        Declined::Chains.unless(task.table.metric == Metric::Step)?;
        let exploring = task.query.exploring();
        Declined::UnequalCosts.unless(task.compiled.has_equal_costs || exploring.is_some())?;
        let sweep = task.sweep()?;
        let group = exploring.filter(|options| options.symmetry).map(|_| listed_group(task)).transpose()?;
        let mut nodes = task.budget.threshold(SETUP_NODES) + sweep.bits() / BITS_A_FIRST_NODE;
        if task.query.is_auto() {
            nodes *= PATIENCE_FOR_ONE;
        }
        // Searches from both ends or with a heuristic meet so few positions that they may spend what a whole sweep does.
        if exploring.is_none() && task.fixed_length().is_none() && task.goal_candidates()?.is_some() {
            nodes = nodes.max(sweep.bits() / BITS_A_NODE);
        }
        Ok(once(
            "sweep",
            move |known| sweep_forecast(nodes, task, known),
            move |known| {
                if exploring.is_some() {
                    return explore(task, sweep, group.as_ref(), known);
                }
                at_width!(task, |view| match task.fixed_length() {
                    Some(length) => all_paths(&view, sweep, length, known),
                    None => shortest_paths(&view, sweep, known),
                })
            },
        ))
    }
}

/// It counts classes only under a group that is small enough to list, and that goes cell for cell.
fn listed_group(task: &Task) -> Result<Subgroup, Refusal> {
    let (group, most) = (symmetry::whole_group(task)?, task.budget.threshold(MOST_SYMMETRIES));
    Declined::Symmetry.unless(group.order() <= most.into())?;
    let listed = Fuel::unlimited(task.budget, |fuel| Some(group.listed(most, fuel)))?;
    Declined::Symmetry.unless(listed.elements().is_some() && listed.order() == group.order()).map(|()| listed)
}

fn explore(task: &Task, sweep: &Sweep, group: Option<&Subgroup>, known: &mut Known) -> Result<Step, Limit> {
    let mut explorer = Explorer::new(task, task.compiled.is_reversible(task.budget)?);
    explorer.symmetries = group.map(Subgroup::order);
    let others = group.and_then(Subgroup::elements).map_or(&[][..], |elements| &elements[1..]);
    let counter = Counter::of_classes(sweep, others, &task.table.layout, task.budget)?;
    explorer.finish(&mut Flood::new(sweep, &counter, task.budget)?, task, known)
}

/// Where every solution has the same length, every path to a goal is a best one, and no layer need be kept.
fn all_paths<S: Packed>(view: &View<S>, sweep: &Sweep, length: u64, known: &mut Known) -> Result<Step, Limit> {
    let (task, counter, distance) = (view.task, Counter::PLAIN, known.after(length));
    known.raise_moves(length);
    if !task.query.allows(length) {
        return Err(Limit::Moves);
    }
    let mut flood = Flood::new(sweep, &counter, task.budget)?;
    flood.finish()?;
    let (goals, orbits) = (flood.goals()?, symmetry::orbits_of_start(task)?);
    if goals.len() == 0 {
        return Ok(Step::EXHAUSTED);
    }
    // From the goals, all that was reached is winning, so a count need not sweep back first.
    if matches!(task.query, Query::Count)
        && task.model.ordered
        && goals.len() <= MOST_GOALS
        && let Some(backward) = toward_start(view)?
    {
        let goals = sweep.codes(&goals).map(|codes| view.generator.pack(&codes)).collect();
        let steps = backward.single_steps(task.budget);
        let graph = Among::space(&steps, sweep, &flood.seen);
        return BestPaths { graph: &graph, distance, orbits: Some(&orbits) }.count(view, goals);
    }
    flood.turn_back()?;
    flood.finish()?;
    let moves = view.moves();
    let graph = Among::space(&moves, sweep, &flood.seen);
    BestPaths { graph: &graph, distance, orbits: Some(&orbits) }.answer(view)
}

fn shortest_paths<S: Packed>(view: &View<S>, sweep: &Sweep, known: &mut Known) -> Result<Step, Limit> {
    let (task, counter) = (view.task, Counter::PLAIN);
    let (mut flood, mut earlier) = (Flood::new(sweep, &counter, task.budget)?, Vec::new());
    let goals = loop {
        let (goals, depth) = (flood.goals_in_layer()?, earlier.len() as u64);
        if goals.len() > 0 {
            break goals;
        }
        known.raise_moves(depth + 1);
        if task.query.max_moves() == Some(depth) {
            return Err(Limit::Moves);
        }
        let Some(layer) = flood.step()? else { return Ok(Step::EXHAUSTED) };
        earlier.push(layer);
    };
    let layers = sweep.best_paths(earlier, goals, task.budget)?;
    let distances: Vec<_> = (0..layers.len() as u64).map(|depth| known.after(depth)).collect();
    let distance = |state: &S| sweep.layer_of(&layers, state.words()).map(|depth| distances[depth]);
    let (moves, best, orbits) = (view.moves(), distances[layers.len() - 1], symmetry::orbits_of_start(task)?);
    BestPaths { graph: &best_paths::graph(&moves, &distance, best), distance: best, orbits: Some(&orbits) }.answer(view)
}

/// The generator whose moves run backward, and whose only goal is the start.
fn toward_start<S: Packed>(view: &View<S>) -> Result<Option<Generator<S>>, Limit> {
    let (task, layout) = (view.task, &view.task.table.layout);
    let Some(backward) = view.generators.backward(task.budget)? else { return Ok(None) };
    let mut start = Guard::default();
    for (cell, &code) in layout.cells().zip(&task.start) {
        start.require(cell, code, layout).expect("each cell is required once");
    }
    Generator::new(Table { goal: Some(start), ..backward.table().clone() }.into(), task.budget).map(Some)
}
