//! Weighted sums over a position: what transitions and goals do to any such sum, and the algebra that finds useful
//! ones.

mod affine;
mod echelon;
mod form;
mod goals;
mod incidence;
mod pagoda;
mod unknowns;

pub use echelon::{EXACT, Echelon, Form};
pub use form::{Entry, LinearForm};
pub use goals::{Case, Goals};
pub use incidence::Incidence;
pub use pagoda::Program;
pub use unknowns::Unknowns;
