//! Chooses the search that visits a whole space.

use std::cell::LazyCell;

use itertools::Itertools;

use super::job::Job;
use super::permutations::{FEWEST_SWEPT, is_dense};
use super::swept::is_ripe;
use super::{Exploration, ExploreOptions};
use crate::analysis::{Effort, Orbits};
use crate::model::{AtGoal, Metric, Position};
use crate::runtime::Limit;
use crate::runtime::cpu::Level;
use crate::search::{LOST, Recall, Space, StateGraph, Tour, layers};
use crate::successors::Packed;
use crate::sweep::Census;

impl<S: Packed> Job<'_, S> {
    pub fn explore(&self, options: ExploreOptions) -> Result<Exploration, Limit> {
        let cosets = LazyCell::new(|| self.cosets(options).ok());
        let stock = LazyCell::new(|| self.stock(options).ok());
        // Only a plain search can tell that a space is large enough to repay a sweep.
        let (mut due_at, mut sweep) = (Some(self.nodes_worth_a_sweep()), None);
        let has_better = |depth, positions| {
            if due_at.take_if(|&mut due_at| is_ripe(due_at, depth, positions)).is_some() {
                sweep = self.sweep_of_moves(Level::best()).ok();
            }
            sweep.is_some()
                || is_ripe(FEWEST_SWEPT, depth, positions) && cosets.is_some()
                || is_dense(&stock, depth, positions)
        };
        match self.toured(options, has_better) {
            Ok(Some(exploration)) => return Ok(exploration),
            Ok(None) => {}
            Err(Limit::Memory) if self.budget.spoiled().is_none() => {
                sweep = self.sweep_of_moves(Level::best()).ok();
                (sweep.is_some() || cosets.is_some() || stock.is_some()).then_some(()).ok_or(Limit::Memory)?;
            }
            Err(limit) => return Err(limit),
        }
        if let Some((puzzle, shape)) = &*cosets
            && let Some(exploration) =
                self.budget.trial(u64::MAX, || self.sweep_cosets(puzzle, *shape, Level::best(), options))?
        {
            return Ok(exploration);
        }
        // The sweep counts classes only under symmetries that go cell for cell.
        let (symmetries, unanchored) = options.symmetry.then(|| self.symmetries(Effort::THOROUGH)).unzip();
        if let Some(sweep) = sweep.filter(|_| unanchored.flatten().is_none())
            && let Some(exploration) = self.swept_exploration(&sweep, options, symmetries.as_ref())?
        {
            return Ok(exploration);
        }
        if let Some(stock) = &*stock
            && let Some(exploration) = self.budget.trial(u64::MAX, || self.search_ranks(stock, options))?
        {
            return Ok(exploration);
        }
        self.toured(options, |_, _| false)?.ok_or(Limit::Memory)
    }

    /// One position at a time, which fits any space; unless it gives up, as [`layers::sizes_unless`] does.
    pub fn toured(
        &self,
        options: ExploreOptions,
        mut gives_up: impl FnMut(u64, u64) -> bool,
    ) -> Result<Option<Exploration>, Limit> {
        self.method.set("bfs");
        let folding = if options.symmetry { self.folded() } else { self.folding_for_first_ways() };
        let space = folding.of(self.generator.moves(AtGoal::PlayOn, self.budget)).counting_classes(options.symmetry);
        let gives_up = |depth, positions| {
            folding.fold_past(positions);
            gives_up(depth, positions)
        };
        let recall = || self.recall();
        let can_return = looks_back(options) && self.is_reversible();
        let mut tour = Tour::new(&space, self.start.clone(), &recall, can_return && options.hardest, self.budget)?;
        let Some(by_depth) = layers::sizes_unless(&mut tour, self.budget, gives_up)? else { return Ok(None) };
        let census =
            Census { goals: tour.goals, dead_ends: tour.dead_ends(), farthest: self.generator.unpack(&tour.farthest) };
        let mut exploration = self.exploration(by_depth, census);
        exploration.symmetries = folding.orbits().map(Orbits::order).filter(|_| options.symmetry);
        if can_return {
            let hardest = || tour.depth_from_goals().map(|depth| (self.position(&tour.farthest), depth));
            return looking_back(exploration, options, hardest).map(Some);
        }
        drop(tour);
        if looks_back(options) {
            let graph = StateGraph::new(&space, self.start.clone(), None, self.budget)?;
            let distances = graph.distances_to_goal()?;
            let winning = distances.iter().positions(|&distance| distance != LOST);
            exploration.winning =
                options.winning.then(|| winning.clone().map(|id| space.weight(&graph.states[id])).sum());
            let hardest = winning.rev().max_by_key(|&id| distances[id]).filter(|_| options.hardest);
            exploration.hardest = hardest.map(|id| (self.position(&graph.states[id]), distances[id].into()));
        }
        Ok(Some(exploration))
    }

    fn recall(&self) -> Recall {
        if self.is_reversible() {
            Recall::TwoLayers
        } else if self.table().metric == Metric::Step && self.measure().is_some() {
            Recall::Nothing
        } else {
            Recall::Everything
        }
    }

    pub fn exploration(&self, by_depth: Vec<u64>, census: Census) -> Exploration {
        let Census { goals, dead_ends, farthest } = census;
        let farthest = self.position(&self.generator.pack(&farthest));
        Exploration { by_depth, goals, dead_ends, farthest, winning: None, hardest: None, symmetries: None }
    }
}

pub fn looks_back(options: ExploreOptions) -> bool {
    options.winning || options.hardest
}

/// Adds what was asked about the goals, in a space where every position leads to every other.
pub fn looking_back(
    mut exploration: Exploration,
    options: ExploreOptions,
    hardest: impl FnOnce() -> Result<(Position, u64), Limit>,
) -> Result<Exploration, Limit> {
    let is_solvable = exploration.goals > 0;
    exploration.winning = options.winning.then(|| if is_solvable { exploration.positions() } else { 0 });
    exploration.hardest = (options.hardest && is_solvable).then(hardest).transpose()?;
    Ok(exploration)
}
