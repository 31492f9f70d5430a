//! What `check` prints: a line for each file, and the diagnostics, for people, scripts or GitHub.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Instant;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use serde::Serialize;

use crate::cli::args::Format;
use crate::cli::failure::complain;
use crate::cli::output::Output;
use crate::cli::status::Status;
use crate::diagnostic::{counted, grouped};
use crate::report::text::figures::time;
use crate::report::words::plain;
use crate::report::{github, json};
use crate::{Diagnostic, Severity};

/// The outcome for a file's own puzzle, or for one of its cases.
pub struct Checked<'a> {
    pub case: Option<&'a str>,
    pub status: Status,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Line<'a> {
    status: &'static str,
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<&'a str>,
    diagnostics: &'a [Diagnostic],
}

pub struct Report {
    format: Format,
    began: Instant,
    cases: BTreeMap<Status, usize>,
    files: usize,
    /// What has been shown. A mistake in a file is met again by each case, and by each file that extends it.
    shown: foldhash::HashSet<Diagnostic>,
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Success => "passed",
        Status::Failed => "failed",
        Status::Stopped | Status::Interrupted => "stopped",
        Status::Invalid => "invalid",
    }
}

impl Report {
    pub fn new(format: Format) -> Self {
        Self { format, began: Instant::now(), cases: BTreeMap::new(), files: 0, shown: Default::default() }
    }

    pub fn status(&self) -> Status {
        self.cases.keys().max().copied().unwrap_or_default()
    }

    pub fn file(&mut self, output: &mut Output, file: &str, cases: &[Checked]) -> io::Result<()> {
        self.files += 1;
        cases.iter().for_each(|case| *self.cases.entry(case.status).or_default() += 1);
        if self.format == Format::Text && cases.iter().all(|case| case.status == Status::Success) {
            let cases = if cases.len() == 1 { String::new() } else { format!(" ({})", counted(cases.len(), "case")) };
            heading(output, Status::Success, &format!("{file}{cases}"))?;
        }
        for Checked { case, status, diagnostics } in cases {
            let fresh: Vec<_> = diagnostics.iter().filter(|&it| self.shown.insert(it.clone())).cloned().collect();
            let out = &mut output.writer;
            match self.format {
                Format::Json => json::line(out, &Line { status: word(*status), file, case: *case, diagnostics })?,
                Format::Github => fresh.iter().try_for_each(|it| github::annotate(out, it, file, *case))?,
                _ => {
                    if *status != Status::Success {
                        heading(output, *status, &[file].into_iter().chain(*case).join(": "))?;
                    }
                    if !fresh.is_empty() {
                        output.writer.flush()?;
                        complain(&fresh);
                    }
                }
            }
        }
        output.flush_soon()
    }

    pub fn summary(&self, output: &mut Output, skipped: usize, no_solve: bool) -> io::Result<()> {
        if self.format == Format::Json {
            return Ok(());
        }
        let warnings = self.shown.iter().filter(|diagnostic| diagnostic.severity() == Severity::Warning).count();
        let mut tally =
            self.cases.iter().map(|(status, count)| format!("{} {}", grouped(count), word(*status))).collect_vec();
        tally.extend(tally.is_empty().then(|| "none to run".into()));
        tally.extend((warnings > 0).then(|| counted(warnings, "warning")));
        tally.extend((skipped > 0).then(|| format!("{} skipped", counted(skipped, "other TOML file"))));
        let (cases, files) = (counted(self.cases.values().sum::<usize>(), "case"), counted(self.files, "file"));
        let verb = if no_solve { "Validated" } else { "Checked" };
        let gap = if self.format == Format::Text { "\n" } else { "" };
        writeln!(
            output.writer,
            "{gap}{verb} {cases} of {files} in {}: {}",
            time(self.began.elapsed()),
            tally.join(", ")
        )
    }
}

fn heading(output: &mut Output, status: Status, subject: &str) -> io::Result<()> {
    let color = match status {
        Status::Success => AnsiColor::Green,
        Status::Stopped => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = if output.screen.color { color.on_default().bold() } else { Style::new() };
    let word = if status == Status::Success { word(status).into() } else { word(status).to_uppercase() };
    writeln!(output.writer, "{style}{word:>7}{style:#}  {}", plain(subject))
}
