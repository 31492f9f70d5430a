//! The best solution, by A* over pushes. An edge is a shortest walk and then one push.
//!
//! The search goes on until no node could tie with the best, and keeps every edge that ties. So it can give the first
//! best solution in instance order, which is the one that every exact search gives. An edge waits with a quick bound,
//! and its position is made only when its turn comes.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use itertools::Itertools;

use super::cells::{Cell, Cells};
use super::dead::Patterns;
use super::entry_bytes;
use super::game::Game;
use super::legwork::Legwork;
use super::matching::Matching;
use super::queue::{Length, Queue, UNREACHED};
use super::reading::{Costs, Move, Reading};
use super::side::Side;
use super::tokens::{Position, Tokens};
use super::unfold::Walker;
use crate::runtime::{Budget, Charge, Limit, List};
use crate::search::Turn;

/// The node that every goal leads to, and the one at which play starts.
const FINISH: u32 = 0;
const START: u32 = 1;
const NONE: u32 = u32::MAX;

/// The tokens, with the agent in one cell.
struct Node {
    length: Length,
    /// The latest of the ties by which it has that length.
    last_tie: u32,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    parent: u32,
    walks: u16,
    /// The agent's cell before and after the push, and the token's. An edge to the finish has no push.
    push: [u16; 4],
}

pub enum Scope<const N: usize> {
    /// Walks are not counted at all, so the cells of a reach are one node.
    Pushes,
    Moves,
    /// Only these tokens, each with the fewest pushes that are left where a cheapest solution has them.
    MovesAmong(IndexMap<Tokens<N>, u32, FixedState>),
}

pub struct Best<'a, const N: usize> {
    costs: Costs,
    side: Side<'a, N>,
    matching: Matching<N>,
    legwork: Legwork<'a>,
    patterns: Patterns<'a, N>,
    scope: Scope<N>,
    /// Those that have been expanded.
    nodes: IndexMap<(Tokens<N>, Cell), Node, FixedState>,
    /// Edges, each with the one before it that leads to the same node by a way as short.
    ties: List<'a, (Edge, u32)>,
    open: Queue<'a, Edge>,
    /// No solution is better.
    pub bound: Length,
    edges_drawn: u64,
    /// For the node being expanded: its pushes, and the walks to each cell that one needs.
    pushes: Vec<Move>,
    walks_to: Vec<u16>,
    budget: &'a Budget,
    charge: Charge<'a>,
}

impl<'a, const N: usize> Best<'a, N> {
    pub fn new(game: Game<N>, costs: Costs, scope: Scope<N>, budget: &'a Budget) -> Result<Self, Limit> {
        let legwork = if matches!(scope, Scope::Moves) { Legwork::new(&game, budget)? } else { Legwork::NONE };
        let mut open = Queue::new(budget);
        for cell in (game.begins - game.start.cells).iter() {
            open.push((0, 0), Edge { parent: NONE, walks: 0, push: [cell as u16; 4] })?;
        }
        let mut side = Side::new(game, budget)?;
        let matching = Matching::new(&mut side)?;
        Ok(Self {
            costs,
            side,
            charge: budget.charge(matching.bytes())?,
            matching,
            legwork,
            patterns: Patterns::new(budget),
            scope,
            nodes: IndexMap::from_iter([((Tokens::NONE, 0), Node { length: UNREACHED, last_tie: NONE })]),
            ties: List::new(budget),
            open,
            bound: (0, 0),
            edges_drawn: 0,
            pushes: Vec::new(),
            walks_to: vec![0; 64 * N],
            budget,
        })
    }

    pub fn work(&self) -> u64 {
        let tokens = self.side.game.start.cells.len() as u64;
        self.side.floods() * self.side.work_a_flood() + (100 + 10 * tokens) * self.edges_drawn
    }

    /// Works on until its total is about `until`, and for one step at least.
    pub fn run(&mut self, until: u64) -> Result<Turn<()>, Limit> {
        let mut meter = self.budget.meter();
        loop {
            let best = self.nodes[FINISH as usize].length;
            let Some((estimate, edge)) = self.open.pop().filter(|next| next.0 <= best) else {
                if best == UNREACHED {
                    return Ok(Turn::Exhausted);
                }
                self.bound = best;
                return Ok(Turn::Found(()));
            };
            self.bound = self.bound.max(estimate);
            self.edges_drawn += 1;
            self.budget.poll_at(self.edges_drawn as usize)?;
            if self.follow(edge, estimate)? {
                meter.tick()?;
            }
            if self.work() >= until {
                return Ok(Turn::Paused);
            }
        }
    }

    fn key(&self, node: u32) -> (Tokens<N>, Cell) {
        *self.nodes.get_index(node as usize).expect("the node has been expanded").0
    }

    /// Follows an edge, and expands its node unless that is dead, has as short a way, or turns out to be worse than
    /// `estimate`. Gives whether it did.
    fn follow(&mut self, edge: Edge, estimate: Length) -> Result<bool, Limit> {
        let (game, [_, lands, from, to]) = (&self.side.game, edge.push.map(Cell::from));
        let (tokens, mut agent, length) = match self.nodes.get_index(edge.parent as usize) {
            Some(((tokens, _), parent)) => {
                (tokens.moved(from, to), lands, self.costs.after(parent.length, edge.walks.into(), 1))
            }
            None => (game.start, lands, (0, 0)),
        };
        let mut position = None;
        if matches!(self.scope, Scope::Pushes) && game.walks.are_reversible {
            // The first cell of a reach stands for all of them.
            agent = position.insert(game.position(tokens, Cells::one(agent))).reach.first().unwrap_or(agent);
        }
        // The bounds may fall by more than a move in a move, so a node can be expanded again.
        let known = self.nodes.get_index_of(&(tokens, agent));
        if let Some(node) = known.filter(|&node| self.nodes[node].length <= length) {
            return self.link(node, length, edge).map(|()| false);
        }
        let may_be_lost = !matches!(self.scope, Scope::MovesAmong(_));
        if may_be_lost {
            let Some(pushes) = self.matching.pushes(&tokens) else { return Ok(false) };
            let better = self.costs.at_least(length, pushes, self.legwork.moves(&tokens, agent));
            if better > estimate {
                return self.open.push(better, edge).map(|()| false);
            }
        }
        let position = position.unwrap_or_else(|| game.position(tokens, Cells::one(agent)));
        if may_be_lost && self.patterns.is_dead(&self.side, &position)? {
            return Ok(false);
        }
        self.charge.add(entry_bytes::<(Tokens<N>, Cell), Node>())?;
        let (node, _) = self.nodes.insert_full((tokens, agent), Node { length: UNREACHED, last_tie: NONE });
        self.link(node, length, edge)?;
        self.expand(number(node)?, &position, agent, length).map(|()| true)
    }

    /// Keeps an edge unless the node has a shorter way.
    fn link(&mut self, node: usize, length: Length, edge: Edge) -> Result<(), Limit> {
        let node = &mut self.nodes[node];
        if length <= node.length {
            let tie = number(self.ties.len())?;
            self.ties.push((edge, if length < node.length { NONE } else { node.last_tie }))?;
            *node = Node { length, last_tie: tie };
        }
        Ok(())
    }

    /// The matching, if it is in use, must be that of this position.
    fn expand(&mut self, parent: u32, position: &Position<N>, agent: Cell, length: Length) -> Result<(), Limit> {
        let (Position { tokens, reach }, game) = (*position, &self.side.game);
        for (kind, pushes) in self.side.pushes.iter().enumerate() {
            for push in pushes {
                for from in push.movable(tokens.cells, reach).iter().filter(|&from| tokens.kind(from) == kind) {
                    self.pushes.push(push.of(kind, from));
                }
            }
        }
        let exits = if game.is_won(position) { game.ends & reach } else { Cells::NONE };
        if !matches!(self.scope, Scope::Pushes) {
            let sought = exits | self.pushes.iter().map(|push| push.agent.0).collect();
            game.walks.measure(agent, tokens.cells, sought, &mut self.walks_to);
        }
        for Move { agent: (stands, lands), token } in self.pushes.drain(..) {
            let ((kind, from, to), walks) = (token.expect("a push moves a token"), self.walks_to[stands]);
            let after = tokens.moved(from, to);
            let pushes = match &self.scope {
                Scope::MovesAmong(cheapest) => cheapest.get(&after).copied(),
                _ => self.matching.pushes_after(kind, from, to),
            };
            let Some(pushes) = pushes else { continue };
            let moves = self.legwork.moves(&after, lands);
            let estimate = self.costs.at_least(self.costs.after(length, walks.into(), 1), pushes, moves);
            self.open.push(estimate, Edge { parent, walks, push: [stands, lands, from, to].map(|it| it as u16) })?;
        }
        let Some(walks) = exits.iter().map(|cell| self.walks_to[cell]).min() else { return Ok(()) };
        self.link(FINISH as usize, self.costs.after(length, walks.into(), 0), Edge { parent, ..Edge::default() })
    }

    /// The edges of every best solution, each with the node that it leads to.
    fn best_edges(&self) -> Result<List<'a, (Edge, u32)>, Limit> {
        let (mut edges, mut is_seen) = (List::new(self.budget), List::filled(false, self.nodes.len(), self.budget)?);
        let mut waiting = vec![FINISH];
        while let Some(node) = waiting.pop() {
            let mut next = self.nodes[node as usize].last_tie;
            while let Some(&(edge, earlier)) = self.ties.get(next as usize).filter(|tie| tie.0.parent != NONE) {
                edges.push((edge, node))?;
                if !std::mem::replace(&mut is_seen[edge.parent as usize], true) {
                    waiting.push(edge.parent);
                }
                next = earlier;
            }
        }
        Ok(edges)
    }

    /// The scope that has the tokens of every best solution, for a search that goes forward.
    pub fn narrowed(&self, is_backward: bool) -> Result<Scope<N>, Limit> {
        let mut cheapest = IndexMap::<_, u32, _>::default();
        for (edge, _) in self.best_edges()?.iter() {
            let made = self.nodes[edge.parent as usize].length.1;
            let left = if is_backward { made } else { self.bound.1 - made };
            let least = cheapest.entry(self.key(edge.parent).0).or_insert(left);
            *least = left.min(*least);
        }
        Ok(Scope::MovesAmong(cheapest))
    }

    /// Of the best solutions, the first in instance order.
    pub fn first_solution(&self, reading: &Reading) -> Result<Vec<Move>, Limit> {
        let mut onward = self.best_edges()?;
        sort_by_parent(&mut onward);
        let (walker, mut moves, mut node) = (Walker::new(reading, &self.side.game), Vec::new(), START);
        while node != FINISH {
            let (tokens, agent) = self.key(node);
            let way = |&(edge, child): &(Edge, u32)| {
                if child == FINISH {
                    return (walker.way(agent, self.side.game.ends, tokens.cells), child);
                }
                let [stands, lands, from, to] = edge.push.map(Cell::from);
                let mut way = walker.way(agent, Cells::one(stands), tokens.cells);
                way.push(Move { agent: (stands, lands), token: Some((tokens.kind(from), from, to)) });
                (way, child)
            };
            let edges = onward[onward.partition_point(|(edge, _)| edge.parent < node)..].iter();
            let ways = edges.take_while(|(edge, _)| edge.parent == node).map(way);
            let first = ways.min_by_key(|(way, _)| way.iter().map(|it| reading.rank(it)).collect_vec());
            let (way, child) = first.expect("a best way goes on to the finish");
            moves.extend(way);
            node = child;
        }
        Ok(moves)
    }
}

/// Outside of [`Best`], so that the sort is not compiled once for each width.
fn sort_by_parent(edges: &mut [(Edge, u32)]) {
    edges.sort_unstable_by_key(|(edge, _)| edge.parent);
}

fn number(index: usize) -> Result<u32, Limit> {
    u32::try_from(index).ok().filter(|&number| number != NONE).ok_or(Limit::Memory)
}
