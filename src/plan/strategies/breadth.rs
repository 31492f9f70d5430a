//! Breadth-first search for the fewest moves. It fits any table, and is sure to end.
//!
//! It starts plain. Once it has spent what an analysis costs, it goes on from both ends if it can, then without dead
//! positions and through classes of positions. It wins where heuristics are weak: discs, boxes, twisty puzzles.

use super::prelude::*;
use crate::analysis::{Orbits, Quotient};
use crate::model::AtGoal;
use crate::plan::outcomes::best_paths::{self, BestPaths};
use crate::plan::scheduler::growth::Growth;
use crate::plan::task::symmetry::{self, Reduction};
use crate::search::{Bidirectional, Keep, Shared, Space};
use crate::successors::Generator;

/// However well the others do it gets one part in this many, since they may never end.
const LEAST_SHARE: f64 = 48.0;
/// It gets more while its layers grow by less than this: the space may be about to end, whatever the forecast says.
const FAIR_SHARE: f64 = 3.0;
const SLOW_GROWTH: f64 = 1.5;
/// Where every solution has the same length, beams usually find one within so many nodes. If they have not, they may
/// never, so it gets most of the work for as long as the space might be a small one.
const NODES_FOR_BEAMS: Threshold<u64> = Threshold { usual: 1 << 16, shrunk: 8 };
const SMALL_SPACE: u64 = 1 << 21;
const SHARE_OF_A_SMALL_SPACE: f64 = 0.125;

pub struct Breadth;

impl Strategy for Breadth {
    fn name(&self) -> &'static str {
        "bfs"
    }

    /// Beside `--search ida` it only watches for the end of the space, which IDA* cannot see.
    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search() || query.search() == Some(Search::Ida)
    }

    fn setup(&self, task: &Task) -> Work {
        let follows_beams = task.query.is_auto() && task.fixed_length().is_some();
        if follows_beams { task.costs.hashed(task.budget.threshold(NODES_FOR_BEAMS)) } else { 0 }
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        if task.query.is_open_to_exact_search() {
            Declined::FixedLength.unless(task.fixed_length().is_none() || task.query.is_auto())?;
            Declined::UnequalCosts.unless(task.compiled.has_equal_costs || task.query.is_any())?;
        }
        at_width!(leanest, task, |view| {
            Ok(Box::new(Searching {
                search: from_start(&view, &view.moves())?,
                view,
                stage: Stage::Plain,
                backward: None,
                pruned: None,
                reduction: Reduction::new(!task.query.is_of_best_paths()),
                growth: Growth::default(),
            }))
        })
    }
}

/// A search that keeps what [`conclude`] will need.
pub fn from_start<'t, S: Packed>(view: &View<'t, S>, space: &Shared<S>) -> Result<Bidirectional<'t, S>, Limit> {
    let keep = if view.task.query.is_of_best_paths() { Keep::Ids } else { Keep::Paths };
    Bidirectional::new(space, view.start(), keep, view.task.budget)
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
        let task = self.view.task;
        if self.stage == Stage::Plain && self.next() > task.costs.analysis {
            self.stage = Stage::Reversal;
            self.add_backward()?;
        } else if self.stage == Stage::Reversal && self.next() > task.costs.heuristic() {
            self.stage = Stage::DeadEnds;
            self.pruned = self.view.without_dead_ends()?;
            // From one end, a search through classes need not find the first solution, which is what its rivals give.
            let may_differ = task.query.is_of_best_paths() || task.is_repeatable();
            let may_reduce = self.backward.is_some() || may_differ || task.informative_heuristic()?.is_none();
            let sorts_parts = may_reduce && self.reduction.begin_with_parts(&self.view)?;
            // The dead positions that it has met would lead to ten times as many more as there are living ones.
            if self.pruned.is_some() || sorts_parts {
                let classes = self.reduction.of(self.view.moves());
                self.search = from_start(&View { start: classes.class(&self.view.start), ..self.view }, &classes)?;
                self.add_backward()?;
            }
            if may_reduce && self.backward.is_none() {
                self.reduction.begin(&self.view)?;
            }
        }
        Ok(())
    }

    /// Searches from the goals too, if they are few and the moves can be reversed.
    fn add_backward(&mut self) -> Result<(), Limit> {
        let (view, task) = (&self.view, self.view.task);
        self.growth = Growth::default();
        let Some(mut goals) = view.goals()? else { return Ok(()) };
        let Some(backward) = view.generators.backward(task.budget)? else { return Ok(()) };
        // A goal that was only listed may have blocks that are not whole, and then it has no mirror image.
        if task.model.blocks.is_empty() {
            self.reduction.begin(view)?;
        }
        let reversed = self.reduction.of(backward.moves(AtGoal::PlayOn, task.budget));
        goals.retain(|goal| reversed.class(goal) == *goal);
        self.backward = Some(backward);
        self.search.add_backward(&reversed, goals)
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
    let solution = match search.forward_path() {
        Some(path) => symmetry::solution(view, orbits, path)?,
        None => {
            let reversed = Quotient::new(backward.expect("two sides met").moves(AtGoal::PlayOn, budget), orbits);
            view.solution(&search.first_path(view.start(), real, &reversed, &|state| classes.class(state))?)?
        }
    };
    Ok(Step::Done(Outcome::Solved(solution)))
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
        if self.view.task.fixed_length().is_some() && next < self.view.task.costs.hashed(SMALL_SPACE) {
            return Forecast::by_luck(next, SHARE_OF_A_SMALL_SPACE);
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
        let space = self.reduction.of(self.view.moves_of(forward));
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
