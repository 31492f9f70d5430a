//! Looks for any solution, in rounds that each begin afresh in another style. Their effort doubles every second round.
//!
//! A greedy search that goes wrong early seldom recovers, and another style often goes right. A round first finds a
//! *packing order*, by taking the tokens out of the goal backward. It then searches forward along that order, and
//! then backward for a while; each of these two ends if it meets the other.

use std::rc::Rc;

use super::Solver;
use super::cells::Cells;
use super::game::Game;
use super::greedy::{Aim, Greedy, Ground, Progress, Style};
use super::reading::{Move, Reading};
use super::side::Side;
use super::tokens::Position;
use super::tour::Tour;
use super::unfold::{Carry, unfold};
use crate::runtime::{Budget, Charge, Limit, Threshold};
use crate::search::Turn;

/// The effort of the first forward search: about a fiftieth of a second.
const FIRST_EFFORT: Threshold<u64> = Threshold { usual: 300_000, shrunk: 16 };

#[derive(Clone, Copy)]
enum Phase {
    Unpacking,
    Forward,
    Backward,
}

pub struct Rounds<'a, const N: usize> {
    reading: Rc<Reading>,
    ahead: Ground<'a, N>,
    behind: Ground<'a, N>,
    round: u32,
    phase: Phase,
    /// The effort at which this phase ends.
    phase_end: u64,
    search: Greedy<'a, N>,
    /// The last search that went the other way.
    facing: Option<Greedy<'a, N>>,
    budget: &'a Budget,
    _tours: Charge<'a>,
}

fn style(round: u32) -> Style {
    Style {
        seed: u64::from(round).wrapping_mul(0x9e37_79b9_7f4a_7c15),
        toll: if round.is_multiple_of(2) { 100_000 } else { 50 },
        per_start_missed: if round % 3 == 1 { 0 } else { 400 },
        counts_unmoved: round % 3 == 2,
    }
}

impl<'a, const N: usize> Rounds<'a, N> {
    pub fn new(reading: Rc<Reading>, game: Game<N>, budget: &'a Budget) -> Result<Self, Limit> {
        let _tours = budget.charge(4 * Tour::<N>::BYTES)?;
        let [behind, ahead] = [game.reversed(), game].map(|game| Ground::new(Side::new(game), budget));
        let (phase, search) = (Phase::Unpacking, Greedy::new(Aim::Unpack, style(0), budget));
        let mut rounds =
            Self { reading, ahead, behind, round: 0, phase, phase_end: 0, search, facing: None, budget, _tours };
        rounds.allot();
        Ok(rounds)
    }

    fn effort(&self) -> u64 {
        self.ahead.effort() + self.behind.effort()
    }

    fn allot(&mut self) {
        let whole = self.budget.threshold(FIRST_EFFORT) << (self.round / 2).min(32);
        self.phase_end = self.effort()
            + match self.phase {
                Phase::Unpacking | Phase::Backward => whole / 4,
                Phase::Forward => whole,
            };
    }

    fn begin_next_phase(&mut self) {
        let back = &self.behind.side.game;
        let (phase, aim) = match self.phase {
            // An order that is not finished still says how the packing ends.
            Phase::Unpacking => {
                let stages = self.search.lineage(self.search.best()).into_iter().rev();
                (Phase::Forward, Aim::Win(stages.map(|(stage, _)| stage).collect()))
            }
            Phase::Forward if back.places_all() => {
                (Phase::Backward, Aim::Win(vec![Position { tokens: back.wanted, reach: back.floor }]))
            }
            Phase::Forward | Phase::Backward => {
                self.round += 1;
                (Phase::Unpacking, Aim::Unpack)
            }
        };
        // The backward search follows no order, so it gains more by going on than by beginning again.
        let paused = self.facing.take_if(|_| matches!(phase, Phase::Backward));
        let next = paused.unwrap_or_else(|| Greedy::new(aim, style(self.round), self.budget));
        let ended = std::mem::replace(&mut self.search, next);
        if back.places_all() && !matches!(self.phase, Phase::Unpacking) {
            self.facing = Some(ended);
        }
        self.phase = phase;
        self.allot();
    }

    /// The moves to the best position of this search, joined to those from a position of the one that faces it.
    fn solution(&self, met: Option<usize>) -> Vec<Move> {
        let own = self.search.lineage(self.search.best());
        let other = self.facing.as_ref().zip(met).map(|(facing, met)| facing.lineage(met)).unwrap_or_default();
        let (forward, backward) = if matches!(self.phase, Phase::Forward) { (own, other) } else { (other, own) };
        let forward = forward.iter().rev().skip(1).map(|(_, link)| Carry {
            from: link.from.into(),
            to: link.to.into(),
            then: Cells::one(link.lands.into()),
        });
        // Going backward, a reach is the cells from which the agent can walk to where it is needed.
        let backward = backward.windows(2).map(|pair| Carry {
            from: pair[0].1.to.into(),
            to: pair[0].1.from.into(),
            then: pair[1].0.reach,
        });
        unfold(&self.reading, &self.ahead.side.game, forward.chain(backward))
    }
}

impl<const N: usize> Solver for Rounds<'_, N> {
    fn work(&self) -> u64 {
        self.effort() * self.ahead.side.work_a_flood()
    }

    fn run(&mut self, until: u64) -> Result<Turn<Vec<Move>>, Limit> {
        let mut meter = self.budget.meter();
        loop {
            meter.tick()?;
            let progress = match self.phase {
                Phase::Unpacking => self.search.advance(&mut self.behind, None)?,
                Phase::Forward => self.search.advance(&mut self.ahead, self.facing.as_ref())?,
                Phase::Backward => self.search.advance(&mut self.behind, self.facing.as_ref())?,
            };
            match (progress, self.phase) {
                (Progress::Going, _) if self.effort() < self.phase_end => {}
                (Progress::Going, _) | (_, Phase::Unpacking) => self.begin_next_phase(),
                (Progress::Exhausted, _) => return Ok(Turn::Exhausted),
                (Progress::Arrived(met), _) => return Ok(Turn::Found(self.solution(met))),
            }
            if self.work() >= until {
                return Ok(Turn::Paused);
            }
        }
    }
}
