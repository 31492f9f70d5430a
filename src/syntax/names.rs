//! Which words can be names, and what to say of an attribute or a function that the language lacks.

use itertools::Itertools;
use pest::Parser;

use super::{Attribute, Function, Grammar, Rule};
use crate::diagnostic::{Code, Mistake, Span, closest, suggest};

pub(crate) const KEYWORDS: &[&str] = &[
    "for", "in", "let", "if", "then", "else", "do", "cost", "say", "along", "and", "or", "not", "is", "true", "false",
    "_",
];

/// Words that mean something of their own in an expression, in `[start]` or in `[goal]`.
const RESERVED: &[&str] = &["empty", "outside", "board", "map", "fill", "when"];

/// Why a word cannot be declared as a name, if it cannot.
pub(crate) fn check_name(word: &str, span: Span) -> Result<(), Mistake> {
    if KEYWORDS.contains(&word) || RESERVED.contains(&word) {
        let mistake =
            Mistake::new(Code::BadName, span, format!("`{word}` is a word of the language, so it cannot be a name"));
        return Err(mistake.help(format!("choose another, such as `my_{word}`")));
    }
    if is_name(word) {
        return Ok(());
    }
    let fits = |character: char| is_name(&format!("x{character}"));
    let why = match word.chars().unique().find(|&character| !fits(character)) {
        Some('-') => "the rules would read its `-` as minus".into(),
        Some(' ') => "it holds a space".into(),
        Some(other) => format!("it holds `{other}`"),
        None => "it does not start with a letter".into(),
    };
    let mended = word.replace(['-', ' ', '.'], "_");
    let better = [format!("n{mended}"), mended].into_iter().rfind(|better| is_name(better));
    let mistake = Mistake::new(Code::BadName, span, format!("`{word}` cannot be a name: {why}"));
    Err(mistake.help(better.map_or("use letters, digits and `_`".into(), |better| format!("write `{better}`"))))
}

pub(crate) fn is_name(word: &str) -> bool {
    // Starting the parser costs more than all else that is done with most names.
    if word.is_ascii() {
        let fits = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let begins_well = word.bytes().next().is_some_and(|first| !first.is_ascii_digit());
        return begins_well && word.bytes().all(fits) && !KEYWORDS.contains(&word);
    }
    Grammar::parse(Rule::whole_name, word).is_ok()
}

pub(crate) fn in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub(crate) fn unknown_attribute<'a>(word: &str, span: Span, layers: impl Iterator<Item = &'a str> + Clone) -> Mistake {
    let help = match word {
        "value" | "amount" | "level" | "contents" => {
            "a cell used as a value is what it holds, so leave this out".into()
        }
        "column" | "x" => "did you mean `col`?".into(),
        "y" => "did you mean `row`?".into(),
        "max" | "cap" => "did you mean `capacity`?".into(),
        "len" | "length" | "size" | "count" => "the length of a list is `len(LIST)`".into(),
        _ if Function::named(word).is_some() => format!("`{word}` is a function: write `{word}(...)`"),
        _ => suggest(word, "attributes", layers.chain(Attribute::WORDS.iter().copied())),
    };
    Mistake::new(Code::UnknownName, span, format!("nothing has a `.{word}`")).help(help)
}

pub(crate) fn unknown_function<'a>(word: &str, span: Span, defined: impl Iterator<Item = &'a str> + Clone) -> Mistake {
    let functions = defined.chain(Function::WORDS.iter().copied());
    let help = match (word, closest(word, functions.clone())) {
        ("range", _) => "write `a..b`, which includes both ends".into(),
        ("length" | "size", _) => "did you mean `len`?".into(),
        ("column", _) => "did you mean `col`?".into(),
        ("adjacent", _) => "write `a is in neighbors(b)`".into(),
        (_, None) if Attribute::named(word).is_some() => format!("write `x.{word}`"),
        _ => suggest(word, "functions", functions),
    };
    Mistake::new(Code::UnknownName, span, format!("there is no function `{word}`")).help(help)
}
