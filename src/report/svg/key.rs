//! The key to the board's regions: a swatch and a name for each.

use maud::{Markup, html};

use super::shapes::{Paint, hex, rounded, text, text_width};
use super::stage::{Layers, Part};
use crate::model::Board;
use crate::report::drawing::geometry::{Point, point};
use crate::report::drawing::palette;

const FONT: f64 = 11.0;
const ROW: f64 = 16.0;
const IN_A_ROW: usize = 3;

pub struct Key<'a> {
    board: &'a Board,
    /// The width of a swatch and the longest name.
    pitch: f64,
}

/// Paints unpainted shapes as the region at this place in the board's list.
pub fn in_region_color(place: usize, shapes: Markup) -> Markup {
    let color = hex(palette::of_region(place));
    html! { @if !shapes.0.is_empty() { g fill=(color) fill-opacity="0.28" stroke=(color) stroke-width="1.5" { (shapes) } } }
}

impl<'a> Key<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self { board, pitch: board.regions.iter().map(|(name, _)| text_width(name, FONT)).fold(0.0, f64::max) + 26.0 }
    }
}

impl Part for Key<'_> {
    fn size(&self) -> Point {
        let count = self.board.regions.len();
        point(self.pitch * count.min(IN_A_ROW) as f64, ROW * count.div_ceil(IN_A_ROW) as f64)
    }

    fn backdrop(&self) -> Layers {
        let under = html! {
            @for (place, (name, _)) in self.board.regions.iter().enumerate() {
                @let at = point(self.pitch * (place % IN_A_ROW) as f64 + 12.0, ROW * (place / IN_A_ROW) as f64 + 4.0);
                (in_region_color(place, rounded(at, point(11.0, 11.0), 3.0, Paint::Class(""))))
                (text(at + point(11.0, 0.0), FONT, "muted", name))
            }
        };
        Layers { under, over: html! {} }
    }
}
