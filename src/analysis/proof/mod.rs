//! Proofs that no goal can be reached: something that no move changes, or raises, and that every goal lacks.
//!
//! The finders here only propose. A [`Proof`] can be made by nothing but [`check`], which uses none of them.

pub mod check;
mod invariants;
mod multiples;
mod parity;
#[cfg(test)]
mod tests;

pub use check::{Argument, Class, Parity, Proof, Slot};

use super::linear::{Goals, Incidence, Program, Sums, Unknowns};
use crate::model::{Model, Position};
use crate::runtime::{Budget, Fuel};
use crate::table::Table;

/// The fuel for testing a proof in play: a millisecond or two.
const PLAY_FUEL: u64 = 1 << 20;

/// The simplest proof that the fuel finds. `narrowed` is of the model's table, and play can reach `start`.
pub fn find(model: &Model, narrowed: &Sums, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let canonical = &model.canonical(start);
    let proof = multiples::find(model, canonical, fuel).or_else(|| on_tables(model, narrowed, canonical, fuel))?;
    played(proof, model, start, fuel.budget())
}

/// The proof, unless some play on the interpreter refutes it.
pub fn played(proof: Proof, model: &Model, start: &Position, budget: &Budget) -> Option<Proof> {
    (!check::is_refuted_in_play(&proof, model, start, &Fuel::new(PLAY_FUEL, budget))).then_some(proof)
}

/// A proof about the rules as written if there is one, since it assumes less than one about the narrowed table.
fn on_tables(model: &Model, narrowed: &Sums, start: &Position, fuel: &Fuel) -> Option<Proof> {
    // Whatever holds for the rules as written holds for the narrowed table, which is smaller and at hand.
    let assuming = if narrowed.table.goal.is_some() { Some(on_table(narrowed, start, fuel)?) } else { None };
    let declared = Sums::of(&fuel.unless_stopped(Table::of(model, fuel.budget()))?);
    let is_same = declared.table.layout == narrowed.table.layout
        && declared.table.transitions.len() == narrowed.table.transitions.len();
    if is_same && assuming.is_some() {
        return assuming;
    }
    on_table(&declared, start, fuel).or_else(|| assuming.map(Proof::assuming_narrowed))
}

fn on_table(sums: &Sums, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let goals = sums.goals(fuel).filter(|goals| !goals.0.is_empty())?;
    if let Some(proof) = parity::find(&sums.table, goals, start, fuel) {
        return Some(proof);
    }
    let incidence = sums.incidence(fuel)?;
    let by_sums = |goals: &Goals| match invariants::find(incidence, goals, start, fuel) {
        // Where every move can be undone, a sum that never rises never changes.
        None if !fuel.unless_stopped(sums.table.is_reversible(fuel.budget()))? => pagoda(incidence, goals, start, fuel),
        proof => proof,
    };
    let conserved = Unknowns::totals(incidence).find_map(|sum| check::conserved(sum, incidence, goals, start, fuel));
    let Some(conserved) = conserved else { return by_sums(goals) };
    // Fewer goals are easier to rule out, but a proof that needs no such first step is easier to read.
    let proof = conserved.leading_to(by_sums(&conserved.goals)?);
    invariants::find(incidence, goals, start, fuel).or(Some(proof))
}

fn pagoda(incidence: &Incidence, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let proposed = Program::new(&Unknowns::general(incidence), goals, fuel)?.solve(start, fuel)?;
    proposed.into_iter().find_map(|sum| check::bound(sum, incidence, goals, start, fuel))
}
