//! What `verify` prints about each solution.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::entries::{Entry, varied};
use super::judge::{Judged, Merit};
use super::script::Claim;
use crate::cli::args::Format;
use crate::cli::failure::complain;
use crate::cli::input::variants::Run;
use crate::cli::output::{Output, rows};
use crate::cli::status::Status;
use crate::diagnostic::plain;
use crate::report::json::{self, Variant};
use crate::{Cost, Spec};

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

pub fn csv_heads(out: &mut dyn Write) -> io::Result<()> {
    rows::csv(out, &["file", "case", "status", "moves", "cost", "score", "best", "remark"])
}

pub fn solution(output: &mut Output, format: Format, entry: &Entry, spec: &Spec, judged: Judged) -> io::Result<()> {
    let (Judged { status, merit, best, fault, .. }, Claim { overlays, row, .. }) = (judged, &entry.claim);
    let file = entry.file.as_deref().map(Into::into);
    let run = Run { file, row: row.clone(), ..Run::of(varied(spec, &entry.claim, row)) };
    let word = status.word("valid");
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
        return rows::csv(out, &[&names[..], &figures].concat());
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
    match (merit.map(Merit::words), best) {
        (None, _) if status == Status::Stopped => writeln!(out, "Stopped with no verdict."),
        (None, _) => writeln!(out, "Not a solution."),
        (Some(length), None) => writeln!(out, "A valid solution, of {length}."),
        (Some(length), Some(true)) => writeln!(out, "A valid solution, of {length}: the best possible."),
        (Some(length), Some(false)) => writeln!(out, "A solution, of {length}, that can be beaten."),
    }
}
