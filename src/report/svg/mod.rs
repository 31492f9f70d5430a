//! Pictures as SVG, for any puzzle, from what its model says of its cells and pieces.
//!
//! The files keep to plain shapes and class selectors, with no script, filter, variable or reference, so that slide
//! programs and converters draw them as browsers do.

mod board;
mod chart;
mod figures;
mod jugs;
mod key;
mod motion;
mod proof;
mod readouts;
mod shapes;
mod sheet;
mod stage;
mod tokens;

use std::io::{self, Write};

use maud::{PreEscaped, html};

use super::picture::Picture;
use super::words::plain;
pub(super) use board::PITCH;
pub(super) use figures::{Figure, Note, figures, goal_figure, notes, rule_notes};
pub(super) use motion::{MOST_FRAMES, Motion};
pub(super) use shapes::px;
pub(super) use stage::{Look, Planes, Sprite, Stage, Zone};

/// The drawings' colours on white paper. The page overrides them in dark mode.
pub(super) const STYLE: &str = include_str!("drawing.css");

/// Writes a whole SVG file.
pub fn write(out: &mut dyn Write, picture: &Picture) -> io::Result<()> {
    let (body, size) = sheet::lay_out(picture, &figures(picture, &Stage::new(picture.model)), &notes(picture));
    let file = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(px(size.x)) height=(px(size.y)) viewBox={ "0 0 " (size) } role="img" {
            title { (plain(picture.heading.name())) }
            desc { (plain(picture.headline)) }
            style { (PreEscaped(STYLE)) }
            rect.paper width="100%" height="100%" rx="10" {}
            (body)
        }
    };
    writeln!(out, "{}", file.0)
}
