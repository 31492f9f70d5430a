//! IDA*, which wins where heuristics are strong and few routes meet: tiles, pancakes. It stores next to nothing.

use super::prelude::*;
use crate::heuristic::{ByExchanges, ByMoves, ByTransitions};
use crate::model::Metric;
use crate::plan::scheduler::growth::Growth;
use crate::plan::task::heuristics::Heuristics;
use crate::search::Distance;
use crate::search::ida::{self, Ending, Resume, Round};

/// Moves that cost nothing could keep its bound from ever rising.
pub fn has_free_moves(task: &Task) -> bool {
    counts_costs(task) && task.compiled.least_cost == 0
}

/// Where costs are equal a derived heuristic counts moves, but an estimate is always of cost.
fn counts_costs(task: &Task) -> bool {
    !task.compiled.has_equal_costs || task.estimate().is_some()
}

pub struct Ida;

impl Strategy for Ida {
    fn name(&self) -> &'static str {
        "ida"
    }

    fn serves(&self, query: &Query) -> bool {
        matches!(query.search(), Some(Search::Auto | Search::Ida))
    }

    fn setup(&self, task: &Task) -> Work {
        task.heuristic_setup()
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        if task.query.is_auto() {
            Declined::FixedLength.unless(task.fixed_length().is_none())?;
            Declined::UnequalCosts.unless(task.compiled.has_equal_costs || task.query.is_any())?;
            let heuristic = task.informative_heuristic()?.ok_or(Declined::NoHeuristic)?;
            // No pairs of such moves are pruned, so it would meet each position in every order of them.
            Declined::LongMoves.unless(heuristic.counts_steps())?;
        } else {
            Declined::FreeMoves.unless(!has_free_moves(task))?;
        }
        let heuristics = if task.estimate().is_some() { None } else { task.heuristics()? };
        at_width!(task, |view| {
            Ok(Box::new(Deepening {
                view,
                heuristics,
                level: 0,
                has_costs: counts_costs(task) && !task.query.is_auto(),
                bound: (0, 0),
                round: None,
                node: task.costs.exchange_node,
                earlier_nodes: 0,
                round_nodes: 0,
                growth: Growth::default(),
            }))
        })
    }
}

struct Deepening<'t, S: Packed> {
    view: View<'t, S>,
    heuristics: Option<&'t Heuristics>,
    /// The level of the heuristic that the figures below are for.
    level: usize,
    /// If false, it counts only moves.
    has_costs: bool,
    bound: Distance,
    round: Option<Box<dyn Resume<S> + 't>>,
    /// What a node of the last round took.
    node: Work,
    earlier_nodes: u64,
    round_nodes: u64,
    growth: Growth,
}

impl<'t, S: Packed> Deepening<'t, S> {
    fn has_better_heuristic(&self) -> bool {
        self.heuristics.is_some_and(|heuristics| heuristics.level() > self.level)
    }

    /// A round in the fastest tree that the transitions and the heuristic allow.
    fn new_round(&mut self) -> Result<Box<dyn Resume<S> + 't>, Limit> {
        let (View { task, generator, start, .. }, bound) = (self.view.clone(), self.bound);
        let (budget, heuristic) = (task.budget, self.heuristics.map(Heuristics::best));
        let pool = if task.is_repeatable() || task.estimate().is_some() { None } else { budget.pool() };
        let by_steps = heuristic.filter(|_| !self.has_costs && task.table.metric == Metric::Step);
        if let Some(heuristic) = by_steps {
            self.node = task.costs.exchange_node;
            if let Some((tree, root)) = ByExchanges::<S, 8>::new(generator, heuristic, &start) {
                return Ok(Box::new(Round::new(tree, root, bound, pool, budget)));
            }
            if let Some((tree, root)) = ByExchanges::<S, 16>::new(generator, heuristic, &start) {
                return Ok(Box::new(Round::new(tree, root, bound, pool, budget)));
            }
        }
        // With the user's estimate, work only sets the turns of the watching search, whose nodes a student would count.
        self.node = if task.estimate().is_some() { task.costs.exchange_node } else { task.costs.ida_node };
        if let Some((heuristic, all)) = by_steps.zip(self.heuristics)
            && let Some(move_pruning) = all.abstraction().move_pruning(budget)?
        {
            let tree = ByTransitions { budget, generator, heuristic, move_pruning };
            let root = tree.root(start);
            return Ok(Box::new(Round::new(tree, root, bound, pool, budget)));
        }
        let max_moves = task.query.max_moves().filter(|_| self.has_costs);
        let estimate = self.view.estimator();
        let may_overestimate = estimate.is_some();
        let heuristic = move |state: &S| match (heuristic, &estimate) {
            (Some(heuristic), _) => heuristic.distance(state.words()),
            (None, Some(estimate)) => estimate(state),
            (None, None) => Some((0, 0)),
        };
        let tree =
            ByMoves { space: self.view.moves(), heuristic, may_overestimate, has_costs: self.has_costs, max_moves };
        Ok(Box::new(Round::new(tree, (start.clone(), start, 0), bound, pool, budget)))
    }

    /// Records that no solution is better than its bound.
    fn publish(&self, known: &mut Known) {
        if self.view.task.estimate().is_some() {
            return;
        }
        if !self.has_costs {
            return known.raise_moves(self.bound.1);
        }
        // A round sees only some of the lines that the bound on moves cuts off, so each is taken to cost the least.
        let too_long = self.view.task.query.max_moves().map(|most| known.after(most.saturating_add(1)));
        known.raise_distance(too_long.map_or(self.bound, |too_long| too_long.min(self.bound)));
    }
}

impl<S: Packed> Run for Deepening<'_, S> {
    fn name(&self) -> &'static str {
        "ida"
    }

    fn forecast(&self, known: &Known) -> Forecast {
        let task = self.view.task;
        if self.heuristics.is_some_and(|heuristics| task.outdoes(heuristics)) {
            return Forecast::sure(Work::MAX);
        }
        let work = |nodes: u64| nodes.saturating_mul(self.node);
        // A round is a whole batch wide even where the heuristic is exact.
        let narrowest = known.fewest_moves().saturating_mul(task.budget.threshold(ida::BATCH) as u64 / 4);
        if self.has_better_heuristic() {
            return Forecast { next: 0, news: work(narrowest), share: f64::INFINITY };
        }
        // It counts the rounds that led up to this one. Otherwise one that grows slowly would stay just cheaper than a
        // rival's catching up, round after round.
        let next = work(self.earlier_nodes + self.round_nodes + 1);
        let round = self.growth.nodes_for(known.fewest_moves()).max(2 * self.round_nodes).max(narrowest);
        let news = if task.query.is_auto() { work(self.earlier_nodes.saturating_add(round)) } else { next };
        Forecast { next, news, share: f64::INFINITY }
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let task = self.view.task;
        if self.has_better_heuristic() {
            self.level = self.heuristics.map_or(0, Heuristics::level);
            (self.round, self.earlier_nodes, self.round_nodes, self.growth) = (None, 0, 0, Growth::default());
        }
        if !self.has_costs && self.bound.1 < known.fewest_moves() {
            (self.round, self.bound) = (None, (0, known.fewest_moves()));
            self.earlier_nodes += std::mem::take(&mut self.round_nodes);
        }
        let mut round = self.round.take().map_or_else(|| self.new_round(), Ok)?;
        let nodes = (until / self.node).saturating_sub(self.earlier_nodes + self.round_nodes);
        let before = task.budget.expanded();
        let ending = round.resume(nodes.max(1))?;
        self.round_nodes += task.budget.expanded() - before;
        match ending {
            None => self.round = Some(round),
            Some(Ending::Path(path)) => return Ok(Step::Done(Outcome::Solved(self.view.solution(&path)?))),
            Some(Ending::Beyond(None)) => return Ok(Step::EXHAUSTED),
            Some(Ending::Beyond(Some(next))) => {
                // A round far below the start's own estimate costs what one just below it does.
                self.growth.record(self.bound.1.max(next.1.saturating_sub(2)), self.round_nodes);
                self.earlier_nodes += std::mem::take(&mut self.round_nodes);
                self.bound = next;
                self.publish(known);
            }
        }
        Ok(Step::Paused)
    }
}
