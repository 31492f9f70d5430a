//! `solve play -o`: every case of a file as one page.

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::cli::args::{Format, OutputArgs, PlayArgs};
use crate::cli::failure::{Failure, usage};
use crate::cli::input::compile;
use crate::cli::input::{ask, variants};
use crate::cli::output::Output;
use crate::cli::output::progress::Meter;
use crate::cli::session::heading::heading;
use crate::cli::status::Status;
use crate::cli::work::{batch, interrupt};
use crate::ground::Halt;
use crate::report::html::game::{self, Level, Page};
use crate::runtime::Budget;
use crate::{Limit, Limits, SolveOptions, Spec};

/// How long a case is searched for its best solution, unless `--time-limit` says otherwise. It can be played without.
const THINKING_TIME: Duration = Duration::from_secs(1);
/// Browsers are slow to open a larger page.
const MOST_BYTES: usize = 64 << 20;

pub fn write(args: &PlayArgs, path: &Path) -> Result<Status, Failure> {
    let format = path.extension().is_none().then_some(Format::Html);
    let destination = OutputArgs { format, json: false, output: Some(path.into()) };
    destination.format(&[Format::Html]).map_err(|_| usage("a game is an HTML page", "write `-o game.html`"))?;
    let meter = Meter::new();
    let limits = meter.limits(&args.limits);
    let mut spec = args.spec.open()?;
    let mut output = Output::open(&destination, spec.document().files())?;
    if args.spec.ask {
        spec = ask::interview(&spec, false, &limits)?;
    }
    let specs = if args.spec.ask || spec.case_name().is_some() { vec![spec] } else { variants::puzzles(&spec)? };
    let levels = levels(&specs, args.hints, &limits, &meter);
    meter.clear();
    game::write(&mut output.writer, &levels?, args.hints)?;
    output.finish()?;
    Ok(Status::Success)
}

impl batch::Outcome for Page {
    fn bytes(&self) -> usize {
        Page::bytes(self)
    }
}

/// All of the levels, or the first failure.
fn levels(specs: &[Spec], hints: bool, limits: &Limits, meter: &Meter) -> Result<Vec<Page>, Failure> {
    let (mut pages, mut bytes, mut failure) = (Vec::new(), 0, None);
    let _interrupt = interrupt::defer();
    let work = |spec: &Spec, limits: &Limits| level(spec, hints, limits);
    let finished = batch::run(specs, limits, work, |ready, _| {
        for (_, page) in ready {
            bytes += batch::Outcome::bytes(&page);
            match page {
                Ok(page) if bytes <= MOST_BYTES => pages.push(page),
                Ok(_) => failure = Some(too_large(pages.len())),
                Err(halt) => failure = Some(halt.into()),
            }
            if failure.is_some() {
                return Err(io::ErrorKind::Interrupted.into());
            }
        }
        meter.batch(pages.len(), specs.len());
        Ok(())
    });
    match failure {
        Some(failure) => Err(failure),
        None if interrupt::raised() => Err(Halt::Stopped(Limit::Cancelled).into()),
        None => Ok(finished.map(|()| pages)?),
    }
}

fn level(spec: &Spec, hints: bool, limits: &Limits) -> Result<Page, Halt> {
    let (puzzle, _) = compile(spec, None, limits)?;
    let thinking = Limits { time: limits.time.or(Some(THINKING_TIME)), ..limits.clone() };
    let result = puzzle.model().goal.is_some().then(|| puzzle.solve(SolveOptions::default(), &thinking).result);
    let (model, heading) = (puzzle.model(), &heading(spec, &puzzle));
    let level = Level { model, heading, case: spec.case_name(), result: result.as_ref(), hints };
    level.page(&Budget::new(limits)).map_err(Halt::Stopped)
}

fn too_large(levels: usize) -> Failure {
    let help = match levels {
        0 => "let the moves loop over less, or play it in the terminal".into(),
        _ => format!("the first {levels} cases fit; split the file, or pick one with `--case`"),
    };
    usage(format!("this page would be larger than the limit of {} MiB", MOST_BYTES >> 20), help).into()
}
