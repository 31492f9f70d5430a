//! `solve check`: validates every spec under some paths, and tests each one's expectations.

mod edit;
mod expect;
mod junit;
mod repeats;
mod report;
mod update;
mod warnings;

use std::time::{Duration, Instant};

use crate::cli::args::{CheckArgs, Format};
use crate::cli::failure::{Failure, explained, unless_closed};
use crate::cli::input::find::{self, File};
use crate::cli::input::open::Overlays;
use crate::cli::input::variants;
use crate::cli::output::Output;
use crate::cli::output::progress::Meter;
use crate::cli::status::Status;
use crate::cli::work::allowance::Allowance;
use crate::cli::work::{batch, interrupt};
use crate::ground::{Grounded, Halt, Warnings};
use crate::{Diagnostics, Limits, Spec};
use expect::Tested;
use repeats::Repeats;
use report::{Checked, Report};
use warnings::Review;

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
    let format = args.output.format(&[Format::Text, Format::Json, Format::Csv, Format::Github, Format::Junit])?;
    let (began, meter) = (Instant::now(), Meter::new());
    let limits = Limits { time: args.limits.time_limit.or(Some(TIME_FOR_A_CASE)), ..meter.limits(&args.limits) };
    let overlays = Overlays::new(&args.set, args.levels.as_deref())?;
    let found = find::specs(&args.paths, &args.exclude, &overlays, &limits)?;
    let mut report = Report::new(Output::open(&args.output, found.paths())?, format, args.quiet);
    let jobs = args.shard.pick(found.files.iter().flat_map(jobs));
    if args.shard.is_first() {
        // A reader that has left is met again with the first case, where it cannot look like a pass.
        unless_closed(report.begin(&found.skipped))?;
    }

    let (mut review, mut repeats, mut done) = (Review::default(), Repeats::default(), 0);
    let deferred = interrupt::defer();
    let work = |job: &Job, limits: &Limits| test(job, args, limits);
    let reported = batch::run(&jobs, &limits, work, |ready, _| {
        for (job, (mut tested, warnings)) in ready {
            if let Some(warning) = repeats.warning(job, tested.fingerprint, &limits) {
                tested.note(if args.deny_warnings { Status::Invalid } else { Status::Success }, warning);
            }
            review.add(Checked { case: job.spec.as_ref().ok().and_then(Spec::case_name), tested }, warnings);
            done += 1;
            if jobs.get(done).is_none_or(|next| !std::ptr::eq(next.file, job.file)) {
                let mut cases = std::mem::take(&mut review).finish(job.spec.as_ref().ok(), args.deny_warnings, &limits);
                update::record(&job.file.name, &mut cases);
                meter.aside(|| report.cases(&job.file.name, cases, true))?;
            }
        }
        // No case is called updated before its file is written.
        let settled = if args.update { Vec::new() } else { review.settled() };
        if !settled.is_empty() {
            meter.aside(|| report.cases(&jobs[done].file.name, settled, false))?;
        }
        report.output.flush_beside(&meter)?;
        meter.batch(done, jobs.len());
        Ok(())
    });
    drop(deferred);
    meter.clear();
    let ended = reported.and_then(|()| {
        // After Ctrl-C some cases may still be waiting to learn whether their warnings stand.
        jobs.get(done).map_or(Ok(()), |next| report.cases(&next.file.name, review.abandon(), false))?;
        report.end(began.elapsed(), args.no_solve)
    });
    unless_closed(ended)?;
    let status = report.status().of_part(done, jobs.len());
    report.output.finish()?;
    Ok(status)
}

fn jobs(file: &File) -> Vec<Job<'_>> {
    match file.spec.clone().and_then(|spec| variants::puzzles(&spec)) {
        Ok(puzzles) => puzzles.into_iter().map(|spec| Job { file, spec: Ok(spec) }).collect(),
        Err(errors) => vec![Job { file, spec: Err(errors) }],
    }
}

fn test(job: &Job, args: &CheckArgs, limits: &Limits) -> (Tested, Option<Warnings>) {
    let began = Instant::now();
    let (tested, warnings) = match test_if_valid(job, args, limits) {
        Ok((tested, warnings)) => (tested, Some(warnings)),
        Err(halt) => {
            let (status, diagnostics) = explained(&halt);
            (Tested { status, diagnostics, starved: batch::is_starved(&halt), ..Tested::default() }, None)
        }
    };
    (Tested { elapsed: began.elapsed(), ..tested }, warnings)
}

fn test_if_valid(job: &Job, args: &CheckArgs, limits: &Limits) -> Result<(Tested, Warnings), Halt> {
    let (spec, allowance) = (job.spec.as_ref().map_err(Clone::clone)?, Allowance::start(limits));
    let Grounded { model, expect, warnings, opening, .. } = spec.ground(limits)?;
    let fingerprint = opening.fingerprint(&model);
    if args.no_solve {
        return Ok((Tested { fingerprint, ..Tested::default() }, warnings));
    }
    let updates = args.update && update::is_in_file(&expect, &job.file.name);
    let is_blank = updates && update::is_blank(spec, &expect);
    let tested = expect::test(spec.puzzle(model), &expect, is_blank, allowance);
    let amendments = if updates { update::amendments(&expect, &tested.found, is_blank) } else { Vec::new() };
    Ok((Tested { fingerprint, amendments, ..tested }, warnings))
}
