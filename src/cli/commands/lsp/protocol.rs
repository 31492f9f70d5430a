//! How the protocol writes files and places in them.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::{Location, Source};
use crate::spec::real_path;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The parameters of any message about one file. Each method gives some of them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    text_document: TextDocument,
    #[serde(default)]
    content_changes: Vec<Change>,
    #[serde(default)]
    pub position: Position,
    #[serde(default)]
    pub range: Range,
    #[serde(default)]
    pub context: Value,
}

#[derive(Deserialize)]
struct TextDocument {
    uri: String,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Change {
    text: String,
}

impl Params {
    pub fn uri(&self) -> &str {
        &self.text_document.uri
    }

    /// The whole text of a file that was opened or changed.
    pub fn take_text(&mut self) -> Option<String> {
        self.content_changes.pop().map(|change| change.text).or(self.text_document.text.take())
    }
}

/// Both count from 0, and `character` in UTF-16 units.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

impl Position {
    pub fn of(source: &Source, byte: usize) -> Self {
        let line = source.line_of(byte);
        let start = source.line(line).expect("the byte is on it").start;
        Self { line, character: source.text()[start..byte].encode_utf16().count() }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn byte(self, source: &Source) -> usize {
        let Some(line) = source.line(self.line) else { return source.text().len() };
        let mut units = 0;
        for (offset, character) in source.text()[line.clone()].char_indices() {
            if units >= self.character {
                return line.start + offset;
            }
            units += character.len_utf16();
        }
        line.end
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Range {
    pub fn of(location: &Location) -> Self {
        let (source, bytes) = (location.source(), location.bytes());
        Self { start: Position::of(source, bytes.start), end: Position::of(source, bytes.end) }
    }
}

/// The path of a `file:` URI. Any other, as of a text that was never saved, stands for itself.
pub fn path_of(uri: &str) -> String {
    let Some(path) = uri.strip_prefix("file://") else { return uri.into() };
    let path = percent_decode_str(path).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(from_drive) if cfg!(windows) => from_drive.into(),
        Some(_) => path.into(),
        None => format!("//{path}"),
    }
}

pub fn uri_of(path: &str) -> String {
    let mut path = real_path(Path::new(path)).display().to_string();
    if cfg!(windows) {
        path = format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/"));
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
}
