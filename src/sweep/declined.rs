//! Why a sweep does not fit a table.

use crate::runtime::Limit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declined {
    /// Its set-up met a limit, so it may fit after all.
    Stopped(Limit),
    Chains,
    Rules,
    Blocks,
    Forbids,
    WideCell,
    Residue,
    TooManyPositions,

    // The bitmap sweep.
    ForbidsOneWay,
    ForbidWithoutValue,
    TooManyPredecessors,
    TooManyCases,
    TooManyMasks,
    IntricateCondition,

    // The coset sweep.
    TooManyPlaces,
    NotPermutations,
    Conditions,
    FewColours,
    TooManyPlacements,
    NoUsefulBlocks,
}

impl From<Limit> for Declined {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}
