//! Expressions with every name resolved and every list unrolled, and their one evaluator.
//!
//! Constant folding, the interpreter and the tables' residual programs all call [`Term::eval`],
//! so they cannot disagree about what an operator means.

use num_integer::Integer;

use super::{CellId, Domain, Value};

/// An expression over the cells of a position. Kinds and overflow were checked when it was built.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Const(Value),
    /// Has no value, as `1 / 0` has none.
    Undefined,
    Cell(CellId),
    /// Whether no move applies. Only in a goal.
    Stuck,
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<[Term; 2]>),
    /// Condition, then, else.
    If(Box<[Term; 3]>),
    /// From the left, stopping at the first that is false.
    And(Vec<Term>),
    /// From the left, stopping at the first that is true.
    Or(Vec<Term>),
    Sum(Vec<Term>),
    Min(Vec<Term>),
    Max(Vec<Term>),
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
    Next(Domain),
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

/// Where a term finds what it reads.
pub trait Reader {
    fn cell(&self, cell: CellId) -> Value;

    fn stuck(&self) -> bool {
        unreachable!("`stuck` stands only in goals, whose readers provide it")
    }
}

impl<F: Fn(CellId) -> Value> Reader for F {
    #[inline]
    fn cell(&self, cell: CellId) -> Value {
        self(cell)
    }
}

impl Unary {
    #[inline]
    pub fn apply(&self, value: Value) -> Option<Value> {
        let in_family = matches!(value, Value::Number(1..));
        Some(match self {
            Self::Not => Value::Bool(!value.boolean()?),
            Self::Negate => Value::Number(value.number()?.checked_neg()?),
            Self::Abs => Value::Number(value.number()?.checked_abs()?),
            Self::Count => Value::Number(value.boolean()?.into()),
            Self::IsFamily => Value::Bool(in_family),
            Self::IsPiece => Value::Bool(in_family || matches!(value, Value::Piece(_))),
            Self::Next(domain) => domain.at((domain.place_of(value)? + 1) % domain.len()),
        })
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, left: Value, right: Value) -> Option<Value> {
        let numbers = || left.number().zip(right.number());
        Some(match self {
            Self::Equal => Value::Bool(left == right),
            Self::NotEqual => Value::Bool(left != right),
            Self::Less => Value::Bool(numbers().map(|(a, b)| a < b)?),
            Self::LessOrEqual => Value::Bool(numbers().map(|(a, b)| a <= b)?),
            Self::Subtract => Value::Number(numbers().and_then(|(a, b)| a.checked_sub(b))?),
            Self::Multiply => Value::Number(numbers().and_then(|(a, b)| a.checked_mul(b))?),
            Self::Divide => {
                Value::Number(numbers().and_then(|(a, b)| a.checked_div(b).map(|_| Integer::div_floor(&a, &b)))?)
            }
            Self::Remainder => Value::Number(match numbers()? {
                (_, 0) => return None,
                (_, -1) => 0,
                (a, b) => a.mod_floor(&b),
            }),
        })
    }
}

impl Term {
    pub const TRUE: Self = Self::Const(Value::Bool(true));
    pub const FALSE: Self = Self::Const(Value::Bool(false));

    /// The term's value, or `None` if it has none.
    #[inline]
    pub fn eval(&self, reader: &impl Reader) -> Option<Value> {
        // Leaves are most of any term, so they skip the call.
        match self {
            Self::Const(value) => Some(*value),
            Self::Cell(cell) => Some(reader.cell(*cell).as_read()),
            _ => self.eval_operator(reader),
        }
    }

    fn eval_operator(&self, reader: &impl Reader) -> Option<Value> {
        let number = |term: &Term| term.eval(reader)?.number();
        let reduce = |terms: &[Term], join: fn(i64, i64) -> i64| {
            let (first, rest) = terms.split_first()?;
            rest.iter().try_fold(number(first)?, |so_far, term| Some(join(so_far, number(term)?))).map(Value::Number)
        };
        let decide = |terms: &[Term], decisive: bool| {
            for term in terms {
                if term.eval(reader)?.boolean()? == decisive {
                    return Some(Value::Bool(decisive));
                }
            }
            Some(Value::Bool(!decisive))
        };
        match self {
            Self::Const(_) | Self::Cell(_) => self.eval(reader),
            Self::Undefined => None,
            Self::Stuck => Some(Value::Bool(reader.stuck())),
            Self::Unary(operator, operand) => operator.apply(operand.eval(reader)?),
            Self::Binary(operator, pair) => operator.apply(pair[0].eval(reader)?, pair[1].eval(reader)?),
            Self::If(parts) => parts[if parts[0].eval(reader)?.boolean()? { 1 } else { 2 }].eval(reader),
            Self::And(terms) => decide(terms, false),
            Self::Or(terms) => decide(terms, true),
            // Folding reorders a sum. The total fits, so wrapping on the way does no harm.
            Self::Sum(terms) => {
                terms.iter().try_fold(0i64, |sum, term| Some(sum.wrapping_add(number(term)?))).map(Value::Number)
            }
            Self::Min(terms) => reduce(terms, i64::min),
            Self::Max(terms) => reduce(terms, i64::max),
        }
    }

    /// Whether it is true. A condition with no value does not hold.
    #[inline]
    pub fn holds(&self, reader: &impl Reader) -> bool {
        self.eval(reader) == Some(Value::Bool(true))
    }

    pub fn constant(&self) -> Option<Value> {
        if let Self::Const(value) = self { Some(*value) } else { None }
    }

    pub fn operands(&self) -> &[Term] {
        match self {
            Self::Const(_) | Self::Undefined | Self::Cell(_) | Self::Stuck => &[],
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, pair) => &pair[..],
            Self::If(parts) => &parts[..],
            Self::And(terms) | Self::Or(terms) | Self::Sum(terms) | Self::Min(terms) | Self::Max(terms) => terms,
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

    /// How many terms it is made of.
    pub fn size(&self) -> usize {
        1 + self.operands().iter().map(Self::size).sum::<usize>()
    }

    pub fn mentions_stuck(&self) -> bool {
        *self == Self::Stuck || self.operands().iter().any(Self::mentions_stuck)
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
