//! Searches that move a whole set of positions at a time, each position one bit.

pub mod bitmap;
pub mod cosets;
pub mod permutations;
pub mod ranked;

use crate::table::Code;

/// Why a search does not fit a table, in words for `show --table`.
#[derive(Clone, Debug)]
pub struct Declined(pub String);

impl From<&str> for Declined {
    fn from(reason: &str) -> Self {
        Self(reason.into())
    }
}

/// What a search knows of a space once it has made every layer.
pub struct Census {
    pub goals: u64,
    /// The positions that are no goal and have no move.
    pub dead_ends: u64,
    /// A position of the last layer.
    pub farthest: Vec<Code>,
}
