//! What a player points at to make a move: the cells that it names, and the way that it goes.

use foldhash::HashMap;
use itertools::Itertools;

use super::descriptions::Traits;
use super::direction::Direction;
use crate::model::{CellId, Instance, Model, Position, Step, Term};

/// Where more pieces than this travel at once, as in a turn, none of them stands for the move.
const MOST_TRAVELLERS: usize = 2;

pub struct Gestures<'a> {
    model: &'a Model,
    cells: HashMap<&'a str, CellId>,
}

impl<'a> Gestures<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, cells: model.cells.iter().map(|cell| cell.name.as_str()).zip(model.cell_ids()).collect() }
    }

    /// The cells among an instance's arguments, in order. A number may be an amount as well as a cell's name, so it
    /// counts only if the instance touches that cell, and is no turn of many.
    pub fn cells(&self, instance: &Instance) -> Vec<CellId> {
        let copies = instance.writes.iter().filter(|write| matches!(write.value, Term::Cell(_))).count();
        let is_touched = |cell: CellId| {
            instance.writes.iter().any(|write| write.cell == cell)
                || instance.guard.conjuncts().iter().any(|it| it.as_test().is_some_and(|(tested, _)| tested == cell))
        };
        let named = instance.args().filter_map(|arg| {
            let cell = *self.cells.get(arg)?;
            (arg.parse::<i64>().is_err() || copies <= MOST_TRAVELLERS && is_touched(cell)).then_some(cell)
        });
        named.unique().collect()
    }

    /// The direction among an instance's arguments.
    pub fn named_way(instance: &Instance) -> Option<Direction> {
        instance.args().find_map(Direction::named)
    }

    /// A step's own direction, or else that of its travelling piece, or else from its first cell to its second.
    pub fn way(&self, before: &Position, step: &Step) -> Option<Direction> {
        let (instance, board) = (&self.model.instances[step.instance.index()], self.model.board.as_ref()?);
        let traits = Traits::of(self.model, before, step.clone());
        match traits.travellers {
            0 if traits.direction.is_none() => {
                let on_board = self.cells(instance).into_iter().filter(|cell| cell.index() < board.spots.len());
                on_board.tuple_windows().next().and_then(|(from, to)| Direction::between(board, from, to))
            }
            ..=MOST_TRAVELLERS => traits.direction,
            _ => Self::named_way(instance),
        }
    }
}
