//! What a task's permutation group says: its order, whether it reaches a goal, and why not.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::Task;
use super::view::at_width;
use crate::analysis::proof::{self, Proof};
use crate::group::{self, Accepts, Permutation, Prover, Reach, Solver};
use crate::model::Value;
use crate::plan::scheduler::strategy::{Declined, Refusal};
use crate::plan::scheduler::work::Work;
use crate::runtime::{Fuel, Limit, memoised};
use crate::sweep;
use crate::sweep::permutations::Twisty;
use crate::table::Table;

/// The most moves that a phase can number, and the most pairs of places that finding the pieces may follow through them.
const MOST_MOVES: usize = 2048;
const MOST_PAIRS: usize = 1 << 25;
/// Backtracking through look-alike pieces, and checking a proof, each give up after about a second.
const FUEL: u64 = 1 << 28;

/// Each is made when it is first asked for.
#[derive(Default)]
pub struct GroupAnalyses {
    twisty: OnceLock<Result<Twisty, Declined>>,
    standing: OnceLock<Standing>,
}

/// Where the start stands in the group.
pub enum Standing {
    /// This element leads from a goal to the start.
    Reachable(Arc<Solver>, Permutation),
    Unreachable,
    Unknown,
}

impl Task<'_> {
    /// The moves as permutations.
    pub fn twisty(&self) -> Result<&Twisty, Refusal> {
        let read = || {
            let (moves, cells) = (self.model.instances.len(), self.table.layout.live_cells().count());
            Declined::NoMove.unless(!self.table.transitions.is_empty())?;
            if moves > MOST_MOVES || moves * cells * cells > MOST_PAIRS {
                return Err(sweep::Declined::TooManyCases.into());
            }
            let flow = self.compiled.flow(self.budget)?.ok_or(sweep::Declined::TooManyCases)?;
            Ok(Twisty::of(self.table, flow, &self.start, self.budget)?)
        };
        Refusal::memoised(&self.analyses.group.twisty, read)
    }

    /// What a stabiliser chain costs, by the fourth power that it takes at worst.
    pub fn chain_work(&self) -> Work {
        (self.table.layout.live_cells().count() as Work).saturating_pow(4) / 32
    }

    /// How many arrangements the moves can make if no two stickers look alike.
    pub fn group_order(&self) -> Result<Option<BigUint>, Limit> {
        let Some(twisty) = unless_declined(self.twisty())? else { return Ok(None) };
        Ok(Some(self.caches.groups.solver(twisty, &accepts(twisty, &twisty.goal)).chain(self.budget)?.order()))
    }

    pub fn standing(&self, twisty: &Twisty) -> Result<&Standing, Limit> {
        memoised(&self.analyses.group.standing, || {
            let fuel = Fuel::new(FUEL, self.budget);
            let stand = |wanted: &[Vec<Value>]| {
                let accepts = accepts(twisty, wanted);
                let solver = self.caches.groups.solver(twisty, &accepts);
                let reach = group::reach(solver.chain(self.budget)?, &accepts, &fuel);
                fuel.limit().map(|()| match reach {
                    Reach::Found(position) => Standing::Reachable(solver, position),
                    Reach::Impossible => Standing::Unreachable,
                    Reach::Unknown => Standing::Unknown,
                })
            };
            let by_tests = stand(&twisty.goal)?;
            let says_more = self.table.goal.as_ref().is_some_and(|goal| !goal.residue.is_empty());
            if !says_more || matches!(by_tests, Standing::Unreachable) {
                return Ok(by_tests);
            }
            let goals: Option<Vec<_>> = at_width!(self, |view| {
                view.goals()?.map(|goals| goals.iter().map(|goal| twisty.shown(&view.generator.unpack(goal))).collect())
            });
            let Some(goals) = goals else { return Ok(Standing::Unknown) };
            for goal in goals {
                if fuel.spend(self.chain_work() as usize).is_none() {
                    return fuel.limit().map(|()| Standing::Unknown);
                }
                match stand(&goal.into_iter().map(|value| vec![value]).collect::<Vec<_>>())? {
                    Standing::Unreachable => {}
                    other => return Ok(other),
                }
            }
            Ok(Standing::Unreachable)
        })
    }

    /// A proof in terms of pieces that there is no solution. It makes a chain only if that takes less than `work`.
    pub fn proof_by_pieces(&self, work: Work) -> Result<Option<Proof>, Limit> {
        let has_no_twists = |twisty: &&Twisty| twisty.start.len() == twisty.cells.len();
        let Some(twisty) = unless_declined(self.twisty())?.filter(has_no_twists) else { return Ok(None) };
        let standing = match self.chain_work() < work {
            true => Some(self.standing(twisty)?),
            false => self.analyses.group.standing.get(),
        };
        if matches!(standing, Some(Standing::Reachable(..))) {
            return Ok(None);
        }
        let (accepts, table) = (accepts(twisty, &twisty.goal), Table::of(self.model, self.budget)?);
        let (solver, fuel) = (self.caches.groups.solver(twisty, &accepts), Fuel::new(FUEL, self.budget));
        let (model, start) = (self.model, self.origin);
        let prover = Prover { solver: &solver, cells: &twisty.cells, model, table: &table, start, fuel: &fuel };
        let is_unreachable = matches!(standing, Some(Standing::Unreachable));
        let found = prover.simple().or_else(|| is_unreachable.then(|| prover.misplaced(&accepts))?);
        fuel.limit()?;
        Ok(found.and_then(|found| proof::played(found, model, start, self.budget)))
    }
}

fn accepts(twisty: &Twisty, wanted: &[Vec<Value>]) -> Accepts {
    wanted.iter().map(|values| twisty.start.iter().map(|value| values.contains(value)).collect()).collect()
}

fn unless_declined<T>(result: Result<T, Refusal>) -> Result<Option<T>, Limit> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Refusal::Declined(_)) => Ok(None),
        Err(Refusal::Stopped(limit)) => Err(limit),
    }
}
