//! What `check` prints: a line for each file, and the diagnostics, for people, scripts and CI services.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use serde::Serialize;

use super::edit::Amendment;
use super::expect::{Figures, Tested};
use super::junit;
use crate::cli::args::Format;
use crate::cli::failure::complain;
use crate::cli::input::walk::Skipped;
use crate::cli::output::{Output, rows};
use crate::cli::status::Status;
use crate::diagnostic::{counted, grouped};
use crate::report::json::Work;
use crate::report::text::figures::time;
use crate::report::words::plain;
use crate::report::{github, json};
use crate::{Diagnostic, Severity};

const PASSED: &str = "passed";

/// The outcome for a file's own puzzle, or for one of its cases.
pub struct Checked<'a> {
    pub case: Option<&'a str>,
    pub tested: Tested,
}

/// A case or a skipped path, in JSON or CSV.
#[derive(Serialize)]
struct Line<'a> {
    status: &'static str,
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(flatten)]
    found: &'a Figures,
    diagnostics: &'a [Diagnostic],
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Work>,
}

pub struct Report<'a> {
    pub output: Output,
    format: Format,
    quiet: bool,
    cases: BTreeMap<Status, usize>,
    files: usize,
    skipped: usize,
    updated: usize,
    /// How many of the current file's cases have been reported.
    in_file: usize,
    /// Whether any of those has a line of its own.
    has_named_case: bool,
    suite: junit::Suites<'a>,
    /// What has been shown. A mistake in a file is met again by each case, and by each file that extends it.
    shown: foldhash::HashSet<Diagnostic>,
}

impl<'a> Report<'a> {
    pub fn new(output: Output, format: Format, quiet: bool) -> Self {
        let (cases, files, skipped, updated, in_file, has_named_case, suite, shown) = Default::default();
        Self { output, format, quiet, cases, files, skipped, updated, in_file, has_named_case, suite, shown }
    }

    pub fn status(&self) -> Status {
        self.cases.keys().max().copied().unwrap_or_default()
    }

    /// What only the first shard writes, so that the shards' reports laid end to end say it once.
    pub fn begin(&mut self, skipped: &'a [Skipped]) -> io::Result<()> {
        self.skipped = skipped.len();
        if self.format == Format::Csv {
            let figures = Figures::default().named().map(|(name, _)| name);
            let heads = [&["file", "case", "status"][..], &figures, &["seconds", "remark"]].concat();
            rows::csv(&mut self.output.writer, &heads)?;
        }
        for Skipped { name, reason } in skipped.iter().filter(|_| !self.quiet) {
            match self.format {
                Format::Json | Format::Csv => {
                    let (status, file, reason, found) = ("skipped", name, Some(&**reason), &Figures::default());
                    let line = Line { status, file, case: None, reason, found, diagnostics: &[], stats: None };
                    line.write(&mut self.output, self.format)?;
                }
                Format::Junit => self.suite.skip(name, reason),
                _ => writeln!(self.output.writer, "skipped  {} ({})", plain(name), plain(reason))?,
            }
        }
        Ok(())
    }

    /// The next cases of a file, which may be its last.
    pub fn cases(&mut self, file: &'a str, cases: Vec<Checked<'a>>, ends_file: bool) -> io::Result<()> {
        for Checked { tested, .. } in &cases {
            *self.cases.entry(tested.status).or_default() += 1;
            self.files += usize::from(self.in_file == 0);
            self.in_file += 1;
            self.has_named_case |= tested.status != Status::Success || !tested.amendments.is_empty();
        }
        if ends_file {
            if self.format == Format::Text && !self.quiet && !self.has_named_case {
                let count =
                    if self.in_file == 1 { String::new() } else { format!(" ({})", counted(self.in_file, "case")) };
                heading(&mut self.output, Status::Success, &format!("{file}{count}"))?;
            }
            (self.in_file, self.has_named_case) = (0, false);
        }
        cases.into_iter().try_for_each(|case| self.case(file, case))
    }

    fn case(&mut self, file: &'a str, checked: Checked<'a>) -> io::Result<()> {
        let Tested { status, ref diagnostics, ref found, ref amendments, expanded, elapsed, .. } = checked.tested;
        let case = checked.case;
        let is_updated = !amendments.is_empty();
        self.updated += usize::from(is_updated);
        let has_news = status != Status::Success || !diagnostics.is_empty() || is_updated;
        if self.quiet && !has_news && self.format != Format::Junit {
            return Ok(());
        }
        let mut fresh = diagnostics.iter().filter(|&it| self.shown.insert(it.clone()));
        match self.format {
            Format::Json | Format::Csv => {
                let stats = Some(Work::new(expanded, elapsed));
                let status = if is_updated && status == Status::Success { "updated" } else { status.word(PASSED) };
                let line = Line { status, file, case, reason: None, found, diagnostics, stats };
                line.write(&mut self.output, self.format)?;
            }
            Format::Github => fresh.try_for_each(|it| github::annotate(&mut self.output.writer, it, file, case))?,
            Format::Junit => self.suite.add(file, checked),
            _ => {
                let subject = || [file].into_iter().chain(case).join(": ");
                if is_updated {
                    let changes = amendments.iter().map(|Amendment { key, value }| match value {
                        Some(value) => format!("{key} = {value}"),
                        None => format!("no {key}"),
                    });
                    writeln!(self.output.writer, "updated  {} ({})", plain(&subject()), changes.format(", "))?;
                }
                if status != Status::Success {
                    heading(&mut self.output, status, &subject())?;
                }
                let fresh = fresh.cloned().collect_vec();
                if !fresh.is_empty() {
                    self.output.writer.flush()?;
                    complain(&fresh);
                }
            }
        }
        Ok(())
    }

    pub fn end(&mut self, elapsed: Duration, no_solve: bool) -> io::Result<()> {
        let gap = match self.format {
            Format::Junit => return self.suite.write(&mut self.output.writer, elapsed),
            Format::Json | Format::Csv => return Ok(()),
            Format::Text if !self.quiet => "\n",
            _ => "",
        };
        let warnings = self.shown.iter().filter(|diagnostic| diagnostic.severity() == Severity::Warning).count();
        let mut tally = self
            .cases
            .iter()
            .map(|(status, count)| format!("{} {}", grouped(count), status.word(PASSED)))
            .collect_vec();
        tally.extend(tally.is_empty().then(|| "none to run".into()));
        tally.extend((self.updated > 0).then(|| format!("{} updated", grouped(self.updated))));
        tally.extend((warnings > 0).then(|| counted(warnings, "warning")));
        tally.extend((self.skipped > 0).then(|| format!("{} skipped", counted(self.skipped, "path"))));
        let (cases, files) = (counted(self.cases.values().sum::<usize>(), "case"), counted(self.files, "file"));
        let verb = if no_solve { "Validated" } else { "Checked" };
        writeln!(self.output.writer, "{gap}{verb} {cases} of {files} in {}: {}", time(elapsed), tally.join(", "))
    }
}

impl Line<'_> {
    fn write(&self, output: &mut Output, format: Format) -> io::Result<()> {
        if format == Format::Json {
            return json::line(&mut output.writer, self);
        }
        let mut row = Vec::from([self.file, self.case.unwrap_or_default(), self.status].map(String::from));
        row.extend(self.found.named().map(|(_, figure)| figure));
        row.push(self.stats.as_ref().map(|work| format!("{:.4}", work.seconds)).unwrap_or_default());
        row.push(self.reason.into_iter().chain(self.diagnostics.iter().map(Diagnostic::message)).join("; "));
        rows::csv(&mut output.writer, &row)
    }
}

fn heading(output: &mut Output, status: Status, subject: &str) -> io::Result<()> {
    let color = match status {
        Status::Success => AnsiColor::Green,
        Status::Stopped => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = if output.screen.color { color.on_default().bold() } else { Style::new() };
    let word = if status == Status::Success { status.word(PASSED).into() } else { status.word(PASSED).to_uppercase() };
    writeln!(output.writer, "{style}{word:>7}{style:#}  {}", plain(subject))
}
