//! Searches over pushes, where one agent moves tokens: a greedy one for any solution, and A* for the best.

use std::rc::Rc;

use itertools::Itertools;

use super::beam::{setup_for_incumbents, share_for_incumbents};
use super::prelude::*;
use crate::agent::{self, Move, Reading, Solver};
use crate::model::Solution;
use crate::search::Turn;

/// Reading the table and measuring the board take this much, and this much for each transition.
const SETUP: Threshold<Work> = Threshold { usual: 100_000, shrunk: 0 };
const SETUP_EACH_TRANSITION: Work = 100;
/// Where they apply, these searches solve far more than those over single moves, so they get most of the work: the greedy
/// search always, and A* where walks are free.
const GREEDY_SHARE: f64 = 1.0 / 32.0;
const FREE_WALKS_SHARE: f64 = 1.0 / 8.0;
/// Its heuristic knows nothing of walks, so where those count it is the slower search as often as not.
const COSTLY_WALKS_SHARE: f64 = 4.0;

fn read(task: &Task) -> Result<Rc<Reading>, Declined> {
    Reading::of(task.table, &task.start, task.model.board.as_ref()).map(Rc::new).ok_or(Declined::NoAgent)
}

pub struct Greedy;

impl Strategy for Greedy {
    fn name(&self) -> &'static str {
        "greedy pushes"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto()
    }

    fn setup(&self, task: &Task) -> Work {
        let own = task.budget.threshold(SETUP) + SETUP_EACH_TRANSITION * task.table.transitions.len() as Work;
        if task.query.is_any() { own } else { setup_for_incumbents(task) }
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let reading = read(task)?;
        let solver = agent::any(Rc::clone(&reading), task.level, task.budget)?;
        let share = GREEDY_SHARE * share_for_incumbents(task);
        Ok(Box::new(Pushing { name: self.name(), task, reading, solver, share, is_exact: false }))
    }
}

pub struct AStar;

impl Strategy for AStar {
    fn name(&self) -> &'static str {
        "astar pushes"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto() && query.max_moves().is_none()
    }

    fn setup(&self, task: &Task) -> Work {
        task.costs.analysis
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let reading = read(task)?;
        let solver = agent::best(Rc::clone(&reading), task.level, task.budget)?.ok_or(Declined::UnlikePushes)?;
        let are_walks_free = reading.costs.is_some_and(|costs| costs.walk == 0);
        let share = if are_walks_free && !task.query.is_any() { FREE_WALKS_SHARE } else { COSTLY_WALKS_SHARE };
        Ok(Box::new(Pushing { name: self.name(), task, reading, solver, share, is_exact: true }))
    }
}

struct Pushing<'t> {
    name: &'static str,
    task: &'t Task<'t>,
    reading: Rc<Reading>,
    solver: Box<dyn Solver + 't>,
    share: f64,
    is_exact: bool,
}

impl Pushing<'_> {
    /// The solution that makes these moves, up to the first goal on their way.
    fn solution(&self, moves: &[Move]) -> Result<Solution, Limit> {
        let task = self.task;
        at_width!(leanest, task, |view| {
            let path = self.reading.positions(&task.table.layout, &task.start, moves);
            let path = path.map(|codes| view.generator.pack(&codes));
            view.solution(&path.take_while_inclusive(|state| !view.generator.is_goal(state)).collect_vec())
        })
    }
}

impl Run for Pushing<'_> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::by_luck(self.solver.work(), self.share)
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let turn = self.solver.run(until);
        // The searches by depth bid what it takes to pass the bound on moves, so an early one would cost them their turns.
        if !self.task.compiled.has_equal_costs || matches!(turn, Ok(Turn::Found(_))) {
            known.raise_distance(self.solver.lower_bound());
        }
        Ok(match turn? {
            Turn::Found(moves) if self.is_exact => Step::Done(Outcome::Solved(self.solution(&moves)?)),
            Turn::Found(moves) => {
                let solution = self.solution(&moves)?;
                if self.task.query.max_moves().is_none_or(|most| solution.moves() as u64 <= most) {
                    known.offer(solution);
                }
                Step::Retired
            }
            Turn::Exhausted => Step::EXHAUSTED,
            Turn::Paused => Step::Paused,
        })
    }
}
