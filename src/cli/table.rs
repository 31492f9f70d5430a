//! Puts one question to a session's puzzles: in full if there is one, and as a table if there are many.

use std::io::{self, Write};
use std::time::Instant;

use super::allowance::Allowance;
use super::args::Format;
use super::failure::Failure;
use super::session::{Findings, Session, Turn, compile};
use super::status::Status;
use super::variants::{Run, shown};
use super::{batch, interrupt};
use crate::diagnostic::{counted, grouped};
use crate::ground::{Halt, Warnings};
use crate::model::Model;
use crate::report::json::Json;
use crate::report::text::figures::{self, time};
use crate::report::text::verdict::{self, Wording};
use crate::{Answer, Limit, Limits, Puzzle, Stopped};

pub trait Question: Sync {
    type Found;

    fn put(&self, puzzle: &Puzzle, limits: &Limits) -> Answer<Self::Found>;

    fn status(_found: &Self::Found) -> Status {
        Status::Success
    }

    fn status_of(answer: &Answer<Self::Found>) -> Status {
        answer.result.as_ref().map_or(Status::Stopped, Self::status)
    }

    fn json(&self, json: &Json, out: &mut impl Write, answer: &Answer<Self::Found>) -> io::Result<()>;

    /// The answer as text or as a picture.
    fn present(&self, turn: &mut Turn, answer: &Answer<Self::Found>) -> io::Result<()>;

    fn wording(model: &Model, result: &Result<Self::Found, Stopped>) -> Wording;

    fn columns(&self) -> Vec<&'static str>;

    fn row(&self, found: &Self::Found) -> Row;

    /// Writes the answer in the turn's format.
    fn conclude(&self, turn: &mut Turn, answer: &Answer<Self::Found>) -> Result<Status, Failure> {
        match turn.format {
            Format::Json => self.json(&turn.json(), turn.out(), answer)?,
            _ => self.present(turn, answer)?,
        }
        if turn.output.is_file() {
            // Or else the user would have to open the file to learn how it went.
            let _ = writeln!(io::stderr(), "{}.", Self::wording(turn.puzzle.model(), &answer.result).headline);
        }
        Ok(Self::status_of(answer))
    }
}

/// An answer as a line of a table.
#[derive(Default)]
pub struct Row {
    /// One for each column, or fewer.
    pub figures: Vec<String>,
    pub remark: String,
}

/// An answer worded by the thread that found it, so that its puzzle need not be kept.
struct Worded {
    status: Status,
    json: Vec<u8>,
    row: Row,
    expanded: u64,
    seconds: f64,
    starved: bool,
    warnings: Warnings,
}

impl batch::Outcome for Result<Worded, Halt> {
    fn starved(&self) -> bool {
        matches!(self, Ok(Worded { starved: true, .. }) | Err(Halt::Stopped(Limit::Memory)))
    }
}

pub fn answer(session: Session, question: &impl Question) -> Result<Status, Failure> {
    if session.many {
        return tabulate(session, question);
    }
    session.in_turn(|turn| {
        let answer = turn.search(|turn, limits| question.put(turn.puzzle, limits));
        question.conclude(turn, &answer)
    })
}

fn tabulate<Q: Question>(mut session: Session, question: &Q) -> Result<Status, Failure> {
    let Session { runs, format, needs_goal, meter, output, limits, .. } = &mut session;
    let (format, needs_goal, columns) = (*format, *needs_goal, question.columns());
    let work = |run: &Run, limits: &Limits| {
        let allowance = Allowance::start(limits);
        let (puzzle, warnings) = compile(&run.spec, needs_goal, limits)?;
        Ok(word(question, run, &puzzle, &question.put(&puzzle, &allowance.left()), format, warnings))
    };

    let case = runs[0].spec.case_name().map(|_| "case");
    let heads = case.into_iter().chain(runs[0].row.iter().map(|set| &*set.key)).chain(columns.iter().copied());
    let mut lines = vec![heads.chain(["nodes", "seconds"]).map(String::from).collect()];
    let (mut findings, mut done, mut expanded) = (Findings::default(), 0, 0);
    let (began, deferred) = (Instant::now(), interrupt::defer());
    let reported = batch::run(runs, limits, work, |run, worded: Result<Worded, _>| {
        let mut line: Vec<String> = run.spec.case_name().map(String::from).into_iter().collect();
        line.extend(run.row.iter().map(|set| shown(set).into()));
        let width = line.len() + columns.len();
        match worded {
            Ok(worded) => {
                findings.note(run, worded.status);
                findings.warn(worded.warnings);
                if format == Format::Json {
                    meter.aside(|| output.writer.write_all(&worded.json).and_then(|()| output.flush_soon()))?;
                }
                expanded += worded.expanded;
                line.extend(worded.row.figures);
                line.resize(width, String::new());
                line.extend([grouped(worded.expanded), format!("{:.4}", worded.seconds), worded.row.remark]);
            }
            Err(halt) => {
                line.resize(width + 2, String::new());
                line.push(
                    if let Halt::Stopped(limit) = halt { verdict::limit_remark(limit) } else { "invalid" }.into(),
                );
                findings.reject(output, format, run, halt)?;
            }
        }
        lines.extend((format == Format::Text).then_some(line));
        done += 1;
        meter.batch(done, runs.len());
        Ok(())
    });
    drop(deferred);
    meter.clear();
    reported?;
    if format == Format::Text {
        figures::table(&mut output.writer, "", &lines)?;
        let (runs, nodes) = (counted(done, "run"), counted(expanded, "node"));
        writeln!(output.writer, "\n{runs}; {nodes} expanded in {}", time(began.elapsed()))?;
    }
    session.close(findings)
}

fn word<Q: Question>(
    question: &Q,
    run: &Run,
    puzzle: &Puzzle,
    answer: &Answer<Q::Found>,
    format: Format,
    warnings: Warnings,
) -> Worded {
    let mut json = Vec::new();
    if format == Format::Json {
        question.json(&Json::new(puzzle.model(), &run.variant()), &mut json, answer).expect("memory takes any bytes");
    }
    let (status, row) = match &answer.result {
        Ok(found) => (Q::status(found), question.row(found)),
        Err(stop) => (Status::Stopped, Row { remark: verdict::stop_remark(stop), ..Row::default() }),
    };
    let starved = answer.result.as_ref().is_err_and(|stop| stop.limit == Limit::Memory);
    Worded {
        status,
        json,
        row,
        expanded: answer.stats.expanded,
        seconds: answer.stats.elapsed.as_secs_f64(),
        starved,
        warnings,
    }
}
