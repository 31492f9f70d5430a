//! Works out short arithmetic on constant numbers in plain integers. It is most of the work of turning a shape, and
//! takes half the time without an [`Item`] for each part.
//!
//! It gives up on anything else, a mistake included, which leaves that to the full evaluator. Both count the same steps.

use super::arithmetic::{exact_sum, operator};
use super::reuse::LEAST_STEPS;
use super::{Evaluator, Item, List, Place};
use crate::model::{Shape, Value};
use crate::syntax::{Attribute, Expr, Form};

impl Evaluator<'_> {
    /// The value of an expression and the steps that it takes, if it is such arithmetic or compares such numbers.
    #[inline]
    pub(super) fn short_constant(&self, expr: &Expr) -> Option<(Value, u64)> {
        let mut steps = 0;
        let value = match &expr.form {
            Form::Compare(first, rest) => {
                let (mut left, mut holds) = (self.short_number(first, &mut steps)?, true);
                for (comparison, expr) in rest {
                    if holds {
                        let right = self.short_number(expr, &mut steps)?;
                        (left, holds) = (right, comparison.holds(left.cmp(&right)));
                    }
                }
                steps += rest.len() as u64;
                Value::Bool(holds)
            }
            Form::Sum(..) | Form::Product(..) | Form::Index(_) => {
                Value::Number(self.short_operation(expr, &mut steps)?)
            }
            _ => return None,
        };
        Some((value, steps))
    }

    #[inline(always)]
    fn short_number(&self, expr: &Expr, steps: &mut u64) -> Option<i64> {
        match expr.form {
            Form::Number(number) => Some(number),
            Form::Name(_) => self.named(expr)?.constant_number(),
            _ => self.short_operation(expr, steps),
        }
    }

    fn short_operation(&self, expr: &Expr, steps: &mut u64) -> Option<i64> {
        // What takes longer may be remembered.
        let mut take = |more: usize| {
            *steps += more as u64;
            (*steps < LEAST_STEPS).then_some(())
        };
        match &expr.form {
            Form::Sum(first, rest) => {
                take(rest.len())?;
                let first = self.short_number(first, steps)?;
                rest.iter().try_fold(first, |sum, (sign, expr)| exact_sum(sum, *sign, self.short_number(expr, steps)?))
            }
            Form::Product(first, rest) => {
                take(rest.len())?;
                let first = self.short_number(first, steps)?;
                rest.iter().try_fold(first, |product, (scale, expr)| {
                    let factor = self.short_number(expr, steps)?;
                    operator(*scale).apply(Value::Number(product), Value::Number(factor))?.number()
                })
            }
            Form::Index(parts) => {
                take(1)?;
                let Item::List(List::Items(members)) = self.named(&parts[0])? else { return None };
                members.get(usize::try_from(self.short_number(&parts[1], steps)?).ok()?)?.constant_number()
            }
            Form::Attribute(owner, attribute @ (Attribute::Row | Attribute::Col)) => {
                take(1)?;
                let &Item::Place(Place::Board(cell)) = self.named(owner)? else { return None };
                let geometry = self.world.board(expr.span).ok().filter(|it| it.board.shape != Shape::Graph)?;
                let (row, col) = geometry.point(cell);
                Some(if *attribute == Attribute::Row { row } else { col })
            }
            Form::Reused(inner, _) => {
                take(1)?;
                self.short_number(inner, steps)
            }
            _ => None,
        }
    }
}
