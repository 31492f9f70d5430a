//! Counts and lists solutions.
//!
//! Both first cut the space down to the moves that best solutions can make, and then walk what is left.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::job::Job;
use super::swept::is_ripe;
use super::{Count, Listed, Reason};
use crate::analysis::Orbits;
use crate::model::{AtGoal, Solution};
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit};
use crate::search::ways::Child;
use crate::search::{Breadth, Distance, Filtered, Keep, Shared, Space, State, StateGraph, paths, ways};
use crate::successors::Packed;

/// Something to do with the space of best ways, whatever its type. It is given a best solution's cost and moves,
/// and perhaps the classes of positions that have as many ways onward as each other.
pub trait Walk<S> {
    type Output;
    /// Whether it may as well be walked from the goals to the start.
    const EITHER_WAY: bool;

    fn walk(
        &mut self,
        space: &Shared<S>,
        starts: Vec<S>,
        best: Distance,
        orbits: Option<&Orbits<S>>,
    ) -> Result<Self::Output, Limit>;
}

pub struct Counting<'a>(pub &'a Budget);

impl<S: Packed> Walk<S> for Counting<'_> {
    type Output = (BigUint, Distance);
    const EITHER_WAY: bool = true;

    fn walk(
        &mut self,
        space: &Shared<S>,
        starts: Vec<S>,
        best: Distance,
        orbits: Option<&Orbits<S>>,
    ) -> Result<Self::Output, Limit> {
        let classes =
            |children: &mut [Child<S>]| orbits.iter().for_each(|orbits| orbits.lower(children, |child| &mut child.0));
        Ok((ways::by_layers(space, starts, &classes, self.0)?, best))
    }
}

pub struct Listing<'a, S>(pub &'a Budget, pub &'a mut dyn FnMut(&[S]) -> ControlFlow<()>);

impl<S: State> Walk<S> for Listing<'_, S> {
    type Output = u64;
    const EITHER_WAY: bool = false;

    fn walk(&mut self, space: &Shared<S>, starts: Vec<S>, _: Distance, _: Option<&Orbits<S>>) -> Result<u64, Limit> {
        starts.into_iter().map(|start| paths::list(space, start, self.0, self.1)).sum()
    }
}

impl<S: Packed> Job<'_, S> {
    pub fn count(&self) -> Result<Count, Limit> {
        if let Some(count) = self.count_without_search()? {
            return Ok(count);
        }
        let counted = self.on_best_ways(Counting(self.budget))?.filter(|(solutions, _)| *solutions != BigUint::ZERO);
        let (solutions, best) =
            counted.map_or((BigUint::ZERO, None), |(solutions, (cost, moves))| (solutions, Some((moves, cost))));
        let all = match self.only_length() {
            Some(_) => Some(solutions.clone()),
            None => ways::unless_cyclic(
                &self.generator.single_steps(self.budget),
                self.start.clone(),
                &self.folding().classes(),
                self.budget,
            )?,
        };
        Ok(Count { best, solutions, all })
    }

    pub fn list(
        &self,
        max_moves: Option<u64>,
        each: &mut dyn FnMut(&Solution) -> ControlFlow<()>,
    ) -> Result<Listed, Limit> {
        let mut each = |path: &[S]| {
            if self.budget.spoiled().is_some() { ControlFlow::Break(()) } else { each(&self.replay(path)) }
        };
        if let Some(listed) = self.list_without_search(max_moves, &mut each)? {
            return Ok(listed);
        }
        // Where every solution is a best one, a bound that allows them changes nothing.
        let bound =
            max_moves.filter(|&most| self.no_goal.is_none() && self.only_length().is_none_or(|length| length > most));
        let solutions = match bound {
            None => self.on_best_ways(Listing(self.budget, &mut each))?.unwrap_or(0),
            Some(_) if self.only_length().is_some() => return Err(Limit::Moves),
            Some(bound) => {
                self.method.set("dfs");
                let graph = StateGraph::new(
                    &self.generator.moves(AtGoal::Stop, self.budget),
                    self.start.clone(),
                    Some(bound),
                    self.budget,
                )?;
                Some(graph.simple_paths(bound, &mut each)?)
                    .filter(|&listed| listed > 0 || !graph.is_cut)
                    .ok_or(Limit::Moves)?
            }
        };
        Ok(Listed {
            solutions,
            unsolvable: (solutions == 0).then(|| self.explained(self.no_goal.cloned().unwrap_or(Reason::Exhausted))),
        })
    }

    /// The distance of so many moves, where all cost the same.
    pub fn after(&self, moves: u64) -> Distance {
        let cost = self.table().transitions.first().and_then(|transition| transition.constant_cost()).unwrap_or(1);
        (u128::from(moves) * u128::from(cost), moves)
    }

    /// `None` if there is found to be no solution before the walk.
    fn on_best_ways<W: Walk<S>>(&self, mut walk: W) -> Result<Option<W::Output>, Limit> {
        let (space, start) = (self.generator.moves(AtGoal::Stop, self.budget), self.start.clone());
        let by_sweep = |walk: &mut W| match self.sweep_of_moves(Level::best()) {
            Ok(sweep) => self.on_swept_ways(&sweep, walk, None),
            Err(_) => Ok(None),
        };
        let folding = self.folding();
        let orbits_if_large = || folding.fold_past(self.budget.expanded());
        if self.no_goal.is_some() {
            return Ok(None);
        }
        if let Some(best) = self.only_length().map(|length| self.after(length)) {
            let count = || Counting(self.budget).walk(&space, vec![start.clone()], best, None);
            if self.may_repay_a_sweep()
                && self.budget.trial(self.nodes_worth_a_sweep(), count)?.is_none()
                && let Some(walked) = by_sweep(&mut walk)?
            {
                return Ok(walked);
            }
            self.method.set("dfs");
            return walk.walk(&space, vec![start], best, orbits_if_large()).map(Some);
        }
        if !self.table().has_equal_costs() {
            return self.on_cheapest_ways(&mut walk, &folding);
        }
        let classes = folding.of(self.generator.moves(AtGoal::Stop, self.budget));
        let mut search = Breadth::new(&classes, vec![start.clone()], Keep::Ids, self.budget)?;
        let mut meter = self.budget.meter();
        let (mut sweep_is_due_at, mut estimate_is_due_at) =
            (Some(self.nodes_worth_a_sweep()), Some(self.nodes_worth_a_study()));
        while !search.layer().iter().any(|state| self.generator.is_goal(state)) {
            self.budget.clear(search.depth());
            if estimate_is_due_at.take_if(|&mut due_at| search.states().len() as u64 > due_at).is_some()
                && self.astar_beats(search.depth())?
            {
                drop((search, meter));
                return self.on_cheapest_ways(&mut walk, &folding);
            }
            if sweep_is_due_at
                .take_if(|&mut due_at| is_ripe(due_at, search.depth(), search.states().len() as u64))
                .is_some()
                && let Some(walked) = by_sweep(&mut walk)?
            {
                return Ok(walked);
            }
            self.method.set("bfs");
            folding.fold_past(search.states().len() as u64);
            search.advance(&classes, &mut meter, &|_| false)?;

            if search.layer().is_empty() {
                return Ok(None);
            }
        }
        drop(meter);
        self.method.set("bfs");
        let distances: Vec<Distance> = (0..=search.depth()).map(|depth| self.after(depth)).collect();
        let distance = |state: &S| search.depth_of(&classes.class(state)).map(|depth| distances[depth as usize]);
        let best = self.after(search.depth());
        walk.walk(&best_ways(&space, &distance, best), vec![start], best, folding.orbits()).map(Some)
    }
}

/// The moves that keep to a best way from the start, and go no farther than `best`.
pub fn best_ways<'a, P: Space + Sync>(
    space: &'a P,
    distance: &'a (impl Fn(&P::State) -> Option<Distance> + Sync),
    best: Distance,
) -> impl Space<State = P::State> + Sync + 'a {
    let keeps = move |state: &P::State| {
        let here = distance(state);
        move |next: &P::State, cost: u64| {
            let there =
                here.map(|(so_far, moves)| (so_far + u128::from(cost), moves + 1)).filter(|&there| there <= best);
            there.is_some() && distance(next) == there
        }
    };
    Filtered { space, keeps }
}
