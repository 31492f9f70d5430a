//! What the commands that question a spec share: its variants, the output, the limits, and the order of work.

use std::io::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;

use super::allowance::Allowance;
use super::args::{Format, LimitArgs, OutputArgs, QuestionArgs, SpecArgs};
use super::failure::{Failure, compiling_stopped, complain, unless_closed, usage};
use super::output::Output;
use super::progress::Meter;
use super::status::Status;
pub use super::turn::Turn;
use super::values::Shard;
use super::variants::{self, Run};
use super::{ask, batch, find, interrupt};
use crate::ground::{Halt, Warnings};
use crate::report::json::{self, Variant};
use crate::{Code, Diagnostic, Limit, Limits, Puzzle, Spec};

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
    /// The files and folders after the first.
    pub more: &'a [PathBuf],
    pub each: &'a [String],
    pub shard: Option<Shard>,
    /// Whether a file stands for its cases as well as its own puzzle. A template always does.
    pub every_case: bool,
    pub output: &'a OutputArgs,
    pub limits: &'a LimitArgs,
    pub formats: &'a [Format],
    /// The command or option that needs a goal, if one does.
    pub needs_goal: Option<&'static str>,
}

impl QuestionArgs {
    pub fn request<'a>(&'a self, formats: &'a [Format], needs_goal: Option<&'static str>) -> Request<'a> {
        let Self { spec, more, each, shard, output, limits } = self;
        Request { spec, more, each, shard: *shard, every_case: false, output, limits, formats, needs_goal }
    }
}

impl Request<'_> {
    fn runs(&self, spec: &Spec, limits: &Limits) -> Result<Vec<Run>, Halt> {
        let is_many = variants::is_many(spec) || self.every_case && spec.case_name().is_none();
        variants::runs(if is_many { variants::puzzles(spec)? } else { vec![spec.clone()] }, self.each, limits)
    }

    /// The runs of one file, their output, and whether they are many.
    fn one_file(&self, format: Format, limits: &Limits) -> Result<(Vec<Run>, Output, bool), Failure> {
        let mut spec = self.spec.open()?;
        if format.is_picture() {
            let picture = format!("`--format {}`", format.name());
            variants::require_one(&spec, &picture)?;
            if !self.each.is_empty() || self.shard.is_some() {
                let message = format!("{picture} takes one puzzle, so not `--each` or `--shard`");
                return Err(usage(message, "pick one with `--set` or `--case`").into());
            }
        }
        if self.spec.ask {
            spec = ask::interview(&spec, format == Format::Text, limits)?;
        }
        let many = variants::is_many(&spec) || !self.each.is_empty() || self.every_case || self.shard.is_some();
        Ok((self.runs(&spec, limits)?, Output::open(self.output, spec.document().files())?, many))
    }

    fn several_files(&self, format: Format, limits: &Limits) -> Result<(Vec<Run>, Output, bool), Failure> {
        if format.is_picture() || self.spec.ask {
            let what = if self.spec.ask { "`--ask`".into() } else { format!("`--format {}`", format.name()) };
            return Err(usage(format!("{what} takes one puzzle, so not several files"), "name one file").into());
        }
        let paths = std::iter::once(self.spec.path().into()).chain(self.more.iter().cloned()).collect_vec();
        let found = find::specs(&paths, &[], &self.spec.overlays()?, limits)?;
        let mut runs = Vec::new();
        for find::File { name, spec } in &found.files {
            let own = spec.clone().map_err(Halt::from).and_then(|spec| self.runs(&self.spec.pick(&spec)?, limits));
            let own =
                own.unwrap_or_else(|halt| vec![Run { file: None, spec: Err(halt), row: Vec::new(), search: None }]);
            let file = Some(name.as_str().into());
            runs.extend(own.into_iter().map(|run| Run { file: file.clone(), ..run }));
        }
        Ok((runs, Output::open(self.output, found.paths())?, true))
    }
}

pub struct Session {
    /// Those of every shard.
    pub runs: Vec<Run>,
    pub shard: Shard,
    /// Whether the runs are several files, a template's cases or the rows of `--each`, however few.
    pub many: bool,
    pub format: Format,
    pub output: Output,
    pub limits: Limits,
    pub meter: Meter,
    pub needs_goal: Option<&'static str>,
    /// What is amiss with the command itself, to be given with the spec's own warnings.
    pub warning: Option<Diagnostic>,
}

/// How one of many puzzles' turns went.
struct Taken {
    status: Result<Status, Failure>,
    warnings: Option<Warnings>,
    starved: bool,
}

/// A turn that was taken ahead of time, and its text. `None` if it wrote too much to keep.
impl batch::Outcome for Option<(Taken, Vec<u8>)> {
    fn starved(&self) -> bool {
        self.as_ref().is_some_and(|(taken, _)| taken.starved)
    }

    fn bytes(&self) -> usize {
        self.as_ref().map_or(0, |(_, text)| text.len())
    }
}

impl Session {
    pub fn open(request: Request) -> Result<Self, Failure> {
        let format = request.output.format(request.formats)?;
        let meter = Meter::new();
        let limits = request.limits.limits(&meter);
        let (runs, output, many) = if request.more.is_empty() && !request.spec.path().is_dir() {
            request.one_file(format, &limits)?
        } else {
            request.several_files(format, &limits)?
        };
        let shard = request.shard.unwrap_or(Shard::WHOLE);
        Ok(Self { runs, shard, many, format, output, limits, meter, needs_goal: request.needs_goal, warning: None })
    }

    /// Gives each puzzle the output in turn.
    pub fn in_turn(self, answer: impl Fn(&mut Turn) -> Result<Status, Failure> + Sync) -> Result<Status, Failure> {
        if self.many { self.many_in_turn(&answer) } else { self.only_turn(&answer) }
    }

    fn only_turn(mut self, answer: &dyn Fn(&mut Turn) -> Result<Status, Failure>) -> Result<Status, Failure> {
        let (run, allowance) = (&self.runs[0], Allowance::start(&self.limits));
        let spec = run.spec.as_ref().map_err(Clone::clone)?;
        let compiling = interrupt::defer();
        let (puzzle, warnings) = compile(spec, self.needs_goal, &self.limits)?;
        // A warning that there was no time or room to confirm is not given.
        let mut diagnostics = spec.confirm(warnings, &allowance.left()).unwrap_or_default().0;
        diagnostics.extend(self.warning.take());
        let variant = Variant { diagnostics, ..run.variant() };
        drop(compiling);
        complain(&variant.diagnostics);
        let mut turn = Turn::new(run, &puzzle, &variant, self.format, &mut self.output, &self.meter, allowance);
        turn.title(false)?;
        let status = answer(&mut turn)?;
        self.output.finish()?;
        Ok(status)
    }

    /// Puzzles run side by side, each writing to memory until its turn comes. One that writes without end, as `--all`
    /// may, is run again at its turn, with the output to itself.
    fn many_in_turn(
        mut self,
        answer: &(dyn Fn(&mut Turn) -> Result<Status, Failure> + Sync),
    ) -> Result<Status, Failure> {
        let Self { runs, shard, format, output, limits, meter, needs_goal, .. } = &mut self;
        let (runs, format, screen) = (shard.pick(runs.iter().enumerate()), *format, output.screen);
        let take = |&(place, run): &(usize, &Run), output: &mut Output, limits: &Limits| {
            let allowance = Allowance::start(limits);
            let (puzzle, warnings) = match run.spec.clone().and_then(|spec| compile(&spec, *needs_goal, limits)) {
                Ok(compiled) => compiled,
                Err(halt) => return Taken { starved: is_starved(&halt), status: Err(halt.into()), warnings: None },
            };
            let variant = run.variant();
            let mut turn = Turn::new(run, &puzzle, &variant, format, output, meter, allowance);
            let gap = if place > 0 && format == Format::Text { writeln!(turn.out()) } else { Ok(()) };
            let status = gap.and_then(|()| turn.title(true)).map_err(Failure::from).and_then(|()| answer(&mut turn));
            Taken { status, warnings: Some(warnings), starved: turn.starved }
        };
        let side_by_side = batch::workers(runs.len(), limits) > 1;
        let ahead = |run: &(usize, &Run), limits: &Limits| {
            let mut held = side_by_side.then(|| Output::held(screen))?;
            Some(take(run, &mut held, limits)).zip(held.into_held())
        };

        let (mut findings, deferred) = (Findings::new(limits), interrupt::defer());
        let reported = batch::run(&runs, limits, ahead, |ready, machine| {
            for (run, ahead) in ready {
                let (taken, text) = match ahead {
                    Some(ahead) => ahead,
                    None if interrupt::raised() => break,
                    // Searches share the default limit by themselves, so there is no need to wait for the others.
                    None if limits.memory.is_none() => (take(run, output, limits), Vec::new()),
                    None => (machine.alone(|| take(run, output, limits)), Vec::new()),
                };
                findings.warn(run.1, taken.warnings);
                match taken.status {
                    Ok(status) => findings.note(run.1, status),
                    Err(Failure::Invalid(errors)) => findings.reject(output, format, run.1, Halt::Invalid(errors))?,
                    Err(Failure::Stopped(limit)) => findings.reject(output, format, run.1, Halt::Stopped(limit))?,
                    Err(Failure::Output(error)) => return Err(error),
                    Err(Failure::Help(_)) => unreachable!("only the command line asks for help"),
                }
                meter.aside(|| output.writer.write_all(&text).and_then(|()| output.flush_soon()))?;
            }
            output.flush_beside(meter)
        });
        drop(deferred);
        unless_closed(reported)?;
        self.close(findings)
    }

    pub fn close(self, mut findings: Findings) -> Result<Status, Failure> {
        self.output.finish()?;
        findings.end_file();
        // The process is about to end, and freeing a large puzzle's instances one by one would only delay that.
        std::mem::forget(self.runs);
        complain(&findings.diagnostics.into_iter().chain(self.warning).collect_vec());
        Ok(findings.status)
    }
}

/// What the runs of a session add up to.
pub struct Findings {
    limits: Limits,
    status: Status,
    diagnostics: indexmap::IndexSet<Diagnostic>,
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

    pub fn warn(&mut self, run: &Run, warnings: Option<Warnings>) {
        let Some(warnings) = warnings else { return };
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
    pub fn reject(&mut self, output: &mut Output, format: Format, run: &Run, halt: Halt) -> io::Result<()> {
        self.note(run, if let Halt::Invalid(_) = halt { Status::Invalid } else { Status::Stopped });
        match halt {
            Halt::Invalid(errors) if format == Format::Json => {
                json::invalid(&mut output.writer, &Variant { diagnostics: errors.0, ..run.variant() })?;
            }
            Halt::Invalid(errors) => self.diagnostics.extend(errors.0),
            Halt::Stopped(limit) if format == Format::Json => {
                json::compiling_stopped(&mut output.writer, limit, &run.variant())?;
            }
            Halt::Stopped(limit) => self.diagnostics.extend([compiling_stopped(limit)]),
        }
        Ok(())
    }
}

pub fn compile(spec: &Spec, needs_goal: Option<&str>, limits: &Limits) -> Result<(Puzzle, Warnings), Halt> {
    let (model, warnings) = spec.model(limits)?;
    if let (Some(what), None) = (needs_goal, &model.goal) {
        let error = Diagnostic::error(Code::NoGoal, format!("{what} needs a goal, and this puzzle has none"));
        return Err(error.with_help("add a `[goal]` table, or see what can be reached with `solve explore`").into());
    }
    Ok((spec.puzzle(model), warnings))
}

pub fn is_starved(halt: &Halt) -> bool {
    matches!(halt, Halt::Stopped(Limit::Memory))
}
