//! A lower bound on moves that counts walks, where tokens are few: a table over the agent and one token.
//!
//! Some token must come to each wanted cell. The table has the fewest moves that bring it there if the others are left
//! out, and to that we add each other token's distance from another cell where it may rest. Sound: the two never count
//! the same move, since the table lets the agent make for nothing any stride that could bring another token nearer.

use super::cells::{Cell, Cells};
use super::game::{Game, Push};
use super::side::FAR;
use super::tokens::{Kind, Tokens};
use super::walks::Walks;
use crate::runtime::{Budget, Limit, List};

/// With more tokens most strides are free, and the bound is no better than the matching.
const MOST_TOKENS: usize = 4;
/// In all tables together. Each takes about 20 ns.
const MOST_ENTRIES: usize = 1 << 23;

struct Target<'a> {
    kind: Kind,
    /// By the token's cell, and then the agent's.
    moves: List<'a, u16>,
    /// By kind and cell, for the other tokens.
    distances: Vec<Vec<u16>>,
}

pub struct Legwork<'a> {
    targets: Vec<Target<'a>>,
    span: usize,
}

impl<'a> Legwork<'a> {
    /// The bound that is always 0.
    pub const NONE: Self = Self { targets: Vec::new(), span: 0 };

    pub fn new<const N: usize>(game: &Game<N>, budget: &'a Budget) -> Result<Self, Limit> {
        let (tokens, span) = (game.start.cells.len(), game.floor.iter().last().map_or(0, |last| last + 1));
        if tokens > MOST_TOKENS || tokens * span * span > MOST_ENTRIES {
            return Ok(Self::NONE);
        }
        let back = game.reversed();
        let target = |cell| Target::new(&back, cell, &game.rests, span, budget);
        Ok(Self { targets: game.wanted.cells.iter().map(target).collect::<Result<_, _>>()?, span })
    }

    #[inline]
    pub fn moves<const N: usize>(&self, tokens: &Tokens<N>, agent: Cell) -> u32 {
        let bound = |target: &Target| {
            let (mut sum, mut least_extra) = (0, i32::MAX);
            for cell in tokens.cells.iter() {
                let kind = tokens.kind(cell);
                let distance = i32::from(target.distances[kind][cell]);
                sum += distance;
                if kind == target.kind {
                    least_extra = least_extra.min(i32::from(target.moves[cell * self.span + agent]) - distance);
                }
            }
            (sum + least_extra) as u32
        };
        self.targets.iter().map(bound).max().unwrap_or(0)
    }
}

impl<'a> Target<'a> {
    /// Searches breadth first in the backward game, with a set of the agent's cells for each cell of the token.
    fn new<const N: usize>(
        back: &Game<N>,
        target: Cell,
        rests: &[Cells<N>],
        span: usize,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let kind = back.start.kind(target);
        let from_rests = |kind: Kind| pushes_from(&back.pushes[kind], rests[kind] - Cells::one(target));
        let distances: Vec<_> = (0..rests.len()).map(from_rests).collect();
        let mut strides = Vec::new();
        for (pushes, distances) in back.pushes.iter().zip(&distances) {
            for push in pushes {
                for from in push.from.iter() {
                    let (stands, to, lands) = push.cells(from);
                    if distances[to] > distances[from] {
                        strides.push((stands, lands));
                    }
                }
            }
        }
        let free = Walks::new(&strides, back.level);

        let mut moves = List::filled(FAR, span * span, budget)?;
        let [mut seen, mut layer, mut next] = [(); 3].map(|()| vec![Cells::<N>::NONE; span]);
        layer[target] = back.begins;
        for depth in 0..FAR {
            budget.poll()?;
            if layer.iter().all(|agents| agents.is_empty()) {
                break;
            }
            for cell in 0..span {
                let seeds = std::mem::replace(&mut layer[cell], Cells::NONE);
                if seeds.is_within(seen[cell]) {
                    continue;
                }
                let agents = free.flood(seeds, seen[cell] | Cells::one(cell));
                agents.iter().for_each(|agent| moves[cell * span + agent] = depth);
                seen[cell] |= agents;
                next[cell] |= back.strides.spread(agents);
                for push in &back.pushes[kind] {
                    let (stands, to, lands) = push.cells(cell);
                    if push.from.has(cell) && agents.has(stands) {
                        next[to].insert(lands);
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(Self { kind, moves, distances })
    }
}

/// For each cell, the fewest pushes that take a token there from a first layer, wherever the agent stands.
/// So one push changes it by one at most.
fn pushes_from<const N: usize>(pushes: &[Push<N>], mut layer: Cells<N>) -> Vec<u16> {
    let (mut distances, mut seen) = (vec![FAR; 64 * N], layer);
    for depth in 0..FAR {
        layer.iter().for_each(|cell| distances[cell] = depth);
        layer = pushes.iter().fold(Cells::NONE, |all, push| all | (layer & push.from).shifted(push.to)) - seen;
        if layer.is_empty() {
            break;
        }
        seen |= layer;
    }
    distances
}
