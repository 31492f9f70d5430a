//! Interval arithmetic: what a term may give, judged only from what its cells can hold.

use num_integer::Integer;

use super::{Binary, CellId, Domain, Term, Unary, Value};

/// A superset of the values that a term can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Range {
    /// The least and greatest number. Wider than a number, so that overflow shows.
    pub numbers: Option<(i128, i128)>,
    pub may_be_true: bool,
    pub may_be_false: bool,
    /// The least and greatest value of any other kind.
    pub others: Option<(Value, Value)>,
    pub may_lack_value: bool,
}

fn hull<T: Ord + Copy>(a: Option<(T, T)>, b: Option<(T, T)>) -> Option<(T, T)> {
    a.zip(b).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))).or(a).or(b)
}

fn overlap<T: Ord + Copy>(a: Option<(T, T)>, b: Option<(T, T)>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
}

impl Range {
    pub fn of(value: Value) -> Self {
        match value.as_read() {
            Value::Number(number) => Self { numbers: Some((number.into(), number.into())), ..Self::default() },
            Value::Bool(truth) => Self::truth(truth, !truth, false),
            other => Self { others: Some((other, other)), ..Self::default() },
        }
    }

    pub fn of_domain(domain: &Domain) -> Self {
        match domain.as_range() {
            Some((least, most)) => Self::of(Value::Number(least)).join(Self::of(Value::Number(most))),
            None => domain.values().map(Self::of).fold(Self::default(), Self::join),
        }
    }

    fn truth(may_be_true: bool, may_be_false: bool, may_lack_value: bool) -> Self {
        Self { may_be_true, may_be_false, may_lack_value, ..Self::default() }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            numbers: hull(self.numbers, other.numbers),
            may_be_true: self.may_be_true || other.may_be_true,
            may_be_false: self.may_be_false || other.may_be_false,
            others: hull(self.others, other.others),
            may_lack_value: self.may_lack_value || other.may_lack_value,
        }
    }

    /// The one value that the term always has, if there is one.
    pub fn only_value(self) -> Option<Value> {
        let value = match (self.numbers, self.others) {
            (Some((least, _)), _) => Value::Number(least.try_into().ok()?),
            (_, Some((least, _))) => least,
            _ => Value::Bool(self.may_be_true),
        };
        (Self::of(value) == self).then_some(value)
    }

    pub fn overflows(self) -> bool {
        self.numbers.is_some_and(|(least, most)| least < i64::MIN.into() || most > i64::MAX.into())
    }

    pub fn may_be_no_number(self) -> bool {
        self.may_lack_value || self.may_be_true || self.may_be_false || self.others.is_some()
    }

    fn may_equal(self, other: Self) -> bool {
        overlap(self.numbers, other.numbers)
            || overlap(self.others, other.others)
            || self.may_be_true && other.may_be_true
            || self.may_be_false && other.may_be_false
    }

    /// Arithmetic, given the bounds of its result from the bounds of its operands.
    fn combine(self, other: Self, bounds: impl Fn((i128, i128), (i128, i128)) -> Option<(i128, i128)>) -> Self {
        let numbers = self.numbers.zip(other.numbers).and_then(|(a, b)| bounds(a, b));
        Self { numbers, may_lack_value: self.may_be_no_number() || other.may_be_no_number(), ..Self::default() }
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, |a, b| Some((a.0.saturating_add(b.0), a.1.saturating_add(b.1))))
    }

    pub fn unary(self, operator: &Unary) -> Self {
        let zero = Self::of(Value::Number(0));
        let lacking = Self { may_lack_value: self.may_lack_value, ..Self::default() };
        match operator {
            Unary::Not => Self::truth(self.may_be_false, self.may_be_true, self.may_lack_value),
            Unary::Negate => zero.binary(Binary::Subtract, self),
            Unary::Abs => self.combine(zero, |(least, most), _| {
                Some((least.max(most.saturating_neg()).max(0), most.max(least.saturating_neg())))
            }),
            Unary::Count => Self {
                numbers: Some(((!self.may_be_false).into(), (self.may_be_true || !self.may_be_false).into())),
                ..lacking
            },
            Unary::IsFamily | Unary::IsPiece => Self::truth(true, true, self.may_lack_value),
            Unary::Next(domain) => Self { may_lack_value: true, ..Self::of_domain(domain) },
        }
    }

    pub fn binary(self, operator: Binary, other: Self) -> Self {
        let corners = |a: (i128, i128), b: (i128, i128), apply: fn(i128, i128) -> i128| {
            let results = [apply(a.0, b.0), apply(a.0, b.1), apply(a.1, b.0), apply(a.1, b.1)];
            results.into_iter().min().zip(results.into_iter().max())
        };
        // Whether `other` exceeds `self` by at least `slack`.
        let order = |slack: i128| {
            let gap = other.binary(Binary::Subtract, self);
            let (least, most) = gap.numbers.unzip();
            Self::truth(most.is_some_and(|n| n >= slack), least.is_some_and(|n| n < slack), gap.may_lack_value)
        };
        let by_zero = Self { may_lack_value: overlap(other.numbers, Some((0, 0))), ..Self::default() };
        match operator {
            Binary::Equal => {
                let same = self.only_value().is_some() && self == other;
                Self::truth(self.may_equal(other), !same, self.may_lack_value || other.may_lack_value)
            }
            Binary::NotEqual => self.binary(Binary::Equal, other).unary(&Unary::Not),
            Binary::Less => order(1),
            Binary::LessOrEqual => order(0),
            Binary::Subtract => self.combine(other, |a, b| corners(a, b, i128::saturating_sub)),
            Binary::Multiply => self.combine(other, |a, b| corners(a, b, i128::saturating_mul)),
            Binary::Divide => by_zero.join(self.combine(other, |a, b| {
                let quotients = |b: (i128, i128)| {
                    (b.0 <= b.1).then(|| corners(a, b, |a, b| Integer::div_floor(&a.max(-i128::MAX), &b))).flatten()
                };
                hull(quotients((b.0, b.1.min(-1))), quotients((b.0.max(1), b.1)))
            })),
            Binary::Remainder => by_zero
                .join(self.combine(other, |_, b| Some((b.0.saturating_add(1).min(0), b.1.saturating_sub(1).max(0))))),
        }
    }
}

impl Term {
    /// What it may give, if each cell may hold anything in its own range.
    pub fn range(&self, of_cell: &impl Fn(CellId) -> Range) -> Range {
        match self {
            Self::Cell(cell) => of_cell(*cell),
            _ => self.range_from(&|operand| operand.range(of_cell)),
        }
    }

    /// What a term that is no cell may give, from what its operands may.
    pub fn range_from(&self, of_operand: &impl Fn(&Term) -> Range) -> Range {
        let ranges = || self.operands().iter().map(of_operand);
        let extreme = |pick: fn(i128, i128) -> i128| {
            let joined = ranges().reduce(|a, b| a.combine(b, |a, b| Some((pick(a.0, b.0), pick(a.1, b.1)))));
            joined.unwrap_or(Range::truth(false, false, true)).plus(Range::of(Value::Number(0)))
        };
        // Each operand is reached only if all before it may be true.
        let and = |so_far: Range, next: Range| {
            if so_far.may_be_true { Range { may_be_true: false, ..so_far }.join(next) } else { so_far }
        };
        let not = |range: Range| range.unary(&Unary::Not);
        match self {
            Self::Const(value) => Range::of(*value),
            Self::Undefined => Range::truth(false, false, true),
            Self::Cell(_) => unreachable!("a cell's range is not its operands'"),
            Self::Stuck => Range::truth(true, true, false),
            Self::Unary(operator, operand) => of_operand(operand).unary(operator),
            Self::Binary(operator, pair) => of_operand(&pair[0]).binary(*operator, of_operand(&pair[1])),
            Self::If(parts) => {
                let condition = of_operand(&parts[0]);
                let branch = |taken: bool, term: &Term| if taken { of_operand(term) } else { Range::default() };
                let either = branch(condition.may_be_true, &parts[1]).join(branch(condition.may_be_false, &parts[2]));
                either.join(Range::truth(false, false, condition.may_lack_value))
            }
            Self::And(_) => ranges().fold(Range::of(Value::Bool(true)), and),
            Self::Or(_) => not(ranges().map(not).fold(Range::of(Value::Bool(true)), and)),
            Self::Sum(_) => ranges().fold(Range::of(Value::Number(0)), Range::plus),
            Self::Min(_) => extreme(i128::min),
            Self::Max(_) => extreme(i128::max),
        }
    }
}
