//! Depth-first and breadth-first search as they are taught, with an open and a closed list.
//!
//! The goal is tested when a position is taken off the open list, and no position on either list is added again.
//! Children come off in the space's order; depth first, the most preferred comes off first.

use std::cmp::Reverse;

use super::Space;
use super::index::{Id, Index, lineage};
use crate::runtime::{Budget, Limit, List};

/// Which end of the open list is taken from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DepthFirst,
    BreadthFirst,
}

/// Takes the position taken, the open list with the next first, and the closed list.
type Listener<'a, S> = dyn FnMut(&S, Vec<&S>, &[S]) + 'a;
type Preference<'a, S> = dyn Fn(&S) -> Option<i64> + 'a;

/// Hears of the first steps of a search.
pub struct Tracer<'a, S> {
    steps: usize,
    closed: Vec<S>,
    each: &'a mut Listener<'a, S>,
}

impl<'a, S: Clone> Tracer<'a, S> {
    pub fn new(steps: usize, each: &'a mut Listener<'a, S>) -> Self {
        Self { steps, closed: Vec::new(), each }
    }

    /// The same tracer for a shorter lifetime, which its `&mut dyn` keeps the compiler from seeing.
    pub fn shortened<'b>(self) -> Tracer<'b, S>
    where
        'a: 'b,
    {
        Tracer { steps: self.steps, closed: self.closed, each: self.each }
    }

    pub(super) fn step<'s>(&mut self, taken: &S, is_goal: bool, open: impl FnOnce() -> Vec<&'s S>)
    where
        S: 's,
    {
        if let Some(left) = self.steps.checked_sub(1) {
            self.steps = left;
            self.closed.extend((!is_goal).then(|| taken.clone()));
            (self.each)(taken, open(), &self.closed);
        }
    }
}

pub struct Textbook<'a, S> {
    pub order: Order,
    /// Ranks the children of a depth-first search, highest first.
    pub prefer: Option<&'a Preference<'a, S>>,
    pub max_moves: Option<u64>,
    pub tracer: Option<Tracer<'a, S>>,
}

impl<S: Clone + Eq + std::hash::Hash> Textbook<'_, S> {
    pub fn new(order: Order, max_moves: Option<u64>) -> Self {
        Self { order, prefer: None, max_moves, tracer: None }
    }

    /// The positions from the start to a goal, or `None` if no goal can be reached.
    pub fn run(mut self, space: &dyn Space<State = S>, start: S, budget: &Budget) -> Result<Option<Vec<S>>, Limit> {
        let is_stack = self.order == Order::DepthFirst;
        let mut index = Index::starting(space, start, budget)?;
        let mut parents_and_depths = List::filled((0u32, 0u32), 1, budget)?;
        // The open list is `open[front..]`.
        let (mut open, mut front) = (List::filled(0u32, 1, budget)?, 0);
        let (mut children, mut meter) = (Vec::new(), budget.meter());
        while front < open.len() {
            let taken = if is_stack { open.pop().expect("the list is not empty") } else { open[front] };
            front += usize::from(!is_stack);
            let depth = parents_and_depths[taken as Id].1;
            let is_goal = space.is_goal(&index[taken as Id]);
            if !is_stack && depth > 0 {
                budget.clear(u64::from(depth) - 1);
            }
            if !is_goal && self.max_moves != Some(depth.into()) {
                meter.tick()?;
                space.successors(&index[taken as Id], &mut |child, _| children.push((child, ())));
                if let Some(prefer) = self.prefer.filter(|_| is_stack) {
                    children.sort_by_cached_key(|(child, ())| Reverse(prefer(child)));
                }
                let before = open.len();
                index.add_all(&mut children, |id, is_new, ()| {
                    if is_new {
                        parents_and_depths.push((taken, depth + 1))?;
                    } else if self.max_moves.is_some() && depth + 1 < parents_and_depths[id].1 {
                        // Within a bound, a shorter way to a known position may reach goals that the longer could not.
                        parents_and_depths[id] = (taken, depth + 1);
                    } else {
                        return Ok(());
                    }
                    open.push(id as u32)
                })?;
                if is_stack {
                    open[before..].reverse();
                }
            }
            if let Some(tracer) = &mut self.tracer {
                let waiting = open[front..].iter().map(|&id| &index[id as Id]);
                tracer.step(&index[taken as Id], is_goal, || {
                    if is_stack { waiting.rev().collect() } else { waiting.collect() }
                });
            }
            if is_goal {
                return Ok(Some(
                    lineage(taken as Id, |id| parents_and_depths[id].0 as Id).map(|id| index[id].clone()).collect(),
                ));
            }
        }
        let was_cut = |most| parents_and_depths.iter().any(|&(_, depth)| u64::from(depth) == most);
        if self.max_moves.is_some_and(was_cut) { Err(Limit::Moves) } else { Ok(None) }
    }
}
