//! What every search of a whole space offers, however it stores its positions.

use crate::runtime::Limit;
use crate::table::Code;

/// What a search knows of a space once it has made every layer.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub goals: u64,
    /// The positions that are no goal and have no move.
    pub dead_ends: u64,
}

/// A search that makes all the positions of one depth at a time. Its first layer is the start.
pub trait Frontier {
    /// Makes the next layer and gives its size, which is 0 when the space has ended.
    fn advance(&mut self) -> Result<u64, Limit>;

    /// Whether there is a next layer. If there is, the search may leave it unfinished and be of no further use.
    fn has_next_layer(&mut self) -> Result<bool, Limit> {
        Ok(self.advance()? > 0)
    }

    /// Once the layers have ended: the first position of the last one.
    fn farthest(&self) -> Vec<Code>;

    /// Once the layers from the start have ended, and after [`Frontier::farthest`].
    fn census(&mut self) -> Result<Census, Limit>;

    /// After a census that found goals: makes them the first layer of a search against the moves, among the
    /// positions that were reached.
    fn turn_back(&mut self) -> Result<(), Limit>;
}
