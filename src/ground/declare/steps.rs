//! Steps across the board. `c + d`, rays, patterns and neighbours all take them here, so walls stop them all alike.

use super::World;
use crate::diagnostic::Span;
use crate::ground::Res;
use crate::ground::expr::{Place, Point, added};
use crate::model::CellId;

impl World<'_> {
    /// The place that is `by` from a place on the board or off it.
    #[inline]
    pub(crate) fn step(&self, from: Place, by: Point, span: Span) -> Res<Place> {
        let board = self.board(span)?;
        let from = match from {
            Place::Board(cell) => board.point(cell),
            Place::Off(Some(point)) => point,
            _ => return Ok(Place::Off(None)),
        };
        let to = added(from, by, span)?;
        Ok(if self.meets_wall(from, by, span)? { Place::Off(None) } else { board.place_at(to) })
    }

    /// Up to `most` cells, step after step, until a gap, a wall, or the start again on a board that wraps.
    pub(crate) fn ray(&self, start: Place, by: Point, most: usize, span: Span) -> Res<Vec<CellId>> {
        let (mut at, mut cells) = (start, Vec::new());
        while cells.len() < most
            && let next @ Place::Board(cell) = self.step(at, by, span)?
            && next != start
        {
            cells.push(cell);
            at = next;
        }
        Ok(cells)
    }
}
