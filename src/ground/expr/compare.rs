//! Comparisons, and the connectives that join them. What a constant decides is never evaluated.

use super::{Evaluator, Item, List, Sorts};
use crate::diagnostic::Span;
use crate::ground::Res;
use crate::model::{Binary, Term, Unary, Value};
use crate::syntax::{Comparison, Expr};

fn compared(operator: Binary, left: Term, right: Term) -> Term {
    match left.constant().zip(right.constant()) {
        Some((a, b)) => operator.apply(a, b).map_or(Term::Undefined, Term::Const),
        None => Term::binary(operator, left, right),
    }
}

/// Adds a condition to an `or` (if `decisive` is true) or an `and`. Gives whether later ones still matter.
pub(super) fn gather(terms: &mut Vec<Term>, term: Term, decisive: bool) -> bool {
    if term.constant() == Some(Value::Bool(!decisive)) {
        return true;
    }
    let goes_on = !matches!(term, Term::Const(_) | Term::Undefined);
    terms.push(term);
    goes_on
}

impl Evaluator<'_> {
    /// The `or` or the `and` of what [`gather`] kept.
    pub(super) fn connect(&self, terms: Vec<Term>, decisive: bool) -> Term {
        let decided = terms.last().and_then(Term::constant).is_some();
        if decided && terms.iter().all(|term| !self.world.range(term).may_lack_value) {
            return Term::Const(Value::Bool(decisive));
        }
        if decisive { Term::or(terms) } else { Term::and(terms) }
    }

    pub(super) fn connective(&mut self, parts: &[Expr], decisive: bool) -> Res<Term> {
        let mut terms = Vec::new();
        for part in parts {
            if !gather(&mut terms, self.condition(part)?, decisive) {
                break;
            }
        }
        Ok(self.connect(terms, decisive))
    }

    /// Whether two items have the same value, or one is of the class that the other names.
    pub(crate) fn equal(&self, (a, left): (Item, &Expr), (b, right): (Item, &Expr)) -> Res<Term> {
        let on_board = self.world.board_cell_kind().held;
        Ok(match (a, b) {
            (Item::Direction(a), Item::Direction(b)) => Term::Const(Value::Bool(a == b)),
            (Item::Family, item) | (item, Item::Family) => {
                Term::unary(Unary::IsFamily, self.read_as(item, left, on_board)?)
            }
            (Item::AnyPiece, item) | (item, Item::AnyPiece) => {
                Term::unary(Unary::IsPiece, self.read_as(item, left, on_board)?)
            }
            (a, b) => {
                let (a, b) = (self.read(a, left)?, self.read(b, right)?);
                self.must_be_alike((&a, left), (&b, right), "compared")?;
                compared(Binary::Equal, a, b)
            }
        })
    }

    /// The first pass lets a list that mixes kinds through. Here each member's own kind is known.
    pub(crate) fn must_be_alike(&self, (a, left): (&Term, &Expr), (b, right): (&Term, &Expr), verb: &str) -> Res<()> {
        let (a, b) = (self.world.sorts(a), self.world.sorts(b));
        let on_board = Sorts::NUMBER | Sorts::PIECE;
        if a.meets(b) || self.world.family.is_some() && a.meets(on_board) && b.meets(on_board) {
            return Ok(());
        }
        Err(self.world.mismatch((left, &a.describe()), (right, &b.describe()), verb).into())
    }

    pub(super) fn comparison(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Res<Term> {
        let mut left = (self.item_or_nothing(first)?, first);
        if let [(comparison, expr)] = rest {
            let right = (self.item_or_nothing(expr)?, expr);
            return self.compare(left, *comparison, right);
        }
        let mut terms = Vec::new();
        for (comparison, expr) in rest {
            let right = (self.item_or_nothing(expr)?, expr);
            self.spend(right.0.weight(), expr.span)?;
            if !gather(&mut terms, self.compare(left, *comparison, right.clone())?, false) {
                break;
            }
            left = right;
        }
        Ok(self.connect(terms, false))
    }

    fn compare(&self, left: (Item, &Expr), comparison: Comparison, right: (Item, &Expr)) -> Res<Term> {
        let (operator, low, high) = match comparison {
            Comparison::Equal => return self.equal(left, right),
            Comparison::NotEqual => return self.equal(left, right).map(Term::negated),
            Comparison::Less => (Binary::Less, left, right),
            Comparison::AtMost => (Binary::LessOrEqual, left, right),
            Comparison::Greater => (Binary::Less, right, left),
            Comparison::AtLeast => (Binary::LessOrEqual, right, left),
        };
        Ok(compared(operator, self.read_as(low.0, low.1, Sorts::NUMBER)?, self.read_as(high.0, high.1, Sorts::NUMBER)?))
    }

    pub(super) fn membership(&mut self, [value, list]: &[Expr; 2]) -> Res<Term> {
        let (item, members) = (self.item(value)?, self.list(list)?);
        if let List::Range(least, len @ 1..) = members {
            let term = self.read_as(item.clone(), value, Sorts::NUMBER)?;
            if !self.world.range(&term).may_be_no_number() {
                return self.between(term, least, least.wrapping_add_unsigned(len - 1), value.span);
            }
        }
        let mut terms = Vec::new();
        for member in self.unrolled(&members, list.span)? {
            self.spend(item.weight(), value.span)?;
            if !gather(&mut terms, self.equal((item.clone(), value), (member, list))?, true) {
                break;
            }
        }
        Ok(self.connect(terms, true))
    }

    pub(super) fn between(&self, term: Term, least: i64, most: i64, span: Span) -> Res<Term> {
        let above = compared(Binary::LessOrEqual, Term::number(least), self.copy(&term, span)?);
        Ok(Term::and([above, compared(Binary::LessOrEqual, term, Term::number(most))]))
    }

    pub(super) fn identity(&mut self, [left, right]: &[Expr; 2]) -> Res<Item> {
        let place = self.place(left)?;
        Ok(Item::of(Value::Bool(self.places(right)?.contains(&place))))
    }
}
