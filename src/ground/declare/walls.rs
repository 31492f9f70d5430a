//! Thin walls between a grid's cells: where they stand, and which steps they stop.

use std::collections::BTreeSet;

use super::{COMPASS, World, lines, optional};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::Res;
use crate::ground::expr::{Place, Point};
use crate::model::{CellId, Spot};

/// As the model's board keeps them.
pub(crate) type Walls = BTreeSet<(CellId, Spot)>;

pub(super) fn build(world: &World) -> Res<Walls> {
    let mut walls = Walls::new();
    let Some(given) = world.board_keys().map_or(Ok(None), |keys| optional(&keys.walls))? else { return Ok(walls) };
    let board = world.board(given.key)?;
    world.placing_walls.set(true);
    let pairs = lines::pairs(world, &given.value, "a wall", "give each wall its own pair, as in `[[\"a1\", \"b1\"]]`");
    world.placing_walls.set(false);
    for (pair, span) in pairs? {
        let ((row, col), mut side_by_side) = (board.point(pair[0]), false);
        // Two cells of a narrow board that wraps can share two sides.
        for &(_, (down, across)) in &COMPASS[..4] {
            if board.place_at((row + down, col + across)) == Place::Board(pair[1]) {
                let by = (down as i32, across as i32);
                walls.extend([(pair[0], by), (pair[1], (-by.0, -by.1))]);
                side_by_side = true;
            }
        }
        if !side_by_side {
            let [a, b] = [0, 1].map(|end| &board.labels[pair[end].index()]);
            let mistake = Mistake::new(Code::BadValue, span, format!("`{a}` and `{b}` do not share a side"));
            return Err(mistake
                .help("a wall stands between two cells that are side by side in a row or a column")
                .into());
        }
    }
    Ok(walls)
}

/// Whether a wall stands in the way of a step. One that follows no row, column or diagonal leaps over them all.
pub(super) fn meets_wall(world: &World, (row, col): Point, by: Point, span: Span) -> Res<bool> {
    let Some(walls) = world.walls(span)? else { return Ok(false) };
    let (rows, cols) = (by.0.unsigned_abs(), by.1.unsigned_abs());
    if rows != cols && rows.min(cols) != 0 {
        return Ok(false);
    }
    world.effort.spend(rows.max(cols), span)?;
    let (board, down, across) = (world.board(span)?, by.0.signum(), by.1.signum());
    let stops = |point: Point, (down, across): Point| match board.place_at(point) {
        Place::Board(cell) => walls.contains(&(cell, (down as i32, across as i32))),
        _ => false,
    };
    // Each step is two legs, in either order. A diagonal gets by if one order does; elsewhere one leg is nothing.
    let is_shut = |(row, col): Point| {
        (stops((row, col), (down, 0)) || stops((row + down, col), (0, across)))
            && (stops((row, col), (0, across)) || stops((row, col + across), (down, 0)))
    };
    Ok((0..rows.max(cols) as i64).any(|done| is_shut((row + done * down, col + done * across))))
}
