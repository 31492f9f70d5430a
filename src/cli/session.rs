//! What the commands that question a spec share: its variants, the output, the limits, and the order of work.

use std::io::{self, Write};

use super::allowance::Allowance;
use super::args::{Format, LimitArgs, OutputArgs, QuestionArgs, SpecArgs};
use super::failure::{Failure, compiling_stopped, complain, usage};
use super::output::Output;
use super::progress::Meter;
use super::status::Status;
use super::variants::{self, Run};
use super::{ask, interrupt};
use crate::ground::{Halt, Warnings};
use crate::report::json::{self, Json, Variant};
use crate::report::picture::{Picture, Subject};
use crate::report::text::Text;
use crate::report::text::verdict::Wording;
use crate::report::{html, svg};
use crate::{Code, Diagnostic, Limits, Puzzle, Spec};

impl LimitArgs {
    pub fn bounds(&self) -> Limits {
        crate::runtime::guard_process(self.memory_limit);
        let threads = self.threads.map(Into::into);
        Limits {
            time: self.time_limit,
            memory: self.memory_limit,
            nodes: self.node_limit,
            threads,
            ..Limits::default()
        }
    }

    /// The bounds, with Ctrl-C and the progress line.
    pub fn limits(&self, meter: &Meter) -> Limits {
        Limits { cancel: Some(interrupt::flag()), progress: meter.listener(), ..self.bounds() }
    }
}

/// What a command asks of a session.
pub struct Request<'a> {
    pub spec: &'a SpecArgs,
    pub each: &'a [String],
    pub output: &'a OutputArgs,
    pub limits: &'a LimitArgs,
    pub formats: &'a [Format],
    /// The command or option that needs a goal, if one does.
    pub needs_goal: Option<&'static str>,
}

impl QuestionArgs {
    pub fn request<'a>(&'a self, formats: &'a [Format], needs_goal: Option<&'static str>) -> Request<'a> {
        Request { spec: &self.spec, each: &self.each, output: &self.output, limits: &self.limits, formats, needs_goal }
    }
}

pub struct Session {
    pub runs: Vec<Run>,
    /// Whether the runs are a template's cases or the rows of `--each`, however few.
    pub many: bool,
    pub format: Format,
    pub output: Output,
    pub limits: Limits,
    pub meter: Meter,
    pub needs_goal: Option<&'static str>,
}

/// One puzzle's turn at the output.
pub struct Turn<'a> {
    pub puzzle: &'a Puzzle,
    pub format: Format,
    pub output: &'a mut Output,
    meter: &'a Meter,
    allowance: Allowance<'a>,
    variant: &'a Variant,
}

impl Session {
    pub fn open(request: Request) -> Result<Self, Failure> {
        let format = request.output.format(request.formats)?;
        let bounds = request.limits.bounds();
        let mut spec = request.spec.open()?;
        let many = variants::is_many(&spec) || !request.each.is_empty();
        if many && !matches!(format, Format::Text | Format::Json) {
            let picture = format!("`--format {}`", format.name());
            variants::require_one(&spec, &picture)?;
            return Err(
                usage(format!("{picture} takes one puzzle, so not `--each`"), "pick a value with `--set`").into()
            );
        }
        if request.spec.ask {
            spec = ask::interview(&spec, format == Format::Text, &bounds)?;
        }
        let runs = variants::runs(&spec, request.each, &bounds)?;
        let output = Output::open(request.output, spec.document().files())?;
        let meter = Meter::new();
        let limits = request.limits.limits(&meter);
        Ok(Self { runs, many, format, output, limits, meter, needs_goal: request.needs_goal })
    }

    /// Gives each puzzle the output in turn.
    pub fn in_turn(mut self, mut answer: impl FnMut(&mut Turn) -> Result<Status, Failure>) -> Result<Status, Failure> {
        let mut findings = Findings::default();
        for (place, run) in self.runs.iter().enumerate().take_while(|_| !interrupt::raised()) {
            let (mut variant, allowance) = (run.variant(), Allowance::start(&self.limits));
            let puzzle = match compile(&run.spec, self.needs_goal, &self.limits) {
                Ok((puzzle, warnings)) if self.many => {
                    findings.warn(warnings);
                    puzzle
                }
                Ok((puzzle, warnings)) => {
                    // A warning that there was no time or room to confirm is not given.
                    variant.diagnostics = run.spec.confirm(warnings, &allowance.left()).unwrap_or_default().0;
                    complain(&variant.diagnostics);
                    puzzle
                }
                Err(halt) if self.many => {
                    findings.reject(&mut self.output, self.format, run, halt)?;
                    continue;
                }
                Err(halt) => return Err(halt.into()),
            };
            if self.format == Format::Text {
                write!(self.output.writer, "{}", if place == 0 { "" } else { "\n" })?;
                Text::new(puzzle.model(), self.output.screen).title(&mut self.output.writer, &run.label())?;
            }
            let (format, output, meter) = (self.format, &mut self.output, &self.meter);
            findings
                .note(run, answer(&mut Turn { puzzle: &puzzle, format, output, allowance, meter, variant: &variant })?);
        }
        self.close(findings)
    }

    pub fn close(self, findings: Findings) -> Result<Status, Failure> {
        self.output.finish()?;
        complain(&findings.errors.into_iter().collect::<Vec<_>>());
        let confirm = |warnings| self.runs[0].spec.confirm(warnings, &self.limits).ok();
        complain(&findings.warnings.and_then(confirm).unwrap_or_default());
        Ok(if interrupt::raised() { Status::Interrupted } else { findings.status })
    }
}

/// What the runs of a session add up to.
#[derive(Default)]
pub struct Findings {
    status: Status,
    errors: indexmap::IndexSet<Diagnostic>,
    warnings: Option<Warnings>,
}

impl Findings {
    /// A row of `--each` with no solution is a result like any other.
    pub fn note(&mut self, run: &Run, status: Status) {
        if status != Status::Failed || run.row.is_empty() {
            self.status = self.status.max(status);
        }
    }

    pub fn warn(&mut self, warnings: Warnings) {
        match &mut self.warnings {
            Some(so_far) => so_far.merge(warnings),
            None => self.warnings = Some(warnings),
        }
    }

    /// One of many runs is invalid, or was stopped while it compiled. The others go on, and each mistake is shown once, at the end.
    pub fn reject(&mut self, output: &mut Output, format: Format, run: &Run, halt: Halt) -> io::Result<()> {
        self.note(run, if let Halt::Invalid(_) = halt { Status::Invalid } else { Status::Stopped });
        match halt {
            Halt::Invalid(errors) if format == Format::Json => {
                json::invalid(&mut output.writer, &Variant { diagnostics: errors.0, ..run.variant() })?;
            }
            Halt::Invalid(errors) => self.errors.extend(errors.0),
            Halt::Stopped(limit) if format == Format::Json => {
                json::compiling_stopped(&mut output.writer, limit, &run.variant())?;
            }
            Halt::Stopped(limit) => self.errors.extend([compiling_stopped(limit)]),
        }
        Ok(())
    }
}

pub fn compile(spec: &Spec, needs_goal: Option<&str>, limits: &Limits) -> Result<(Puzzle, Warnings), Halt> {
    let grounded = spec.ground(limits)?;
    if let (Some(what), None) = (needs_goal, &grounded.model.goal) {
        let error = Diagnostic::error(Code::NoGoal, format!("{what} needs a goal, and this puzzle has none"));
        return Err(error.with_help("add a `[goal]` table, or see what can be reached with `solve explore`").into());
    }
    Ok((Puzzle::compile(grounded.model), grounded.warnings))
}

impl<'a> Turn<'a> {
    /// Runs a search, with its progress shown, and with Ctrl-C ending it and not the process.
    pub fn search<T>(&mut self, search: impl FnOnce(&mut Self, &Limits) -> T) -> T {
        let _interrupt = interrupt::defer();
        let found = search(self, &self.allowance.left());
        self.meter.clear();
        found
    }

    /// Writes part of an answer while the search is still running.
    pub fn stream(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        self.meter.aside(|| write(self).and_then(|()| self.output.flush_soon()))
    }

    pub fn text(&self) -> Text<'a> {
        Text::new(self.puzzle.model(), self.output.screen)
    }

    pub fn json(&self) -> Json<'a> {
        Json::new(self.puzzle.model(), self.variant)
    }

    pub fn out(&mut self) -> &mut (impl Write + use<>) {
        &mut self.output.writer
    }

    pub fn picture(&mut self, subject: Subject, wording: &Wording) -> io::Result<()> {
        let Wording { headline, paragraphs } = wording;
        let picture = Picture { model: self.puzzle.model(), subject, headline, paragraphs };
        if self.format == Format::Html { html::write(self.out(), &picture) } else { svg::write(self.out(), &picture) }
    }
}
