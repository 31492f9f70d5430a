//! Wording that many messages share, and users' text made safe to print.

use std::borrow::Cow;
use std::fmt::Display;

/// A character that a terminal would obey, or that reorders the text around it, as one that only shows.
pub(super) fn printable(character: char) -> char {
    match character {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).expect("each has a control picture"),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        // XML refuses these two.
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// Users' text as one line that is safe on a terminal: a control character becomes its picture, such as `␛`.
pub fn safe(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| printable(c) == c) { text.into() } else { text.chars().map(printable).collect() }
}

/// As [`safe`], but line breaks stay.
pub fn safe_lines(text: &str) -> String {
    text.lines().map(safe).collect::<Vec<_>>().join("\n")
}

/// Text cut down to `most` characters, by leaving out its middle.
pub(crate) fn clipped(text: &str, most: usize) -> Cow<'_, str> {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    let head = text.char_indices().nth(most / 2).map_or(0, |(at, _)| at);
    let tail = text.char_indices().nth_back(most / 3).map_or(0, |(at, _)| at);
    format!("{}…{}", &text[..head], &text[tail..]).into()
}

/// The candidate that `word` is most likely a slip for. The first wins a tie.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    let length = lower.chars().count();
    let allowed = match length {
        0..=2 | 65.. => 0,
        3..=5 => 1,
        6..=8 => 2,
        _ => 3,
    };
    let near = candidates.into_iter().filter(|other| *other != word && other.len() <= 4 * (length + allowed));
    let scored = near.map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other));
    scored.filter(|(distance, _)| *distance <= allowed).min_by_key(|(distance, _)| *distance).map(|(_, other)| other)
}

/// Help for an unknown word: the closest candidate, or else all of them as "the `plural` are ...".
pub fn suggest<'a>(word: &str, plural: &str, candidates: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match closest(word, candidates.clone()) {
        Some(other) => format!("did you mean `{other}`?"),
        None if candidates.clone().into_iter().next().is_none() => format!("there are no {plural}"),
        None => format!("the {plural} are {}", listed(candidates.into_iter().map(|other| format!("`{other}`")), "and")),
    }
}

/// `a, b and c`, cut short if there are many.
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    const MOST: usize = 20;
    let mut items: Vec<String> = items.into_iter().take(MOST + 1).map(|item| item.to_string()).collect();
    if let Some(last) = items.get_mut(MOST) {
        *last = "more".into();
    }
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// `1 cell`, `2 cells`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        _ => format!("{count} {noun}s"),
    }
}
