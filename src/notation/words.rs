//! Cuts written moves into words.
//!
//! A puzzle's own words are kept whole, whatever marks they hold. Any other is cut at its punctuation, and a run of
//! one-letter moves, such as `LURD` or `R2U'`, into its letters.

use std::ops::Range;

use foldhash::HashSet;

use super::direction::Direction;
use super::positions::is_one_digit;
use crate::model::Model;

/// Words that make a description read well, and add nothing to it.
const FILLERS: &[&str] = &[
    "and", "block", "cell", "from", "go", "into", "jug", "move", "onto", "over", "piece", "the", "then", "tile", "to",
];

#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub lower: String,
    pub bytes: Range<usize>,
    pub joint: Joint,
}

/// What stands before a word. Of several marks, the last in this list counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joint {
    /// Nothing, as in `R2`.
    Glued,
    Space,
    /// A hyphen or an arrow.
    Dash,
    /// `[`, which opens a move's name after its `say`.
    Bracket,
    /// It may end a move, or stand inside one.
    Comma,
    /// A semicolon or the start of a line. No move goes on across it.
    Stop,
}

impl Word {
    pub fn number(&self) -> Option<i64> {
        self.text.parse().ok()
    }
}

/// The first words, up to where a move must end.
pub fn one_move(words: &[Word], most: usize) -> &[Word] {
    let reach = words.iter().take(most).skip(1).take_while(|word| word.joint != Joint::Stop).count();
    &words[..words.len().min(reach + 1)]
}

/// Whether a comma, a semicolon or the end of the line comes after so many words.
pub fn ends_phrase(words: &[Word], used: usize) -> bool {
    words.get(used).is_none_or(|next| next.joint >= Joint::Comma)
}

/// The words that one puzzle's moves are written in.
pub struct Vocabulary<'a> {
    model: &'a Model,
    /// In lower case.
    known: HashSet<String>,
    longest: usize,
    /// The moves and blocks that are named by one letter.
    letters: HashSet<String>,
    has_diagonals: bool,
    has_short_tiles: bool,
}

impl<'a> Vocabulary<'a> {
    /// `names` are the words of the moves' names and arguments.
    pub fn new<'n>(model: &'a Model, names: impl Iterator<Item = &'n str>) -> Self {
        let mut known: HashSet<String> = names.map(str::to_lowercase).collect();
        known.extend(model.cells.iter().map(|cell| cell.name.to_lowercase()));
        known.extend(model.pieces.iter().map(|piece| piece.name.to_lowercase()));
        let moves = model.moves.iter().map(|entry| entry.name.trim_end_matches(['\'', '2']).to_lowercase());
        let blocks = model.blocks.iter().map(|block| block.letter.to_lowercase().to_string());
        let is_diagonal = |direction: Direction| direction.letters().len() > 1;
        Self {
            model,
            longest: known.iter().map(String::len).max().unwrap_or(0),
            known,
            letters: moves.chain(blocks).filter(|name| name.chars().count() == 1).collect(),
            has_diagonals: model.board.iter().any(|board| {
                board.links.iter().any(|&[from, to]| Direction::between(board, from, to).is_some_and(is_diagonal))
            }),
            has_short_tiles: model.family.as_ref().is_some_and(|family| family.numbers.values().all(is_one_digit)),
        }
    }

    /// Whether a word could be part of some move, legal or not.
    pub fn knows(&self, word: &Word) -> bool {
        self.is_whole(&word.lower)
            || self.letters.contains(&word.lower)
            || self.model.family.is_some() && word.number().is_some()
    }

    pub fn is_filler(&self, word: &Word) -> bool {
        FILLERS.contains(&&*word.lower) || self.model.family.as_ref().is_some_and(|family| family.name == word.lower)
    }

    fn is_whole(&self, lower: &str) -> bool {
        // On a plain grid `nw` is two steps.
        let is_direction = Direction::meant(lower).is_some_and(|it| self.has_diagonals || it.letters().len() == 1);
        self.known.contains(lower) || is_direction && self.model.board.is_some()
    }

    pub fn words(&self, text: &str) -> Vec<Word> {
        let (mut words, mut at, mut joint) = (Vec::new(), 0, Joint::Stop);
        while let Some(first) = text[at..].chars().next() {
            let length = self.known_prefix(text, at).unwrap_or_else(|| plain_length(text, at));
            if length == 0 {
                joint = joint.max(mark(text, at).expect("only a mark begins no word"));
                at += first.len_utf8();
                continue;
            }
            let word = word(text, at..at + length, joint);
            // The `2.` of `1. left 2. up` only numbers a move.
            if word.number().is_some() && text[at + length..].starts_with(". ") {
                joint = joint.max(Joint::Comma);
            } else {
                words.extend(self.letters_of(text, &word).unwrap_or_else(|| vec![word]));
                joint = Joint::Space;
            }
            at += length;
        }
        words
    }

    /// The length of the longest of the puzzle's own words that begins here.
    fn known_prefix(&self, text: &str, at: usize) -> Option<usize> {
        let ends = (1..=self.longest.min(text.len() - at)).rev().map(|length| at + length);
        let mut ends =
            ends.filter(|&end| text.is_char_boundary(end) && (end == text.len() || mark(text, end).is_some()));
        // In `3-1` the hyphen is no sign, even if `-1` is a word.
        let is_sign = |end: usize| text[at..end].parse::<i64>().is_ok() && mark(text, at).is_some();
        ends.find(|&end| self.known.contains(&text[at..end].to_lowercase()) && !is_sign(end)).map(|end| end - at)
    }

    /// The parts of a word that is a run of one-letter moves or of one-digit tiles. A count comes after its letter.
    fn letters_of(&self, text: &str, whole: &Word) -> Option<Vec<Word>> {
        let is_number = whole.text.bytes().all(|byte| byte.is_ascii_digit());
        let fits = |character: char| {
            let letter = character.to_string();
            character.is_ascii_digit()
                || character == '\''
                || self.letters.contains(&letter)
                || Direction::meant(&letter).is_some()
        };
        // One slip in a long run should be pointed at, and not the whole run, so four letters in five are enough.
        let (fitting, length) = (whole.lower.chars().filter(|&it| fits(it)).count(), whole.lower.chars().count());
        let is_run = if is_number { self.has_short_tiles } else { 5 * fitting >= 4 * length };
        if !is_run || self.is_whole(&whole.lower) || self.is_filler(whole) || !is_number && whole.number().is_some() {
            return None;
        }
        let mut parts: Vec<Range<usize>> = Vec::new();
        let mut after_digit = false;
        for (at, character) in text[whole.bytes.clone()].char_indices().map(|(at, it)| (whole.bytes.start + at, it)) {
            let goes_on = is_prime(character) || character.is_ascii_digit() && after_digit && !is_number;
            match parts.last_mut() {
                Some(last) if goes_on => last.end = at + character.len_utf8(),
                _ => parts.push(at..at + character.len_utf8()),
            }
            after_digit = character.is_ascii_digit();
        }
        let mut parts: Vec<Word> = parts.into_iter().map(|bytes| word(text, bytes, Joint::Glued)).collect();
        // Sokoban's `3r2u` has each count before its letter.
        if !is_number && !after_digit && self.letters.is_empty() {
            for place in (1..parts.len()).rev() {
                if parts[place - 1].number().is_some() {
                    parts.swap(place - 1, place);
                }
            }
        }
        parts[0].joint = whole.joint;
        Some(parts)
    }
}

fn word(text: &str, bytes: Range<usize>, joint: Joint) -> Word {
    let text = text[bytes.clone()].replace(is_prime, "'");
    Word { lower: text.to_lowercase(), text, bytes, joint }
}

/// An apostrophe, as it is typed or as a word processor has it.
fn is_prime(character: char) -> bool {
    matches!(character, '\'' | '’' | '′')
}

/// The bytes from here to the next mark.
fn plain_length(text: &str, at: usize) -> usize {
    let ends_word =
        |&(length, character): &(usize, char)| mark(text, at + length).is_some() || character == '-' && length > 0;
    text[at..].char_indices().find(ends_word).map_or(text.len() - at, |(length, _)| length)
}

/// What the character here joins words with, if it is no part of one.
fn mark(text: &str, at: usize) -> Option<Joint> {
    let mut onward = text[at..].chars();
    let (character, next, last) = (onward.next()?, onward.next(), text[..at].chars().next_back());
    let is_digit = |character: Option<char>| character.is_some_and(|it| it.is_ascii_digit());
    match character {
        '-' if is_digit(next) && !is_digit(last) => None,
        '-' | '–' | '—' | '>' | '→' => Some(Joint::Dash),
        '[' => Some(Joint::Bracket),
        ',' => Some(Joint::Comma),
        ';' => Some(Joint::Stop),
        '.' if next.is_none_or(char::is_whitespace) => Some(Joint::Space),
        ']' | '(' | ')' | ':' => Some(Joint::Space),
        _ => character.is_whitespace().then_some(Joint::Space),
    }
}
