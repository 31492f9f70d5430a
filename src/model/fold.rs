//! Builds terms, folding what constants decide. A folded term has exactly the value, or lack of one, of the original.

use super::{Binary, CellId, Term, Unary, Value};

impl Term {
    pub fn number(number: i64) -> Self {
        Self::Const(Value::Number(number))
    }

    pub fn unary(operator: Unary, operand: Term) -> Self {
        match (operator, operand) {
            (Unary::Not, Self::Unary(Unary::Not, inner)) => *inner,
            (Unary::Not, Self::Binary(Binary::Equal, pair)) => Self::Binary(Binary::NotEqual, pair),
            (Unary::Not, Self::Binary(Binary::NotEqual, pair)) => Self::Binary(Binary::Equal, pair),
            // De Morgan keeps the order of evaluation, and brings conjuncts to the top.
            (Unary::Not, Self::Or(terms)) => Self::and(terms.into_iter().map(Self::negated)),
            (operator, operand) => Self::Unary(operator, Box::new(operand)).settled(),
        }
    }

    pub fn negated(self) -> Self {
        Self::unary(Unary::Not, self)
    }

    pub fn binary(operator: Binary, left: Term, right: Term) -> Self {
        Self::Binary(operator, Box::new([left, right])).settled()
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
            _ => Self::If(Box::new([condition, then, otherwise])),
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
        let mut kept = Vec::new();
        for term in terms {
            match term {
                Self::Const(Value::Bool(truth)) if truth != decisive => {}
                Self::And(inner) if !decisive => kept.extend(inner),
                Self::Or(inner) if decisive => kept.extend(inner),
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
            _ if decisive => Self::Or(kept),
            _ => Self::And(kept),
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
                Self::Sum(inner) => inner.into_iter().for_each(&mut add),
                term => add(term),
            }
        }
        if constant != 0 {
            kept.push(Self::number(constant));
        }
        Self::Sum(kept).settled()
    }

    pub fn min(terms: Vec<Term>) -> Self {
        Self::Min(terms).settled()
    }

    pub fn max(terms: Vec<Term>) -> Self {
        Self::Max(terms).settled()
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

    /// The same operator on changed operands, folded again.
    pub fn rebuilt(&self, change: impl Fn(&Term) -> Term) -> Self {
        match self {
            Self::Const(_) | Self::Undefined | Self::Cell(_) | Self::Stuck => self.clone(),
            Self::Unary(operator, operand) => Self::unary(operator.clone(), change(operand)),
            Self::Binary(operator, pair) => Self::binary(*operator, change(&pair[0]), change(&pair[1])),
            Self::If(parts) => Self::choice(change(&parts[0]), change(&parts[1]), change(&parts[2])),
            Self::And(terms) => Self::and(terms.iter().map(change)),
            Self::Or(terms) => Self::or(terms.iter().map(change)),
            Self::Sum(terms) => Self::sum(terms.iter().map(change)),
            Self::Min(terms) => Self::min(terms.iter().map(change).collect()),
            Self::Max(terms) => Self::max(terms.iter().map(change).collect()),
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

    /// Whether its form alone shows that it always has a value.
    fn is_total(&self) -> bool {
        let always_applies = match self {
            Self::Const(_) | Self::Cell(_) | Self::Stuck | Self::If(_) | Self::And(_) | Self::Or(_) => true,
            Self::Unary(operator, _) => {
                matches!(operator, Unary::Not | Unary::Count | Unary::IsFamily | Unary::IsPiece)
            }
            Self::Binary(operator, _) => matches!(operator, Binary::Equal | Binary::NotEqual),
            Self::Sum(terms) => terms.iter().all(|term| matches!(term, Self::Const(_) | Self::Unary(Unary::Count, _))),
            Self::Undefined | Self::Min(_) | Self::Max(_) => false,
        };
        always_applies && self.operands().iter().all(Self::is_total)
    }
}
