//! What the rows show about every line of play, found without playing.

mod commuting;
pub mod estimate;
pub mod linear;
mod measure;
pub mod proof;
mod pruning;
mod ration;
mod symmetry;
mod weights;

pub use commuting::{Commuting, Times};
pub use measure::Measure;
pub use pruning::Pagodas;
pub use ration::Ration;
pub use symmetry::{Effort, Orbits, Quotient, Symmetries, Symmetry, Unanchored};
pub use weights::Weights;
