//! The key to the board's regions and its layers' values: a swatch and a name for each.

use maud::{Markup, html};

use super::shapes::{Paint, hex, inked, moved, rounded, text, text_width};
use super::stage::{Part, Planes};
use crate::model::Model;
use crate::notation::Layer;
use crate::report::drawing::geometry::{ORIGIN, Point, point};
use crate::report::drawing::palette;

const FONT: f64 = 11.0;
const ROW: f64 = 16.0;
const IN_A_ROW: usize = 3;

pub struct Key {
    /// Each swatch, drawn about the origin, and its name.
    entries: Vec<(Markup, String)>,
    /// The width of a swatch and the longest name.
    pitch: f64,
}

/// Paints unpainted shapes as the region at this place in the board's list.
pub fn in_region_color(place: usize, shapes: Markup) -> Markup {
    let color = hex(palette::of_region(place));
    html! { @if !shapes.0.is_empty() { g fill=(color) fill-opacity="0.28" stroke=(color) stroke-width="1.5" { (shapes) } } }
}

impl Key {
    /// `None` if there is nothing to explain.
    pub fn of(model: &Model) -> Option<Self> {
        let size = point(11.0, 11.0);
        let mut entries = Vec::new();
        for (place, (name, _)) in model.board.as_ref()?.regions.iter().enumerate() {
            entries.push((in_region_color(place, rounded(ORIGIN, size, 3.0, Paint::Class(""))), name.clone()));
        }
        for (value, letter) in Layer::all(model).into_iter().flat_map(|layer| layer.marks) {
            let color = palette::of_layer_value(model, value);
            let swatch = html! { (rounded(ORIGIN, size, 3.0, Paint::Color(color))) (inked(ORIGIN, 9.0, color, &letter.to_string())) };
            entries.push((swatch, model.value_name(value).into()));
        }
        let widest = entries.iter().map(|(_, name)| text_width(name, FONT)).reduce(f64::max)?;
        Some(Self { entries, pitch: widest + 26.0 })
    }
}

impl Part for Key {
    fn size(&self) -> Point {
        let count = self.entries.len();
        point(self.pitch * count.min(IN_A_ROW) as f64, ROW * count.div_ceil(IN_A_ROW) as f64)
    }

    fn backdrop(&self) -> Planes {
        let under = html! {
            @for (place, (swatch, name)) in self.entries.iter().enumerate() {
                @let at = point(self.pitch * (place % IN_A_ROW) as f64 + 12.0, ROW * (place / IN_A_ROW) as f64 + 4.0);
                (moved(at, swatch.clone()))
                (text(at + point(11.0, 0.0), FONT, "muted", name))
            }
        };
        Planes { under, over: html! {} }
    }
}
