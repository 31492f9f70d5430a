//! Comparisons, and the connectives that join them. What a constant decides is never evaluated.

use super::{Evaluator, Item, Key, List, Makeup, Match, Place, Sorts, blame};
use crate::diagnostic::Span;
use crate::ground::Res;
use crate::ground::limits::{MAX_MEMBERS, too_many_members};
use crate::model::{Binary, Term, Unary, Value};
use crate::syntax::{Comparison, Expr, Form};

impl Evaluator<'_> {
    /// Adds a condition to an `or` (if `decisive` is true) or an `and`. Gives whether later ones still matter.
    pub(super) fn gather(&self, terms: &mut Vec<Term>, term: Term, decisive: bool) -> Res<bool> {
        if term.constant() == Some(Value::Bool(!decisive)) {
            return Ok(true);
        }
        let goes_on = !matches!(term, Term::Const(_) | Term::Undefined);
        self.world.effort.push(terms, term).map(|()| goes_on)
    }

    /// The `or` or the `and` of what [`gather`](Self::gather) kept.
    pub(super) fn connect(&self, terms: Vec<Term>, decisive: bool, span: Span) -> Res<Term> {
        if terms.len() <= 1 {
            return Ok(terms.into_iter().next().unwrap_or(Term::Const(Value::Bool(!decisive))));
        }
        let decided = terms.last().and_then(Term::constant).is_some();
        if decided && terms.iter().all(|term| !self.range(term).may_lack_value) {
            return Ok(Term::Const(Value::Bool(decisive)));
        }
        self.pay_to_join(&terms, span)?;
        Ok(if decisive { Term::or(terms) } else { Term::and(terms) })
    }

    #[inline(never)]
    pub(super) fn connective(&mut self, parts: &[Expr], decisive: bool, span: Span) -> Res<Term> {
        let mut terms = Vec::new();
        for part in parts {
            let term = self.condition(part)?;
            if terms.is_empty() && term.constant() == Some(Value::Bool(decisive)) {
                return Ok(term);
            }
            if !self.gather(&mut terms, term, decisive)? {
                break;
            }
        }
        self.connect(terms, decisive, span)
    }

    /// The condition that a place holds a value, if it is a board cell and that is of its kind. Most tests are such.
    #[inline]
    pub(crate) fn board_test(&self, place: Place, value: Value) -> Option<Term> {
        let Place::Board(cell) = place else { return None };
        let fits = Sorts::of(value).meets(self.world.board_cell_kind().held) && self.world.is_laid_out();
        fits.then(|| self.world.interner.cell_holds(cell, value))
    }

    /// Whether two items have the same value, or one is of the class that the other names.
    pub(crate) fn equal(&self, (a, left): (Item, &Expr), (b, right): (Item, &Expr)) -> Res<Term> {
        let on_board = self.world.board_cell_kind().held;
        Ok(match (a, b) {
            (Item::Place(place), Item::Value(Term::Const(value)))
            | (Item::Value(Term::Const(value)), Item::Place(place))
                if let Some(test) = self.board_test(place, value) =>
            {
                test
            }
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
                match (a, b) {
                    (Term::Cell(cell), Term::Const(value)) | (Term::Const(value), Term::Cell(cell)) => {
                        self.world.interner.cell_holds(cell, value)
                    }
                    (a, b) => Term::equal(a, b),
                }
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
        Err(blame::mismatch((left, &a.describe()), (right, &b.describe()), verb).into())
    }

    #[inline(never)]
    pub(super) fn comparison(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Res<Term> {
        let mut left = (self.item_or_nothing(first)?, first);
        if let [(comparison, expr)] = rest {
            let right = (self.item_or_nothing(expr)?, expr);
            return self.compare(left, *comparison, right);
        }
        let mut terms = Vec::new();
        for (comparison, expr) in rest {
            let right = (self.item_or_nothing(expr)?, expr);
            if !self.gather(&mut terms, self.compare(left, *comparison, right.clone())?, false)? {
                break;
            }
            left = right;
        }
        self.connect(terms, false, first.span)
    }

    #[inline]
    fn compare(&self, left: (Item, &Expr), comparison: Comparison, right: (Item, &Expr)) -> Res<Term> {
        if let (Some(a), Some(b)) = (left.0.constant_number(), right.0.constant_number()) {
            return Ok(Term::Const(Value::Bool(comparison.holds(a.cmp(&b)))));
        }
        let (operator, low, high) = match comparison {
            Comparison::Equal => return self.equal(left, right),
            Comparison::NotEqual => return self.equal(left, right).map(Term::negated),
            Comparison::Less => (Binary::Less, left, right),
            Comparison::AtMost => (Binary::LessOrEqual, left, right),
            Comparison::Greater => (Binary::Less, right, left),
            Comparison::AtLeast => (Binary::LessOrEqual, right, left),
        };
        Ok(Term::binary(
            operator,
            self.read_as(low.0, low.1, Sorts::NUMBER)?,
            self.read_as(high.0, high.1, Sorts::NUMBER)?,
        ))
    }

    #[inline(never)]
    pub(super) fn membership(&mut self, [value, list]: &[Expr; 2]) -> Res<Term> {
        let (item, members) = (self.item(value)?, self.list(list)?);
        if let (Item::Value(Term::Const(number @ Value::Number(_))), Makeup::Numbers(..)) = (&item, members.makeup()) {
            return Ok(Term::Const(Value::Bool(!members.find(&Key::Value(*number), Match::Whole).is_empty())));
        }
        if let List::Range(least, len @ 1..) = members {
            let term = self.read_as(item.clone(), value, Sorts::NUMBER)?;
            if !self.range(&term).may_be_no_number() {
                return Ok(between(term, least, least.wrapping_add_unsigned(len - 1)));
            }
        }
        let mut terms = Vec::new();
        if members.len() > MAX_MEMBERS {
            return Err(too_many_members(list.span).into());
        }
        for member in members.iter() {
            self.spend(1, value.span)?;
            if !self.gather(&mut terms, self.equal((item.copy(), value), (member, list))?, true)? {
                break;
            }
        }
        self.connect(terms, true, list.span)
    }

    #[inline(never)]
    pub(super) fn identity(&mut self, [left, right]: &[Expr; 2]) -> Res<Item> {
        let place = self.place(left)?;
        let is_among = if let Form::List(_) = right.form {
            self.places(right)?.contains(&place)
        } else {
            self.item(right).and_then(|cells| self.is_among(place, &cells, right))?
        };
        Ok(Item::of(Value::Bool(is_among)))
    }

    /// Whether a place is one cell, or one of a list. It takes constant time for a long list that is asked often.
    fn is_among(&self, place: Place, cells: &Item, expr: &Expr) -> Res<bool> {
        let Item::List(list) = cells else { return Ok(self.as_place(cells, expr)? == place) };
        let is_cell = |number| self.as_place(&Item::number(number), expr).is_ok();
        let key = match (list.makeup(), place) {
            (Makeup::Places, _) => Key::Place(place),
            (Makeup::Numbers(least, most), Place::Board(cell)) if is_cell(least) && is_cell(most) => {
                Key::Value(Value::Number(self.world.board(expr.span)?.number(cell)))
            }
            _ => return Ok(self.as_places(cells, expr)?.contains(&place)),
        };
        Ok(!list.find(&key, Match::Whole).is_empty())
    }
}

pub(super) fn between(term: Term, least: i64, most: i64) -> Term {
    let above = Term::binary(Binary::LessOrEqual, Term::number(least), term.clone());
    Term::and([above, Term::binary(Binary::LessOrEqual, term, Term::number(most))])
}
