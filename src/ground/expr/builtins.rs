//! What a name means where no `for` or `let` hides it: a declared name, else a built-in one, else a coordinate.

use super::{Item, Kind, Place, Point, Sorts};
use crate::diagnostic::Span;
use crate::ground::declare::{COMPASS, Meaning, World, coordinate};
use crate::ground::{Res, Stop};
use crate::model::{BlockId, Shape, Term, Value};

pub(super) const BUILT_IN: &[&str] = &[
    "cells",
    "jugs",
    "blocks",
    "directions",
    "orthogonal",
    "diagonal",
    "rows",
    "cols",
    "piece",
    "stuck",
    "empty",
    "outside",
    "true",
    "false",
];

/// Those, and the directions.
pub(crate) fn built_in_names<'a>() -> impl Iterator<Item = &'a str> + Clone {
    BUILT_IN.iter().copied().chain(COMPASS.iter().map(|&(name, _)| name))
}

fn directions(directions: &[(&str, Point)]) -> (Item, Kind) {
    (Item::list(directions.iter().map(|&(_, by)| Item::Direction(by))), Kind::DIRECTION.list())
}

/// What a name stands for, or `None` if nothing has it.
pub(super) fn lookup(world: &World, name: &str, span: Span) -> Res<Option<(Item, Kind)>> {
    let found = match world.names.get(name) {
        // A param's list is shared, where any other is built for the asking.
        Some(&(meaning @ Meaning::Param(_), _)) => return declared(world, meaning, span).map(Some),
        Some(&(meaning, _)) => Some(declared(world, meaning, span)?),
        None => built_in(world, name, span)?,
    };
    if let Some((Item::List(list), kind)) = &found {
        world.effort.spend(list.len() + if kind.depth > 1 { world.board_len() as u64 } else { 0 }, span)?;
    }
    Ok(found)
}

fn declared(world: &World, meaning: Meaning, span: Span) -> Res<(Item, Kind)> {
    let board_cell = world.board_cell_kind();
    Ok(match meaning {
        Meaning::Param(param) => world.param(param, span)?.clone(),
        Meaning::Value(value) => (Item::of(value), Kind::plain(Sorts::of(value))),
        Meaning::Family => (Item::Family, Kind::plain(Sorts::CLASS)),
        Meaning::Variable(variable, member) => {
            let kind = Kind::cell(world.variable(variable, span)?.holder.sorts);
            (Item::Place(Place::Member(variable as u32, member as u32)), kind)
        }
        Meaning::Group(variable) => {
            let group = world.variable(variable, span)?;
            let members = (0..group.count).map(|member| Item::Place(Place::Member(variable as u32, member as u32)));
            (Item::list(members), Kind::cell(group.holder.sorts).list())
        }
        Meaning::Region(region) => {
            (Item::cells(world.board(span)?.board.regions[region].1.iter().copied()), board_cell.list())
        }
        Meaning::GraphCell(place) => (Item::cell(world.board(span)?.drawn_cell((0, place as i64), span)?), board_cell),
        // The checker puts a definition in its place before it looks a name up.
        Meaning::Definition(_) | Meaning::Broken => return Err(Stop::Reported),
    })
}

fn built_in(world: &World, name: &str, span: Span) -> Res<Option<(Item, Kind)>> {
    let board_cell = world.board_cell_kind();
    Ok(Some(match name {
        "empty" => (Item::of(world.empty()), Kind::plain(board_cell.held)),
        "outside" => (Item::of(Value::Outside), Kind::plain(Sorts::PIECE | world.layer_sorts())),
        "piece" => (Item::AnyPiece, Kind::plain(Sorts::CLASS)),
        "stuck" => (Item::Value(Term::Stuck), Kind::BOOL),
        "cells" => (Item::cells(world.board(span)?.board.cells()), board_cell.list()),
        "jugs" => {
            let jugs =
                (0..world.spec.puzzle.jugs.entries().count()).map(|jug| Item::Place(Place::Member(jug as u32, 0)));
            (Item::list(jugs), Kind::cell(Sorts::NUMBER).list())
        }
        "blocks" => {
            let count = world.blocks(span)?.len();
            (Item::list((0..count).map(|block| Item::Block(BlockId::new(block)))), Kind::plain(Sorts::BLOCK).list())
        }
        "rows" | "cols" => {
            let lines = world.board(span)?.rows_or_cols(name == "rows", span)?;
            (Item::list(lines.iter().map(|line| Item::cells(line.iter().copied()))), board_cell.list().list())
        }
        "directions" => directions(world.board(span)?.directions(span)?),
        "orthogonal" | "diagonal" => {
            world.board(span)?.need_grid(name, span)?;
            directions(if name == "orthogonal" { &COMPASS[..4] } else { &COMPASS[4..] })
        }
        _ if COMPASS.iter().any(|(compass, _)| *compass == name) => {
            (Item::Direction(world.board(span)?.direction(name, span)?), Kind::DIRECTION)
        }
        _ => {
            let Some(point) = coordinate(name).filter(|_| world.spec.puzzle.board.key().is_some()) else {
                return Ok(None);
            };
            let board = world.board(span)?;
            // A long word is more likely a slip for a name than a far column.
            if board.board.shape == Shape::Graph || point.1 >= i64::from(board.board.extent.1).max(26) {
                return Ok(None);
            }
            (Item::cell(board.drawn_cell(point, span)?), board_cell)
        }
    }))
}
