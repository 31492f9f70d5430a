//! Arithmetic on numbers, directions, places and lists. Overflow is judged here, from what the cells can hold.

use super::{Evaluator, Item, List, Point, Sorts, blame};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::Res;
use crate::ground::declare::steps;
use crate::ground::limits::{MAX_MEMBERS, MAX_TERM_DEPTH, too_many_members};
use crate::model::{Binary, Range, Term, Unary, Value};
use crate::syntax::{Expr, Scale, Sign};

fn overflow(span: Span) -> Mistake {
    Mistake::new(Code::Overflow, span, "this can pass the limit of 64 bits for a number")
}

fn scaled((rows, cols): Point, factor: i64, span: Span) -> Res<Point> {
    Ok(rows.checked_mul(factor).zip(cols.checked_mul(factor)).ok_or_else(|| overflow(span))?)
}

pub(crate) fn added(a: Point, b: Point, span: Span) -> Res<Point> {
    Ok(a.0.checked_add(b.0).zip(a.1.checked_add(b.1)).ok_or_else(|| overflow(span))?)
}

#[inline]
pub(super) fn exact_sum(a: i64, sign: Sign, b: i64) -> Option<i64> {
    if sign == Sign::Plus { a.checked_add(b) } else { a.checked_sub(b) }
}

pub(super) fn operator(scale: Scale) -> Binary {
    match scale {
        Scale::Times => Binary::Multiply,
        Scale::Over => Binary::Divide,
        Scale::Modulo => Binary::Remainder,
    }
}

impl Evaluator<'_> {
    fn must_fit(&self, range: Range, span: Span) -> Res<Range> {
        let Some((least, most)) = range.numbers.filter(|_| range.overflows()) else { return Ok(range) };
        let extreme = if most > i64::MAX.into() { most } else { least };
        let verb = if least == most { "this is" } else { "from what its cells can hold, this can be" };
        Err(overflow(span).label(format!("{verb} {extreme}")).into())
    }

    pub(super) fn must_be_shallow(&self, term: &Term, span: Span) -> Res<()> {
        if term.depth() > MAX_TERM_DEPTH {
            return Err(Mistake::past(span, "written out in full, this is nested more deeply", MAX_TERM_DEPTH).into());
        }
        Ok(())
    }

    pub(super) fn unary(&self, operator: Unary, operand: Term, span: Span) -> Res<Term> {
        self.must_fit(self.range(&operand).unary(&operator), span)?;
        Ok(Term::unary(operator, operand))
    }

    /// A sum from the left, every part of which must fit.
    pub(crate) fn total(&self, terms: Vec<(Sign, Term)>, span: Span) -> Res<Term> {
        let mut so_far = Range::of(Value::Number(0));
        let mut signed = Vec::with_capacity(terms.len());
        for (sign, term) in terms {
            let term = if sign == Sign::Plus { term } else { self.unary(Unary::Negate, term, span)? };
            so_far = self.must_fit(so_far.plus(self.range(&term)), span)?;
            signed.push(term);
        }
        self.pay_to_join(&signed, span).map(|()| Term::sum(signed))
    }

    #[inline(never)]
    pub(super) fn sum(&mut self, first: &Expr, rest: &[(Sign, Expr)]) -> Res<Item> {
        let span = first.span.to(rest[rest.len() - 1].1.span);
        let mut so_far = self.item(first)?;
        if let Item::List(_) = so_far {
            return self.joined(so_far, rest, span);
        }
        // Steps and sums of directions come first. From the first number on, the rest are numbers.
        for (done, (sign, expr)) in rest.iter().enumerate() {
            let item = self.item(expr)?;
            if let (Some(a), Some(b)) = (so_far.constant_number(), item.constant_number())
                && let Some(sum) = exact_sum(a, *sign, b)
            {
                so_far = Item::number(sum);
                continue;
            }
            let by = match item {
                Item::Direction(by) if *sign == Sign::Plus => by,
                Item::Direction(by) => scaled(by, -1, span)?,
                item => {
                    let mut terms = vec![
                        (Sign::Plus, self.read_as(so_far, first, Sorts::NUMBER)?),
                        (*sign, self.read_as(item, expr, Sorts::NUMBER)?),
                    ];
                    for (sign, expr) in &rest[done + 1..] {
                        terms.push((*sign, self.number(expr)?));
                    }
                    return self.total(terms, span).map(Item::Value);
                }
            };
            so_far = match so_far {
                Item::Direction(direction) => Item::Direction(added(direction, by, span)?),
                item => Item::Place(steps::step(self.world, self.on_lattice(&item, first)?, by, span)?),
            };
        }
        Ok(so_far)
    }

    fn joined(&mut self, first: Item, rest: &[(Sign, Expr)], span: Span) -> Res<Item> {
        let mut members = self.one_or_more(first, span)?;
        for (sign, expr) in rest {
            let list = self.list(expr)?;
            if *sign == Sign::Minus {
                return Err(blame::wrong_kind(self.world, expr, "a list", "a number").into());
            }
            if list.len().saturating_add(members.len() as u64) > MAX_MEMBERS {
                return Err(too_many_members(span).into());
            }
            members.extend(self.unrolled(&list, span)?);
        }
        Ok(Item::List(List::of(members)))
    }

    #[inline(never)]
    pub(super) fn product(&mut self, first: &Expr, rest: &[(Scale, Expr)]) -> Res<Item> {
        let mut so_far = self.item(first)?;
        for (scale, expr) in rest {
            let span = first.span.to(expr.span);
            let (item, operator) = (self.item(expr)?, operator(*scale));
            if let (Some(a), Some(b)) = (so_far.constant_number(), item.constant_number())
                && let Some(value) = operator.apply(Value::Number(a), Value::Number(b))
            {
                so_far = Item::of(value);
                continue;
            }
            so_far = match (so_far, scale, item) {
                (Item::Direction(by), Scale::Times, factor) => {
                    Item::Direction(scaled(by, self.as_integer(factor, expr)?, span)?)
                }
                (factor, Scale::Times, Item::Direction(by)) => {
                    Item::Direction(scaled(by, self.as_integer(factor, first)?, span)?)
                }
                (left, _, right) => {
                    let (left, right) =
                        (self.read_as(left, first, Sorts::NUMBER)?, self.read_as(right, expr, Sorts::NUMBER)?);
                    Item::Value(self.scale(left, operator, right, span)?)
                }
            };
        }
        Ok(so_far)
    }

    fn scale(&self, left: Term, operator: Binary, right: Term, span: Span) -> Res<Term> {
        self.must_be_shallow(&left, span)?;
        self.must_fit(self.range(&left).binary(operator, self.range(&right)), span)?;
        Ok(Term::binary(operator, left, right))
    }

    #[inline(never)]
    pub(super) fn negation(&mut self, operand: &Expr, span: Span) -> Res<Item> {
        match self.item(operand)? {
            Item::Direction(by) => scaled(by, -1, span).map(Item::Direction),
            item => self.unary(Unary::Negate, self.read_as(item, operand, Sorts::NUMBER)?, span).map(Item::Value),
        }
    }
}
