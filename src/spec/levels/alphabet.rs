//! What a spec's maps are made of, as far as is needed to tell them from prose.

use foldhash::HashSet;
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use crate::diagnostic::listed;

/// The characters and the size of a spec's maps.
#[derive(Default)]
pub(crate) struct Alphabet {
    /// Every character of every glyph.
    pub(crate) glyphs: Vec<char>,
    /// The glyphs that fill no cell, and so are not counted.
    pub(crate) gaps: Vec<char>,
    /// Whether any capital letter is a block.
    pub(crate) capitals: bool,
    /// Whether digits are numbered pieces.
    pub(crate) digits: bool,
    /// Whether an entry is a word, and not a character.
    pub(crate) by_word: bool,
    /// Whether digits and `|` spell run-length rows.
    pub(crate) run_length: bool,
    /// How many entries a map has, if the board's size is fixed.
    pub(crate) size: Option<usize>,
    /// Whether a map's first row may be far shorter than its second.
    pub(crate) tapers: bool,
}

/// How much of a line could be a map's. White space is not counted.
pub(super) struct Tally {
    pub(super) glyphs: usize,
    pub(super) strangers: usize,
    /// How many different characters the strangers are.
    kinds: usize,
}

impl Tally {
    /// Whether the line is all glyphs, but for one character however often it stands, or for a few.
    pub(super) fn is_near(&self) -> bool {
        self.strangers == 0 || self.kinds == 1 && self.glyphs >= 2 || self.glyphs >= 4 * self.strangers
    }
}

impl Alphabet {
    pub(super) fn is_glyph(&self, character: char) -> bool {
        self.digits && character.is_ascii_digit()
            || self.glyphs.contains(&character)
            || self.capitals && character.is_alphabetic() && !character.is_lowercase()
    }

    fn separates(&self, character: char) -> bool {
        character.is_whitespace() || character == ',' && !self.is_glyph(',')
    }

    pub(super) fn tally(&self, text: &str) -> Tally {
        let (mut glyphs, mut strangers, mut kinds) = (0, 0, HashSet::default());
        // From the right, since a digit is a count only if something to repeat follows it.
        let mut can_repeat = false;
        for character in text.chars().rev() {
            let is_glyph = self.is_glyph(character);
            let is_count = can_repeat && character.is_ascii_digit();
            let fits = is_glyph || self.run_length && (is_count || "|()".contains(character));
            if fits && !character.is_whitespace() {
                glyphs += 1;
            } else if !self.separates(character) {
                strangers += 1;
                kinds.insert(character);
            }
            can_repeat = is_glyph || is_count || character == '(';
        }
        Tally { glyphs, strangers, kinds: kinds.len() }
    }

    /// How many cells a line would fill.
    pub(super) fn entries(&self, text: &str) -> usize {
        let is_entry = |first: char| !self.gaps.contains(&first) && (!self.separates(first) || self.is_glyph(first));
        if self.by_word {
            text.split(|character| self.separates(character)).filter(|word| word.starts_with(is_entry)).count()
        } else if text.is_ascii() {
            text.trim().chars().filter(|&character| is_entry(character)).count()
        } else {
            text.trim().graphemes(true).filter(|character| character.starts_with(is_entry)).count()
        }
    }

    /// Whether some text is a whole map of a board of fixed size.
    pub(super) fn is_whole(&self, text: &str) -> bool {
        self.size == Some(self.entries(text)) && self.tally(text).strangers == 0 && !text.chars().all(|it| it == '#')
    }

    pub(super) fn describe(&self) -> String {
        let classes = [(self.digits, "digits"), (self.capitals, "capital letters")];
        let classes = classes.into_iter().filter(|(has, _)| *has).map(|(_, name)| name.to_string());
        listed(classes.chain(self.glyphs.iter().unique().map(|glyph| format!("`{glyph}`"))), "and")
    }
}
