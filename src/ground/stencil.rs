//! Makes a level's model from an earlier level's, where their maps differ only in what some cells hold.
//!
//! Checking a whole spec again takes several times as long as solving a sudoku. If each character that differs is one
//! cell's glyph, and says nothing but that cell's value, then the map is cut into the same entries and draws the same
//! board. So only the start differs. Any level that might get a message of its own is checked in full.

use itertools::Itertools;

use super::Warnings;
use super::declare::{Shows, World, map};
use super::mechanics::Mechanics;
use crate::diagnostic::Span;
use crate::model::{CellId, Model, Position, Term, Value};

pub(crate) struct Stencil {
    /// Where its map is written.
    pub(crate) span: Span,
    map: Box<[u8]>,
    /// For each byte of the map that is a cell's whole entry, that cell.
    cells: Vec<Option<CellId>>,
    /// By ASCII code, the glyphs that give a value and no more.
    values: Vec<Option<Value>>,
    /// The start's `when`.
    premise: Option<Term>,
    /// The values that a warning may miss at the start.
    noted: Vec<Value>,
    model: Model,
    warnings: Warnings,
}

impl Stencil {
    /// `None` unless the spec is a level whose start is just its map.
    pub(super) fn of(world: &World, mechanics: &Mechanics, model: &Model, warnings: &Warnings) -> Option<Self> {
        let (start, (_, level)) = (&world.spec.puzzle.start, world.spec.level?);
        let written = start.entry("map")?.get()?;
        let is_plain = level.contains(written.span)
            && start.entries().all(|(key, _)| matches!(key, "map" | "when"))
            && !world.has_blocks()
            && !model.has_calls()
            && !model.goal.as_ref().is_some_and(|goal| goal.when.mentions_stuck())
            && warnings.of_starts.is_empty()
            && !map::spaces_are_glyphs(world);
        is_plain.then_some(())?;

        let text = written.text().filter(|&text| text == world.spec.sources.text(written.span))?;
        let (board, drawn) = (model.board.as_ref()?, map::read(world, written, Shows::Contents).ok()?);
        let mut cells = vec![None; text.len()];
        for (cell, entry) in board.cells().zip(drawn.fit(&board.spots, false).ok()?) {
            let at = entry.span.start.checked_sub(written.span.start)? as usize;
            // A run-length row has entries that share a glyph.
            cells.get(at)?.is_none().then_some(())?;
            cells[at] = (entry.text.len() == 1).then_some(cell);
        }
        let value = |byte: u8| {
            let value = map::plain_value(world, char::from(byte).encode_utf8(&mut [0; 4]))?;
            (byte.is_ascii_graphic() && byte != b',' && model.cells[0].domain.contains(value)).then_some(value)
        };
        let pieces = model.cells[0].domain.as_range().is_none().then(|| model.cells[0].domain.values());
        let pieces = pieces.into_iter().flatten().filter(|value| matches!(value, Value::Piece(_)));
        let placed = model.goal.iter().flat_map(|goal| &goal.placed).map(|&(_, value)| value);
        Some(Self {
            span: written.span,
            map: text.as_bytes().into(),
            cells,
            values: (0..128).map(value).collect(),
            premise: mechanics.premise.clone(),
            noted: pieces.chain(placed).unique().collect(),
            model: model.clone(),
            warnings: warnings.clone(),
        })
    }

    /// The model and the warnings of the level with this map, unless it must be checked in full.
    pub(crate) fn with_map(&self, map: &str) -> Option<(Model, Warnings)> {
        (map.len() == self.map.len()).then_some(())?;
        let (model, value) = (&self.model, |byte: u8| *self.values.get(usize::from(byte))?);
        let mut start = model.start.clone();
        for ((&old, new), cell) in self.map.iter().zip(map.bytes()).zip(&self.cells) {
            if old != new {
                start.0[(*cell)?.index()] = value(old).and(value(new))?;
            }
        }
        let has_number = |start: &Position| {
            let mut on_board = model.board.iter().flat_map(|board| board.cells());
            on_board.any(|cell| matches!(start.values()[cell.index()], Value::Number(1..)))
        };
        let is_alike = has_number(&start) == has_number(&model.start)
            && self.noted.iter().all(|value| start.values().contains(value) == model.start.values().contains(value))
            && self.premise.as_ref().is_none_or(|premise| premise.holds(&start))
            && !model.forbids.iter().any(|forbid| forbid.condition.holds(&start))
            && !model.is_goal(&start)
            && model.steps(&start).next().is_some();
        is_alike.then(|| (Model { start, ..model.clone() }, self.warnings.clone()))
    }
}
