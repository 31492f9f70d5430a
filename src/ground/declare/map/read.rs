//! Splits a map, in any of its spellings, into rows of entries.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::{Entry, MAX_ENTRIES, Map, Mark, run_length, sky};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::declare::{World, board, settings};
use crate::ground::limits::too_many_cells;
use crate::ground::{Res, Stop};
use crate::model::{Shape, Value};
use crate::spec::{Constant, Literal, Offsets};

/// What a map shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shows {
    /// What the cells hold.
    Contents,
    /// The same, for a part of the board that has no margin.
    Shape,
    /// Only where the cells are.
    Outline,
}

/// How a map's text is cut into entries.
#[derive(Clone, Copy)]
struct Spelling {
    /// An entry is a word, and not a character.
    by_word: bool,
    spaces_count: bool,
    commas_separate: bool,
    run_length: bool,
}

pub(super) fn mark(world: &World, text: &str) -> Mark {
    let letter = text.chars().exactly_one().ok().filter(|letter| letter.is_alphabetic() && !letter.is_lowercase());
    match (world.glyphs.known.get(text), text, text.parse(), letter) {
        (Some(glyph), ..) => glyph.mark,
        (_, ".", ..) => Mark::Value(world.empty()),
        (_, "#", ..) => Mark::Outside,
        (_, "?", ..) => Mark::Free,
        (_, _, Ok(number), _) if world.family.is_some() => Mark::Value(Value::Number(number)),
        (.., Some(letter)) if world.has_blocks() => Mark::Block(letter),
        _ => Mark::Unknown,
    }
}

/// Whether digits and `|` are no glyphs, so that they can spell run-length rows.
pub(super) fn allows_run_length(world: &World) -> bool {
    let is_spelling = |glyph: &&str| glyph.starts_with(|first: char| first.is_ascii_digit() || first == '|');
    world.family.is_none() && !world.glyphs.known.keys().any(is_spelling)
}

pub(super) fn has_word_glyphs(world: &World) -> bool {
    world.glyphs.known.keys().any(|glyph| glyph.graphemes(true).nth(1).is_some())
}

/// Whether a map of a puzzle with a family writes its numbers with nothing between them, as in `53..7`.
fn runs_together(world: &World, texts: &[&str]) -> bool {
    let rows = texts.iter().flat_map(|text| text.lines()).map(|line| words(line).collect_vec());
    let rows = rows.filter(|row| !row.is_empty()).collect_vec();
    let longest = rows.iter().flatten().map(|word| word.graphemes(true).count()).max().unwrap_or(0);
    let has_gaps = rows.iter().any(|row| row.len() > 1);
    match world.single_digits {
        _ if has_word_glyphs(world) || longest < 2 => false,
        // In `1 12 3`, the `12` is a mistake, and not two entries.
        Some(single_digits) => single_digits && (!has_gaps || longest > 2),
        // The numbers go by the board, which this map may draw. As one column, it would need ten rows for a `10`.
        None => !has_gaps && rows.len() < 10,
    }
}

fn spelling(world: &World, texts: &[&str], shows: Shows) -> Spelling {
    let is_wide = |text: &&str| text.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit));
    let contents = shows != Shows::Outline;
    let by_word = world.family.is_some() && (contents || texts.iter().any(is_wide)) && !runs_together(world, texts);
    Spelling {
        by_word,
        spaces_count: contents && !by_word && super::spaces_are_glyphs(world),
        commas_separate: by_word || contents && !world.glyphs.known.contains_key(","),
        run_length: contents && allows_run_length(world),
    }
}

pub(crate) fn read<'s>(world: &World<'s>, constant: &'s Constant, shows: Shows) -> Res<Map<'s>> {
    let written = constant.items().unwrap_or(std::slice::from_ref(constant));
    let texts: Option<Vec<&str>> = written.iter().map(Constant::text).collect();
    let spelling = spelling(world, texts.as_deref().unwrap_or_default(), shows);
    let (shape, span, by_word) = (board::shape(world)?, constant.span, spelling.by_word);
    let mut map = Map {
        shape,
        board_is_given: board::is_given(world),
        rows: Vec::new(),
        span,
        by_word,
        width: 0,
        tab: None,
        entries: 0,
    };
    match (&constant.literal, texts) {
        (Literal::Text(text), _) => add_text(world, &mut map, text, constant.span, spelling)?,
        (_, Some(texts)) => {
            for (text, row) in texts.into_iter().zip(written) {
                let offsets = settings::offsets(world, text, row.span);
                for line in lines(text) {
                    add_line(world, &mut map, Line { text, bytes: line, margin: 0, offsets: &offsets }, spelling)?;
                }
            }
        }
        (Literal::Array(rows), _) if rows.iter().all(|row| row.items().is_some()) => {
            rows.iter().try_for_each(|row| add_array(world, &mut map, row.items().unwrap_or_default()))?;
        }
        (Literal::Array(entries), _) => add_array(world, &mut map, entries)?,
        _ => return Err(not_a_map(constant.span)),
    }
    if shows == Shows::Outline {
        let cells = map.rows.iter_mut().flatten().filter(|entry| entry.mark != Mark::Outside);
        for entry in cells {
            entry.mark = if entry.text == "#" { Mark::Outside } else { Mark::Free };
        }
    }
    if shows == Shows::Contents && spelling.spaces_count && shape == Shape::Grid && mark(world, " ") != Mark::Outside {
        sky::add(&mut map, mark(world, " "))?;
    }
    let leading = map.rows.iter().take_while(|row| row.is_empty()).count();
    map.rows.drain(..leading);
    map.rows.truncate(map.rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
    Ok(map)
}

fn add_array<'s>(world: &World<'s>, map: &mut Map<'s>, entries: &'s [Constant]) -> Res<()> {
    let entry = |(place, entry): (usize, &'s Constant)| {
        let text: Cow<str> = match &entry.literal {
            Literal::Number(number) => number.to_string().into(),
            Literal::Text(text) => text.as_str().into(),
            _ => return Err(not_a_map(entry.span)),
        };
        Ok(Entry { mark: mark(world, &text), text, span: entry.span, column: 2 * place, in_margin: false })
    };
    map.rows.push(entries.iter().enumerate().map(entry).collect::<Res<_>>()?);
    Ok(())
}

/// A whole map in one string, whose shared indentation and trailing spaces are only layout.
fn add_text<'s>(world: &World<'s>, map: &mut Map<'s>, text: &'s str, span: Span, spelling: Spelling) -> Res<()> {
    let (offsets, margin) = (settings::offsets(world, text, span), margin(text));
    let mut lines = lines(text).map(|line| line.start..line.start + text[line].trim_end().len()).collect_vec();
    // What stands beside the quotes is no row. TOML itself drops a line break straight after the opening ones.
    lines.pop_if(|last| (*last).is_empty());
    let opening = world.spec.sources.text(span).trim_start_matches(['"', '\'']);
    let skipped = usize::from(lines.first().is_some_and(Range::is_empty) && !opening.starts_with(['\r', '\n']));
    for bytes in lines.into_iter().skip(skipped) {
        add_line(world, map, Line { text, bytes, margin, offsets: &offsets }, spelling)?;
    }
    Ok(())
}

fn add_line<'s>(world: &World<'s>, map: &mut Map<'s>, line: Line<'s, '_>, spelling: Spelling) -> Res<()> {
    let Line { text, bytes, margin, offsets } = line;
    let first = text.floor_char_boundary((bytes.start + margin).min(bytes.end));
    let row = &text[first..bytes.end];
    let locate = |bytes: Range<usize>| offsets.span(first + bytes.start..first + bytes.end);
    map.tab = map.tab.or_else(|| row.trim_end().find('\t').map(|at| locate(at..at + 1)));
    if map.entries + row.len() > 4 * MAX_ENTRIES {
        return Err(too_many_cells(map.span).into());
    }
    let characters = row.grapheme_indices(true).map(|(at, character)| at..at + character.len());
    let is_glyph = |character: &str| mark(world, character) != Mark::Unknown;
    let rows = if spelling.run_length && run_length::is_encoded(row, row.trim() == text.trim(), is_glyph) {
        run_length::decode(row, is_glyph).ok_or_else(|| too_many_cells(map.span))?
    } else {
        vec![characters.collect()]
    };
    for characters in rows {
        let (found, width) = entries(row, characters, spelling);
        let entry = |(bytes, column): (Range<usize>, usize)| {
            let text = Some(&row[bytes.clone()]).filter(|text| !text.trim().is_empty()).unwrap_or(" ");
            Entry { text: text.into(), mark: mark(world, text), span: locate(bytes), column, in_margin: false }
        };
        map.width = map.width.max(width);
        map.entries += found.len() + 1;
        map.rows.push(found.into_iter().map(entry).collect());
    }
    if map.entries > MAX_ENTRIES { Err(too_many_cells(map.span).into()) } else { Ok(()) }
}

/// One line of a string.
struct Line<'s, 'a> {
    text: &'s str,
    bytes: Range<usize>,
    /// How many bytes of indentation to leave out.
    margin: usize,
    offsets: &'a Offsets,
}

fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.split('\n').map(move |line| {
        let bytes = start..start + line.trim_end_matches('\r').len();
        start += line.len() + 1;
        bytes
    })
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| character.is_whitespace() || character == ',').filter(|word| !word.is_empty())
}

/// The bytes and the column of each entry between a row's first glyph and its last, and the row's width.
fn entries(row: &str, characters: Vec<Range<usize>>, spelling: Spelling) -> (Vec<(Range<usize>, usize)>, usize) {
    let mut found: Vec<(Range<usize>, usize)> = Vec::new();
    let (mut column, mut up_to_last_glyph) = (0, 0);
    for bytes in characters {
        let (character, end) = (&row[bytes.clone()], bytes.end);
        let is_comma = spelling.commas_separate && character == ",";
        if character.trim().is_empty() {
            if spelling.spaces_count && character != "\t" && !found.is_empty() {
                found.push((bytes, column));
            }
        } else if !is_comma {
            match found.last_mut().filter(|(last, _)| spelling.by_word && last.end == bytes.start) {
                Some((last, _)) => last.end = end,
                None => found.push((bytes, column)),
            }
            up_to_last_glyph = found.len();
        }
        // A comma and a space together are one gap.
        column += usize::from(!(is_comma && row[end..].starts_with(' ')));
    }
    found.truncate(up_to_last_glyph);
    (found, column)
}

/// How many bytes of indentation all of a map's rows share.
fn margin(text: &str) -> usize {
    let mut rows = text.lines().filter(|line| !line.trim().is_empty());
    let first = rows.next().unwrap_or_default();
    let shared = |row: &str| row.bytes().zip(first.bytes()).take_while(|(a, b)| a == b).count();
    rows.map(shared).fold(first.len() - first.trim_start().len(), usize::min)
}

fn not_a_map(span: Span) -> Stop {
    let message = "a map is a string, an array of strings, or an array of numbers, flat or by rows";
    Mistake::new(Code::BadValue, span, message).into()
}
