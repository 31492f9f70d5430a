//! Weighted sums over a position: what transitions and goals do to any such sum, and the algebra that finds useful
//! ones.

mod echelon;
mod form;
mod goals;
mod incidence;
mod pagoda;
mod unknowns;

use std::sync::OnceLock;

pub use echelon::{EXACT, Echelon, Form};
pub use form::{Entry, LinearForm};
pub use goals::{Case, Goals};
pub use incidence::{Amounts, Incidence};
pub use pagoda::Program;
pub use unknowns::Unknowns;

use crate::runtime::Fuel;
use crate::table::Table;

/// What a table does to weighted sums. Each part is worked out by the first user whose fuel is enough for it.
pub struct Sums {
    /// Rules are moves of their own here, so what no move of it changes or raises, no real move does.
    pub table: Table,
    incidence: OnceLock<Incidence>,
    goals: OnceLock<Goals>,
}

impl Sums {
    pub fn of(table: &Table) -> Self {
        Self { table: table.relaxed(), incidence: OnceLock::new(), goals: OnceLock::new() }
    }

    pub fn incidence(&self, fuel: &Fuel) -> Option<&Incidence> {
        self.incidence.get().or_else(|| Incidence::of(&self.table, fuel).map(|new| self.incidence.get_or_init(|| new)))
    }

    pub fn goals(&self, fuel: &Fuel) -> Option<&Goals> {
        self.goals.get().or_else(|| Goals::of(&self.table, fuel).map(|new| self.goals.get_or_init(|| new)))
    }
}
