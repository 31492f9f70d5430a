//! Answers that follow from the structure of the moves, with no search of positions.

mod commuting;

pub use commuting::{Commuting, Times};
