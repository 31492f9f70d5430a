//! Says whether each of a puzzle's written solutions is one, and whether it can be beaten.

use std::cell::OnceCell;

use super::script::Script;
use crate::cli::status::Status;
use crate::cli::work::allowance::Allowance;
use crate::diagnostic::Source;
use crate::model::Model;
use crate::notation::{Fault, Line, Notation, Played, Purpose};
use crate::report::text::verdict::{merit, stop_remark};
use crate::runtime::Budget;
use crate::{Code, Cost, Diagnostic, Limit, Puzzle, SolveOptions, Verdict};

#[derive(Default)]
pub struct Judged {
    pub status: Status,
    /// Only if the moves lead to a goal.
    pub merit: Option<Merit>,
    /// Only with `--best`, and only if that was settled.
    pub best: Option<bool>,
    pub fault: Option<Diagnostic>,
    pub starved: bool,
}

/// How good a solution is.
#[derive(Clone, Copy)]
pub struct Merit {
    pub moves: u64,
    pub cost: Cost,
    pub score: Option<i64>,
}

impl Merit {
    pub fn words(self) -> String {
        merit(self.moves, self.cost, self.score)
    }

    /// The less, the better.
    fn rank(self, model: &Model) -> impl Ord {
        (model.objective().zip(self.score).map(|(objective, score)| objective.loss(score)), self.cost, self.moves)
    }
}

impl Judged {
    pub fn faulty(status: Status, fault: Diagnostic) -> Self {
        Self { status, fault: Some(fault), ..Self::default() }
    }
}

/// A best solution's merit; or why it is not known, and the limit to blame.
type Best = Result<Merit, (String, Option<Limit>)>;

pub struct Judge<'a> {
    puzzle: &'a Puzzle,
    notation: Notation<'a>,
    allowance: Allowance<'a>,
    /// Only with `--best`.
    best: Option<OnceCell<Best>>,
}

impl<'a> Judge<'a> {
    pub fn new(puzzle: &'a Puzzle, allowance: Allowance<'a>, needs_best: bool) -> Self {
        Self { puzzle, notation: Notation::new(puzzle.model()), allowance, best: needs_best.then(OnceCell::new) }
    }

    /// One outcome; or one for each line, where the first is a whole solution by itself and more follow.
    pub fn script(&self, source: &Source, script: &Script) -> Vec<Judged> {
        let whole = self.play(&script.lines);
        let is_one_to_a_line = whole.is_err() && script.lines.len() > 1 && self.play(&script.lines[..1]).is_ok();
        if is_one_to_a_line {
            script.lines.chunks(1).map(|line| self.judge(source, self.play(line))).collect()
        } else {
            vec![self.judge(source, whole)]
        }
    }

    fn play(&self, lines: &[Line]) -> Result<Played, Fault> {
        let budget = Budget::new(&self.allowance.left());
        self.notation.play(lines, Purpose::Solution, &mut |_, _| budget.poll().is_ok())
    }

    fn judge(&self, source: &Source, played: Result<Played, Fault>) -> Judged {
        let model = self.puzzle.model();
        let merit = match played {
            Ok(Played { position, moves, cost }) => Merit { moves, cost, score: model.score(&position) },
            Err(Fault { code, message, help, bytes, label }) => {
                let fault = Diagnostic::error(code, message).with_help(help);
                let fault = if bytes.is_empty() { fault } else { fault.with_label(source.at(bytes), label) };
                return Judged::faulty(if code == Code::Stopped { Status::Stopped } else { Status::Failed }, fault);
            }
        };
        let judged = match self.best.as_ref().map(|best| best.get_or_init(|| self.find_best())) {
            None => Judged::default(),
            Some(Ok(best)) if merit.rank(model) <= best.rank(model) => Judged { best: Some(true), ..Judged::default() },
            Some(Ok(best)) => {
                let message = format!("this solution has {}, but there is one of {}", merit.words(), best.words());
                Judged {
                    best: Some(false),
                    ..Judged::faulty(Status::Failed, Diagnostic::error(Code::BadSolution, message))
                }
            }
            Some(Err((why, limit))) => {
                let message = format!("the solution is valid, but the search for a better one was {why}");
                let stopped = Judged::faulty(Status::Stopped, Diagnostic::error(Code::Stopped, message));
                Judged { starved: *limit == Some(Limit::Memory), ..stopped }
            }
        };
        Judged { merit: Some(merit), ..judged }
    }

    fn find_best(&self) -> Best {
        match self.puzzle.solve(SolveOptions::default(), &self.allowance.left()).result {
            Ok(Verdict::Solved { solution, best: true }) => {
                Ok(Merit { moves: solution.moves() as u64, cost: solution.cost(), score: solution.score() })
            }
            Ok(_) => Err(("not able to prove a solution best".into(), None)),
            Err(stop) => Err((stop_remark(&stop), Some(stop.limit))),
        }
    }
}
