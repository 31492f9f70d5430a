//! What an expression may give, as far as is known before any `for` name has a value.

use std::ops::BitOr;

use crate::diagnostic::listed;
use crate::model::Value;

/// A set of sorts of thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sorts(u8);

impl Sorts {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const NUMBER: Self = Self(1);
    pub(crate) const BOOL: Self = Self(2);
    pub(crate) const PIECE: Self = Self(4);
    pub(crate) const SYMBOL: Self = Self(8);
    pub(crate) const DIRECTION: Self = Self(16);
    pub(crate) const BLOCK: Self = Self(32);
    /// `piece`, or the family.
    pub(crate) const CLASS: Self = Self(64);
    pub(crate) const VALUE: Self = Self(15);

    pub(crate) fn of(value: Value) -> Self {
        match value {
            Value::Number(_) => Self::NUMBER,
            Value::Bool(_) => Self::BOOL,
            Value::Symbol(_) => Self::SYMBOL,
            _ => Self::PIECE,
        }
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn describe(self) -> String {
        let names = ["a number", "a boolean", "a piece", "a symbol", "a direction", "a block", "a class of pieces"];
        listed(names.into_iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| name), "or")
    }
}

impl BitOr for Sorts {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A list may mix things, so a kind is a union, and only what no member of it allows is refused early.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kind {
    /// How many lists deep the things stand, at most.
    pub(crate) depth: u8,
    /// The things that are no cells.
    pub(crate) plain: Sorts,
    /// What those that are cells hold.
    pub(crate) held: Sorts,
    /// Nothing is known: it is a mistake already reported, a member of `[]`, or of a list that mixes depths.
    pub(crate) unknown: bool,
}

impl Kind {
    pub(crate) const UNKNOWN: Self = Self { unknown: true, ..Self::plain(Sorts::NONE) };
    pub(crate) const NUMBER: Self = Self::plain(Sorts::NUMBER);
    pub(crate) const BOOL: Self = Self::plain(Sorts::BOOL);
    pub(crate) const DIRECTION: Self = Self::plain(Sorts::DIRECTION);

    pub(crate) const fn plain(plain: Sorts) -> Self {
        Self { depth: 0, plain, held: Sorts::NONE, unknown: false }
    }

    pub(crate) fn cell(held: Sorts) -> Self {
        Self { held, ..Self::default() }
    }

    pub(crate) fn list(self) -> Self {
        Self { depth: self.depth.saturating_add(1), ..self }
    }

    pub(crate) fn member(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }

    pub(crate) fn join(self, other: Self) -> Self {
        let unknown = self.unknown || other.unknown || self.depth != other.depth;
        Self {
            depth: self.depth.max(other.depth),
            plain: self.plain | other.plain,
            held: self.held | other.held,
            unknown,
        }
    }

    /// What it is when used as a value.
    pub(crate) fn sorts(self) -> Sorts {
        self.plain | self.held
    }

    pub(crate) fn may_be(self, sorts: Sorts) -> bool {
        self.unknown || self.depth == 0 && self.sorts().meets(sorts)
    }

    pub(crate) fn may_be_cell(self) -> bool {
        self.unknown || self.depth == 0 && self.held != Sorts::NONE
    }

    pub(crate) fn is_cell(self) -> bool {
        !self.unknown && self.depth == 0 && self.plain == Sorts::NONE
    }

    pub(crate) fn is_list(self) -> bool {
        !self.unknown && self.depth > 0
    }

    pub(crate) fn describe(self) -> String {
        match self.depth {
            0 if self.is_cell() => format!("a cell that holds {}", self.held.describe()),
            0 => self.sorts().describe(),
            1 => "a list".into(),
            _ => "a list of lists".into(),
        }
    }
}
