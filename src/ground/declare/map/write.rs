//! Writes a position as a map that reads back: in the spec's own glyphs, and laid out as its start's map is.

use itertools::Itertools;

use super::{Entry, Map, Mark, Shows, read};
use crate::ground::declare::{World, layers};
use crate::model::{Board, CellId, Group, Model, Shape, Value};

/// A map whose cells are left open, to be filled in.
///
/// It draws a *level*: a position's values, and then for each region whether each board cell is in it.
pub struct MapWriter {
    /// Each entry, with its column of text.
    rows: Vec<Vec<(usize, Slot)>>,
    /// Where the board, each layer and each region begin in a level.
    planes: Vec<usize>,
    /// What each glyph says of each plane. Those that the spec's own map uses come first.
    glyphs: Vec<(Vec<Value>, String)>,
    /// What a number or a block's letter says of the planes after the board.
    plain: Vec<Value>,
    by_word: bool,
    /// For each board cell, whether the spec's own map has a space there.
    pub is_space: Vec<bool>,
}

enum Slot {
    Cell(CellId),
    Gap(String),
}

impl MapWriter {
    /// `None` if there is no board.
    pub(in crate::ground) fn of(world: &World, model: &Model) -> Option<Self> {
        let (board, start) = (model.board.as_ref()?, &world.spec.puzzle.start);
        let own = start.entry("map").and_then(|map| read(world, map.get()?, Shows::Contents).ok());
        let cells = own.as_ref().and_then(|map| map.fit(&board.spots, false).ok()).unwrap_or_default();

        let layer_starts = model.layers().map(|layer| layer.members[0].index()).collect_vec();
        let region_starts = (0..board.regions.len()).map(|region| model.cells.len() + region * board.spots.len());
        let default_of = |layer: &Group| {
            let given = start.entry(&layer.name).and_then(|field| layers::value(world, field.get()?.text()?));
            given.map_or(model.cells[layer.members[0].index()].domain.at(0), |(_, value)| value)
        };
        let plain = model.layers().map(default_of).chain(board.regions.iter().map(|_| false).map(Value::Bool));
        let plain = plain.collect_vec();

        let mut glyphs = Vec::new();
        for (text, glyph) in &world.glyphs.known {
            let Mark::Value(value) = glyph.mark else { continue };
            let mut look = [&[value], &plain[..]].concat();
            for &(layer, value) in &glyph.layers {
                let first = layers::cell(world, layer, CellId::new(0)).index();
                look[1 + layer_starts.iter().position(|&start| start == first)?] = value;
            }
            glyph.regions.iter().for_each(|region| look[1 + layer_starts.len() + region] = Value::Bool(true));
            glyphs.push((look, text.to_string()));
        }
        if !world.glyphs.known.contains_key(".") {
            glyphs.insert(0, ([&[model.empty()], &plain[..]].concat(), ".".into()));
        }
        let (mut glyphs, unused): (Vec<_>, Vec<_>) =
            glyphs.into_iter().partition(|(_, text)| cells.iter().any(|entry| entry.text == **text));
        glyphs.extend(unused);

        let spaces_count = super::spaces_are_glyphs(world);
        let mut is_space = cells.iter().map(|entry| entry.text == " ").collect_vec();
        is_space.resize(board.spots.len(), false);
        Some(Self {
            rows: own.as_ref().map_or_else(|| rows_of_board(board, spaces_count), |map| rows_of_map(map, &cells)),
            planes: [0].into_iter().chain(layer_starts).chain(region_starts).collect(),
            glyphs,
            plain,
            by_word: own.as_ref().map_or(model.family.is_some(), |map| map.by_word),
            is_space,
        })
    }

    /// The value of `map` that draws a level: a string, or an array of rows where a row's outer spaces count.
    /// `None` if no glyph stands for what some cell holds.
    pub fn map(&self, model: &Model, level: &[Value]) -> Option<toml::Value> {
        let cells = model.board.as_ref()?.cells();
        let texts: Vec<String> = cells.map(|cell| self.text(model, level, cell)).collect::<Option<_>>()?;
        let widest = texts.iter().map(|text| text.chars().count()).max().filter(|&widest| self.by_word && widest > 1);
        let (mut lines, mut has_outer_space) = (Vec::new(), false);
        for row in &self.rows {
            let (mut line, mut end) = (String::new(), 0);
            for (column, slot) in row {
                let text = match slot {
                    Slot::Cell(cell) => &texts[cell.index()],
                    Slot::Gap(text) => text,
                };
                let least = usize::from(self.by_word && end > 0);
                let gap = match widest {
                    Some(widest) => least + widest.saturating_sub(text.chars().count()),
                    None => column.saturating_sub(end).max(least),
                };
                line.extend([&" ".repeat(gap), text.as_str()]);
                end = column + 1;
            }
            let is_space = |(_, slot): &(usize, Slot)| matches!(slot, Slot::Cell(cell) if texts[cell.index()] == " ");
            has_outer_space |= row.first().into_iter().chain(row.last()).any(is_space);
            lines.push(line);
        }
        Some(if has_outer_space { lines.into() } else { lines.join("\n").into() })
    }

    fn text(&self, model: &Model, level: &[Value], cell: CellId) -> Option<String> {
        let look = || self.planes.iter().map(|plane| &level[plane + cell.index()]);
        let glyph = self.glyphs.iter().find(|(own, _)| look().eq(own)).map(|(_, text)| text.clone());
        let value = level[cell.index()];
        let is_own_name = matches!(value, Value::Number(_) | Value::Block(_)) && look().skip(1).eq(&self.plain);
        glyph.or_else(|| is_own_name.then(|| model.value_name(value).into()))
    }
}

fn rows_of_map(map: &Map, cells: &[&Entry]) -> Vec<Vec<(usize, Slot)>> {
    let mut cells = cells.iter().enumerate().peekable();
    let mut slot = |entry: &Entry| match cells.next_if(|(_, cell)| std::ptr::eq(**cell, entry)) {
        Some((cell, _)) => (entry.column, Slot::Cell(CellId::new(cell))),
        None => (entry.column, Slot::Gap(entry.text.to_string())),
    };
    map.rows().map(|row| row.iter().map(&mut slot).collect()).collect()
}

/// For a start that has no map. Gaps are left blank, unless a space is a glyph.
fn rows_of_board(board: &Board, spaces_count: bool) -> Vec<Vec<(usize, Slot)>> {
    let is_slanted = matches!(board.shape, Shape::Triangle | Shape::Hexagon);
    let column = |&(row, col): &(i32, i32)| if spaces_count { col } else { 2 * col - i32::from(is_slanted) * row };
    let least = board.spots.iter().map(column).min().unwrap_or(0);
    let mut rows = Vec::new();
    for (_, cells) in &board.cells().zip(&board.spots).chunk_by(|(_, spot)| spot.0) {
        let mut row: Vec<(usize, Slot)> = Vec::new();
        for (cell, spot) in cells {
            let column = (column(spot) - least) as usize;
            if spaces_count {
                row.extend((row.len()..column).map(|gap| (gap, Slot::Gap("#".into()))));
            }
            row.push((column, Slot::Cell(cell)));
        }
        rows.push(row);
    }
    rows
}
