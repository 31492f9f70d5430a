//! `solve verify`: replays solutions, and says what is wrong with one that is not.

mod judge;
mod script;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use super::allowance::Allowance;
use super::args::{Format, VerifyArgs};
use super::failure::{Failure, compiling_stopped, complain, usage};
use super::output::Output;
use super::progress::Meter;
use super::status::Status;
use super::variants::{self, Run, STDIN};
use super::{ask, batch, interrupt, rows, session};
use crate::diagnostic::{Source, plain};
use crate::ground::Halt;
use crate::report::json::{self, Variant};
use crate::spec::Set;
use crate::{Code, Cost, Diagnostic, Limits, Spec};
use judge::{Judge, Judged};
use script::{Claim, Script};

/// Room for the JSON of several million moves.
const MOST_BYTES: usize = 1 << 30;

/// A solution, or a file that holds none.
struct Entry<'a> {
    /// Its file's name, where there are several.
    file: Option<String>,
    claim: Claim,
    script: Result<(&'a Source, Script<'a>), (Status, Diagnostic)>,
}

/// For each of some entries, the outcome of each solution in it.
impl batch::Outcome for Result<Vec<Vec<Judged>>, Halt> {
    fn starved(&self) -> bool {
        self.as_ref().map_or_else(session::is_starved, |judged| judged.iter().flatten().any(|judged| judged.starved))
    }
}

pub fn run(args: &VerifyArgs) -> Result<Status, Failure> {
    let format = args.output.format(&[Format::Text, Format::Json, Format::Csv])?;
    if args.moves.iter().any(|path| path == STDIN) && (args.spec.path() == STDIN || args.spec.ask) {
        return Err(usage("standard input cannot hold the moves as well", "put the moves in a file").into());
    }
    let meter = Meter::new();
    let limits = args.limits.limits(&meter);
    let mut spec = args.spec.open()?;
    if args.spec.ask {
        spec = ask::interview(&spec, format == Format::Text, &limits)?;
    }
    let several = args.moves.len() > 1 || args.moves[0].is_dir();
    let paths = files(&args.moves, &spec)?;
    let sources = paths.iter().map(|path| read(path)).collect_vec();
    let entries = args.shard.pick(entries(&paths, &sources, &spec, several)?);
    let mut output = Output::open(&args.output, spec.document().files().chain(paths.iter().map(PathBuf::as_path)))?;
    if format == Format::Csv && args.shard.is_first() {
        let heads = ["file", "case", "status", "moves", "cost", "score", "best", "remark"];
        rows::csv(&mut output.writer, &[heads.map(String::from).into()])?;
    }

    // Solutions of one variant share its compiling and its search for the best.
    let groups = entries.chunk_by(|a, b| a.claim == b.claim).collect_vec();
    let work = |group: &&[Entry], limits: &Limits| judge(group, &spec, args.best, limits);
    let (mut status, mut halted, mut done) = (Status::Success, None, 0);
    let deferred = interrupt::defer();
    let reported = batch::run(&groups, &limits, work, |ready, _| {
        let mut written = Ok(());
        for (group, outcome) in ready {
            let outcomes = match outcome {
                Ok(outcomes) => outcomes,
                // The spec is at fault, and not one solution's claim.
                Err(halt) if groups.len() == 1 => {
                    halted = Some(halt);
                    break;
                }
                Err(halt) => group.iter().map(|_| vec![halted_by(&halt)]).collect(),
            };
            for (entry, judged) in group.iter().zip(outcomes).flat_map(|(entry, all)| std::iter::repeat(entry).zip(all))
            {
                status = status.max(judged.status);
                written = written.and_then(|()| meter.aside(|| report(&mut output, format, entry, &spec, judged)));
            }
            done += 1;
        }
        written.and_then(|()| output.flush_beside(&meter))
    });
    drop(deferred);
    meter.clear();
    match (halted, reported) {
        (Some(halt), _) => Err(halt.into()),
        (_, Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        // With the reader gone the later solutions were not judged, which must not look like a pass.
        _ => output.finish().map(|()| status.max(if done < groups.len() { Status::Stopped } else { Status::Success })),
    }
}

/// The files named, and those in the folders named, but for hidden ones and the spec's own.
fn files(paths: &[PathBuf], spec: &Spec) -> Result<Vec<PathBuf>, Diagnostic> {
    let own = spec.document().files().flat_map(std::fs::canonicalize).collect_vec();
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let file =
                entry.map_err(|error| Diagnostic::error(Code::Io, format!("cannot search {error}")))?.into_path();
            if file.is_file() && !std::fs::canonicalize(&file).is_ok_and(|real| own.contains(&real)) {
                files.push(file);
            }
        }
    }
    if files.is_empty() {
        return Err(usage("found no file of moves", "a folder is searched for files that are not hidden"));
    }
    Ok(files)
}

fn read(path: &Path) -> Result<Source, Diagnostic> {
    let source =
        if path == STDIN { Source::read("<stdin>", io::stdin(), MOST_BYTES) } else { Source::open(path, MOST_BYTES) };
    source.map(script::cleaned)
}

fn entries<'a>(
    paths: &[PathBuf],
    sources: &'a [Result<Source, Diagnostic>],
    spec: &Spec,
    several: bool,
) -> Result<Vec<Entry<'a>>, Diagnostic> {
    let (cases, mut entries) = (spec.cases().collect(), Vec::new());
    for (path, source) in paths.iter().zip(sources) {
        let file = several.then(|| path.display().to_string());
        let fault = |status, error| Entry { file: file.clone(), claim: Claim::default(), script: Err((status, error)) };
        match source.as_ref().map_err(Clone::clone).and_then(|source| Ok((source, script::read(source, &cases)?))) {
            Err(error) if several => entries.push(fault(Status::Invalid, error)),
            Err(error) => return Err(error),
            Ok((source, scripts)) if scripts.is_empty() => {
                let error = Diagnostic::error(Code::BadSolution, format!("`{}` holds no solution", source.name()));
                let help = "give it what `solve` writes to a file or a pipe; for a table, add `--json`";
                entries.push(fault(Status::Failed, error.with_help(help)));
            }
            Ok((source, scripts)) => entries.extend(scripts.into_iter().map(|mut script| {
                let Claim { case, overlays, row } = std::mem::take(&mut script.claim);
                let case = case.filter(|_| spec.case_name().is_none());
                // One of many submissions must not pass by bringing easier rules with it.
                let claim = if several { Claim { case, ..Claim::default() } } else { Claim { case, overlays, row } };
                Entry { file: file.clone(), claim, script: Ok((source, script)) }
            })),
        }
    }
    Ok(entries)
}

/// The spec as a solution claims it. The command line's own `--set`s prevail over those that it brings.
fn varied(spec: &Spec, claim: &Claim, row: &[Set]) -> Result<Spec, Halt> {
    let base = spec.base().with(claim.overlays.iter().chain(spec.sets()).chain(row).cloned());
    Ok(claim.case.as_deref().or(spec.case_name()).map_or_else(|| Ok(base.clone()), |case| base.case(case))?)
}

fn judge(group: &[Entry], spec: &Spec, needs_best: bool, limits: &Limits) -> Result<Vec<Vec<Judged>>, Halt> {
    let faulty = |(status, fault): &(Status, Diagnostic)| vec![Judged::faulty(*status, fault.clone())];
    if let Some(all) = group.iter().map(|entry| entry.script.as_ref().err().map(faulty)).collect() {
        return Ok(all);
    }
    // The row's own run has settled whether its keys may be new.
    let marked = |set: &Set| {
        if set.key.contains('.') { format!("+{}", set.key.trim_start_matches('+')) } else { set.key.clone() }
    };
    let row = group[0].claim.row.iter().map(|set| Set { key: marked(set), ..set.clone() }).collect_vec();
    let spec = varied(spec, &group[0].claim, &row)?;
    variants::require_one(&spec, "`verify`")?;
    let allowance = Allowance::start(limits);
    let (puzzle, _) = session::compile(&spec, Some("`verify`"), limits)?;
    let judge = Judge::new(&puzzle, allowance, needs_best);
    let judged =
        |entry: &Entry| entry.script.as_ref().map_or_else(faulty, |(source, script)| judge.script(source, script));
    Ok(group.iter().map(judged).collect())
}

fn halted_by(halt: &Halt) -> Judged {
    match halt {
        Halt::Invalid(errors) => Judged::faulty(Status::Invalid, errors[0].clone()),
        Halt::Stopped(limit) => Judged::faulty(Status::Stopped, compiling_stopped(*limit)),
    }
}

#[derive(Serialize)]
struct Line {
    status: &'static str,
    /// Both are `null` unless the moves lead to a goal.
    moves: Option<u64>,
    cost: Option<Cost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<bool>,
    #[serde(flatten)]
    variant: Variant,
}

fn report(output: &mut Output, format: Format, entry: &Entry, spec: &Spec, judged: Judged) -> io::Result<()> {
    let (Judged { status, merit, best, fault, .. }, Claim { overlays, row, .. }) = (judged, &entry.claim);
    let run = Run {
        file: entry.file.as_deref().map(Into::into),
        spec: varied(spec, &entry.claim, row),
        row: row.clone(),
        search: None,
    };
    let word = match status {
        Status::Success => "valid",
        Status::Stopped => "stopped",
        Status::Invalid => "invalid",
        _ => "failed",
    };
    let (moves, cost) = merit.map(|merit| (merit.moves, merit.cost)).unzip();
    let (score, out) = (merit.and_then(|merit| merit.score), &mut output.writer);
    if format == Format::Json {
        let variant = Variant { diagnostics: Vec::from_iter(fault), ..run.variant() };
        return json::line(out, &Line { status: word, moves, cost, score, best, variant });
    }
    if format == Format::Csv {
        let names = [entry.file.as_deref(), run.case(), Some(word)].map(rows::field);
        let figures =
            [rows::field(moves), rows::field(cost), rows::field(score), rows::field(best), rows::field(fault)];
        return rows::csv(out, &[[&names[..], &figures].concat()]);
    }
    if let Some(fault) = fault {
        out.flush()?;
        complain(&[fault]);
    }
    // A change of the rules that the file brought with it must not go unseen.
    let brought = overlays.iter().filter(|set| spec.sets().iter().all(|given| given.key != set.key));
    let label = std::iter::once(run.label()).chain(brought.map(|set| format!("{}={}", set.key, set.value)));
    let label = label.filter(|part| !part.is_empty()).join(", ");
    write!(out, "{}{}", plain(&label), if label.is_empty() { "" } else { ": " })?;
    match (merit.map(judge::Merit::words), best) {
        (None, _) if status == Status::Stopped => writeln!(out, "Stopped with no verdict."),
        (None, _) => writeln!(out, "Not a solution."),
        (Some(length), None) => writeln!(out, "A valid solution, of {length}."),
        (Some(length), Some(true)) => writeln!(out, "A valid solution, of {length}: the best possible."),
        (Some(length), Some(false)) => writeln!(out, "A solution, of {length}, that can be beaten."),
    }
}
