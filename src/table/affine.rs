//! Reads arithmetic as a sum of multiples of parts that it does not look into.
//!
//! A pour takes `min(a, 5 - b)` from one jug and gives it to the other. Whatever that comes to, it cancels.

use crate::model::{Binary, Term, Unary};

/// `constant + sum of factor * part`, wherever the term has a value.
#[derive(Default)]
pub struct Affine {
    pub constant: i64,
    pub parts: Vec<(Term, i64)>,
}

impl Affine {
    /// `None` if a factor overflows.
    pub fn of(term: &Term) -> Option<Self> {
        let mut affine = Self::default();
        affine.add(term, 1).map(|()| affine)
    }

    /// Adds a multiple of a term. `None` if a factor overflows.
    pub fn add(&mut self, term: &Term, factor: i64) -> Option<()> {
        let number = |term: &Term| term.constant()?.number();
        match term {
            Term::Const(value) => self.constant = self.constant.checked_add(value.number()?.checked_mul(factor)?)?,
            Term::Sum(terms) => terms.iter().try_for_each(|term| self.add(term, factor))?,
            Term::Unary(Unary::Negate, operand) => self.add(operand, factor.checked_neg()?)?,
            Term::Binary(Binary::Subtract, pair) => {
                self.add(&pair[0], factor)?;
                self.add(&pair[1], factor.checked_neg()?)?;
            }
            Term::Binary(Binary::Multiply, pair) if pair.iter().any(|side| number(side).is_some()) => {
                let constant = usize::from(number(&pair[1]).is_some());
                self.add(&pair[1 - constant], factor.checked_mul(number(&pair[constant])?)?)?;
            }
            // `a % n` is `a - n * (a / n)`.
            Term::Binary(Binary::Remainder, pair) if number(&pair[1]).is_some() => {
                self.add(&pair[0], factor)?;
                let quotient = Term::Binary(Binary::Divide, pair.clone());
                self.parts.push((quotient, factor.checked_mul(number(&pair[1])?)?.checked_neg()?));
            }
            _ => self.parts.push((term.clone(), factor)),
        }
        Some(())
    }
}
