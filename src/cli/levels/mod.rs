//! What the commands that make, rate or compare levels share.

pub mod paste;
pub mod twins;

use crate::model::{Model, Term, Value};

/// Whether the best solutions are just those with the fewest moves, each of which costs 1.
pub fn counts_only_moves(model: &Model) -> bool {
    model.objective().is_none() && model.instances.iter().all(|instance| instance.cost == Term::Const(Value::Number(1)))
}
