//! What `[picture]` adds to the drawings. It has no bearing on play.

use super::{CellId, Domain};

#[derive(Clone, Debug, Default)]
pub struct Scenery {
    pub boxes: Vec<Enclosure>,
    pub tubes: Vec<Enclosure>,
    pub river: Option<River>,
}

/// Board cells that are drawn as belonging together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Enclosure {
    /// Empty if it has none.
    pub label: String,
    /// In reading order, each once. Never empty.
    pub cells: Vec<CellId>,
}

#[derive(Clone, Debug)]
pub struct River {
    /// Two symbols. Every variable that has just these stands on one bank or the other.
    pub banks: Domain,
    /// Each variable that counts those on the first bank, from 0, with what one of them is called.
    pub counts: Vec<(String, CellId)>,
}
