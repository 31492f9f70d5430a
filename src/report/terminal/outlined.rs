//! A board with lines between its cells: round each block, and wherever it has a thin wall.
//!
//! ```text
//! ┌───┬───────┐
//! │ B │ A   A │
//! │   ├───┬───┤
//! │ B │ . │[C]│
//! └───┴───┴───┘
//! ```

use itertools::Itertools;

use super::ink::{self, Style};
use super::{Frame, Painter};
use crate::model::{BlockId, Board, Spot, Value};
use crate::report::words::glyph;

/// Indexed by the walls that meet there: up 1, down 2, left 4, right 8.
const CORNERS: [&str; 16] = [" ", "╵", "╷", "│", "╴", "┘", "┐", "┤", "╶", "└", "┌", "├", "─", "┴", "┬", "┼"];

/// A line runs between spots that differ in this.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Area {
    Outside,
    Floor,
    Block(BlockId),
}

impl Painter<'_> {
    pub(super) fn draw_outlined(&self, out: &mut String, board: &Board, frame: Frame) {
        let area = |spot: Spot| match board.cell_at(spot).map(|cell| frame.value(cell)) {
            // The edge of a board that wraps is open.
            None if board.wrap && !((0..board.extent.0).contains(&spot.0) && (0..board.extent.1).contains(&spot.1)) => {
                Area::Floor
            }
            None => Area::Outside,
            Some(Some(Value::Block(block))) => Area::Block(block),
            Some(_) => Area::Floor,
        };
        let fill = |out: &mut String, text: &str, area: Area| match area {
            Area::Block(block) => self.ink.push(out, text, || Style::Filled(self.palette.of(Value::Block(block)))),
            _ => out.push_str(text),
        };
        let stops = |from: Spot, to: Spot| {
            board.cell_at(from).is_some_and(|cell| board.walls.contains(&(cell, (to.0 - from.0, to.1 - from.1))))
        };
        let parted = |a: Spot, b: Spot| area(a) != area(b) || stops(a, b) || stops(b, a);
        let between = |out: &mut String, a: Spot, b: Spot, wall: &str, gap: &str| {
            if parted(a, b) { self.ink.push(out, wall, || Style::Dim) } else { fill(out, gap, area(a)) }
        };
        let span = |part: fn(&Spot) -> i32| board.spots.iter().map(part).minmax().into_option().unwrap_or_default();
        let ((top, bottom), (left, right)) = (span(|spot| spot.0), span(|spot| spot.1));
        let (wall, gap) = ("─".repeat(self.arrangement.entry + 2), " ".repeat(self.arrangement.entry + 2));
        let moved =
            board.cells().filter(|&cell| frame.changed(cell)).map(|cell| frame.value(cell)).dedup().collect_vec();

        for row in top..=bottom + 1 {
            for col in left..=right + 1 {
                // The four spots that meet at this corner, in reading order.
                let [a, b, c, d] = [(row - 1, col - 1), (row - 1, col), (row, col - 1), (row, col)];
                let arm = |one, other, bit: usize| if parted(one, other) { bit } else { 0 };
                match arm(a, b, 1) + arm(c, d, 2) + arm(a, c, 4) + arm(b, d, 8) {
                    0 => fill(out, " ", area(d)),
                    walls => self.ink.push(out, CORNERS[walls], || Style::Dim),
                }
                between(out, b, d, &wall, &gap);
            }
            ink::end_line(out);
            if row > bottom {
                break;
            }
            for col in left..=right + 1 {
                let here = area((row, col));
                between(out, (row, col - 1), (row, col), "│", " ");
                match (board.cell_at((row, col)), here) {
                    (None, _) => out.push_str(&gap),
                    (Some(cell), Area::Block(block)) => {
                        let letter = ink::padded(
                            &glyph(self.model, Value::Block(block)),
                            self.arrangement.entry - self.layers.len(),
                        );
                        let marks: String = self.layer_marks(frame, cell).map(|(letter, _)| letter).collect();
                        let moved = moved.contains(&Some(Value::Block(block))) || self.layer_changed(frame, cell);
                        let (open, close) = match (moved, self.in_region[cell.index()]) {
                            (true, _) => ('[', ']'),
                            (false, true) => ('(', ')'),
                            (false, false) => (' ', ' '),
                        };
                        fill(out, &format!("{open}{letter}{marks}{close}"), here);
                    }
                    (Some(cell), _) => self.draw_cell(out, frame, cell),
                }
            }
            ink::end_line(out);
        }
    }
}
