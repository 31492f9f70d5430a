//! `--each KEY=LIST`: the values that the list stands for.

use super::declare::{World, settings};
use super::expr::Item;
use super::{Halt, Res, Stop, halt};
use crate::diagnostic::Mistake;
use crate::runtime::{Budget, Limits};
use crate::spec::{Constant, MAX_CASES, Merged, Set};

/// The `KEY=VALUE`s that `--each KEY=LIST` stands for in this spec.
pub fn each(spec: &Merged, list: &Set, limits: &Limits) -> Result<Vec<Set>, Halt> {
    let (spec, constant) = spec.with_list(list)?;
    let budget = Budget::new(limits);
    let world = World::new(&spec, &budget);
    // The spec need not be valid before its rows give it their values, so its errors matter only if the list fails.
    match world.settle(values(&world, &constant)) {
        Some(values) => Ok(values.into_iter().map(|value| Set { value, ..list.clone() }).collect()),
        None => Err(halt(&world, world.take_mistakes())),
    }
}

fn values(world: &World, list: &Constant) -> Res<Vec<String>> {
    let too_many = || Err(Stop::from(Mistake::past(list.span, "this would make more rows", MAX_CASES)));
    match list.items() {
        Some(items) if items.len() > MAX_CASES => too_many(),
        Some(items) => Ok(items.iter().map(|item| world.spec.sources.text(item.span).into()).collect()),
        None => settings::read(world, list, |evaluator, expr, _| match evaluator.item(expr)? {
            Item::List(members) if members.len() > MAX_CASES as u64 => too_many(),
            Item::List(members) => world.member_names(&members, expr.span),
            single => Ok(vec![world.item_name(&single, expr.span)?.into_owned()]),
        }),
    }
}
