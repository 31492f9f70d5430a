//! `--search dfs` and `--search bfs`; and depth-first search for `auto`, where it may be lucky.
//!
//! Where every solution has the same length, any is a best one, and depth-first search is the one that is sure to end.
//! Elsewhere its solutions can be very long, so it runs only if there is no heuristic to guide a beam.

use super::incumbents;
use super::prelude::*;
use crate::search::{Order, Pruned, Textbook, Turn};

/// Depth-first search settles a small puzzle of fixed length in this many nodes, in about a quarter of a millisecond.
const FIRST_TRY: Threshold<u64> = Threshold { usual: 1 << 12, shrunk: 2 };
/// After that, beams are the luckier.
const SHARE_BESIDE_BEAMS: f64 = 4.0;

pub struct DepthFirst;

impl Strategy for DepthFirst {
    fn name(&self) -> &'static str {
        "dfs"
    }

    fn serves(&self, query: &Query) -> bool {
        matches!(query.search(), Some(Search::Auto | Search::Dfs))
    }

    fn setup(&self, task: &Task) -> Work {
        if task.query.is_textbook() || task.fixed_length().is_some() {
            0
        } else {
            incumbents::setup_for_incumbents(task)
        }
    }

    fn least_bid(&self, task: &Task, known: &Known) -> Work {
        incumbents::least_bid(task, known)
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        if task.query.is_auto() && task.fixed_length().is_none() {
            Declined::HasHeuristic.unless(task.guiding_heuristic()?.is_none())?;
        }
        at_width!(leanest, task, |view| Searching::boxed(view, Order::DepthFirst))
    }
}

pub struct BreadthFirst;

impl Strategy for BreadthFirst {
    fn name(&self) -> &'static str {
        "textbook bfs"
    }

    fn serves(&self, query: &Query) -> bool {
        query.search() == Some(Search::Bfs)
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        at_width!(leanest, task, |view| Searching::boxed(view, Order::BreadthFirst))
    }
}

/// The work of depth-first search before any beam is tried, where every solution has this length.
pub fn first_try(task: &Task, length: u64) -> Work {
    task.costs.hashed(task.budget.threshold(FIRST_TRY)).min(task.costs.analysis) + task.costs.hashed(length)
}

struct Searching<'t, S: Packed> {
    view: View<'t, S>,
    order: Order,
    search: Textbook<'t, S>,
}

impl<'t, S: Packed> Searching<'t, S> {
    fn boxed(view: View<'t, S>, order: Order) -> Prepared<'t> {
        let task = view.task;
        let allows_all = |&most: &u64| task.query.is_auto() && task.fixed_length().is_some_and(|length| length <= most);
        let max_moves = task.query.max_moves().filter(|most| !allows_all(most));
        let mut search = Textbook::new(order, &view.moves(), view.start(), max_moves, task.budget)?;
        (search.tracer, search.prefer) = (view.tracer(), view.preference());
        Ok(Box::new(Self { view, order, search }))
    }
}

impl<S: Packed> Run for Searching<'_, S> {
    fn name(&self) -> &'static str {
        if self.order == Order::DepthFirst { "dfs" } else { "bfs" }
    }

    fn forecast(&self, known: &Known) -> Forecast {
        let task = self.view.task;
        let next = task.costs.hashed(self.search.expanded() + 1);
        match task.fixed_length() {
            _ if task.query.is_textbook() => Forecast::sure(next),
            Some(length) if next < first_try(task, length) => Forecast::sure(next),
            Some(_) => Forecast::by_luck(next, SHARE_BESIDE_BEAMS),
            None => incumbents::forecast(task, known, next, incumbents::share_for_incumbents(task)),
        }
    }

    fn step(&mut self, mut until: Work, known: &mut Known) -> Result<Step, Limit> {
        let (task, moves) = (self.view.task, self.view.moves());
        if task.query.is_auto()
            && let Some(length) = task.fixed_length()
        {
            known.raise_moves(length);
            let first_try = first_try(task, length);
            if task.costs.hashed(self.search.expanded() + 1) < first_try {
                until = first_try;
            }
        }
        let nodes = until / task.costs.hashed_node;
        let turn = match task.analyses.pagodas.get() {
            Some(pagodas) => {
                let is_alive = |next: &S| !self.view.generator.laid_out(next, |words| pagodas.is_dead(words));
                self.search.run(&Pruned { space: &moves, keeps: is_alive }, nodes)
            }
            None => self.search.run(&moves, nodes),
        };
        known.raise_moves(self.search.fewest_moves());
        known.note_open_list(self.search.largest_open);
        Ok(match turn? {
            Turn::Paused => Step::Paused,
            Turn::Exhausted => Step::EXHAUSTED,
            Turn::Found(path) if task.query.is_textbook() || task.fixed_length().is_some() => {
                known.raise_moves(task.fixed_length().unwrap_or(0));
                Step::Done(Outcome::Solved(self.view.solution(&path)?))
            }
            Turn::Found(path) => {
                incumbents::offer(&self.view, path, self.search.expanded(), known)?;
                Step::Retired
            }
        })
    }
}
