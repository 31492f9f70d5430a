//! Explores breadth first, one position at a time. It fits any table.
//!
//! It keeps only the layers that a child can lie in. To look back from the goals where not every move can be undone,
//! it keeps the whole graph.

use super::prelude::*;
use crate::analysis::{Classes, Quotient};
use crate::model::{AtGoal, Metric};
use crate::plan::outcomes::explore::Explorer;
use crate::plan::task::symmetry::{self, Reduction};
use crate::runtime::{List, Meter};
use crate::search::{Backward, Breadth, Census, Frontier, Keep, Recall, Space, StateGraph, Stop};
use crate::successors::Moves;
use crate::table::Code;

/// In a space smaller than this, finding out how much can be forgotten costs more than it saves.
const WORTH_FORGETTING: Threshold<u64> = Threshold { usual: 1 << 14, shrunk: 2 };

/// Positions that are tested together for being goals.
const GOALS_AT_ONCE: usize = 1 << 10;

pub struct Exhaustive;

impl Strategy for Exhaustive {
    fn name(&self) -> &'static str {
        "exhaustive"
    }

    fn serves(&self, query: &Query) -> bool {
        query.exploring().is_some()
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        if task.query.exploring().is_some_and(|options| options.symmetry) {
            at_width!(task, |view| Exploring::boxed(view))
        } else {
            at_width!(leanest, task, |view| Exploring::boxed(view))
        }
    }
}

struct Exploring<'t, S: Packed> {
    view: View<'t, S>,
    /// If it counts classes. Otherwise it may go through them only for speed.
    classes: Option<Classes<S>>,
    reduction: Reduction<S>,
    explorer: Explorer,
    store: Store<'t, S>,
    census: Census,
    /// The first position of the deepest layer.
    farthest: S,
    /// The positions or classes met.
    stored: u64,
}

enum Store<'t, S: Packed> {
    /// With the goals, if it is to turn back from them.
    Layers(Box<Breadth<'t, S>>, Option<List<'t, S>>),
    /// With the search from its goals, once it has turned back.
    Graph(Box<StateGraph<'t, S>>, Option<Backward<'t>>),
}

impl<'t, S: Packed> Exploring<'t, S> {
    fn boxed(view: View<'t, S>) -> Prepared<'t> {
        let (task, budget, start) = (view.task, view.task.budget, view.start());
        let options = task.query.exploring().expect("it serves only explorations");
        let can_return = options.looks_back() && task.compiled.is_reversible(budget)?;
        let needs_graph = options.looks_back() && !can_return;
        let group = options.symmetry.then(|| symmetry::whole_group(task)).transpose()?;
        let classes = group.map(|group| Classes::of(group, budget)).transpose()?;
        let reduction = Reduction::weighed(!needs_graph);
        let mut explorer = Explorer::new(task, can_return);
        explorer.symmetries = group.map(|group| group.order());
        let space = view.generator.moves(AtGoal::PlayOn, budget);
        let census = Census { goals: space.is_goal(&start).into(), dead_ends: 0 };
        let store = if needs_graph {
            Store::Graph(Box::new(StateGraph::new(&space, start.clone(), budget)?), None)
        } else {
            let mut goals = List::owning(space.heap_bytes(), budget);
            if census.goals > 0 {
                goals.push(start.clone())?;
            }
            let search = Breadth::new(&space, vec![start.clone()], Keep::LastLayer, budget)?;
            Store::Layers(Box::new(search), options.hardest.then_some(goals))
        };
        Ok(Box::new(Self { view, classes, reduction, explorer, store, census, farthest: start, stored: 1 }))
    }
}

impl<S: Packed> Run for Exploring<'_, S> {
    fn name(&self) -> &'static str {
        "bfs"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::sure(self.view.task.costs.hashed(self.explorer.positions))
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let Self { view, reduction, explorer, store, census, farthest, stored, classes } = self;
        let task = view.task;
        let recall = if *stored < task.budget.threshold(WORTH_FORGETTING) {
            Recall::Everything
        } else if task.compiled.is_reversible(task.budget)? {
            Recall::TwoLayers
        } else if task.table.metric == Metric::Step && task.compiled.potential(task.budget).is_some() {
            Recall::Nothing
        } else {
            Recall::Everything
        };
        let moves = view.generator.moves(AtGoal::PlayOn, task.budget);
        let space = if let Some(classes) = classes {
            Quotient::counting(moves, classes, task.budget)
        } else {
            reduction.begin_if_large(view, *stored)?;
            reduction.of(moves)
        };
        let mut frontier = Turn { view, space, recall, meter: task.budget.meter(), store, census, farthest, stored };
        loop {
            if frontier.census.goals > 0 {
                known.nearest_goal.get_or_insert(explorer.depth);
            }
            let step = explorer.advance(&mut frontier, task, known)?;
            if !matches!(step, Step::Paused) || task.costs.hashed(explorer.positions) > until {
                return Ok(step);
            }
        }
    }
}

/// The search for one turn, in which its space stays the same.
struct Turn<'r, 't, S: Packed> {
    view: &'r View<'t, S>,
    space: Quotient<'r, Moves<'t, S>>,
    recall: Recall,
    meter: Meter<'t>,
    store: &'r mut Store<'t, S>,
    census: &'r mut Census,
    farthest: &'r mut S,
    stored: &'r mut u64,
}

impl<S: Packed> Frontier for Turn<'_, '_, S> {
    fn advance(&mut self) -> Result<u64, Limit> {
        let space = &self.space;
        let (layer, mut kept_goals) = match self.store {
            Store::Layers(search, goals) => {
                search.forget(space, &|| self.recall)?;
                search.advance(space, &mut self.meter, Stop::Never)?;
                self.census.dead_ends = search.dead_ends();
                (search.layer(), goals.as_mut())
            }
            Store::Graph(graph, None) => {
                let parents = graph.layer();
                graph.advance(space, AtGoal::PlayOn)?;
                let dead_ends = parents.filter(|&id| graph.children(id).is_empty() && !graph.is_goal(id));
                self.census.dead_ends += dead_ends.map(|id| space.weight(&graph.states[id])).sum::<u64>();
                (&graph.states[graph.layer()], None)
            }
            Store::Graph(graph, Some(backward)) => {
                let has_grown = backward.advance()?;
                let first = backward.layer().iter().min().expect("there is a goal");
                *self.farthest = graph.states[*first as usize].clone();
                let size = backward.layer().iter().map(|&id| space.weight(&graph.states[id as usize])).sum();
                return Ok(if has_grown { size } else { 0 });
            }
        };
        let goals =
            layer.chunks(GOALS_AT_ONCE).flat_map(|some| space.goals_among(some).into_iter().map(|place| &some[place]));
        for goal in goals {
            self.census.goals += space.weight(goal);
            if let Some(goals) = &mut kept_goals {
                goals.push(goal.clone())?;
            }
        }
        if let Some(first) = layer.first() {
            self.farthest.clone_from(first);
        }
        *self.stored += layer.len() as u64;
        Ok(layer.iter().map(|state| space.weight(state)).sum())
    }

    fn has_next_layer(&mut self) -> Result<bool, Limit> {
        let Store::Layers(search, _) = self.store else { return Ok(self.advance()? > 0) };
        let first = search.advance(&self.space, &mut self.meter, Stop::AtAny)?;
        self.census.dead_ends = search.dead_ends();
        Ok(first.is_some())
    }

    fn farthest(&self) -> Vec<Code> {
        self.view.generator.unpack(self.farthest)
    }

    fn census(&mut self) -> Result<Census, Limit> {
        Ok(*self.census)
    }

    fn turn_back(&mut self) -> Result<(), Limit> {
        match self.store {
            Store::Layers(search, goals) => {
                let goals = goals.take().expect("it was made to turn back").to_vec();
                self.farthest.clone_from(&goals[0]);
                **search = Breadth::new(&self.space, goals, Keep::LastLayer, self.view.task.budget)?;
            }
            Store::Graph(graph, backward) => *backward = Some(graph.backward()?),
        }
        Ok(())
    }
}
