//! Turns macro moves into single walks and pushes.

use itertools::Itertools;

use super::cells::{Cell, Cells};
use super::game::Game;
use super::reading::{Move, Reading};
use super::tour::Tour;
use super::walks::Walks;
use crate::runtime::{Budget, Limit};
use crate::search::lineage;

const POSSIBLE: &str = "a search finds only moves that can be made";

/// A macro move, after which the agent must be able to walk to one of `then`.
pub struct Carry<const N: usize> {
    pub from: Cell,
    pub to: Cell,
    pub then: Cells<N>,
}

/// The moves from the start through these macro moves, and on to where the agent may end.
pub fn unfold<const N: usize>(
    reading: &Reading,
    game: &Game<N>,
    carries: Vec<Carry<N>>,
    budget: &Budget,
) -> Result<Vec<Move>, Limit> {
    let (mut agent, mut tokens, mut pushes, mut tour) = (reading.agent, game.start, Vec::new(), Tour::new(budget)?);
    for Carry { from, to, then } in carries {
        let (kind, reach) = (tokens.kind(from), game.walks.flood(Cells::one(agent), tokens.cells));
        tour.make(&game.walks, &game.pushes[kind], Cells::one(from), (reach, true), tokens.without(from).cells)?;
        let last = tour.stops.iter().position(|stop| stop.cell == to && stop.reach.meets(then)).expect(POSSIBLE);
        let stops = lineage(last, |stop| tour.stops[stop].previous).map(|stop| &tour.stops[stop]);
        for (before, after) in stops.tuple_windows() {
            pushes.push(Move { agent: (after.stands, after.lands), token: Some((kind, before.cell, after.cell)) });
            agent = after.lands;
        }
        tokens = tokens.moved(from, to);
    }
    Ok(Walker::new(reading, game).through(reading.agent, game.start.cells, pushes, game.ends))
}

pub struct Walker<'a, const N: usize> {
    reading: &'a Reading,
    forward: &'a Walks<N>,
    backward: Walks<N>,
}

impl<'a, const N: usize> Walker<'a, N> {
    pub fn new(reading: &'a Reading, game: &'a Game<N>) -> Self {
        Self { reading, forward: &game.walks, backward: game.walks.reversed() }
    }

    /// These pushes with the walks before each, and on to one of `ends`.
    pub fn through(&self, mut agent: Cell, mut tokens: Cells<N>, pushes: Vec<Move>, ends: Cells<N>) -> Vec<Move> {
        let mut moves = Vec::new();
        for push in pushes {
            moves.extend(self.way(agent, Cells::one(push.agent.0), tokens));
            moves.push(push);
            let (_, from, to) = push.token.expect("a push moves a token");
            (agent, tokens) = (push.agent.1, tokens.moved(from, to));
        }
        moves.extend(self.way(agent, ends, tokens));
        moves
    }

    /// Of the shortest ways to one of some cells, the first in instance order.
    pub fn way(&self, mut agent: Cell, targets: Cells<N>, tokens: Cells<N>) -> Vec<Move> {
        let (mut within, mut nearer) = (targets - tokens, Vec::new());
        while !within.has(agent) {
            nearer.push(within);
            within = self.backward.spread(within) - tokens;
            assert!(nearer.last() != Some(&within), "{POSSIBLE}");
        }
        let mut way = Vec::new();
        for cells in nearer.into_iter().rev() {
            let next = self.forward.spread(Cells::one(agent)) & cells;
            let walks = next.iter().map(|to| Move { agent: (agent, to), token: None });
            let walk = walks.min_by_key(|walk| self.reading.rank(walk)).expect(POSSIBLE);
            agent = walk.agent.1;
            way.push(walk);
        }
        way
    }
}
