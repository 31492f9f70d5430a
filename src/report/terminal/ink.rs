//! Styled text, and its width in columns.

use unicode_width::UnicodeWidthStr;

use crate::model::Rgb;
use crate::report::drawing::palette::{ACCENT, lightness};
use crate::report::words::is_plain_ascii;

#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    Dim,
    Bold,
    /// Bold, in this colour.
    Colored(Rgb),
    /// Bold, on this colour.
    Filled(Rgb),
}

/// Writes styles, or leaves them out.
#[derive(Clone, Copy)]
pub struct Ink {
    pub color: bool,
}

impl Ink {
    /// Adds text. Its style is worked out only if it will be seen.
    pub fn push(self, out: &mut String, text: &str, style: impl FnOnce() -> Style) {
        match self.color.then(style) {
            #[cfg(feature = "cli")]
            Some(style) => super::ansi::push(out, text, style),
            _ => out.push_str(text),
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

pub fn accent() -> Style {
    written_in(ACCENT)
}

/// Text in this colour; or on it, if it could vanish against a white or a black terminal.
pub fn written_in(color: Rgb) -> Style {
    if (0.2..0.85).contains(&lightness(color)) { Style::Colored(color) } else { Style::Filled(color) }
}

/// The columns that text takes, its styles aside.
pub fn width(text: &str) -> usize {
    if is_plain_ascii(text) {
        return text.len();
    }
    // Users' text holds no escape by now, so each one opens a style, which ends with `m`.
    let mut parts = text.split('\x1b');
    let unstyled = parts.next().map_or(0, UnicodeWidthStr::width);
    unstyled + parts.filter_map(|styled| styled.split_once('m')).map(|(_, shown)| shown.width()).sum::<usize>()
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
