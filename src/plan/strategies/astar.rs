//! A*, which wins where heuristics are strong and many routes meet, as when several pieces walk; and uniform-cost
//! search, which goes first where costs differ.

use super::prelude::*;
use crate::heuristic::{Heuristic, Runs};
use crate::plan::outcomes::best_paths::{self, BestPaths};
use crate::plan::scheduler::growth::Growth;
use crate::plan::task::heuristics::Heuristics;
use crate::plan::task::symmetry::{self, Reduction};
use crate::search::{self, Distance, Estimator, Turn};
use crate::successors::Generator;

/// Where stacks are to be sorted, no other search comes near.
const SORTING_SHARE: f64 = 1.0 / 32.0;
/// The first depths grow the fastest, so a forecast from fewer nodes than this is far too high. Where IDA* cannot use
/// the heuristic in its place, it claims a share until it has that many.
const SAMPLE: u64 = 1 << 11;
const SAMPLE_SHARE: f64 = 8.0;

pub struct UniformCost;

impl Strategy for UniformCost {
    fn name(&self) -> &'static str {
        "cheapest-first"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search() && !query.is_any()
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        Declined::EqualCosts.unless(!task.compiled.has_equal_costs)?;
        at_width!(leanest, task, |view| Searching::boxed(view, Lead::Nothing))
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
                Declined::CheapestFirstTakesHeuristic.unless(task.compiled.has_equal_costs)?;
            }
        }
        let lead = match task.runs()? {
            _ if task.estimate().is_some() => Lead::Nothing,
            Some(runs) if !task.query.is_open_to_exact_search() => Lead::Runs(runs),
            _ => task.heuristics()?.map_or(Lead::Nothing, Lead::Heuristics),
        };
        at_width!(leanest, task, |view| Searching::boxed(view, lead))
    }
}

/// A* on stacks that are to be sorted. Its heuristic is nearly exact, and takes no analysis of tokens.
pub struct Sorting;

impl Strategy for Sorting {
    fn name(&self) -> &'static str {
        "astar stacks"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search()
    }

    fn setup(&self, task: &Task) -> Work {
        // Greedy search needs no parts. For a best solution, no other search has a chance once the puzzle is not tiny.
        if task.query.is_any() { symmetry::setup_for_parts(task) } else { symmetry::setup_for_parts(task) / 16 }
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let runs = task.runs()?.ok_or(Declined::NoStacks)?;
        at_width!(task, |view| Searching::boxed(view, Lead::Runs(runs)))
    }
}

/// What a search begins with.
#[derive(Clone, Copy)]
enum Lead<'t> {
    /// The user's estimate, if there is one.
    Nothing,
    Heuristics(&'t Heuristics),
    Runs(&'t Runs),
}

struct Searching<'t, S: Packed> {
    view: View<'t, S>,
    search: search::AStar<'t, S>,
    /// Once it has them, with the level that it is reading.
    heuristics: Option<(&'t Heuristics, usize)>,
    runs: Option<&'t Runs>,
    pruned: Option<Generator<S>>,
    /// Once it has looked for interchangeable parts, it may search their classes.
    reduction: Reduction<S>,
    has_looked_for_parts: bool,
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
    fn boxed(view: View<'t, S>, lead: Lead<'t>) -> Prepared<'t> {
        let (heuristics, runs) = match lead {
            Lead::Nothing => (None, None),
            Lead::Heuristics(heuristics) => (Some((heuristics, heuristics.level())), None),
            Lead::Runs(runs) => (None, Some(runs)),
        };
        let search = Self::search(&view, view.start(), lead)?;
        let pruned = if heuristics.is_some() { view.without_dead_ends()? } else { None };
        Ok(Box::new(Self {
            view,
            search,
            heuristics,
            runs,
            pruned,
            reduction: Reduction::new(false),
            has_looked_for_parts: false,
            best: None,
            growth: Growth::default(),
            improved_at: 0,
        }))
    }

    fn search(view: &View<'t, S>, start: S, lead: Lead<'t>) -> Result<search::AStar<'t, S>, Limit> {
        let task = view.task;
        let heuristic: Estimator<S> = match (lead, view.estimator()) {
            (Lead::Heuristics(heuristics), _) => estimator(heuristics.best(), view.generator),
            (Lead::Runs(runs), _) => Box::new(move |state| {
                let moves = u64::from(runs.moves(state.words()));
                Some((u128::from(moves) * u128::from(task.compiled.least_cost), moves))
            }),
            (Lead::Nothing, Some(estimate)) => Box::new(estimate),
            (Lead::Nothing, None) => Box::new(|_| Some((0, 0))),
        };
        // With equal costs, the scheduler stops a search that has no solution within the bound.
        let max_moves = task.query.max_moves().filter(|_| !takes_first_path(task));
        let mut search = search::AStar::new(&view.moves(), start, heuristic, max_moves, task.budget)?;
        search.tracer = view.tracer();
        Ok(search)
    }

    /// Begins again with the interchangeable parts sorted, once its work has come to be worth looking for them. It then
    /// finds some best solution and not the first, so its rivals must not need it to.
    fn sort_parts(&mut self) -> Result<(), Limit> {
        let task = self.view.task;
        let may_differ = task.query.is_of_best_paths() || task.query.is_auto() && task.is_repeatable();
        let is_worthwhile = self.runs.is_some() || self.work(self.search.expanded()) > symmetry::setup_for_parts(task);
        if !may_differ || !is_worthwhile || std::mem::replace(&mut self.has_looked_for_parts, true) {
            return Ok(());
        }
        if self.reduction.begin_with_parts(&self.view)? {
            let lead = self.heuristics.map(|(all, _)| Lead::Heuristics(all)).or(self.runs.map(Lead::Runs));
            let start = self.reduction.of(self.view.moves()).class(&self.view.start);
            self.search = Self::search(&self.view, start, lead.unwrap_or(Lead::Nothing))?;
            (self.best, self.growth, self.improved_at) = (None, Growth::default(), 0);
        }
        Ok(())
    }

    /// Takes up the best heuristic that there is, once its work has come to be worth looking for one.
    fn improve(&mut self) -> Result<(), Limit> {
        let task = self.view.task;
        let heuristics = match self.heuristics {
            Some((heuristics, level)) if level < heuristics.level() => heuristics,
            None if self.runs.is_some() => return Ok(()),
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

/// Where the heuristic is exact, it walks straight to the goal: once for the distance, and once for the first path.
pub fn straight_nodes(moves: u64) -> u64 {
    1 + 2 * moves
}

/// Whether it has rivals that give the first best solution in instance order, so that it must too.
fn takes_first_path(task: &Task) -> bool {
    task.query.is_auto() && task.compiled.has_equal_costs
}

impl<S: Packed> Run for Searching<'_, S> {
    fn name(&self) -> &'static str {
        if self.runs.is_some() && self.view.task.query.is_open_to_exact_search() {
            "astar stacks"
        } else if self.heuristics.is_some() || !self.view.task.query.is_open_to_exact_search() {
            "astar"
        } else {
            "cheapest-first"
        }
    }

    fn forecast(&self, known: &Known) -> Forecast {
        let (task, expanded) = (self.view.task, self.search.expanded());
        if self.runs.is_none() && !task.compiled.has_equal_costs || !task.query.is_open_to_exact_search() {
            return Forecast::sure(self.work(expanded + 1));
        }
        if self.runs.is_some() {
            return Forecast::by_luck(self.work(expanded + 1), if task.query.is_any() { 1.0 } else { SORTING_SHARE });
        }
        let straight = straight_nodes(self.search.lower_bound().1);
        // It cannot tell how much is left of the depth that it is in, so it expects at least as much again.
        let since = expanded - self.improved_at;
        let news = if since < straight { since } else { self.growth.nodes_for(known.fewest_moves()).max(2 * since) };
        let has_ida = self.heuristics.is_some_and(|(heuristics, _)| heuristics.best().counts_steps());
        let share = if since < SAMPLE && !has_ida { SAMPLE_SHARE } else { f64::INFINITY };
        Forecast { next: self.work(expanded + 1), news: self.work(self.improved_at.saturating_add(news)), share }
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        self.sort_parts()?;
        self.improve()?;
        let (view, task) = (&self.view, self.view.task);
        let real = || view.moves_of(self.pruned.as_ref().unwrap_or(view.generator));
        let (space, orbits) = (self.reduction.of(real()), self.reduction.orbits());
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
                    if !task.query.allows(best.1) {
                        return Err(Limit::Moves);
                    }
                    let takes_first = takes_first_path(task) && orbits.is_none();
                    let path = if takes_first { self.search.first_path(&space, best)? } else { self.search.path() };
                    return Ok(Step::Done(Outcome::Solved(symmetry::solution(view, orbits, path)?)));
                }
                (Turn::Exhausted, Some(best)) => {
                    let (distances, mut reduction) = (self.search.distances(), Reduction::new(false));
                    if orbits.is_none() {
                        reduction.begin_if_large(view, self.search.expanded())?;
                    }
                    let (real, distance) = (real(), |state: &S| distances(&space.class(state)));
                    let (graph, orbits) = (best_paths::graph(&real, &distance, best), orbits.or(reduction.orbits()));
                    return BestPaths { graph: &graph, distance: best, orbits }.answer(view);
                }
            }
        }
    }
}
