//! `solve generate`: new levels that meet a condition, as cases that paste into the file.
//!
//! The [`dealer`] makes deals. If they are few, or can be reached from the goals, they are [`list`]ed; and otherwise
//! [`climb`]s look for them. Either way the [`judge`] rates each, and the [`harvest`] keeps those that are new.

mod climb;
mod dealer;
mod ending;
mod harvest;
mod judge;
mod list;
mod report;
mod search;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::cli::args::{Format, GenerateArgs};
use crate::cli::commands::rate::Formula;
use crate::cli::failure::{Failure, unless_closed, usage};
use crate::cli::input::compile;
use crate::cli::input::{ask, variants};
use crate::cli::levels::paste;
use crate::cli::levels::twins::Twins;
use crate::cli::output::Output;
use crate::cli::output::progress::Meter;
use crate::cli::status::Status;
use crate::cli::work::allowance::Allowance;
use crate::cli::work::interrupt;
use crate::diagnostic::counted;
use crate::ground::{self, Grounded, MapWriter};
use crate::report::text::figures::time;
use crate::runtime::Budget;
use crate::{Limits, Spec};
use dealer::Dealer;
use harvest::Harvest;
use judge::{Judge, Wish};

const TIME: Duration = Duration::from_secs(60);
/// For each search of one level. It is no time, so that every run passes over the same levels.
const NODES: u64 = 1_000_000;

pub fn run(args: &GenerateArgs) -> Result<Status, Failure> {
    let format = args.output.format(&[Format::Text, Format::Json, Format::Csv])?;
    let wish = Wish {
        condition: args.condition.as_deref().map(Formula::condition).transpose()?,
        best: args.best.as_deref().map(Formula::score).transpose()?,
        shows_all: format != Format::Text,
    };
    let (began, meter) = (Instant::now(), Meter::new());
    let whole_run = Limits { time: args.limits.time_limit.or(Some(TIME)), nodes: None, ..meter.limits(&args.limits) };
    let each_search = Limits { nodes: args.limits.node_limit.or(Some(NODES)), progress: None, ..whole_run.clone() };
    let given = sample(args, &whole_run)?;
    let mut output = Output::open(&args.output, given.document().files())?;

    let (allowance, deferred) = (Allowance::start(&whole_run), interrupt::defer());
    let (spec, Grounded { model, opening, .. }, writer) = redrawn(&given, &whole_run)?;
    let names = args.shuffle.iter().map(|name| name.trim().into()).collect_vec();
    let dealer = &Dealer::new(&names, &model, &writer.is_space)?;
    let (is_settled, wish) = (model.start == opening.drawn, &wish);
    let judge =
        Judge { spec: &spec, model: &model, opening: &opening, writer: &writer, dealer, wish, is_settled, allowance };
    let mut harvest = Harvest::new(&judge, known_levels(args, &given, allowance), &each_search, &meter);
    let ending = search::search(args, &judge, &mut harvest, &each_search);
    drop(deferred);
    meter.clear();

    let taken = given.cases().map(String::from).collect();
    if format == Format::Csv && args.shard.is_first() {
        unless_closed(report::csv_heads(&mut output.writer))?;
    }
    unless_closed(report::levels(&mut output.writer, format, &harvest.levels, wish, taken))?;
    let status = if ending.has_found {
        let levels = counted(harvest.levels.len(), "level");
        let _ = writeln!(io::stderr(), "Generated {levels} in {}{}.", time(began.elapsed()), ending.remark(&harvest));
        if ending.is_short && ending.deals.is_none() { Status::Stopped } else { Status::Success }
    } else {
        ending.explain_none(&harvest, wish, format, &mut output)?
    };
    output.finish().map(|()| status)
}

/// The level whose pieces are dealt.
fn sample(args: &GenerateArgs, limits: &Limits) -> Result<Spec, Failure> {
    let mut spec = args.spec.open()?;
    if let Ok(only) = spec.puzzles().exactly_one()
        && variants::is_many(&spec)
    {
        return Ok(only);
    }
    variants::require_one(&spec, "`generate`")?;
    if args.spec.ask {
        spec = ask::interview(&spec, false, limits)?;
    }
    Ok(spec)
}

/// The same level with its start as a map, which is how the new ones will have theirs.
fn redrawn(given: &Spec, limits: &Limits) -> Result<(Spec, Grounded, MapWriter), Failure> {
    compile(given, Some("`generate`"), limits)?;
    let Grounded { model, opening, .. } = given.ground(limits)?;
    let no_board = || {
        let help = "to vary numbers, rate each value: `solve rate FILE --each KEY=LIST --where CONDITION`";
        usage("`generate` deals pieces over a board, and this puzzle has none", help)
    };
    let writer = ground::map_writer(&given.merged()?, &model).ok_or_else(no_board)?;
    let start = if opening.keeps(&model, &model.start) { &model.start } else { &opening.drawn };
    let map = writer.map(&model, &paste::level(&model, start));
    let no_glyph = || usage("no map can draw this start", "add a glyph to `[legend]` for all that one cell holds");
    let spec = paste::redrawn(given, &model, &map.ok_or_else(no_glyph)?);
    let grounded = spec.ground(limits)?;
    Ok((spec, grounded, writer))
}

/// The levels that the file has, which are not new.
fn known_levels(args: &GenerateArgs, given: &Spec, allowance: Allowance) -> Twins {
    let (mut twins, budget) = (Twins::default(), Budget::new(&allowance.left()));
    let others = given.without(|_| true);
    // Those of `--levels` are no part of the file that the new ones are for, and may be a million.
    let others = others.puzzles().take_while(|_| args.spec.levels.is_none() && budget.poll().is_ok());
    for level in [given.clone()].into_iter().chain(others) {
        if let Some(fingerprint) = level.merged().ok().as_ref().and_then(ground::fingerprint_of) {
            twins.add(fingerprint, level);
        }
    }
    twins
}
