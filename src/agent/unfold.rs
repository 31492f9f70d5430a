//! Turns macro moves into single walks and pushes.

use super::cells::{Cell, Cells};
use super::game::Game;
use super::reading::{Move, Reading};
use super::tour::Tour;
use super::walks::Walks;

const POSSIBLE: &str = "a search finds only moves that can be made";

/// A macro move, after which the agent must be able to walk to one of `then`.
pub struct Carry<const N: usize> {
    pub from: Cell,
    pub to: Cell,
    pub then: Cells<N>,
}

/// The moves from the start through these macro moves, and on to where the agent may end.
pub fn unfold<const N: usize>(reading: &Reading, game: &Game<N>, carries: impl Iterator<Item = Carry<N>>) -> Vec<Move> {
    let (walker, mut tour) = (Walker::new(reading, game), Tour::new());
    let (mut agent, mut tokens, mut moves) = (reading.agent, game.start, Vec::new());
    for Carry { from, to, then } in carries {
        let (kind, reach) = (tokens.kind(from), game.walks.flood(Cells::one(agent), tokens.cells));
        tour.make(&game.walks, &game.pushes[kind], Cells::one(from), reach, tokens.without(from).cells);
        let last = tour.stops.iter().find(|stop| stop.cell == to && stop.reach.meets(then)).expect(POSSIBLE);
        let stops = std::iter::successors(Some(last), |stop| (stop.pushes > 0).then(|| &tour.stops[stop.previous]));
        for pair in stops.collect::<Vec<_>>().windows(2).rev() {
            let (after, before) = (pair[0], pair[1]);
            moves.extend(walker.way(agent, Cells::one(after.stands), tokens.cells));
            moves.push(Move { agent: (after.stands, after.lands), token: Some((kind, before.cell, after.cell)) });
            (agent, tokens) = (after.lands, tokens.moved(before.cell, after.cell));
        }
    }
    moves.extend(walker.way(agent, game.ends, tokens.cells));
    moves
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
