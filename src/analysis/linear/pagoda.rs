//! The linear program for a pagoda function: weights that no move raises, and that make a position lighter than any
//! goal (Berlekamp, Conway and Guy, "Winning Ways", 1982).
//!
//! Floats only propose. The caller gets whole numbers, and must check them.

use std::time::Duration;

use itertools::Itertools;
use microlp::{ComparisonOp, OptimizationDirection, Problem, Variable};

use super::unknowns::Spread;
use super::{Form, Goals, LinearForm, Unknowns};
use crate::model::Position;
use crate::runtime::Fuel;

/// The solver's work cannot be counted in steps, so it gets nothing that would keep it for long.
const MOST_SIZE: usize = 3000;
/// It pauses this often, so that the limits are polled.
const PAUSE_EVERY: Duration = Duration::from_millis(50);
/// Larger factors would put the program beyond what floats resolve.
const LARGEST_FACTOR: i64 = 1 << 24;

pub struct Program<'a> {
    unknowns: &'a Unknowns<'a>,
    goals: &'a Goals,
    effects: Vec<Spread>,
}

/// Each unknown is its first variable less its second, if it may be negative.
struct Draft {
    problem: Problem,
    variables: Vec<(Variable, Option<Variable>)>,
}

impl<'a> Program<'a> {
    pub fn new(unknowns: &'a Unknowns, goals: &'a Goals, fuel: &Fuel) -> Option<Self> {
        if unknowns.weights > MOST_SIZE {
            return None;
        }
        Some(Self { unknowns, goals, effects: unknowns.effects(fuel)? })
    }

    /// A few sums to check in turn, whose whole weights are near to the smallest that put `start` below every goal.
    pub fn solve(&self, start: &Position, fuel: &Fuel) -> Option<Vec<LinearForm>> {
        let gaps = self.unknowns.gaps(self.goals, start, fuel)?;
        let choices = || self.effects.iter().chain(&gaps).flatten();
        let constraints = self.effects.len() + choices().map(Vec::len).filter(|&forms| forms > 1).sum::<usize>();
        let size = constraints + self.unknowns.weights;
        let is_tame = choices().flatten().flatten().all(|(_, factor)| factor.abs() <= LARGEST_FACTOR);
        if size > MOST_SIZE || !is_tame {
            return None;
        }
        fuel.spend(size * (400 + 4 * size))?;

        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let mut variable = |cost: f64| problem.add_var(cost, (0.0, f64::INFINITY));
        let mut variables = (0..self.unknowns.weights).map(|_| (variable(1.0), Some(variable(1.0)))).collect_vec();
        variables
            .extend(Unknowns::multipliers(self.goals).map(|signed| (variable(0.0), signed.then(|| variable(0.0)))));
        let mut draft = Draft { problem, variables };
        // No move adds more than 0, and every goal has at least 1 more than the start.
        for effect in &self.effects {
            draft.bound(effect, 1.0, 0.0);
        }
        for gap in &gaps {
            draft.bound(gap, -1.0, -1.0);
        }

        draft.problem.set_time_limit(PAUSE_EVERY);
        let mut outcome = draft.problem.solve().ok()?;
        while !outcome.is_optimal() {
            fuel.unless_stopped(fuel.budget().poll())?;
            outcome = outcome.resume().ok()?;
        }
        let solution = outcome.into_solution().ok()?;
        let value = |&(plus, minus): &(Variable, Option<Variable>)| {
            solution.var_value(plus) - minus.map_or(0.0, |minus| solution.var_value(minus))
        };
        let weights = draft.variables[..self.unknowns.weights].iter().map(value).collect_vec();
        Some(whole_multiples(&weights).map(|weights| self.unknowns.sum(&weights)).collect())
    }
}

impl Draft {
    /// Requires that `sign` times the spread is at most `most`, whatever is chosen.
    fn bound(&mut self, spread: &Spread, sign: f64, most: f64) {
        let mut total = Vec::new();
        for choice in spread {
            if let [only] = &choice[..] {
                total.extend(self.terms(only, sign));
                continue;
            }
            let greatest = self.problem.add_var(0.0, (f64::NEG_INFINITY, f64::INFINITY));
            for form in choice {
                self.constrain(self.terms(form, sign).chain([(greatest, -1.0)]).collect(), 0.0);
            }
            total.push((greatest, 1.0));
        }
        self.constrain(total, most);
    }

    fn terms(&self, form: &Form, sign: f64) -> impl Iterator<Item = (Variable, f64)> {
        form.iter().flat_map(move |&(unknown, factor)| {
            let ((plus, minus), factor) = (self.variables[unknown], sign * factor as f64);
            [(plus, factor)].into_iter().chain(minus.map(|minus| (minus, -factor)))
        })
    }

    /// The solver takes each variable only once.
    fn constrain(&mut self, mut terms: Vec<(Variable, f64)>, most: f64) {
        terms.sort_by_key(|(variable, _)| variable.idx());
        let sums = terms.into_iter().coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
        self.problem.add_constraint(sums.filter(|&(_, factor)| factor != 0.0).collect_vec(), ComparisonOp::Le, most);
    }
}

/// The first few multiples of the weights that are all but whole, rounded.
fn whole_multiples(weights: &[f64]) -> impl Iterator<Item = Vec<i64>> {
    const MOST_SCALE: u32 = 1 << 13;
    let scaled = move |scale: u32| weights.iter().map(move |weight| weight * f64::from(scale));
    let is_whole = move |&scale: &u32| scaled(scale).all(|weight| (weight - weight.round()).abs() < 1e-4);
    (1..MOST_SCALE)
        .filter(is_whole)
        .take(2)
        .map(move |scale| scaled(scale).map(|weight| weight.round() as i64).collect())
}
