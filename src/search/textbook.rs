//! Depth-first and breadth-first search as they are taught, with an open and a closed list.
//!
//! The goal is tested when a position is taken off the open list, and no position on either list is added again.
//! Children come off in the space's order; depth first, the most preferred comes off first.

use std::cmp::Reverse;
use std::hash::Hash;

use super::index::{Id, Index, lineage};
use super::{Listed, Space, Tracer, Turn};
use crate::runtime::{Budget, Limit, List};

/// Which end of the open list is taken from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DepthFirst,
    BreadthFirst,
}

pub type Preference<'a, S> = dyn Fn(&S) -> Option<i64> + 'a;

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    depth: u32,
}

pub struct Textbook<'a, S> {
    order: Order,
    max_moves: Option<u64>,
    /// Ranks the children of a depth-first search, highest first.
    pub prefer: Option<Box<Preference<'a, S>>>,
    pub tracer: Option<Tracer<'a, S>>,
    /// The most positions that the open list has held.
    pub largest_open: usize,
    index: Index<'a, S>,
    nodes: List<'a, Node>,
    /// The open list is `open[front..]`.
    open: List<'a, u32>,
    front: usize,
    fewest_moves: u64,
    expanded: u64,
    budget: &'a Budget,
}

impl<'a, S: Clone + Eq + Hash> Textbook<'a, S> {
    pub fn new(
        order: Order,
        space: &dyn Space<State = S>,
        start: S,
        max_moves: Option<u64>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        Ok(Self {
            order,
            max_moves,
            prefer: None,
            tracer: None,
            largest_open: 1,
            index: Index::starting(space, start, budget)?,
            nodes: List::filled(Node::default(), 1, budget)?,
            open: List::filled(0, 1, budget)?,
            front: 0,
            fewest_moves: 0,
            expanded: 0,
            budget,
        })
    }

    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// No solution has fewer moves than this.
    pub fn fewest_moves(&self) -> u64 {
        self.fewest_moves
    }

    /// Searches on for the positions from the start to a goal, until it has expanded `nodes` in all.
    pub fn run(&mut self, space: &dyn Space<State = S>, nodes: u64) -> Result<Turn<Vec<S>>, Limit> {
        let is_stack = self.order == Order::DepthFirst;
        let (mut children, mut meter) = (Vec::new(), self.budget.meter());
        while self.front < self.open.len() {
            if self.expanded >= nodes {
                return Ok(Turn::Paused);
            }
            let taken = self.take();
            let depth = self.nodes[taken].depth;
            let is_goal = space.is_goal(&self.index[taken]);
            if !is_stack {
                self.fewest_moves = depth.into();
            }
            if !is_goal && self.max_moves != Some(depth.into()) {
                meter.tick()?;
                self.expanded += 1;
                space.successors(&self.index[taken], &mut |child, _| children.push((child, ())));
                self.add(&mut children, Node { parent: taken as u32, depth: depth + 1 })?;
            }
            if let Some(tracer) = &mut self.tracer {
                let listed = |id: Id| {
                    let parent = (id > 0).then(|| &self.index[self.nodes[id].parent as Id]);
                    Listed { state: &self.index[id], parent, costs: None }
                };
                let waiting = self.open[self.front..].iter().map(|&id| listed(id as Id));
                tracer.step(is_goal, || {
                    (listed(taken), if is_stack { waiting.rev().collect() } else { waiting.collect() })
                });
            }
            if is_goal {
                let ids = lineage(taken, |id| self.nodes[id].parent as Id);
                return Ok(Turn::Found(ids.map(|id| self.index[id].clone()).collect()));
            }
        }
        let was_cut = |most| self.nodes.iter().any(|node| u64::from(node.depth) == most);
        if self.max_moves.is_some_and(was_cut) { Err(Limit::Moves) } else { Ok(Turn::Exhausted) }
    }

    fn take(&mut self) -> Id {
        if self.order == Order::DepthFirst {
            return self.open.pop().expect("the list is not empty") as Id;
        }
        self.front += 1;
        self.open[self.front - 1] as Id
    }

    fn add(&mut self, children: &mut Vec<(S, ())>, node: Node) -> Result<(), Limit> {
        let (is_stack, before) = (self.order == Order::DepthFirst, self.open.len());
        if is_stack && let Some(prefer) = &self.prefer {
            children.sort_by_cached_key(|(child, ())| Reverse(prefer(child)));
        }
        self.index.add_all(children, |id, is_new, ()| {
            if is_new {
                self.nodes.push(node)?;
            } else if self.max_moves.is_some() && node.depth < self.nodes[id].depth {
                // Within a bound, a shorter path to a known position may reach goals that the longer could not.
                self.nodes[id] = node;
            } else {
                return Ok(());
            }
            self.open.push(id as u32)
        })?;
        if is_stack {
            self.open[before..].reverse();
        }
        self.largest_open = self.largest_open.max(self.open.len() - self.front);
        Ok(())
    }
}
