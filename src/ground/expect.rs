//! `[expect]`: the figures that `solve check` must find.

use num_bigint::BigUint;

use super::declare::{World, settings};
use crate::diagnostic::{Code, Location, Mistake, Span};
use crate::spec::{Constant, Field, Given};

/// The `[expect]` table.
#[derive(Clone, Debug, Default)]
pub struct Expect {
    /// Whether there is a solution. Where the spec has a goal and does not say, true, located at the case or goal.
    pub solvable: Option<Expected<bool>>,
    /// The score of a best solution.
    pub score: Option<Expected<i64>>,
    /// The moves of a best solution.
    pub moves: Option<Expected<u64>>,
    /// The cost of a best solution.
    pub cost: Option<Expected<u64>>,
    /// How many best solutions there are.
    pub solutions: Option<Expected<BigUint>>,
    /// How many positions can be reached.
    pub positions: Option<Expected<BigUint>>,
    /// The most moves that any of them needs.
    pub depth: Option<Expected<u64>>,
}

/// One key of `[expect]`.
#[derive(Clone, Debug)]
pub struct Expected<T> {
    /// The figure.
    pub value: T,
    /// The key and its value.
    pub location: Location,
}

impl Expect {
    pub(super) fn read(world: &World) -> Self {
        let spec = world.spec;
        let goal = spec.puzzle.goal.key();
        let assumed = goal.map(|goal| Expected {
            value: true,
            location: spec.sources.locate(spec.case.map_or(goal, |(name, _)| name)),
        });
        let Some(keys) = spec.puzzle.expect.get() else { return Self { solvable: assumed, ..Self::default() } };
        let number =
            |given: &Given<Constant>| world.settle(settings::amount(world, given, 0, |_| None)).map(i64::unsigned_abs);
        let count = |given: &Given<Constant>| {
            given.value.text().and_then(|text| text.trim().parse().ok()).or_else(|| number(given).map(BigUint::from))
        };
        let truth = |given: &Given<Constant>| world.settle(settings::truth(world, given));
        let expect = Self {
            solvable: expected(world, &keys.solvable, truth).or(assumed),
            score: expected(world, &keys.score, |given| {
                world.settle(settings::amount(world, given, i64::MIN, |_| None))
            }),
            moves: expected(world, &keys.moves, number),
            cost: expected(world, &keys.cost, number),
            solutions: expected(world, &keys.solutions, count),
            positions: expected(world, &keys.positions, count),
            depth: expected(world, &keys.depth, number),
        };
        let some_solutions = keys
            .solutions
            .key()
            .filter(|_| expect.solutions.as_ref().is_some_and(|count| count.value != BigUint::ZERO));
        let of_a_solution: Option<Span> = keys.moves.key().or(keys.cost.key()).or(keys.score.key()).or(some_solutions);
        if let Some(key) = keys.solvable.key().or(of_a_solution).or(keys.solutions.key()).filter(|_| goal.is_none()) {
            let help = "add a `[goal]`; without one, only `positions` and `depth` can be expected";
            let message = format!("`{}` needs a goal, and the puzzle has none", world.quote(key));
            world.settle::<()>(Err(world.missing(key, message, help)));
        } else if let Some(key) = keys.score.key().filter(|_| super::objective::keys(world).next().is_none()) {
            let help = "add `maximize` or `minimize` to `[goal]`, or take `score` out";
            world.settle::<()>(Err(world.missing(key, "`score` needs an objective, and the goal has none", help)));
        } else if let (Some(key), Some(denial), Some(Expected { value: false, .. })) =
            (of_a_solution, keys.solvable.key(), &expect.solvable)
        {
            let message = format!("a puzzle with no solution has no `{}`", world.quote(key));
            world.report(Mistake::new(Code::ConflictingKeys, key, message).also(denial, "expected to have none"));
        }
        expect
    }
}

fn expected<T>(
    world: &World,
    field: &Field<Constant>,
    read: impl Fn(&Given<Constant>) -> Option<T>,
) -> Option<Expected<T>> {
    let given = field.given()?;
    Some(Expected { value: read(given)?, location: world.spec.sources.locate(given.key.to(given.span)) })
}
