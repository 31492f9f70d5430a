//! What the transitions show about every line of play, found without playing.

pub mod flow;
pub mod linear;
mod pagodas;
mod potential;
pub mod proof;
mod symmetry;
pub mod tokens;
mod weights;

pub use pagodas::Pagodas;
pub use potential::Potential;
pub use symmetry::{Effort, Orbits, Quotient, Symmetries, Symmetry, Unanchored};
pub use tokens::Tokens;
pub use weights::Weights;
