//! Answers as JSON, one object to a line. Scripts rely on these fields: add to them, and change none.

mod course;
mod position;

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use toml::Table;

use super::proof::Certificate;
use super::text::table::Section;
use super::text::verdict;
use crate::diagnostic::Diagnostic;
use crate::model::{Cost, Model, Solution};
use crate::plan::{Answer, Count, EstimateTest, Exploration, Stats, Stopped, TraceStep, Verdict};
use crate::runtime::Limit;
use course::{Estimate, Lists};
use position::{Keys, Moves, Shown, Verbatim};

/// Which variant of a file a line is about.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Variant {
    /// Only where a command is given several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// Only where `--search` names several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<&'static str>,
    /// The values of an `--each` row.
    #[serde(skip_serializing_if = "Table::is_empty")]
    pub set: Table,
    /// Each `--set`, and each answer to `--ask`, as `KEY=VALUE`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overlays: Vec<String>,
    /// Its warnings, or what makes it invalid.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    body: Body<'a>,
    #[serde(flatten)]
    variant: &'a Variant,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<Lists<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Work>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum Body<'a> {
    Solved {
        moves: usize,
        cost: Cost,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<i64>,
        best: bool,
        start: Shown<'a>,
        steps: Moves<'a>,
    },
    Unsolvable {
        reason: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        proof: Option<Certificate<'a>>,
    },
    Stopped {
        reason: String,
        limit: &'static str,
        none_within: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        positions_at_least: Option<u64>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        by_depth: &'a [u64],
        #[serde(skip_serializing_if = "Option::is_none")]
        solution: Option<Box<Body<'a>>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        at_least: Option<Cost>,
    },
    Counted {
        moves: Option<u64>,
        cost: Option<Cost>,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<i64>,
        solutions: String,
        all: Option<String>,
    },
    Explored {
        positions: u64,
        depth: u64,
        by_depth: &'a [u64],
        goals: u64,
        dead_ends: u64,
        farthest: Shown<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        winning: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        lost: Option<u64>,
        /// Left out unless asked for; `null` if no goal can be reached.
        #[serde(skip_serializing_if = "Option::is_none")]
        hardest: Option<Option<Hardest<'a>>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        symmetries: Option<Large>,
        #[serde(skip_serializing_if = "Option::is_none")]
        estimate: Option<Box<Estimate<'a>>>,
    },
    Invalid,
    Shown {
        name: Option<&'a str>,
        about: Option<&'a str>,
        source: Option<&'a str>,
        cells: Vec<&'a str>,
        start: Shown<'a>,
        /// The moves.
        rules: Table,
        /// The spec's `[rules]`.
        #[serde(skip_serializing_if = "Table::is_empty")]
        called_rules: Table,
        forbid: Table,
        instances: usize,
        #[serde(skip_serializing_if = "Table::is_empty")]
        table: Table,
    },
}

#[derive(Serialize)]
struct Hardest<'a> {
    moves: u64,
    position: Shown<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<toml::Value>,
}

/// A line's `stats`.
#[derive(Serialize)]
pub struct Work {
    #[serde(skip_serializing_if = "Option::is_none")]
    search: Option<&'static str>,
    expanded: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    largest_open: Option<u64>,
    pub seconds: f64,
}

impl Work {
    /// Of any number of searches together.
    pub fn new(expanded: u64, elapsed: Duration) -> Self {
        Self { search: None, expanded, largest_open: None, seconds: elapsed.as_micros() as f64 / 1e6 }
    }
}

/// Writes one object and ends the line.
pub fn line(out: &mut impl Write, object: &impl Serialize) -> io::Result<()> {
    object.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Verbatim))?;
    out.write_all(b"\n")
}

/// The line for a bad spec or bad usage.
pub fn invalid(out: &mut impl Write, variant: &Variant) -> io::Result<()> {
    line(out, &Line { body: Body::Invalid, variant, trace: None, stats: None })
}

/// The line for a spec that a limit kept from being compiled.
pub fn compiling_stopped(out: &mut impl Write, limit: Limit, variant: &Variant) -> io::Result<()> {
    let (reason, limit) = (verdict::compiling_stopped(limit), limit_name(limit));
    let body = Body::Stopped {
        reason,
        limit,
        none_within: None,
        positions_at_least: None,
        by_depth: &[],
        solution: None,
        at_least: None,
    };
    line(out, &Line { body, variant, trace: None, stats: None })
}

/// Writes the answers about one puzzle.
pub struct Json<'a> {
    model: &'a Model,
    keys: Keys<'a>,
    variant: &'a Variant,
}

impl<'a> Json<'a> {
    pub fn new(model: &'a Model, variant: &'a Variant) -> Self {
        Self { model, keys: Keys::new(model), variant }
    }

    pub fn model(&self) -> &'a Model {
        self.model
    }

    pub fn verdict(
        &self,
        out: &mut impl Write,
        answer: &Answer<Verdict>,
        trace: Option<&[TraceStep]>,
    ) -> io::Result<()> {
        let mut whole = self.answer(answer, |verdict| match verdict {
            Verdict::Solved { solution, best } => self.solved(solution, *best),
            Verdict::Unsolvable(reason) => Body::Unsolvable {
                reason: verdict::reason(self.model, reason),
                proof: Certificate::of(self.model, reason),
            },
        });
        whole.trace = trace.map(|steps| steps.iter().map(|step| Lists::of(step, &self.keys)).collect());
        line(out, &whole)
    }

    /// One of many solutions. It has no `stats`, since the search is still running.
    pub fn solution(&self, out: &mut impl Write, solution: &Solution, best: bool) -> io::Result<()> {
        line(out, &self.whole(self.solved(solution, best), None))
    }

    pub fn count(&self, out: &mut impl Write, answer: &Answer<Count>) -> io::Result<()> {
        let body = |count: &Count| Body::Counted {
            moves: count.best.map(|(moves, _)| moves),
            cost: count.best.map(|(_, cost)| cost),
            score: count.score,
            solutions: count.solutions.to_string(),
            all: count.all.as_ref().map(ToString::to_string),
        };
        line(out, &self.answer(answer, body))
    }

    /// `map` draws the hardest position.
    pub fn exploration(
        &self,
        out: &mut impl Write,
        answer: &Answer<Exploration>,
        hardest: bool,
        map: Option<toml::Value>,
        estimate: Option<&EstimateTest>,
    ) -> io::Result<()> {
        let whole = self.answer(answer, |space| Body::Explored {
            positions: space.positions(),
            depth: space.depth(),
            by_depth: &space.by_depth,
            goals: space.goals,
            dead_ends: space.dead_ends,
            farthest: self.keys.position(&space.farthest),
            winning: space.winning,
            lost: space.lost(),
            hardest: hardest.then(|| {
                let (position, moves) = space.hardest.as_ref()?;
                Some(Hardest { moves: *moves, position: self.keys.position(position), map })
            }),
            symmetries: space
                .symmetries
                .as_ref()
                .map(|order| order.try_into().map_or_else(|_| Large::Digits(order.to_string()), Large::Number)),
            estimate: estimate.map(|test| Estimate::of(test, &self.keys).into()),
        });
        line(out, &whole)
    }

    pub fn puzzle(&self, out: &mut impl Write, table: &[Section]) -> io::Result<()> {
        let model = self.model;
        let body = Body::Shown {
            name: model.name.as_deref(),
            about: model.about.as_deref(),
            source: model.source.as_deref(),
            cells: model.cells.iter().map(|cell| &*cell.name).collect(),
            start: self.keys.position(&model.start),
            rules: model.moves.iter().map(|rule| (rule.name.clone(), rule.text.as_str().into())).collect(),
            called_rules: model.rules.iter().map(|rule| (rule.name.clone(), rule.text.as_str().into())).collect(),
            forbid: model.forbids.iter().map(|forbid| (forbid.name.clone(), forbid.text.as_str().into())).collect(),
            instances: model.instances.len(),
            table: table.iter().map(|section| (section.title.clone(), section.lines.clone().into())).collect(),
        };
        line(out, &self.whole(body, None))
    }

    fn solved<'b>(&'b self, solution: &'b Solution, best: bool) -> Body<'b> {
        Body::Solved {
            moves: solution.moves(),
            cost: solution.cost(),
            score: solution.score(),
            best,
            start: self.keys.position(solution.start()),
            steps: self.keys.moves(solution),
        }
    }

    fn stopped<'b>(&'b self, stop: &'b Stopped) -> Body<'b> {
        Body::Stopped {
            reason: verdict::stop_reason(stop),
            limit: limit_name(stop.limit),
            none_within: stop.none_within,
            positions_at_least: stop.positions,
            by_depth: &stop.by_depth,
            solution: stop.solution.as_ref().map(|solution| Box::new(self.solved(solution, false))),
            at_least: stop.solution.as_ref().map(|_| stop.at_least),
        }
    }

    fn answer<'b, T>(&'b self, answer: &'b Answer<T>, body: impl FnOnce(&'b T) -> Body<'b>) -> Line<'b> {
        self.whole(answer.result.as_ref().map_or_else(|stop| self.stopped(stop), body), Some(&answer.stats))
    }

    fn whole<'b>(&'b self, body: Body<'b>, stats: Option<&Stats>) -> Line<'b> {
        let work = |stats: &Stats| Work {
            search: Some(stats.search),
            largest_open: stats.largest_open,
            ..Work::new(stats.expanded, stats.elapsed)
        };
        Line { body, variant: self.variant, trace: None, stats: stats.map(work) }
    }
}

fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "time",
        Limit::Memory => "memory",
        Limit::Nodes => "nodes",
        Limit::Moves => "moves",
        Limit::Cascade => "cascade",
        Limit::Cancelled => "cancelled",
    }
}

/// A number where it fits in 64 bits, and otherwise a string of digits.
#[derive(Serialize)]
#[serde(untagged)]
enum Large {
    Number(u64),
    Digits(String),
}
