//! The board in its own shape, with a glyph or a label on each cell.

use std::borrow::Cow;

use itertools::Itertools;

use super::ink::{self, Style};
use super::{Frame, Painter};
use crate::model::{Board, CellId, Model, Shape, Value};
use crate::report::drawing::geometry::{centres, drawn_spot, gaps, is_staggered};
use crate::report::drawing::palette;
use crate::report::words::{glyph, plain};

/// A graph that would need more columns than this is listed instead.
const WIDEST_GRAPH: usize = 100;

type Line = Vec<(usize, Option<CellId>)>;

/// The line and column at which each cell is written.
#[derive(Default)]
pub struct Plan {
    /// The cells of each line, from the left, each with its first column. `None` is a gap.
    lines: Vec<Line>,
    /// The columns of an entry, without the bracket or space on either side.
    pub entry: usize,
    /// Whether the cells are merely listed, so that only their names can tell which is which.
    listed: bool,
}

impl Plan {
    pub fn new(model: &Model, entry: usize) -> Self {
        let Some(board) = &model.board else { return Self::default() };
        if let Some(plan) = board.at.as_ref().and_then(|_| Self::scattered(board, entry)) {
            return plan;
        }
        let listed = board.shape == Shape::Graph;
        let names = board.cells().filter(|_| listed).map(|cell| ink::width(&model.cells[cell.index()].name));
        let entry = names.fold(entry, usize::max);
        let pitch = entry as i64 + 2;
        let place = |(row, col): (i32, i32)| {
            let (row, col) = (i64::from(row), i64::from(col));
            (row, if is_staggered(board) { (2 * col - row) * ((pitch + 1) / 2) } else { col * pitch })
        };
        let spots = board.cells().map(|cell| drawn_spot(board, cell)).chain(gaps(board));
        Self { listed, ..Self::of(board, spots.map(place).collect(), entry) }
    }

    /// The smallest scale at which a graph's cells keep clear of one another, if there is one.
    fn scattered(board: &Board, entry: usize) -> Option<Self> {
        let centres = centres(board);
        let pitch = entry + 2;
        [1.0, 1.5, 2.0, 3.0].into_iter().find_map(|scale| {
            let across = scale * (pitch + pitch % 2) as f64;
            let places = centres.iter().map(|at| ((at.y * scale).round() as i64, (at.x * across).round() as i64));
            let plan = Self::of(board, places.collect(), entry);
            let fits = |line: &Line| {
                line.iter().tuple_windows().all(|(a, b)| a.0 + pitch <= b.0)
                    && line.last().is_none_or(|last| last.0 < WIDEST_GRAPH)
            };
            plan.lines.iter().all(fits).then_some(plan)
        })
    }

    /// The plan with these lines and columns: the cells' first, and then any gaps'.
    fn of(board: &Board, places: Vec<(i64, i64)>, entry: usize) -> Self {
        let top = places.iter().map(|place| place.0).min().unwrap_or(0);
        let left = places.iter().map(|place| place.1).min().unwrap_or(0);
        let mut lines: Vec<Line> = Vec::new();
        for (cell, (line, column)) in places.into_iter().enumerate().sorted_by_key(|&(_, place)| place) {
            lines.resize_with((line - top) as usize + 1, Vec::new);
            lines[(line - top) as usize]
                .push(((column - left) as usize, (cell < board.spots.len()).then(|| CellId::new(cell))));
        }
        Self { lines, entry, listed: false }
    }

    /// Calls `slot` to write each cell in `entry + 2` columns. A listed cell's name goes above it, if `names` are
    /// given.
    fn draw(&self, out: &mut String, names: Option<&Painter>, mut slot: impl FnMut(&mut String, CellId)) {
        let draw_line = |out: &mut String, line: &Line, slot: &mut dyn FnMut(&mut String, CellId)| {
            let mut written = 0;
            for &(column, cell) in line {
                ink::pad(out, column - written);
                match cell {
                    Some(cell) => slot(out, cell),
                    None => out.extend([" ", &"#".repeat(self.entry), " "]),
                }
                written = column + self.entry + 2;
            }
            ink::end_line(out);
        };
        for line in &self.lines {
            if let Some(painter) = names.filter(|_| self.listed) {
                draw_line(out, line, &mut |out, cell| {
                    painter.entry(out, &painter.model.cells[cell.index()].name, self.entry, Edge::None, || Style::Dim);
                });
            }
            draw_line(out, line, &mut slot);
        }
    }
}

/// What stands on either side of an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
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
            self.plan.draw(out, Some(self), |out, cell| self.draw_cell(out, frame, cell));
        } else {
            self.draw_outlined(out, board, frame);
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
        self.edged(out, self.plan.entry.saturating_sub(ink::width(&text) + self.layers.len()), edge, |out| {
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
    fn entry(&self, out: &mut String, text: &str, columns: usize, edge: Edge, style: impl FnOnce() -> Style) {
        self.edged(out, columns.saturating_sub(ink::width(text)), edge, |out| self.ink.push(out, text, style));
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
        let plan = Plan::new(self.model, board.cells().map(|cell| ink::width(&label(cell))).fold(1, usize::max));
        let tints = palette::for_labels(labels.iter().filter(|_| marks));
        let mut text = String::new();
        plan.draw(&mut text, marks.then_some(self), |out, cell| match &*label(cell) {
            "" => self.entry(out, ".", plan.entry, Edge::None, || Style::Dim),
            label => self.entry(out, label, plan.entry, Edge::None, || {
                tints.get(labels[cell.index()].as_str()).map_or(Style::Plain, |&tint| ink::written_in(tint))
            }),
        });
        text.lines().map(str::to_owned).collect()
    }
}
