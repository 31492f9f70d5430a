//! What the runs of a session add up to: one exit status, and each warning or mistake once.

use std::io;

use indexmap::IndexSet;

use crate::cli::args::Format;
use crate::cli::failure::{explained, halt_as_json};
use crate::cli::input::variants::Run;
use crate::cli::output::Output;
use crate::cli::status::Status;
use crate::ground::{Halt, Warnings};
use crate::{Diagnostic, Limits};

pub struct Findings {
    limits: Limits,
    pub status: Status,
    diagnostics: IndexSet<Diagnostic>,
    /// A run of the file that is being reported, and the warnings of all its runs so far.
    file: Option<(Run, Warnings)>,
}

impl Findings {
    pub fn new(limits: &Limits) -> Self {
        Self { limits: limits.clone(), status: Status::Success, diagnostics: Default::default(), file: None }
    }

    /// A row of `--each` with no solution is a result like any other.
    pub fn note(&mut self, run: &Run, status: Status) {
        if status != Status::Failed || run.row.is_empty() {
            self.status = self.status.max(status);
        }
    }

    pub fn warn(&mut self, run: &Run, warnings: Warnings) {
        match &mut self.file {
            Some((first, so_far)) if first.file == run.file => so_far.merge(warnings),
            _ => {
                self.end_file();
                self.file = Some((run.clone(), warnings));
            }
        }
    }

    fn end_file(&mut self) {
        if let Some((Run { spec: Ok(spec), .. }, warnings)) = self.file.take() {
            self.diagnostics.extend(spec.confirm(warnings, &self.limits).unwrap_or_default().0);
        }
    }

    /// One of many runs is invalid, or was stopped while it compiled. The others go on, and each mistake is shown
    /// once, at the end.
    pub fn reject(&mut self, output: &mut Output, format: Format, run: &Run, halt: &Halt) -> io::Result<()> {
        let (status, diagnostics) = explained(halt);
        self.note(run, status);
        if format == Format::Json {
            return halt_as_json(&mut output.writer, halt, run.variant());
        }
        self.diagnostics.extend(diagnostics);
        Ok(())
    }

    pub fn finish(mut self) -> (Status, IndexSet<Diagnostic>) {
        self.end_file();
        (self.status, self.diagnostics)
    }
}
