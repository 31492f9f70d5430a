//! Lists every solution within a bound on moves that repeats no position, from the graph of all that is that near.

use super::prelude::*;
use crate::model::AtGoal;
use crate::plan::outcomes::best_paths::{self, Found};
use crate::plan::outcomes::sets;
use crate::search::{Pruned, StateGraph};

pub struct SimplePaths;

impl Strategy for SimplePaths {
    fn name(&self) -> &'static str {
        "simple paths"
    }

    fn serves(&self, query: &Query) -> bool {
        matches!(query, Query::List(Some(_), _))
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        at_width!(leanest, task, |view| {
            let graph = StateGraph::new(&view.moves(), view.start(), task.budget)?;
            Ok(Box::new(Walking { view, graph, depth: 0 }))
        })
    }
}

struct Walking<'t, S: Packed> {
    view: View<'t, S>,
    graph: StateGraph<'t, S>,
    depth: u64,
}

impl<S: Packed> Walking<'_, S> {
    fn list(&self, bound: u64, found: Found<S>) -> Result<u64, Limit> {
        let (view, task) = (&self.view, self.view.task);
        if task.model.ordered {
            return self.graph.simple_paths(bound, found);
        }
        if task.model.at_goal() == AtGoal::PlayOn || task.compiled.potential(task.budget).is_none() {
            return sets::list_simple(view, &self.graph, bound, found);
        }
        // With a potential no position recurs, and each has one depth: the graph's paths are those within the bound.
        let index = &self.graph.states;
        sets::list(view, &Pruned { space: &view.moves(), keeps: |next: &S| index.find(next).is_some() }, found)
    }
}

impl<S: Packed> Run for Walking<'_, S> {
    fn name(&self) -> &'static str {
        "dfs"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::sure(self.view.task.costs.hashed(self.graph.states.len() as u64))
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let Query::List(Some(bound), each) = self.view.task.query else { unreachable!("it serves only bounded lists") };
        if self.view.task.fixed_length().is_some_and(|length| length > bound) {
            return Err(Limit::Moves);
        }
        let task = self.view.task;
        while self.depth < bound && !self.graph.layer().is_empty() {
            if self.forecast(known).next > until {
                return Ok(Step::Paused);
            }
            self.graph.advance(&self.view.generator.moves(task.model.at_goal(), task.budget), task.model.at_goal())?;
            self.depth += 1;
        }
        if self.graph.goals.is_empty() && !self.graph.layer().is_empty() {
            return Err(Limit::Moves);
        }
        best_paths::list(&self.view, |found| self.list(bound, found), each)
    }
}
