//! The searches that use estimates: `--search astar` and `--search ida`, and what `auto` and `count` do when a plain
//! search is not enough. Each starts with the cheapest estimate, and buys tables as its nodes pay for them.

mod ladder;
mod pace;
mod race;
pub(super) mod trees;

use std::sync::Arc;

use foldhash::HashSet;

use self::ladder::Ladder;
use self::trees::{ByMoves, ByTransitions};
use super::count::{Walk, best_ways};
use super::job::Job;
use super::solve::Found;
use super::symmetric::Folding;
use super::{Reason, SolveOptions};
use crate::analysis::Tokens;
use crate::heuristic::{ByExchanges, Heuristic, cheapest_transition};
use crate::model::{AtGoal, Metric};
use crate::runtime::Limit;
use crate::search::ida::{self, Round};
use crate::search::{AStar, Bidirectional, Distance, Outcome, Tracer};
use crate::successors::{Generator, Moves, Packed};
use crate::table::Table;

/// A node of cheapest-first search takes about as long as this many of breadth-first search.
const CHEAPEST_NODE: u64 = 3;
/// With the rules already studied for another case, a plain search gets this share of its usual nodes.
const STUDIED_SHARE: u64 = 16;
/// A round of IDA* may always take this many nodes.
const SHORTEST_ROUND: u64 = if cfg!(test) { 8 } else { 1 << 13 };
/// A* buys tables after this share of the nodes that IDA* would, since its nodes are that much slower.
const ASTAR_SHARE: u64 = 16;
/// Beside IDA*, a breadth-first search gets one node in this many, to notice if there is no solution.
const WATCH_SHARE: u64 = 32;

fn distance_by<S: Packed>(estimate: Option<&Heuristic>) -> impl Fn(&S) -> Option<Distance> + Sync {
    move |state| estimate.map_or(Some((0, 0)), |estimate| estimate.distance(state.words()))
}

/// Whether a search with estimates runs out of positions or reaches the bound on moves first depends on its threads
/// and on what ran before. Its answer must not, so under a bound it always says the latter.
fn within<S>(max_moves: Option<u64>, found: Found<S>) -> Result<Found<S>, Limit> {
    if max_moves.is_some() && found.is_err() { Err(Limit::Moves) } else { Ok(found) }
}

impl<'a, S: Packed> Job<'a, S> {
    pub fn tokens(&self) -> Option<Tokens> {
        Tokens::of(self.table(), &self.start_codes())
    }

    /// Whether to go to the race early. That must not change the answer, so it is only for a best solution, with no
    /// bound on moves, and not where a measure would first keep the search to winning classes.
    fn is_studied(&self, options: SolveOptions) -> bool {
        !options.any && options.max_moves.is_none() && Ladder::is_shelved(self.table()) && self.measure().is_none()
    }

    /// The nodes of the plain search that goes first.
    pub fn first_try(&self, options: SolveOptions) -> u64 {
        self.nodes_worth_a_proof() / if self.is_studied(options) { STUDIED_SHARE } else { 1 }
    }

    fn ladder(&self) -> Result<Option<Ladder<'a>>, Limit> {
        self.tokens().map_or(Ok(None), |tokens| Ladder::new(self.table(), tokens, self.budget))
    }

    /// As a trial of the budget's, except that running out of memory is an error.
    fn for_nodes<T>(&self, nodes: u64, search: impl FnOnce() -> Result<T, Limit>) -> Result<Option<T>, Limit> {
        let kept_apart =
            || search().map(Ok).or_else(|limit| if limit == Limit::Memory { Ok(Err(limit)) } else { Err(limit) });
        self.budget.trial(nodes, kept_apart)?.transpose()
    }

    /// The generator without its moves to dead positions, if any are found.
    fn pruned(&self, ladder: Option<&Ladder>) -> Result<Option<Generator<S>>, Limit> {
        let Some(ladder) = ladder else { return Ok(None) };
        let table = self.budget.trial(u64::MAX, || ladder.study().pruned(self.budget))?.flatten();
        table
            .map(|table| Generator::new(Arc::new(Table { start: self.start_codes(), ..table }), self.budget))
            .transpose()
    }

    /// Runs an A* search again with each rung, until the nodes that it is given are enough. The rungs and their nodes
    /// are the same whatever ran before, so the search may break ties as it likes.
    fn climbing<T>(
        &self,
        mut search: impl FnMut(&Moves<S>, Option<&Heuristic>, u64) -> Result<Option<T>, Limit>,
    ) -> Result<T, Limit> {
        let mut ladder = self.ladder()?;
        let pruned = self.pruned(ladder.as_ref())?;
        let space = pruned.as_ref().unwrap_or(self.generator).moves(AtGoal::Stop, self.budget);
        loop {
            let nodes = ladder.as_ref().and_then(Ladder::price).map_or(u64::MAX, |price| price / ASTAR_SHARE);
            if let Some(found) = search(&space, ladder.as_ref().map(|ladder| &**ladder.estimate()), nodes)? {
                return Ok(found);
            }
            ladder.as_mut().filter(|_| nodes < u64::MAX).ok_or(Limit::Memory)?.climb()?;
        }
    }

    /// `--search astar`. Only the search with the first estimate is traced.
    pub fn astar(&self, max_moves: Option<u64>, mut tracer: Option<Tracer<S>>) -> Result<Found<S>, Limit> {
        self.method.set("astar");
        self.climbing(|space, estimate, nodes| {
            self.budget.trial(nodes, || self.cheapest_in(space, estimate, max_moves, tracer.take()))
        })
    }

    /// The least cost: cheapest first, and with estimates if that goes on for long.
    pub fn cheapest(&self, max_moves: Option<u64>) -> Result<Found<S>, Limit> {
        self.method.set("cheapest-first");
        let plain = || self.cheapest_in(&self.generator.moves(AtGoal::Stop, self.budget), None, max_moves, None);
        match self.budget.trial(self.nodes_worth_a_study() / CHEAPEST_NODE, plain)? {
            Some(found) => Ok(found),
            None => self.proof()?.map_or_else(|| self.astar(max_moves, None), |proof| Ok(Err(proof))),
        }
    }

    fn cheapest_in(
        &self,
        space: &Moves<S>,
        estimate: Option<&Heuristic>,
        max_moves: Option<u64>,
        tracer: Option<Tracer<S>>,
    ) -> Result<Found<S>, Limit> {
        let mut search = AStar::new(space, self.start.clone(), distance_by(estimate), max_moves, self.budget)?;
        let solved = search.solve(tracer);
        if self.table().has_equal_costs() && search.floor().1 > 0 {
            self.budget.clear(search.floor().1 - 1);
        }
        Ok(solved?.ok_or(Reason::Exhausted))
    }

    /// Whether A* promises more than a breadth-first search that has looked so many moves deep: its first estimate
    /// already sees farther, or there are dead positions to leave out.
    pub fn astar_beats(&self, moves: u64) -> Result<bool, Limit> {
        let Some(ladder) = self.ladder()? else { return Ok(false) };
        let sees_farther = ladder.estimate().distance(self.start.words()).is_none_or(|left| left.1 > moves);
        Ok(sees_farther || self.pruned(Some(&ladder))?.is_some())
    }

    /// Walks the best ways, which A* finds by going on until nothing as good is left. `None` if there are none.
    pub fn on_cheapest_ways<W: Walk<S>>(&self, walk: &mut W, folding: &Folding<S>) -> Result<Option<W::Output>, Limit> {
        let mut attempt = |space: &Moves<S>, estimate: Option<&Heuristic>, nodes: u64| {
            self.method.set(if estimate.is_some() { "astar" } else { "cheapest-first" });
            let mut search = AStar::new(space, self.start.clone(), distance_by(estimate), None, self.budget)?;
            let best = self.budget.trial(nodes, || {
                let Some((best, _)) = search.next_goal(None)? else { return Ok(None) };
                while search.next_goal(Some(best))?.is_some() {}
                Ok(Some(best))
            })?;
            let Some(Some(best)) = best else { return Ok(best.map(|_| None)) };
            let (distance, orbits) = (|state: &S| search.distance(state), folding.fold_past(search.expanded()));
            Ok(Some(Some(walk.walk(&best_ways(space, &distance, best), vec![self.start.clone()], best, orbits)?)))
        };
        let nodes = self.nodes_worth_a_study() / CHEAPEST_NODE;
        let first_try = attempt(&self.generator.moves(AtGoal::Stop, self.budget), None, nodes)?;
        first_try.map_or_else(|| self.climbing(attempt), Ok)
    }

    /// One round of IDA* that counts moves and ignores costs. No solution may have fewer than `moves`.
    fn round_in_moves(&self, ladder: Option<&Ladder>, moves: u64) -> Result<Round<S>, Limit> {
        self.method.set("ida");
        let estimate = ladder.map(|ladder| &**ladder.estimate());
        let by_lanes =
            |estimate| self.by_exchanges::<8>(estimate, moves).or_else(|| self.by_exchanges::<16>(estimate, moves));
        if let Some(round) = estimate.and_then(by_lanes) {
            return round;
        }
        let by_transitions = ladder.filter(|_| self.table().metric == Metric::Step).and_then(|ladder| {
            Some(ByTransitions {
                budget: self.budget,
                generator: self.generator,
                estimate: ladder.estimate(),
                move_pruning: ladder.study().move_pruning()?,
            })
        });
        let Some(tree) = by_transitions else { return self.round(&self.by_moves(ladder, false, None), (0, moves)) };
        Ok(ida::round(&tree, tree.root(self.start.clone()), (0, moves), self.budget)?.map(|node| node.state))
    }

    /// `None` unless the transitions and the estimate allow it.
    pub fn by_exchanges<const LANES: usize>(
        &self,
        estimate: &Heuristic,
        moves: u64,
    ) -> Option<Result<Round<S>, Limit>> {
        let (tree, root) = ByExchanges::<S, LANES>::new(self.generator, estimate, &self.start)?;
        Some(ida::round(&tree, root, (0, moves), self.budget).map(|round| round.map(|node| node.state)))
    }

    fn by_moves<'b>(&'b self, ladder: Option<&'b Ladder>, has_costs: bool, max_moves: Option<u64>) -> ByMoves<'b, S> {
        let estimate = ladder.map(|ladder| &**ladder.estimate());
        ByMoves { space: self.generator.moves(AtGoal::Stop, self.budget), estimate, has_costs, max_moves }
    }

    fn round(&self, tree: &ByMoves<S>, bound: Distance) -> Result<Round<S>, Limit> {
        self.method.set("ida");
        Ok(ida::round(tree, (self.start.clone(), self.start.clone(), 0), bound, self.budget)?.map(|(state, ..)| state))
    }

    /// `--search ida`. Moves that cost nothing could keep its bound from ever rising, so it leaves those to A*.
    pub fn ida(&self, max_moves: Option<u64>) -> Result<Found<S>, Limit> {
        let (table, budget) = (self.table(), self.budget);
        let has_costs = !table.has_equal_costs();
        let cheapest_transition = cheapest_transition(table);
        if has_costs && cheapest_transition == 0 {
            return self.astar(max_moves, None);
        }
        let (mut ladder, space) = (self.ladder()?, self.generator.moves(AtGoal::Stop, budget));
        let mut watch = Some(Bidirectional::new(&space, self.start.clone(), max_moves, budget)?);
        let mut bound = (0, 0);
        loop {
            if !has_costs && max_moves.is_some_and(|most| bound.1 > most) {
                return Err(Limit::Moves);
            }
            let nodes = SHORTEST_ROUND.max(budget.expanded().saturating_mul(16));
            if let Some(search) = &mut watch {
                match budget.trial(u64::MAX, || {
                    search.run(SHORTEST_ROUND.min(budget.expanded()).max(budget.expanded() / WATCH_SHARE))
                })? {
                    Some(Outcome::Nothing) => return within(max_moves, Err(Reason::Exhausted)),
                    Some(Outcome::Paused) => {}
                    Some(Outcome::Path(_)) | None => watch = None,
                }
            }
            ladder.iter_mut().try_for_each(|ladder| ladder.climb_as_earned(budget.expanded()).map(drop))?;
            let tree = self.by_moves(ladder.as_ref(), has_costs, max_moves);
            let round =
                || if has_costs { self.round(&tree, bound) } else { self.round_in_moves(ladder.as_ref(), bound.1) };
            // A round sees only some of the lines that the bound on moves cuts off, so each is taken to cost the least.
            let is_best = max_moves
                .is_none_or(|most| bound.0 <= (u128::from(most) + 1).saturating_mul(cheapest_transition.into()));
            match self.for_nodes(nodes, round)? {
                Some(Round::Path(path)) => return Ok(Ok((path, is_best))),
                Some(Round::Beyond(None)) => return within(max_moves, Err(Reason::Exhausted)),
                Some(Round::Beyond(Some(next))) => bound = next,
                None => {}
            }
            if !has_costs && bound.1 > 0 {
                budget.clear(bound.1 - 1);
            }
        }
    }

    /// For `show --table`: each finding's name and text.
    pub fn estimate_facts(&self) -> Vec<(&'static str, String)> {
        let Ok(Some(ladder)) = self.ladder() else {
            return vec![("estimate", "none found".into())];
        };
        let (study, estimate) = (ladder.study(), ladder.estimate());
        let bound = match estimate.distance(self.start.words()) {
            None => "the start cannot be solved".into(),
            Some((_, moves)) if estimate.is_informative() => {
                format!("at least {moves} from the start, by {}", estimate.sources().join(" and by "))
            }
            Some(_) => "none found".into(),
        };
        let largest = (1..).map_while(|rung| study.entries(rung)).last();
        let tables = largest.map_or("none fit these rows".into(), |entries| {
            let joined = if study.adds_up() { "they add up" } else { "the greatest counts" };
            format!("built as a search earns them, up to {entries} entries; {joined}")
        });
        let dead = study.pruned(self.budget).ok().flatten().map_or("none found".into(), |pruned| {
            let transitions: HashSet<_> = self.table().transitions.iter().collect();
            let kept = pruned.transitions.iter().filter(|transition| transitions.contains(transition)).count();
            let dropped = self.table().transitions.len() - pruned.transitions.len();
            format!("{dropped} rows always lead to one, and {} more can", pruned.transitions.len() - kept)
        });
        let pairs = study
            .move_pruning()
            .filter(|_| self.table().metric == Metric::Step)
            .map_or(0, |move_pruning| move_pruning.pruned);
        let pairs = match pairs {
            0 => "none found".into(),
            pairs => format!("IDA* skips {pairs} that undo each other, commute, or make one row"),
        };
        vec![("estimate", bound), ("distance tables", tables), ("dead positions", dead), ("pairs of rows", pairs)]
    }
}
