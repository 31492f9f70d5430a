//! What an expression gives while a rule is expanded. Only a value survives into the model; the rest is constant.

use std::rc::Rc;

use super::List;
use super::list::ListKey;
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

/// A constant item in a form that can be hashed and compared. A cell is a place, whatever it holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Value(Value),
    Place(Place),
    Direction(Point),
    Family,
    AnyPiece,
    List(Rc<ListKey>),
    /// Numbers that follow one another, however the list was written: the first, and how many.
    Run(i64, u64),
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
        Self::List(List::of(items.into_iter().collect()))
    }

    pub(crate) fn cells(cells: impl IntoIterator<Item = CellId>) -> Self {
        Self::list(cells.into_iter().map(Self::cell))
    }

    /// A clone, which for the commonest items takes no call.
    #[inline(always)]
    pub(crate) fn copy(&self) -> Self {
        match *self {
            Self::Value(Term::Const(value)) => Self::of(value),
            Self::Place(Place::Board(cell)) => Self::cell(cell),
            _ => self.clone(),
        }
    }

    #[inline(always)]
    pub(crate) fn constant_number(&self) -> Option<i64> {
        if let Self::Value(Term::Const(Value::Number(number))) = *self { Some(number) } else { None }
    }

    /// `None` for a block, and for what reads the position or has no value.
    pub(crate) fn key(&self) -> Option<Key> {
        Some(match self {
            Self::Value(term) => Key::Value(term.constant()?),
            Self::Place(place) => Key::Place(*place),
            Self::Direction(by) => Key::Direction(*by),
            Self::Block(_) => return None,
            Self::Family => Key::Family,
            Self::AnyPiece => Key::AnyPiece,
            Self::List(list) => list.key()?,
        })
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
