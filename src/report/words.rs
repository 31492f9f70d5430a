//! Positions and moves on one line, and users' text made safe to print.

use std::borrow::Cow;

use crate::model::{InstanceId, Model, Position};

/// Text on one line that cannot steer a terminal or break XML.
pub fn plain(_text: &str) -> Cow<'_, str> {
    todo!()
}

/// A position on one line: `(3, 2)` for jugs and variables, `./oo/ooo` for a board.
pub fn position_line(_model: &Model, _position: &Position) -> String {
    todo!()
}

/// A move for people: its steps' texts, joined by `, `. `steps` must apply, in turn, to `before`.
pub fn move_text(_model: &Model, _before: &Position, _steps: &[InstanceId]) -> String {
    todo!()
}

/// A move for `verify` to read back: as `move_text`, but a step with a `say` ends in ` [its instance name]`.
pub fn move_line(_model: &Model, _before: &Position, _steps: &[InstanceId]) -> String {
    todo!()
}
