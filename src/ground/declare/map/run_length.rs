//! Run-length rows, as Sokoban collections write them: `5#|#@$.#|5#`, and `2(3#-)` for a repeated group.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::MAX_ENTRIES;

fn is_digit(character: &str) -> bool {
    character.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether a line has a count before a glyph, or is a whole map with bars between its rows.
///
/// Any other digit or bar is more likely a numbered piece or a thin wall, and is left to be refused as one.
pub(super) fn is_encoded(line: &str, is_whole_map: bool, is_glyph: impl Fn(&str) -> bool) -> bool {
    let mut pairs = line.graphemes(true).zip(line.graphemes(true).skip(1));
    pairs.any(|(count, next)| is_digit(count) && (is_glyph(next) || next == "("))
        || is_whole_map && line.contains('|') && (is_glyph(" ") || !line.contains(" | "))
}

/// The bytes of each character of each row, or `None` if there are too many. A count of nothing stays as it is.
pub(super) fn decode(line: &str, is_glyph: impl Fn(&str) -> bool) -> Option<Vec<Vec<Range<usize>>>> {
    let has_groups = !is_glyph("(") && !is_glyph(")");
    let mut decoded: Vec<Range<usize>> = Vec::new();
    // For each open group: its count, its bracket, and where its characters begin.
    let mut groups: Vec<(usize, Range<usize>, usize)> = Vec::new();
    let mut digits = 0..0;
    for (at, character) in line.grapheme_indices(true) {
        let bytes = at..at + character.len();
        if is_digit(character) {
            digits.end = bytes.end;
            continue;
        }
        let count = if digits.is_empty() { 1 } else { line[digits].parse().ok()? };
        digits = bytes.end..bytes.end;
        let (count, first) = match (character, groups.last()) {
            ("(", _) if has_groups => {
                groups.push((count, bytes, decoded.len()));
                continue;
            }
            (")", Some(&(count, _, first))) => {
                groups.pop();
                (count, first)
            }
            _ => {
                decoded.push(bytes);
                (count, decoded.len() - 1)
            }
        };
        let repeated = decoded.split_off(first);
        let length =
            repeated.len().checked_mul(count).filter(|&length| length <= MAX_ENTRIES - first.min(MAX_ENTRIES))?;
        decoded.extend(repeated.into_iter().cycle().take(length));
    }
    decoded.extend(groups.into_iter().map(|(_, bracket, _)| bracket));
    decoded.extend((!digits.is_empty()).then_some(digits));
    decoded.pop_if(|last| &line[last.clone()] == "|");
    Some(decoded.split(|bytes| &line[bytes.clone()] == "|").map(<[_]>::to_vec).collect())
}
