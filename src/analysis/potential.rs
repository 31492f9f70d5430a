//! A sum that every step changes by the same amount, such as the number of pegs.
//!
//! It fixes each position's depth, so no position can recur. If it also has one value at every goal, all
//! solutions have the same number of steps, and the first one found is as short as any.

use itertools::Itertools;

use super::Weights;
use super::linear::{EXACT, Echelon, Goals, Incidence, Unknowns};
use crate::model::Value;
use crate::runtime::Fuel;
use crate::table::{Code, Guard, Layout, Linear, Table, Transition};

const LEAST_EFFORT: u64 = 1 << 15;
const EFFORT_EACH_TRANSITION: u64 = 1 << 11;
/// Nothing polls the limits here, so it must be over in some milliseconds.
const MOST_EFFORT: u64 = 1 << 23;

#[derive(Clone, Debug)]
pub struct Potential {
    pub weights: Weights,
    /// What each step adds. Never 0.
    pub step: i64,
    /// The total at every goal, if they all have the same.
    pub at_goal: Option<i64>,
}

impl Potential {
    /// One that has the same total at every goal, if one is found.
    pub fn of(table: &Table) -> Option<Self> {
        match Self::guessed(table) {
            Some(measure) if measure.at_goal.is_some() => Some(measure),
            guessed => Self::solved(table).filter(|solved| solved.at_goal.is_some() || guessed.is_none()).or(guessed),
        }
    }

    /// Tries the sums that puzzles count by: how many cells hold some value, the sum of all numbers, and the goal's own
    /// sum.
    fn guessed(table: &Table) -> Option<Self> {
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
            table.transitions.first()?.changes.iter().map(|(cell, _)| &layout[*cell]).filter(|field| field.is_narrow());
        // A value that every step adds or removes is one that the first transition does.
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

    /// Solves for the weights, at no more cost than compiling the table had.
    fn solved(table: &Table) -> Option<Self> {
        let layout = &table.layout;
        // Most puzzles without a measure show it at once, by a move that undoes the first.
        let undoing = table.transitions.first()?.reversed(layout).unwrap_or_default();
        let undoes = |transition: &Transition| {
            undoing.iter().any(|back| back.changes == transition.changes && back.guard == transition.guard)
        };
        (!table.transitions.iter().any(undoes)).then_some(())?;

        let fuel =
            &Fuel::brief((LEAST_EFFORT + EFFORT_EACH_TRANSITION * table.transitions.len() as u64).min(MOST_EFFORT));
        let (incidence, goals) = (Incidence::of(table, fuel)?, Goals::of(table, fuel)?);
        let unknowns = Unknowns::listed(&incidence);
        let step = unknowns.weights + Unknowns::multipliers(&goals).count();
        let mut equations = Echelon::new(step + 1, EXACT);
        equations.fix_at(&unknowns.effects(fuel)?, &[(step, 1)], fuel)?;
        let solve = |equations: &mut Echelon| {
            let last = equations.frees(&[(step, 1)], fuel)?;
            let tally = unknowns.tally(&equations.lifted(&equations.generator(last, fuel)?)?);
            let at_goal = goals.span(&tally, &incidence, fuel).filter(|span| span.0 == span.1);
            let measure = Self::with(Weights::of_tally(&tally, layout), table)?;
            Some(Self { at_goal: at_goal.and_then(|span| span.0.try_into().ok()), ..measure })
        };
        let any = solve(&mut equations)?;
        let gaps = unknowns.gaps(&goals, &layout.position(&table.start), fuel).filter(|_| any.at_goal.is_none());
        let fixed = gaps.and_then(|gaps| equations.fix_gaps(&gaps, &goals, unknowns.weights, fuel));
        fixed.and_then(|_| solve(&mut equations)).or(Some(any))
    }

    /// The measure with these weights, if they make one.
    pub fn with(weights: Weights, table: &Table) -> Option<Self> {
        let change = table
            .transitions
            .iter()
            .map(|transition| weights.change(transition, &table.layout))
            .all_equal_value()
            .ok()??;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{oracle, random};

    #[test]
    fn a_measure_that_was_solved_for_holds_at_every_step_and_goal() {
        let holds = |sample: &oracle::Sample| {
            let model = sample.puzzle.model();
            let table = crate::testing::oracle::table(model);
            let Some(measure) = Potential::solved(&table) else { return false };
            let total = |position: &_| measure.weights.total(&table.layout.codes(&model.canonical(position)).unwrap());
            for position in sample.truth.depths.keys().map(|position| model.lettered(position)) {
                assert!(model.steps(&position).all(|step| total(&step.position) == total(&position) + measure.step));
                assert!(!model.is_goal(&position) || measure.at_goal.is_none_or(|at_goal| at_goal == total(&position)));
            }
            true
        };
        assert!(
            oracle::for_samples(random::pegs, 20, holds) + oracle::for_samples(random::random_spec, 40, holds) >= 10
        );
    }

    #[test]
    fn weights_that_differ_from_cell_to_cell_are_found() {
        let puzzle = oracle::puzzle(
            "board = { shape = 'grid', size = 4 }\npieces.man = 'm'\nstart.man = ['a1', 'b1']\n\
             goal = { fill = 'empty', man = ['c4', 'd4'] }\nmoves.step = 'man empty -> empty man along [south, east]'",
        );
        let table = crate::testing::oracle::table(puzzle.model());
        assert!(Potential::guessed(&table).is_none());
        assert_eq!(Potential::of(&table).unwrap().steps_to_goal(&table.start), Some(10));
    }
}
