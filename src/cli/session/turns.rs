//! Gives each of a session's puzzles the output in turn.

use std::io::Write;

use super::{Findings, Session, Turn};
use crate::Limits;
use crate::cli::args::Format;
use crate::cli::failure::{Failure, complain, unless_closed};
use crate::cli::input::compile;
use crate::cli::input::variants::Run;
use crate::cli::output::Output;
use crate::cli::status::Status;
use crate::cli::work::allowance::Allowance;
use crate::cli::work::{batch, interrupt};
use crate::ground::Warnings;
use crate::report::json::Variant;

/// Answers a puzzle's question, and writes the answer.
type Answerer<'a> = &'a (dyn Fn(&mut Turn) -> Result<Status, Failure> + Sync);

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
    pub fn in_turn(self, answer: Answerer) -> Result<Status, Failure> {
        if self.many { self.many_in_turn(answer) } else { self.only_turn(answer) }
    }

    fn only_turn(mut self, answer: Answerer) -> Result<Status, Failure> {
        let (run, allowance) = (&self.runs[0], Allowance::start(&self.limits));
        let spec = run.spec()?;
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
        // As in `close`, there is no need to free them.
        std::mem::forget((puzzle, self.runs));
        Ok(status)
    }

    /// Puzzles run side by side, each writing to memory until its turn comes. One that writes without end, as `--all`
    /// may, is run again at its turn, with the output to itself.
    fn many_in_turn(mut self, answer: Answerer) -> Result<Status, Failure> {
        let Self { runs, shard, format, output, limits, meter, needs_goal, .. } = &mut self;
        let (runs, format, screen) = (shard.pick(runs.iter().enumerate()), *format, output.screen);
        let take = |&(place, run): &(usize, &Run), output: &mut Output, limits: &Limits| {
            let allowance = Allowance::start(limits);
            let (puzzle, warnings) = match run.spec().and_then(|spec| compile(spec, *needs_goal, limits)) {
                Ok(compiled) => compiled,
                Err(halt) => {
                    return Taken { starved: batch::is_starved(&halt), status: Err(halt.into()), warnings: None };
                }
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
                if let Some(warnings) = taken.warnings {
                    findings.warn(run.1, warnings);
                }
                match taken.status {
                    Ok(status) => findings.note(run.1, status),
                    Err(Failure::Halt(halt)) => findings.reject(output, format, run.1, &halt)?,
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
}
