//! Guidance for the searches that prove nothing: how far a position seems from a goal, and what is new about it.
//!
//! A guide may be too high, and it never decides whether there is a solution. So every goal can have one.

mod conflicts;
mod features;
mod unmet;

pub use conflicts::Conflicts;
pub use features::Features;
pub use unmet::Unmet;

use crate::heuristic::{Heuristic, Runs};

/// A conflict takes two moves to resolve, and seldom only two. With a weight of 2 to 4, a beam of 128 solves 5 x 5 tiles
/// in 130 moves; with none, in 280.
const CONFLICT_WEIGHT: u64 = 3;

/// The best that is known of a goal, in the table's layout.
#[derive(Clone, Copy)]
pub enum Guide<'a> {
    Unmet(&'a Unmet),
    Runs(&'a Runs),
    /// The heuristic speaks for the goal's tests, and `Unmet` for the rest.
    Heuristic(&'a Heuristic, Option<&'a Conflicts>, &'a Unmet),
}

impl Guide<'_> {
    /// The lower the more promising, and `None` only where no goal can be reached.
    #[inline]
    pub fn score(&self, words: &[u64]) -> Option<u64> {
        Some(match self {
            Self::Unmet(unmet) => unmet.of_tests(words).saturating_add(unmet.of_residue(words)),
            Self::Runs(runs) => runs.moves(words).into(),
            Self::Heuristic(heuristic, conflicts, unmet) => {
                let conflicts = conflicts.map_or(0, |conflicts| CONFLICT_WEIGHT * conflicts.count(words));
                (u64::from(heuristic.guess(words)?) + conflicts).saturating_add(unmet.of_residue(words))
            }
        })
    }

    /// Whether it says no more than that a position is a goal or is not.
    pub fn is_flat(&self) -> bool {
        matches!(self, Self::Unmet(unmet) if unmet.is_flat())
    }
}
