//! Styled text, and its width in columns.

use std::fmt::Write;

use anstyle::{RgbColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::model::Rgb;
use crate::report::drawing::palette::{ACCENT, ink_on, lightness};
use crate::report::words::is_plain_ascii;

pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

/// Writes styles, or leaves them out.
#[derive(Clone, Copy)]
pub struct Ink {
    pub color: bool,
}

impl Ink {
    /// Adds text. Its style is worked out only if it will be seen.
    pub fn push(self, out: &mut String, text: &str, style: impl FnOnce() -> Style) {
        if self.color {
            let style = style();
            write!(out, "{style}{text}{style:#}").expect("a string takes any text");
        } else {
            out.push_str(text);
        }
    }

    /// Adds what `draw` does, in brackets if it has changed and otherwise between spaces.
    pub fn slot(self, out: &mut String, changed: bool, draw: impl FnOnce(&mut String)) {
        let edge = |out: &mut String, bracket| if changed { self.push(out, bracket, accent) } else { out.push(' ') };
        edge(out, "[");
        draw(out);
        edge(out, "]");
    }
}

/// The nearest of the 256 colours that every terminal has.
fn nearest([red, green, blue]: Rgb) -> anstyle::Color {
    anstyle_lossy::rgb_to_xterm(RgbColor(red, green, blue)).into()
}

pub fn accent() -> Style {
    written_in(ACCENT)
}

/// Text in this colour; or on it, if it could vanish against a white or a black terminal.
pub fn written_in(color: Rgb) -> Style {
    if (0.2..0.85).contains(&lightness(color)) { BOLD.fg_color(Some(nearest(color))) } else { written_on(color) }
}

pub fn written_on(color: Rgb) -> Style {
    BOLD.bg_color(Some(nearest(color))).fg_color(Some(nearest(ink_on(color))))
}

/// The columns that text takes, its styles aside.
pub fn width(text: &str) -> usize {
    if is_plain_ascii(text) {
        return text.len();
    }
    anstream::adapter::strip_str(text).map(UnicodeWidthStr::width).sum()
}

pub fn pad(out: &mut String, columns: usize) {
    out.extend(std::iter::repeat_n(' ', columns));
}

pub fn padded(text: &str, columns: usize) -> String {
    let mut out = text.to_owned();
    pad(&mut out, columns.saturating_sub(width(text)));
    out
}

/// Ends a line, without its trailing spaces.
pub fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}
