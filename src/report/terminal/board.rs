//! The board in its own shape, with a glyph or a label on each cell.

use std::borrow::Cow;

use super::arrangement::Arrangement;
use super::ink::{self, Style};
use super::{Frame, Painter};
use crate::model::{CellId, Model, Value};
use crate::report::drawing::palette;
use crate::report::words::{glyph, plain};

/// What stands on either side of an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    None,
    Changed,
    Region,
}

/// The columns that any of the board's values can take.
pub fn widest_glyph(model: &Model) -> usize {
    let pieces = model.pieces.iter().map(|piece| ink::width(&plain(&piece.glyph)));
    let letters = model.blocks.iter().map(|block| ink::width(block.letter.encode_utf8(&mut [0; 4])));
    let largest = model.family.as_ref().and_then(|family| match family.numbers.as_range() {
        Some((_, most)) => Some(Value::Number(most)),
        None => family.numbers.values().max(),
    });
    pieces.chain(letters).chain(largest.map(|value| model.value_name(value).len())).fold(1, usize::max)
}

impl Painter<'_> {
    pub(super) fn draw_board(&self, out: &mut String, frame: Frame) {
        let Some(board) = &self.model.board else { return };
        let layers = self.layers.iter().flat_map(|layer| layer.cells).copied();
        if board.cells().chain(layers).all(|cell| frame.value(cell).is_none()) {
            return;
        }
        if self.model.blocks.is_empty() && board.walls.is_empty() {
            self.draw_cells(out, &self.arrangement, true, |out, cell| self.draw_cell(out, frame, cell));
        } else {
            self.draw_outlined(out, board, frame);
        }
    }

    /// Calls `slot` to write each cell. If they are to be `named`, cells that are only listed get their names above them.
    fn draw_cells(
        &self,
        out: &mut String,
        arrangement: &Arrangement,
        named: bool,
        mut slot: impl FnMut(&mut String, CellId),
    ) {
        for line in &arrangement.lines {
            if named && arrangement.listed {
                arrangement.draw_line(out, line, |out, cell| {
                    self.entry(out, &self.model.cells[cell.index()].name, arrangement.entry, || Style::Dim);
                });
            }
            arrangement.draw_line(out, line, &mut slot);
        }
    }

    pub(super) fn draw_cell(&self, out: &mut String, frame: Frame, cell: CellId) {
        let value = frame.value(cell);
        let text = value.map_or("?".into(), |value| glyph(self.model, value));
        let edge = match (frame.changed(cell) || self.layer_changed(frame, cell), self.in_region[cell.index()]) {
            (true, _) => Edge::Changed,
            (false, true) => Edge::Region,
            (false, false) => Edge::None,
        };
        let style = || match value.filter(|&value| value != self.model.empty()) {
            None => Style::Dim,
            // The ramp that orders a family in pictures would only dim its digits here.
            Some(Value::Number(_)) if self.model.family.as_ref().is_some_and(|it| it.color.is_none()) => Style::Bold,
            Some(value) => ink::written_in(self.palette.of(value)),
        };
        self.edged(out, self.arrangement.entry.saturating_sub(ink::width(&text) + self.layers.len()), edge, |out| {
            self.ink.push(out, &text, style);
            for (letter, value) in self.layer_marks(frame, cell) {
                let tint = |value| ink::written_in(palette::of_layer_value(self.model, value));
                self.ink.push(out, letter.encode_utf8(&mut [0; 4]), || value.map_or(Style::Dim, tint));
            }
        });
    }

    pub(super) fn layer_changed(&self, frame: Frame, cell: CellId) -> bool {
        self.layers.iter().any(|layer| frame.changed(layer.cells[cell.index()]))
    }

    /// What follows a cell's glyph: a letter for each layer, with its value unless that is the bare board. A goal that
    /// asks for the bare board has `_`.
    pub(super) fn layer_marks(&self, frame: Frame, cell: CellId) -> impl Iterator<Item = (char, Option<Value>)> {
        self.layers.iter().map(move |layer| match frame.value(layer.cells[cell.index()]) {
            Some(value) if let Some(letter) = layer.mark(value) => (letter, Some(value)),
            Some(_) if frame.is_goal => ('_', None),
            _ => (' ', None),
        })
    }

    /// Writes text at the right of so many columns, with one more on either side for its edges.
    fn entry(&self, out: &mut String, text: &str, columns: usize, style: impl FnOnce() -> Style) {
        self.edged(out, columns.saturating_sub(ink::width(text)), Edge::None, |out| self.ink.push(out, text, style));
    }

    fn edged(&self, out: &mut String, indent: usize, edge: Edge, draw: impl FnOnce(&mut String)) {
        ink::pad(out, indent);
        if edge == Edge::Region {
            self.ink.push(out, "(", || Style::Dim);
            draw(out);
            self.ink.push(out, ")", || Style::Dim);
        } else {
            self.ink.slot(out, edge == Edge::Changed, draw);
        }
    }

    /// The board with these labels. As `marks`, equal labels share a colour, and listed cells keep their names.
    pub(super) fn labelled_board(&self, labels: &[String], marks: bool) -> Vec<String> {
        let Some(board) = &self.model.board else { return Vec::new() };
        let label = |cell: CellId| labels.get(cell.index()).map_or(Cow::from(""), |label| plain(label));
        let widest = board.cells().map(|cell| ink::width(&label(cell))).fold(1, usize::max);
        let arrangement = Arrangement::new(self.model, widest);
        let tints = palette::for_labels(labels.iter().filter(|_| marks));
        let mut text = String::new();
        self.draw_cells(&mut text, &arrangement, marks, |out, cell| match &*label(cell) {
            "" => self.entry(out, ".", arrangement.entry, || Style::Dim),
            label => self.entry(out, label, arrangement.entry, || {
                tints.get(labels[cell.index()].as_str()).map_or(Style::Plain, |&tint| ink::written_in(tint))
            }),
        });
        text.lines().map(str::to_owned).collect()
    }
}
