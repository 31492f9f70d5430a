//! Looks for any solution, in rounds that each begin afresh in another style. Their effort doubles every second round.
//!
//! A greedy search that goes wrong early seldom recovers, and another style often goes right. A round first finds a
//! *packing order*, by taking the tokens out of the goal backward. It then searches forward along that order, and
//! then backward for a while; each of these two ends if it meets the other. Every fourth lane does all this with
//! time reversed.

use super::cells::Cells;
use super::game::Game;
use super::greedy::{Aim, Greedy, Ground, Progress};
use super::side::Side;
use super::style::Style;
use super::tokens::Position;
use super::tour::Tour;
use super::unfold::Carry;
use crate::runtime::{Budget, Charge, Limit, Threshold};
use crate::search::Turn;

/// The effort of the first forward search: about a fiftieth of a second.
const FIRST_EFFORT: Threshold<u64> = Threshold { usual: 200_000, shrunk: 16 };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Unpacking,
    Forward,
    Backward,
}

pub struct Lane<'a, const N: usize> {
    number: usize,
    is_reversed: bool,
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

impl<'a, const N: usize> Lane<'a, N> {
    pub fn new(number: usize, game: &Game<N>, budget: &'a Budget) -> Result<Self, Limit> {
        let is_reversed = number % 4 == 3 && game.places_all();
        let _tours = budget.charge(5 * Tour::<N>::BYTES)?;
        let games = if is_reversed { [game.reversed(), game.clone()] } else { [game.clone(), game.reversed()] };
        let [ahead, behind] = games.map(|game| Ground::new(Side::new(game), budget));
        let (phase, search) = (Phase::Unpacking, Greedy::new(Aim::Unpack, Style::of(number, 0), budget));
        let (round, phase_end, facing) = (0, 0, None);
        let mut lane =
            Self { number, is_reversed, ahead, behind, round, phase, phase_end, search, facing, budget, _tours };
        lane.allot();
        Ok(lane)
    }

    fn effort(&self) -> u64 {
        self.ahead.effort() + self.behind.effort()
    }

    pub fn work(&self) -> u64 {
        self.effort() * self.ahead.side.work_a_flood()
    }

    fn allot(&mut self) {
        let whole = self.budget.threshold(FIRST_EFFORT) << (self.round / 2).min(32);
        self.phase_end = self.effort()
            + match self.phase {
                Phase::Unpacking => whole / 4,
                Phase::Forward => whole,
                Phase::Backward => whole / 8,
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
        let paused = self.facing.take_if(|_| phase == Phase::Backward);
        let next = paused.unwrap_or_else(|| Greedy::new(aim, Style::of(self.number, self.round), self.budget));
        let ended = std::mem::replace(&mut self.search, next);
        if back.places_all() && self.phase != Phase::Unpacking {
            self.facing = Some(ended);
        }
        self.phase = phase;
        self.allot();
    }

    /// The moves to the best position of this search, joined to those from a position of the one that faces it.
    fn solution(&self, met: Option<usize>) -> Vec<Carry<N>> {
        let own = self.search.lineage(self.search.best());
        let other = self.facing.as_ref().zip(met).map(|(facing, met)| facing.lineage(met)).unwrap_or_default();
        let is_own_forward = (self.phase == Phase::Forward) != self.is_reversed;
        let (forward, backward) = if is_own_forward { (own, other) } else { (other, own) };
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
        forward.chain(backward).collect()
    }

    /// Works on until its total is about `until`, or it is beaten to the end.
    pub fn run(&mut self, until: u64, is_beaten: impl Fn() -> bool) -> Result<Turn<Vec<Carry<N>>>, Limit> {
        let mut meter = self.budget.meter();
        while !is_beaten() {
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
                break;
            }
        }
        Ok(Turn::Paused)
    }
}
