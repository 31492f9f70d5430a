//! One round of IDA* (Korf 1985): depth first through every position whose distance and heuristic stay within a bound.
//!
//! Taking one position at a time, the search would wait on each look-up and guess wrong at each cut-off. So the stack
//! holds a batch of positions at each depth, and a whole batch is expanded and judged at once. Each depth keeps the
//! space's order, and all goals within the bound lie at one depth, so the first met is the first in that order.
//! Threads take shares of one depth in turn, and the earliest share with a goal wins: the same goal for any number.

mod stack;
mod transpositions;

use std::hash::Hash;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::ThreadPool;

use self::stack::Stack;
use super::Distance;
use crate::runtime::{Budget, Limit, Threshold};

/// Parents expanded at once.
pub const BATCH: Threshold<usize> = Threshold { usual: 256, shrunk: 3 };
/// Threads divide the first depth that has this many positions, into shares of `SHARE`.
const SHARED: Threshold<usize> = Threshold { usual: 1 << 12, shrunk: 8 };
const SHARE: Threshold<usize> = Threshold { usual: 16, shrunk: 2 };

/// A node, and its parent's place among those of the depth before.
pub type Branch<N> = (N, u32);

/// The lines of play from one start, with a heuristic.
pub trait Tree: Sync {
    type Node: Clone + Send + Sync;
    type Position: Clone + Eq + Hash + Send + Sync;
    /// `()` where only moves are counted.
    type Cost: Copy + Ord + Send + Sync;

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

    /// Whether the bound may pass the best solution's distance, so that a goal can lie at any depth.
    fn may_overestimate(&self) -> bool {
        false
    }

    /// The bytes that each node owns on the heap.
    fn heap_bytes(&self) -> usize;
}

/// How a round has ended.
pub enum Ending<S> {
    /// The positions from the root to a goal.
    Path(Vec<S>),
    /// There is no goal within the bound. The next bound, unless the tree has ended.
    Beyond(Option<Distance>),
}

/// A round in any kind of tree.
pub trait Resume<S> {
    /// Goes on for about so many nodes. `None` if it has not ended by then.
    fn resume(&mut self, nodes: u64) -> Result<Option<Ending<S>>, Limit>;
}

pub struct Round<'a, T: Tree> {
    tree: T,
    /// With threads, it goes only as far as the depth that they share.
    trunk: Stack<'a, T>,
    pool: Option<&'a ThreadPool>,
    /// One for each thread, once the trunk is done.
    workers: Vec<Mutex<Worker<'a, T>>>,
    next_share: AtomicUsize,
    budget: &'a Budget,
}

struct Worker<'a, T: Tree> {
    stack: Stack<'a, T>,
    /// The share of the trunk's last level that the stack is in.
    share: usize,
}

impl<'a, T: Tree> Round<'a, T> {
    /// The bound must be no more than the distance of a best solution, unless the tree may overestimate. With no pool,
    /// its node count is repeatable.
    pub fn new(tree: T, root: T::Node, bound: Distance, pool: Option<&'a ThreadPool>, budget: &'a Budget) -> Self {
        let mut trunk = Stack::new(bound, budget);
        trunk.begin(&[(root, 0)], 0);
        Self { tree, trunk, pool, workers: Vec::new(), next_share: 0.into(), budget }
    }

    fn on_all_threads(&mut self, pool: &ThreadPool, end: u64) -> Result<Option<Ending<T::Position>>, Limit> {
        let Self { tree, trunk, workers, next_share, budget, .. } = self;
        let worker = || Mutex::new(Worker { stack: Stack::new(trunk.bound, budget), share: 0 });
        workers.resize_with(pool.current_num_threads(), worker);
        let (batch, share_size) = (budget.threshold(BATCH), budget.threshold(SHARE));
        let (roots, depth) = trunk.top();
        let first_ended = AtomicUsize::new(usize::MAX);
        let work = |thread: rayon::BroadcastContext| {
            let Worker { stack, share } = &mut *workers[thread.index()].lock().expect("only this thread takes it");
            // A goal stands only once every earlier share has ended, so then nobody pauses.
            let stops = |share: usize| match first_ended.load(Relaxed) {
                usize::MAX => budget.expanded() >= end,
                first => first <= share,
            };
            while !stops(*share) {
                if stack.is_empty() {
                    *share = next_share.fetch_add(1, Relaxed);
                    stack.begin(roots.chunks(share_size).nth(*share)?, depth);
                }
                if let Some(ending) = stack.search(tree, batch, |_| stops(*share)).transpose() {
                    first_ended.fetch_min(*share, Relaxed);
                    return Some((*share, ending));
                }
            }
            None
        };
        let mut endings = pool.broadcast(work).into_iter().flatten().collect_vec();
        // A thread may have paused just before another found a goal.
        if !endings.is_empty() {
            endings.extend(pool.broadcast(work).into_iter().flatten());
        }
        if let Some((share, ending)) = endings.into_iter().min_by_key(|(share, _)| *share) {
            let (below, root) = ending?;
            let (mut path, _) = trunk.lineage(share * share_size + root);
            path.extend(below.into_iter().skip(1));
            return Ok(Some(Ending::Path(path)));
        }
        let stacks =
            workers.iter_mut().map(|worker| &worker.get_mut().expect("no thread panicked").stack).collect_vec();
        let has_ended =
            *next_share.get_mut() * share_size >= roots.len() && stacks.iter().all(|stack| stack.is_empty());
        let beyond = stacks.iter().filter_map(|stack| stack.beyond).chain(trunk.beyond).min();
        Ok(has_ended.then_some(Ending::Beyond(beyond)))
    }
}

impl<T: Tree> Resume<T::Position> for Round<'_, T> {
    fn resume(&mut self, nodes: u64) -> Result<Option<Ending<T::Position>>, Limit> {
        let budget = self.budget;
        let end = budget.expanded().saturating_add(nodes);
        let found = match self.pool {
            Some(_) => {
                self.trunk.search(&self.tree, usize::MAX, |stack| stack.top().0.len() >= budget.threshold(SHARED))
            }
            None => {
                let end = self.trunk.expanded.saturating_add(nodes);
                self.trunk.search(&self.tree, budget.threshold(BATCH), |stack| stack.expanded >= end)
            }
        };
        match (found?, self.pool) {
            (Some((path, _)), _) => Ok(Some(Ending::Path(path))),
            _ if self.trunk.is_empty() => Ok(Some(Ending::Beyond(self.trunk.beyond))),
            (None, Some(pool)) => self.on_all_threads(pool, end),
            (None, None) => Ok(None),
        }
    }
}
