//! `solve rate`: what a designer asks of each level, in one table.

mod figures;
mod formula;
mod spare;

use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::Serialize;

use crate::cli::args::{Format, RateArgs};
use crate::cli::failure::{Failure, usage};
use crate::cli::input::compile;
use crate::cli::input::variants::Run;
use crate::cli::session::table::{self, Listing, Row, Worded};
use crate::cli::session::{Request, Session};
use crate::cli::status::Status;
use crate::diagnostic::{grouped, suggest};
use crate::ground::Halt;
use crate::report::json::{self, Variant};
use crate::{Diagnostic, Limits, Stats};
pub use figures::{COLUMNS, Figures, Known, Stage};
pub use formula::Formula;

/// How long each figure of a level may take, unless `--time-limit` says otherwise.
const TIME_FOR_A_FIGURE: Duration = Duration::from_secs(10);

#[derive(Serialize)]
struct Line<'a> {
    status: &'static str,
    #[serde(flatten)]
    figures: &'a Figures,
    #[serde(flatten)]
    variant: Variant,
    stats: json::Work,
}

pub fn run(args: &RateArgs) -> Result<Status, Failure> {
    let condition = args.condition.as_deref().map(Formula::condition).transpose()?;
    let order: Vec<(usize, f64)> = args.sort.iter().map(|key| sort_key(key)).try_collect()?;
    let request = args.question.request(&[Format::Text, Format::Json, Format::Csv], Some("`rate`"));
    let mut session = Session::open(Request { every_case: true, ..request })?;
    session.limits.time.get_or_insert(TIME_FOR_A_FIGURE);
    let Session { format, needs_goal, .. } = session;

    let work = |run: &Run, limits: &Limits| -> Result<Worded, Halt> {
        let (spec, began) = (run.spec()?, Instant::now());
        let (puzzle, warnings) = compile(spec, needs_goal, limits)?;
        let figures = Figures::of(spec, &puzzle, limits);
        let (values, elapsed) = (figures.values(), began.elapsed());
        let mut json = Vec::new();
        if format == Format::Json {
            let stats = json::Work::new(figures.expanded, elapsed);
            let line = Line { status: "rated", figures: &figures, variant: run.variant(), stats };
            json::line(&mut json, &line).expect("memory takes any bytes");
        }
        // A row without the figure comes last, whichever way the others run.
        let rank = order.iter().map(|&(column, sign)| values[column].map_or(f64::INFINITY, |value| sign * value));
        let listing = match &condition {
            Some(condition) if !condition.holds(&values) => Listing::Hidden,
            _ if order.is_empty() => Listing::InTurn,
            _ => Listing::Ranked(rank.collect()),
        };
        Ok(Worded {
            status: Status::Success,
            status_name: "rated",
            json,
            row: row(&figures, format),
            stats: Stats { search: "rate", expanded: figures.expanded, largest_open: None, elapsed },
            starved: figures.starved,
            warnings,
            listing,
        })
    };
    table::tabulate(session, &COLUMNS, &work)
}

/// A column's place, and -1 if the greatest comes first.
fn sort_key(key: &str) -> Result<(usize, f64), Diagnostic> {
    let (name, sign) = key.trim().strip_prefix('-').map_or((key.trim(), 1.0), |name| (name, -1.0));
    let unknown = || usage(format!("`--sort`: there is no column `{name}`"), suggest(name, "columns", COLUMNS));
    Ok((figures::column(name).ok_or_else(unknown)?, sign))
}

pub fn row(figures: &Figures, format: Format) -> Row {
    fn count(figure: Option<impl ToString>) -> String {
        figure.map(grouped).unwrap_or_default()
    }
    let Figures { moves, cost, solutions, positions, lost, first_trap, spare, luck, out_of_reach, .. } = figures;
    let luck = luck.map(|luck| match format {
        // Three digits that count, however small it is.
        Format::Text if luck > 0.0 => format!("{luck:.*}", (2.0 - luck.log10().floor()) as usize),
        _ => luck.to_string(),
    });
    let mut cells = vec![count(*moves), count(*cost), count(solutions.as_ref())];
    cells.extend([positions, lost, first_trap, spare].map(|figure| count(*figure)));
    cells.push(luck.unwrap_or_default());
    let remarks = [
        (solutions.as_deref() == Some("0")).then(|| "no solution".into()),
        (!out_of_reach.is_empty()).then(|| format!("out of reach: {}", out_of_reach.join(", "))),
    ];
    Row { figures: cells, remark: remarks.into_iter().flatten().join("; ") }
}
