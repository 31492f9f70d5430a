//! `solve count`.

use std::io::{self, Write};

use crate::cli::args::{Format, QuestionArgs};
use crate::cli::failure::Failure;
use crate::cli::session::question::{self, Question};
use crate::cli::session::table::Row;
use crate::cli::session::{Session, Turn};
use crate::cli::status::Status;
use crate::diagnostic::grouped;
use crate::model::Model;
use crate::report::json::Json;
use crate::report::text::verdict::{self, Wording};
use crate::{Answer, Count, Limits, Puzzle, Spec, Stopped};

pub fn run(args: &QuestionArgs) -> Result<Status, Failure> {
    question::answer(
        Session::open(args.request(&[Format::Text, Format::Json, Format::Csv], Some("`count`")))?,
        &Counting,
    )
}

struct Counting;

impl Question for Counting {
    type Found = Count;

    fn put(&self, puzzle: &Puzzle, limits: &Limits) -> Answer<Count> {
        puzzle.count(limits)
    }

    fn status_name(_: &Count) -> &'static str {
        "counted"
    }

    fn json(&self, json: &Json, _: &Spec, out: &mut impl Write, answer: &Answer<Count>) -> io::Result<()> {
        json.count(out, answer)
    }

    fn present(&self, turn: &mut Turn, answer: &Answer<Count>) -> io::Result<()> {
        turn.text().count(turn.out(), answer)
    }

    fn wording(model: &Model, result: &Result<Count, Stopped>) -> Wording {
        result.as_ref().map_or_else(verdict::stopped, |count| verdict::count(count, model.ordered))
    }

    fn columns(&self) -> Vec<&'static str> {
        vec!["solutions", "moves", "cost", "score"]
    }

    fn row(&self, count: &Count) -> Row {
        let mut figures = vec![grouped(&count.solutions)];
        figures.extend(count.best.iter().flat_map(|(moves, cost)| [grouped(moves), grouped(cost)]));
        figures.extend(count.score.map(|score| score.to_string()));
        Row { figures, remark: String::new() }
    }
}
