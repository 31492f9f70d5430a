//! What the rows show about every line of play, found without playing.

mod measure;
mod symmetry;
mod weights;

pub use measure::Measure;
pub use symmetry::{Effort, Orbits, Quotient, Symmetries, Symmetry};
pub use weights::Weights;
