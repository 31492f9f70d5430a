//! Wording that many messages share, and users' text made safe to print.

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;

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

/// The one word that some help offers in place of a slip.
pub(super) fn meant(help: &str) -> Option<&str> {
    help.rsplit_once("did you mean `")?.1.strip_suffix("`?").filter(|word| !word.contains('`'))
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

/// A count with its digits in groups of three.
pub(crate) fn grouped(count: impl ToString) -> String {
    let text = count.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    format!("{sign}{}", digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).format(","))
}

/// `1 cell`, `2,000 cells`.
pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let stem = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    match (grouped(count), stem) {
        (count, _) if count == "1" => format!("1 {noun}"),
        (count, Some(stem)) => format!("{count} {stem}ies"),
        (count, None) => format!("{count} {noun}s"),
    }
}

/// Text on one line that cannot steer a terminal or break XML. A line break becomes a space.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if is_plain_ascii(text) {
        text.into()
    } else if text.contains('\n') {
        text.lines().map(safe).join(" ").into()
    } else {
        safe(text)
    }
}

/// Whether each byte is a character that prints in one column: the usual case, and far quicker to handle.
pub(crate) fn is_plain_ascii(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}
