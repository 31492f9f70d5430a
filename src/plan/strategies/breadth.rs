//! Breadth-first search for the fewest moves. It fits any table, and is sure to end.
//!
//! It starts plain. Once it has spent what an analysis costs, it goes on from both ends if it can, then without dead
//! positions and through classes of positions. It wins where heuristics are weak: discs, boxes, twisty puzzles.

use super::prelude::*;
use crate::analysis::{Orbits, Quotient};
use crate::model::AtGoal;
use crate::plan::best_paths::{self, BestPaths};
use crate::plan::growth::Growth;
use crate::plan::symmetry::Reduction;
use crate::search::{Bidirectional, Keep, Space};
use crate::successors::Generator;

/// However well the others do it gets one part in this many, since they may never end.
const LEAST_SHARE: u64 = 48;
/// It gets more while its layers grow by less than this: the space may be about to end, whatever the forecast says.
const FAIR_SHARE: u64 = 3;
const SLOW_GROWTH: f64 = 1.5;

pub struct Breadth;

impl Strategy for Breadth {
    fn name(&self) -> &'static str {
        "bfs"
    }

    /// Beside `--search ida` it only watches for the end of the space, which IDA* cannot see.
    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search() || query.search() == Some(Search::Ida)
    }

    fn setup(&self, _: &Task) -> Work {
        0
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        if task.query.is_open_to_exact_search() {
            Declined::FixedLength.unless(task.fixed_length().is_none())?;
            Declined::UnequalCosts.unless(task.compiled.has_equal_costs || task.query.is_any())?;
        }
        let keep = if task.query.is_of_best_paths() { Keep::Ids } else { Keep::Paths };
        at_width!(task, |view| {
            Ok(Box::new(Searching {
                search: Bidirectional::new(&view.moves(), view.start(), keep, task.budget)?,
                view,
                stage: Stage::Plain,
                backward: None,
                pruned: None,
                reduction: Reduction::new(keep == Keep::Paths),
                growth: Growth::default(),
            }))
        })
    }
}

/// The last analysis that the search has paid for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Plain,
    Reversal,
    DeadEnds,
}

struct Searching<'t, S: Packed> {
    view: View<'t, S>,
    search: Bidirectional<'t, S>,
    stage: Stage,
    backward: Option<&'t Generator<S>>,
    pruned: Option<Generator<S>>,
    reduction: Reduction<S>,
    growth: Growth,
}

impl<S: Packed> Searching<'_, S> {
    fn only_watches(&self) -> bool {
        self.view.task.query.search() == Some(Search::Ida)
    }

    /// Its work once the next layer is expanded.
    fn next(&self) -> Work {
        self.view.task.costs.hashed(self.search.expanded() + self.search.width() as u64)
    }

    /// Takes up each analysis that its work has come to be worth.
    fn improve(&mut self) -> Result<(), Limit> {
        let (view, task) = (&self.view, self.view.task);
        if self.stage == Stage::Plain && self.next() > task.costs.analysis {
            self.stage = Stage::Reversal;
            if let Some(mut goals) = view.goals()?
                && let Some(backward) = view.generators.backward(task.budget)?
            {
                // A goal that was only listed may have blocks that are not whole, and then it has no mirror image.
                if task.model.blocks.is_empty() {
                    self.reduction.begin(view)?;
                }
                let reversed = self.reduction.of(backward.moves(AtGoal::PlayOn, task.budget));
                goals.retain(|goal| reversed.class(goal) == *goal);
                self.search.add_backward(&reversed, goals)?;
                self.backward = Some(backward);
                self.growth = Growth::default();
            }
        } else if self.stage == Stage::Reversal && self.next() > task.costs.heuristic() {
            self.stage = Stage::DeadEnds;
            self.pruned = view.without_dead_ends()?;
            self.search.forget_arrivals();
            // From one end, a search through classes need not find the first solution, so it may have no rival that does.
            if self.backward.is_none() && (task.query.is_of_best_paths() || task.informative_heuristic()?.is_none()) {
                self.reduction.begin(view)?;
            }
        }
        Ok(())
    }
}

/// Answers from a search that is solved. It has searched the classes of the `real` space, and perhaps of the `backward` one.
pub fn conclude<S: Packed>(
    view: &View<S>,
    search: &Bidirectional<S>,
    real: &(impl Space<State = S> + Sync),
    orbits: Option<&Orbits<S>>,
    backward: Option<&Generator<S>>,
    known: &mut Known,
) -> Result<Step, Limit> {
    let (budget, moves, classes) = (view.task.budget, search.depth(), Quotient::new(view.moves(), orbits));
    known.raise_moves(moves);
    if view.task.query.is_of_best_paths() {
        let (best, move_cost) = (known.after(moves), known.after(1).0);
        let distance = |state: &S| {
            let depth = if real.is_goal(state) { moves } else { search.depth_on_best_path(&classes.class(state))? };
            Some((move_cost * u128::from(depth), depth))
        };
        return BestPaths { graph: &best_paths::graph(real, &distance, best), distance: best, orbits }.answer(view);
    }
    let path = match search.forward_path() {
        Some(path) => classes.lift(path).ok_or_else(|| budget.poisoned().expect("a class has its members' moves"))?,
        None => {
            let reversed = Quotient::new(backward.expect("two sides met").moves(AtGoal::PlayOn, budget), orbits);
            search.first_path(real, &reversed, &|state| classes.class(state))?
        }
    };
    Ok(Step::Done(Outcome::Solved(view.solution(&path)?)))
}

impl<S: Packed> Run for Searching<'_, S> {
    fn name(&self) -> &'static str {
        if self.backward.is_some() { "bidirectional" } else { "bfs" }
    }

    fn forecast(&self, known: &Known) -> Forecast {
        let next = self.next();
        if self.only_watches() {
            return Forecast::by_luck(next, LEAST_SHARE);
        }
        // From both ends a layer is made for every second move.
        let layer_growth = self.growth.rate().powi(if self.backward.is_some() { 2 } else { 1 });
        let share = if layer_growth < SLOW_GROWTH { FAIR_SHARE } else { LEAST_SHARE };
        let is_behind = known.fewest_moves() > self.search.depth() + 1;
        let news =
            if is_behind { self.view.task.costs.hashed(self.growth.nodes_for(known.fewest_moves())) } else { next };
        Forecast { next, news, share }
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let task = self.view.task;
        if !self.only_watches() && !self.search.is_solved() && self.search.width() > 0 {
            self.improve()?;
        }
        let forward = self.pruned.as_ref().unwrap_or(self.view.generator);
        let space = self.reduction.of(forward.moves(AtGoal::Stop, task.budget));
        let reversed = self.reduction.of(self.backward.unwrap_or(forward).moves(AtGoal::PlayOn, task.budget));
        let mut meter = task.budget.meter();
        while !self.search.is_solved() {
            if self.search.width() == 0 {
                return Ok(Step::EXHAUSTED);
            }
            known.raise_moves(self.search.depth() + 1);
            if task.query.max_moves() == Some(self.search.depth()) {
                return Err(Limit::Moves);
            }
            if self.next() > until {
                self.growth.record(self.search.depth() + 1, self.search.expanded() + self.search.width() as u64);
                return Ok(Step::Paused);
            }
            self.search.advance(&space, &reversed, &mut meter)?;
        }
        drop(meter);
        if self.only_watches() {
            return Ok(Step::Retired);
        }
        let real = forward.moves(AtGoal::Stop, task.budget);
        conclude(&self.view, &self.search, &real, self.reduction.orbits(), self.backward, known)
    }
}
