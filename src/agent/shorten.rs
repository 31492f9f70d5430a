//! Shortens a solution by planning a few tokens anew in one stretch of it after another.
//!
//! The other tokens keep their pushes in order. The few may be pushed anywhere, at any time between those, so one
//! small search straightens their routes, reorders their pushes, drops their detours and lets look-alikes trade ends.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::Solver;
use super::cells::{Cell, Cells};
use super::game::Game;
use super::reading::{Costs, Move, Reading};
use super::replan::{Line, Replanner, Stretch};
use super::side::Side;
use super::unfold::Walker;
use crate::runtime::{Budget, Limit};
use crate::search::Turn;

/// How many tokens are set free, and how many lines a stretch has on either side of their first. The quickest go first.
const PASSES: [(usize, usize); 8] = [(1, 6), (1, 24), (2, 6), (1, 96), (2, 16), (3, 6), (2, 48), (3, 16)];
/// The lines of the same token that follow one are skipped, up to so many, since its stretch had them.
const MOST_SKIPPED: usize = 6;

pub struct Shortener<'a, const N: usize> {
    reading: Rc<Reading>,
    replanner: Replanner<'a, N>,
    moves: Vec<Move>,
    /// The moves of each line, and the cell in which its token starts the game.
    lines: Vec<(Range<usize>, Cell)>,
    /// How many passes it has made, and had made at the last gain; and the line that this pass has come to.
    passes: usize,
    gained_in: usize,
    next: usize,
}

impl<'a, const N: usize> Shortener<'a, N> {
    pub fn new(reading: Rc<Reading>, game: Game<N>, moves: Vec<Move>, budget: &'a Budget) -> Result<Self, Limit> {
        let costs = reading.costs.unwrap_or(Costs { walk: 1, push: 1 });
        let replanner = Replanner::new(Side::new(game, budget)?, costs, budget);
        Ok(Self { reading, replanner, lines: lines(&moves, 64 * N), moves, passes: 0, gained_in: 0, next: 0 })
    }

    /// Tries the stretch round a line, and gives whether that gained anything.
    fn improve_at(&mut self, middle: usize) -> Result<bool, Limit> {
        let (tokens, radius) = PASSES[self.passes % PASSES.len()];
        let (first, last) = (middle.saturating_sub(radius), (middle + radius).min(self.lines.len()));
        let free = self.lines[middle..last].iter().map(|line| line.1).unique().take(tokens).collect_vec();
        let begin = first.checked_sub(1).map_or(0, |before| self.lines[before].0.end);
        let end = self.lines.get(last).map_or(self.moves.len(), |after| after.0.start);

        let game = &self.replanner.side.game;
        let pushed = self.moves[..begin].iter().filter_map(|made| made.token);
        let line = |(moves, token): &(Range<usize>, Cell)| Line {
            pushes: &self.moves[moves.clone()],
            is_free: free.contains(token),
        };
        let stretch = Stretch {
            tokens: pushed.fold(game.start, |tokens, (_, from, to)| tokens.moved(from, to)),
            moves: &self.moves[begin..end],
            lines: self.lines[first..last].iter().map(line).collect(),
            ends: self.moves.get(end).map_or(game.ends, |next| Cells::one(next.agent.0)),
        };
        let Some(pushes) = self.replanner.better(&stretch)? else { return Ok(false) };
        let walker = Walker::new(&self.reading, &self.replanner.side.game);
        let shorter = walker.through(stretch.moves[0].agent.0, stretch.tokens.cells, pushes, stretch.ends);
        self.moves.splice(begin..end, shorter);
        self.lines = lines(&self.moves, 64 * N);
        Ok(true)
    }
}

/// Splits the pushes into *lines*, each of one token with no walk between.
fn lines(moves: &[Move], cells: usize) -> Vec<(Range<usize>, Cell)> {
    let (mut lines, mut origins) = (Vec::<(Range<usize>, Cell)>::new(), (0..cells).collect_vec());
    for (index, (_, from, to)) in moves.iter().enumerate().filter_map(|(index, made)| Some((index, made.token?))) {
        origins[to] = origins[from];
        match lines.last_mut() {
            Some((line, token)) if line.end == index && *token == origins[to] => line.end += 1,
            _ => lines.push((index..index + 1, origins[to])),
        }
    }
    lines
}

impl<const N: usize> Solver for Shortener<'_, N> {
    fn work(&self) -> u64 {
        self.replanner.work()
    }

    /// Gives the solution whenever it has become shorter, and is exhausted once every pass has failed.
    fn run(&mut self, until: u64) -> Result<Turn<Vec<Move>>, Limit> {
        let mut has_gained = false;
        while self.passes <= self.gained_in + PASSES.len() {
            if let Some(&(_, token)) = self.lines.get(self.next) {
                if self.improve_at(self.next)? {
                    (has_gained, self.gained_in) = (true, self.passes);
                }
                let following = self.lines.iter().skip(self.next + 1).take(MOST_SKIPPED);
                self.next += 1 + following.take_while(|(_, moved)| *moved == token).count();
            } else {
                (self.passes, self.next) = (self.passes + 1, 0);
            }
            if self.work() >= until {
                return Ok(if has_gained { Turn::Found(self.moves.clone()) } else { Turn::Paused });
            }
        }
        Ok(if has_gained { Turn::Found(self.moves.clone()) } else { Turn::Exhausted })
    }
}
