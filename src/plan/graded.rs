//! Solves puzzles in which every step changes one measure alike, so that all solutions have the same steps.
//!
//! Any solution is then a best one, and the only question is how to meet one soonest.

use std::cell::RefCell;

use super::Reason;
use super::job::Job;
use super::solve::Found;
use crate::analysis::Pagodas;
use crate::runtime::{Fuel, Limit};
use crate::search::{Beam, Order, Outcome, Pruned, Space, Textbook};
use crate::successors::Packed;

/// Depth-first search settles a small puzzle in this many nodes, in about a quarter of a millisecond.
const FIRST_TRY: u64 = 1 << 12;
/// Each beam is this many times as wide as the one before.
const WIDENING: usize = 4;
/// Pagoda functions are looked for after this many nodes, at about the same cost again.
const PAGODAS_AFTER: u64 = 1 << 19;
const PAGODA_GAMES: usize = 32;
const PAGODA_STEPS: u64 = 1 << 24;

/// Which positions a beam keeps. Either is a good rule in some puzzles and a bad one in others.
#[derive(Clone, Copy)]
pub enum Favour {
    /// Those with the most moves, which keeps a board compact.
    Freedom,
    /// Those with the fewest, which deals with a corner before it is cut off.
    Urgency,
}

impl<S: Packed> Job<'_, S> {
    /// A beam as long as every solution, which must have some moves.
    pub fn graded_beam(
        &self,
        space: &dyn Space<State = S>,
        length: u64,
        (width, favour): (usize, Favour),
    ) -> Result<Outcome<S>, Limit> {
        self.method.set("beam");
        let children = RefCell::new(Vec::new());
        let score = |state: &S| {
            let mut children = children.borrow_mut();
            children.clear();
            space.children(state, &mut children);
            let moves = Some(children.len() as i64).filter(|&moves| moves > 0)?;
            Some(if let Favour::Freedom = favour { -moves } else { moves })
        };
        let beam = Beam { width, max_moves: Some(length), score: &score };
        Ok(beam.run(space, self.start.clone(), self.budget)?.0)
    }

    /// Every solution must have `length` moves.
    pub fn graded(&self, length: u64) -> Result<Found<S>, Limit> {
        let first_try = FIRST_TRY.min(self.nodes_worth_a_proof()) + length;
        if let Some(found) = self.budget.trial(first_try, || self.textbook(Order::DepthFirst, None, None))? {
            return Ok(found);
        }
        if let Some(proof) = self.proof()? {
            return Ok(Err(proof));
        }
        let steps = self.generator.single_steps(self.budget);
        let (mut sweep_is_due_at, mut pagodas_are_due_at) = (Some(8 * self.nodes_worth_a_sweep()), Some(PAGODAS_AFTER));
        let mut pagodas = None;
        // Beams and depth-first search take turns with growing shares, so the luckier costs little extra.
        for width in std::iter::successors(Some(WIDENING), |width| width.checked_mul(WIDENING)) {
            let before = self.budget.expanded();
            if pagodas_are_due_at.take_if(|nodes| before > *nodes).is_some() {
                pagodas = Pagodas::of(
                    self.generator,
                    &self.start,
                    PAGODA_GAMES,
                    &Fuel::new(PAGODA_STEPS, self.budget),
                    self.budget,
                );
            }
            let is_alive = |next: &S| pagodas.as_ref().is_none_or(|pagodas| !pagodas.is_dead(next.words()));
            let space = Pruned { space: &steps, keeps: is_alive };
            let depth_first = || {
                self.method.set("dfs");
                let path = Textbook::new(Order::DepthFirst, None).run(&space, self.start.clone(), self.budget)?;
                Ok(path.map(|path| (path, true)).ok_or(Reason::Exhausted))
            };
            // Where urgency works at all, a narrow beam does.
            for shape in [(width, Favour::Freedom), (width / WIDENING, Favour::Urgency)] {
                match self.budget.trial(u64::MAX, || self.graded_beam(&space, length, shape))? {
                    Some(Outcome::Path(path)) => return Ok(Ok((path, true))),
                    Some(Outcome::Nothing) => return Ok(Err(Reason::Exhausted)),
                    Some(Outcome::Paused) => {}
                    None => return depth_first(),
                }
            }
            if let Some(found) = self.budget.trial((self.budget.expanded() - before) / 4, depth_first)? {
                return Ok(found);
            }
            if sweep_is_due_at.take_if(|nodes| self.budget.expanded() > *nodes).is_some()
                && let Some(found) = self.swept_solution(None)?
            {
                return Ok(found);
            }
        }
        Err(Limit::Memory)
    }
}
