//! The searches for a best score. Both play on through goals, and keep each that beats the last.
//!
//! One takes the cheapest position first, so the first goal that it finds with a score is the best with that score. It
//! ends with the space, or at a score that none can beat. The other takes the best-scoring position first and proves
//! nothing: it is there so that a search that is stopped has a good solution to show.

use super::prelude::*;
use crate::model::{AtGoal, Solution};
use crate::plan::outcomes::best_paths::{self, BestPaths};
use crate::plan::scheduler::known::distance;
use crate::plan::task::scores::{Loss, Scorer};
use crate::search::{AStar, Distance, Estimator, Turn};

/// The climb begins once the space has turned out larger than this. It gets one part of the work in so many, and gives
/// its memory back after so many nodes.
const CLIMB_AFTER: Threshold<u64> = Threshold { usual: 1 << 12, shrunk: 2 };
const CLIMB_SHARE: f64 = 8.0;
const MOST_CLIMBED: u64 = 1 << 19;

pub struct BestScore;

impl Strategy for BestScore {
    fn name(&self) -> &'static str {
        "scores"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search()
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        at_width!(leanest, task, |view| Searching::boxed(view, false))
    }
}

pub struct Climb;

impl Strategy for Climb {
    fn name(&self) -> &'static str {
        "climb"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto()
    }

    fn setup(&self, task: &Task) -> Work {
        task.budget.threshold(CLIMB_AFTER) * task.costs.astar_node
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        at_width!(leanest, task, |view| Searching::boxed(view, true))
    }
}

struct Searching<'t, S: Packed> {
    view: View<'t, S>,
    scorer: Scorer<'t, S>,
    search: AStar<'t, S>,
    climbs: bool,
    /// The score and distance of the last goal found.
    best: Option<(i64, Distance)>,
}

impl<'t, S: Packed> Searching<'t, S> {
    fn boxed(view: View<'t, S>, climbs: bool) -> Prepared<'t> {
        let (task, scorer) = (view.task, Scorer::new(&view));
        let guide = scorer.clone();
        // A point of score outweighs any usual cost.
        let shortfall = move |state: &S| guide.loss(state).map_or(u64::MAX.into(), |loss| loss.abs_diff(guide.ideal));
        let heuristic: Estimator<S> = Box::new(move |state| Some((if climbs { shortfall(state) << 48 } else { 0 }, 0)));
        let mut search = AStar::new(&view.moves(), view.start(), heuristic, task.query.max_moves(), task.budget)?;
        search.at_goal = AtGoal::PlayOn;
        Ok(Box::new(Self { view, scorer, search, climbs, best: None }))
    }

    /// What the next goal must lose less than.
    fn bar(&self) -> Loss {
        self.best.map_or(Loss::MAX, |(score, _)| self.scorer.objective.loss(score))
    }

    /// Searches on, until it has expanded so many nodes in all, or finds a score that cannot be beaten.
    fn improve(&mut self, nodes: u64) -> Result<Turn<Distance>, Limit> {
        loop {
            let turn = self.search.run(&self.scorer.space(&self.view, self.bar()), None, nodes)?;
            let Turn::Found(distance) = turn else { return Ok(turn) };
            self.best = self.scorer.score(self.search.goal()).map(|score| (score, distance));
            if self.bar() == self.scorer.ideal {
                return Ok(turn);
            }
        }
    }

    /// Makes the last goal found the incumbent, unless that is as good.
    fn offer(&self, known: &mut Known) -> Result<(), Limit> {
        let rank = |score, distance| (self.scorer.objective.loss(score), distance);
        let held = known.incumbent.as_ref().and_then(|held: &Solution| Some(rank(held.score()?, distance(held))));
        if self.best.is_some_and(|(score, distance)| held.is_none_or(|held| rank(score, distance) < held)) {
            known.incumbent = Some(self.view.solution(&self.search.path())?);
        }
        Ok(())
    }

    /// Answers once no position is left that could give a better solution.
    fn conclude(&self, (score, best): (i64, Distance), is_proved: bool, known: &mut Known) -> Result<Step, Limit> {
        known.best_scored = is_proved.then_some((score, best));
        if self.view.task.query.is_auto() {
            return Ok(Step::Done(Outcome::Solved(self.view.solution(&self.search.path())?)));
        }
        let (space, distances) = (self.scorer.space(&self.view, self.bar() + 1), self.search.distances());
        BestPaths { graph: &best_paths::graph(&space, &distances, best), distance: best, orbits: None }
            .answer(&self.view)
    }
}

impl<S: Packed> Run for Searching<'_, S> {
    fn name(&self) -> &'static str {
        if self.climbs { "climb" } else { "scores" }
    }

    fn forecast(&self, _: &Known) -> Forecast {
        let next = (self.search.expanded() + 1).saturating_mul(self.view.task.costs.astar_node);
        if self.climbs { Forecast::by_luck(next, CLIMB_SHARE) } else { Forecast::sure(next) }
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let task = self.view.task;
        let turn = self.improve(until / task.costs.astar_node);
        if task.query.is_auto() && task.budget.poisoned().is_none() {
            self.offer(known)?;
        }
        if self.climbs {
            return match turn {
                Ok(Turn::Paused) if self.search.expanded() < MOST_CLIMBED => Ok(Step::Paused),
                Ok(_) | Err(Limit::Moves | Limit::Memory) => Ok(Step::Retired),
                Err(limit) => Err(limit),
            };
        }
        if self.best.is_none() {
            known.raise_distance(self.search.lower_bound());
        }
        match (turn, self.best) {
            (Ok(Turn::Paused), _) => Ok(Step::Paused),
            (Ok(_), None) => Ok(Step::EXHAUSTED),
            (Ok(Turn::Exhausted), Some(best)) => self.conclude(best, true, known),
            // A line that the bound on moves cut off may have had the same score for less.
            (Ok(Turn::Found(distance)), Some(best)) => {
                self.conclude(best, distance <= self.search.lower_bound(), known)
            }
            (Err(Limit::Moves), Some(best)) => self.conclude(best, false, known),
            (Err(limit), _) => Err(limit),
        }
    }
}
