//! Cuts a line into its moves. Where one ends depends on what is legal, so each is played before the next is read.

use itertools::Itertools;

use super::{Quote, Replay};
use crate::diagnostic::Code;
use crate::model::{CellId, InstanceId};
use crate::notation::descriptions::{Describer, Traits};
use crate::notation::positions::shown_by;
use crate::notation::words::{Joint, Word, ends_phrase};
use crate::notation::{Direction, Fault, Line};

/// The most times that a count repeats a step.
const MOST_REPEATS: i64 = 1_000_000;

/// What some words were read as.
struct Reading {
    /// The instances that they could mean, legal or not.
    instances: Vec<InstanceId>,
    manner: Manner,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    words: usize,
    /// Whether a number after them would count steps, as in `north 4`.
    takes_count: bool,
    /// Where the piece that they describe ends, from which `3-0-5` goes on.
    arrival: Option<CellId>,
}

impl Replay<'_, '_> {
    /// Plays every move of a line.
    pub(super) fn line(&mut self, line: &Line) -> Result<(), Fault> {
        let vocabulary = self.names.vocabulary();
        let all = vocabulary.words(&line.text);
        let quote = |words: &[Word]| {
            let (starts, ends) = (words.iter().map(|word| word.bytes.start), words.iter().map(|word| word.bytes.end));
            let bytes = starts.min().unwrap_or(0)..ends.max().unwrap_or(line.text.len());
            Quote { text: &line.text[bytes.clone()], bytes: line.part(bytes) }
        };
        if all.is_empty() {
            return Err(self.unknown(&all, &quote(&all)));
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
                return Err(self.unknown(words, &quote(self.stray(words))));
            };
            let count = self.count(words, manner);
            let used = manner.words + usize::from(count.is_some());
            self.play(&instances, &quote(&words[..used]))?;
            for _ in 1..count.unwrap_or(1) {
                let again = self.read(&words[..manner.words]).filter(|again| again.manner.words == manner.words);
                let again = again.ok_or_else(|| self.unknown(words, &quote(&words[..used])))?;
                self.play(&again.instances, &quote(&words[..used]))?;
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

    /// The fault of words that begin with no legal move.
    fn unknown(&self, words: &[Word], quote: &Quote) -> Fault {
        if let Err(fault) = self.check_unfinished(quote) {
            return fault;
        }
        let vocabulary = self.names.vocabulary();
        let blamed = if words.is_empty() { words } else { self.stray(words) };
        // In `left 2` the count is not at fault.
        let blamed = match blamed {
            [.., way, count] if Direction::meant(&way.lower).is_some() && count.number().is_some() => {
                &blamed[..blamed.len() - 1]
            }
            _ => blamed,
        };
        if blamed.is_empty() || !blamed.iter().all(|word| vocabulary.knows(word) || vocabulary.is_filler(word)) {
            return self.fault(
                Code::UnknownName,
                quote,
                "is no move of this puzzle",
                "unknown",
                self.advice(quote.text),
            );
        }
        // Among blocks, a lone `d` may as well be a block's letter.
        match Direction::meant(&blamed[0].lower).filter(|_| blamed.len() == 1 && self.model.blocks.is_empty()) {
            Some(direction) => self.illegal(quote, &format!("no move goes {} here", direction.name())),
            None => self.illegal(quote, "no move here is like that"),
        }
    }
}
