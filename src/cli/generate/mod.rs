//! `solve generate`: new levels that meet a condition, as cases that paste into the file.
//!
//! The [`dealer`] makes deals. If they are few, or can be reached from the goals, they are [`list`]ed; and otherwise
//! [`climb`]s look for them. Either way the [`judge`] rates each, and the [`harvest`] keeps those that are new.

mod climb;
mod dealer;
mod harvest;
mod judge;
mod list;
mod report;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use fastrand::Rng;
use itertools::Itertools;

use super::allowance::Allowance;
use super::args::{Format, GenerateArgs};
use super::failure::{Failure, complain, unless_closed, usage};
use super::output::Output;
use super::progress::Meter;
use super::rate::Formula;
use super::session::compile;
use super::status::Status;
use super::twins::Twins;
use super::{ask, interrupt, paste, variants};
use crate::diagnostic::counted;
use crate::ground::{self, Grounded, MapWriter};
use crate::report::text::figures::time;
use crate::report::text::verdict;
use crate::runtime::Budget;
use crate::{Code, Diagnostic, Limits, Spec};
use dealer::Dealer;
use harvest::Harvest;
use judge::{Judge, Trial, Wish};
use list::List;

const TIME: Duration = Duration::from_secs(60);
/// For each search of one level. It is no time, so that every run passes over the same levels.
const NODES: u64 = 1_000_000;
const LEVELS: usize = 10;
const TRIES: usize = 4000;
const TRIES_A_LEVEL: usize = 400;

pub fn run(args: &GenerateArgs) -> Result<Status, Failure> {
    let format = args.output.format(&[Format::Text, Format::Json, Format::Csv])?;
    let wish = Wish {
        condition: args.condition.as_deref().map(Formula::condition).transpose()?,
        best: args.best.as_deref().map(Formula::score).transpose()?,
        shows_all: format != Format::Text,
    };
    let (began, meter) = (Instant::now(), Meter::new());
    let whole_run = Limits { time: args.limits.time_limit.or(Some(TIME)), nodes: None, ..args.limits.limits(&meter) };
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
    let ending = search(args, &judge, &mut harvest, &each_search);
    drop(deferred);
    meter.clear();

    let taken = given.cases().map(String::from).collect();
    if format == Format::Csv && args.shard.is_first() {
        unless_closed(report::csv_heads(&mut output.writer))?;
    }
    unless_closed(report::levels(&mut output.writer, format, &harvest.levels, wish, taken))?;
    let status = if ending.found > 0 {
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

/// How the search ended.
struct Ending {
    /// How many levels it found, with those of the other shards that it knows of.
    found: usize,
    /// Whether they are fewer than were asked for.
    is_short: bool,
    /// How many deals there are, if none has been passed over that could be printed or be better.
    deals: Option<usize>,
    /// The same, but for those whose search reached a limit.
    has_seen_all: bool,
}

fn search(args: &GenerateArgs, judge: &Judge, harvest: &mut Harvest, limits: &Limits) -> Ending {
    let ranks = judge.wish.best.is_some();
    let limit = args.limit.map_or(if ranks { 1 } else { LEVELS }, Into::into);
    let tries = args.tries.map_or(TRIES.saturating_add(limit.saturating_mul(TRIES_A_LEVEL)), Into::into);
    let rng = |job: usize| Rng::with_seed(Rng::with_seed(args.seed).u64(..) ^ job as u64);
    let keep_best = |harvest: &mut Harvest| {
        harvest.levels.sort_by(|a, b| b.merit.score.total_cmp(&a.merit.score));
        harvest.levels.truncate(limit);
    };

    // Every shard goes through the same list, and prints its share of the levels.
    let (left, mut deals, mut has_seen_all) = (judge.allowance.left(), None, false);
    // A search of all the deals gives nothing until it ends, so it must leave time for a sample.
    let budget = Budget::new(&Limits { time: left.time.map(|time| time / 2), ..left });
    if let Ok(Some(list)) = List::of(judge, tries, &mut rng(0), &budget) {
        let trial = |place: usize, limits: &Limits| {
            let mut trial = Trial::default();
            trial.level = judge.level(list.deal(judge, place), limits, &mut trial);
            trial
        };
        let (hopeful, misses) = list.order.split_at(list.hopeful);
        let wanted = if list.is_ranked { limit } else { usize::MAX };
        let is_done = harvest.gather(hopeful, wanted, tries, &trial) || harvest.levels.len() >= wanted;
        has_seen_all = is_done && list.whole.is_some();
        deals = list.whole.filter(|_| is_done && harvest.doubts == 0);
        if harvest.levels.is_empty() && harvest.nearest_miss.is_none() {
            let budget = Budget::new(&judge.allowance.left());
            let in_time = misses.iter().take_while(|_| budget.poll().is_ok());
            let nearest = in_time.map(|&place| trial(place, limits)).find(|trial| trial.level.is_some());
            harvest.nearest_miss = nearest.and_then(|trial| trial.level);
        }
    }
    keep_best(harvest);
    let listed = harvest.levels.len();
    harvest.levels = args.shard.pick(std::mem::take(&mut harvest.levels));
    let elsewhere = listed - harvest.levels.len();

    // Each shard has climbs of its own.
    let mut wanted = limit - elsewhere;
    if !has_seen_all && (ranks || listed < limit) {
        wanted = if ranks { wanted } else { harvest.levels.len() + args.shard.share(limit - listed) };
        let climb = |job, limits: &Limits| climb::climb(judge, rng(job), args.shard, tries, limits);
        let (mut climbs, most_tries) = (args.shard.numbers(), harvest.tries.saturating_add(tries));
        let enough = if ranks { usize::MAX } else { wanted };
        while harvest.gather(&climbs.by_ref().take(TRIES).collect_vec(), enough, most_tries, &climb) {}
        keep_best(harvest);
    }
    let found = elsewhere + harvest.levels.len() + usize::from(wanted == 0);
    if let Some(nearest) = harvest.nearest_miss.as_mut().filter(|_| found == 0) {
        judge.complete(nearest, limits);
    }
    Ending { found, is_short: harvest.levels.len() < wanted, deals, has_seen_all }
}

impl Ending {
    /// What is worth knowing about levels that were found.
    fn remark(&self, harvest: &Harvest) -> String {
        match self.deals {
            Some(deals) if self.is_short => format!("; there is no other new one among all {}", counted(deals, "deal")),
            Some(deals) => format!(", from all {}", counted(deals, "deal")),
            None if self.is_short => format!("; {}", self.why(harvest)),
            None => ", from a sample of the deals".into(),
        }
    }

    fn explain_none(&self, harvest: &Harvest, wish: &Wish, format: Format, output: &mut Output) -> io::Result<Status> {
        let lack = match (harvest.repeats, &harvest.nearest_miss) {
            (1.., _) => "gives a new level: the file has those that would do",
            (_, Some(_)) => "meets the condition",
            (_, None) => "is an unsolved level with a solution",
        };
        let (status, name, reason) = match self.deals {
            Some(1) => (Status::Failed, "failed", "these can be dealt in only one way, which the start has".into()),
            Some(deals) => (Status::Failed, "failed", format!("none of the {} {lack}", counted(deals, "deal"))),
            None => (Status::Stopped, "stopped", format!("no deal so far {lack}; {}", self.why(harvest))),
        };
        if format == Format::Json {
            unless_closed(report::nothing(&mut output.writer, name, &reason, harvest.nearest_miss.as_ref()))?;
            return Ok(status);
        }
        output.abandon();
        let error = Diagnostic::error(Code::NoLevel, reason);
        complain(&[error.with_help("shuffle more, ask for less, or begin from another level")]);
        if let Some(nearest) = &harvest.nearest_miss {
            let columns = nearest.columns(wish.columns());
            let _ = writeln!(io::stderr(), "The nearest miss has {columns}:\n\n{}", nearest.drawing());
        }
        Ok(status)
    }

    /// Why some deals were passed over.
    fn why(&self, harvest: &Harvest) -> String {
        let (tries, doubts) = (counted(harvest.tries, "try"), counted(harvest.doubts, "deal"));
        let doubts = format!("{doubts} needed a higher `--node-limit` or `--memory-limit`");
        match harvest.stopped {
            Some(limit) => format!("the search was {} after {tries}", verdict::limit_remark(limit)),
            None if self.has_seen_all => doubts,
            None if harvest.doubts > 0 => format!("`--tries` ended the search after {tries}, and {doubts}"),
            None => format!("`--tries` ended the search after {tries}"),
        }
    }
}
