//! Maps: splits one into entries, and either draws a board with them or lays them on one.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::World;
use crate::diagnostic::{Code, Problem, Span, counted, listed};
use crate::ground::limits::{MAX_CELLS, too_many_cells};
use crate::ground::{Res, Stop};
use crate::model::{Shape, Spot, Value};
use crate::spec::{Constant, Literal};

/// What an entry stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Value(Value),
    Block(char),
    Outside,
    /// `?`.
    Free,
    Unknown,
}

pub(crate) struct Entry<'s> {
    pub(crate) text: Cow<'s, str>,
    pub(crate) mark: Mark,
    pub(crate) span: Span,
    /// Its column of text.
    column: usize,
}

#[derive(Default)]
pub(crate) struct Map<'s> {
    rows: Vec<Vec<Entry<'s>>>,
    span: Span,
    /// Whether each entry is a column of a grid, however wide it is.
    by_entry: bool,
    tab: Option<Span>,
    entries: usize,
}

/// A map may hold any number of `#`, but not without end.
const MAX_ENTRIES: usize = 64 * MAX_CELLS;

impl<'s> World<'s> {
    fn mark(&self, text: &str) -> Mark {
        let has_blocks = self.board_keys().is_some_and(|board| board.blocks.get() == Some(&true));
        let letter = text.chars().exactly_one().ok().filter(|letter| letter.is_alphabetic() && !letter.is_lowercase());
        match (self.glyphs.known.get(text), text, text.parse(), letter) {
            (Some(glyph), ..) => glyph.mark,
            (_, ".", ..) => Mark::Value(self.empty()),
            (_, "#", ..) => Mark::Outside,
            (_, "?", ..) => Mark::Free,
            (_, _, Ok(number), _) if self.family.is_some() => Mark::Value(Value::Number(number)),
            (.., Some(letter)) if has_blocks => Mark::Block(letter),
            _ => Mark::Unknown,
        }
    }

    /// Reads a map of what the cells hold; or, if `outline`, of only where they are.
    pub(crate) fn read_map(&self, constant: &'s Constant, outline: bool) -> Res<Map<'s>> {
        let is_wide = |text: &str| text.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit));
        let by_entry = self.family.is_some() && (!outline || is_wide(self.spec.sources.text(constant.span)));
        let mut map = Map { span: constant.span, by_entry, ..Map::default() };
        match &constant.literal {
            Literal::Text(text) => self.add_text(&mut map, (text, margin(text)), constant.span, outline)?,
            Literal::Array(rows) if rows.iter().all(|row| row.text().is_some()) => {
                for row in rows {
                    self.add_text(&mut map, (row.text().unwrap_or_default(), 0), row.span, outline)?;
                }
            }
            Literal::Array(rows) if rows.iter().all(|row| row.items().is_some()) => {
                rows.iter().try_for_each(|row| self.add_array(&mut map, row.items().unwrap_or_default()))?;
            }
            Literal::Array(entries) => self.add_array(&mut map, entries)?,
            _ => return Err(not_a_map(constant.span)),
        }
        if outline {
            let cells = map.rows.iter_mut().flatten().filter(|entry| entry.mark != Mark::Outside);
            cells.for_each(|entry| entry.mark = if entry.text == "#" { Mark::Outside } else { Mark::Free });
        }
        let leading = map.rows.iter().take_while(|row| row.is_empty()).count();
        map.rows.drain(..leading);
        map.rows.truncate(map.rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
        Ok(map)
    }

    fn add_array(&self, map: &mut Map<'s>, entries: &'s [Constant]) -> Res<()> {
        let entry = |(place, entry): (usize, &'s Constant)| {
            let text: Cow<str> = match &entry.literal {
                Literal::Number(number) => number.to_string().into(),
                Literal::Text(text) => text.as_str().into(),
                _ => return Err(not_a_map(entry.span)),
            };
            Ok(Entry { mark: self.mark(&text), text, span: entry.span, column: 2 * place })
        };
        map.rows.push(entries.iter().enumerate().map(entry).collect::<Res<_>>()?);
        Ok(())
    }

    fn add_text(&self, map: &mut Map<'s>, (text, margin): (&'s str, usize), span: Span, outline: bool) -> Res<()> {
        let offsets = self.offsets(text, span);
        let spaces_count = !outline && !map.by_entry && self.glyphs.known.contains_key(" ");
        let commas_separate = map.by_entry || !outline && !self.glyphs.known.contains_key(",");
        let mut line_start = 0;
        for line in text.split('\n') {
            let locate = |bytes: Range<usize>| offsets.span(line_start + bytes.start..line_start + bytes.end);
            let (indent, line_length) = (line.len() - line.trim_start().len(), line.len());
            let line = line.trim_end();
            let tab = || line.match_indices('\t').find(|(at, _)| *at >= margin);
            map.tab = map.tab.or_else(|| tab().map(|(at, _)| locate(at..at + 1)));
            let mut found: Vec<(Range<usize>, usize)> = Vec::new();
            let mut column = 0;
            for (at, character) in line.grapheme_indices(true) {
                let (end, is_comma) = (at + character.len(), commas_separate && character == ",");
                if !is_comma && (!character.trim().is_empty() || spaces_count && character == " " && at >= indent) {
                    match found.last_mut().filter(|(last, _)| map.by_entry && last.end == at) {
                        Some((last, _)) => last.end = end,
                        None => found.push((at..end, column)),
                    }
                }
                // A comma and a space together are one gap.
                column += usize::from(!(is_comma && line[end..].starts_with(' ')));
                if map.entries + map.rows.len() + found.len() > MAX_ENTRIES {
                    return Err(too_many_cells(map.span).into());
                }
            }
            map.entries += found.len();
            let entry = |(bytes, column): (Range<usize>, usize)| {
                let text = &line[bytes.clone()];
                Entry { text: text.into(), mark: self.mark(text), span: locate(bytes), column }
            };
            map.rows.push(found.into_iter().map(entry).collect());
            line_start += line_length + 1;
        }
        Ok(())
    }

    /// The error for an entry that stands for nothing here.
    pub(crate) fn unknown_entry(&self, entry: &Entry) -> Stop {
        let (text, capital) = (&*entry.text, entry.text.to_uppercase());
        let problem = Problem::new(Code::BadMap, entry.span, format!("`{text}` is not a glyph"));
        let other_case = self.glyphs.known.keys().find(|glyph| glyph.to_uppercase() == capital);
        let help = match (other_case, self.mark(&capital)) {
            _ if self.glyphs.incomplete || self.spec.incomplete => return Stop::Reported,
            _ if entry.mark == Mark::Free => "`?` means anything, so it stands only in a goal".into(),
            (Some(glyph), _) => format!("did you mean `{glyph}`?"),
            (_, Mark::Block(letter)) => {
                let problem = Problem { code: Code::BadBlock, ..problem };
                return problem.help(format!("a lower-case letter is never a block; did you mean `{letter}`?")).into();
            }
            _ if ["+", "-", "|"].contains(&text) => {
                "a map draws only cells: list thin walls in `[board]`, as `walls = [[\"a1\", \"b1\"]]`, or give this a meaning in `[legend]`".into()
            }
            _ if text.parse::<u64>().is_ok() => {
                "for numbered pieces declare a family, such as `tile = { numbers = \"1..8\" }`; an empty cell is `.`"
                    .into()
            }
            _ => {
                let glyphs = listed(
                    self.glyphs.known.keys().chain(&[".", "#"]).unique().map(|glyph| format!("`{glyph}`")),
                    "and",
                );
                let blocks = if self.pieces.is_empty() && text == capital {
                    "; for blocks, add `blocks = true` to `[board]`"
                } else {
                    ""
                };
                format!("the glyphs are {glyphs}, and `[legend]` can add more{blocks}")
            }
        };
        problem.help(help).into()
    }
}

/// How many bytes of indentation all of a map's rows share.
fn margin(text: &str) -> usize {
    let mut rows = text.lines().filter(|line| !line.trim().is_empty());
    let first = rows.next().unwrap_or_default();
    let shared = |row: &str| row.bytes().zip(first.bytes()).take_while(|(a, b)| a == b).count();
    rows.map(shared).fold(first.len() - first.trim_start().len(), usize::min)
}

fn not_a_map(span: Span) -> Stop {
    Problem::new(
        Code::BadValue,
        span,
        "a map is a string, an array of strings, or an array of numbers, flat or by rows",
    )
    .into()
}

impl<'s> Map<'s> {
    /// The spot of each entry, `#` included, when the map draws the board.
    pub(super) fn draw(&self, shape: Shape) -> Res<Vec<(Spot, &Entry<'s>)>> {
        let entries = || {
            self.rows
                .iter()
                .enumerate()
                .flat_map(|(row, entries)| entries.iter().enumerate().map(move |(place, entry)| (row, place, entry)))
        };
        if matches!(shape, Shape::Line | Shape::Graph) {
            return Ok(entries().enumerate().map(|(place, (.., entry))| ((0, place as i32), entry)).collect());
        }
        if shape == Shape::Grid && self.by_entry {
            return Ok(entries().map(|(row, place, entry)| ((row as i32, place as i32), entry)).collect());
        }
        if let Some(tab) = self.tab {
            let problem = Problem::new(
                Code::BadMap,
                tab,
                "this map draws the board, so its columns matter, and a tab has no one width",
            );
            return Err(problem.help("write spaces").into());
        }
        let slant = |row: usize| if shape == Shape::Grid { 0 } else { row };
        let least = entries().map(|(row, _, entry)| entry.column + slant(row)).min().unwrap_or(0);
        let offset = |row, entry: &Entry| entry.column + slant(row) - least;
        let parity = entries().next().map_or(0, |(row, _, entry)| offset(row, entry) % 2);
        let stray = entries().find(|(row, _, entry)| offset(*row, entry) % 2 != parity);
        if let Some((.., entry)) = stray.filter(|_| shape != Shape::Grid) {
            let problem = Problem::new(Code::BadMap, entry.span, "this entry stands between two cells");
            return Err(problem
                .help("on this shape, entries stand two columns apart, and each row is shifted by one")
                .into());
        }
        let step = if stray.is_some() { 1 } else { 2 };
        Ok(entries().map(|(row, _, entry)| ((row as i32, (offset(row, entry) / step) as i32), entry)).collect())
    }

    /// One entry for each of these spots. A `#` is one only if it `removes` its cell.
    pub(crate) fn fit(&self, spots: &[Spot], removes: bool) -> Res<Vec<&Entry<'s>>> {
        let rows =
            self.rows.iter().map(|row| row.iter().filter(|entry| removes || entry.mark != Mark::Outside).collect_vec());
        let rows = rows.filter(|row| !row.is_empty()).collect_vec();
        let board_rows = spots.chunk_by(|a, b| a.0 == b.0).collect_vec();
        let problem = |span, message| {
            Err(Problem::new(Code::BadMap, span, message).help("give each cell one entry; `.` is an empty cell").into())
        };
        if rows.len() > 1 && board_rows.len() > 1 {
            if let Some((row, cells)) = rows.iter().zip(&board_rows).find(|(row, cells)| row.len() != cells.len()) {
                let (entries, number) = (counted(row.len(), "entry"), cells[0].0 + 1);
                let message = format!(
                    "this row has {entries}, and row {number} of the board has {}",
                    counted(cells.len(), "cell")
                );
                return problem(row[0].span.to(row[row.len() - 1].span), message);
            }
            if rows.len() != board_rows.len() {
                return problem(
                    self.span,
                    format!("this map has {} rows, and the board has {}", rows.len(), board_rows.len()),
                );
            }
        }
        let entries = rows.concat();
        if entries.len() != spots.len() {
            return problem(
                self.span,
                format!(
                    "this map has {}, and the board has {}",
                    counted(entries.len(), "entry"),
                    counted(spots.len(), "cell")
                ),
            );
        }
        Ok(entries)
    }
}
