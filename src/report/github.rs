//! Diagnostics as the workflow commands that GitHub Actions turns into annotations on a pull request.

use std::io::{self, Write};

use itertools::Itertools;

use super::words::plain;
use crate::diagnostic::{Diagnostic, Location, Severity};

/// One line. `file` is the spec being checked, for a diagnostic that points nowhere.
pub fn annotate(out: &mut dyn Write, diagnostic: &Diagnostic, file: &str, case: Option<&str>) -> io::Result<()> {
    let level = if diagnostic.severity() == Severity::Error { "error" } else { "warning" };
    write!(out, "::{level} file={}", property(diagnostic.location().map_or(file, Location::file)))?;
    if let Some((start, end)) = diagnostic.location().map(|location| (location.start(), location.end())) {
        write!(out, ",line={},endLine={}", start.line, end.line)?;
        // GitHub takes columns only within one line.
        if start.line == end.line {
            write!(out, ",col={},endColumn={}", start.column, end.column)?;
        }
    }
    let notes =
        [case.map(|case| format!("in the case `{case}`")), diagnostic.help().map(|help| format!("help: {help}"))];
    let message =
        std::iter::once(diagnostic.message()).chain(notes.iter().flatten().map(String::as_str)).map(data).join("%0A");
    writeln!(out, ",title={}::{message}", property(diagnostic.code().as_str()))
}

fn data(text: &str) -> String {
    plain(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
