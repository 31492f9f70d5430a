//! Puts one question to a session's puzzles: in full if there is one, and as a table if there are many.

use std::io::{self, Write};

use super::table::{Listing, Row, Worded, tabulate};
use super::{Session, Turn};
use crate::cli::args::Format;
use crate::cli::failure::{Failure, unless_closed};
use crate::cli::input::compile;
use crate::cli::input::variants::{self, Run};
use crate::cli::status::Status;
use crate::cli::work::allowance::Allowance;
use crate::ground::{self, Halt};
use crate::model::Model;
use crate::report::json::Json;
use crate::report::text::verdict::{self, Wording};
use crate::{Answer, Limit, Limits, Puzzle, Spec, Stopped};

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

fn is_starved<T>(answer: &Answer<T>) -> bool {
    answer.result.as_ref().is_err_and(|stop| stop.limit == Limit::Memory)
}

pub fn answer(session: Session, question: &impl Question) -> Result<Status, Failure> {
    if session.format == Format::Csv || session.many && session.format != Format::Moves {
        let (format, needs_goal) = (session.format, session.needs_goal);
        let columns = columns(question, &session.runs);
        return tabulate(session, &columns, &|run, limits| word(question, run, limits, format, needs_goal));
    }
    session.in_turn(&|turn| {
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

/// One row of the table.
pub fn word<Q: Question>(
    question: &Q,
    run: &Run,
    limits: &Limits,
    format: Format,
    needs_goal: Option<&str>,
) -> Result<Worded, Halt> {
    let allowance = Allowance::start(limits);
    let spec = run.spec()?;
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
