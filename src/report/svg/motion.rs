//! Follows the pieces through a move, so that pictures can draw arrows and the page can glide them.

use crate::model::{CellId, Model, Position, Reader, Step};
use crate::notation::hops;

/// What one move, or the first steps of a chain, did.
pub struct Motion<'a> {
    pub before: &'a Position,
    pub after: &'a Position,
    /// The board cells that each travelling piece stood on, in order; for a block, its anchors.
    pub journeys: Vec<Vec<CellId>>,
}

impl<'a> Motion<'a> {
    pub fn of(model: &Model, before: &'a Position, chain: &'a [Step]) -> Self {
        let mut motion = Self::at_rest(before);
        for step in chain {
            motion.advance(model, step);
        }
        motion
    }

    pub fn at_rest(position: &'a Position) -> Self {
        Self { before: position, after: position, journeys: Vec::new() }
    }

    /// Adds the next step of a chain, and gives its hops.
    pub fn advance(&mut self, model: &Model, step: &'a Step) -> Vec<(CellId, CellId)> {
        let hops = hops(model, self.after, step);
        let resumed: Vec<_> = hops
            .iter()
            .map(|(from, _)| self.journeys.iter().position(|journey| journey.last() == Some(from)))
            .collect();
        for (&(from, to), resumed) in hops.iter().zip(resumed) {
            match resumed {
                Some(journey) => self.journeys[journey].push(to),
                None => self.journeys.push(vec![from, to]),
            }
        }
        self.after = &step.position;
        hops
    }

    pub fn changed(&self, cell: CellId) -> bool {
        self.before.cell(cell) != self.after.cell(cell)
    }
}
