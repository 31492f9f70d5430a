//! A position on one line, and whether some text shows one.

use std::borrow::Cow;

use itertools::Itertools;

use super::Layer;
use crate::diagnostic::plain;
use crate::model::{CellKind, Model, Position, Reader, Spot, Value};

/// What a map would show for this value on the board.
pub fn glyph(model: &Model, value: Value) -> Cow<'_, str> {
    match value {
        _ if value == model.empty() => ".".into(),
        Value::Piece(piece) => plain(&model.pieces[piece.index()].glyph),
        _ => model.value_name(value),
    }
}

/// The board's glyphs, row by row, with `separator` between those of a row. A gap between two cells of a row is `#`.
pub fn glyph_rows(model: &Model, position: &Position, separator: &str) -> Vec<String> {
    let Some(board) = &model.board else { return Vec::new() };
    let mut cells = board.cells();
    let row = |spots: &[Spot]| {
        let (mut glyphs, mut next_col) = (Vec::new(), spots[0].1);
        for (&(_, col), cell) in spots.iter().zip(&mut cells) {
            glyphs.extend((next_col..col).map(|_| "#".into()));
            glyphs.push(glyph(model, position.cell(cell)));
            next_col = col + 1;
        }
        glyphs.join(separator)
    };
    board.spots.chunk_by(|a, b| a.0 == b.0).map(row).collect()
}

/// The values of the jugs and variables, in the spec's order: `(3, 2)`. `None` if there are none.
pub fn off_board_values(model: &Model, position: &Position) -> Option<String> {
    let cells = model.cells.iter().zip(position.values());
    let values = cells.filter(|(cell, _)| matches!(cell.kind, CellKind::Jug | CellKind::Variable));
    let values = values.map(|(_, &value)| model.value_name(value)).collect_vec();
    (!values.is_empty()).then(|| format!("({})", values.join(", ")))
}

/// A position on one line: `(3, 2)` for jugs and variables, `./oo/ooo` for a board, and `floor:..h` for a layer.
pub fn position_line(model: &Model, position: &Position) -> String {
    let (in_a_row, between_rows) = if model.family.is_some() { (" ", " / ") } else { ("", "/") };
    let board = model.board.is_some().then(|| glyph_rows(model, position, in_a_row).join(between_rows));
    board.into_iter().chain(off_board_values(model, position)).chain(layer_words(model, position)).join(" ")
}

fn layer_words(model: &Model, position: &Position) -> Vec<String> {
    let word = |layer: &Layer| {
        let marks: String = layer.cells.iter().map(|&cell| layer.mark(position.cell(cell)).unwrap_or('.')).collect();
        format!("{}:{marks}", layer.name)
    };
    Layer::all(model).iter().map(word).collect()
}

/// How many bytes at the start of `text` give this position's values in order, however they are set apart.
pub(super) fn shown_by(model: &Model, position: &Position, text: &str) -> Option<usize> {
    // `7415` is four tiles, but `(11, 2)` is not `(1, 12)`.
    let digits_run_on = model.family.as_ref().is_some_and(|family| family.numbers.values().all(is_one_digit));
    let mut rest = text;
    for (cell, &value) in model.cells.iter().zip(position.values()).filter(|(cell, _)| cell.kind != CellKind::Layer) {
        let on_board = cell.kind == CellKind::Board;
        let written = if on_board { glyph(model, value) } else { model.value_name(value) };
        let blanks: &[&str] = if on_board && value == model.empty() { &["0", "_"] } else { &[] };
        rest = rest.trim_start_matches(|character| is_layout(character) && !written.starts_with(character));
        let is_blank = |blank: &&&str| model.pieces.iter().all(|piece| piece.glyph != **blank);
        rest = rest
            .strip_prefix(&*written)
            .or_else(|| blanks.iter().filter(is_blank).find_map(|it| rest.strip_prefix(it)))?;
        let is_cut_short = matches!(value, Value::Number(_)) && rest.starts_with(|next: char| next.is_ascii_digit());
        if is_cut_short && !(on_board && digits_run_on) {
            return None;
        }
    }
    // Layers may be left out, as people would; but one that is given must be right.
    for (layer, word) in model.layers().zip(layer_words(model, position)) {
        let onward = rest.trim_start_matches(is_layout);
        if onward.strip_prefix(&layer.name).is_some_and(|after| after.starts_with(':')) {
            rest = onward.strip_prefix(&word)?;
        }
    }
    Some(text.len() - rest.len())
}

/// False if the text cannot begin with any position, which is far quicker to tell than that it shows none of the next.
pub(super) fn may_begin(model: &Model, text: &str) -> bool {
    let values = text.trim_start_matches(is_layout);
    let begins = |glyph: &str| values.starts_with(glyph) || glyph.starts_with(is_layout);
    model.board.is_none()
        || values.starts_with(['.', '0', '_'])
        || model.family.is_some()
        || model.blocks.iter().any(|block| values.starts_with(block.letter))
        || model.pieces.iter().any(|piece| begins(&plain(&piece.glyph)))
}

/// What stands between values, and between positions.
pub(super) fn is_layout(character: char) -> bool {
    character.is_whitespace() || ",;/|#()[]->→".contains(character)
}

pub(super) fn is_one_digit(value: Value) -> bool {
    matches!(value, Value::Number(0..=9))
}
