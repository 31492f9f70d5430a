//! Level files: plain text in which each level is a map, as collections are published.
//!
//! Such a file has no syntax of its own, so the spec's glyphs tell its levels from its titles and comments. A line that is
//! nearly a level is taken for one. Its mistake is then pointed at when that case is checked, like any other in a map.

mod alphabet;
mod database;
mod drawings;
mod titles;

use std::ops::Range;
use std::sync::Arc;

use super::overlay::merge;
use super::tree::{Data, Entry, Node, TomlTable};
use crate::diagnostic::{Code, Mistake, Sources, Span, bytes_of};
pub(crate) use alphabet::Alphabet;
pub(super) use database::Format;

/// The most bytes in a level file.
pub const MAX_LEVEL_BYTES: usize = 256 << 20;
const MAX_LEVELS: usize = 1_000_000;

/// A line of the file, without the white space at its end.
#[derive(Clone, Copy)]
struct Line<'t> {
    text: &'t str,
    span: Span,
}

impl Line<'_> {
    /// The part of it that a slice of its text is.
    fn part<'p>(&self, text: &'p str) -> Line<'p> {
        Line { text, span: self.span.part(bytes_of(text, self.text)) }
    }

    fn trimmed(&self) -> Self {
        self.part(self.text.trim_start())
    }
}

/// One level: the keys that it gives, and where the file has the value of each.
#[derive(Clone)]
pub(super) struct Level {
    pub(super) title: Option<Span>,
    /// Its first line.
    pub(super) head: Span,
    pub(super) span: Span,
    values: Vec<(Key, Span)>,
}

/// A table, and a key of it.
type Key = (&'static str, Arc<str>);

fn start_map() -> Key {
    ("start", "map".into())
}

impl Level {
    /// Where its map is, if it gives nothing else.
    pub(super) fn lone_map(&self) -> Option<Span> {
        if let [(("start", key), span)] = &self.values[..] { (&**key == "map").then_some(*span) } else { None }
    }

    /// Its keys as an overlay. Made only when its case is used, so that a long file is cheap to hold.
    pub(super) fn keys(&self, sources: &Sources) -> TomlTable {
        let mut keys = TomlTable::default();
        for ((table, key), span) in &self.values {
            let (text, is_map) = (sources.text(*span), *table == "start");
            let data = match text.parse() {
                Ok(number) if !is_map => Data::Number(number),
                _ => Data::Text(text.into()),
            };
            let entry = Entry { key: if is_map { self.head } else { *span }, node: Node { data, span: *span } };
            merge(&mut keys, &(*table).into(), entry.within(key.clone()));
        }
        keys
    }
}

/// The levels of the file that stands at `whole`. With a format, each is one line.
pub(super) fn read(
    text: &str,
    whole: Span,
    alphabet: &Alphabet,
    format: Option<&Format>,
) -> Result<Vec<Level>, Mistake> {
    let file = Line { text, span: whole };
    let lines: Vec<Line> = text.lines().map(|line| file.part(line.trim_end())).collect();
    if let Some((line, at)) = lines.iter().find_map(|line| Some((line, line.text.find('\r')?))) {
        let mistake =
            Mistake::new(Code::BadMap, line.span.part(at..at + 1), "this line ends in a lone carriage return");
        return Err(mistake.help("save the file with LF or CRLF line ends"));
    }
    let levels = match format {
        Some(format) => database::levels(&lines, alphabet, format)?,
        None => drawings::levels(&lines, alphabet)?,
    };
    if let Some(past) = levels.get(MAX_LEVELS) {
        return Err(Mistake::past(past.head, "this file has more levels", MAX_LEVELS).help("split it into several"));
    }
    if levels.is_empty() {
        let first = lines.iter().find(|line| !line.text.is_empty()).map_or(whole.part(0..0), |line| line.span);
        let help = match format {
            Some(_) => "each level is a line of the form that `levels.line` gives".into(),
            None => format!("a level is a run of lines made of {}; `[legend]` can add more", alphabet.describe()),
        };
        return Err(Mistake::new(Code::BadMap, first, "this file has no level").help(help));
    }
    Ok(levels)
}

/// Whether a line begins as comments do in the usual formats, with something that is no glyph.
fn is_remark(text: &str, alphabet: &Alphabet) -> bool {
    [";", "//", "::", "%"]
        .into_iter()
        .any(|mark| text.trim_start().starts_with(mark) && alphabet.tally(mark).glyphs == 0)
}

/// The lines that each level is drawn on.
type Run = Range<usize>;
