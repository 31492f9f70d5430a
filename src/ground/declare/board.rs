//! Builds the board from its size keys, its own map or the start's.

use std::cell::OnceCell;

use indexmap::IndexMap;

use super::geometry::coordinate_name;
use super::map::Entry;
use super::walls::Walls;
use super::{Geometry, Mark, Shows, World, map, optional, settings};
use crate::diagnostic::{Code, Mistake, counted};
use crate::ground::limits::{MAX_CELLS, too_many_cells};
use crate::ground::{Res, Stop};
use crate::model::{Block, BlockId, Board, CellId, Shape, Spot};
use crate::spec::types::{self, LABELS, SHAPES};
use crate::spec::{Constant, Given};

fn spots_of(shape: Shape, (rows, cols): Spot) -> Vec<Spot> {
    let side = (rows + 1) / 2;
    let stands = |&(row, col): &Spot| match shape {
        Shape::Triangle => col <= row,
        Shape::Hexagon => (row - col).abs() < side,
        _ => true,
    };
    (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))).filter(stands).collect()
}

pub(super) fn shape(world: &World) -> Res<Shape> {
    let Given { key, value: keys, .. } = world.spec.puzzle.board.given().ok_or(Stop::Reported)?;
    let help = "add `shape = \"grid\"`, or `line`, `triangle`, `hexagon` or `graph`";
    let no_shape = || world.missing(*key, "the board needs a `shape`", help);
    Ok(match settings::word(world, &keys.shape, "shapes", SHAPES)?.ok_or_else(no_shape)? {
        "line" => Shape::Line,
        "grid" => Shape::Grid,
        "triangle" => Shape::Triangle,
        "hexagon" => Shape::Hexagon,
        _ => Shape::Graph,
    })
}

/// Whether `[board]` has a size or a map.
pub(super) fn is_given(world: &World) -> bool {
    let has_either = |keys: &types::Board| keys.size.key().or(keys.rows.key()).or(keys.map.key()).is_some();
    world.spec.puzzle.board.get().is_some_and(has_either)
}

pub(super) fn build(world: &World) -> Res<Geometry> {
    let Given { key, value: keys, .. } = world.spec.puzzle.board.given().ok_or(Stop::Reported)?;
    let shape = shape(world)?;
    let switch = |field| optional(field)?.map_or(Ok(false), |given| settings::truth(world, given));
    let (wrap, diagonals) = (switch(&keys.wrap)?, switch(&keys.diagonals)?);
    check_keys(world, keys, shape, wrap)?;
    let start = world.spec.puzzle.start.entry("map");
    let start = start.map(|field| map::read(world, field.get().ok_or(Stop::Reported)?, Shows::Contents)).transpose()?;
    let outline = optional(&keys.map)?.map(|given| map::read(world, &given.value, Shows::Outline)).transpose()?;
    let size = size(world, keys, shape)?;
    let mut solid = Vec::new();
    let mut is_cell = |spot: Spot, entry: &Entry| {
        let is_outside = entry.mark == Mark::Outside;
        if is_outside && shape == Shape::Grid && entry.text != " " {
            solid.push(spot);
        }
        !is_outside
    };
    let (extent, spots) = match (size, outline.as_ref().or(start.as_ref())) {
        (Some(extent), _) => {
            let mut spots = spots_of(shape, extent);
            if let Some(map) = &start {
                let mut entries = map.fit(&spots, true)?.into_iter();
                spots.retain(|&spot| entries.next().is_some_and(|entry| is_cell(spot, entry)));
            }
            (extent, spots)
        }
        (None, Some(map)) => {
            let drawn = map.draw()?;
            let extent =
                drawn.iter().fold((0, 0), |(rows, cols), ((row, col), _)| (rows.max(row + 1), cols.max(col + 1)));
            (extent, drawn.into_iter().filter(|(spot, entry)| is_cell(*spot, entry)).map(|(spot, _)| spot).collect())
        }
        (None, None) => {
            let help = if shape == Shape::Graph {
                "add `cells = N`, or an array of names"
            } else {
                "add `size = N`, or draw it with a `map` here or in `[start]`"
            };
            return Err(world.missing(*key, "the board needs a size", help));
        }
    };
    let drawing = outline.as_ref().or(start.as_ref()).map_or(*key, |map| map.span);
    if spots.is_empty() {
        return Err(Mistake::new(Code::BadMap, drawing, "this board has no cells")
            .help("a space and `#` are no cells")
            .into());
    } else if spots.len() > MAX_CELLS || extent.1 as usize > 64 * MAX_CELLS {
        return Err(too_many_cells(drawing).into());
    }
    let entries = start.as_ref().map(|map| map.fit(&spots, false)).transpose()?.unwrap_or_default();
    let at = pictured(keys, spots.len())?;
    let regions = regions(world, &entries);
    let board = Board { shape, wrap, extent, spots, solid, at, links: Vec::new(), walls: Walls::new(), regions };
    let first = first_number(world, keys)?;
    Ok(Geometry {
        labels: labels(world, keys, &board, first)?,
        blocks: optional(&keys.blocks)?.filter(|given| given.value).map(|_| blocks(&board, &entries)),
        board,
        first,
        diagonals,
        own_lines: keys.lines.key().or(keys.edges.key()),
        rows_and_cols: OnceCell::new(),
    })
}

fn first_number(world: &World, keys: &types::Board) -> Res<i64> {
    let Some(given) = optional(&keys.first)? else { return Ok(0) };
    let overflow = || Mistake::new(Code::Overflow, given.span, "the cells' numbers would not fit in 64 bits");
    settings::amount(world, given, i64::MIN, |first| (first > i64::MAX - MAX_CELLS as i64).then(overflow))
}

fn check_keys(world: &World, keys: &types::Board, shape: Shape, wrap: bool) -> Res<()> {
    let word = keys.shape.get().map(|word| word.trim().to_lowercase()).unwrap_or_default();
    let (grid, graph) = (shape == Shape::Grid, shape == Shape::Graph);
    let sized_by = if graph { "its size is `cells`" } else { "its size is `size`" };
    let belongs = [
        (keys.size.key(), !graph, sized_by),
        (keys.rows.key(), grid, sized_by),
        (keys.cols.key(), grid, sized_by),
        (keys.cells.key(), graph, sized_by),
        (keys.wrap.key(), grid || shape == Shape::Line, "only a `line` or a `grid` wraps"),
        (keys.diagonals.key(), grid, "only a `grid` has diagonals"),
        (keys.blocks.key(), grid, "blocks stand on a `grid`"),
        (keys.walls.key(), grid, "walls stand on a `grid`; on any other board, list the `edges` that are open"),
        (keys.at.key(), graph, "only a `graph` is placed by hand"),
    ];
    let foreign = belongs.into_iter().filter_map(|(key, belongs, help)| {
        key.filter(|_| !belongs).map(|key| {
            Mistake::new(Code::UnknownKey, key, format!("a `{word}` has no `{}`", world.quote(key))).help(help)
        })
    });
    let blocks = keys.blocks.given().filter(|given| given.value).map(|given| given.key);
    let (sides, count) = (keys.rows.key().or(keys.cols.key()), keys.size.key().or(keys.cells.key()));
    let exclusive = [
        (keys.map.key(), count.or(sides)),
        (sides, count),
        (keys.edges.key(), keys.lines.key()),
        (keys.wrap.key().filter(|_| wrap), blocks),
        (keys.walls.key(), keys.edges.key().or(keys.lines.key()).or(blocks)),
    ];
    let conflicts = exclusive.into_iter().filter_map(|(a, b)| {
        let (first, second) = (a.min(b)?, a.max(b)?);
        let message = format!("a board cannot have both `{}` and `{}`", world.quote(first), world.quote(second));
        Some(Mistake::new(Code::ConflictingKeys, second, message).also(first, "").help("keep one of them"))
    });
    let mut mistakes: Vec<Mistake> = foreign.collect();
    if mistakes.is_empty() {
        mistakes.extend(conflicts);
    }
    let is_sound = mistakes.is_empty();
    mistakes.into_iter().for_each(|mistake| world.report(mistake));
    if is_sound { Ok(()) } else { Err(Stop::Reported) }
}

/// The rows and columns that the size keys give, if there are any.
fn size(world: &World, keys: &types::Board, shape: Shape) -> Res<Option<Spot>> {
    let side = |given: &Given<Constant>, cells: &dyn Fn(i64) -> i64| {
        let too_many = |side: i64| side > MAX_CELLS as i64 || cells(side) > MAX_CELLS as i64;
        settings::amount(world, given, 1, |side| too_many(side).then(|| too_many_cells(given.span)))
            .map(|side| side as i32)
    };
    Ok(Some(match (optional(&keys.size)?.or(optional(&keys.cells)?), optional(&keys.rows)?, optional(&keys.cols)?) {
        (Some(size), ..) => match (shape, size.value.items()) {
            (Shape::Graph, Some(names)) if names.len() > MAX_CELLS => {
                return Err(too_many_cells(size.span).into());
            }
            (Shape::Graph, Some(names)) => (1, names.len() as i32),
            (Shape::Line | Shape::Graph, _) => (1, side(size, &|n| n)?),
            (Shape::Grid, _) => side(size, &|n| n * n).map(|n| (n, n))?,
            (Shape::Triangle, _) => side(size, &|n| n * (n + 1) / 2).map(|n| (n, n))?,
            (Shape::Hexagon, _) => side(size, &|n| 3 * n * (n - 1) + 1).map(|n| (2 * n - 1, 2 * n - 1))?,
        },
        (_, Some(rows), Some(cols)) => {
            let rows = side(rows, &|n| n)?;
            (rows, side(cols, &|n| n * i64::from(rows))?)
        }
        (_, Some(only), None) | (_, None, Some(only)) => {
            let help = "add the other, or give a square its `size`";
            return Err(world.missing(only.key, "a grid needs both `rows` and `cols`", help));
        }
        (None, None, None) => return Ok(None),
    }))
}

fn pictured(keys: &types::Board, cells: usize) -> Res<Option<Vec<(f64, f64)>>> {
    let Some(at) = optional(&keys.at)? else { return Ok(None) };
    if at.value.len() != cells {
        let message = format!("`at` places {}, and the board has {cells}", counted(at.value.len(), "cell"));
        return Err(Mistake::new(Code::BadValue, at.span, message).into());
    }
    Ok(Some(at.value.iter().map(|point| (point.0, point.1)).collect()))
}

fn labels(world: &World, keys: &types::Board, board: &Board, first: i64) -> Res<Vec<String>> {
    let chosen = settings::word(world, &keys.labels, "labels", LABELS)?;
    if let (Shape::Graph, Some("coordinates"), Some(key)) = (board.shape, chosen, keys.labels.key()) {
        return Err(Mistake::new(Code::Unavailable, key, "a graph's cells have no coordinates").into());
    }
    let names = keys.cells.get().and_then(Constant::items).filter(|_| chosen.is_none());
    let by_coordinate = chosen.map_or(board.shape == Shape::Grid, |word| word == "coordinates");
    let label = |(index, &(row, col)): (usize, &Spot)| match names.and_then(|names| names.get(col as usize)?.text()) {
        Some(name) => name.into(),
        None if by_coordinate => coordinate_name((row.into(), col.into())),
        None => (first + index as i64).to_string(),
    };
    Ok(board.spots.iter().enumerate().map(label).collect())
}

fn regions(world: &World, entries: &[&Entry]) -> Vec<(String, Vec<CellId>)> {
    let mut regions: Vec<_> = world.glyphs.regions.iter().map(|name| (name.to_string(), Vec::new())).collect();
    for (index, entry) in entries.iter().enumerate() {
        for &region in world.glyphs.known.get(&*entry.text).map_or(&[][..], |glyph| &glyph.regions) {
            regions[region].1.push(CellId::new(index));
        }
    }
    regions.iter_mut().for_each(|(_, cells)| cells.dedup());
    regions
}

/// The blocks of the start's map, in the reading order of their first cells. Each is its own kind until the goal is
/// read.
fn blocks(board: &Board, entries: &[&Entry]) -> Vec<Block> {
    let mut spots: IndexMap<char, Vec<Spot>> = IndexMap::new();
    for (entry, &spot) in entries.iter().zip(&board.spots) {
        if let Mark::Block(letter) = entry.mark {
            spots.entry(letter).or_default().push(spot);
        }
    }
    let block = |(index, (letter, spots)): (usize, (char, Vec<Spot>))| {
        let shape = spots.iter().map(|(row, col)| (row - spots[0].0, col - spots[0].1)).collect();
        Block { letter, shape, kind: BlockId::new(index) }
    };
    spots.into_iter().enumerate().map(block).collect()
}
