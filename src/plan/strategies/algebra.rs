//! Answers by linear algebra where all moves commute.
//!
//! A best solution passes no goal on its way, since stopping there would be better. So the best solutions are exactly
//! the orders of the cheapest sets of moves, and different orders pass through different positions.

use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;

use super::prelude::*;
use crate::algebra::{Commuting, Times};
use crate::analysis::goal_candidates;
use crate::analysis::linear::Echelon;
use crate::model::{CellId, Solution};
use crate::plan::Reason;
use crate::plan::outcomes::best_paths;
use crate::plan::outcomes::listing::{Each, Listing};
use crate::runtime::Fuel;
use crate::search::Distance;
use crate::table::{Change, Code};

/// Each goal takes an elimination of its own.
const MOST_GOALS: usize = 64;
/// Up to 2 to this power of solutions are looked through in no time.
const FEW_BITS: f64 = 12.0;
/// The equations already show that there is no solution, so a proof exists: finding it costs a few eliminations more.
const PROOF_FUEL: u64 = 1 << 31;

pub struct Algebra;

impl Strategy for Algebra {
    fn name(&self) -> &'static str {
        "algebra"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search()
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let moves = Commuting::of(task.table).ok_or(Declined::OrderMatters)?;
        let targets = targets(task)?.ok_or(Declined::ManyGoals)?;
        let solve = move |known: &mut Known| {
            let fuel = Fuel::new(u64::MAX, task.budget);
            let goals = targets.iter().filter_map(|wanted| moves.equations(&task.start, wanted, &fuel)).collect_vec();
            fuel.limit()?;
            System { task, moves: &moves, goals: &goals }.answer(known)
        };
        Ok(once("algebra", |_| 0, solve))
    }
}

/// Codes for some cells.
type Target = Vec<(CellId, Code)>;

/// Targets such that each goal has exactly one of them, and whatever has one is a goal.
fn targets(task: &Task) -> Result<Option<Vec<Target>>, Limit> {
    let table = task.table;
    let Some(goal) = &table.goal else { return Ok(None) };
    if goal.residue.is_empty() && goal.tests.iter().all(|(_, codes)| codes.len() == 1) {
        return Ok(Some(vec![goal.tests.iter().map(|(cell, codes)| (*cell, codes[0])).collect()]));
    }
    let Some(mut goals) = goal_candidates(table, None, MOST_GOALS, task.budget)? else { return Ok(None) };
    at_width!(task, |view| goals.retain(|codes| view.generator.is_goal(&view.generator.pack(codes))));
    Ok(Some(goals.into_iter().map(|codes| table.layout.cells().zip(codes).collect()).collect()))
}

/// For each goal that can be reached, its equations.
struct System<'a> {
    task: &'a Task<'a>,
    moves: &'a Commuting,
    goals: &'a [Echelon],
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

impl System<'_> {
    fn answer(&self, known: &mut Known) -> Result<Step, Limit> {
        let task = self.task;
        let Some(first) = self.goals.first() else {
            return Ok(Step::Done(Outcome::Unsolvable(task.proof(PROOF_FUEL)?.unwrap_or(Reason::Exhausted))));
        };
        let spare_bits = self.moves.spare_bits(first);
        if task.query.is_any() && task.query.max_moves().is_none() && spare_bits > FEW_BITS {
            let moves = moves_of(&self.moves.any(first, task.budget)?);
            return Ok(Step::Done(Outcome::Solved(self.solution(&moves)?)));
        }
        // With more solutions of the equations than the puzzle has positions, a search is the quicker.
        if spare_bits > FEW_BITS.max(task.table.layout.bits().into()) {
            return Ok(Step::Retired);
        }
        let (best, times) = self.least()?.expect("the equations have a solution");
        known.raise_distance(best);
        match task.query {
            Query::Count => Ok(best_paths::counted(self.count(best)?, best)),
            Query::List(_, each) => self.list(best, each),
            _ if !task.query.allows(best.1) => Ok(Step::Retired),
            _ => Ok(Step::Done(Outcome::Solved(self.solution(&moves_of(&times))?))),
        }
    }

    fn least(&self) -> Result<Option<(Distance, Vec<Times>)>, Limit> {
        let mut least: Option<(Distance, Vec<Times>)> = None;
        for equations in self.goals {
            let bound = least.as_ref().map(|(distance, _)| *distance);
            least = self.moves.coset(equations, self.task.budget)?.least(bound)?.or(least);
        }
        Ok(least)
    }

    /// Hands over the moves of each best set.
    fn best_sets(&self, best: Distance, each: &mut dyn FnMut(&[Times]) -> ControlFlow<()>) -> Result<(), Limit> {
        let mut flow = ControlFlow::Continue(best);
        for equations in self.goals {
            if flow.is_continue() {
                self.moves.coset(equations, self.task.budget)?.walk(best, &mut |_, times| {
                    flow = each(times).map_continue(|()| best);
                    flow
                })?;
            }
        }
        Ok(())
    }

    fn count(&self, best: Distance) -> Result<BigUint, Limit> {
        // Sets that repeat their moves alike have the same number of orders.
        let mut shapes = std::collections::BTreeMap::<Vec<Times>, u64>::new();
        self.best_sets(best, &mut |times| {
            *shapes.entry(times.iter().copied().filter(|&times| times > 1).sorted().collect()).or_default() += 1;
            ControlFlow::Continue(())
        })?;
        if !self.task.model.ordered {
            return Ok(shapes.values().sum::<u64>().into());
        }
        let factorial = |number: u64| (1..=number).product::<BigUint>();
        let all = factorial(best.1);
        let orders =
            |repeats: &[Times]| &all / repeats.iter().map(|&times| factorial(times as u64)).product::<BigUint>();
        Ok(shapes.iter().map(|(repeats, sets)| orders(repeats) * sets).sum())
    }

    /// Hands over every best solution.
    fn list(&self, best: Distance, each: Each) -> Result<Step, Limit> {
        let mut listing = Listing::new(each, self.task.budget);
        let searched = self.best_sets(best, &mut |times| {
            let mut moves = moves_of(times);
            loop {
                listing.add(|| self.task.budget.poll().and_then(|_| self.solution(&moves)))?;
                if !self.task.model.ordered || next_order(&mut moves).is_none() {
                    return ControlFlow::Continue(());
                }
            }
        });
        listing.end(searched)
    }

    /// The solution that makes these moves in this order.
    fn solution(&self, moves: &[usize]) -> Result<Solution, Limit> {
        let (task, mut codes) = (self.task, self.task.start.clone());
        let after = moves.iter().map(|&press| {
            for (cell, change) in &task.table.transitions[self.moves.moves[press].0].changes {
                if let Change::Map(map) = change {
                    codes[cell.index()] = map[codes[cell.index()] as usize];
                }
            }
            codes.clone()
        });
        task.solution(&mut std::iter::once(task.start.clone()).chain(after))
    }
}
