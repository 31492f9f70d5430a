//! One round of IDA*: depth first through every position whose distance and estimate stay within a bound.
//!
//! Taking one position at a time, the search would wait on each look-up and guess wrong at each cut-off. So the stack
//! holds a batch of positions at each depth, and a whole batch is expanded and judged at once. Each depth keeps the
//! space's order, and all goals within the bound lie at one depth, so the first met is the first in that order.
//! Threads take runs of one depth in turn, and the earliest run with a goal wins: the same goal for any number.

mod transpositions;

use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::transpositions::TranspositionTable;
use super::Distance;
use crate::runtime::{Budget, Charge, Limit};

/// Parents expanded at once.
const BATCH: usize = if cfg!(test) { 3 } else { 256 };
/// Threads share the first depth that has this many positions, in runs of `RUN`.
const SHARED: usize = if cfg!(test) { 8 } else { 1 << 12 };
const RUN: usize = if cfg!(test) { 2 } else { 16 };

/// A node, and its parent's place among those of the depth before.
pub type Branch<N> = (N, u32);

/// The lines of play from one start, with an estimate.
pub trait Tree: Sync {
    type Node: Clone + Send + Sync;
    type Position: Clone + Eq + Hash;
    /// `()` where only moves are counted.
    type Cost: Copy + Ord;

    /// Where a node is, and what the way there cost.
    fn way(node: &Self::Node) -> (&Self::Position, Self::Cost);

    /// Adds the children of some nodes, which stand from place `first` on and are `moves` deep, in order.
    /// It leaves out those whose total is beyond the bound, and gives the least of those totals.
    fn expand(
        &self,
        parents: &[Branch<Self::Node>],
        first: u32,
        moves: u64,
        bound: Distance,
        children: &mut Vec<Branch<Self::Node>>,
    ) -> Option<Distance>;

    fn is_goal(&self, node: &Self::Node) -> bool;

    /// The bytes that each node owns on the heap.
    fn heap_bytes(&self) -> usize;
}

pub enum Round<N> {
    /// The nodes from the root to a goal.
    Path(Vec<N>),
    /// There is no goal within the bound. The next bound, unless the tree has ended.
    Beyond(Option<Distance>),
}

impl<N> Round<N> {
    pub fn map<M>(self, change: impl Fn(N) -> M) -> Round<M> {
        match self {
            Self::Path(path) => Round::Path(path.into_iter().map(change).collect()),
            Self::Beyond(bound) => Round::Beyond(bound),
        }
    }
}

/// Searches within a bound, which must be no more than the distance of a best solution.
pub fn round<T: Tree>(tree: &T, root: T::Node, bound: Distance, budget: &Budget) -> Result<Round<T::Node>, Limit> {
    let mut trunk = Stack::new(tree, bound, budget);
    trunk.begin(&[(root, 0)], 0);
    let Some(pool) = budget.pool() else {
        return Ok(trunk.search(BATCH, |_| false)?.map_or(Round::Beyond(trunk.beyond), |goal| Round::Path(goal.0)));
    };
    if let Some((path, _)) = trunk.search(usize::MAX, |nodes| nodes >= SHARED)? {
        return Ok(Round::Path(path));
    }
    let Some(top) = trunk.height.checked_sub(1) else { return Ok(Round::Beyond(trunk.beyond)) };
    let shared = &trunk.levels[top].nodes;
    let (next_run, first_ended) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let work = |_: rayon::BroadcastContext| {
        let mut stack = Stack::new(tree, bound, budget);
        loop {
            let run = next_run.fetch_add(1, Relaxed);
            let is_needless = |_| first_ended.load(Relaxed) < run;
            let Some(roots) = shared.chunks(RUN).nth(run).filter(|_| !is_needless(0)) else {
                return (stack.beyond, None);
            };
            stack.begin(roots, top as u64);
            if let Some(ending) = stack.search(BATCH, is_needless).transpose() {
                first_ended.fetch_min(run, Relaxed);
                return (None, Some((run, ending)));
            }
        }
    };
    let (beyond, endings): (Vec<_>, Vec<_>) = pool.broadcast(work).into_iter().unzip();
    let Some((run, ending)) = endings.into_iter().flatten().min_by_key(|(run, _)| *run) else {
        return Ok(Round::Beyond(beyond.into_iter().flatten().chain(trunk.beyond).min()));
    };
    let (twig, root) = ending?;
    let mut path = trunk.lineage(run * RUN + root).0;
    path.extend(twig.into_iter().skip(1));
    Ok(Round::Path(path))
}

struct Level<N> {
    nodes: Vec<Branch<N>>,
    /// How many have been expanded.
    done: usize,
}

/// The nodes down from a root, and that root's place.
type Lineage<N> = (Vec<N>, usize);

struct Stack<'a, T: Tree> {
    tree: &'a T,
    bound: Distance,
    budget: &'a Budget,
    /// Those from `height` on are kept only for their memory.
    levels: Vec<Level<T::Node>>,
    height: usize,
    /// The depth of the first level.
    base: u64,
    beyond: Option<Distance>,
    transpositions: TranspositionTable<'a, T>,
    charge: Charge<'a>,
}

impl<'a, T: Tree> Stack<'a, T> {
    fn new(tree: &'a T, bound: Distance, budget: &'a Budget) -> Self {
        let levels = vec![Level { nodes: Vec::new(), done: 0 }];
        Self {
            tree,
            bound,
            budget,
            levels,
            height: 0,
            base: 0,
            beyond: None,
            transpositions: TranspositionTable::new(budget),
            charge: budget.no_charge(),
        }
    }

    fn begin(&mut self, roots: &[Branch<T::Node>], depth: u64) {
        (self.levels[0], self.height, self.base) = (Level { nodes: roots.to_vec(), done: 0 }, 1, depth);
    }

    /// Searches to the first goal, or to the end, or until `pauses` accepts the size of the level in hand.
    fn search(&mut self, batch: usize, pauses: impl Fn(usize) -> bool) -> Result<Option<Lineage<T::Node>>, Limit> {
        let mut meter = self.budget.meter();
        while let Some(top) = self.height.checked_sub(1).filter(|&top| !pauses(self.levels[top].nodes.len())) {
            let (Level { nodes, done }, moves) = (&self.levels[top], self.base + top as u64);
            let parents = *done..nodes.len().min(done.saturating_add(batch));
            if parents.is_empty() {
                self.height = top;
                continue;
            }
            if moves == self.bound.1
                && let Some(goal) = parents.clone().find(|&place| self.tree.is_goal(&nodes[place].0))
            {
                return Ok(Some(self.lineage(goal)));
            }
            parents.clone().try_for_each(|_| meter.tick())?;
            if self.levels.len() == self.height {
                self.charge.add(2 * size_of::<Level<T::Node>>() as u64)?;
                self.levels.push(Level { nodes: Vec::new(), done: 0 });
            }
            let [level, next] = self.levels.get_disjoint_mut([top, top + 1]).expect("both levels exist");
            (level.done, next.done) = (parents.end, 0);
            next.nodes.clear();
            let (capacity, first) = (next.nodes.capacity(), parents.start as u32);
            let beyond = self.tree.expand(&level.nodes[parents], first, moves, self.bound, &mut next.nodes);
            self.transpositions.sift(self.tree, &mut next.nodes, moves as u32 + 1)?;
            self.beyond = self.beyond.into_iter().chain(beyond).min();
            if next.nodes.capacity() > capacity {
                let bytes_each = size_of::<Branch<T::Node>>() + self.tree.heap_bytes();
                self.charge.add(((next.nodes.capacity() - capacity) * bytes_each) as u64)?;
            }
            self.height += 1;
        }
        Ok(None)
    }

    /// The nodes down to one of the top level.
    fn lineage(&self, mut place: usize) -> Lineage<T::Node> {
        let (mut nodes, mut root) = (Vec::new(), place);
        for level in self.levels[..self.height].iter().rev() {
            let (node, parent) = &level.nodes[place];
            nodes.push(node.clone());
            (root, place) = (place, *parent as usize);
        }
        nodes.reverse();
        (nodes, root)
    }
}
