//! A proof's labels, drawn round the start's pieces so that both can be read.

use maud::{Markup, html};

use super::shapes::{Paint, inked, rounded, text_width};
use super::stage::{Planes, Stage};
use crate::model::{CellKind, Model, Reader};
use crate::report::drawing::geometry::point;
use crate::report::drawing::palette::{self, WHITE, mix};
use crate::report::drawing::view;

const FONT: f64 = 11.0;

/// The start, with a label for each cell. An empty label is none.
pub fn labelled(model: &Model, stage: &Stage, labels: &[String]) -> Markup {
    let (tints, start) = (palette::for_labels(labels.iter()), view(&model.start));
    let (sprites, mut marks) = (stage.sprites(&start), Planes::default());
    for (cell, words) in model.cell_ids().zip(labels).filter(|(_, words)| !words.is_empty()) {
        let Some(holder) = stage.holder_of(cell) else { continue };
        let tint = tints.get(words.as_str()).map_or(WHITE, |&tint| mix(tint, WHITE, 0.55));
        let zone = stage.zone(holder, model.start.cell(cell));
        let size = point(text_width(words, FONT) + 7.0, FONT + 3.0);
        let corner = (zone.size - size) * 0.5 + point(1.0, 1.0);
        let at = match model.cells[cell.index()].kind {
            CellKind::Board => {
                marks.under.0 += &rounded(zone.centre, zone.size, zone.radius, Paint::Color(tint)).0;
                zone.centre + corner
            }
            CellKind::Layer => zone.centre + point(-corner.x, corner.y),
            CellKind::Jug | CellKind::Variable => {
                let face = sprites.iter().find(|sprite| sprite.holder == holder && !sprite.level);
                face.map_or(zone.centre, |face| face.at) - point(0.0, 14.0)
            }
        };
        marks.over.0 += &html! { (rounded(at, size, 4.0, Paint::Color(tint))) (inked(at, FONT, tint, words)) }.0;
    }
    stage.still(&start, &marks)
}
