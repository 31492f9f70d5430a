//! Searches over pushes, where one agent moves tokens: a greedy one for any solution, and A* for the best.

use std::rc::Rc;

use super::incumbents::{offer_solution, setup_for_incumbents};
use super::prelude::*;
use crate::agent::{self, Move, Reading, Solver};
use crate::model::Solution;
use crate::search::Turn;

/// Reading the table and measuring the board take this much, and this much for each transition.
const SETUP: Threshold<Work> = Threshold { usual: 100_000, shrunk: 0 };
const SETUP_EACH_TRANSITION: Work = 100;
/// Where they apply, these searches solve far more than those over single moves, so they get most of the work: the greedy
/// search always, and A* where walks are free.
const GREEDY_SHARE: f64 = 1.0 / 128.0;
const FREE_WALKS_SHARE: f64 = 1.0 / 8.0;
/// Where the best solution is wanted, the shares of finding another to show meanwhile, and of shortening that.
const INCUMBENT_SHARE: f64 = 0.5;
const SHORTENING_SHARE: f64 = 8.0;
/// Where walks count, A* is ahead only if the tokens are far apart. Its share is this over the cells for each token.
const COSTLY_WALKS_SHARE: f64 = 24.0;
/// It gets no less than one part in this many, and just that where any solution will do.
const LEAST_SHARE: f64 = 4.0;
/// Where any solution will do, it is first shortened for this much work a move, and a quarter of what it took to find.
const SHORTENING_EACH_MOVE: Work = 15_000;

fn read(task: &Task) -> Result<Rc<Reading>, Refusal> {
    Ok(Rc::new(Reading::of(task.table, &task.start, task.model, task.budget)?.ok_or(Declined::NoAgent)?))
}

/// The solution that makes these moves, up to the first goal on their way.
fn solution(task: &Task, reading: &Reading, moves: &[Move]) -> Result<Solution, Limit> {
    task.solution(&mut reading.positions(&task.table.layout, &task.start, moves))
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
        let solver = agent::any(Rc::clone(&reading), task.level, task.budget);
        Ok(Box::new(Seeking { task, reading, solver, is_shortening: false }))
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
        let share = match reading.costs {
            _ if task.query.is_any() => LEAST_SHARE,
            Some(costs) if costs.walk == 0 => FREE_WALKS_SHARE,
            _ => (COSTLY_WALKS_SHARE / reading.cells_a_token()).clamp(FREE_WALKS_SHARE, LEAST_SHARE),
        };
        Ok(Box::new(Proving { task, reading, solver, share }))
    }
}

/// Finds a solution, and then shortens it.
struct Seeking<'t> {
    task: &'t Task<'t>,
    reading: Rc<Reading>,
    solver: Box<dyn Solver + 't>,
    is_shortening: bool,
}

impl Seeking<'_> {
    fn offer(&self, moves: &[Move], known: &mut Known) -> Result<(), Limit> {
        offer_solution(self.task, solution(self.task, &self.reading, moves)?, known);
        Ok(())
    }

    fn shorten(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        match self.solver.run(until)? {
            Turn::Found(moves) => self.offer(&moves, known).map(|()| Step::Paused),
            Turn::Paused => Ok(Step::Paused),
            Turn::Exhausted => Ok(Step::Retired),
        }
    }
}

impl Run for Seeking<'_> {
    fn name(&self) -> &'static str {
        Greedy.name()
    }

    fn forecast(&self, _: &Known) -> Forecast {
        let share = match (self.task.query.is_any(), self.is_shortening) {
            (true, false) => GREEDY_SHARE,
            (true, true) | (false, false) => INCUMBENT_SHARE,
            (false, true) => SHORTENING_SHARE,
        };
        Forecast::by_luck(self.solver.work(), share)
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        if self.is_shortening {
            return self.shorten(until, known);
        }
        let moves = match self.solver.run(until)? {
            Turn::Found(moves) => moves,
            Turn::Exhausted => return Ok(Step::EXHAUSTED),
            Turn::Paused => return Ok(Step::Paused),
        };
        // It is offered as it is too, in case a limit comes first.
        self.offer(&moves, known)?;
        let (task, work) = (self.task, self.solver.work());
        let allowance = if task.query.is_any() { SHORTENING_EACH_MOVE * moves.len() as Work + work / 4 } else { 0 };
        (self.solver, self.is_shortening) =
            (agent::shorter(Rc::clone(&self.reading), moves, task.level, task.budget)?, true);
        self.shorten(allowance, known)
    }
}

struct Proving<'t> {
    task: &'t Task<'t>,
    reading: Rc<Reading>,
    solver: Box<dyn Solver + 't>,
    share: f64,
}

impl Run for Proving<'_> {
    fn name(&self) -> &'static str {
        AStar.name()
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::by_luck(self.solver.work(), self.share)
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let turn = self.solver.run(until);
        known.raise_aside(self.solver.lower_bound());
        Ok(match turn? {
            Turn::Found(moves) => Step::Done(Outcome::Solved(solution(self.task, &self.reading, &moves)?)),
            Turn::Exhausted => Step::EXHAUSTED,
            Turn::Paused => Step::Paused,
        })
    }
}
