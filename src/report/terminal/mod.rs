//! Positions and solutions as lines of text.
//!
//! What a move changed stands in brackets, so that nothing is lost without colour. Drawings are appended to one
//! reused string, since a solution may have millions of moves.

#[cfg(feature = "cli")]
mod ansi;
mod arrangement;
mod board;
mod ink;
mod outlined;
mod panels;
mod solution;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod variables;

use super::drawing::palette::Palette;
use super::drawing::variables::Variables;
use super::drawing::{goal_view, view};
use super::words::plain;
use crate::model::{CellId, Model, Position, Value};
use crate::notation::Layer;
use arrangement::Arrangement;
use ink::Ink;
pub(super) use ink::width;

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
    ink: Ink,
    palette: Palette<'a>,
    variables: Variables<'a>,
    /// Where the board's glyphs stand.
    arrangement: Arrangement,
    /// For each of the board's cells, whether it is in a region.
    in_region: Vec<bool>,
    layers: Vec<Layer<'a>>,
}

/// What to draw: each cell's value, `None` where a goal leaves it free, and the position that it came from.
#[derive(Clone, Copy)]
struct Frame<'a> {
    values: &'a [Option<Value>],
    before: Option<&'a Position>,
    is_goal: bool,
}

impl Frame<'_> {
    fn value(&self, cell: CellId) -> Option<Value> {
        self.values[cell.index()]
    }

    fn changed(&self, cell: CellId) -> bool {
        self.before.is_some_and(|before| Some(before.values()[cell.index()]) != self.value(cell))
    }
}

impl<'a> Painter<'a> {
    pub fn new(model: &'a Model, screen: Screen) -> Self {
        let mut in_region = vec![false; model.cells.len()];
        let regions = model.board.iter().flat_map(|board| &board.regions);
        for cell in regions.flat_map(|(_, cells)| cells) {
            in_region[cell.index()] = true;
        }
        let layers = Layer::all(model);
        Self {
            model,
            screen,
            ink: Ink { color: screen.color },
            palette: Palette::new(model),
            variables: Variables::new(model, None),
            arrangement: Arrangement::new(model, board::widest_glyph(model) + layers.len()),
            in_region,
            layers,
        }
    }

    /// The board in its own shape, then the jugs and variables. Cells that differ from `before` are marked.
    pub fn position(&self, position: &Position, before: Option<&Position>) -> Vec<String> {
        self.lines(Frame { values: &view(position), before, is_goal: false })
    }

    /// The board with each cell's name; no lines if there is no board.
    pub fn cell_names(&self) -> Vec<String> {
        let names: Vec<String> = self.model.cells.iter().map(|cell| cell.name.clone()).collect();
        self.labelled_board(&names, false)
    }

    /// What the layers' letters stand for, a line for each layer.
    pub fn key(&self) -> Vec<String> {
        let line = |layer: &Layer| {
            let meanings =
                layer.marks.iter().map(|&(value, letter)| format!("{letter} = {}", self.model.value_name(value)));
            plain(&format!("{}: {}", layer.name, itertools::join(meanings, ", "))).into_owned()
        };
        self.layers.iter().map(line).collect()
    }

    /// The cells that the goal places, with `?` for the free ones; no lines if it places none. Its `when` is not shown.
    pub fn goal(&self) -> Vec<String> {
        goal_view(self.model)
            .map_or(Vec::new(), |values| self.lines(Frame { values: &values, before: None, is_goal: true }))
    }

    /// The board, jugs and variables with a short label for each of the model's cells. An empty label is none.
    pub fn labelled(&self, labels: &[String]) -> Vec<String> {
        let on_board = self.model.board.as_ref().map_or(0, |board| board.spots.len());
        let any_on_board = labels.iter().take(on_board).any(|label| !label.is_empty());
        let mut lines = if any_on_board { self.labelled_board(labels, true) } else { Vec::new() };
        let rest = || self.model.cells.iter().zip(labels).skip(on_board).filter(|(_, label)| !label.is_empty());
        let widest = rest().map(|(cell, _)| ink::width(&cell.name)).max().unwrap_or(0);
        lines.extend(rest().map(|(cell, label)| format!("{}  {}", ink::padded(&cell.name, widest), plain(label))));
        lines
    }

    fn lines(&self, frame: Frame) -> Vec<String> {
        let mut text = String::new();
        self.draw_board(&mut text, frame);
        self.draw_variables(&mut text, frame, variables::Form::Stacked);
        text.lines().map(str::to_owned).collect()
    }
}
