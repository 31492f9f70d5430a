//! The way that a move goes, and the words that people have for it.

use crate::model::{Board, CellId, Shape};

/// Its name in the language, then its other words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Direction(&'static [&'static str]);

/// Each with the signs of its change of row and of column on a grid.
const DIRECTIONS: [((i32, i32), Direction); 8] = [
    ((-1, 0), Direction(&["north", "u", "up", "n", "↑"])),
    ((0, 1), Direction(&["east", "r", "right", "e"])),
    ((1, 0), Direction(&["south", "d", "down", "s", "↓"])),
    ((0, -1), Direction(&["west", "l", "left", "w", "←"])),
    ((-1, 1), Direction(&["northeast", "ne"])),
    ((1, 1), Direction(&["southeast", "se"])),
    ((1, -1), Direction(&["southwest", "sw"])),
    ((-1, -1), Direction(&["northwest", "nw"])),
];

impl Direction {
    /// The direction that the language calls so.
    pub fn named(name: &str) -> Option<Self> {
        DIRECTIONS.iter().map(|(_, direction)| *direction).find(|direction| direction.0[0] == name)
    }

    /// The direction that people might mean by a word in lower case.
    pub fn meant(word: &str) -> Option<Self> {
        DIRECTIONS.iter().map(|(_, direction)| *direction).find(|direction| direction.0.contains(&word))
    }

    /// The way from one cell to another, if that is a straight line.
    pub fn between(board: &Board, from: CellId, to: CellId) -> Option<Self> {
        let (from, to) = (board.spots[from.index()], board.spots[to.index()]);
        // On a board that wraps, the shorter way round.
        let change = |from: i32, to: i32, extent: i32| match to - from {
            far if board.wrap && 2 * far.abs() > extent => far - far.signum() * extent,
            near => near,
        };
        let (down, across) = (change(from.0, to.0, board.extent.0), change(from.1, to.1, board.extent.1));
        let (down, across) = match board.shape {
            Shape::Graph => return None,
            Shape::Line | Shape::Grid => (down, across),
            // Each row of the lattice is drawn half a cell to the left of the one above.
            Shape::Triangle | Shape::Hexagon if down == 0 || across == 0 || across == down => (down, 2 * across - down),
            Shape::Triangle | Shape::Hexagon => return None,
        };
        let is_straight = down == 0 || across == 0 || down.abs() == across.abs();
        let found = DIRECTIONS.iter().find(|(signs, _)| is_straight && *signs == (down.signum(), across.signum()));
        found.map(|(_, direction)| *direction)
    }

    pub fn name(self) -> &'static str {
        self.0[0]
    }

    /// The signs of its change of row and of column on a grid.
    pub fn signs(self) -> (i32, i32) {
        DIRECTIONS.iter().find(|(_, direction)| *direction == self).expect("every direction is listed").0
    }

    /// A letter of `lurd`, or two for a diagonal.
    pub fn letters(self) -> &'static str {
        self.0[1]
    }
}
