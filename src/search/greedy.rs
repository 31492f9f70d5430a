//! Greedy best-first search: it always goes on from the position that seems nearest to a goal.
//!
//! Among equals the oldest comes first, which keeps solutions short. The goal is tested when a position is made, and no
//! position is added twice. It proves nothing about length, but it does come to the end of a finite space.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::hash::Hash;

use super::index::{Id, Index, lineage};
use super::{Novelty, Space, Turn};
use crate::runtime::{Budget, Charge, Limit, List};

/// The lower the more promising, and `None` only where no goal can be reached.
pub type Score<'a, S> = Box<dyn Fn(&S) -> Option<u64> + Send + 'a>;

/// About what one queue takes in the tree of queues.
const QUEUE_BYTES: u64 = 64;

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    /// The position behind it in its queue, unless it is the last.
    behind: u32,
}

pub struct Greedy<'a, S> {
    score: Score<'a, S>,
    /// With this, every novel position comes before all the others.
    pub novelty: Option<Novelty<'a, S>>,
    /// Each seed puts a position's children in another order. With 0 they are in the space's.
    pub seed: usize,
    index: Index<'a, S>,
    nodes: List<'a, Node>,
    /// The first and last position of each queue, by whether they are stale and by their score.
    open: BTreeMap<(bool, u64), (u32, u32)>,
    most_queues: usize,
    open_charge: Charge<'a>,
    goal: Option<Id>,
    expanded: u64,
    budget: &'a Budget,
}

impl<'a, S: Clone + Eq + Hash> Greedy<'a, S> {
    pub fn new(space: &dyn Space<State = S>, start: S, score: Score<'a, S>, budget: &'a Budget) -> Result<Self, Limit> {
        Ok(Self {
            score,
            novelty: None,
            seed: 0,
            goal: space.is_goal(&start).then_some(0),
            index: Index::starting(space, start, budget)?,
            nodes: List::filled(Node::default(), 1, budget)?,
            open: BTreeMap::from([((false, 0), (0, 0))]),
            most_queues: 1,
            open_charge: budget.no_charge(),
            expanded: 0,
            budget,
        })
    }

    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// Searches on for the positions from the start to a goal, until it has expanded `nodes` in all.
    pub fn run(&mut self, space: &dyn Space<State = S>, nodes: u64) -> Result<Turn<Vec<S>>, Limit> {
        let (mut meter, mut children) = (self.budget.meter(), Vec::new());
        loop {
            if let Some(goal) = self.goal {
                let ids = lineage(goal, |id| self.nodes[id].parent as Id);
                return Ok(Turn::Found(ids.map(|id| self.index[id].clone()).collect()));
            }
            if self.expanded >= nodes {
                return Ok(Turn::Paused);
            }
            let Some(parent) = self.take() else { return Ok(Turn::Exhausted) };
            meter.tick()?;
            self.expanded += 1;
            space.successors(&self.index[parent as Id], &mut |child, _| children.push((child, ())));
            let turn = (self.seed * (1 + parent as usize)).checked_rem(children.len()).unwrap_or(0);
            children.rotate_left(turn);
            let first = self.index.len();
            self.index.add_all(&mut children, |_, _, ()| Ok(()))?;
            self.nodes.reserve(self.index.len() - first)?.resize(self.index.len(), Node { parent, behind: 0 });
            self.goal = (first..self.index.len()).find(|&id| space.is_goal(&self.index[id]));
            if let Some(novelty) = self.novelty.as_mut().filter(|_| first < self.index.len()) {
                novelty.set_parent(&self.index[parent as Id]);
            }
            (first..self.index.len()).try_for_each(|id| self.enqueue(id))?;
        }
    }

    fn enqueue(&mut self, id: Id) -> Result<(), Limit> {
        let Some(score) = (self.score)(&self.index[id]) else { return Ok(()) };
        let is_novel = self.novelty.as_mut().map_or(Ok(true), |novelty| novelty.record(&self.index[id], score))?;
        match self.open.entry((!is_novel, score)) {
            Entry::Occupied(mut queue) => {
                let last = std::mem::replace(&mut queue.get_mut().1, id as u32);
                self.nodes[last as Id].behind = id as u32;
            }
            Entry::Vacant(queue) => _ = queue.insert((id as u32, id as u32)),
        }
        if self.open.len() > self.most_queues {
            self.most_queues += 1;
            self.open_charge.add(QUEUE_BYTES)?;
        }
        Ok(())
    }

    fn take(&mut self) -> Option<u32> {
        let mut queue = self.open.first_entry()?;
        let (first, last) = *queue.get();
        if first == last {
            queue.remove();
        } else {
            queue.get_mut().0 = self.nodes[first as Id].behind;
        }
        Some(first)
    }
}
