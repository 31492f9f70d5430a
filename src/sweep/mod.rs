//! Searches that move a whole set of positions at a time, each position one bit.

pub mod bitmap;
pub mod cosets;
mod declined;
pub mod permutations;
pub mod ranked;
pub mod scatter;

pub use declined::Declined;
