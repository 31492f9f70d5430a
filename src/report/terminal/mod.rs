//! Positions and solutions as lines of text.

use std::io::{self, Write};

use crate::model::{Model, Position, Solution};

/// Where the text goes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen {
    /// A terminal's columns. `None` for a pipe or a file, which gets every move, each on a line of its own.
    pub width: Option<usize>,
    /// Whether to write ANSI styles.
    pub color: bool,
}

/// Draws one puzzle. Lines have no line break and no trailing space.
pub struct Painter<'a> {
    model: &'a Model,
    screen: Screen,
}

impl<'a> Painter<'a> {
    pub fn new(model: &'a Model, screen: Screen) -> Self {
        Self { model, screen }
    }

    /// The board in its own shape, then the jugs and variables. Cells that differ from `before` are marked.
    pub fn position(&self, _position: &Position, _before: Option<&Position>) -> Vec<String> {
        todo!()
    }

    /// The board with each cell's name; no lines if there is no board.
    pub fn cell_names(&self) -> Vec<String> {
        todo!()
    }

    /// The cells that the goal places, with `?` for the free ones; no lines if it places none. Its `when` is not shown.
    pub fn goal(&self) -> Vec<String> {
        todo!()
    }

    /// The board, jugs and variables with a short label for each of the model's cells. An empty label is none.
    pub fn labelled(&self, _labels: &[String]) -> Vec<String> {
        todo!()
    }

    /// Titled drawings side by side, as many to a row as fit the screen. Those with no lines are left out.
    pub fn beside(&self, _panels: &[(&str, Vec<String>)]) -> Vec<String> {
        todo!()
    }

    /// The start and every move with the position that it leads to. Buffers its own writes.
    pub fn solution(&self, _out: &mut dyn Write, _solution: &Solution) -> io::Result<()> {
        todo!()
    }
}
