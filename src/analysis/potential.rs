//! A potential function: a sum that every step changes by the same amount, such as the number of pegs.
//!
//! It fixes each position's depth, so no position can recur. If it also has one value at every goal, all
//! solutions have the same number of steps, and the first one found is as short as any.

use itertools::Itertools;

use super::linear::{EXACT, Echelon, Sums, Unknowns};
use crate::model::{CellId, Value};
use crate::runtime::{Budget, Fuel, Limit};
use crate::table::{ByCode, Change, Code, Guard, Layout, Linear, Table, Transition};

/// The fuel to solve for the weights: no more than compiling the table took.
const LEAST_FUEL: u64 = 1 << 15;
const FUEL_EACH_TRANSITION: u64 = 1 << 11;
const MOST_FUEL: u64 = 1 << 23;

/// The weight of a narrow cell's code. A wide cell weighs nothing.
type Weights<'a> = &'a dyn Fn(CellId, Code) -> i64;

#[derive(Clone, Debug)]
pub struct Potential {
    weights: ByCode,
    /// What each step adds. Never 0.
    step: i64,
    /// The total at every goal, if they all have the same.
    at_goal: Option<i64>,
}

impl Potential {
    /// One that has the same total at every goal, if one is found.
    pub fn of(table: &Table, sums: &Sums, budget: &Budget) -> Result<Option<Self>, Limit> {
        let guessed = Self::guessed(table, budget)?;
        if table.has_rules() || guessed.as_ref().is_some_and(|potential| potential.at_goal.is_some()) {
            return Ok(guessed);
        }
        let steps = LEAST_FUEL + FUEL_EACH_TRANSITION * table.transitions.len() as u64;
        let fuel = Fuel::new(steps.min(MOST_FUEL), budget);
        let solved = Self::solved(sums, &fuel).filter(|solved| solved.at_goal.is_some() || guessed.is_none());
        fuel.limit().map(|()| solved.or(guessed))
    }

    /// Tries the sums that puzzles count by: how many cells hold some value, the sum of all numbers, and the goal's own
    /// sum.
    fn guessed(table: &Table, budget: &Budget) -> Result<Option<Self>, Limit> {
        const MOST_VALUES: usize = 8;
        let layout = &table.layout;
        // A value that every step adds or removes is one that the first transition does.
        let changed = table.transitions.iter().take(1).flat_map(|first| &first.changes).map(|(cell, _)| &layout[*cell]);
        let values = changed.filter(|field| field.is_narrow()).flat_map(|field| field.values.values());
        let mut guesses: Vec<Box<dyn Fn(CellId, Code) -> i64>> = Vec::new();
        for counted in values.unique().take(MOST_VALUES) {
            guesses.push(Box::new(move |cell, code| (layout[cell].value_of(code) == counted).into()));
        }
        let number = |value: Value| value.number().map_or(0, |number| number.clamp(-1 << 32, 1 << 32));
        guesses.push(Box::new(move |cell, code| number(layout[cell].value_of(code))));
        for sum in table.goal.iter().flat_map(|goal| &goal.residue).filter_map(|term| Linear::of(term, layout)) {
            guesses.push(Box::new(move |cell, code| weight_in(&sum.weights, cell, code)));
        }
        let mut first = None;
        for weights in guesses {
            match Self::with(&weights, table, budget)? {
                Some(potential) if potential.at_goal.is_some() => return Ok(Some(potential)),
                potential => first = first.or(potential),
            }
        }
        Ok(first)
    }

    fn solved(sums: &Sums, fuel: &Fuel) -> Option<Self> {
        let (table, layout) = (&sums.table, &sums.table.layout);
        // Most puzzles without a potential show it at once, by a move that undoes the first.
        let undoing = table.transitions.first()?.reversed(layout).unwrap_or_default();
        let undoes = |transition: &Transition| {
            undoing.iter().any(|back| back.changes == transition.changes && back.guard == transition.guard)
        };
        if table.transitions.iter().any(undoes) {
            return None;
        }

        let (incidence, goals) = (sums.incidence(fuel)?, sums.goals(fuel)?);
        let unknowns = Unknowns::listed(incidence);
        // The last unknown is what a step adds.
        let step = unknowns.weights + Unknowns::multipliers(goals).count();
        let mut equations = Echelon::new(step + 1, EXACT);
        equations.fix_at(&unknowns.effects(fuel)?, &[(step, 1)], fuel)?;
        let solve = |equations: &mut Echelon| {
            let last = equations.frees(&[(step, 1)], fuel)?;
            let sum = unknowns.sum(&equations.lifted(&equations.generator(last, fuel)?)?);
            let at_goal = goals.span(&sum, incidence, fuel).filter(|span| span.0 == span.1);
            let weights = |cell, code| sum.of(cell, layout[cell].value_of(code)) as i64;
            let potential = fuel.unless_stopped(Self::with(&weights, table, fuel.budget()))??;
            Some(Self { at_goal: at_goal.and_then(|span| span.0.try_into().ok()), ..potential })
        };
        let any = solve(&mut equations)?;
        if any.at_goal.is_some() {
            return Some(any);
        }
        // Look among these potentials for one that is the same at every goal.
        let gaps = unknowns.gaps(goals, &layout.position(&table.start), fuel);
        let fixed = gaps.and_then(|gaps| equations.fix_gaps(&gaps, goals, unknowns.weights, fuel));
        fixed.and_then(|_| solve(&mut equations)).or(Some(any))
    }

    /// The potential with these weights, if they make one: each move's body adds the same, and no rule adds anything.
    fn with(weights: Weights, table: &Table, budget: &Budget) -> Result<Option<Self>, Limit> {
        let layout = &table.layout;
        let step = table.transitions.first().and_then(|first| change(weights, first, layout));
        let Some(step) = step.filter(|&step| step != 0) else { return Ok(None) };
        for (index, body) in table.bodies().enumerate() {
            budget.poll_at(index)?;
            if change(weights, body, layout) != Some(if index < table.transitions.len() { step } else { 0 }) {
                return Ok(None);
            }
        }
        let narrow = layout.cells().filter(|&cell| layout[cell].is_narrow());
        Ok(Some(Self {
            weights: narrow
                .map(|cell| (cell, layout[cell].codes().map(|code| weights(cell, code)).collect()))
                .collect(),
            step,
            at_goal: table.goal.as_ref().and_then(|goal| total_where(goal, weights, layout)),
        }))
    }

    fn total(&self, codes: &[Code]) -> i64 {
        self.weights.iter().map(|(cell, by_code)| by_code[codes[cell.index()] as usize]).sum()
    }

    /// The number of steps in every solution from a position, if the potential fixes it and allows any.
    pub fn steps_to_goal(&self, codes: &[Code]) -> Option<u64> {
        let gap = self.at_goal? - self.total(codes);
        u64::try_from(gap / self.step).ok().filter(|_| gap % self.step == 0)
    }
}

/// A code's weight, or 0 if its cell has none.
fn weight_in(weights: &ByCode, cell: CellId, code: Code) -> i64 {
    weights.binary_search_by_key(&cell, |(cell, _)| *cell).map_or(0, |found| weights[found].1[code as usize])
}

/// The sum of a term over the narrow ones of some cells, if it is the same wherever a guard's tests pass.
fn only_total(cells: impl Iterator<Item = CellId>, term: Weights, guard: &Guard, layout: &Layout) -> Option<i64> {
    let only = |cell| guard.allowed(cell, layout).into_iter().map(|code| term(cell, code)).all_equal_value().ok();
    cells.filter(|&cell| layout[cell].is_narrow()).map(only).sum()
}

/// What a transition adds to the total, if that is always the same.
fn change(weights: Weights, transition: &Transition, layout: &Layout) -> Option<i64> {
    let is_weighed = |cell| layout[cell].is_narrow() && layout[cell].codes().any(|code| weights(cell, code) != 0);
    if transition.residue.iter().any(|write| is_weighed(write.cell)) {
        return None;
    }
    let copy =
        |(to, change): &(CellId, Change)| if let Change::Copy(from) = change { Some((*from, *to)) } else { None };
    let copies = transition.changes.iter().filter_map(copy).into_group_map();
    // What each cell's old value adds, wherever it goes.
    let gain = |cell: CellId, code: Code| {
        let own = match transition.change(cell) {
            None => weights(cell, code),
            Some(Change::Set(new)) => weights(cell, *new),
            Some(Change::Map(map)) => weights(cell, map[code as usize]),
            Some(Change::Copy(_)) => 0,
        };
        own - weights(cell, code) + copies.get(&cell).into_iter().flatten().map(|&to| weights(to, code)).sum::<i64>()
    };
    let only_read = copies.keys().copied().filter(|&cell| transition.change(cell).is_none());
    only_total(transition.changes.iter().map(|(cell, _)| *cell).chain(only_read), &gain, &transition.guard, layout)
}

/// The one total that a guard allows: its tests fix it, or fix it once one of its equations is added or subtracted.
fn total_where(guard: &Guard, weights: Weights, layout: &Layout) -> Option<i64> {
    let equations =
        guard.residue.iter().filter_map(|term| Linear::of(term, layout)).filter(|sum| sum.least == sum.most);
    let with_equation = |(equation, sign): (Linear, i64)| {
        let rest = |cell, code| weights(cell, code) - sign * weight_in(&equation.weights, cell, code);
        Some(only_total(layout.cells(), &rest, guard, layout)? + sign * equation.most)
    };
    only_total(layout.cells(), weights, guard, layout)
        .or_else(|| equations.cartesian_product([1, -1]).find_map(with_equation))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{oracle, random};

    #[test]
    fn a_potential_that_was_solved_for_holds_at_every_step_and_goal() {
        let holds = |sample: &oracle::Sample| {
            let model = sample.puzzle.model();
            let table = oracle::table(model);
            let Some(potential) = Potential::solved(&Sums::of(&table), &Fuel::new(MOST_FUEL, &oracle::shrunk())) else {
                return false;
            };
            let total = |position: &_| potential.total(&table.layout.codes(&model.canonical(position)).unwrap());
            for position in sample.truth.depths.keys().map(|position| model.lettered(position)) {
                assert!(model.steps(&position).all(|step| total(&step.position) == total(&position) + potential.step));
                assert!(
                    !model.is_goal(&position) || potential.at_goal.is_none_or(|at_goal| at_goal == total(&position))
                );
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
        let table = oracle::table(puzzle.model());
        let budget = oracle::shrunk();
        assert!(Potential::guessed(&table, &budget).unwrap().is_none());
        assert_eq!(
            Potential::of(&table, &Sums::of(&table), &budget).unwrap().unwrap().steps_to_goal(&table.start),
            Some(10)
        );
    }
}
