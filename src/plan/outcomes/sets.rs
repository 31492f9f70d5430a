//! `ordered = false`: solutions are one if they make the same moves, each as often, and end in the same position.

use std::ops::ControlFlow;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::best_paths::Found;
use crate::model::{AtGoal, EntryId, InstanceId, Position};
use crate::plan::task::view::{View, codes, position};
use crate::runtime::Limit;
use crate::search::sets::{self, Label, Multiset, Ways};
use crate::search::{Space, StateGraph};
use crate::successors::Packed;

/// Hands over one path of an acyclic graph for each set of moves and end, and gives how many.
pub fn list<S: Packed>(view: &View<S>, graph: &dyn Space<State = S>, found: Found<S>) -> Result<u64, Limit> {
    let mut labels = Labels::new(view);
    sets::list(graph, view.start(), &mut |from, ends| labels.of(from, ends), view.task.budget, found)
}

/// The same for the paths within a bound that repeat no position. Which of those can go on depends on where they have
/// been, so every order is walked.
pub fn list_simple<S: Packed>(
    view: &View<S>,
    graph: &StateGraph<S>,
    bound: u64,
    found: Found<S>,
) -> Result<u64, Limit> {
    let (mut labels, mut ways) = (Labels::new(view), Ways::new(view.task.budget));
    let mut is_new = |path: &[S]| {
        let mut moves = Multiset::default();
        for pair in path.windows(2) {
            moves.add(labels.of(&pair[0], &pair[1..])?[0]);
        }
        ways.insert(&(graph.states.find(&path[path.len() - 1]).expect("the path is the graph's"), moves))
    };
    let (mut listed, mut limit) = (0, None);
    graph.simple_paths(bound, &mut |path| match is_new(path) {
        Ok(false) => ControlFlow::Continue(()),
        Ok(true) => {
            listed += 1;
            found(path)
        }
        Err(reached) => {
            limit = Some(reached);
            ControlFlow::Break(())
        }
    })?;
    limit.map_or(Ok(listed), Err)
}

/// Numbers the moves as they are met.
struct Labels<'v, S: Packed> {
    view: &'v View<'v, S>,
    identities: IndexSet<(EntryId, Vec<String>)>,
    /// Where there are no blocks, an instance is the same move in every position.
    of_instance: HashMap<InstanceId, Label>,
}

impl<'v, S: Packed> Labels<'v, S> {
    fn new(view: &'v View<S>) -> Self {
        Self { view, identities: IndexSet::new(), of_instance: HashMap::default() }
    }

    /// The move from a position to each of some others: the cheapest that leads there, and then the first.
    fn of(&mut self, from: &S, ends: &[S]) -> Result<Vec<Label>, Limit> {
        let View { task, generator, .. } = self.view;
        let mut labels = HashMap::<S, ((u64, InstanceId), Label)>::default();
        if task.model.blocks.is_empty() {
            generator.steps(from, task.budget, |transition, next, cost| {
                let instance = task.table.transitions[transition].instance;
                if labels.get(&next).is_none_or(|&(least, _)| (cost, instance) < least) {
                    labels.insert(next, ((cost, instance), self.of_instance(instance)));
                }
                true
            });
        } else {
            // A transition stands for every look-alike block, so only the interpreter can tell the instance.
            let before = position(&generator.unpack(from), task.table, task.model);
            for made in task.model.moves(&before, AtGoal::PlayOn) {
                let next = codes(&made.position, task.table, task.model).expect("play reaches the position");
                labels
                    .insert(generator.pack(&next), ((made.cost, made.steps[0]), self.of_step(made.steps[0], &before)));
            }
        }
        let cut_short = || task.budget.poisoned().expect("only a limit can hide a move");
        ends.iter().map(|end| labels.get(end).map(|&(_, label)| label).ok_or_else(cut_short)).collect()
    }

    fn of_instance(&mut self, instance: InstanceId) -> Label {
        if let Some(&label) = self.of_instance.get(&instance) {
            return label;
        }
        let label = self.of_step(instance, self.view.task.origin);
        self.of_instance.insert(instance, label);
        label
    }

    fn of_step(&mut self, instance: InstanceId, before: &Position) -> Label {
        self.identities.insert_full(self.view.task.model.move_identity(instance, before)).0 as Label
    }
}
