//! The names that an overlay adds. A slip in one would quietly make another puzzle, so they are looked into.

use std::sync::Arc;

use super::tree::TomlTable;
use crate::diagnostic::{Code, Mistake, Span, suggest};

/// The tables whose keys declare names, and what each key declares.
const DECLARING: &[(&str, &str)] = &[
    ("params", "param"),
    ("pieces", "piece"),
    ("jugs", "jug"),
    ("vars", "variable"),
    ("layers", "layer"),
    ("define", "definition"),
    ("moves", "move"),
    ("rules", "rule"),
    ("forbid", "forbid"),
];

/// The most new names of one table that are looked into.
pub(super) const MOST_NAMES: usize = 100;

/// What the keys of a top-level table declare, if they do.
pub(super) fn declares(table: &str) -> Option<&'static str> {
    DECLARING.iter().find(|(known, _)| *known == table).map(|(_, noun)| *noun)
}

/// The keys of `over` that `under` lacks.
pub(super) fn new_names<'a>(under: &'a TomlTable, over: &'a TomlTable) -> impl Iterator<Item = (&'a str, Span)> {
    over.iter()
        .filter(|(name, _)| !under.contains_key(*name))
        .map(|(name, entry)| (&**name, entry.key))
        .take(MOST_NAMES)
}

pub(super) fn not_declared(name: &str, span: Span, noun: &str, known: &TomlTable) -> Mistake {
    let help = suggest(name, &format!("{noun}s"), known.keys().map(|name| &**name));
    Mistake::new(Code::BadOverlay, span, format!("there is no {noun} `{name}` to set")).help(help)
}

/// The known name that a new one is a single typing mistake from. Names in a series, as `jug2` and `jug_b`, are meant.
pub(super) fn slip_for<'a>(name: &str, known: impl IntoIterator<Item = &'a Arc<str>>) -> Option<&'a str> {
    let lower = name.to_lowercase();
    let is_near = |other: &str| {
        let (other, length) = (other.to_lowercase(), lower.chars().count());
        let (shorter, longer) = (length.min(other.chars().count()), length.max(other.chars().count()));
        (3..=64).contains(&longer) && longer - shorter <= 1 && strsim::osa_distance(&lower, &other) <= 1
    };
    known.into_iter().map(|other| &**other).find(|other| is_near(other) && stem(other) != stem(name))
}

/// A name without what tells it from others of its series: `jug2`, `jug_b` and `jugB` all give `jug`.
fn stem(name: &str) -> String {
    const SEPARATORS: [char; 2] = [' ', '_'];
    let mut bare = name.replace(|character: char| !character.is_alphabetic() && !SEPARATORS.contains(&character), "");
    let mut from_the_end = bare.chars().rev();
    if let (Some(last), Some(before)) = (from_the_end.next(), from_the_end.next())
        && (!before.is_alphabetic() || last.is_uppercase() && before.is_lowercase())
    {
        bare.pop();
    }
    bare.trim_end_matches(SEPARATORS).into()
}

pub(super) fn looks_like_slip(name: &str, span: Span, noun: &str, meant: &str) -> Mistake {
    let message = format!("`{name}` would be a new {noun}, but it looks like a slip for `{meant}`");
    let help =
        format!("write `{meant}`; or, if it is new, give it a name less like that, or restate `{meant}` beside it");
    Mistake::new(Code::BadOverlay, span, message).help(help)
}
