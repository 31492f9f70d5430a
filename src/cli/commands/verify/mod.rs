//! `solve verify`: replays solutions, and says what is wrong with one that is not.

mod entries;
mod judge;
mod report;
mod script;

use std::path::PathBuf;

use itertools::Itertools;

use crate::cli::args::{Format, VerifyArgs};
use crate::cli::failure::{Failure, explained, unless_closed, usage};
use crate::cli::input::open::STDIN;
use crate::cli::input::{ask, compile, variants};
use crate::cli::output::Output;
use crate::cli::output::progress::Meter;
use crate::cli::status::Status;
use crate::cli::work::allowance::Allowance;
use crate::cli::work::{batch, interrupt};
use crate::ground::Halt;
use crate::spec::Set;
use crate::{Diagnostic, Limits, Spec};
use entries::{Entry, varied};
use judge::{Judge, Judged};

/// For each of some entries, the outcome of each solution in it.
impl batch::Outcome for Vec<Vec<Judged>> {
    fn starved(&self) -> bool {
        self.iter().flatten().any(|judged| judged.starved)
    }
}

pub fn run(args: &VerifyArgs) -> Result<Status, Failure> {
    let format = args.output.format(&[Format::Text, Format::Json, Format::Csv])?;
    if args.moves.iter().any(|path| path == STDIN) && (args.spec.path() == STDIN || args.spec.ask) {
        return Err(usage("standard input cannot hold the moves as well", "put the moves in a file").into());
    }
    let meter = Meter::new();
    let limits = meter.limits(&args.limits);
    let mut spec = args.spec.open()?;
    if args.spec.ask {
        spec = ask::interview(&spec, format == Format::Text, &limits)?;
    }
    let several = args.moves.len() > 1 || args.moves[0].is_dir();
    let paths = entries::files(&args.moves, &spec)?;
    let sources = paths.iter().map(|path| entries::read(path)).collect_vec();
    let entries = args.shard.pick(entries::of(&paths, &sources, &spec, several)?);
    let mut output = Output::open(&args.output, spec.document().files().chain(paths.iter().map(PathBuf::as_path)))?;
    if format == Format::Csv && args.shard.is_first() {
        report::csv_heads(&mut output.writer)?;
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
            for (entry, solutions) in group.iter().zip(outcomes) {
                for judged in solutions {
                    status = status.max(judged.status);
                    written = written
                        .and_then(|()| meter.aside(|| report::solution(&mut output, format, entry, &spec, judged)));
                }
            }
            done += 1;
        }
        written.and_then(|()| output.flush_beside(&meter))
    });
    drop(deferred);
    meter.clear();
    if let Some(halt) = halted {
        return Err(halt.into());
    }
    unless_closed(reported)?;
    output.finish()?;
    Ok(status.of_part(done, groups.len()))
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
    let (puzzle, _) = compile(&spec, Some("`verify`"), limits)?;
    let judge = Judge::new(&puzzle, allowance, needs_best);
    let judged =
        |entry: &Entry| entry.script.as_ref().map_or_else(faulty, |(source, script)| judge.script(source, script));
    Ok(group.iter().map(judged).collect())
}

fn halted_by(halt: &Halt) -> Judged {
    let (status, diagnostics) = explained(halt);
    Judged::faulty(status, diagnostics[0].clone())
}
