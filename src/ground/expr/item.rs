//! What an expression gives while a rule is expanded. Only a value survives into the model; the rest is constant.

use std::rc::Rc;

use crate::model::{BlockId, CellId, Term, Value};

/// A row and a column, or the difference of two. Wider than a spot, since it may be far off the board.
pub(crate) type Point = (i64, i64);

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Value(Term),
    Place(Place),
    Direction(Point),
    Block(BlockId),
    /// The family's name: any of its members.
    Family,
    /// `piece`.
    AnyPiece,
    List(List),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Place {
    Board(CellId),
    /// A jug or a variable, and which member of it. It has no `CellId` until every size is known.
    Member(u32, u32),
    /// Off the board. What lies behind a wall has no point, so no step leads back from it.
    Off(Option<Point>),
}

#[derive(Clone, Debug)]
pub(crate) enum List {
    /// The first number and how many. Stays lazy.
    Range(i64, u64),
    Items(Rc<[Item]>),
}

impl Item {
    pub(crate) fn number(number: i64) -> Self {
        Self::Value(Term::number(number))
    }

    pub(crate) fn of(value: Value) -> Self {
        Self::Value(Term::Const(value))
    }

    pub(crate) fn cell(cell: CellId) -> Self {
        Self::Place(Place::Board(cell))
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Item>) -> Self {
        Self::List(List::Items(items.into_iter().collect()))
    }

    pub(crate) fn cells(cells: impl IntoIterator<Item = CellId>) -> Self {
        Self::list(cells.into_iter().map(Self::cell))
    }

    /// The steps that a copy of it costs.
    pub(crate) fn weight(&self) -> u64 {
        if let Self::Value(term) = self { term.size() as u64 } else { 1 }
    }

    pub(crate) fn describe(&self) -> &'static str {
        match self {
            Self::Value(Term::Const(Value::Number(_))) => "a number",
            Self::Value(Term::Const(Value::Bool(_))) => "a boolean",
            Self::Value(Term::Const(Value::Symbol(_))) => "a symbol",
            Self::Value(Term::Const(_)) => "a piece",
            Self::Value(_) => "a value",
            Self::Place(Place::Board(_)) => "a board cell",
            Self::Place(Place::Member(..)) => "a jug or a variable",
            Self::Place(Place::Off(_)) => "a place off the board",
            Self::Direction(_) => "a direction",
            Self::Block(_) => "a block",
            Self::Family | Self::AnyPiece => "a class of pieces",
            Self::List(_) => "a list",
        }
    }
}

impl List {
    pub(crate) fn range(least: i64, most: i64) -> Self {
        Self::Range(least, if most < least { 0 } else { most.abs_diff(least).saturating_add(1) })
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Range(_, len) => *len,
            Self::Items(items) => items.len() as u64,
        }
    }

    /// The member at an index below `len`.
    pub(crate) fn at(&self, index: u64) -> Item {
        match self {
            Self::Range(first, _) => Item::number(first.wrapping_add_unsigned(index)),
            Self::Items(items) => items[index as usize].clone(),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Item> + Clone {
        (0..self.len()).map(|index| self.at(index))
    }
}
