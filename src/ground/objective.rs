//! `maximize` and `minimize` in `[goal]`, and the estimate that cannot go with them.

use super::declare::{World, settings};
use super::expr::{Checker, Context, Kind, Sorts, blame};
use super::formula::{number, text_of};
use super::position::has_own_key;
use super::{Res, Stop};
use crate::diagnostic::{Code, Mistake};
use crate::model::{Objective, Term};
use crate::spec::{Constant, Given, Merged};
use crate::syntax::Expr;

const KEYS: [&str; 2] = ["maximize", "minimize"];

/// The goal's keys that give an objective.
pub(super) fn keys<'s>(world: &World<'s>) -> impl Iterator<Item = (&'s str, &'s Given<Constant>)> {
    let entries = world.spec.puzzle.goal.entries().filter(|(key, _)| KEYS.contains(key) && !has_own_key(world, key));
    entries.filter_map(|(key, field)| Some((key, field.standing()?)))
}

/// Whether the goal has a key that may be an objective. It is quick, since it checks nothing.
pub fn names_objective(spec: &Merged) -> bool {
    spec.puzzle.goal.entries().any(|(key, field)| KEYS.contains(&key) && field.standing().is_some())
}

pub(super) fn objective(world: &World) -> Res<Option<Objective>> {
    let mut keys = keys(world);
    let Some((key, given)) = keys.next() else { return Ok(None) };
    if let Some((_, second)) = keys.next() {
        let mistake =
            Mistake::new(Code::ConflictingKeys, second.key, "a goal cannot have both `maximize` and `minimize`");
        return Err(mistake
            .also(given.key, "")
            .help("join them in one number, as in `maximize = \"10 * gold - steps\"`")
            .into());
    }
    let (mut evaluator, expr, _) = settings::prepare(world, &given.value, Context::Goal, check_score)?;
    if !world.is_laid_out() {
        return Err(Stop::Reported);
    }
    Ok(Some(Objective { term: evaluator.number(&expr)?, maximize: key == "maximize", text: text_of(world, given) }))
}

fn check_score(checker: &mut Checker, expr: &mut Expr) -> Kind {
    let kind = checker.expr(expr);
    if kind != Kind::BOOL {
        return checker.require(expr, kind, Sorts::NUMBER, "a number");
    }
    let mistake = blame::wrong_kind(checker.world, expr, "a condition", "a number");
    checker.fail(mistake.help("an objective is a number to make large or small; what must hold goes in `when`"))
}

pub(super) fn estimate(world: &World) -> Option<Term> {
    let given = world.spec.puzzle.search.get()?.estimate.standing()?;
    if let Some((key, objective)) = keys(world).next() {
        let mistake = Mistake::new(Code::ConflictingKeys, given.key, format!("an estimate cannot go with `{key}`"));
        let help =
            "it guesses the cost to the nearest goal, and here that is not the best; `estimate = false` removes it";
        world.report(mistake.also(objective.key, "the objective").help(help));
    }
    number(world, &given.value, Context::Elsewhere)
}
