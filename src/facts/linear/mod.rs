//! Weighted sums over a position: what rows and goals do to any such sum, and the algebra that finds useful ones.

mod affine;
mod echelon;
mod goals;
mod ledger;
mod pagoda;
mod tally;
mod unknowns;

pub use echelon::{EXACT, Echelon, Form};
pub use goals::{Case, Goals};
pub use ledger::Ledger;
pub use pagoda::Program;
pub use tally::{Entry, Tally};
pub use unknowns::Unknowns;
