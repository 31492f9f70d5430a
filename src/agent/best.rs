//! The best solution, by A* over pushes. An edge is a shortest walk and then one push.
//!
//! The search goes on until no node could tie with the best, and keeps every edge that ties. So it can give the first
//! best solution in instance order, which is the one that every exact search gives.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use itertools::Itertools;

use super::Solver;
use super::cells::{Cell, Cells};
use super::dead::{Patterns, has_frozen_token};
use super::game::Game;
use super::matching::Matching;
use super::reading::{Costs, Move, Reading};
use super::side::Side;
use super::tokens::{Position, Tokens};
use super::tour::Tour;
use super::unfold::Walker;
use crate::runtime::{Budget, Charge, Limit, List};
use crate::search::{Distance, Turn};

/// A cost, and then a number of moves.
type Length = (u64, u32);

/// The node that every goal leads to, and the one at which play starts.
const FINISH: u32 = 0;
const START: u32 = 1;
const NO_EDGE: u32 = u32::MAX;
const UNREACHED: Length = (u64::MAX, u32::MAX);

/// What is known of a position, wherever in its reach the agent stands.
struct Area {
    /// No solution from here has fewer. `None` if it is dead.
    pushes: Option<u32>,
    is_fence_tested: bool,
    least_cost: u64,
}

/// The agent in one cell of an area.
struct Node {
    length: Length,
    /// The latest of the edges by which it has that length.
    last_edge: u32,
    is_open: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    parent: u32,
    earlier: u32,
    /// The agent's cell before the push, and the token's before and after. An edge to the finish has no push.
    push: Option<[u16; 3]>,
}

pub struct Best<'a, const N: usize> {
    reading: Rc<Reading>,
    costs: Costs,
    side: Side<N>,
    matching: Matching,
    patterns: Patterns<'a, N>,
    areas: IndexMap<Position<N>, Area, FixedState>,
    nodes: IndexMap<(u32, u32), Node, FixedState>,
    edges: List<'a, Edge>,
    open: BinaryHeap<Reverse<(Length, u32)>>,
    bound: Length,
    /// For the node being expanded: its pushes, and the walks to each cell that one needs.
    pushes: Vec<Move>,
    walks_to: Vec<u32>,
    budget: &'a Budget,
    charge: Charge<'a>,
}

impl<'a, const N: usize> Best<'a, N> {
    pub fn new(reading: Rc<Reading>, game: Game<N>, costs: Costs, budget: &'a Budget) -> Result<Self, Limit> {
        let (charge, start) = (budget.charge(Tour::<N>::BYTES)?, game.start);
        let mut side = Side::new(game);
        let finish = Node { length: UNREACHED, last_edge: NO_EDGE, is_open: false };
        let mut best = Self {
            reading,
            costs,
            matching: Matching::new(&mut side),
            side,
            patterns: Patterns::new(budget),
            areas: IndexMap::default(),
            nodes: IndexMap::from_iter([((u32::MAX, 0), finish)]),
            edges: List::new(budget),
            open: BinaryHeap::new(),
            bound: (0, 0),
            pushes: Vec::new(),
            walks_to: vec![0; 64 * N],
            budget,
            charge,
        };
        best.reach(start, best.reading.agent, (0, 0), (START, None))?;
        Ok(best)
    }

    fn after(&self, (cost, moves): Length, walks: u32, pushes: u32) -> Length {
        let more = u64::from(walks) * u64::from(self.costs.walk) + u64::from(pushes) * u64::from(self.costs.push);
        (cost + more, moves + walks + pushes)
    }

    /// Records one way to a position, and opens its node if that way is the shortest so far.
    fn reach(
        &mut self,
        tokens: Tokens<N>,
        agent: Cell,
        length: Length,
        by: (u32, Option<[u16; 3]>),
    ) -> Result<(), Limit> {
        let position = self.side.game.position(tokens, Cells::one(agent));
        let (known, entry) = (self.areas.len(), self.areas.entry(position));
        let number = entry.index();
        if number == known {
            // A table that doubles is half empty at worst.
            self.charge.add(2 * (size_of::<(Position<N>, Area)>() as u64 + 16))?;
        }
        let area = entry.or_insert_with(|| {
            let pushes = if has_frozen_token(&self.side, &position) { None } else { self.matching.pushes(&tokens) };
            Area { pushes, is_fence_tested: false, least_cost: length.0 }
        });
        area.least_cost = area.least_cost.min(length.0);
        // Sound: if walks are free, the agent can come here from the area's cheapest node, and for less.
        let is_beaten = self.costs.walk == 0 && area.least_cost < length.0;
        let Some(pushes) = area.pushes.filter(|_| !is_beaten) else { return Ok(()) };

        let entry = self.nodes.entry((number as u32, agent as u32));
        let node = u32::try_from(entry.index()).or(Err(Limit::Memory))?;
        entry.or_insert(Node { length: UNREACHED, last_edge: NO_EDGE, is_open: false });
        if self.link(node, length, by)? {
            self.charge.add(2 * (size_of::<((u32, u32), Node, Length, u32)>() as u64 + 16))?;
            self.nodes[node as usize].is_open = true;
            self.open.push(Reverse((self.after(length, 0, pushes), node)));
        }
        Ok(())
    }

    /// Keeps an edge unless the node has a shorter way. Gives whether it had none as short.
    fn link(&mut self, node: u32, length: Length, (parent, push): (u32, Option<[u16; 3]>)) -> Result<bool, Limit> {
        let node = &mut self.nodes[node as usize];
        let is_shorter = length < node.length;
        if length <= node.length {
            let edge = u32::try_from(self.edges.len()).ok().filter(|&edge| edge != NO_EDGE).ok_or(Limit::Memory)?;
            self.edges.push(Edge { parent, earlier: if is_shorter { NO_EDGE } else { node.last_edge }, push })?;
            (node.length, node.last_edge) = (length, edge);
        }
        Ok(is_shorter)
    }

    /// A node's area, and the agent's cell.
    fn place(&self, node: u32) -> (usize, Position<N>, Cell) {
        let (&(area, agent), _) = self.nodes.get_index(node as usize).expect("the node has been reached");
        let (position, _) = self.areas.get_index(area as usize).expect("every node but the finish has an area");
        (area as usize, *position, agent as Cell)
    }

    fn expand(&mut self, node: u32) -> Result<(), Limit> {
        let ((area, position, agent), length) = (self.place(node), self.nodes[node as usize].length);
        let area = &mut self.areas[area];
        if !std::mem::replace(&mut area.is_fence_tested, true) && self.patterns.has_dead_fence(&self.side, &position)? {
            area.pushes = None;
        }
        if area.pushes.is_none() || self.costs.walk == 0 && area.least_cost < length.0 {
            return Ok(());
        }

        let (Position { tokens, reach }, game) = (position, &self.side.game);
        let mut pushes = std::mem::take(&mut self.pushes);
        for (kind, push) in self.side.pushes.iter().enumerate().flat_map(|(k, all)| all.iter().map(move |it| (k, it))) {
            for from in push.movable(tokens.cells, reach).iter().filter(|&from| tokens.kind(from) == kind) {
                let (stands, (to, lands)) = (from.wrapping_add_signed(push.stands), push.ends(from));
                pushes.push(Move { agent: (stands, lands), token: Some((kind, from, to)) });
            }
        }
        let exits = if game.is_won(&position) { game.ends & reach } else { Cells::NONE };
        let mut sought = exits | pushes.iter().map(|push| push.agent.0).collect();
        let (mut within, mut walks) = (Cells::one(agent), 0);
        while !sought.is_empty() {
            (sought & within).iter().for_each(|cell| self.walks_to[cell] = walks);
            sought -= within;
            (within, walks) = (game.walks.spread(within) & reach, walks + 1);
        }

        if let Some(walks) = exits.iter().map(|cell| self.walks_to[cell]).min() {
            self.link(FINISH, self.after(length, walks, 0), (node, None))?;
        }
        for Move { agent: (stands, lands), token } in pushes.drain(..) {
            let (_, from, to) = token.expect("a push moves a token");
            let (length, push) = (self.after(length, self.walks_to[stands], 1), [stands, from, to].map(|it| it as u16));
            self.reach(tokens.moved(from, to), lands, length, (node, Some(push)))?;
        }
        self.pushes = pushes;
        Ok(())
    }

    /// Of the best solutions, the first in instance order.
    fn first_solution(&self) -> Result<Vec<Move>, Limit> {
        // The edges of every best solution, each with the node that it leads to.
        let (mut onward, mut is_seen) = (List::new(self.budget), List::filled(false, self.nodes.len(), self.budget)?);
        let mut waiting = vec![FINISH];
        while let Some(node) = waiting.pop() {
            let mut next = self.nodes[node as usize].last_edge;
            while let Some(&edge) = self.edges.get(next as usize).filter(|_| node != START) {
                onward.push((edge, node))?;
                if !std::mem::replace(&mut is_seen[edge.parent as usize], true) {
                    waiting.push(edge.parent);
                }
                next = edge.earlier;
            }
        }
        onward.sort_unstable_by_key(|(edge, _)| edge.parent);

        let (walker, mut moves, mut node) = (Walker::new(&self.reading, &self.side.game), Vec::new(), START);
        while node != FINISH {
            let (_, Position { tokens, .. }, agent) = self.place(node);
            let way = |&(edge, child): &(Edge, u32)| {
                let Some([stands, from, to]) = edge.push.map(|cells| cells.map(Cell::from)) else {
                    return (walker.way(agent, self.side.game.ends, tokens.cells), child);
                };
                let mut way = walker.way(agent, Cells::one(stands), tokens.cells);
                way.push(Move { agent: (stands, self.place(child).2), token: Some((tokens.kind(from), from, to)) });
                (way, child)
            };
            let edges = onward[onward.partition_point(|(edge, _)| edge.parent < node)..].iter();
            let ways = edges.take_while(|(edge, _)| edge.parent == node).map(way);
            let first = ways.min_by_key(|(way, _)| way.iter().map(|it| self.reading.rank(it)).collect_vec());
            let (way, child) = first.expect("a best way goes on to the finish");
            moves.extend(way);
            node = child;
        }
        Ok(moves)
    }
}

impl<const N: usize> Solver for Best<'_, N> {
    fn work(&self) -> u64 {
        let tokens = self.side.game.start.cells.len() as u64;
        2 * self.side.floods() * self.side.work_a_flood() + 10 * tokens * tokens * self.areas.len() as u64
    }

    fn lower_bound(&self) -> Distance {
        (self.bound.0.into(), self.bound.1.into())
    }

    fn run(&mut self, until: u64) -> Result<Turn<Vec<Move>>, Limit> {
        let mut meter = self.budget.meter();
        loop {
            let best = self.nodes[FINISH as usize].length;
            let Some(Reverse((estimate, node))) = self.open.pop().filter(|Reverse(next)| next.0 <= best) else {
                if best == UNREACHED {
                    return Ok(Turn::Exhausted);
                }
                self.bound = best;
                return self.first_solution().map(Turn::Found);
            };
            // The bound on pushes may fall by more than one in a push, so a node can be opened again.
            if std::mem::replace(&mut self.nodes[node as usize].is_open, false) {
                self.bound = self.bound.max(estimate);
                meter.tick()?;
                self.expand(node)?;
                if self.work() >= until {
                    return Ok(Turn::Paused);
                }
            }
        }
    }
}
