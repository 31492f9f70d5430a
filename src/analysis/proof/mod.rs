//! Proofs that no goal can be reached: something that no move changes, or raises, and that every goal lacks.
//!
//! The finders here only propose. A [`Proof`] can be made by nothing but [`check`], which uses none of them.

pub mod check;
mod invariants;
mod multiples;
mod parity;
#[cfg(test)]
mod tests;

pub use check::{Argument, Class, Parity, Proof};

use super::linear::{Goals, Incidence, Program, Unknowns};
use crate::model::{Model, Position};
use crate::runtime::{Budget, Fuel};
use crate::table::Table;

/// The simplest proof that the fuel finds. `narrowed` is the model's table, and play can reach `start`.
pub fn find(model: &Model, narrowed: &Table, start: &Position, fuel: &Fuel, budget: &Budget) -> Option<Proof> {
    let start = &model.canonical(start);
    if let Some(proof) = multiples::find(model, start, fuel) {
        return Some(proof);
    }
    // Whatever holds for the rules as written holds for the narrowed table, which is smaller and at hand.
    let assuming = narrowed.goal.as_ref().map(|_| on_table(narrowed, start, fuel, budget));
    if let Some(None) = assuming {
        return None;
    }
    let declared = Table::of(model, budget).ok()?;
    if declared.layout == narrowed.layout
        && declared.transitions.len() == narrowed.transitions.len()
        && assuming.is_some()
    {
        return assuming.flatten();
    }
    on_table(&declared, start, fuel, budget).or_else(|| assuming.flatten().map(Proof::assuming_narrowed))
}

fn on_table(table: &Table, start: &Position, fuel: &Fuel, budget: &Budget) -> Option<Proof> {
    let goals = &Goals::of(table, fuel).filter(|goals| !goals.0.is_empty())?;
    if let Some(proof) = parity::find(table, goals, start, fuel) {
        return Some(proof);
    }
    let incidence = &Incidence::of(table, fuel)?;
    // Where every move can be undone, a sum that never rises never changes.
    let may_fall = || table.is_reversible(budget) == Ok(false);
    let by_sums = |goals: &Goals| {
        invariants::find(incidence, goals, start, fuel)
            .or_else(|| may_fall().then(|| pagoda(incidence, goals, start, fuel))?)
    };
    let conserved =
        Unknowns::totals(incidence).find_map(|tally| check::conserved(tally, incidence, goals, start, fuel));
    let Some(conserved) = conserved else { return by_sums(goals) };
    // Fewer goals are easier to rule out, but a proof that needs no such first step is easier to read.
    let proof = conserved.leading_to(by_sums(&conserved.goals)?);
    invariants::find(incidence, goals, start, fuel).or(Some(proof))
}

fn pagoda(incidence: &Incidence, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let accept = |tally| check::bound(tally, incidence, goals, start, fuel);
    Program::new(&Unknowns::general(incidence), goals, fuel)?.solve(start, fuel, accept)
}
