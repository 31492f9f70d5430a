//! A sum that every step changes by the same amount, such as the number of pegs.
//!
//! It fixes each position's depth, so no position can recur. If it also has one value at every goal, all
//! solutions have the same number of steps, and the first one found is as short as any.

use itertools::Itertools;

use super::Weights;
use crate::model::Value;
use crate::table::{Code, Guard, Layout, Linear, Table};

#[derive(Clone, Debug)]
pub struct Measure {
    pub weights: Weights,
    /// What each step adds. Never 0.
    pub step: i64,
    /// The total at every goal, if they all have the same.
    pub at_goal: Option<i64>,
}

impl Measure {
    /// Tries the sums that puzzles count by: how many cells hold some value, the sum of all numbers, and the goal's own sum.
    pub fn of(table: &Table) -> Option<Self> {
        let layout = &table.layout;
        let by_value = |weight: &dyn Fn(Value) -> i64| {
            let fields = layout.fields().iter();
            Weights(
                fields
                    .map(|field| field.values.values().take_while(|_| field.is_narrow()).map(weight).collect())
                    .collect(),
            )
        };
        let changed =
            table.rows.first()?.changes.iter().map(|(cell, _)| &layout[*cell]).filter(|field| field.is_narrow());
        // A value that every step adds or removes is one that the first row does.
        const MOST_VALUES: usize = 8;
        let values = changed.flat_map(|field| field.values.values()).unique().take(MOST_VALUES);
        let counts = values.map(|counted| by_value(&|value| (value == counted).into()));
        let numbers = std::iter::once_with(|| {
            by_value(&|value| value.number().map_or(0, |number| number.clamp(-1 << 32, 1 << 32)))
        });
        let sums =
            table.goal.iter().flat_map(|goal| &goal.residue).filter_map(|condition| Linear::of(condition, layout));
        let measures = counts
            .chain(numbers)
            .chain(sums.map(|sum| weights_of(sum, layout)))
            .filter_map(|weights| Self::with(weights, table));
        measures.find_or_first(|measure| measure.at_goal.is_some())
    }

    /// The measure with these weights, if they make one.
    pub fn with(weights: Weights, table: &Table) -> Option<Self> {
        let change = table.rows.iter().map(|row| weights.change(row, &table.layout)).all_equal_value().ok()??;
        let step = Some(change.0).filter(|&step| step != 0 && step == change.1)?;
        let at_goal = table.goal.as_ref().and_then(|goal| total_where(goal, &weights, &table.layout));
        Some(Self { weights, step, at_goal })
    }

    /// The number of steps in every solution from a position, if the measure fixes it and allows any.
    pub fn steps_to_goal(&self, codes: &[Code]) -> Option<u64> {
        let gap = self.at_goal? - self.weights.total(codes);
        u64::try_from(gap / self.step).ok().filter(|_| gap % self.step == 0)
    }
}

fn weights_of(sum: Linear, layout: &Layout) -> Weights {
    let mut weights = vec![Vec::new(); layout.fields().len()];
    sum.weights.into_iter().for_each(|(cell, by_code)| weights[cell.index()] = by_code);
    Weights(weights)
}

/// The one total that a guard allows: its tests fix it, or fix it once one of its equations is added or subtracted.
fn total_where(guard: &Guard, weights: &Weights, layout: &Layout) -> Option<i64> {
    let fixed =
        |weights: &Weights| Some(weights.span(guard, layout)).filter(|span| span.0 == span.1).map(|span| span.0);
    let equations =
        guard.residue.iter().filter_map(|condition| Linear::of(condition, layout)).filter(|sum| sum.least == sum.most);
    let with_equation = |(equation, sign): (Linear, i64)| {
        let mut rest = weights.clone();
        for (cell, by_code) in &equation.weights {
            rest.0[cell.index()] =
                (0..).zip(by_code).map(|(code, weight)| weights.of(*cell, code) - sign * weight).collect();
        }
        Some(fixed(&rest)? + sign * equation.most)
    };
    fixed(weights).or_else(|| equations.cartesian_product([1, -1]).find_map(with_equation))
}
