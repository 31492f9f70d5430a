//! Expressions with every name resolved and every list unrolled.

use std::sync::Arc;

use super::shared::Summary;
use super::{CellId, Domain, Shared, Value};

/// An expression over the cells of a position. Kinds and overflow were checked when it was built.
///
/// Terms share their operands, so a clone, a hash and a test for equality are all cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Const(Value),
    /// Has no value, as `1 / 0` has none.
    Undefined,
    Cell(CellId),
    /// Whether no move applies. Only in a goal.
    Stuck,
    Unary(Unary, Shared<Term>),
    Binary(Binary, Shared<[Term; 2]>),
    /// Condition, then, else.
    If(Shared<[Term; 3]>),
    /// From the left, stopping at the first that is false.
    And(Shared<Vec<Term>>),
    /// From the left, stopping at the first that is true.
    Or(Shared<Vec<Term>>),
    Sum(Shared<Vec<Term>>),
    Min(Shared<Vec<Term>>),
    Max(Shared<Vec<Term>>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    Negate,
    Abs,
    /// 1 for true and 0 for false: `count` is a sum of these.
    Count,
    /// A member of the board's family: a number other than 0.
    IsFamily,
    /// A named piece or a member of the family.
    IsPiece,
    /// The next value of this domain, the last giving the first.
    Next(Arc<Domain>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    Remainder,
}

impl Term {
    pub const TRUE: Self = Self::Const(Value::Bool(true));
    pub const FALSE: Self = Self::Const(Value::Bool(false));

    pub fn constant(&self) -> Option<Value> {
        if let Self::Const(value) = self { Some(*value) } else { None }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Const(Value::Bool(true)))
    }

    pub fn is_false(&self) -> bool {
        matches!(self, Self::Const(Value::Bool(false)))
    }

    pub fn operands(&self) -> &[Term] {
        match self {
            Self::Const(_) | Self::Undefined | Self::Cell(_) | Self::Stuck => &[],
            Self::Unary(_, operand) => std::slice::from_ref(&**operand),
            Self::Binary(_, pair) => &pair[..],
            Self::If(parts) => &parts[..],
            Self::And(terms) | Self::Or(terms) | Self::Sum(terms) | Self::Min(terms) | Self::Max(terms) => terms,
        }
    }

    pub(super) fn summary(&self) -> &Summary {
        match self {
            Self::Const(_) | Self::Undefined | Self::Cell(_) | Self::Stuck => &Summary::NONE,
            Self::Unary(_, operand) => operand.summary(),
            Self::Binary(_, pair) => pair.summary(),
            Self::If(parts) => parts.summary(),
            Self::And(terms) | Self::Or(terms) | Self::Sum(terms) | Self::Min(terms) | Self::Max(terms) => {
                terms.summary()
            }
        }
    }

    /// Visits this term and every term inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Term)) {
        visit(self);
        self.operands().iter().for_each(|operand| operand.walk(visit));
    }

    /// The cells that it reads, in order, each once.
    pub fn cells(&self) -> Vec<CellId> {
        let mut cells = Vec::new();
        self.walk(&mut |term| {
            if let Self::Cell(cell) = term {
                cells.push(*cell);
            }
        });
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// How many terms it is made of, when written out in full.
    pub fn size(&self) -> usize {
        1 + self.summary().size as usize
    }

    /// The most terms on a way from it down to a leaf.
    pub fn depth(&self) -> usize {
        1 + usize::from(self.summary().depth)
    }

    pub fn mentions_stuck(&self) -> bool {
        matches!(self, Self::Stuck) || self.summary().mention_stuck
    }

    /// Whether its form alone shows that it always has a value.
    pub fn is_total(&self) -> bool {
        let always_applies = match self {
            Self::Const(_) | Self::Cell(_) | Self::Stuck | Self::If(_) | Self::And(_) | Self::Or(_) => true,
            Self::Unary(operator, _) => {
                matches!(operator, Unary::Not | Unary::Count | Unary::IsFamily | Unary::IsPiece)
            }
            Self::Binary(operator, _) => matches!(operator, Binary::Equal | Binary::NotEqual),
            Self::Sum(terms) => terms.summary().are_counts,
            Self::Undefined | Self::Min(_) | Self::Max(_) => false,
        };
        always_applies && self.summary().are_total
    }

    /// The cell and the value, if this is the condition that a cell holds one value. `Covered` is none, since it stands for any block.
    pub fn as_test(&self) -> Option<(CellId, Value)> {
        let Self::Binary(Binary::Equal, pair) = self else { return None };
        match **pair {
            [Self::Cell(cell), Self::Const(value)] | [Self::Const(value), Self::Cell(cell)] => {
                (value != Value::Covered).then_some((cell, value))
            }
            _ => None,
        }
    }

    /// The conditions that must all hold for this one to hold.
    pub fn conjuncts(&self) -> &[Term] {
        match self {
            Self::And(terms) => terms,
            Self::Const(Value::Bool(true)) => &[],
            other => std::slice::from_ref(other),
        }
    }
}
