//! Answers by linear algebra where all moves commute.
//!
//! A best solution passes no goal on its way, since stopping there would be better. So the best solutions are exactly
//! the orders of the cheapest sets of moves, and different orders pass through different positions.

use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;

use super::job::Job;
use super::solve::Found;
use super::{Reason, SolveOptions};
use crate::algebra::{Commuting, Times};
use crate::analysis::linear::Echelon;
use crate::model::CellId;
use crate::runtime::Limit;
use crate::search::Distance;
use crate::successors::Packed;
use crate::table::{Change, Code};

/// Each goal takes an elimination of its own.
const MOST_GOALS: usize = 64;
/// Up to 2 to this power of solutions are looked through in no time.
const FEW_BITS: f64 = 12.0;
/// The equations already show that there is no solution, so a proof exists: finding it costs a few eliminations more.
const PROOF_EFFORT: u64 = 1 << 31;

/// For each goal that can be reached, its equations.
pub struct System<'a, S: Packed> {
    job: &'a Job<'a, S>,
    moves: Commuting,
    goals: Vec<Echelon>,
}

impl<S: Packed> Job<'_, S> {
    /// Sets of cells and codes, such that each goal has exactly one of them, and whatever has one is a goal.
    fn targets(&self) -> Option<Vec<Vec<(CellId, Code)>>> {
        let (table, goal) = (self.table(), self.table().goal.as_ref()?);
        if goal.residue.is_empty() && goal.tests.iter().all(|(_, codes)| codes.len() == 1) {
            return Some(vec![goal.tests.iter().map(|(cell, codes)| (*cell, codes[0])).collect()]);
        }
        let goals = table
            .goal_candidates(MOST_GOALS)?
            .into_iter()
            .filter(|codes| self.generator.is_goal(&self.generator.pack(codes)));
        Some(goals.map(|codes| table.layout.cells().zip(codes).collect()).collect())
    }

    /// Declines unless the moves commute and the goals are few.
    fn system(&self) -> Result<Option<System<'_, S>>, Limit> {
        let Some(moves) = Commuting::of(self.table()) else { return Ok(None) };
        let Some(targets) = self.targets() else { return Ok(None) };
        let start = self.start_codes();
        let goals = targets.iter().filter_map(|wanted| moves.equations(&start, wanted, self.budget).transpose());
        Ok(Some(System { job: self, goals: goals.try_collect()?, moves }))
    }

    /// As `system`, but also declines where the equations have more solutions than the puzzle has positions.
    pub fn best_by_algebra(&self) -> Result<Option<System<'_, S>>, Limit> {
        let system =
            self.system()?.filter(|system| system.spare_bits() <= FEW_BITS.max(self.table().layout.bits().into()));
        Ok(system.inspect(|_| self.method.set("algebra")))
    }

    pub fn solve_by_algebra(&self, options: SolveOptions) -> Result<Option<Found<S>>, Limit> {
        let is_lax = options.any && options.max_moves.is_none();
        let Some(system) = (if is_lax { self.system()? } else { self.best_by_algebra()? }) else { return Ok(None) };
        self.method.set("algebra");
        if is_lax && system.spare_bits() > FEW_BITS && !self.generator.is_goal(&self.start) {
            let mut path = system.path(&moves_of(&system.moves.any(&system.goals[0], self.budget)?));
            path.truncate(1 + path.iter().position(|state| self.generator.is_goal(state)).expect("it ends at a goal"));
            return Ok(Some(Ok((path, false))));
        }
        match system.least()? {
            None => Ok(Some(Err(system.reason()?))),
            Some(((_, moves), times)) if options.max_moves.is_none_or(|most| moves <= most) => {
                Ok(Some(Ok((system.path(&moves_of(&times)), true))))
            }
            Some(_) if self.table().has_equal_costs() => Err(Limit::Moves),
            Some(_) => Ok(None),
        }
    }
}

/// Each move as often as it is made, in order.
fn moves_of(times: &[Times]) -> Vec<usize> {
    times.iter().enumerate().flat_map(|(press, &times)| std::iter::repeat_n(press, times as usize)).collect()
}

/// Rearranges a list into the next in dictionary order, unless it is the last.
fn next_order(list: &mut [usize]) -> Option<()> {
    let rise = list.windows(2).rposition(|pair| pair[0] < pair[1])?;
    list.swap(rise, list.iter().rposition(|&other| other > list[rise])?);
    list[rise + 1..].reverse();
    Some(())
}

impl<S: Packed> System<'_, S> {
    fn spare_bits(&self) -> f64 {
        self.goals.first().map_or(0.0, |equations| self.moves.spare_bits(equations))
    }

    /// Why there is no solution, given that there is none.
    fn reason(&self) -> Result<Reason, Limit> {
        Ok(self.job.proof_within(PROOF_EFFORT)?.unwrap_or(Reason::Exhausted))
    }

    fn least(&self) -> Result<Option<(Distance, Vec<Times>)>, Limit> {
        let mut least: Option<(Distance, Vec<Times>)> = None;
        for equations in &self.goals {
            let bound = least.as_ref().map(|(distance, _)| *distance);
            least = self.moves.coset(equations, self.job.budget)?.least(bound)?.or(least);
        }
        Ok(least)
    }

    /// Hands over the moves of each best set, and gives their distance.
    fn best_sets(&self, mut each: impl FnMut(&[Times]) -> ControlFlow<()>) -> Result<Option<Distance>, Limit> {
        let Some((best, _)) = self.least()? else { return Ok(None) };
        let mut flow = ControlFlow::Continue(best);
        for equations in &self.goals {
            if flow.is_continue() {
                self.moves.coset(equations, self.job.budget)?.walk(best, &mut |_, times| {
                    flow = each(times).map_continue(|()| best);
                    flow
                })?;
            }
        }
        Ok(Some(best))
    }

    /// How many best solutions there are, and their distance.
    pub fn count(&self) -> Result<Option<(BigUint, Distance)>, Limit> {
        // Sets that repeat their moves alike have the same number of orders.
        let mut shapes = std::collections::BTreeMap::<Vec<Times>, u64>::new();
        let best = self.best_sets(|times| {
            *shapes.entry(times.iter().copied().filter(|&times| times > 1).sorted().collect()).or_default() += 1;
            ControlFlow::Continue(())
        })?;
        let factorial = |number: u64| (1..=number).product::<BigUint>();
        Ok(best.map(|best| {
            let all = factorial(best.1);
            let orders =
                |repeats: &[Times]| &all / repeats.iter().map(|&times| factorial(times as u64)).product::<BigUint>();
            (shapes.iter().map(|(repeats, sets)| orders(repeats) * sets).sum(), best)
        }))
    }

    /// Hands over every best solution, and gives how many; or why there is none.
    pub fn list(&self, each: &mut dyn FnMut(&[S]) -> ControlFlow<()>) -> Result<Result<u64, Reason>, Limit> {
        let (mut listed, mut polled) = (0, Ok(()));
        let best = self.best_sets(|times| {
            let mut moves = moves_of(times);
            loop {
                polled = self.job.budget.poll().map(drop);
                polled.map_or(ControlFlow::Break(()), ControlFlow::Continue)?;
                listed += 1;
                each(&self.path(&moves))?;
                if next_order(&mut moves).is_none() {
                    return ControlFlow::Continue(());
                }
            }
        })?;
        polled?;
        Ok(if best.is_some() { Ok(listed) } else { Err(self.reason()?) })
    }

    fn path(&self, moves: &[usize]) -> Vec<S> {
        let (table, mut state) = (self.job.table(), self.job.start.clone());
        let after = moves.iter().map(|&press| {
            for (cell, change) in &table.transitions[self.moves.moves[press].0].changes {
                let (Change::Map(map), field) = (change, &table.layout[*cell]) else { continue };
                let code = map[field.get(state.words()) as usize];
                field.set(state.words_mut(), code);
            }
            state.clone()
        });
        [self.job.start.clone()].into_iter().chain(after).collect()
    }
}
