//! A space written out with all of its moves, for questions that look backward when the transitions cannot be reversed.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::Space;
use super::index::{Id, Index};
use crate::runtime::{Budget, Limit, List};

/// The distance of a position from which no goal can be reached.
pub const LOST: u32 = u32::MAX;

pub struct StateGraph<'a, S> {
    /// In breadth-first order.
    pub states: Index<'a, S>,
    /// Each position's distinct children, in the space's order: those of `id` end at `ends[id]`.
    children: List<'a, u32>,
    ends: List<'a, usize>,
    goals: List<'a, u32>,
    /// Whether the bound on depth left some position unexpanded.
    pub is_cut: bool,
    budget: &'a Budget,
}

impl<'a, S: Clone + Eq + std::hash::Hash> StateGraph<'a, S> {
    /// Every position that can be reached. Given a bound, only those that a solution within it could pass:
    /// no deeper than that, and not past a goal.
    pub fn new(space: &dyn Space<State = S>, start: S, bound: Option<u64>, budget: &'a Budget) -> Result<Self, Limit> {
        let mut states = Index::starting(space, start, budget)?;
        let (mut children, mut ends, mut goals) = (List::new(budget), List::new(budget), List::new(budget));
        let mut last_parents = List::filled(u32::MAX, 1, budget)?;
        let (mut meter, mut batch) = (budget.meter(), Vec::new());
        let (mut depth, mut layer_end, mut is_cut) = (0, 1, false);
        while ends.len() < states.len() {
            let id = ends.len();
            if id == layer_end {
                (depth, layer_end) = (depth + 1, states.len());
            }
            let is_goal = space.is_goal(&states[id]);
            if is_goal {
                goals.push(id as u32)?;
            }
            is_cut |= !is_goal && bound == Some(depth);
            if bound.is_none_or(|bound| depth < bound && !is_goal) {
                meter.tick()?;
                space.successors(&states[id], &mut |child, _| batch.push((child, ())));
                states.add_all(&mut batch, |child, is_new, ()| {
                    if is_new {
                        last_parents.push(u32::MAX)?;
                    }
                    let is_repeat = std::mem::replace(&mut last_parents[child], id as u32) == id as u32;
                    if is_repeat { Ok(()) } else { children.push(child as u32) }
                })?;
            }
            ends.push(children.len())?;
        }
        Ok(Self { states, children, ends, goals, is_cut, budget })
    }

    pub fn children(&self, id: Id) -> &[u32] {
        &self.children[id.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[id]]
    }

    /// Each position's moves to the nearest goal, or [`LOST`].
    pub fn distances_to_goal(&self) -> Result<List<'a, u32>, Limit> {
        let count = self.states.len();
        // A counting sort of the moves by where they lead: the parents of `id` come to start at `starts[id]`.
        let mut starts = List::filled(0, count + 1, self.budget)?;
        self.children.iter().for_each(|&child| starts[child as Id] += 1);
        (1..=count).for_each(|id| starts[id] += starts[id - 1]);
        let mut parents = List::filled(0, self.children.len(), self.budget)?;
        for (id, &child) in (0..count).flat_map(|id| self.children(id).iter().map(move |child| (id, child))) {
            starts[child as Id] -= 1;
            parents[starts[child as Id]] = id as u32;
        }
        self.budget.poll()?;
        let mut distances = List::filled(LOST, count, self.budget)?;
        let mut queue = List::new(self.budget);
        let queue = queue.reserve(count)?;
        queue.extend_from_slice(&self.goals);
        queue.iter().for_each(|&goal| distances[goal as Id] = 0);
        let mut front = 0;
        while let Some(id) = queue.get(front).map(|&id| id as Id) {
            front += 1;
            for &parent in &parents[starts[id]..starts[id + 1]] {
                if distances[parent as Id] == LOST {
                    distances[parent as Id] = distances[id] + 1;
                    queue.push(parent);
                }
            }
        }
        Ok(distances)
    }

    /// Hands over each way to a goal that has at most `bound` moves and repeats no position, and gives how many.
    /// The graph must have been made with that bound.
    pub fn simple_paths(&self, bound: u64, each: &mut dyn FnMut(&[S]) -> ControlFlow<()>) -> Result<u64, Limit> {
        let distances = self.distances_to_goal()?;
        let mut is_on_path = List::filled(false, self.states.len(), self.budget)?;
        // Each position of the path, and how many of its children have been tried.
        let mut path = List::filled((0, 0), 1, self.budget)?;
        let (mut listed, mut meter) = (0, self.budget.meter());
        while let Some(&(id, tried)) = path.last() {
            if distances[id] == 0 {
                listed += 1;
                if each(&path.iter().map(|&(id, _)| self.states[id].clone()).collect_vec()).is_break() {
                    break;
                }
            }
            let moves = path.len() as u64;
            let is_hopeful = |child: Id| {
                !is_on_path[child] && distances[child] != LOST && moves + u64::from(distances[child]) <= bound
            };
            let next = self.children(id).iter().enumerate().skip(tried).find(|&(_, &child)| is_hopeful(child as Id));
            is_on_path[id] = next.is_some();
            path.pop();
            if let Some((place, &child)) = next {
                meter.tick()?;
                path.reserve(2)?.extend([(id, place + 1), (child as Id, 0)]);
            }
        }
        Ok(listed)
    }
}
