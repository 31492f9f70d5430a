//! Greedy best-first search: it always goes on from the position that seems nearest to a goal.
//!
//! Among equals the oldest comes first, which keeps solutions short. The goal is tested when a position is made, and no
//! position is added twice. It proves nothing about length, but it does come to the end of a finite space.

use std::hash::Hash;

use super::index::{Id, Index, lineage};
use super::open_list::OpenList;
use super::{Novelty, Space, Turn};
use crate::runtime::{Budget, Limit, List};

/// The lower the more promising, and `None` only where no goal can be reached.
pub type Score<'a, S> = Box<dyn Fn(&S) -> Option<u64> + Send + 'a>;

pub struct Greedy<'a, S> {
    score: Score<'a, S>,
    /// With this, every novel position comes before all the others.
    pub novelty: Option<Novelty<'a, S>>,
    /// Each seed puts a position's children in another order. With 0 they are in the space's.
    pub seed: usize,
    index: Index<'a, S>,
    parents: List<'a, u32>,
    /// By whether a position is stale, and by its score.
    open: OpenList<'a, (bool, u64)>,
    goal: Option<Id>,
    expanded: u64,
    budget: &'a Budget,
}

impl<'a, S: Clone + Eq + Hash> Greedy<'a, S> {
    pub fn new(space: &dyn Space<State = S>, start: S, score: Score<'a, S>, budget: &'a Budget) -> Result<Self, Limit> {
        let mut open = OpenList::new(budget);
        open.push((false, 0), 0)?;
        Ok(Self {
            score,
            novelty: None,
            seed: 0,
            goal: space.is_goal(&start).then_some(0),
            index: Index::starting(space, start, budget)?,
            parents: List::filled(0, 1, budget)?,
            open,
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
                let ids = lineage(goal, |id| self.parents[id] as Id);
                return Ok(Turn::Found(ids.map(|id| self.index[id].clone()).collect()));
            }
            if self.expanded >= nodes {
                return Ok(Turn::Paused);
            }
            let Some((_, parent)) = self.open.pop() else { return Ok(Turn::Exhausted) };
            meter.tick()?;
            self.expanded += 1;
            space.successors(&self.index[parent as Id], &mut |child, _| children.push((child, ())));
            let turn = (self.seed * (1 + parent as usize)).checked_rem(children.len()).unwrap_or(0);
            children.rotate_left(turn);
            let first = self.index.len();
            self.index.add_all(&mut children, |_, _, ()| Ok(()))?;
            self.parents.reserve(self.index.len() - first)?.resize(self.index.len(), parent);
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
        self.open.push((!is_novel, score), id as u32)
    }
}
