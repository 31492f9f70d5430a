//! Moves as people write them: `jump 3 1 0`, `LURD`, `R U F'`, `7 4 1`, `3-0`, or the positions that they lead to.
//!
//! `verify` and a start's `moves` both read through this module, so they cannot disagree. Text is read against the
//! position that it is played in, on the plain interpreter: any words that pick out one legal move will do.

mod brief;
mod descriptions;
mod direction;
mod gesture;
mod layers;
mod names;
mod positions;
mod refusal;
mod replay;
#[cfg(test)]
mod tests;
mod travel;
mod turns;
mod words;

use std::borrow::Cow;
use std::ops::Range;

use crate::diagnostic::Code;
use crate::model::{Cost, Model, Position};
pub use direction::Direction;
pub use gesture::Gestures;
pub use layers::Layer;
use names::Names;
pub use positions::{glyph, glyph_rows, off_board_values, position_line};
use replay::Replay;
pub use travel::{Frame, frames, runs};
pub use turns::turn_caption;

/// How a solution of no moves is written.
pub const NO_MOVES: &str = "(no moves)";
/// The words that people put before a line of moves.
const LABELS: &[&str] = &["step", "move", "solution", "moves", "start", "goal"];
/// The marks that they put after a line's number.
const AFTER_NUMBER: &[char] = &['.', ')', ':'];

/// One line of moves, without its number.
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    /// Where it stands in its source. Of another length if it is not there word for word, and empty if it is nowhere.
    pub bytes: Range<usize>,
}

impl<'a> Line<'a> {
    /// A line that is a slice of `source`.
    pub fn within(source: &str, text: &'a str) -> Self {
        Self { text: text.into(), bytes: place(source, text) }
    }

    fn part(&self, bytes: Range<usize>) -> Range<usize> {
        let is_verbatim = self.bytes.len() == self.text.len();
        if is_verbatim { self.bytes.start + bytes.start..self.bytes.start + bytes.end } else { self.bytes.clone() }
    }
}

/// Where `part` stands in `whole`, if it is a slice of it.
pub fn place(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_bytes().first().and_then(|first| whole.as_bytes().element_offset(first));
    start.map_or(0..0, |start| start..start + part.len())
}

/// The lines of a typed text that hold moves.
pub fn lines(text: &str) -> Vec<Line<'_>> {
    text.lines().filter_map(typed).map(|(_, moves)| Line::within(text, moves)).collect()
}

/// A typed line's number, if it has one, and its moves. `None` for a blank line or a comment.
pub fn typed(line: &str) -> Option<(Option<u64>, &str)> {
    let line = line.trim();
    let (number, moves) =
        labelled(line).or_else(|| numbered(line, AFTER_NUMBER)).or_else(|| bulleted(line)).unwrap_or((None, line));
    (!line.starts_with('#') && !moves.is_empty()).then_some((number, moves))
}

/// `Step 3: left`, or `Solution: left, up`.
fn labelled(line: &str) -> Option<(Option<u64>, &str)> {
    LABELS.iter().find_map(|label| {
        let (_, rest) = line.split_at_checked(label.len()).filter(|(first, _)| first.eq_ignore_ascii_case(label))?;
        match rest.strip_prefix(':') {
            Some(moves) => Some((None, moves.trim())),
            None => numbered(rest.trim_start(), AFTER_NUMBER),
        }
    })
}

/// `- left`.
fn bulleted(line: &str) -> Option<(Option<u64>, &str)> {
    let rest = line.strip_prefix(['-', '*', '•'])?;
    rest.starts_with(char::is_whitespace).then(|| (None, rest.trim()))
}

/// The number at the very start of a line, and what follows it and one of `marks`.
pub fn numbered<'a>(line: &'a str, marks: &[char]) -> Option<(Option<u64>, &'a str)> {
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let number = line[..line.len() - rest.len()].parse().ok()?;
    let moves = rest.strip_prefix(marks).filter(|moves| moves.starts_with(char::is_whitespace))?;
    Some((Some(number), moves.trim()))
}

/// Why some moves are being played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// They must end at a goal: the first that they meet, unless the puzzle has an objective.
    Solution,
    /// They may pass through goals, and end anywhere.
    Scramble,
}

pub struct Played {
    pub position: Position,
    pub moves: u64,
    pub cost: Cost,
}

/// The first thing wrong with some moves. Its code is `Stopped` if it is not known whether they are right.
pub struct Fault {
    pub code: Code,
    pub message: String,
    pub help: String,
    /// In the lines' source. May be empty.
    pub bytes: Range<usize>,
    pub label: &'static str,
}

/// Reads and writes one puzzle's moves.
pub struct Notation<'a> {
    model: &'a Model,
    names: Names<'a>,
}

impl<'a> Notation<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, names: Names::new(model) }
    }

    /// Plays some lines from the start. `go_on` is shown the position after each step, with the number of steps before
    /// it, and may stop the play. That number returns to 0 if the lines are tried in another way.
    pub fn play(
        &self,
        lines: &[Line],
        purpose: Purpose,
        go_on: &mut dyn FnMut(u64, &Position) -> bool,
    ) -> Result<Played, Fault> {
        match Replay::new(self.model, &self.names, purpose, go_on).positions(lines) {
            // A whole list of positions is no accident, unless they are as short as a move's arguments.
            Some(Ok(played)) if self.model.cells.len() > 2 => Ok(played),
            as_positions => {
                let as_moves = Replay::new(self.model, &self.names, purpose, go_on).moves(lines);
                as_moves.or_else(|fault| as_positions.unwrap_or(Err(fault)))
            }
        }
    }
}
