//! Steps across the board. `c + d`, rays, patterns and neighbours all take them here, so walls stop them all alike.

use super::{World, walls};
use crate::diagnostic::Span;
use crate::ground::Res;
use crate::ground::expr::{Place, Point, added};
use crate::model::CellId;

/// The place that is `by` from a place on the board or off it.
#[inline]
pub(crate) fn step(world: &World, from: Place, by: Point, span: Span) -> Res<Place> {
    let board = world.board(span)?;
    let from = match from {
        Place::Board(cell) => board.point(cell),
        Place::Off(Some(point)) => point,
        _ => return Ok(Place::Off(None)),
    };
    let to = added(from, by, span)?;
    Ok(if walls::meets_wall(world, from, by, span)? { Place::Off(None) } else { board.place_at(to) })
}

/// The cells step after step, until a gap, a wall, or the start again on a board that wraps.
pub(crate) fn ray(world: &World, start: Place, by: Point, span: Span) -> Res<Vec<CellId>> {
    let (mut at, mut cells) = (start, Vec::new());
    while let next @ Place::Board(cell) = step(world, at, by, span)?
        && next != start
    {
        cells.push(cell);
        at = next;
    }
    Ok(cells)
}
