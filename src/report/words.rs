//! Positions and moves on one line, and users' text made safe to print.

use std::borrow::Cow;

use itertools::Itertools;

use crate::diagnostic::safe;
use crate::model::{CellId, InstanceId, Model, Position, Reader, Shape, Step, Value};

/// Text on one line that cannot steer a terminal or break XML. A line break becomes a space.
pub fn plain(text: &str) -> Cow<'_, str> {
    match () {
        () if is_plain_ascii(text) => text.into(),
        () if text.contains('\n') => text.lines().map(safe).join(" ").into(),
        () => safe(text),
    }
}

/// Whether each byte is a character that prints in one column: the usual case, and far quicker to handle.
pub(super) fn is_plain_ascii(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

/// What a map would show for this value on the board.
pub fn glyph(model: &Model, value: Value) -> Cow<'_, str> {
    match value {
        _ if value == model.empty() => ".".into(),
        Value::Piece(piece) => plain(&model.pieces[piece.index()].glyph),
        _ => model.value_name(value),
    }
}

/// The board's glyphs, row by row, with `separator` between those of a row.
pub fn glyph_rows(model: &Model, position: &Position, separator: &str) -> Vec<String> {
    let Some(board) = &model.board else { return Vec::new() };
    let rows = board.cells().chunk_by(|cell| (board.shape != Shape::Graph).then(|| board.spots[cell.index()].0));
    rows.into_iter().map(|(_, row)| row.map(|cell| glyph(model, position.cell(cell))).join(separator)).collect()
}

/// The values of the jugs and variables, in the spec's order: `(3, 2)`. `None` if there are none.
pub fn off_board_values(model: &Model, position: &Position) -> Option<String> {
    let on_board = model.board.as_ref().map_or(0, |board| board.spots.len());
    let values = (on_board..model.cells.len()).map(|cell| model.value_name(position.cell(CellId::new(cell))));
    (on_board < model.cells.len()).then(|| format!("({})", values.format(", ")))
}

/// A position on one line: `(3, 2)` for jugs and variables, `./oo/ooo` for a board.
pub fn position_line(model: &Model, position: &Position) -> String {
    let rows = glyph_rows(model, position, if model.family.is_some() { " " } else { "" });
    let board = (!rows.is_empty()).then(|| rows.join(if model.family.is_some() { " / " } else { "/" }));
    board.into_iter().chain(off_board_values(model, position)).join(" ")
}

/// A move for people: its steps' texts, joined by `, `. `steps` must apply, in turn, to `before`.
pub fn move_text(model: &Model, before: &Position, steps: &[InstanceId]) -> String {
    chain_text(model, before, &replayed(model, before, steps))
}

/// As `move_text`, of steps that have been applied already.
pub(super) fn chain_text(model: &Model, before: &Position, chain: &[Step]) -> String {
    let mut text = String::new();
    push_chain(&mut text, model, before, chain, false);
    text
}

/// Adds a move's words to `text`; if `named`, with the name of each instance that its `say` hides.
pub(super) fn push_chain(text: &mut String, model: &Model, before: &Position, chain: &[Step], named: bool) {
    let mut before = before;
    for (place, step) in chain.iter().enumerate() {
        let said = model.step_text(step.instance, before);
        text.extend([if place == 0 { "" } else { ", " }, &plain(&said)]);
        if named && !model.instances[step.instance.index()].say.is_empty() {
            let name = model.instance_name(step.instance);
            if name != said {
                text.extend([" [", &plain(&name), "]"]);
            }
        }
        before = &step.position;
    }
}

fn replayed(model: &Model, before: &Position, steps: &[InstanceId]) -> Vec<Step> {
    let mut chain: Vec<Step> = Vec::with_capacity(steps.len());
    for &instance in steps {
        let position = chain.last().map_or(before, |step| &step.position);
        chain.push(model.apply(position, instance).expect("a move holds only steps that apply"));
    }
    chain
}
