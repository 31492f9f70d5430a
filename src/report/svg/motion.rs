//! Follows the pieces through a move, so that pictures can draw arrows and the page can glide them.

use crate::model::{CellId, Model, Position, Reader, Step};
use crate::notation::{Frame, frames};

/// The most instances of one step's calls that are followed.
pub const MOST_FRAMES: usize = 200;

/// What one move, or the first part of it, did.
pub struct Motion<'a> {
    pub before: &'a Position,
    pub after: Position,
    /// The board cells that each travelling piece stood on, in order; for a block, its anchors.
    pub journeys: Vec<Vec<CellId>>,
}

impl<'a> Motion<'a> {
    pub fn of(model: &Model, before: &'a Position, chain: &[Step]) -> Self {
        let mut motion = Self::at_rest(before);
        for step in chain {
            for frame in frames(model, &motion.after, step, MOST_FRAMES) {
                motion.advance(&frame);
            }
        }
        motion
    }

    pub fn at_rest(position: &'a Position) -> Self {
        Self { before: position, after: position.clone(), journeys: Vec::new() }
    }

    pub fn advance(&mut self, Frame { position, hops }: &Frame) {
        let resumed: Vec<_> = hops
            .iter()
            .map(|(from, _)| self.journeys.iter().rposition(|journey| journey.last() == Some(from)))
            .collect();
        for (&(from, to), resumed) in hops.iter().zip(resumed) {
            match resumed {
                Some(journey) => self.journeys[journey].push(to),
                None => self.journeys.push(vec![from, to]),
            }
        }
        self.after.clone_from(position);
    }

    pub fn changed(&self, cell: CellId) -> bool {
        self.before.cell(cell) != self.after.cell(cell)
    }
}
