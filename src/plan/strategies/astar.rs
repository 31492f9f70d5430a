//! A*, which wins where heuristics are strong and many routes meet, as when several pieces walk; and uniform-cost
//! search, which goes first where costs differ.

use super::prelude::*;
use crate::heuristic::Heuristic;
use crate::plan::best_paths::{self, BestPaths};
use crate::plan::growth::Growth;
use crate::plan::heuristics::Heuristics;
use crate::plan::symmetry::Reduction;
use crate::search::{self, Distance, Estimator, Turn};
use crate::successors::Generator;

pub struct UniformCost;

impl Strategy for UniformCost {
    fn name(&self) -> &'static str {
        "cheapest-first"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search() && !query.is_any()
    }

    fn setup(&self, _: &Task) -> Work {
        0
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        Declined::EqualCosts.unless(!task.compiled.has_equal_costs)?;
        at_width!(leanest, task, |view| Searching::boxed(view, None))
    }
}

pub struct AStar;

impl Strategy for AStar {
    fn name(&self) -> &'static str {
        "astar"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search() || matches!(query.search(), Some(Search::Astar | Search::Ida))
    }

    fn setup(&self, task: &Task) -> Work {
        task.heuristic_setup()
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        match task.query.search() {
            Some(Search::Astar) => {}
            Some(Search::Ida) => Declined::NoFreeMoves.unless(super::ida::has_free_moves(task))?,
            _ => {
                Declined::FixedLength.unless(task.fixed_length().is_none())?;
                Declined::NoHeuristic.unless(task.informative_heuristic()?.is_some())?;
                // Uniform-cost search takes up the heuristic itself, and keeps its work.
                Declined::UnequalCosts.unless(task.compiled.has_equal_costs)?;
            }
        }
        let heuristics = if task.estimate().is_some() { None } else { task.heuristics()? };
        at_width!(leanest, task, |view| Searching::boxed(view, heuristics))
    }
}

struct Searching<'t, S: Packed> {
    view: View<'t, S>,
    search: search::AStar<'t, S>,
    /// Once it has them, with the level that it is reading.
    heuristics: Option<(&'t Heuristics, usize)>,
    pruned: Option<Generator<S>>,
    /// The distance of the best solutions, once it has found one and is looking for the rest.
    best: Option<Distance>,
    /// Since it last took up a better heuristic, at so many nodes.
    growth: Growth,
    improved_at: u64,
}

fn estimator<'t, S: Packed>(heuristic: &'t Heuristic, generator: &'t Generator<S>) -> Estimator<'t, S> {
    Box::new(|state| generator.laid_out(state, |words| heuristic.distance(words)))
}

impl<'t, S: Packed> Searching<'t, S> {
    fn boxed(view: View<'t, S>, heuristics: Option<&'t Heuristics>) -> Prepared<'t> {
        let task = view.task;
        let heuristic: Estimator<S> = match (heuristics, view.estimator()) {
            (Some(heuristics), _) => estimator(heuristics.best(), view.generator),
            (None, Some(estimate)) => Box::new(estimate),
            (None, None) => Box::new(|_| Some((0, 0))),
        };
        // With equal costs, the scheduler stops a search that has no solution within the bound.
        let max_moves = task.query.max_moves().filter(|_| !takes_first_path(task));
        let mut search = search::AStar::new(&view.moves(), view.start(), heuristic, max_moves, task.budget)?;
        search.tracer = view.tracer();
        let pruned = if heuristics.is_some() { view.without_dead_ends()? } else { None };
        let heuristics = heuristics.map(|heuristics| (heuristics, heuristics.level()));
        Ok(Box::new(Self { view, search, heuristics, pruned, best: None, growth: Growth::default(), improved_at: 0 }))
    }

    /// Takes up the best heuristic that there is, once its work has come to be worth looking for one.
    fn improve(&mut self) -> Result<(), Limit> {
        let task = self.view.task;
        let heuristics = match self.heuristics {
            Some((heuristics, level)) if level < heuristics.level() => heuristics,
            None if task.estimate().is_none() && self.work(self.search.expanded()) > task.costs.heuristic() => {
                let Some(heuristics) = task.heuristics()? else { return Ok(()) };
                self.pruned = self.view.without_dead_ends()?;
                heuristics
            }
            _ => return Ok(()),
        };
        self.heuristics = Some((heuristics, heuristics.level()));
        (self.growth, self.improved_at) = (Growth::default(), self.search.expanded());
        self.search.improve(estimator(heuristics.best(), self.view.generator))
    }

    fn work(&self, nodes: u64) -> Work {
        nodes.saturating_mul(self.view.task.costs.astar_node)
    }
}

/// Whether it has rivals that give the first best solution in instance order, so that it must too.
fn takes_first_path(task: &Task) -> bool {
    task.query.is_auto() && task.compiled.has_equal_costs
}

impl<S: Packed> Run for Searching<'_, S> {
    fn name(&self) -> &'static str {
        if self.heuristics.is_some() || !self.view.task.query.is_open_to_exact_search() {
            "astar"
        } else {
            "cheapest-first"
        }
    }

    fn forecast(&self, known: &Known) -> Forecast {
        let (task, expanded) = (self.view.task, self.search.expanded());
        if !task.compiled.has_equal_costs || !task.query.is_open_to_exact_search() {
            return Forecast::sure(self.work(expanded + 1));
        }
        // Where the heuristic is exact, it walks straight to the goal.
        let straight = 1 + 2 * self.search.lower_bound().1;
        // It cannot tell how much is left of the depth that it is in, so it expects at least as much again.
        let since = expanded - self.improved_at;
        let news = if since < straight { since } else { self.growth.nodes_for(known.fewest_moves()).max(2 * since) };
        Forecast {
            next: self.work(expanded + 1),
            news: self.work(self.improved_at.saturating_add(news)),
            share: f64::INFINITY,
        }
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        self.improve()?;
        let (view, task) = (&self.view, self.view.task);
        let space = view.moves_of(self.pruned.as_ref().unwrap_or(view.generator));
        loop {
            let turn = self.search.run(&space, self.best, until / task.costs.astar_node);
            known.note_open_list(self.search.largest_open);
            if task.estimate().is_none() {
                known.raise_distance(self.search.lower_bound());
            }
            match (turn?, self.best) {
                (Turn::Paused, _) => {
                    self.growth.record(self.search.lower_bound().1, 2 * (self.search.expanded() - self.improved_at));
                    return Ok(Step::Paused);
                }
                (Turn::Exhausted, None) => return Ok(Step::EXHAUSTED),
                (Turn::Found(best), _) if task.query.is_of_best_paths() => self.best = Some(best),
                (Turn::Found(best), _) => {
                    if task.query.max_moves().is_some_and(|most| best.1 > most) {
                        return Err(Limit::Moves);
                    }
                    let path =
                        if takes_first_path(task) { self.search.first_path(&space, best)? } else { self.search.path() };
                    return Ok(Step::Done(Outcome::Solved(view.solution(&path)?)));
                }
                (Turn::Exhausted, Some(best)) => {
                    let (distances, mut reduction) = (self.search.distances(), Reduction::new(false));
                    reduction.begin_if_large(view, self.search.expanded())?;
                    let graph = best_paths::graph(&space, &distances, best);
                    return BestPaths { graph: &graph, distance: best, orbits: reduction.orbits() }.answer(view);
                }
            }
        }
    }
}
