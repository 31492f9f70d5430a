//! Picks out legal steps by what they do: their direction, their piece, their cells, or some of their arguments.
//!
//! A step can be told in full in two ways: by its arguments, or by where its piece goes. A description is any part of
//! either, in order. So `left`, `7`, `7 left`, `a2-b2` and `slide 7 to b2` may all be one step.

use itertools::Itertools;

use super::direction::Direction;
use super::travel::hops;
use super::words::{Joint, Vocabulary, Word, ends_phrase, one_move};
use crate::model::{CellId, InstanceId, Model, Position, Reader, Step, Value};

/// More words than any description has.
const MOST_WORDS: usize = 64;

/// A legal step, and what can be said of it.
pub struct Traits {
    pub step: Step,
    /// The first of its arguments that is a direction, or else the way of its first travelling piece.
    pub direction: Option<Direction>,
    /// That piece, by its number, its letter or its name.
    pub piece: Option<String>,
    /// Where that piece stands before and after.
    pub journey: Option<(CellId, CellId)>,
    pub travellers: usize,
    /// The names of those two cells; or of a lone variable's two symbols, such as the pegs that a disc moves between.
    pub ends: Vec<String>,
}

impl Traits {
    pub fn of(model: &Model, before: &Position, step: Step) -> Self {
        let instance = &model.instances[step.instance.index()];
        let name = |cell: CellId| &model.cells[cell.index()].name;
        let hops = hops(model, before, &step);
        let order =
            |&(from, _): &(CellId, CellId)| instance.args().position(|arg| arg == name(from)).unwrap_or(usize::MAX);
        let journey = hops.iter().copied().min_by_key(order);
        let way = || Direction::between(model.board.as_ref()?, journey?.0, journey?.1);
        // Where many tiles move together, as in a turn or a flip, none of them stands for the move.
        let piece = journey.map(|(from, _)| before.cell(from)).filter(|_| hops.len() == 1 || model.family.is_none());
        let changes = before.values().iter().zip(step.position.values()).filter(|(old, new)| old != new);
        let ends = match (journey, changes.exactly_one()) {
            (Some((from, to)), _) => vec![name(from).clone(), name(to).clone()],
            (None, Ok((&old @ Value::Symbol(_), &new))) => [old, new].map(|it| model.value_name(it).into()).into(),
            _ => Vec::new(),
        };
        Self {
            direction: instance.args().find_map(Direction::named).or_else(way),
            piece: piece.map(|piece| model.value_name(piece).into()),
            journey,
            travellers: hops.len(),
            ends,
            step,
        }
    }

    /// The step told in full in each of the two ways.
    fn tellings<'a>(&'a self, model: &'a Model) -> [Vec<Part<'a>>; 2] {
        let instance = &model.instances[self.step.instance.index()];
        let name = model.moves[instance.entry.index()].name.split_whitespace().map(Part::Name);
        let opening = || name.clone().chain(self.piece.as_deref().map(Part::Piece));
        let args = instance.args().filter(|arg| Some(*arg) != self.piece.as_deref());
        let mut by_args =
            opening().chain(args.map(|arg| Direction::named(arg).map_or(Part::Detail(arg), Part::Way))).collect_vec();
        if !by_args.iter().any(|part| matches!(part, Part::Way(_))) {
            by_args.extend(self.direction.map(Part::Way));
        }
        let ends = self.ends.iter().map(|end| Part::Detail(end));
        [by_args, opening().chain(ends).chain(self.direction.map(Part::Way)).collect()]
    }
}

#[derive(Clone, Copy)]
enum Part<'a> {
    Name(&'a str),
    Piece(&'a str),
    /// An argument or a cell.
    Detail(&'a str),
    Way(Direction),
}

/// How the first words fit a step. Of two fits, the greater is the likelier reading.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    pub words: usize,
    /// Whether they give its piece, or all the details of one telling.
    is_complete: bool,
    details: usize,
    pub has_name: bool,
    pub ends_with_direction: bool,
}

pub struct Describer<'a> {
    pub model: &'a Model,
    pub vocabulary: &'a Vocabulary<'a>,
    /// Whether the move before this one took several words. One that begins alike is then unlikely to take one.
    pub after_several: bool,
}

impl Describer<'_> {
    /// The instances that a description could mean. If its first word is a cell and nothing else, only those that name
    /// or write that cell can be meant, or that slide a block.
    pub fn likely(&self, first: &Word) -> Vec<InstanceId> {
        let model = self.model;
        let is_first = |text: &str| text.eq_ignore_ascii_case(&first.text);
        let is_something_else = !first.text.is_ascii()
            || self.vocabulary.is_filler(first)
            || Direction::meant(&first.lower).is_some()
            || model.family.is_some() && first.number().is_some()
            || model.moves.iter().any(|entry| entry.name.split_whitespace().any(is_first))
            || model.pieces.iter().map(|piece| &piece.name).chain(&model.symbols).any(|name| is_first(name));
        let cells = model.cell_ids().filter(|cell| is_first(&model.cells[cell.index()].name)).collect_vec();
        let may_be_meant = |id: &InstanceId| {
            let instance = &model.instances[id.index()];
            instance.slide.is_some()
                || instance.writes.iter().any(|write| cells.contains(&write.cell))
                || instance.args().any(is_first)
        };
        model.instance_ids().filter(|id| is_something_else || cells.is_empty() || may_be_meant(id)).collect()
    }

    /// The steps that fit the first words best.
    pub fn best(&self, words: &[Word], legal: impl Iterator<Item = Traits>) -> Option<(Fit, Vec<Traits>)> {
        let words = one_move(words, MOST_WORDS);
        let fitting = legal.filter_map(|traits| {
            let fit = traits.tellings(self.model).iter().filter_map(|telling| self.fit(words, telling)).max()?;
            Some((fit, traits))
        });
        // `5-4` is two cells before it is a tile and a cell; but a lone `5` that could be either is ambiguous.
        let best = fitting.max_set_by_key(|(fit, _)| (fit.words, fit.is_complete, fit.details.max(1)));
        Some((best.first()?.0, best.into_iter().map(|(_, traits)| traits).collect()))
    }

    fn fit(&self, words: &[Word], telling: &[Part]) -> Option<Fit> {
        let details = telling.iter().filter(|part| matches!(part, Part::Detail(_))).count();
        let (mut fit, mut untold) = (Fit::default(), telling);
        for (place, word) in words.iter().enumerate() {
            let is_dashed = |place: usize| words.get(place).is_some_and(|word| word.joint == Joint::Dash);
            // Among numbered tiles, a number on its own is a tile and not a cell.
            let is_tile = self.model.family.is_some()
                && word.number().is_some()
                && !(fit.has_name || details == 1 || is_dashed(place) || is_dashed(place + 1));
            let is_block = place == 0 && self.model.blocks.iter().any(|block| word.text.chars().eq([block.letter]));
            let tells = |part: &Part| match *part {
                Part::Name(text) | Part::Piece(text) => text.to_lowercase() == word.lower,
                Part::Detail(text) => text.to_lowercase() == word.lower && !is_tile,
                Part::Way(direction) => Direction::meant(&word.lower) == Some(direction) && !is_block,
            };
            let Some(found) = untold.iter().position(tells) else {
                if self.vocabulary.is_filler(word) {
                    continue;
                }
                break;
            };
            let part = untold[found];
            untold = &untold[found + 1..];
            fit.words = place + 1;
            fit.details += usize::from(matches!(part, Part::Detail(_)));
            fit.is_complete |= matches!(part, Part::Piece(_)) || details > 0 && fit.details == details;
            fit.has_name |= matches!(part, Part::Name(_));
            fit.ends_with_direction = matches!(part, Part::Way(_));
        }
        // If `3-5` is no move, it is not the move from 3 and then the move from 5.
        let is_half = fit.words == 1 && fit.details == 1 && details > 1 && !ends_phrase(words, 1);
        (fit.words > 0 && !(is_half && (self.after_several || words[1].joint == Joint::Dash))).then_some(fit)
    }
}
