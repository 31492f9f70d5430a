//! `[picture]`: the boxes, tubes and river that pictures cannot work out from the rules.

use itertools::Itertools;

use super::Res;
use super::declare::{World, board_cells, settings, variables};
use super::expr::Place;
use crate::diagnostic::{Code, Mistake, Span};
use crate::model::{CellId, CellKind, Enclosure, River, Scenery, Shape, Value};
use crate::spec::{Constant, Field, Given, Literal, Named, OrTable};

/// It leaves out whatever has a mistake.
pub(super) fn read(world: &World) -> Scenery {
    let Some(keys) = world.spec.puzzle.picture.get().filter(|_| world.is_laid_out()) else { return Scenery::default() };
    Scenery {
        boxes: world.settle(enclosures(world, &keys.boxes)).unwrap_or_default(),
        tubes: world.settle(tubes(world, &keys.tubes)).unwrap_or_default(),
        river: keys.river.given().and_then(|given| world.settle(river(world, given)).flatten()),
    }
}

fn enclosures(world: &World, field: &Field<OrTable<Constant, Named<Constant>>>) -> Res<Vec<Enclosure>> {
    let mut all = Vec::new();
    match field.get() {
        None | Some(OrTable::Short(Constant { literal: Literal::Bool(false), .. })) => {}
        Some(OrTable::Short(lists)) => {
            for (places, span) in settings::read_cells(world, lists, |evaluator, expr| evaluator.lines(expr))? {
                all.push(enclosure("", &places, span)?);
            }
        }
        Some(OrTable::Table(labelled)) => {
            for (label, cells) in labelled.entries().filter_map(|(label, field)| Some((label, field.get()?))) {
                let places = settings::read_cells(world, cells, |evaluator, expr| evaluator.places(expr))?;
                all.push(enclosure(label, &places, cells.span)?);
            }
        }
    }
    Ok(all.into_iter().filter(|enclosure| !enclosure.cells.is_empty()).unique().collect())
}

fn enclosure(label: &str, places: &[Place], span: Span) -> Res<Enclosure> {
    Ok(Enclosure { label: label.into(), cells: board_cells(places, span)?.into_iter().sorted().dedup().collect() })
}

fn tubes(world: &World, field: &Field<OrTable<Constant, Named<Constant>>>) -> Res<Vec<Enclosure>> {
    let tubes = enclosures(world, field)?;
    let Some(given) = field.given().filter(|_| !tubes.is_empty()) else { return Ok(tubes) };
    let board = &world.board(given.key)?.board;
    let is_upright = |tube: &Enclosure| {
        tube.cells.iter().tuple_windows().all(|(&above, &below)| board.offset(above, (1, 0)) == Some(below))
    };
    if board.shape == Shape::Grid && tubes.iter().all(is_upright) {
        return Ok(tubes);
    }
    let mistake = Mistake::new(Code::BadValue, given.span, "a tube is cells of a grid that stand one above another");
    Err(mistake.help("write `tubes = \"cols\"`; `boxes` can have any shape").into())
}

fn river(world: &World, given: &Given<OrTable<bool, Named<Constant>>>) -> Res<Option<River>> {
    let counted = match &given.value {
        OrTable::Short(false) => return Ok(None),
        OrTable::Short(true) => Vec::new(),
        OrTable::Table(counts) => counts.entries().filter_map(|(name, field)| Some((name, field.get()?))).collect(),
    };
    let cells = variables::cells(world);
    let banks = cells.iter().filter(|cell| cell.kind == CellKind::Variable).map(|cell| &cell.domain);
    let mut banks = banks.filter(|values| values.len() == 2 && matches!(values.at(0), Value::Symbol(_)));
    let banks = banks.next().cloned().ok_or_else(|| {
        Mistake::new(Code::Unavailable, given.key, "a river needs a variable with two symbols, which name its banks")
            .help("add one to `[vars]`, such as `boat = [\"left\", \"right\"]`")
    })?;
    let mut counts = Vec::new();
    for (name, variable) in counted {
        let place = settings::read(world, variable, |evaluator, expr, _| evaluator.place(expr))?;
        let is_count = |cell: &CellId| {
            let cell = &cells[cell.index()];
            cell.kind == CellKind::Variable && matches!(cell.domain.as_range(), Some((0, _)))
        };
        let cell = world.cell_id(place).filter(is_count).ok_or_else(|| {
            Mistake::new(Code::BadValue, variable.span, "this is not a variable that counts from 0")
                .help("name one with values such as `\"0..3\"`, which tells how many are on the first bank")
        })?;
        counts.push((name.into(), cell));
    }
    Ok(Some(River { banks, counts }))
}
