//! Each case's answer, shown beside its name.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Job;
use super::protocol::Position;
use crate::cli::work::allowance::Allowance;
use crate::report::text::verdict;
use crate::{SolveOptions, Spec};

const TIME_FOR_A_CASE: Duration = Duration::from_millis(500);
/// The cases that are not reached in this time show nothing.
const TIME_FOR_ALL: Duration = Duration::from_secs(3);

/// The hints for the lines that the editor asks about, or `None` if the job is cancelled.
pub fn hints(job: &Job) -> Option<Vec<Value>> {
    let Job { workspace, params, .. } = job;
    let Some(file) = workspace.text(params.uri()) else { return Some(Vec::new()) };
    // The levels of a level file are cases of whichever open spec takes them.
    let specs = std::iter::once(params.uri()).chain(workspace.uris()).filter_map(|uri| workspace.spec(uri)?.ok());
    let is_here = |puzzle: &Spec| puzzle.heading().file() == file.name();
    let spec = specs.take_while(|_| !job.is_cancelled()).find(|spec| spec.puzzles().any(|puzzle| is_here(&puzzle)));
    let (began, mut hints) = (Instant::now(), Vec::new());
    for puzzle in spec.iter().flat_map(Spec::puzzles).filter(is_here) {
        if job.is_cancelled() || began.elapsed() > TIME_FOR_ALL {
            break;
        }
        let line = puzzle.heading().start().line - 1;
        if (params.range.start.line..=params.range.end.line).contains(&line)
            && let Some(label) = answer(&puzzle, job)
        {
            let end = Position { line, character: usize::MAX }.byte(file);
            hints.push(json!({ "position": Position::of(file, end), "label": label, "paddingLeft": true }));
        }
    }
    (!job.is_cancelled()).then_some(hints)
}

fn answer(spec: &Spec, job: &Job) -> Option<String> {
    let limits = job.limits(TIME_FOR_A_CASE);
    let allowance = Allowance::start(&limits);
    let model = spec.ground(&limits).ok().filter(|grounded| grounded.model.goal.is_some())?.model;
    let puzzle = spec.puzzle(model);
    let result = puzzle.solve(SolveOptions::default(), &allowance.left()).result;
    Some(match &result {
        Ok(_) => verdict::verdict(puzzle.model(), &result).headline,
        Err(stop) => verdict::stop_reason(stop),
    })
}
