//! One thread's part of a round of IDA*: a batch of nodes at each depth.

use super::transpositions::TranspositionTable;
use super::{Branch, Tree};
use crate::runtime::{Budget, Charge, Limit};
use crate::search::Distance;

struct Level<N> {
    nodes: Vec<Branch<N>>,
    /// How many have been expanded.
    done: usize,
}

/// The positions down from a root, and that root's place.
type Lineage<S> = (Vec<S>, usize);

pub struct Stack<'a, T: Tree> {
    pub bound: Distance,
    /// The least total that was beyond the bound.
    pub beyond: Option<Distance>,
    pub expanded: u64,
    /// Those from `height` on are kept only for their memory.
    levels: Vec<Level<T::Node>>,
    height: usize,
    /// The depth of the first level.
    base: u64,
    transpositions: TranspositionTable<'a, T>,
    charge: Charge<'a>,
    budget: &'a Budget,
}

impl<'a, T: Tree> Stack<'a, T> {
    pub fn new(bound: Distance, budget: &'a Budget) -> Self {
        Self {
            bound,
            beyond: None,
            expanded: 0,
            levels: vec![Level { nodes: Vec::new(), done: 0 }],
            height: 0,
            base: 0,
            transpositions: TranspositionTable::new(budget),
            charge: budget.no_charge(),
            budget,
        }
    }

    pub fn begin(&mut self, roots: &[Branch<T::Node>], depth: u64) {
        (self.levels[0], self.height, self.base) = (Level { nodes: roots.to_vec(), done: 0 }, 1, depth);
    }

    pub fn is_empty(&self) -> bool {
        self.height == 0
    }

    /// The nodes of the deepest level, and their depth.
    pub fn top(&self) -> (&[Branch<T::Node>], u64) {
        (&self.levels[self.height - 1].nodes, self.base + self.height as u64 - 1)
    }

    /// Searches to the first goal, or to the end, or until `pauses` says so. After a goal or a limit it is of no use.
    pub fn search(
        &mut self,
        tree: &T,
        batch: usize,
        pauses: impl Fn(&Self) -> bool,
    ) -> Result<Option<Lineage<T::Position>>, Limit> {
        let mut meter = self.budget.meter();
        while !self.is_empty() && !pauses(self) {
            let top = self.height - 1;
            let (Level { nodes, done }, moves) = (&self.levels[top], self.base + top as u64);
            let parents = *done..nodes.len().min(done.saturating_add(batch));
            if parents.is_empty() {
                self.height = top;
                continue;
            }
            if (moves == self.bound.1 || tree.may_overestimate())
                && let Some(goal) = parents.clone().find(|&place| tree.is_goal(&nodes[place].0))
            {
                return Ok(Some(self.lineage(goal)));
            }
            meter.tick_by(parents.len() as u64)?;
            self.expanded += parents.len() as u64;
            if self.levels.len() == self.height {
                self.charge.add(2 * size_of::<Level<T::Node>>() as u64)?;
                self.levels.push(Level { nodes: Vec::new(), done: 0 });
            }
            let [level, next] = self.levels.get_disjoint_mut([top, top + 1]).expect("both levels exist");
            (level.done, next.done) = (parents.end, 0);
            next.nodes.clear();
            let (capacity, first) = (next.nodes.capacity(), parents.start as u32);
            let beyond = tree.expand(&level.nodes[parents], first, moves, self.bound, &mut next.nodes);
            self.transpositions.sift(tree, &mut next.nodes, moves as u32 + 1)?;
            self.beyond = self.beyond.into_iter().chain(beyond).min();
            if next.nodes.capacity() > capacity {
                let bytes_each = size_of::<Branch<T::Node>>() + tree.heap_bytes();
                self.charge.add(((next.nodes.capacity() - capacity) * bytes_each) as u64)?;
            }
            self.height += 1;
        }
        Ok(None)
    }

    /// The positions down to a node of the top level.
    pub fn lineage(&self, mut place: usize) -> Lineage<T::Position> {
        let (mut path, mut root) = (Vec::new(), place);
        for level in self.levels[..self.height].iter().rev() {
            let (node, parent) = &level.nodes[place];
            path.push(T::way(node).0.clone());
            (root, place) = (place, *parent as usize);
        }
        path.reverse();
        (path, root)
    }
}
