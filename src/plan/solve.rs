//! Chooses the search for one solution.

use super::job::Job;
use super::{Reason, Search, SolveOptions, Verdict};
use crate::model::{AtGoal, Metric};
use crate::runtime::Limit;
use crate::search::{Bidirectional, Order, Outcome, Textbook, Tracer};
use crate::successors::Packed;

/// The positions from the start to a goal and whether that is proved best, or why there are none.
pub type Found<S> = Result<(Vec<S>, bool), Reason>;

impl<S: Packed> Job<'_, S> {
    pub fn solve(&self, options: SolveOptions, tracer: Option<Tracer<S>>) -> Result<Verdict, Limit> {
        let found = match (options.search, self.no_goal) {
            (_, Some(reason @ (Reason::GoalContradictsWhen | Reason::GoalNeverHolds))) => Err(reason.clone()),
            (Search::Dfs, _) => self.textbook(Order::DepthFirst, options.max_moves, tracer)?,
            (Search::Bfs, _) => self.textbook(Order::BreadthFirst, options.max_moves, tracer)?,
            (_, Some(reason)) => Err(self.explained(reason.clone())),
            (Search::Astar, _) => self.unless_proved(|| self.astar(options.max_moves, tracer))?,
            (Search::Ida, _) => self.unless_proved(|| self.ida(options.max_moves))?,
            (Search::Auto, _) => match self.solve_by_algebra(options)? {
                Some(found) => found,
                None => self.proving(|| self.auto(options))?,
            },
        };
        Ok(match found {
            Ok((path, best)) => Verdict::Solved { solution: self.replay(&path), best },
            Err(reason) => Verdict::Unsolvable(reason),
        })
    }

    fn auto(&self, options: SolveOptions) -> Result<Found<S>, Limit> {
        if let Some(length) = self.only_length() {
            if options.max_moves.is_some_and(|most| length > most) {
                return Err(Limit::Moves);
            }
            return self.graded(length);
        }
        if !options.any && !self.table().has_equal_costs() {
            return self.cheapest(options.max_moves);
        }
        self.shortest(options)
    }

    /// The number of moves of every solution, if a measure fixes it and they all cost the same.
    pub fn only_length(&self) -> Option<u64> {
        let table = self.table();
        (table.metric == Metric::Step && table.has_equal_costs()).then_some(())?;
        self.measure()?.steps_to_goal(&self.start_codes())
    }

    pub fn textbook(&self, order: Order, max_moves: Option<u64>, tracer: Option<Tracer<S>>) -> Result<Found<S>, Limit> {
        self.method.set(if order == Order::DepthFirst { "dfs" } else { "bfs" });
        let layout = &self.table().layout;
        let prefer =
            self.model.prefer.as_ref().map(|prefer| |state: &S| prefer.eval_number(&layout.reader(state.words())));
        let search = Textbook {
            order,
            max_moves,
            prefer: prefer.as_ref().map(|prefer| prefer as _),
            tracer: tracer.map(Tracer::shortened),
        };
        let path = search.run(&self.generator.moves(AtGoal::Stop, self.budget), self.start.clone(), self.budget)?;
        let is_best = |path: &[S]| match order {
            _ if path.len() == 1 => true,
            Order::BreadthFirst => self.table().has_equal_costs(),
            Order::DepthFirst => self.only_length().is_some(),
        };
        Ok(path.map(|path| (is_best(&path), path)).map(|(best, path)| (path, best)).ok_or(Reason::Exhausted))
    }

    /// Breadth first, and by whatever proves fastest if that goes on for long.
    fn shortest(&self, options: SolveOptions) -> Result<Found<S>, Limit> {
        self.method.set("bfs");
        let space = self.generator.moves(AtGoal::Stop, self.budget);
        let mut search = Bidirectional::new(&space, self.start.clone(), options.max_moves, self.budget)?;
        match search.run(self.first_try(options))? {
            Outcome::Paused => {}
            outcome => return Ok(self.found(outcome)),
        }
        let tried = search.expanded();
        drop(search);
        if let Some(found) = self.plunge(options, tried)? {
            return Ok(found);
        }
        if let Some(proof) = self.proof()? {
            return Ok(Err(proof));
        }
        if let Some(found) = self.shortest_among_winning(options.max_moves)? {
            return Ok(found);
        }
        self.race(options, tried)
    }

    /// If any solution will do: depth first, for so many nodes.
    pub fn plunge(&self, options: SolveOptions, nodes: u64) -> Result<Option<Found<S>>, Limit> {
        let search = || self.textbook(Order::DepthFirst, options.max_moves, None);
        if options.any { self.budget.trial(nodes, search) } else { Ok(None) }
    }

    /// What a breadth-first search that ran to its end has shown.
    pub fn found(&self, outcome: Outcome<S>) -> Found<S> {
        match outcome {
            Outcome::Path(path) => Ok((path, self.table().has_equal_costs())),
            Outcome::Nothing => Err(Reason::Exhausted),
            Outcome::Paused => unreachable!("a search without a bound does not pause"),
        }
    }
}
