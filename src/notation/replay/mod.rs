//! Plays written moves on the plain interpreter, and points at the first thing wrong with them.

mod reading;

use std::ops::Range;

use itertools::Itertools;

use self::reading::Manner;
use super::names::Names;
use super::positions::{is_layout, may_begin, position_line, shown_by};
use super::{Fault, Line, NO_MOVES, Played, Purpose, refusal};
use crate::diagnostic::{Code, counted, grouped, listed};
use crate::model::{AtGoal, CellId, Cost, InstanceId, Metric, Model, Position, Refusal, Step};

pub struct Replay<'a, 'p> {
    model: &'a Model,
    names: &'p Names<'a>,
    purpose: Purpose,
    go_on: &'p mut dyn FnMut(u64, &Position) -> bool,
    position: Position,
    /// Under the `piece` metric, where the piece that stepped last stands.
    landed: Option<CellId>,
    /// Whether two instances can lead to one position at different costs.
    costs_vary: bool,
    steps: u64,
    moves: u64,
    cost: Cost,
    /// How the last step was read.
    last: Manner,
}

/// Some text that a fault may be pointed at.
struct Quote<'t> {
    text: &'t str,
    bytes: Range<usize>,
}

impl<'a, 'p> Replay<'a, 'p> {
    pub fn new(
        model: &'a Model,
        names: &'p Names<'a>,
        purpose: Purpose,
        go_on: &'p mut dyn FnMut(u64, &Position) -> bool,
    ) -> Self {
        let costs_vary = !model.instances.iter().map(|instance| &instance.cost).all_equal();
        let (position, last) = (model.start.clone(), Manner::default());
        Self { model, names, purpose, go_on, position, landed: None, costs_vary, steps: 0, moves: 0, cost: 0, last }
    }

    /// Reads the lines as moves.
    pub fn moves(mut self, lines: &[Line]) -> Result<Played, Fault> {
        for line in lines.iter().filter(|line| line.text != NO_MOVES) {
            match self.names.whole_line(&line.text) {
                Some(instances) => self.play(instances, &Quote { text: &line.text, bytes: line.bytes.clone() })?,
                None => self.line(line)?,
            }
        }
        self.finish(lines)
    }

    /// Reads the lines as the positions that the moves lead to. `None` if they do not even begin like that.
    pub fn positions(mut self, lines: &[Line]) -> Option<Result<Played, Fault>> {
        let text = lines.iter().map(|line| &line.text).join("\n");
        if !may_begin(self.model, &text) {
            return None;
        }
        // Whether the text up to here must be positions. One number could be a position by chance.
        let is_evident = |at: usize| at > 0 && self.model.cells.len() > 1;
        let mut at = shown_by(self.model, &self.position, &text).unwrap_or(0);
        while let Some(ahead) = text[at..].find(|character| !is_layout(character)) {
            let offered = self.model.moves(&self.position, AtGoal::PlayOn).into_iter();
            let shown =
                offered.filter_map(|made| Some((shown_by(self.model, &made.position, &text[at..])?, made.steps)));
            let Some((length, steps)) = shown.max_by_key(|(length, _)| *length) else {
                let line = &lines[text[..at + ahead].matches('\n').count()];
                return is_evident(at).then(|| Err(self.out_of_reach(line)));
            };
            let quote = Quote { text: text[at + ahead..at + length].trim(), bytes: 0..0 };
            if let Err(fault) = steps.into_iter().try_for_each(|step| self.play(&[step], &quote)) {
                return Some(Err(fault));
            }
            at += length;
        }
        let played = self.finish(lines);
        (is_evident(at) || played.is_ok()).then_some(played)
    }

    fn out_of_reach(&self, line: &Line) -> Fault {
        Fault {
            code: Code::IllegalMove,
            message: format!("no move leads to this position from {}", position_line(self.model, &self.position)),
            help: self.advice(""),
            bytes: line.bytes.clone(),
            label: "out of reach",
        }
    }

    fn finish(self, lines: &[Line]) -> Result<Played, Fault> {
        if self.purpose == Purpose::Scramble || self.model.is_goal(&self.position) {
            return Ok(Played { position: self.position, moves: self.moves, cost: self.cost });
        }
        Err(Fault {
            code: Code::BadSolution,
            message: format!("after {}, the goal is not reached", counted(self.moves, "move")),
            help: format!("the moves are legal, and end at {}", position_line(self.model, &self.position)),
            bytes: lines.last().map_or(0..0, |last| last.bytes.clone()),
            label: "the last move",
        })
    }

    fn check_unfinished(&self, quote: &Quote) -> Result<(), Fault> {
        let ends_play = self.model.goal.as_ref().is_some_and(|goal| goal.objective.is_none());
        if self.purpose == Purpose::Solution && ends_play && self.model.is_goal(&self.position) {
            let help = "a solution ends at the first goal that it meets".into();
            return Err(self.fault(Code::BadSolution, quote, "comes after the goal is reached", "one too many", help));
        }
        Ok(())
    }

    /// Makes the one legal move among some instances.
    fn play(&mut self, instances: &[InstanceId], quote: &Quote) -> Result<(), Fault> {
        self.check_unfinished(quote)?;
        let (model, position) = (self.model, &self.position);
        let (legal, refusals): (Vec<_>, Vec<_>) =
            instances.iter().map(|&id| model.apply(position, id).map_err(|why| (id, why))).partition_result();
        if !legal.iter().map(|step| &step.position).all_equal() {
            let distinct = legal.iter().unique_by(|step| &step.position);
            let names = listed(distinct.map(|step| format!("`{}`", model.instance_name(step.instance))), "or");
            let help = format!("write {names}");
            return Err(self.fault(Code::Ambiguous, quote, "could mean more than one move", "which?", help));
        }
        let Some(step) = legal.into_iter().next() else {
            let why = refusal::shared(model, position, &refusals)
                .unwrap_or_else(|| format!("no `{}` applies here", quote.text));
            if refusals.iter().any(|(_, refusal)| *refusal == Refusal::Endless) {
                let help = self.advice(quote.text);
                return Err(self.fault(
                    Code::Stopped,
                    quote,
                    &format!("cannot be judged: {why}"),
                    "may never end",
                    help,
                ));
            }
            return Err(self.illegal(quote, &why));
        };
        if !(self.go_on)(self.steps, &step.position) {
            let help = "raise the limit".into();
            return Err(self.fault(Code::Stopped, quote, "was reached at a limit", "not played", help));
        }
        self.take(step);
        Ok(())
    }

    fn take(&mut self, step: Step) {
        self.steps += 1;
        let (from, to) = step.stepped.filter(|_| self.model.metric == Metric::Piece).unzip();
        if from.is_none() || from != self.landed {
            self.moves += 1;
            self.cost += Cost::from(self.cheapest(&step));
        }
        (self.position, self.landed) = (step.position, to);
    }

    /// Instances that lead to the same position are one move, the cheaper.
    fn cheapest(&self, step: &Step) -> u64 {
        let rivals = if self.costs_vary { self.model.moves(&self.position, AtGoal::Stop) } else { Vec::new() };
        let same =
            rivals.iter().find(|rival| self.model.canonical(&rival.position) == self.model.canonical(&step.position));
        same.map_or(step.cost, |rival| rival.cost)
    }

    fn advice(&self, text: &str) -> String {
        let position = position_line(self.model, &self.position);
        match &self.names.nearest(text, &self.position)[..] {
            [] => format!("no move is legal at {position}"),
            [only] => format!("the only legal move at {position} is `{only}`"),
            several => format!(
                "the nearest legal moves at {position} are {}",
                listed(several.iter().map(|name| format!("`{name}`")), "and")
            ),
        }
    }

    fn illegal(&self, quote: &Quote, why: &str) -> Fault {
        self.fault(Code::IllegalMove, quote, &format!("is illegal: {why}"), "does not apply", self.advice(quote.text))
    }

    fn fault(&self, code: Code, quote: &Quote, what: &str, label: &'static str, help: String) -> Fault {
        let unit = if self.model.metric == Metric::Piece { "step" } else { "move" };
        let message = format!("{unit} {}, `{}`, {what}", grouped(self.steps + 1), quote.text);
        Fault { code, message, help, bytes: quote.bytes.clone(), label }
    }
}
