//! Recognises conditions that bound a sum with one term for each cell, such as `count(peg) == 1`.

use std::collections::BTreeMap;

use super::{Guard, Layout};
use crate::model::{Binary, CellId, Term, Unary};

/// In cell order: a weight for each code.
pub type ByCode = Vec<(CellId, Vec<i64>)>;

/// `least <= sum of weights[cell][code] <= most`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub weights: ByCode,
    pub least: i64,
    pub most: i64,
}

/// No weight or constant is larger than this, so that no sum over a position can overflow.
const LARGEST: i64 = 1 << 46;

#[derive(Default)]
struct Sum {
    weights: BTreeMap<CellId, Vec<i64>>,
    constant: i64,
}

fn add_scaled(total: &mut i64, number: i64, factor: i64) -> Option<()> {
    *total = number.checked_mul(factor)?.checked_add(*total).filter(|total| total.unsigned_abs() <= LARGEST as u64)?;
    Some(())
}

impl Sum {
    fn add(&mut self, term: &Term, factor: i64, layout: &Layout) -> Option<()> {
        match term {
            Term::Const(value) => add_scaled(&mut self.constant, value.number()?, factor),
            Term::Sum(terms) => terms.iter().try_for_each(|term| self.add(term, factor, layout)),
            Term::Unary(Unary::Negate, operand) => self.add(operand, factor.checked_neg()?, layout),
            Term::Binary(Binary::Subtract, pair) => self.add_difference(&pair[0], &pair[1], factor, layout),
            Term::Binary(Binary::Multiply, pair) if pair.iter().any(|side| side.constant().is_some()) => {
                let constant = usize::from(pair[1].constant().is_some());
                self.add(&pair[1 - constant], factor.checked_mul(pair[constant].constant()?.number()?)?, layout)
            }
            _ => {
                let [cell] = term.cells()[..] else { return None };
                let field = Some(&layout[cell]).filter(|field| field.is_narrow() && !term.mentions_stuck())?;
                let weights = self.weights.entry(cell).or_insert_with(|| field.codes().map(|_| 0).collect());
                field
                    .values
                    .values()
                    .zip(weights)
                    .try_for_each(|(value, weight)| add_scaled(weight, term.eval_number(&|_| value)?, factor))
            }
        }
    }

    fn add_difference(&mut self, left: &Term, right: &Term, factor: i64, layout: &Layout) -> Option<()> {
        self.add(left, factor, layout)?;
        self.add(right, factor.checked_neg()?, layout)
    }
}

impl Linear {
    /// The condition in this form, if it has it and always has a value.
    pub fn of(condition: &Term, layout: &Layout) -> Option<Self> {
        let Term::Binary(comparison, pair) = condition else { return None };
        let (is_equation, slack) = match comparison {
            Binary::Equal => (true, 0),
            Binary::LessOrEqual => (false, 0),
            Binary::Less => (false, 1),
            _ => return None,
        };
        let mut sum = Sum::default();
        sum.add_difference(&pair[0], &pair[1], 1, layout)?;
        let most = -sum.constant - slack;
        Some(Self {
            weights: sum.weights.into_iter().collect(),
            least: if is_equation { most } else { i64::MIN / 2 },
            most,
        })
    }

    /// Rules out each code that would put the sum out of bounds whatever the other cells hold.
    /// Gives whether the guard's tests now imply the condition, or `None` if it cannot hold.
    pub fn tighten(&self, guard: &mut Guard, layout: &Layout) -> Option<bool> {
        let spans = |guard: &Guard| -> Vec<(i64, i64)> {
            let span = |(cell, weights): &(CellId, Vec<i64>)| {
                let allowed = guard.allowed(*cell, layout).into_iter().map(|code| weights[code as usize]);
                allowed.fold((i64::MAX, i64::MIN), |(least, most), weight| (least.min(weight), most.max(weight)))
            };
            self.weights.iter().map(span).collect()
        };
        let total = |spans: &[(i64, i64)]| spans.iter().fold((0, 0), |sum, span| (sum.0 + span.0, sum.1 + span.1));
        let before = spans(guard);
        let (least, most) = total(&before);
        for ((cell, weights), own) in self.weights.iter().zip(before) {
            let fits = |weight: i64| least - own.0 + weight <= self.most && most - own.1 + weight >= self.least;
            guard.restrict(
                *cell,
                layout[*cell].codes().filter(|&code| fits(weights[code as usize])).collect(),
                layout,
            )?;
        }
        let (least, most) = total(&spans(guard));
        (least <= self.most && most >= self.least).then_some(least >= self.least && most <= self.most)
    }
}
