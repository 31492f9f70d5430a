//! `solve verify`: replays solutions, and says what is wrong with one that is not.

mod phrases;
mod replay;
mod script;

use std::io::{self, Write};

use serde::Serialize;

use super::allowance::Allowance;
use super::args::{Format, VerifyArgs};
use super::failure::{Failure, complain, usage};
use super::output::Output;
use super::progress::Meter;
use super::status::Status;
use super::variants::{self, Run, STDIN};
use super::{ask, interrupt, session};
use crate::diagnostic::Source;
use crate::report::json::{self, Variant};
use crate::report::text::verdict::{length, stop_remark};
use crate::report::words::plain;
use crate::{Code, Cost, Diagnostic, Limits, Puzzle, SolveOptions, Verdict};
use phrases::Phrases;
use replay::Replay;

/// Room for the JSON of several million moves.
const MOST_BYTES: usize = 1 << 30;

#[derive(Serialize)]
struct Judged {
    status: &'static str,
    /// Both are `null` unless the moves lead to a goal.
    moves: Option<u64>,
    cost: Option<Cost>,
    /// Only with `--best`, and only if that was settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<bool>,
    #[serde(flatten)]
    variant: Variant,
}

/// The moves and cost of a best solution, or why they are not known.
type Best = Result<(u64, Cost), Diagnostic>;

pub fn run(args: &VerifyArgs) -> Result<Status, Failure> {
    let format = args.output.format(&[Format::Text, Format::Json])?;
    if args.moves == *STDIN && (args.spec.path() == STDIN || args.spec.ask) {
        return Err(usage("standard input cannot hold the moves as well", "put the moves in a file").into());
    }
    let mut spec = args.spec.open()?;
    if args.spec.ask {
        spec = ask::interview(&spec, format == Format::Text, &args.limits.bounds())?;
    }
    let source = if args.moves == *STDIN {
        Source::read("<stdin>", io::stdin(), MOST_BYTES)
    } else {
        Source::open(&args.moves, MOST_BYTES)
    }?;
    let scripts = script::read(&source)?;
    let mut output = Output::open(&args.output, spec.document().files().chain([&*args.moves]))?;
    let meter = Meter::new();
    let limits = args.limits.limits(&meter);

    let mut status = Status::Success;
    if scripts.is_empty() {
        let error = Diagnostic::error(Code::BadSolution, format!("`{}` holds no solution", source.name()));
        let error = error.with_help("give it what `solve` writes to a file or a pipe; for a table, add `--json`");
        status = report(&mut output, format, "", judge(Err(error), None, Variant::default()))?;
    }
    for scripts in scripts.chunk_by(|a, b| a.case == b.case && a.row == b.row).take_while(|_| !interrupt::raised()) {
        let (case, row) = (scripts[0].case.as_deref().filter(|_| args.spec.case.is_none()), scripts[0].row.clone());
        let spec = case.map_or_else(|| Ok(spec.clone()), |case| spec.case(case))?.with(row.clone());
        variants::require_one(&spec, "`verify`")?;
        let allowance = Allowance::start(&limits);
        let (puzzle, _) = session::compile(&spec, Some("`verify`"), &limits)?;
        let (run, phrases, mut best) = (Run { file: None, spec: Ok(spec), row }, Phrases::new(puzzle.model()), None);
        for script in scripts {
            let played = Replay::new(puzzle.model(), &phrases, &source).run(script);
            let best = (args.best && played.is_ok())
                .then(|| &*best.get_or_insert_with(|| find_best(&puzzle, &allowance.left(), &meter)));
            status = status.max(report(&mut output, format, &run.label(), judge(played, best, run.variant()))?);
        }
    }
    output.finish()?;
    Ok(if interrupt::raised() { Status::Interrupted } else { status })
}

fn find_best(puzzle: &Puzzle, limits: &Limits, meter: &Meter) -> Best {
    let _interrupt = interrupt::defer();
    let result = puzzle.solve(SolveOptions::default(), limits).result;
    meter.clear();
    let why = match result {
        Ok(Verdict::Solved { solution, best: true }) => return Ok((solution.moves() as u64, solution.cost())),
        Ok(_) => "not able to prove a solution best".into(),
        Err(stop) => stop_remark(&stop),
    };
    Err(Diagnostic::error(Code::Stopped, format!("the solution is valid, but the search for a better one was {why}")))
}

fn judge(played: Result<(u64, Cost), Diagnostic>, best: Option<&Best>, variant: Variant) -> (Status, Judged) {
    let (moves, cost) = played.as_ref().ok().copied().unzip();
    let (status, best, fault) = match (played, best) {
        (Err(fault), _) => (Status::Failed, None, Some(fault)),
        (Ok(_), None) => (Status::Success, None, None),
        (Ok(_), Some(Err(stop))) => (Status::Stopped, None, Some(stop.clone())),
        (Ok(given), Some(Ok(best))) if (given.1, given.0) <= (best.1, best.0) => (Status::Success, Some(true), None),
        (Ok(given), Some(Ok(best))) => {
            let message = format!(
                "this solution has {}, but there is one of {}",
                length(given.0, given.1),
                length(best.0, best.1)
            );
            (Status::Failed, Some(false), Some(Diagnostic::error(Code::BadSolution, message)))
        }
    };
    let word = match status {
        Status::Success => "valid",
        Status::Stopped => "stopped",
        _ => "failed",
    };
    (
        status,
        Judged { status: word, moves, cost, best, variant: Variant { diagnostics: Vec::from_iter(fault), ..variant } },
    )
}

fn report(output: &mut Output, format: Format, label: &str, (status, judged): (Status, Judged)) -> io::Result<Status> {
    let out = &mut output.writer;
    if format == Format::Json {
        return json::line(out, &judged).map(|()| status);
    }
    if status != Status::Success {
        out.flush()?;
        complain(&judged.variant.diagnostics);
    }
    write!(out, "{}{}", plain(label), if label.is_empty() { "" } else { ": " })?;
    match (judged.moves.zip(judged.cost).map(|(moves, cost)| length(moves, cost)), judged.best) {
        (None, _) => writeln!(out, "Not a solution."),
        (Some(length), None) => writeln!(out, "A valid solution, of {length}."),
        (Some(length), Some(true)) => writeln!(out, "A valid solution, of {length}: the best possible."),
        (Some(length), Some(false)) => writeln!(out, "A solution, of {length}, that can be beaten."),
    }?;
    Ok(status)
}
