//! What the strategies share that find solutions and prove nothing of them: when they get turns, and what becomes of a
//! path that they find.

use super::prelude::*;
use crate::analysis::{Orbits, Quotient};
use crate::model::Solution;
use crate::plan::task::symmetry;
use crate::search;
use crate::table::{Guard, Transition};

/// A search for the best solution gives one part in this many to finding others.
const INCUMBENT_SHARE: f64 = 16.0;
/// It begins to after a fiftieth of a second; or, if no limit is near, after a quarter of a second.
const DELAYS: Threshold<(Work, Work)> = Threshold { usual: (20_000_000, 250_000_000), shrunk: (0, 0) };
/// Exact searches that have come this deep with so few nodes for each move cannot be beaten by much, since a solution
/// takes a node for each move.
const DEEP: u64 = 64;
const FEW_NODES_A_MOVE: u64 = 8;
/// Shortening looks at the path, at one position for so many that the search expanded, and at as many as this work buys.
const SEARCHED_FOR_EACH_NEAR: u64 = 8;
const SPARE_WORK: Work = 1_000_000;

/// When such a strategy is first worth its while, if it takes so much to set up.
pub fn delayed(task: &Task, setup: Work) -> Work {
    if task.query.is_any() { setup } else { setup.max(delay(task)) }
}

/// Where the best solution is wanted, another is only shown if the search is stopped. So it can wait until a part of
/// what the limits allow is spent. A repeatable task may end with such a solution, which must not depend on the limits.
fn delay(task: &Task) -> Work {
    let ((least, most), limits) = (task.budget.threshold(DELAYS), task.budget.limits());
    if task.is_repeatable() {
        return least;
    }
    let by_time = limits.time.map_or(f64::INFINITY, |time| time.as_nanos() as f64);
    let by_nodes = limits.nodes.map_or(f64::INFINITY, |nodes| nodes as f64 * task.costs.exchange_node as f64);
    ((by_time.min(by_nodes) / INCUMBENT_SHARE) as Work).clamp(least, most)
}

/// The same for one that may as well wait: breadth-first search has had time to profit from the analyses by then, and
/// its solution is the better.
pub fn setup_for_incumbents(task: &Task) -> Work {
    delayed(task, 2 * task.costs.heuristic())
}

/// Whether every move always applies, as a twist does. The goal then says little of the way to it, and the methods for
/// groups should go first.
pub fn moves_always_apply(task: &Task) -> bool {
    let always_applies = |transition: &Transition| {
        transition.guard == Guard::default() && transition.calls.is_empty() && transition.residue.is_empty()
    };
    task.table.transitions.iter().all(always_applies)
}

pub fn share_for_incumbents(task: &Task) -> f64 {
    if task.query.is_any() { 1.0 } else { INCUMBENT_SHARE }
}

/// The least that such a strategy bids: everything, for as long as the exact searches go nearly straight on.
pub fn least_bid(task: &Task, known: &Known) -> Work {
    let depth = known.fewest_moves();
    let is_narrow = depth >= DEEP && task.budget.expanded() <= depth.saturating_mul(FEW_NODES_A_MOVE);
    if is_narrow && task.fixed_length().is_none() { Work::MAX / 2 } else { 0 }
}

pub fn forecast(task: &Task, known: &Known, next: Work, share: f64) -> Forecast {
    match least_bid(task, known) {
        0 => Forecast::by_luck(next, share),
        bid => Forecast { next, news: bid, share: f64::INFINITY },
    }
}

/// Offers a solution if it is within the bound on moves.
pub fn offer_solution(task: &Task, solution: Solution, known: &mut Known) {
    if task.query.allows(solution.moves() as u64) {
        known.offer(solution);
    }
}

/// Shortens a path that took so many nodes to find, and offers it if it is within the bound.
pub fn offer<S: Packed>(view: &View<S>, path: Vec<S>, nodes: u64, known: &mut Known) -> Result<(), Limit> {
    offer_classes(view, None, path, nodes, known)
}

/// The same for a path through classes.
pub fn offer_classes<S: Packed>(
    view: &View<S>,
    orbits: Option<&Orbits<S>>,
    mut path: Vec<S>,
    nodes: u64,
    known: &mut Known,
) -> Result<(), Limit> {
    let (task, classes) = (view.task, Quotient::new(view.moves(), orbits));
    let near = nodes / SEARCHED_FOR_EACH_NEAR + SPARE_WORK / task.costs.astar_node;
    let (max_moves, positions) = (task.query.max_moves(), path.len() + near as usize);
    let shortened = search::shorten(&classes, &mut path, max_moves, positions, task.budget);
    if task.query.allows(path.len() as u64 - 1) && task.budget.poisoned().is_none() {
        known.offer(symmetry::solution(view, orbits, path)?);
    }
    shortened
}
