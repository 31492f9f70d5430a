//! Decides when to look for a proof of impossibility, and how hard.
//!
//! A small puzzle is searched first, so that one with a solution pays nothing. The effort grows with the table and with
//! the search so far, and a try that came to its end is never made again.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::job::Job;
use super::{Count, Listed, Reason};
use crate::algebra::Commuting;
use crate::analysis::proof;
use crate::runtime::{Fuel, Limit};
use crate::search::ways;
use crate::successors::Packed;
use crate::table::Table;

/// About ten milliseconds, of which a puzzle of the usual size uses a twentieth.
const LEAST_EFFORT: u64 = 1 << 22;
/// A few times what it took to compile a transition.
const EFFORT_EACH_TRANSITION: u64 = 1 << 12;
/// About what it takes to expand a node.
const EFFORT_EACH_NODE: u64 = 32;
/// A space with positions of no more bits than this is quick to search to its end.
const SMALL_SPACE: u32 = 20;
/// Depth first, a position that can recur is nearly always met within this many nodes.
const LOOK_FOR_CYCLE: u64 = 1 << 15;

impl<S: Packed> Job<'_, S> {
    /// A proof that there is no solution, if the work so far pays for finding one. Call it whenever a search pauses.
    pub fn proof(&self) -> Result<Option<Reason>, Limit> {
        let earned =
            self.budget.expanded().checked_ilog2().map_or(0, |bits| EFFORT_EACH_NODE.saturating_mul(1 << bits));
        self.proof_within(
            earned.saturating_add(LEAST_EFFORT + EFFORT_EACH_TRANSITION * self.model.instances.len() as u64),
        )
    }

    pub fn proof_within(&self, steps: u64) -> Result<Option<Reason>, Limit> {
        if steps / 4 < self.proof_effort.get() {
            return Ok(None);
        }
        let fuel = Fuel::new(steps, self.budget);
        let Some(proof) = proof::find(self.model, self.table(), self.origin, &fuel, self.budget) else {
            self.proof_effort.set(if fuel.fell_short() { steps } else { u64::MAX });
            return if fuel.fell_short() { self.budget.poll().map(|_| None) } else { Ok(None) };
        };
        self.method.set("proof");
        Ok(Some(Reason::Proof(Arc::new(proof))))
    }

    /// Runs a search, and puts a proof in place of a bare "no" or of a stop for lack of room.
    /// The search should ask for [`Job::proof`] itself once it has gone on for a while.
    pub fn proving<T>(
        &self,
        search: impl FnOnce() -> Result<Result<T, Reason>, Limit>,
    ) -> Result<Result<T, Reason>, Limit> {
        match search() {
            Ok(Err(reason)) => Ok(Err(self.explained(reason))),
            Err(limit @ (Limit::Moves | Limit::Nodes | Limit::Memory)) if self.budget.spoiled().is_none() => {
                self.proof()?.map(Err).ok_or(limit)
            }
            result => result,
        }
    }

    /// As [`Job::proving`], for a search that cannot pause: unless it is sure to be short, the proof is tried first.
    pub fn unless_proved<T>(
        &self,
        search: impl FnOnce() -> Result<Result<T, Reason>, Limit>,
    ) -> Result<Result<T, Reason>, Limit> {
        self.proof_first()?.map_or_else(|| self.proving(search), |proof| Ok(Err(proof)))
    }

    fn proof_first(&self) -> Result<Option<Reason>, Limit> {
        if self.table().layout.bits() > SMALL_SPACE { self.proof() } else { Ok(None) }
    }

    /// The count, where algebra gives it or there is shown to be no solution.
    pub fn count_without_search(&self) -> Result<Option<Count>, Limit> {
        let counted = match self.best_by_algebra()? {
            Some(system) => system.count()?,
            None if self.no_goal.is_some() || self.proof_first()?.is_some() => None,
            None => return Ok(None),
        };
        let all = || {
            ways::unless_cyclic(
                &self.generator.single_steps(self.budget),
                self.start.clone(),
                &|state| state,
                self.budget,
            )
        };
        Ok(Some(match counted {
            // Moves that commute go round in cycles, so this soon finds a position that recurs.
            Some((solutions, (cost, moves))) => Count { best: Some((moves, cost)), solutions, all: all()? },
            // There are none in all either; that is only withheld where a position is seen to recur.
            None => {
                let may_recur = self.measure().is_none();
                let all = if may_recur { self.budget.trial(LOOK_FOR_CYCLE, all)? } else { None };
                Count { best: None, solutions: BigUint::ZERO, all: all.unwrap_or(Some(BigUint::ZERO)) }
            }
        }))
    }

    /// Lists the solutions where algebra gives them, or there is shown to be none.
    pub fn list_without_search(
        &self,
        max_moves: Option<u64>,
        each: &mut dyn FnMut(&[S]) -> ControlFlow<()>,
    ) -> Result<Option<Listed>, Limit> {
        let system = if max_moves.is_none() { self.best_by_algebra()? } else { None };
        let listed = match system {
            Some(system) => Some(system.list(each)?),
            None if self.no_goal.is_some() => None,
            None if max_moves.is_some() => self.proof()?.map(Err),
            None => self.proof_first()?.map(Err),
        };
        Ok(listed.map(|listed| Listed { solutions: *listed.as_ref().unwrap_or(&0), unsolvable: listed.err() }))
    }

    /// The most telling reason for a verdict that is already certain.
    pub fn explained(&self, reason: Reason) -> Reason {
        if !matches!(reason, Reason::Exhausted | Reason::GoalOutOfReach) {
            return reason;
        }
        let method = self.method.get();
        let proof = self.proof().ok().flatten();
        if self.budget.expanded() > 0 {
            self.method.set(method);
        }
        proof.or_else(|| self.no_goal.and_then(|_| self.value_out_of_reach())).unwrap_or(reason)
    }

    fn value_out_of_reach(&self) -> Option<Reason> {
        let table = Table::of(self.model, self.budget).ok()?;
        let (cell, codes) = table.unmet_test(self.budget).ok()??;
        let values = codes.iter().map(|&code| table.layout[*cell].value_of(code)).collect();
        Some(Reason::ValueOutOfReach { cell: cell.index(), values })
    }

    /// What `show --table` says of proofs and algebra.
    pub fn algebraic_facts(&self) -> [(&'static str, String); 2] {
        let proof = match self.proof() {
            Ok(Some(Reason::Proof(proof))) => format!("there is no solution, by {}; `solve` shows it", proof.name()),
            Ok(_) => "none found that there is no solution".into(),
            Err(_) => "stopped at a limit".into(),
        };
        let order = match Commuting::of(self.table()) {
            Some(_) => "all moves commute, so the solutions are those of linear equations",
            None => "the order of moves may matter",
        };
        [("proof", proof), ("algebra", order.into())]
    }
}
