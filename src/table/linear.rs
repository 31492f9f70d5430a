//! Recognises conditions that bound a sum with one term for each cell, such as `count(peg) == 1`.

use std::collections::BTreeMap;

use super::{Affine, Guard, Layout};
use crate::model::{Binary, CellId, Term};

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
        let mut difference = Affine::of(&pair[0])?;
        difference.add(&pair[1], -1)?;
        let modest = |number: i64| (number.unsigned_abs() <= LARGEST as u64).then_some(number);
        let mut weights: BTreeMap<CellId, Vec<i64>> = BTreeMap::new();
        for (part, factor) in &difference.parts {
            let [cell] = part.cells()[..] else { return None };
            let field = Some(&layout[cell]).filter(|field| field.is_narrow() && !part.mentions_stuck())?;
            let by_code = weights.entry(cell).or_insert_with(|| field.codes().map(|_| 0).collect());
            for (value, weight) in field.values.values().zip(by_code) {
                *weight = modest(part.eval_number(&|_| value)?.checked_mul(*factor)?.checked_add(*weight)?)?;
            }
        }
        let most = -modest(difference.constant)? - slack;
        Some(Self {
            weights: weights.into_iter().collect(),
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
            let fitting = layout[*cell].codes().filter(|&code| fits(weights[code as usize])).collect();
            guard.restrict(*cell, fitting, layout)?;
        }
        let (least, most) = total(&spans(guard));
        (least <= self.most && most >= self.least).then_some(least >= self.least && most <= self.most)
    }
}
