//! A* (Hart, Nilsson and Raphael 1968), and with no heuristic uniform-cost search.
//!
//! Nodes are ordered by cost, then by moves, so moves that cost nothing are no trouble. Among equals the deeper
//! comes first, and then the older. A heuristic need not be consistent: a position
//! is expanded again when a better path to it turns up.

use std::cmp::Reverse;
use std::hash::Hash;

use super::index::{Id, Index, lineage};
use super::open_list::OpenList;
use super::{Costs, Distance, Listed, Space, Tracer, Turn};
use crate::model::AtGoal;
use crate::runtime::{Budget, Limit, List, Meter};

/// Never more than the distance to the nearest goal; `None` only where no goal can be reached.
pub type Estimator<'a, S> = Box<dyn Fn(&S) -> Option<Distance> + 'a>;

/// A node's place in the list of nodes, or `NONE`.
type NodeId = u32;
const NONE: NodeId = NodeId::MAX;

/// One path to a position.
#[derive(Clone, Copy)]
struct Node {
    cost: u128,
    moves: u32,
    state: u32,
    parent: NodeId,
}

impl Node {
    fn distance(&self) -> Distance {
        (self.cost, self.moves.into())
    }
}

/// The nodes of one position that matter.
#[derive(Clone, Copy)]
struct Known {
    best: NodeId,
    expanded: NodeId,
}

const UNKNOWN: Known = Known { best: NONE, expanded: NONE };

pub struct AStar<'a, S> {
    heuristic: Estimator<'a, S>,
    max_moves: Option<u64>,
    pub tracer: Option<Tracer<'a, S>>,
    /// Whether it expands the goals that it finds.
    pub at_goal: AtGoal,
    /// Whether it orders nodes by the heuristic alone, and keeps its first path to each position. It then has no bound.
    pub is_greedy: bool,
    /// How many positions are on the open list, and the most that have been.
    open_positions: usize,
    pub largest_open: usize,
    budget: &'a Budget,
    index: Index<'a, S>,
    nodes: List<'a, Node>,
    known: List<'a, Known>,
    /// By total, and then by depth.
    open: OpenList<'a, (Distance, Reverse<u32>)>,
    /// The least total of a node that `max_moves` cut off.
    cut: Option<Distance>,
    /// The greatest total taken so far.
    greatest: Distance,
    goal: NodeId,
    expanded: u64,
    children: Vec<(S, u64)>,
}

impl<'a, S: Clone + Eq + Hash> AStar<'a, S> {
    pub fn new(
        space: &dyn Space<State = S>,
        start: S,
        heuristic: Estimator<'a, S>,
        max_moves: Option<u64>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let mut search = Self {
            heuristic,
            max_moves,
            tracer: None,
            at_goal: AtGoal::Stop,
            is_greedy: false,
            open_positions: 0,
            largest_open: 0,
            budget,
            index: Index::starting(space, start, budget)?,
            nodes: List::new(budget),
            known: List::filled(UNKNOWN, 1, budget)?,
            open: OpenList::new(budget),
            cut: None,
            greatest: (0, 0),
            goal: NONE,
            expanded: 0,
            children: Vec::new(),
        };
        search.offer(Node { cost: 0, moves: 0, state: 0, parent: 0 })?;
        Ok(search)
    }

    /// No solution is better than this, whatever its moves. It holds up to and including the first goal found.
    pub fn lower_bound(&self) -> Distance {
        self.cut.map_or(self.greatest, |cut| cut.min(self.greatest))
    }

    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// Goes on with a better heuristic, by which it orders the open list anew.
    pub fn improve(&mut self, heuristic: Estimator<'a, S>) -> Result<(), Limit> {
        self.heuristic = heuristic;
        let old = std::mem::replace(&mut self.open, OpenList::new(self.budget));
        for (turn, (_, id)) in old.iter().enumerate() {
            self.budget.poll_at(turn)?;
            if let Some(total) = self.total(self.nodes[id as usize]) {
                self.enqueue(id, total)?;
            }
        }
        Ok(())
    }

    /// Searches on to the next goal whose distance is at most `within`, until it has expanded `nodes` in all.
    pub fn run(
        &mut self,
        space: &dyn Space<State = S>,
        within: Option<Distance>,
        nodes: u64,
    ) -> Result<Turn<Distance>, Limit> {
        let (mut meter, mut onward) = (self.budget.meter(), Vec::new());
        while self.expanded < nodes {
            let Some(((total, _), id)) = self.open.pop_if(|key| within.is_none_or(|within| key.0 <= within)) else {
                return if self.cut.is_some() { Err(Limit::Moves) } else { Ok(Turn::Exhausted) };
            };
            let Some(node) = self.close(id) else { continue };
            self.greatest = self.greatest.max(total);
            let is_goal = space.is_goal(&self.index[node.state as Id]);
            let is_too_long = self.max_moves.is_some_and(|most| total.1.max(u64::from(node.moves) + 1) > most);
            if is_goal {
                self.goal = id;
            }
            let goes_on = !is_goal || self.at_goal == AtGoal::PlayOn;
            if goes_on && is_too_long {
                self.cut = Some(self.cut.map_or(total, |cut| cut.min(total)));
            } else if goes_on {
                self.expand(space, id, &mut meter, &mut onward)?;
                onward.drain(..).try_for_each(|node| self.offer(node))?;
            }
            if let Some(mut tracer) = self.tracer.take() {
                tracer.step(is_goal, || (self.listed(id, total), self.waiting()));
                self.tracer = Some(tracer);
            }
            if is_goal {
                return Ok(Turn::Found(node.distance()));
            }
        }
        Ok(Turn::Paused)
    }

    /// The last goal that it found.
    pub fn goal(&self) -> &S {
        &self.index[self.nodes[self.goal as usize].state as Id]
    }

    /// The positions to that goal.
    pub fn path(&self) -> Vec<S> {
        let nodes = lineage(self.goal as usize, |node| self.nodes[node].parent as usize);
        nodes.map(|node| self.index[self.nodes[node].state as Id].clone()).collect()
    }

    /// Of the solutions at the best distance, the first in the space's order, whatever the heuristic. There must be no
    /// bound on moves. It goes depth first, and the nodes known keep it from most positions that it reaches too late.
    pub fn first_path(&mut self, space: &dyn Space<State = S>, best: Distance) -> Result<Vec<S>, Limit> {
        self.known.iter_mut().for_each(|known| known.expanded = NONE);
        let (mut stack, mut meter, mut onward) = (List::filled(0, 1, self.budget)?, self.budget.meter(), Vec::new());
        loop {
            let id = stack.pop().ok_or_else(|| self.budget.poisoned().expect("some path is as short as the best"))?;
            let Some(node) = self.close(id) else { continue };
            if space.is_goal(&self.index[node.state as Id]) {
                self.goal = id;
                return Ok(self.path());
            }
            self.expand(space, id, &mut meter, &mut onward)?;
            for node in onward.drain(..).rev() {
                let known = self.nodes.get(self.known[node.state as Id].best as usize);
                let is_in_time = known.is_none_or(|known| node.distance() <= known.distance());
                if is_in_time && self.total(node).is_some_and(|total| total <= best) {
                    stack.push(self.record(node)?)?;
                }
            }
        }
    }

    /// The distance of the best path found to a position.
    pub fn distances(&self) -> impl Fn(&S) -> Option<Distance> {
        let (index, known, nodes) = (&self.index, &*self.known, &*self.nodes);
        move |state| Some(nodes.get(known[index.find(state)?].best as usize)?.distance())
    }

    /// Whether `other` makes a node useless. Within a bound on moves, a dearer but shorter path is still of use.
    fn is_beaten(&self, node: Node, other: NodeId) -> bool {
        self.nodes.get(other as usize).is_some_and(|other| {
            (self.is_greedy || other.distance() <= node.distance())
                && (self.max_moves.is_none() || other.moves <= node.moves)
        })
    }

    /// A node's distance plus its heuristic, unless its position is dead.
    fn total(&self, node: Node) -> Option<Distance> {
        let (cost, moves) = (self.heuristic)(&self.index[node.state as Id])?;
        Some(if self.is_greedy { (cost, moves) } else { (node.cost + cost, u64::from(node.moves) + moves) })
    }

    fn record(&mut self, node: Node) -> Result<NodeId, Limit> {
        let id = NodeId::try_from(self.nodes.len()).ok().filter(|&id| id != NONE).ok_or(Limit::Memory)?;
        let best = &mut self.known[node.state as Id].best;
        if self.nodes.get(*best as usize).is_none_or(|best| node.distance() < best.distance()) {
            *best = id;
        }
        self.nodes.push(node)?;
        Ok(id)
    }

    fn offer(&mut self, node: Node) -> Result<(), Limit> {
        if self.is_beaten(node, self.known[node.state as Id].best) {
            return Ok(());
        }
        let Some(total) = self.total(node) else { return Ok(()) };
        let Known { best, expanded } = self.known[node.state as Id];
        self.open_positions += usize::from(best == expanded);
        self.largest_open = self.largest_open.max(self.open_positions);
        let id = self.record(node)?;
        self.enqueue(id, total)
    }

    fn enqueue(&mut self, id: NodeId, total: Distance) -> Result<(), Limit> {
        let depth = if self.is_greedy { 0 } else { self.nodes[id as usize].moves };
        self.open.push((total, Reverse(depth)), id)
    }

    /// Marks a node as expanded and gives it, unless one as good has been.
    fn close(&mut self, id: NodeId) -> Option<Node> {
        let node = self.nodes[id as usize];
        if self.is_beaten(node, self.known[node.state as Id].expanded) {
            return None;
        }
        self.known[node.state as Id].expanded = id;
        self.open_positions = self.open_positions.saturating_sub(1);
        Some(node)
    }

    /// Adds each node that is one move deeper to `onward`.
    fn expand(
        &mut self,
        space: &dyn Space<State = S>,
        id: NodeId,
        meter: &mut Meter,
        onward: &mut Vec<Node>,
    ) -> Result<(), Limit> {
        meter.tick()?;
        self.expanded += 1;
        let node = self.nodes[id as usize];
        space.successors(&self.index[node.state as Id], &mut |child, cost| self.children.push((child, cost)));
        self.index.add_all(&mut self.children, |state, is_new, cost| {
            let cost = node.cost + u128::from(cost);
            onward.push(Node { cost, moves: node.moves + 1, state: state as u32, parent: id });
            if is_new { self.known.push(UNKNOWN) } else { Ok(()) }
        })
    }

    fn waiting(&self) -> Vec<Listed<'_, S>> {
        let is_best = |id: NodeId| self.known[self.nodes[id as usize].state as Id].best == id;
        self.open.iter().filter(|&(_, id)| is_best(id)).map(|((total, _), id)| self.listed(id, total)).collect()
    }

    fn listed(&self, id: NodeId, (f, _): Distance) -> Listed<'_, S> {
        let state = |id: NodeId| &self.index[self.nodes[id as usize].state as Id];
        let Node { cost: g, parent, .. } = self.nodes[id as usize];
        let costs = Some(Costs { g, h: if self.is_greedy { f } else { f - g }, f });
        Listed { state: state(id), parent: (id > 0).then(|| state(parent)), costs }
    }
}
