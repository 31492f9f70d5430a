//! What the cursor stands in. The text may be half typed, so it is only cut into tokens and never parsed.

use std::ops::Range;

use toml_parser::lexer::TokenKind;

use crate::syntax::in_word;

pub struct Cursor<'t> {
    text: &'t str,
    /// The word that it touches, which may be empty.
    pub word: Range<usize>,
    /// The keys that lead to it, from the top of the file or of its case.
    pub path: Vec<&'t str>,
    pub place: Place,
}

pub enum Place {
    Key,
    /// Inside the string that has these bytes.
    Text(Range<usize>),
    Elsewhere,
}

/// The words of a text, each with where it starts.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    text.split(|character| !in_word(character)).filter(|word| !word.is_empty()).map(move |word| (start(word), word))
}

impl<'t> Cursor<'t> {
    pub fn at(text: &'t str, byte: usize) -> Self {
        let start = text[..byte].trim_end_matches(in_word).len();
        let end = text.len() - text[byte..].trim_start_matches(in_word).len();
        let (mut path, place) = locate(text, end);
        if path.first() == Some(&"cases") {
            path.remove(0);
        }
        Self { text, word: start..end, path, place }
    }

    pub fn word(&self) -> &'t str {
        &self.text[self.word.clone()]
    }

    /// Whether the word follows a dot, as in `c.row`, but not in `1..n`.
    pub fn is_attribute(&self) -> bool {
        self.text[..self.word.start].strip_suffix('.').is_some_and(|before| !before.ends_with('.'))
    }

    /// The names that `for` and `let` give in its string, each with where it starts.
    pub fn locals(&self) -> Vec<(usize, &'t str)> {
        let Place::Text(string) = &self.place else { return Vec::new() };
        let words: Vec<_> = words(&self.text[string.clone()]).map(|(at, word)| (string.start + at, word)).collect();
        let (mut locals, mut in_for, mut is_naming) = (Vec::new(), false, false);
        for (place, &(at, word)) in words.iter().enumerate() {
            let next = words.get(place + 1).map(|&(_, next)| next);
            match word {
                "for" => (in_for, is_naming) = (true, true),
                "let" => (in_for, is_naming) = (false, true),
                "in" => is_naming = false,
                "if" | "do" => (in_for, is_naming) = (false, false),
                _ if is_naming || in_for && next == Some("in") => {
                    locals.push((at, word));
                    is_naming &= in_for;
                }
                _ => {}
            }
        }
        locals
    }
}

/// Follows the headers, keys and brackets that come before a byte.
fn locate(text: &str, byte: usize) -> (Vec<&str>, Place) {
    let (mut path, mut header_length, mut in_header, mut in_value) = (Vec::new(), 0, false, false);
    // For each open bracket: the length of the path there if it is an inline table's, or else `None`.
    let mut brackets: Vec<Option<usize>> = Vec::new();
    for token in toml_parser::Source::new(text).lex().take_while(|token| token.span().start() < byte) {
        let (bytes, is_string) = (token.span().start()..token.span().end(), token.kind().encoding().is_some());
        let is_here = byte <= bytes.end;
        match token.kind() {
            TokenKind::Comment if is_here => return (path, Place::Elsewhere),
            _ if is_string && in_value && is_here => return (path, Place::Text(bytes)),
            kind if (is_string || kind == TokenKind::Atom) && !in_value && !is_here => {
                path.push(text[bytes].trim_matches(['"', '\'']));
            }
            TokenKind::Newline if brackets.is_empty() => {
                if in_header {
                    header_length = path.len();
                }
                path.truncate(header_length);
                (in_header, in_value) = (false, false);
            }
            TokenKind::Equals => in_value = true,
            TokenKind::LeftSquareBracket if !in_value => (in_header, path) = (true, Vec::new()),
            TokenKind::LeftSquareBracket => brackets.push(None),
            TokenKind::LeftCurlyBracket => {
                brackets.push(Some(path.len()));
                in_value = false;
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket if !in_header => {
                path.truncate(brackets.pop().flatten().unwrap_or(path.len()));
                in_value = true;
            }
            TokenKind::Comma => {
                if let Some(&Some(length)) = brackets.last() {
                    path.truncate(length);
                    in_value = false;
                }
            }
            _ => {}
        }
    }
    (path, if in_value { Place::Elsewhere } else { Place::Key })
}
