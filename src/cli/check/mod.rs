//! `solve check`: validates every spec under some paths, and tests each one's expectations.

mod expect;
mod find;
mod report;

use std::io;
use std::time::Duration;

use super::allowance::Allowance;
use super::args::{CheckArgs, Format};
use super::failure::{Failure, compiling_stopped, usage};
use super::output::Output;
use super::progress::Meter;
use super::status::Status;
use super::{batch, interrupt};
use crate::diagnostic::counted;
use crate::ground::{Halt, Warnings};
use crate::{Diagnostics, Limit, Limits, Spec};
use expect::Tested;
use find::File;
use report::{Checked, Report};

const TIME_FOR_A_CASE: Duration = Duration::from_secs(60);

/// A file's own puzzle, one of its cases, or a file that cannot be read.
struct Job<'a> {
    file: &'a File,
    spec: Result<Spec, Diagnostics>,
}

impl batch::Outcome for (Tested, Option<Warnings>) {
    fn starved(&self) -> bool {
        self.0.starved
    }
}

pub fn run(args: &CheckArgs) -> Result<Status, Failure> {
    let format = args.output.format(&[Format::Text, Format::Json, Format::Github])?;
    let meter = Meter::new();
    let limits = Limits { time: args.limits.time_limit.or(Some(TIME_FOR_A_CASE)), ..args.limits.limits(&meter) };
    let mut report = Report::new(format);
    let found = find::specs(&args.paths, &limits)?;
    if found.files.is_empty() {
        let message = format!("found no spec to check, and {} of other kinds", counted(found.skipped, "TOML file"));
        let message = if found.skipped == 0 { "found no spec to check" } else { &message };
        return Err(usage(
            message,
            "folders are searched for `.toml` files that are neither hidden nor ignored by Git",
        )
        .into());
    }
    let mut output = Output::open(&args.output, found.files.iter().flat_map(File::paths))?;
    let jobs: Vec<Job> = found.files.iter().flat_map(jobs).skip(args.shard.place).step_by(args.shard.of).collect();

    let (mut pending, mut done) = (Vec::new(), 0);
    let deferred = interrupt::defer();
    let work = |job: &Job, limits: &Limits| test(job, args.no_solve, limits);
    let reported = batch::run(&jobs, &limits, work, |job, outcome| {
        pending.push((job, outcome));
        done += 1;
        meter.batch(done, jobs.len());
        if jobs.get(done).is_some_and(|next| std::ptr::eq(next.file, job.file)) && !interrupt::raised() {
            return Ok(());
        }
        let cases = with_warnings(std::mem::take(&mut pending), args.deny_warnings, &limits);
        meter.aside(|| report.file(&mut output, &job.file.name, &cases))
    });
    drop(deferred);
    meter.clear();
    // With the reader gone the later cases were not tested, which must not look like a pass.
    if reported.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return Ok(report.status().max(if done < jobs.len() { Status::Stopped } else { Status::Success }));
    }
    reported?;
    report.summary(&mut output, found.skipped, args.no_solve)?;
    output.finish()?;
    Ok(if interrupt::raised() { Status::Interrupted } else { report.status() })
}

fn jobs(file: &File) -> Vec<Job<'_>> {
    let puzzles = file.spec.clone().and_then(|spec| super::variants::puzzles(&spec));
    match puzzles {
        Ok(puzzles) => puzzles.into_iter().map(|spec| Job { file, spec: Ok(spec) }).collect(),
        Err(errors) => vec![Job { file, spec: Err(errors) }],
    }
}

fn test(job: &Job, no_solve: bool, limits: &Limits) -> (Tested, Option<Warnings>) {
    let allowance = Allowance::start(limits);
    match job.spec.as_ref().map_err(|errors| errors.clone().into()).and_then(|spec| spec.ground(limits)) {
        Ok(grounded) if no_solve => (Tested::default(), Some(grounded.warnings)),
        Ok(grounded) => (expect::test(grounded.model, &grounded.expect, allowance), Some(grounded.warnings)),
        Err(Halt::Invalid(errors)) => (Tested { status: Status::Invalid, diagnostics: errors.0, starved: false }, None),
        Err(Halt::Stopped(limit)) => {
            let (diagnostics, starved) = (vec![compiling_stopped(limit)], limit == Limit::Memory);
            (Tested { status: Status::Stopped, diagnostics, starved }, None)
        }
    }
}

/// Gives each of a file's warnings to the first of its cases that has it.
fn with_warnings<'a>(
    mut outcomes: Vec<(&'a Job, (Tested, Option<Warnings>))>,
    deny: bool,
    limits: &Limits,
) -> Vec<Checked<'a>> {
    // What looks unused may be used by a case that is invalid, so then there are no warnings.
    let all: Option<Vec<Warnings>> = outcomes.iter().map(|(_, (_, warnings))| warnings.clone()).collect();
    let merged = all.into_iter().flatten().reduce(|mut merged, warnings| {
        merged.merge(warnings);
        merged
    });
    let spec = outcomes[0].0.spec.as_ref().ok();
    let confirmed = match spec.zip(merged) {
        // Another shard has the rest of the file's cases.
        Some((spec, merged)) if outcomes.len() < spec.puzzles().count() => {
            spec.confirm(merged, limits).map(|all| all.0)
        }
        Some((_, merged)) => Ok(merged.diagnostics()),
        None => Ok(Vec::new()),
    };
    let mut unplaced = confirmed.unwrap_or_else(|limit| {
        let (_, (tested, _)) = &mut outcomes[0];
        tested.status = tested.status.max(Status::Stopped);
        tested.diagnostics.push(compiling_stopped(limit));
        Vec::new()
    });

    let checked = outcomes.into_iter().map(|(job, (Tested { mut status, mut diagnostics, .. }, warnings))| {
        if let Some(own) = warnings.filter(|_| !unplaced.is_empty()).map(|warnings| warnings.diagnostics()) {
            let errors = diagnostics.len();
            diagnostics.extend(unplaced.extract_if(.., |warning| own.contains(warning)));
            if deny && diagnostics.len() > errors {
                status = Status::Invalid;
            }
        }
        Checked { case: job.spec.as_ref().ok().and_then(Spec::case_name), status, diagnostics }
    });
    checked.collect()
}
