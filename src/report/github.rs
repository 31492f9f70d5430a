//! Diagnostics as the workflow commands that GitHub Actions turns into annotations on a pull request.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use itertools::Itertools;

use super::words::plain;
use crate::diagnostic::{Diagnostic, Location, Severity};

/// One line. `file` is the spec being checked, for a diagnostic that points nowhere.
pub fn annotate(out: &mut dyn Write, diagnostic: &Diagnostic, file: &str, case: Option<&str>) -> io::Result<()> {
    let level = if diagnostic.severity() == Severity::Error { "error" } else { "warning" };
    write!(out, "::{level} file={}", property(&in_repository(diagnostic.location().map_or(file, Location::file))))?;
    if let Some((start, end)) = diagnostic.location().map(|location| (location.start(), location.end())) {
        write!(out, ",line={},endLine={}", start.line, end.line)?;
        // GitHub takes columns only within one line.
        if start.line == end.line {
            write!(out, ",col={},endColumn={}", start.column, end.column)?;
        }
    }
    // The job's log shows the message alone, and the mistake may lie in a file that this one extends.
    let case = case.map(|case| format!(", in the case `{case}`")).unwrap_or_default();
    let mut lines = vec![diagnostic.message().to_owned(), format!("in `{}`{case}", in_repository(file))];
    lines.extend(diagnostic.help().map(|help| format!("help: {help}")));
    let message = lines.iter().map(|line| data(line)).join("%0A");
    writeln!(out, ",title={}::{message}", property(diagnostic.code().as_str()))
}

/// GitHub places an annotation only if its path is the repository's own: from the top, with no link and no `..`.
fn in_repository(file: &str) -> String {
    let top = env::var_os("GITHUB_WORKSPACE").map_or(".".into(), PathBuf::from);
    let (Ok(top), Ok(real)) = (fs::canonicalize(top), fs::canonicalize(file)) else { return file.into() };
    let from_top = |path: &Path| path.iter().map(|part| part.to_string_lossy()).join("/");
    real.strip_prefix(top).map_or_else(|_| real.display().to_string(), from_top)
}

fn data(text: &str) -> String {
    plain(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
