//! Ever wider beams, which find solutions that nothing proves best.
//!
//! They follow the heuristic; or, where every solution has the same length, the number of moves on offer. They end the
//! search if any solution will do, and otherwise give a search that is stopped something to show.

use std::cell::RefCell;

use super::prelude::*;
use super::textbook;
use crate::heuristic::Heuristic;
use crate::search::{self, Pruned, Space, Turn};
use crate::successors::Generator;

/// Each beam is this many times as wide as the one before.
const WIDENING: usize = 4;
/// Guided beams start at the first width, and widen to the second even if they come no nearer.
const GUIDED_WIDTHS: (usize, usize) = (16, 1 << 12);
/// A search for the best solution gives one part in this many to finding others, after about a fiftieth of a second.
const INCUMBENT_SHARE: f64 = 16.0;
const INCUMBENT_DELAY: Threshold<Work> = Threshold { usual: 20_000_000, shrunk: 0 };
/// Shortening looks at this many positions for each move at least, which takes in the neighbours of a winding path.
const NEAR_EACH_MOVE: usize = 6;

/// When a strategy that proves nothing is first worth its while.
pub fn setup_for_incumbents(task: &Task) -> Work {
    let delay = if task.query.is_any() { 0 } else { task.budget.threshold(INCUMBENT_DELAY) };
    // Breadth-first search has had time to profit from the analyses by then, and its solution is the better.
    (2 * task.costs.heuristic()).max(delay)
}

pub fn share_for_incumbents(task: &Task) -> f64 {
    if task.query.is_any() { 1.0 } else { INCUMBENT_SHARE }
}

/// Shortens a solution, and offers it if it is within the bound. The more `nodes` it took, the harder it tries.
pub fn offer<S: Packed>(view: &View<S>, mut path: Vec<S>, nodes: u64, known: &mut Known) -> Result<(), Limit> {
    let (max_moves, positions) = (view.task.query.max_moves(), NEAR_EACH_MOVE * path.len() + nodes as usize / 2);
    let shortened = search::shorten(&view.moves(), &mut path, max_moves, positions, view.task.budget);
    if max_moves.is_none_or(|most| path.len() as u64 - 1 <= most) && view.task.budget.poisoned().is_none() {
        known.offer(view.solution(&path)?);
    }
    shortened
}

/// The heuristic that a beam follows, if there is one.
pub fn guide<'t>(task: &'t Task) -> Result<Option<&'t Heuristic>, Limit> {
    Ok(task.heuristics()?.map(|heuristics| heuristics.first()).filter(|heuristic| heuristic.mean() > 0.0))
}

pub struct Beam;

impl Strategy for Beam {
    fn name(&self) -> &'static str {
        "beam"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto()
    }

    fn setup(&self, task: &Task) -> Work {
        task.fixed_length().map_or_else(|| setup_for_incumbents(task), |length| textbook::first_try(task, length))
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        if let Some(length) = task.fixed_length() {
            return at_width!(task, |view| Ok(Box::new(ByMobility { view, length, beams: 0, spent: 0 })));
        }
        let heuristic = guide(task)?.ok_or(Declined::NoHeuristic)?;
        at_width!(task, |view| {
            let (pruned, nearest) = (view.without_dead_ends()?, [i64::MAX; 2]);
            Ok(Box::new(Guided { view, heuristic, pruned, width: GUIDED_WIDTHS.0, nearest, spent: 0 }))
        })
    }
}

/// Runs one beam, and adds its work to `spent`.
fn run<S: Packed>(
    beam: search::Beam<S>,
    space: &dyn Space<State = S>,
    view: &View<S>,
    spent: &mut Work,
) -> Result<(Turn<Vec<S>>, i64), Limit> {
    let (task, before) = (view.task, view.task.budget.expanded());
    if space.is_goal(&view.start) {
        return Ok((Turn::Found(vec![view.start()]), 0));
    }
    let ending = beam.run(space, view.start(), task.budget);
    *spent += task.costs.hashed(1 + task.budget.expanded() - before);
    ending
}

/// Beams that keep the positions with the most moves, which keeps a board compact, in turns with narrower ones that
/// keep those with the fewest, which deals with a corner before it is cut off. Each is a bad rule in some puzzles.
struct ByMobility<'t, S: Packed> {
    view: View<'t, S>,
    length: u64,
    beams: u32,
    spent: Work,
}

impl<S: Packed> Run for ByMobility<'_, S> {
    fn name(&self) -> &'static str {
        "beam"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::by_luck(self.spent, 1.0)
    }

    fn step(&mut self, _: Work, known: &mut Known) -> Result<Step, Limit> {
        known.raise_moves(self.length);
        if self.view.task.query.max_moves().is_some_and(|most| most < self.length) {
            return Err(Limit::Moves);
        }
        let keeps_most = self.beams.is_multiple_of(2);
        let width = WIDENING.saturating_pow(self.beams / 2 + u32::from(keeps_most));
        self.beams += 1;
        let (moves, pagodas) = (self.view.moves(), self.view.task.analyses.pagodas.get());
        let is_alive = |next: &S| pagodas.is_none_or(|pagodas| !pagodas.is_dead(next.words()));
        let (space, children) = (Pruned { space: &moves, keeps: is_alive }, RefCell::new(Vec::new()));
        let score = |state: &S| {
            let mut children = children.borrow_mut();
            children.clear();
            space.children(state, &mut children);
            let mobility = Some(children.len() as i64).filter(|&moves| moves > 0)?;
            Some(if keeps_most { -mobility } else { mobility })
        };
        let beam = search::Beam { width, max_moves: Some(self.length), score: &score };
        Ok(match run(beam, &space, &self.view, &mut self.spent)?.0 {
            Turn::Found(path) => Step::Done(Outcome::Solved(self.view.solution(&path)?)),
            Turn::Exhausted => Step::EXHAUSTED,
            Turn::Paused => Step::Paused,
        })
    }
}

/// Beams that follow a heuristic, for as long as they come nearer to a goal or find shorter solutions.
struct Guided<'t, S: Packed> {
    view: View<'t, S>,
    heuristic: &'t Heuristic,
    pruned: Option<Generator<S>>,
    width: usize,
    /// The best result up to two beams ago, and up to the last: a score, or far below any score the moves of a solution.
    nearest: [i64; 2],
    spent: Work,
}

impl<S: Packed> Run for Guided<'_, S> {
    fn name(&self) -> &'static str {
        "beam"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::by_luck(self.spent.saturating_mul(WIDENING as Work), share_for_incumbents(self.view.task))
    }

    fn step(&mut self, _: Work, known: &mut Known) -> Result<Step, Limit> {
        let task = self.view.task;
        let space = self.pruned.as_ref().unwrap_or(self.view.generator).moves(crate::model::AtGoal::Stop, task.budget);
        let score = |state: &S| self.heuristic.guess(state.words()).map(i64::from);
        // A beam that goes nowhere must give up long before a generous bound, so the bound is tested afterwards.
        let beam = search::Beam { width: self.width, max_moves: None, score: &score };
        let result = match run(beam, &space, &self.view, &mut self.spent)? {
            (Turn::Found(path), _) => {
                let moves = path.len() - 1;
                offer(&self.view, path, self.spent / task.costs.hashed_node / 4, known)?;
                i64::MIN + moves as i64
            }
            (Turn::Exhausted, _) => return Ok(Step::Retired),
            (Turn::Paused, score) => score,
        };
        if result >= self.nearest[0] && self.width >= GUIDED_WIDTHS.1 {
            return Ok(Step::Retired);
        }
        self.nearest = [self.nearest[1], result.min(self.nearest[1])];
        self.width *= WIDENING;
        Ok(Step::Paused)
    }
}
