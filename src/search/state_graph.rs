//! A space written out with all of its moves, for questions that look backward when the moves cannot be reversed.

use std::hash::Hash;
use std::ops::{ControlFlow, Range};

use itertools::Itertools;

use super::Space;
use super::index::{Id, Index};
use crate::model::AtGoal;
use crate::runtime::{Budget, Limit, List};

/// The distance of a position from which no goal has been found to be reachable.
const LOST: u32 = u32::MAX;

pub struct StateGraph<'a, S> {
    /// In breadth-first order.
    pub states: Index<'a, S>,
    /// Each expanded position's distinct children, in the space's order: those of `id` end at `ends[id]`.
    children: List<'a, u32>,
    ends: List<'a, usize>,
    /// For each position, the last one expanded that led to it.
    last_parents: List<'a, u32>,
    /// In rising order.
    pub goals: List<'a, u32>,
    budget: &'a Budget,
}

impl<'a, S: Clone + Eq + Hash> StateGraph<'a, S> {
    pub fn new(space: &dyn Space<State = S>, start: S, budget: &'a Budget) -> Result<Self, Limit> {
        Ok(Self {
            goals: List::filled(0, space.is_goal(&start).into(), budget)?,
            states: Index::starting(space, start, budget)?,
            children: List::new(budget),
            ends: List::new(budget),
            last_parents: List::filled(u32::MAX, 1, budget)?,
            budget,
        })
    }

    /// The positions that are not expanded yet.
    pub fn layer(&self) -> Range<Id> {
        self.ends.len()..self.states.len()
    }

    pub fn is_goal(&self, id: Id) -> bool {
        self.goals.binary_search(&(id as u32)).is_ok()
    }

    /// Expands the last layer.
    pub fn advance(&mut self, space: &dyn Space<State = S>, at_goal: AtGoal) -> Result<(), Limit> {
        let (mut meter, mut batch) = (self.budget.meter(), Vec::new());
        for id in self.layer() {
            if at_goal == AtGoal::PlayOn || !self.is_goal(id) {
                meter.tick()?;
                space.successors(&self.states[id], &mut |child, _| batch.push((child, ())));
                self.states.add_all(&mut batch, |child, is_new, ()| {
                    if is_new {
                        self.last_parents.push(u32::MAX)?;
                    }
                    let is_repeat = std::mem::replace(&mut self.last_parents[child], id as u32) == id as u32;
                    if is_repeat { Ok(()) } else { self.children.push(child as u32) }
                })?;
            }
            self.ends.push(self.children.len())?;
        }
        for id in self.layer().filter(|&id| space.is_goal(&self.states[id])) {
            self.goals.push(id as u32)?;
        }
        Ok(())
    }

    pub fn children(&self, id: Id) -> &[u32] {
        let Some(&end) = self.ends.get(id) else { return &[] };
        &self.children[if id == 0 { 0 } else { self.ends[id - 1] }..end]
    }

    /// A search against the moves, whose first layer is the goals.
    pub fn backward(&self) -> Result<Backward<'a>, Limit> {
        let count = self.states.len();
        // A counting sort of the moves by where they lead: the parents of `id` come to start at `starts[id]`.
        let mut starts = List::filled(0, count + 1, self.budget)?;
        self.children.iter().for_each(|&child| starts[child as Id] += 1);
        (1..=count).for_each(|id| starts[id] += starts[id - 1]);
        let mut parents = List::filled(0, self.children.len(), self.budget)?;
        for id in 0..count {
            if id % (1 << 16) == 0 {
                self.budget.poll()?;
            }
            for &child in self.children(id) {
                starts[child as Id] -= 1;
                parents[starts[child as Id]] = id as u32;
            }
        }
        let (mut distances, mut queue) = (List::filled(LOST, count, self.budget)?, List::new(self.budget));
        queue.reserve(count)?.extend_from_slice(&self.goals);
        queue.iter().for_each(|&goal| distances[goal as Id] = 0);
        Ok(Backward { starts, parents, distances, queue, layer_start: 0, budget: self.budget })
    }

    /// Hands over each path to a goal that has at most `bound` moves and repeats no position, and gives how many.
    /// The graph must be that deep. Paths go on through the goals that it has expanded.
    pub fn simple_paths(&self, bound: u64, each: &mut dyn FnMut(&[S]) -> ControlFlow<()>) -> Result<u64, Limit> {
        let mut backward = self.backward()?;
        while backward.advance()? {}
        let distances = backward.distances;
        let mut is_on_path = List::filled(false, self.states.len(), self.budget)?;
        // Each position of the path, and how many of its children have been tried.
        let mut path = List::filled((0, 0), 1, self.budget)?;
        let (mut listed, mut meter) = (0, self.budget.meter());
        while let Some(&(id, tried)) = path.last() {
            if distances[id] == 0 && tried == 0 {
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

/// Breadth-first search from a graph's goals.
pub struct Backward<'a> {
    starts: List<'a, usize>,
    parents: List<'a, u32>,
    distances: List<'a, u32>,
    queue: List<'a, u32>,
    layer_start: usize,
    budget: &'a Budget,
}

impl Backward<'_> {
    /// The ids in its deepest layer.
    pub fn layer(&self) -> &[u32] {
        &self.queue[self.layer_start..]
    }

    /// Makes the next layer, if there is one.
    pub fn advance(&mut self) -> Result<bool, Limit> {
        let end = self.queue.len();
        for place in self.layer_start..end {
            if place % (1 << 16) == 0 {
                self.budget.poll()?;
            }
            let id = self.queue[place] as Id;
            for &parent in &self.parents[self.starts[id]..self.starts[id + 1]] {
                if self.distances[parent as Id] == LOST {
                    self.distances[parent as Id] = self.distances[id] + 1;
                    self.queue.push(parent)?;
                }
            }
        }
        let has_grown = self.queue.len() > end;
        if has_grown {
            self.layer_start = end;
        }
        Ok(has_grown)
    }
}
