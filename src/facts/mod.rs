//! What the rows show about every line of play, found without playing.

mod measure;
mod weights;

pub use measure::Measure;
pub use weights::Weights;
