//! Ever wider beams, which find solutions that nothing proves best.
//!
//! They follow a guide; or, where every solution has the same length, the number of moves on offer. They end the
//! search if any solution will do, and otherwise give a search that is stopped something to show.

use std::cell::RefCell;

use super::incumbents::{self, setup_for_incumbents, share_for_incumbents};
use super::prelude::*;
use super::{astar, textbook};
use crate::analysis::{Orbits, Quotient};
use crate::guidance::Guide;
use crate::heuristic::Heuristic;
use crate::model::AtGoal;
use crate::plan::task::symmetry;
use crate::search::{self, Pruned, Space, Turn};
use crate::successors::Generator;

/// Each beam is this many times as wide as the one before.
const WIDENING: usize = 4;
/// The first guided beam is as wide as gives each layer this much work, within these bounds. A narrower one is seldom
/// quicker, since it wanders.
const FIRST_LAYER: Work = 32_000;
const FIRST_WIDTHS: Threshold<(Work, Work)> = Threshold { usual: (16, 96), shrunk: (2, 2) };
/// They widen to this even if they come no nearer.
const PATIENT_WIDTH: usize = 1 << 12;

pub struct Beam;

impl Strategy for Beam {
    fn name(&self) -> &'static str {
        "beam"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto()
    }

    fn setup(&self, task: &Task) -> Work {
        match task.fixed_length() {
            Some(length) => textbook::first_try(task, length),
            // It goes before the proof, A* and IDA*, each of which would take as long as the first beam does.
            None if task.query.is_any() && !incumbents::moves_always_apply(task) => task.costs.analysis / 2,
            None => setup_for_incumbents(task),
        }
    }

    fn least_bid(&self, task: &Task, known: &Known) -> Work {
        if task.fixed_length().is_some() {
            return 0;
        }
        // The first beam makes a layer for each move of a solution, and cannot be paused.
        let first_beam = task.costs.hashed(known.fewest_moves().saturating_mul(first_width(task) as u64));
        incumbents::least_bid(task, known).max((first_beam as f64 * share_for_incumbents(task)) as Work)
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        if let Some(length) = task.fixed_length() {
            return at_width!(task, |view| Ok(Box::new(ByMobility { view, length, beams: 0, spent: 0 })));
        }
        let guide = task.guide()?;
        Declined::NoHeuristic.unless(!guide.is_flat())?;
        let wait = if let Guide::Heuristic(heuristic, ..) = guide { straight_walk(task, heuristic) } else { 0 };
        let width = first_width(task);
        at_width!(task, |view| {
            let (pruned, orbits) = (view.without_dead_ends()?, symmetry::sorted_parts(&view)?);
            Ok(Box::new(Guided { view, guide, pruned, orbits, width, wait, nearest: [i64::MAX; 2], spent: 0 }))
        })
    }
}

fn first_width(task: &Task) -> usize {
    let (least, most) = task.budget.threshold(FIRST_WIDTHS);
    (FIRST_LAYER / task.costs.hashed_node).clamp(least, most) as usize
}

/// What A* takes if the heuristic is exact, which is far less than a beam does.
fn straight_walk(task: &Task, heuristic: &Heuristic) -> Work {
    let (_, moves) = heuristic.distance(&task.table.layout.packed(&task.start)).unwrap_or_default();
    astar::straight_nodes(moves).saturating_mul(task.costs.astar_node)
}

/// Runs one beam, and adds its work to `spent`.
fn run<S: Packed>(
    beam: search::Beam<S>,
    space: &dyn Space<State = S>,
    start: S,
    task: &Task,
    spent: &mut Work,
) -> Result<(Turn<Vec<S>>, i64), Limit> {
    let before = task.budget.expanded();
    if space.is_goal(&start) {
        return Ok((Turn::Found(vec![start]), 0));
    }
    let ending = beam.run(space, start, task.budget);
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
        if !self.view.task.query.allows(self.length) {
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
        Ok(match run(beam, &space, self.view.start(), self.view.task, &mut self.spent)?.0 {
            Turn::Found(path) => Step::Done(Outcome::Solved(self.view.solution(&path)?)),
            Turn::Exhausted => Step::EXHAUSTED,
            Turn::Paused => Step::Paused,
        })
    }
}

/// Beams that follow a guide, for as long as they come nearer to a goal or find shorter solutions.
struct Guided<'t, S: Packed> {
    view: View<'t, S>,
    guide: Guide<'t>,
    pruned: Option<Generator<S>>,
    orbits: Option<Orbits<S>>,
    width: usize,
    /// The first beam bids this.
    wait: Work,
    /// The best result up to two beams ago, and up to the last: a score, or far below any score the moves of a solution.
    nearest: [i64; 2],
    spent: Work,
}

impl<S: Packed> Run for Guided<'_, S> {
    fn name(&self) -> &'static str {
        "beam"
    }

    fn forecast(&self, known: &Known) -> Forecast {
        let task = self.view.task;
        let next = if self.spent == 0 { self.wait } else { self.spent.saturating_mul(WIDENING as Work) };
        incumbents::forecast(task, known, next, share_for_incumbents(task))
    }

    fn step(&mut self, _: Work, known: &mut Known) -> Result<Step, Limit> {
        let task = self.view.task;
        let moves = self.pruned.as_ref().unwrap_or(self.view.generator).moves(AtGoal::Stop, task.budget);
        let space = Quotient::new(moves, self.orbits.as_ref());
        let score = |state: &S| self.guide.score(state.words()).map(|score| score.try_into().unwrap_or(i64::MAX));
        // A beam that goes nowhere must give up long before a generous bound, so the bound is tested afterwards.
        let beam = search::Beam { width: self.width, max_moves: None, score: &score };
        let result = match run(beam, &space, space.class(&self.view.start), task, &mut self.spent)? {
            (Turn::Found(path), _) => {
                let (moves, nodes) = (path.len() - 1, self.spent / task.costs.hashed_node);
                incumbents::offer_classes(&self.view, self.orbits.as_ref(), path, nodes, known)?;
                i64::MIN + moves as i64
            }
            (Turn::Exhausted, _) => return Ok(Step::Retired),
            (Turn::Paused, score) => score,
        };
        if result >= self.nearest[0] && self.width >= PATIENT_WIDTH {
            return Ok(Step::Retired);
        }
        self.nearest = [self.nearest[1], result.min(self.nearest[1])];
        self.width *= WIDENING;
        Ok(Step::Paused)
    }
}
