//! The one evaluator of terms. Constant folding, the interpreter and the tables' residual programs all call it,
//! so they cannot disagree about what an operator means.
//!
//! Each operator is evaluated by the function for the kind that it gives. A number or a truth comes back in
//! registers, where a whole [`Value`] would go through memory at every level.

use num_integer::Integer;

use super::{Binary, CellId, Term, Unary, Value};

/// Where a term finds what it reads.
pub trait Reader {
    fn cell(&self, cell: CellId) -> Value;

    fn stuck(&self) -> bool {
        unreachable!("`stuck` stands only in goals, whose readers provide it")
    }
}

impl<F: Fn(CellId) -> Value> Reader for F {
    #[inline(always)]
    fn cell(&self, cell: CellId) -> Value {
        self(cell)
    }
}

impl Binary {
    /// Its value for two constants.
    #[inline]
    pub fn apply(self, left: Value, right: Value) -> Option<Value> {
        match self {
            Self::Equal | Self::NotEqual => Some(Value::Bool((left == right) == (self == Self::Equal))),
            Self::Less | Self::LessOrEqual => self.order(left.number()?, right.number()?).map(Value::Bool),
            _ => self.arithmetic(left.number()?, right.number()?).map(Value::Number),
        }
    }

    #[inline(always)]
    fn calculate(self, [left, right]: &[Term; 2], reader: &impl Reader) -> Option<i64> {
        self.arithmetic(left.eval_number(reader)?, right.eval_number(reader)?)
    }

    #[inline(always)]
    fn arithmetic(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
            Self::Remainder if b == -1 => Some(0),
            Self::Remainder => (b != 0).then(|| a.mod_floor(&b)),
            Self::Equal | Self::NotEqual | Self::Less | Self::LessOrEqual => None,
        }
    }

    #[inline(always)]
    fn compare(self, [left, right]: &[Term; 2], reader: &impl Reader) -> Option<bool> {
        if let Self::Equal | Self::NotEqual = self {
            return Some((left.eval(reader)? == right.eval(reader)?) == (self == Self::Equal));
        }
        self.order(left.eval_number(reader)?, right.eval_number(reader)?)
    }

    #[inline(always)]
    fn order(self, a: i64, b: i64) -> Option<bool> {
        match self {
            Self::Less => Some(a < b),
            Self::LessOrEqual => Some(a <= b),
            _ => None,
        }
    }
}

impl Term {
    /// The term's value, or `None` if it has none.
    #[inline(always)]
    pub fn eval(&self, reader: &impl Reader) -> Option<Value> {
        use {Binary::*, Unary::*};
        match self {
            Self::Const(value) => Some(*value),
            Self::Cell(cell) => Some(reader.cell(*cell).as_read()),
            Self::Unary(Negate | Abs | Count, _)
            | Self::Binary(Subtract | Multiply | Divide | Remainder, _)
            | Self::Sum(_)
            | Self::Min(_)
            | Self::Max(_) => self.calculate(reader).map(Value::Number),
            _ => self.eval_other(reader),
        }
    }

    /// Whether it is true. A condition with no value does not hold.
    #[inline]
    pub fn holds(&self, reader: &impl Reader) -> bool {
        self.eval_truth(reader) == Some(true)
    }

    /// Its value, if that is a number. Leaves are most of any term, so they skip the call.
    #[inline(always)]
    pub fn eval_number(&self, reader: &impl Reader) -> Option<i64> {
        match self {
            Self::Const(value) => value.number(),
            Self::Cell(cell) => reader.cell(*cell).number(),
            _ => self.calculate(reader),
        }
    }

    fn calculate(&self, reader: &impl Reader) -> Option<i64> {
        match self {
            Self::Unary(Unary::Negate, operand) => operand.eval_number(reader)?.checked_neg(),
            Self::Unary(Unary::Abs, operand) => operand.eval_number(reader)?.checked_abs(),
            Self::Unary(Unary::Count, operand) => operand.eval_truth(reader).map(i64::from),
            Self::Binary(operator, pair) => operator.calculate(pair, reader),
            Self::Sum(terms) => {
                // Folding reorders a sum. The total fits, so wrapping on the way does no harm.
                let mut total = 0i64;
                for term in terms {
                    total = total.wrapping_add(term.eval_number(reader)?);
                }
                Some(total)
            }
            Self::Min(terms) | Self::Max(terms) => {
                let (mut least, mut most) = (i64::MAX, i64::MIN);
                for term in terms {
                    let number = term.eval_number(reader)?;
                    (least, most) = (least.min(number), most.max(number));
                }
                (!terms.is_empty()).then_some(if let Self::Min(_) = self { least } else { most })
            }
            _ => self.eval_other(reader)?.number(),
        }
    }

    /// Its value, if that is true or false.
    fn eval_truth(&self, reader: &impl Reader) -> Option<bool> {
        match self {
            Self::Stuck => Some(reader.stuck()),
            Self::Unary(Unary::Not, operand) => Some(!operand.eval_truth(reader)?),
            Self::Unary(Unary::IsFamily, operand) => Some(matches!(operand.eval(reader)?, Value::Number(1..))),
            Self::Unary(Unary::IsPiece, operand) => {
                Some(matches!(operand.eval(reader)?, Value::Number(1..) | Value::Piece(_)))
            }
            Self::Binary(operator, pair) => operator.compare(pair, reader),
            Self::And(terms) | Self::Or(terms) => {
                let decisive = matches!(self, Self::Or(_));
                for term in terms {
                    if term.eval_truth(reader)? == decisive {
                        return Some(decisive);
                    }
                }
                Some(!decisive)
            }
            _ => self.eval(reader)?.boolean(),
        }
    }

    /// For a term that is no leaf and no arithmetic.
    fn eval_other(&self, reader: &impl Reader) -> Option<Value> {
        match self {
            Self::Undefined => None,
            Self::If(parts) => parts[if parts[0].eval_truth(reader)? { 1 } else { 2 }].eval(reader),
            Self::Unary(Unary::Next(domain), operand) => {
                Some(domain.at((domain.place_of(operand.eval(reader)?)? + 1) % domain.len()))
            }
            _ => self.eval_truth(reader).map(Value::Bool),
        }
    }
}
