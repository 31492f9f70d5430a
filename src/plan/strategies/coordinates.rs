//! IDA* on coordinates, for the best solution of a puzzle whose moves only permute. It buys larger pattern databases
//! whenever they would cost less than the search that they spare.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::prelude::*;
use crate::analysis::Group;
use crate::coordinates::{ByCoordinates, Cached, Colour, Coloured, Heuristic, MOST_PLACES};
use crate::plan::scheduler::growth::Growth;
use crate::runtime::{Charge, Fuel};
use crate::search::ida::{Ending, Resume, Round};
use crate::sweep::permutations::Twisty;

/// Finding the symmetries and choosing the first pattern.
const SETUP: Threshold<Work> = Threshold { usual: 1 << 24, shrunk: 0 };
/// The price of the first databases, and the most that any may have: some eight gigabytes' worth.
const FIRST_PRICE: Threshold<Work> = Threshold { usual: 1 << 23, shrunk: 1 << 12 };
const MOST_PRICE: Threshold<Work> = Threshold { usual: 1 << 35, shrunk: 1 << 18 };
/// Each price is so many times the last.
const RISE: Work = 4;
/// A node takes this much, and this much for each turn.
const NODE: Threshold<Work> = Threshold { usual: 150, shrunk: 1 << 10 };
const NODE_EACH_TURN: Work = 30;

pub struct Coordinates;

impl Strategy for Coordinates {
    fn name(&self) -> &'static str {
        "coordinates"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto() && !query.is_any()
    }

    /// An earlier case may have paid. But under a bound on moves, the wording of the answer depends on whether it ran.
    fn setup(&self, task: &Task) -> Work {
        let is_paid = !task.caches.coordinates.is_empty() && task.query.max_moves().is_none();
        if is_paid { task.costs.analysis } else { task.costs.analysis.max(task.budget.threshold(SETUP)) }
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let (cached, start) = restated(task)?;
        task.analyses.coordinates.set(Some(0.0));
        Ok(match cached.puzzle.places() {
            ..=64 => Deepening::<64>::boxed(task, cached, start),
            _ => Deepening::<MOST_PLACES>::boxed(task, cached, start),
        })
    }
}

pub fn restated(task: &Task) -> Result<(Arc<Cached>, Vec<Colour>), Refusal> {
    let budget = task.budget;
    let twisty = task.twisty()?;
    Declined::UnequalCosts.unless(task.compiled.has_equal_costs)?;
    // Its turns depend on what earlier cases have built, so its rivals must find the same solution.
    Declined::FixedLength.unless(!task.is_repeatable())?;
    let (goals, is_met_halfway) = at_width!(leanest, task, |view| {
        let goals = view.goals()?.ok_or(Declined::ManyGoals)?;
        let goals = goals.iter().map(|goal| view.generator.unpack(goal)).collect_vec();
        (goals, view.generators.backward(budget)?.is_some())
    });
    Declined::NoHeuristic.unless(is_met_halfway || task.informative_heuristic()?.is_some())?;
    let (puzzle, start) = Coloured::of(twisty, &goals).ok_or(Declined::NoDatabases)?;
    let cached = task.caches.coordinates.get(puzzle, || likely_symmetries(task, twisty), budget)?;
    Ok((cached, start))
}

/// What the table's symmetries do to its cells.
fn likely_symmetries(task: &Task, twisty: &Twisty) -> Result<Vec<Vec<u8>>, Limit> {
    let fuel = Fuel::new(4 * Group::QUICK_LOOK, task.budget);
    let group = Group::of(task.table, None, &fuel);
    fuel.limit()?;
    Ok(group.generators().filter_map(|symmetry| twisty.renamed(|cell| symmetry.image(cell, 0).0)).collect())
}

/// For puzzles of at most `N` places.
struct Deepening<'t, const N: usize> {
    task: &'t Task<'t>,
    cached: Arc<Cached>,
    start: Vec<Colour>,
    node: Work,
    heuristic: Option<Arc<Heuristic>>,
    charge: Charge<'t>,
    /// The most that has been offered for databases.
    price: Work,
    search: Rounds<'t, N>,
    spent: Work,
}

/// The rounds with one heuristic.
#[derive(Default)]
struct Rounds<'t, const N: usize> {
    bound: u64,
    round: Option<Box<dyn Resume<[u8; N]> + 't>>,
    round_work: Work,
    growth: Growth,
}

impl<'t, const N: usize> Deepening<'t, N> {
    fn boxed(task: &'t Task, cached: Arc<Cached>, start: Vec<Colour>) -> Box<dyn Run + 't> {
        let node = task.budget.threshold(NODE) + NODE_EACH_TURN * cached.puzzle.turns.len() as Work;
        let (charge, search) = (task.budget.no_charge(), Rounds::default());
        Box::new(Self { task, cached, start, node, heuristic: None, charge, price: 0, search, spent: 0 })
    }

    /// The price of the next databases, if there may be any.
    fn next_price(&self) -> Option<Work> {
        let budget = self.task.budget;
        let price = self.price.saturating_mul(RISE).max(budget.threshold(FIRST_PRICE));
        Some(price).filter(|&price| price <= budget.threshold(MOST_PRICE))
    }

    /// A round ends about halfway if it has a goal, and other cases would have been spared as much.
    fn has_earned(&self, price: Work) -> bool {
        let ahead = if self.search.round.is_none() { self.search.growth.nodes_for(self.search.bound) / 2 } else { 0 };
        self.heuristic.is_none() || self.cached.searched.load(Relaxed).saturating_add(ahead) >= price
    }

    fn buy(&mut self, price: Work) -> Result<(), Limit> {
        let Task { budget, level, .. } = self.task;
        let charged = |(heuristic, price): (Arc<Heuristic>, Work)| {
            let is_new = self.heuristic.as_ref().is_none_or(|own| !Arc::ptr_eq(own, &heuristic));
            Ok((is_new.then(|| budget.charge(heuristic.bytes)).transpose()?, heuristic, price))
        };
        match self.cached.heuristic(price, *level, budget).and_then(charged) {
            Ok((None, _, price)) => self.price = price,
            Ok((Some(charge), heuristic, offered)) => {
                self.spent += if self.heuristic.is_some() { heuristic.price } else { 0 };
                self.task.analyses.coordinates.set(Some(heuristic.mean()));
                (self.heuristic, self.charge, self.price) = (Some(heuristic), charge, offered);
                self.search = Rounds::default();
            }
            Err(Limit::Memory) if self.heuristic.is_some() => self.price = Work::MAX,
            Err(limit) => return Err(limit),
        }
        Ok(())
    }

    /// `None` if the start leads to no goal.
    fn new_round(&self) -> Option<Box<dyn Resume<[u8; N]> + 't>> {
        let (Task { budget, level, .. }, heuristic) = (self.task, self.heuristic.clone()?);
        let (tree, root) = ByCoordinates::<N>::new(self.cached.clone(), heuristic, &self.start, *level)?;
        Some(Box::new(Round::new(tree, root, (0, self.search.bound), budget.pool(), budget)))
    }
}

/// If it runs out of memory, the others go on.
impl<const N: usize> Drop for Deepening<'_, N> {
    fn drop(&mut self) {
        self.task.analyses.coordinates.set(Some(0.0));
    }
}

impl<const N: usize> Run for Deepening<'_, N> {
    fn name(&self) -> &'static str {
        "coordinates"
    }

    fn forecast(&self, known: &Known) -> Forecast {
        let Rounds { growth, round_work, .. } = &self.search;
        let mut round = growth.nodes_for(known.fewest_moves()).max(2 * round_work);
        // Databases shorten a search by as many times as they are larger, so the two are best of a size.
        if let Some(price) = self.next_price().filter(|&price| price < round / 2) {
            round = price.max(2 * (round as f64 * self.price as f64).sqrt() as Work);
        }
        Forecast { next: self.spent + 1, news: self.spent.saturating_add(round), share: f64::INFINITY }
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let task = self.task;
        if let Some(price) = self.next_price().filter(|&price| self.has_earned(price)) {
            return self.buy(price).map(|()| Step::Paused);
        }
        // Where there is no solution it leaves the answer to the others, whose reason is the same on every run.
        let Some(mut round) = self.search.round.take().or_else(|| self.new_round()) else { return Ok(Step::Retired) };
        let before = task.budget.expanded();
        let ending = round.resume((until.saturating_sub(self.spent) / self.node).max(1))?;
        let (work, search) = ((task.budget.expanded() - before) * self.node, &mut self.search);
        self.cached.searched.fetch_add(work, Relaxed);
        (self.spent, search.round_work) = (self.spent + work, search.round_work + work);
        match ending {
            None => search.round = Some(round),
            Some(Ending::Path(path)) => {
                let mut positions = path.iter().map(|colours| self.cached.puzzle.codes(colours, &task.table.layout));
                return Ok(Step::Done(Outcome::Solved(task.solution(&mut positions)?)));
            }
            Some(Ending::Beyond(None)) => return Ok(Step::Retired),
            Some(Ending::Beyond(Some((_, next)))) => {
                search.growth.record(search.bound, std::mem::take(&mut search.round_work));
                search.bound = next;
                known.raise_moves(next);
            }
        }
        Ok(Step::Paused)
    }
}
