//! Looks for any solution, in rounds that each begin afresh in another style. Their effort doubles every fourth round.
//!
//! A greedy search that goes wrong early seldom recovers, and another style often goes right. A round first finds a
//! *packing order*, by taking the tokens out of the goal backward. It then searches forward along that order, and
//! then backward for a while; each of these two ends if it meets the other. The first two go on while they make progress.

use itertools::Itertools;

use super::cells::Cells;
use super::game::Game;
use super::greedy::{Aim, Greedy, Ground};
use super::style::{Style, is_patient};
use super::tokens::Position;
use super::unfold::Carry;
use crate::runtime::{Budget, Limit, Threshold};
use crate::search::Turn;

/// The effort that the first searches may spend without progress: about a hundredth of a second.
const FIRST_EFFORT: Threshold<u64> = Threshold { usual: 50_000, shrunk: 4 };
const PATIENT_FACTOR: u64 = 32;
/// A fall in the lowest score that is more than a few tokens coming nearer.
const PROGRESS: i32 = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Unpacking,
    Forward,
    Backward,
}

pub struct Lane<'a, const N: usize> {
    number: usize,
    ahead: Ground<'a, N>,
    behind: Ground<'a, N>,
    pub round: u32,
    phase: Phase,
    /// The effort at which this phase ends, and its lowest score when that was set.
    phase_end: u64,
    score: i32,
    /// Whether its searches may drop children that are not dead. They do until one runs dry.
    is_selective: bool,
    search: Greedy<'a, N>,
    /// The last search that went the other way.
    facing: Option<Greedy<'a, N>>,
    budget: &'a Budget,
}

impl<'a, const N: usize> Lane<'a, N> {
    pub fn new(number: usize, game: &Game<N>, budget: &'a Budget) -> Result<Self, Limit> {
        let mut lane = Self {
            number,
            ahead: Ground::new(game.clone(), budget)?,
            behind: Ground::new(game.reversed(), budget)?,
            round: 0,
            phase: Phase::Unpacking,
            phase_end: 0,
            score: i32::MAX,
            is_selective: true,
            search: Greedy::new(Aim::Unpack, Style::of(number, 0), budget),
            facing: None,
            budget,
        };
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
        // A wide board gives each position more children.
        let usual = (self.budget.threshold(FIRST_EFFORT) * N.div_ceil(8) as u64) << (self.round / 4).min(32);
        let effort = match self.phase {
            Phase::Forward if is_patient(self.number) => PATIENT_FACTOR * usual,
            Phase::Unpacking | Phase::Forward => usual,
            Phase::Backward => usual / 8,
        };
        (self.phase_end, self.score) = (self.effort() + effort, self.search.lowest_score());
    }

    fn begin_next_phase(&mut self) {
        let back = &self.behind.side.game;
        let (phase, aim) = match self.phase {
            // An order that is not finished still says how the packing ends.
            Phase::Unpacking => {
                let stages = self.search.line_to(self.search.best()).into_iter();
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
        let style = Style { is_selective: self.is_selective, ..Style::of(self.number, self.round) };
        let next = match self.facing.take_if(|_| phase == Phase::Backward) {
            Some(paused) if self.is_selective || paused.is_complete() => paused,
            _ => Greedy::new(aim, style, self.budget),
        };
        let ended = std::mem::replace(&mut self.search, next);
        if back.places_all() && self.phase != Phase::Unpacking {
            self.facing = Some(ended);
        }
        self.phase = phase;
        self.allot();
    }

    /// The moves to the best position of this search, joined to those from a position of the one that faces it.
    fn solution(&self, met: Option<usize>) -> Vec<Carry<N>> {
        let own = self.search.line_to(self.search.best());
        let other = self.facing.as_ref().zip(met).map(|(facing, met)| facing.line_to(met)).unwrap_or_default();
        let (forward, backward) = if self.phase == Phase::Forward { (own, other) } else { (other, own) };
        let forward = forward.iter().skip(1).map(|(_, link)| Carry {
            from: link.from.into(),
            to: link.to.into(),
            then: Cells::one(link.lands.into()),
        });
        // Going backward, a reach is the cells from which the agent can walk to where it is needed.
        let backward = backward.iter().rev().tuple_windows().map(|((_, link), (parent, _))| Carry {
            from: link.to.into(),
            to: link.from.into(),
            then: parent.reach,
        });
        forward.chain(backward).collect()
    }

    /// Works on until its total is about `until`, or it is beaten to the end.
    pub fn run(&mut self, until: u64, is_beaten: impl Fn() -> bool) -> Result<Turn<Vec<Carry<N>>>, Limit> {
        let mut meter = self.budget.meter();
        while !is_beaten() {
            meter.tick()?;
            let turn = match self.phase {
                Phase::Unpacking => self.search.advance(&mut self.behind, None)?,
                Phase::Forward => self.search.advance(&mut self.ahead, self.facing.as_ref())?,
                Phase::Backward => self.search.advance(&mut self.behind, self.facing.as_ref())?,
            };
            if self.phase != Phase::Backward && self.search.lowest_score() < self.score - PROGRESS {
                self.allot();
            }
            match (turn, self.phase) {
                (Turn::Paused, _) if self.effort() < self.phase_end => {}
                (Turn::Paused, _) | (_, Phase::Unpacking) => self.begin_next_phase(),
                (Turn::Exhausted, _) if self.search.is_complete() => return Ok(Turn::Exhausted),
                (Turn::Exhausted, _) => {
                    self.is_selective = false;
                    self.begin_next_phase();
                }
                (Turn::Found(met), _) => return Ok(Turn::Found(self.solution(met))),
            }
            if self.work() >= until {
                break;
            }
        }
        Ok(Turn::Paused)
    }
}
