//! Maps: splits one into entries, and either draws a board with them or lays them on one.

mod alphabet;
mod read;
mod run_length;
mod sky;
mod write;

use std::borrow::Cow;

use itertools::Itertools;

use super::World;
use crate::diagnostic::{Code, Mistake, Span, counted, listed};
use crate::ground::limits::MAX_CELLS;
use crate::ground::{Res, Stop};
use crate::model::{Shape, Spot, Value};
pub(crate) use alphabet::alphabet;
use read::mark;
pub(crate) use read::{Shows, read};
pub use write::MapWriter;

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
    /// Whether it is a space before its row's first glyph, or after its last.
    in_margin: bool,
}

pub(crate) struct Map<'s> {
    /// The board's.
    shape: Shape,
    /// Whether `[board]` has a size or a map, so that the start's map does not draw it.
    board_is_given: bool,
    rows: Vec<Vec<Entry<'s>>>,
    pub(super) span: Span,
    /// Whether each entry is a column of a grid, however wide it is.
    by_word: bool,
    /// The columns of its widest row of text.
    width: usize,
    tab: Option<Span>,
    entries: usize,
}

/// A map may hold any number of `#`, but not without end.
const MAX_ENTRIES: usize = 64 * MAX_CELLS;

/// The layers that an entry's glyph sets, each with its value.
pub(crate) fn layers_of<'w>(world: &'w World, entry: &Entry) -> &'w [(usize, Value)] {
    world.glyphs.known.get(&*entry.text).map_or(&[], |glyph| &glyph.layers)
}

/// The value of a glyph that puts its cell in no region and sets no layer.
pub(crate) fn plain_value(world: &World, text: &str) -> Option<Value> {
    let is_plain = world.glyphs.known.get(text).is_none_or(|glyph| glyph.regions.is_empty() && glyph.layers.is_empty());
    if let (Mark::Value(value), true) = (mark(world, text), is_plain) { Some(value) } else { None }
}

/// Whether a space may be a cell. The other glyphs then decide which spaces are.
pub(crate) fn spaces_are_glyphs(world: &World) -> bool {
    world.glyphs.known.contains_key(" ")
}

/// The error for an entry that stands for nothing here.
pub(crate) fn unknown_entry(world: &World, entry: &Entry) -> Stop {
    let (text, capital) = (&*entry.text, entry.text.to_uppercase());
    let mistake = Mistake::new(Code::BadMap, entry.span, format!("`{text}` is not a glyph"));
    let other_case = world.glyphs.known.keys().find(|glyph| glyph.to_uppercase() == capital);
    let help = match (other_case, mark(world, &capital)) {
        _ if world.glyphs.incomplete || world.spec.incomplete => return Stop::Reported,
        _ if entry.mark == Mark::Free => "`?` means anything, so it stands only in a goal".into(),
        (Some(glyph), _) => format!("did you mean `{glyph}`?"),
        (_, Mark::Block(letter)) => {
            let mistake = Mistake { code: Code::BadBlock, ..mistake };
            return mistake.help(format!("a lower-case letter is never a block; did you mean `{letter}`?")).into();
        }
        _ if ["_", "□", "·"].contains(&text) || world.family.is_some() && ["-", "x", "X", "*"].contains(&text) => {
            format!("an empty cell is `.`; to write it this way, add `\"{text}\" = \"empty\"` under `[legend]`")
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
                world.glyphs.known.keys().chain(&[".", "#"]).unique().map(|glyph| format!("`{glyph}`")),
                "and",
            );
            let blocks = if world.pieces.is_empty() && world.family.is_none() && text != text.to_lowercase() {
                "; for blocks, add `blocks = true` to `[board]`"
            } else {
                ""
            };
            format!("the glyphs are {glyphs}, and `[legend]` can add more{blocks}")
        }
    };
    mistake.help(help).into()
}

impl<'s> Map<'s> {
    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Entry<'s>]> {
        self.rows.iter().map(Vec::as_slice)
    }

    /// Whether its line breaks matter.
    fn has_rows(&self) -> bool {
        !matches!(self.shape, Shape::Line | Shape::Graph)
    }

    /// The spot of each entry, `#` included, when the map draws the board.
    pub(crate) fn draw(&self) -> Res<Vec<(Spot, &Entry<'s>)>> {
        let shape = self.shape;
        let entries = || {
            self.rows
                .iter()
                .enumerate()
                .flat_map(|(row, entries)| entries.iter().enumerate().map(move |(place, entry)| (row, place, entry)))
        };
        if !self.has_rows() {
            return Ok(entries().enumerate().map(|(place, (.., entry))| ((0, place as i32), entry)).collect());
        }
        if shape == Shape::Grid && self.by_word {
            return Ok(entries().map(|(row, place, entry)| ((row as i32, place as i32), entry)).collect());
        }
        if let Some(tab) = self.tab {
            let message = "this map draws the board, so its columns matter, and a tab has no one width";
            return Err(Mistake::new(Code::BadMap, tab, message).help("write spaces").into());
        }
        let slant = |row: usize| if shape == Shape::Grid { 0 } else { row };
        let least = entries().map(|(row, _, entry)| entry.column + slant(row)).min().unwrap_or(0);
        let offset = |row, entry: &Entry| entry.column + slant(row) - least;
        let parity = entries().next().map_or(0, |(row, _, entry)| offset(row, entry) % 2);
        let stray = entries().find(|(row, _, entry)| offset(*row, entry) % 2 != parity);
        if let Some((.., entry)) = stray.filter(|_| shape != Shape::Grid) {
            let mistake = Mistake::new(Code::BadMap, entry.span, "this entry stands between two cells");
            return Err(mistake
                .help("on this shape, entries stand two columns apart, and each row is shifted by one")
                .into());
        }
        let step = if stray.is_some() { 1 } else { 2 };
        Ok(entries().map(|(row, _, entry)| ((row as i32, (offset(row, entry) / step) as i32), entry)).collect())
    }

    /// One entry for each of these spots. A `#` is one only if it `removes` its cell.
    pub(crate) fn fit(&self, spots: &[Spot], removes: bool) -> Res<Vec<&Entry<'s>>> {
        let is_cell = |entry: &&Entry| removes || entry.mark != Mark::Outside;
        // A board that has its shape already needs no sky where the glyphs fill it.
        let needs_sky =
            self.rows.iter().flatten().filter(is_cell).filter(|entry| !entry.in_margin).count() < spots.len();
        let rows = self.rows.iter().map(|row| row.iter().filter(is_cell).filter(|entry| needs_sky || !entry.in_margin));
        let rows = rows.map(Itertools::collect_vec).filter(|row| !row.is_empty()).collect_vec();
        let board_rows = spots.chunk_by(|a, b| a.0 == b.0).collect_vec();
        let mistake = |span, message| {
            Err(Mistake::new(Code::BadMap, span, message).help("give each cell one entry; `.` is an empty cell").into())
        };
        // A board that is said to have one row is a line, however its maps are broken.
        let is_line = board_rows.len() == 1 && self.board_is_given;
        if rows.len() > 1 && self.has_rows() && !is_line {
            if board_rows.len() == 1 {
                let message = format!("this map has {} rows, and the board has 1", rows.len());
                let help = "give `[board]` its size; without one, a start's map on one line draws a board of one row";
                return Err(Mistake::new(Code::BadMap, self.span, message).help(help).into());
            }
            if let Some((row, cells)) = rows.iter().zip(&board_rows).find(|(row, cells)| row.len() != cells.len()) {
                let (entries, number) = (counted(row.len(), "entry"), cells[0].0 + 1);
                let message = format!(
                    "this row has {entries}, and row {number} of the board has {}",
                    counted(cells.len(), "cell")
                );
                return mistake(row[0].span.to(row[row.len() - 1].span), message);
            }
            if rows.len() != board_rows.len() {
                let message = format!("this map has {} rows, and the board has {}", rows.len(), board_rows.len());
                return mistake(self.span, message);
            }
        }
        let entries = rows.concat();
        if entries.len() != spots.len() {
            let (entries, cells) = (counted(entries.len(), "entry"), counted(spots.len(), "cell"));
            return mistake(self.span, format!("this map has {entries}, and the board has {cells}"));
        }
        Ok(entries)
    }
}
