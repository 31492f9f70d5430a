//! Builds terms, folding what constants decide. A folded term has exactly the value, or lack of one, of the original.

use super::{Binary, CellId, Term, Unary, Value};

impl Term {
    pub fn number(number: i64) -> Self {
        Self::Const(Value::Number(number))
    }

    pub fn unary(operator: Unary, operand: Term) -> Self {
        match (operator, operand) {
            (Unary::Not, Self::Const(Value::Bool(truth))) => Self::Const(Value::Bool(!truth)),
            (Unary::Not, Self::Unary(Unary::Not, inner)) => (*inner).clone(),
            (Unary::Not, Self::Binary(Binary::Equal, pair)) => Self::Binary(Binary::NotEqual, pair),
            (Unary::Not, Self::Binary(Binary::NotEqual, pair)) => Self::Binary(Binary::Equal, pair),
            // De Morgan keeps the order of evaluation, and brings conjuncts to the top.
            (Unary::Not, Self::Or(terms)) => Self::and(terms.iter().cloned().map(Self::negated)),
            (operator, operand) => Self::Unary(operator, operand.into()).settled(),
        }
    }

    pub fn negated(self) -> Self {
        Self::unary(Unary::Not, self)
    }

    pub fn binary(operator: Binary, left: Term, right: Term) -> Self {
        match (&left, &right) {
            (Self::Const(a), Self::Const(b)) => operator.apply(*a, *b).map_or(Self::Undefined, Self::Const),
            (Self::Undefined, _) | (_, Self::Undefined) => Self::Undefined,
            _ => Self::Binary(operator, [left, right].into()),
        }
    }

    pub fn equal(left: Term, right: Term) -> Self {
        Self::binary(Binary::Equal, left, right)
    }

    /// The condition that a cell holds a value.
    pub fn cell_holds(cell: CellId, value: Value) -> Self {
        Self::equal(Self::Cell(cell), Self::Const(value))
    }

    /// The condition that this term has a value.
    pub fn has_value(self) -> Self {
        if self.is_total() { Self::TRUE } else { Self::equal(self.clone(), self) }
    }

    pub fn choice(condition: Term, then: Term, otherwise: Term) -> Self {
        match condition {
            Self::Const(Value::Bool(true)) => then,
            Self::Const(Value::Bool(false)) => otherwise,
            Self::Const(_) | Self::Undefined => Self::Undefined,
            _ => Self::If([condition, then, otherwise].into()),
        }
    }

    pub fn and(terms: impl IntoIterator<Item = Term>) -> Self {
        Self::connective(terms, false)
    }

    pub fn or(terms: impl IntoIterator<Item = Term>) -> Self {
        Self::connective(terms, true)
    }

    /// `or` if true is the value that decides, and `and` if false is. Takes no term after the deciding one.
    fn connective(terms: impl IntoIterator<Item = Term>, decisive: bool) -> Self {
        let terms = terms.into_iter();
        let mut kept = Vec::with_capacity(terms.size_hint().0);
        for term in terms {
            match term {
                Self::Const(Value::Bool(truth)) if truth != decisive => {}
                Self::And(inner) if !decisive => kept.extend_from_slice(&inner),
                Self::Or(inner) if decisive => kept.extend_from_slice(&inner),
                term => kept.push(term),
            }
            match kept.last() {
                Some(Self::Const(_)) if kept.iter().all(Self::is_total) => return Self::Const(Value::Bool(decisive)),
                Some(Self::Const(_) | Self::Undefined) => break,
                _ => {}
            }
        }
        match kept.len() {
            0 => Self::Const(Value::Bool(!decisive)),
            1 => kept.remove(0),
            _ if decisive => Self::Or(kept.into()),
            _ => Self::And(kept.into()),
        }
    }

    /// A flat sum with its constants added up at the end, so that equal sums are equal terms.
    pub fn sum(terms: impl IntoIterator<Item = Term>) -> Self {
        let mut kept = Vec::new();
        let mut constant = 0i64;
        let mut add = |term| match term {
            Self::Const(Value::Number(number)) => constant = constant.wrapping_add(number),
            Self::Const(_) => kept.push(Self::Undefined),
            term => kept.push(term),
        };
        for term in terms {
            match term {
                Self::Sum(inner) => inner.iter().cloned().for_each(&mut add),
                term => add(term),
            }
        }
        if constant != 0 {
            kept.push(Self::number(constant));
        }
        Self::Sum(kept.into()).settled()
    }

    pub fn min(terms: Vec<Term>) -> Self {
        Self::Min(terms.into()).settled()
    }

    pub fn max(terms: Vec<Term>) -> Self {
        Self::Max(terms.into()).settled()
    }

    /// The term with some of its leaves (cells and `stuck`) replaced, folded again.
    pub fn substitute(&self, leaf: &impl Fn(&Term) -> Option<Term>) -> Self {
        let inner = |term: &Term| term.substitute(leaf);
        match self {
            Self::Const(_) | Self::Undefined => self.clone(),
            Self::Cell(_) | Self::Stuck => leaf(self).unwrap_or_else(|| self.clone()),
            _ => self.rebuilt(inner),
        }
    }

    /// The term with the values of some cells filled in.
    pub fn given(&self, known: &impl Fn(CellId) -> Option<Value>) -> Self {
        self.substitute(&|leaf| match leaf {
            Self::Cell(cell) => known(*cell).map(|value| Self::Const(value.as_read())),
            _ => None,
        })
    }

    /// The same operator on changed operands, folded again. If none changes, it still shares them.
    pub fn rebuilt(&self, change: impl Fn(&Term) -> Term) -> Self {
        let operands = self.operands();
        let mut results = operands.iter().map(change);
        let first_change = results.by_ref().enumerate().find(|(place, result)| *result != operands[*place]);
        let Some((place, changed)) = first_change else { return self.clone() };
        let mut results = operands[..place].iter().cloned().chain([changed]).chain(results);
        let mut next = || results.next().expect("each operand has a result");
        match self {
            Self::Const(_) | Self::Undefined | Self::Cell(_) | Self::Stuck => unreachable!("a leaf has no operands"),
            Self::Unary(operator, _) => Self::unary(operator.clone(), next()),
            Self::Binary(operator, _) => Self::binary(*operator, next(), next()),
            Self::If(_) => Self::choice(next(), next(), next()),
            Self::And(_) => Self::and(results),
            Self::Or(_) => Self::or(results),
            Self::Sum(_) => Self::sum(results),
            Self::Min(_) => Self::min(results.collect()),
            Self::Max(_) => Self::max(results.collect()),
        }
    }

    /// Folds an operator that needs all of its operands.
    fn settled(self) -> Self {
        let operands = self.operands();
        if operands.contains(&Self::Undefined) {
            Self::Undefined
        } else if operands.iter().all(|operand| operand.constant().is_some()) {
            self.eval(&|_| unreachable!("constants read no cell")).map_or(Self::Undefined, Self::Const)
        } else {
            self
        }
    }
}
