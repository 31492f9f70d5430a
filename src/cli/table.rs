//! Puts one question to a session's puzzles: in full if there is one, and as a table if there are many.

use std::io::{self, Write};
use std::time::Instant;

use super::allowance::Allowance;
use super::args::Format;
use super::failure::{Failure, unless_closed};
use super::rows::{Labels, Rows};
use super::session::{self, Findings, Session, Turn, compile};
use super::status::Status;
use super::variants::{self, Run};
use super::{batch, interrupt};
use crate::diagnostic::{counted, grouped};
use crate::ground::{self, Halt, Warnings};
use crate::model::Model;
use crate::report::json::Json;
use crate::report::text::figures::time;
use crate::report::text::verdict::{self, Wording};
use crate::{Answer, Limit, Limits, Puzzle, Spec, Stats, Stopped};

pub trait Question: Sync {
    type Found;

    fn put(&self, puzzle: &Puzzle, limits: &Limits) -> Answer<Self::Found>;

    fn status(_found: &Self::Found) -> Status {
        Status::Success
    }

    fn status_of(answer: &Answer<Self::Found>) -> Status {
        answer.result.as_ref().map_or(Status::Stopped, Self::status)
    }

    /// The `status` of its JSON.
    fn status_name(found: &Self::Found) -> &'static str;

    fn json(&self, json: &Json, spec: &Spec, out: &mut impl Write, answer: &Answer<Self::Found>) -> io::Result<()>;

    /// The answer as text or as a picture.
    fn present(&self, turn: &mut Turn, answer: &Answer<Self::Found>) -> io::Result<()>;

    fn wording(model: &Model, result: &Result<Self::Found, Stopped>) -> Wording;

    /// A last column called `score` is shown only where some puzzle has an objective.
    fn columns(&self) -> Vec<&'static str>;

    fn row(&self, found: &Self::Found) -> Row;

    /// Writes the answer in the turn's format.
    fn conclude(&self, turn: &mut Turn, answer: &Answer<Self::Found>) -> Result<Status, Failure> {
        turn.starved = is_starved(answer);
        unless_closed(match turn.format {
            Format::Json => self.json(&turn.json(), turn.spec(), turn.out(), answer),
            _ => self.present(turn, answer),
        })?;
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

fn is_starved<T>(answer: &Answer<T>) -> bool {
    answer.result.as_ref().is_err_and(|stop| stop.limit == Limit::Memory)
}

/// An answer worded by the thread that found it, so that its puzzle need not be kept.
pub struct Worded {
    pub status: Status,
    pub status_name: &'static str,
    /// Empty unless that is the format.
    pub json: Vec<u8>,
    pub row: Row,
    pub stats: Stats,
    pub starved: bool,
    pub warnings: Warnings,
    pub listing: Listing,
}

/// Where a row goes in its table.
pub enum Listing {
    InTurn,
    Hidden,
    /// After all the others are done, in the order of these numbers.
    Ranked(Vec<f64>),
}

impl batch::Outcome for Result<Worded, Halt> {
    fn starved(&self) -> bool {
        self.as_ref().map_or_else(session::is_starved, |worded| worded.starved)
    }

    fn bytes(&self) -> usize {
        self.as_ref().map_or(0, |worded| worded.json.len())
    }
}

pub fn answer(session: Session, question: &impl Question) -> Result<Status, Failure> {
    if session.format == Format::Csv || session.many && session.format != Format::Moves {
        let (format, needs_goal) = (session.format, session.needs_goal);
        let columns = columns(question, &session.runs);
        return tabulate(session, &columns, &|run, limits| word(question, run, limits, format, needs_goal));
    }
    session.in_turn(|turn| {
        let answer = turn.search(|turn, limits| question.put(turn.puzzle, limits));
        question.conclude(turn, &answer)
    })
}

pub fn columns(question: &impl Question, runs: &[Run]) -> Vec<&'static str> {
    let has_objective = |spec: &Spec| spec.merged().is_ok_and(|merged| ground::names_objective(&merged));
    let mut columns = question.columns();
    columns.pop_if(|last| *last == "score" && !variants::distinct(runs).any(has_objective));
    columns
}

type Work<'a> = &'a (dyn Fn(&Run, &Limits) -> Result<Worded, Halt> + Sync);

pub fn tabulate(mut session: Session, columns: &[&str], work: Work) -> Result<Status, Failure> {
    let Session { runs, shard, format, meter, output, limits, .. } = &mut session;
    let (labels, runs, format) = (Labels::of(runs), shard.pick(runs.iter()), *format);
    // The shards' files, laid end to end, make one table.
    let has_heads = format == Format::Text || format == Format::Csv && shard.is_first();
    let mut rows = Rows::new(format, has_heads.then(|| [labels.heads(), heads(format, columns)].concat()));
    let (mut findings, mut ranked, mut done, mut expanded) = (Findings::new(limits), Vec::new(), 0, 0);
    let report = |ready: Vec<(&&Run, Result<Worded, Halt>)>, _: &_| {
        let mut written = Ok(());
        done += ready.len();
        // Every outcome counts toward the exit status, even if the reader leaves before its row.
        for (run, worded) in ready {
            let row =
                (format != Format::Json).then(|| [labels.cells(run), cells(format, columns.len(), &worded)].concat());
            let (listing, json) = match worded {
                Ok(worded) => {
                    findings.note(run, worded.status);
                    findings.warn(run, Some(worded.warnings));
                    expanded += worded.stats.expanded;
                    (worded.listing, worded.json)
                }
                Err(halt) => {
                    written = written.and(findings.reject(output, format, run, halt));
                    (Listing::InTurn, Vec::new())
                }
            };
            match listing {
                Listing::InTurn => {
                    rows.extend(row);
                    written = written.and_then(|()| output.writer.write_all(&json));
                }
                Listing::Ranked(rank) => ranked.push((rank, row, json)),
                Listing::Hidden => {}
            }
        }
        written?;
        rows.stream(&mut output.writer, runs.iter().map(|run| labels.cells(run)))?;
        output.flush_beside(meter)?;
        meter.batch(done, runs.len());
        Ok(())
    };
    let (began, deferred) = (Instant::now(), interrupt::defer());
    let reported = batch::run(&runs, limits, |run, limits| work(run, limits), report);
    drop(deferred);
    meter.clear();
    ranked.sort_by(|(a, ..), (b, ..)| a.partial_cmp(b).expect("a rank is a number"));
    unless_closed(reported.and_then(|()| {
        for (_, row, json) in ranked {
            rows.extend(row);
            output.writer.write_all(&json)?;
        }
        rows.write(&mut output.writer)
    }))?;
    if format == Format::Text {
        let (runs, nodes) = (counted(done, "run"), counted(expanded, "node"));
        unless_closed(writeln!(output.writer, "\n{runs}; {nodes} expanded in {}", time(began.elapsed())))?;
    }
    session.close(findings)
}

/// The heads after the labels. CSV has the JSON's names.
fn heads(format: Format, columns: &[&str]) -> Vec<String> {
    if format == Format::Csv {
        [&["status"], columns, &["expanded", "seconds", "remark"]]
            .concat()
            .iter()
            .map(|head| head.replace(' ', "_"))
            .collect()
    } else {
        [columns, &["nodes", "seconds"]].concat().into_iter().map(String::from).collect()
    }
}

/// The cells after the labels.
fn cells(format: Format, columns: usize, worded: &Result<Worded, Halt>) -> Vec<String> {
    let (status, remark) = match worded {
        Ok(worded) => (worded.status_name, &*worded.row.remark),
        Err(Halt::Invalid(_)) => ("invalid", "invalid"),
        Err(Halt::Stopped(limit)) => ("stopped", verdict::limit_remark(*limit)),
    };
    let mut cells = worded.as_ref().map_or(Vec::new(), |worded| worded.row.figures.clone());
    cells.resize(columns, String::new());
    let work = |Worded { stats, .. }: &Worded| [grouped(stats.expanded), format!("{:.4}", stats.elapsed.as_secs_f64())];
    cells.extend(worded.as_ref().map(work).unwrap_or_default());
    if format == Format::Csv {
        cells.iter_mut().for_each(|figure| figure.retain(|character| character != ','));
        cells.insert(0, status.into());
    }
    if format == Format::Csv || !remark.is_empty() {
        cells.push(remark.into());
    }
    cells
}

pub fn word<Q: Question>(
    question: &Q,
    run: &Run,
    limits: &Limits,
    format: Format,
    needs_goal: Option<&str>,
) -> Result<Worded, Halt> {
    let allowance = Allowance::start(limits);
    let spec = run.spec.as_ref().map_err(Clone::clone)?;
    let (puzzle, warnings) = compile(spec, needs_goal, limits)?;
    let answer = question.put(&puzzle, &allowance.left());
    let mut json = Vec::new();
    if format == Format::Json {
        question
            .json(&Json::new(puzzle.model(), &run.variant()), spec, &mut json, &answer)
            .expect("memory takes any bytes");
    }
    let (status_name, row) = match &answer.result {
        Ok(found) => (Q::status_name(found), question.row(found)),
        Err(stop) => ("stopped", Row { remark: verdict::stop_remark(stop), ..Row::default() }),
    };
    let (status, starved) = (Q::status_of(&answer), is_starved(&answer));
    Ok(Worded { status, status_name, json, row, stats: answer.stats, starved, warnings, listing: Listing::InTurn })
}
