//! Plays a script on the plain interpreter, and points at the first thing wrong with it.

use std::ops::Range;

use itertools::Itertools;

use super::phrases::Phrases;
use super::script::{Line, Script};
use crate::diagnostic::{Source, counted, grouped, listed};
use crate::model::{AtGoal, CellId, InstanceId, Metric, Model, Step};
use crate::report::text::refusal;
use crate::report::words::position_line;
use crate::{Code, Cost, Diagnostic, Position};

pub struct Replay<'a> {
    model: &'a Model,
    phrases: &'a Phrases<'a>,
    source: &'a Source,
    position: Position,
    /// Under the `piece` metric, where the piece that stepped last stands.
    landed: Option<CellId>,
    /// Whether two instances can lead to one position at different costs.
    costs_vary: bool,
    steps: u64,
    moves: u64,
    cost: Cost,
}

impl<'a> Replay<'a> {
    pub fn new(model: &'a Model, phrases: &'a Phrases, source: &'a Source) -> Self {
        let costs_vary = !model.instances.iter().map(|instance| &instance.cost).all_equal();
        Self {
            model,
            phrases,
            source,
            position: model.start.clone(),
            landed: None,
            costs_vary,
            steps: 0,
            moves: 0,
            cost: 0,
        }
    }

    /// The moves and cost of a script that is a solution.
    pub fn run(mut self, script: &Script) -> Result<(u64, Cost), Diagnostic> {
        script.lines.iter().try_for_each(|line| self.line(line))?;
        if self.model.is_goal(&self.position) {
            return Ok((self.moves, self.cost));
        }
        let error = Diagnostic::error(
            Code::BadSolution,
            format!("after {}, the goal is not reached", counted(self.moves, "move")),
        );
        let error =
            error.with_help(format!("the moves are legal, and end at {}", position_line(self.model, &self.position)));
        Err(self.labelled(error, script.lines.last().map_or(0..0, |last| last.bytes.clone()), "the last move"))
    }

    fn line(&mut self, line: &Line) -> Result<(), Diagnostic> {
        let mut rest = &*line.text;
        while !rest.is_empty() {
            let found = self.phrases.first(rest, &self.position);
            let (words, after) =
                rest.split_at(found.as_ref().map_or(rest.find([',', ';']).unwrap_or(rest.len()), |found| found.0));
            let start = line.bytes.start + line.text.len() - rest.len();
            let is_verbatim = line.bytes.len() == line.text.len();
            let bytes = if is_verbatim { start..start + words.len() } else { line.bytes.clone() };
            let step = self.choose(words, found.map(|found| found.1), bytes)?;
            self.take(step);
            rest = after.trim_start_matches(|c: char| matches!(c, ',' | ';') || c.is_whitespace());
        }
        Ok(())
    }

    fn choose(&self, words: &str, meanings: Option<Vec<InstanceId>>, bytes: Range<usize>) -> Result<Step, Diagnostic> {
        let (model, position) = (self.model, &self.position);
        let fault = |code, fault: &str, label: &str, help: String| {
            let unit = if model.metric == Metric::Piece { "step" } else { "move" };
            let error = Diagnostic::error(code, format!("{unit} {}, `{words}`, {fault}", grouped(self.steps + 1)));
            self.labelled(error.with_help(help), bytes.clone(), label)
        };
        if model.is_goal(position) {
            let help = "a solution ends at the first goal that it meets".into();
            return Err(fault(Code::BadSolution, "comes after the goal is reached", "one too many", help));
        }
        let Some(meanings) = meanings else {
            return Err(fault(Code::UnknownName, "is no move of this puzzle", "unknown", self.advice(words)));
        };
        let (legal, refusals): (Vec<_>, Vec<_>) =
            meanings.iter().map(|&id| model.apply(position, id).map_err(|why| (id, why))).partition_result();
        if !legal.iter().map(|step| &step.position).all_equal() {
            let names = listed(legal.iter().map(|step| format!("`{}`", model.instance_name(step.instance))), "or");
            return Err(fault(Code::Ambiguous, "could mean more than one move", "which?", format!("write {names}")));
        }
        legal.into_iter().next().ok_or_else(|| {
            let why =
                refusal::shared(model, position, &refusals).unwrap_or_else(|| format!("no `{words}` applies here"));
            fault(Code::IllegalMove, &format!("is illegal: {why}"), "does not apply", self.advice(words))
        })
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

    fn advice(&self, words: &str) -> String {
        let position = position_line(self.model, &self.position);
        match &self.phrases.nearest(words, &self.position)[..] {
            [] => format!("no move is legal at {position}"),
            [only] => format!("the only legal move at {position} is `{only}`"),
            several => format!(
                "the nearest legal moves at {position} are {}",
                listed(several.iter().map(|name| format!("`{name}`")), "and")
            ),
        }
    }

    fn labelled(&self, error: Diagnostic, bytes: Range<usize>, label: &str) -> Diagnostic {
        if bytes.is_empty() { error } else { error.with_label(self.source.at(bytes), label) }
    }
}
