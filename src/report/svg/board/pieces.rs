//! How each thing on the board looks: discs, tiles and blocks, drawn about their cell's centre.

use maud::{Markup, html};

use super::{BoardPart, DISC, PITCH, SIDES, offset};
use crate::model::{Block, Rgb, Spot, Value};
use crate::report::drawing::geometry::{ORIGIN, Point, bounds, point};
use crate::report::drawing::palette::{WHITE, mix};
use crate::report::svg::shapes::{Paint, edge, fitted, hex, inked, merged, rounded, text};
use crate::report::words::glyph;

impl BoardPart<'_> {
    /// `None` is a cell that a goal leaves free.
    pub(super) fn piece(&self, value: Option<Value>, is_clue: bool) -> Markup {
        let Some(value) = value else { return text(ORIGIN, 14.0, "middle muted", "?") };
        let words = glyph(self.model, value);
        let color = self.palette.of(value);
        if let Value::Block(block) = value {
            return self::block(&self.model.blocks[block.index()], color, &words);
        }
        if self.is_written_in && self.squares && matches!(value, Value::Number(_)) {
            let class = if is_clue { "middle bold" } else { "middle answer" };
            return text(ORIGIN, fitted(&words, 36.0, 26.0), class, &words);
        }
        // A pictograph brings its own colours, and needs a pale ground.
        let pictograph = words.chars().any(|c| c > '\u{2000}' && !c.is_alphanumeric());
        let color = if pictograph { mix(color, WHITE, 0.7) } else { color };
        let (side, radius) = if self.is_tile(value) { (40.0, 6.0) } else { (2.0 * DISC, DISC) };
        // A glyph that only stood for a dot is left off, unless it may be needed to tell pieces apart.
        let alone = self.model.pieces.len() == 1 && self.model.family.is_none();
        let bare = words == "o" || alone && matches!(&*words, "O" | "*" | "x" | "X" | "@");
        html! {
            (rounded(ORIGIN, point(side, side), radius, Paint::Color(color)))
            @if !bare {
                (inked(ORIGIN, fitted(&words, side - 7.0, if pictograph { 22.0 } else { side * 0.5 }), color, &words))
            } @else if !self.is_tile(value) {
                circle cx="-5" cy="-5" r="4.5" fill="#fff" fill-opacity="0.35" {}
            }
        }
    }

    /// Numbers are tiles, and so is whatever covers a whole board: stickers, lights.
    fn is_tile(&self, value: Value) -> bool {
        let start = &self.model.start.values()[..self.centres.len()];
        self.squares && (matches!(value, Value::Number(_)) || !start.contains(&self.model.empty()))
    }
}

fn block(block: &Block, color: Rgb, letter: &str) -> Markup {
    let squares: Vec<_> = block.shape.iter().map(|&spot| (spot, offset(spot))).collect();
    let data = merged(&squares, PITCH, 15.0);
    html! {
        g stroke-linejoin="round" {
            path d=(data) fill=(edge(color)) stroke=(edge(color)) stroke-width="12" {}
            path d=(data) fill=(hex(color)) stroke=(hex(color)) stroke-width="10" {}
        }
        (inked(heart(block), 19.0, color, letter))
        // A square that touches no other would not look like a part of the block.
        @for &(_, at) in squares.iter().filter(|(spot, at)| *at != heart(block) && is_alone(block, *spot)) {
            (inked(at, 19.0, color, letter))
        }
    }
}

fn is_alone(block: &Block, (row, col): Spot) -> bool {
    SIDES.iter().all(|by| block.shape.binary_search(&(row + by.0, col + by.1)).is_err())
}

/// Where a block's letter goes, from its anchor: a rectangle's middle, or else the square nearest to the middle.
pub(super) fn heart(block: &Block) -> Point {
    let squares = block.shape.iter().map(|&spot| offset(spot));
    let (least, most) = bounds(squares.clone());
    let (middle, size) = ((least + most) * 0.5, (most - least) * PITCH.recip() + point(1.0, 1.0));
    if (size.x * size.y).round() as usize == block.shape.len() {
        return middle;
    }
    squares.min_by(|a, b| (*a - middle).length().total_cmp(&(*b - middle).length())).unwrap_or(ORIGIN)
}
