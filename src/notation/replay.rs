//! Plays written moves on the plain interpreter, and points at the first thing wrong with them.

use std::ops::Range;

use itertools::Itertools;

use super::descriptions::{Describer, Traits};
use super::direction::Direction;
use super::names::Names;
use super::positions::{is_layout, may_begin, position_line, shown_by};
use super::words::{Joint, Word, ends_phrase};
use super::{Fault, Line, NO_MOVES, Played, Purpose, refusal};
use crate::diagnostic::{Code, counted, grouped, listed};
use crate::model::{AtGoal, CellId, Cost, InstanceId, Metric, Model, Position, Refusal, Step};

/// The most times that a count repeats a step.
const MOST_REPEATS: i64 = 1_000_000;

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

/// What some words were read as.
struct Reading {
    /// The instances that they could mean, legal or not.
    instances: Vec<InstanceId>,
    manner: Manner,
}

#[derive(Clone, Copy, Default)]
struct Manner {
    words: usize,
    /// Whether a number after them would count steps, as in `north 4`.
    takes_count: bool,
    /// Where the piece that they describe ends, from which `3-0-5` goes on.
    arrival: Option<CellId>,
}

/// Some text that a fault may be pointed at.
#[derive(Clone)]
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
                Some(instances) => self.play(instances, Quote { text: &line.text, bytes: line.bytes.clone() })?,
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
        let mut at = shown_by(self.model, &self.position, &text).unwrap_or(0);
        while let Some(ahead) = text[at..].find(|character| !is_layout(character)) {
            let offered = self.model.moves(&self.position, AtGoal::PlayOn).into_iter();
            let shown =
                offered.filter_map(|made| Some((shown_by(self.model, &made.position, &text[at..])?, made.steps)));
            let Some((length, steps)) = shown.max_by_key(|(length, _)| *length) else {
                let line = &lines[text[..at + ahead].matches('\n').count()];
                let fault = Fault {
                    code: Code::IllegalMove,
                    message: format!(
                        "no move leads to this position from {}",
                        position_line(self.model, &self.position)
                    ),
                    help: self.advice(""),
                    bytes: line.bytes.clone(),
                    label: "out of reach",
                };
                // One number could be a position by chance.
                return (at > 0 && self.model.cells.len() > 1).then_some(Err(fault));
            };
            for step in steps {
                if let Err(fault) =
                    self.play(&[step], Quote { text: text[at + ahead..at + length].trim(), bytes: 0..0 })
                {
                    return Some(Err(fault));
                }
            }
            at += length;
        }
        let (is_evident, played) = (at > 0 && self.model.cells.len() > 1, self.finish(lines));
        (is_evident || played.is_ok()).then_some(played)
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

    fn line(&mut self, line: &Line) -> Result<(), Fault> {
        let vocabulary = self.names.vocabulary();
        let all = vocabulary.words(&line.text);
        let quote = |words: &[Word]| {
            let (starts, ends) = (words.iter().map(|word| word.bytes.start), words.iter().map(|word| word.bytes.end));
            let bytes = starts.min().unwrap_or(0)..ends.max().unwrap_or(line.text.len());
            Quote { text: &line.text[bytes.clone()], bytes: line.part(bytes) }
        };
        if all.is_empty() {
            return Err(self.unknown(&all, quote(&all)));
        }
        let mut words = &all[..];
        while let Some(first) = words.first() {
            // `fill large -> (0, 5)` also says where the move leads.
            if line.text[..first.bytes.start].ends_with('(')
                && self.steps > 0
                && let Some(length) = shown_by(self.model, &self.position, &line.text[first.bytes.start..])
                && line.text[first.bytes.start + length..].starts_with(')')
            {
                words = &words[words.partition_point(|word| word.bytes.start < first.bytes.start + length).max(1)..];
                continue;
            }
            let Some(Reading { instances, manner }) = self.read(words) else {
                if vocabulary.is_filler(first) && all.iter().any(|word| !vocabulary.is_filler(word)) {
                    words = &words[1..];
                    continue;
                }
                return Err(self.unknown(words, quote(self.stray(words))));
            };
            let count = self.count(words, manner);
            let used = manner.words + usize::from(count.is_some());
            self.play(&instances, quote(&words[..used]))?;
            for _ in 1..count.unwrap_or(1) {
                let again = self.read(&words[..manner.words]).filter(|again| again.manner.words == manner.words);
                let again = again.ok_or_else(|| self.unknown(words, quote(&words[..used])))?;
                self.play(&again.instances, quote(&words[..used]))?;
            }
            (self.last, words) = (manner, &words[used..]);
        }
        Ok(())
    }

    /// The first move of some words. A name or a `say` is taken for what it is, even if it is illegal here.
    fn read(&self, words: &[Word]) -> Option<Reading> {
        let (model, position) = (self.model, &self.position);
        let slides = |id: InstanceId| model.instances[id.index()].slide.is_some();
        if let Some((used, instances)) = self.names.first(words, position) {
            let is_direction = Direction::meant(&words[used - 1].lower).is_some() && model.family.is_none();
            let manner = Manner { words: used, takes_count: slides(instances[0]) || is_direction, arrival: None };
            return Some(Reading { instances, manner });
        }
        // Each step holds a whole position, so on a large board only the likely ones are made, and one at a time.
        let describer = Describer { model, vocabulary: self.names.vocabulary(), after_several: self.last.words > 1 };
        let likely = describer.likely(&words[0]);
        let legal = || {
            let steps = likely.iter().filter_map(|&id| model.apply(position, id).ok());
            steps.map(|step| Traits::of(model, position, step))
        };
        let reading = |words, takes_count, found: Vec<Traits>| Reading {
            manner: Manner { words, takes_count, arrival: found[0].journey.map(|(_, to)| to) },
            instances: found.iter().map(|traits| traits.step.instance).collect(),
        };
        if words[0].joint == Joint::Dash {
            let goes_on = |traits: &Traits| {
                traits.journey.is_some_and(|(from, _)| Some(from) == self.last.arrival)
                    && traits.ends[1].to_lowercase() == words[0].lower
            };
            let onward = legal().filter(goes_on).collect_vec();
            if !onward.is_empty() {
                return Some(reading(1, false, onward));
            }
        }
        let (fit, found) = describer.best(words, legal())?;
        // `jump 3 2 0` is a slip, and not the jump from 3 with something after it.
        let begins_move = |word: &Word| {
            model.moves.iter().any(|entry| entry.name.to_lowercase().split(' ').next() == Some(&word.lower))
        };
        let is_ended = fit.ends_with_direction || ends_phrase(words, fit.words) || begins_move(&words[fit.words]);
        let is_padded = || words[fit.words..].iter().all(|word| self.names.vocabulary().is_filler(word));
        let takes_count = fit.ends_with_direction && (model.family.is_none() || slides(found[0].step.instance));
        (!fit.has_name || is_ended || is_padded()).then(|| reading(fit.words, takes_count, found))
    }

    /// How many times the first move is made, if the word after it says: `x4`, or after a direction just `4`.
    fn count(&self, words: &[Word], manner: Manner) -> Option<i64> {
        let next = words.get(manner.words).filter(|next| next.joint <= Joint::Space)?;
        let is_cell = || self.model.cells.iter().any(|cell| cell.name.to_lowercase() == next.lower);
        let count = match next.lower.strip_prefix(['x', '×', '*']) {
            Some(times) if !self.names.vocabulary().knows(next) => times.parse().ok(),
            _ if manner.takes_count
                && (ends_phrase(words, manner.words + 1) || next.joint == Joint::Glued || !is_cell()) =>
            {
                next.number()
            }
            _ => None,
        };
        count.filter(|count| (1..=MOST_REPEATS).contains(count))
    }

    /// The words to blame when the first is no move: its phrase, if that is short enough to be meant as one.
    fn stray<'w>(&self, words: &'w [Word]) -> &'w [Word] {
        const LONGEST_MOVE: usize = 6;
        let phrase = (1..=LONGEST_MOVE).find(|&used| ends_phrase(words, used));
        let dashed = 1 + usize::from(words.get(1).is_some_and(|next| next.joint == Joint::Dash));
        let is_run = words[0].joint < Joint::Comma || words.get(1).is_some_and(|next| next.joint == Joint::Glued);
        &words[..phrase.filter(|_| !is_run).unwrap_or(dashed)]
    }

    fn unknown(&self, words: &[Word], quote: Quote) -> Fault {
        if let Err(fault) = self.check_unfinished(&quote) {
            return fault;
        }
        let (vocabulary, help) = (self.names.vocabulary(), self.advice(quote.text));
        let blamed = if words.is_empty() { words } else { self.stray(words) };
        let blamed = match blamed {
            [uncounted @ .., way, count] if Direction::meant(&way.lower).is_some() && count.number().is_some() => {
                &blamed[..=uncounted.len()]
            }
            _ => blamed,
        };
        let is_known = |word: &Word| vocabulary.knows(word) || vocabulary.is_filler(word);
        match blamed {
            [only]
                if let Some(direction) =
                    Direction::meant(&only.lower).filter(|_| is_known(only) && self.model.blocks.is_empty()) =>
            {
                self.fault(
                    Code::IllegalMove,
                    quote,
                    &format!("is illegal: no move goes {} here", direction.name()),
                    "does not apply",
                    help,
                )
            }
            [_, ..] if blamed.iter().all(is_known) => {
                self.fault(Code::IllegalMove, quote, "is illegal: no move here is like that", "does not apply", help)
            }
            _ => self.fault(Code::UnknownName, quote, "is no move of this puzzle", "unknown", help),
        }
    }

    fn check_unfinished(&self, quote: &Quote) -> Result<(), Fault> {
        let ends_play = self.model.goal.as_ref().is_some_and(|goal| goal.objective.is_none());
        if self.purpose == Purpose::Solution && ends_play && self.model.is_goal(&self.position) {
            let help = "a solution ends at the first goal that it meets".into();
            return Err(self.fault(
                Code::BadSolution,
                quote.clone(),
                "comes after the goal is reached",
                "one too many",
                help,
            ));
        }
        Ok(())
    }

    /// Makes the one legal move among some instances.
    fn play(&mut self, instances: &[InstanceId], quote: Quote) -> Result<(), Fault> {
        self.check_unfinished(&quote)?;
        let (model, position) = (self.model, &self.position);
        let (legal, refusals): (Vec<_>, Vec<_>) =
            instances.iter().map(|&id| model.apply(position, id).map_err(|why| (id, why))).partition_result();
        if !legal.iter().map(|step| &step.position).all_equal() {
            let distinct = legal.iter().unique_by(|step| &step.position);
            let names = listed(distinct.map(|step| format!("`{}`", model.instance_name(step.instance))), "or");
            return Err(self.fault(
                Code::Ambiguous,
                quote,
                "could mean more than one move",
                "which?",
                format!("write {names}"),
            ));
        }
        let Some(step) = legal.into_iter().next() else {
            let why = refusal::shared(model, position, &refusals)
                .unwrap_or_else(|| format!("no `{}` applies here", quote.text));
            let help = self.advice(quote.text);
            return Err(if refusals.iter().any(|(_, refusal)| *refusal == Refusal::Endless) {
                self.fault(Code::Stopped, quote, &format!("cannot be judged: {why}"), "may never end", help)
            } else {
                self.fault(Code::IllegalMove, quote, &format!("is illegal: {why}"), "does not apply", help)
            });
        };
        if !(self.go_on)(self.steps, &step.position) {
            return Err(self.fault(
                Code::Stopped,
                quote,
                "was reached at a limit",
                "not played",
                "raise the limit".into(),
            ));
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

    fn fault(&self, code: Code, quote: Quote, what: &str, label: &'static str, help: String) -> Fault {
        let unit = if self.model.metric == Metric::Piece { "step" } else { "move" };
        let message = format!("{unit} {}, `{}`, {what}", grouped(self.steps + 1), quote.text);
        Fault { code, message, help, bytes: quote.bytes, label }
    }
}
