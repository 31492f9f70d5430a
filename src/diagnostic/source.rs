//! Texts that a diagnostic can point into: files, standard input, and the command line's flags.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::{Code, Diagnostic};

/// The most bytes in a spec's file.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// A named text. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Source(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    name: String,
    text: String,
    /// Counted once, and only if something points into the text.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// A source that diagnostics call `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Contents { name: name.into(), text: text.into(), line_starts: OnceLock::new() }))
    }

    /// Reads a file of at most `most` bytes.
    pub fn open(path: &Path, most: usize) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => Self::read(&name, file, most),
            Err(error) => Err(unreadable(&name, &error)),
        }
    }

    /// Reads at most `most` bytes of UTF-8, or of UTF-16 with a byte order mark.
    pub fn read(name: &str, reader: impl Read, most: usize) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::with_capacity(4096);
        let enough = (most as u64).saturating_add(1);
        reader.take(enough).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
        if bytes.len() > most {
            let message = format!("`{name}` is larger than the limit of {} MiB for a file", most >> 20);
            return Err(Diagnostic::error(Code::Limit, message));
        }
        let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
        if text.contains('\0') {
            let error = Diagnostic::error(Code::Encoding, format!("`{name}` is not a text file"));
            return Err(error.with_help("if it is meant to be one, save it as UTF-8"));
        }
        let source = Self::new(name, text);
        match source.text().find(char::REPLACEMENT_CHARACTER).filter(|_| damaged) {
            None => Ok(source),
            Some(at) => Err(Diagnostic::error(Code::Encoding, format!("`{name}` is not UTF-8 text"))
                .with_label(source.at(at..at + 3), "this is no UTF-8 character")
                .with_help("save the file as UTF-8")),
        }
    }

    /// The path or flag that it came from.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// These bytes of the text, widened to whole characters.
    pub fn at(&self, bytes: Range<usize>) -> Location {
        let start = self.text().floor_char_boundary(bytes.start);
        Location { source: self.clone(), bytes: start..self.text().ceil_char_boundary(bytes.end).max(start) }
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = || self.text().match_indices('\n').map(|(at, _)| at + 1);
        self.0.line_starts.get_or_init(|| std::iter::once(0).chain(after_breaks()).collect())
    }

    /// The line that holds a byte, from 0.
    pub(crate) fn line_of(&self, byte: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= byte) - 1
    }

    /// The bytes of a line, without its line break.
    pub(crate) fn line(&self, line: usize) -> Option<Range<usize>> {
        let start = *self.line_starts().get(line)?;
        let end = self.line_starts().get(line + 1).map_or(self.text().len(), |next| next - 1);
        Some(start..start + self.text()[start..end].trim_end_matches('\r').len())
    }

    fn line_column(&self, byte: usize) -> LineColumn {
        let line = self.line_of(byte);
        LineColumn { line: line + 1, column: self.text()[self.line_starts()[line]..byte].chars().count() + 1 }
    }
}

/// Where a slice of a text stands in it.
pub(crate) fn bytes_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn unreadable(name: &str, error: &std::io::Error) -> Diagnostic {
    let message = match error.kind() {
        std::io::ErrorKind::NotFound => format!("there is no file `{name}`"),
        std::io::ErrorKind::IsADirectory => format!("`{name}` is a folder, not a file"),
        kind => format!("cannot read `{name}`: {kind}"),
    };
    Diagnostic::error(Code::Io, message)
}

/// Some characters of a source.
#[derive(Clone, Debug)]
pub struct Location {
    pub(super) source: Source,
    pub(super) bytes: Range<usize>,
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl Location {
    /// The name of its source.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    pub(crate) fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    /// The characters themselves.
    pub fn text(&self) -> &str {
        &self.source.text()[self.bytes.clone()]
    }

    /// Where its first character stands.
    pub fn start(&self) -> LineColumn {
        self.source.line_column(self.bytes.start)
    }

    /// Where the character after its last one stands.
    pub fn end(&self) -> LineColumn {
        self.source.line_column(self.bytes.end)
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes && self.file() == other.file()
    }
}

impl Eq for Location {}

impl std::hash::Hash for Location {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.file(), &self.bytes).hash(state);
    }
}
