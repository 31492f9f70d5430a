//! `--each KEY=LIST`: the values that the list stands for.

use super::declare::World;
use super::expr::Item;
use super::limits::past;
use super::{Halt, Res, Stop, halt};
use crate::runtime::{Budget, Limits};
use crate::spec::{Constant, MAX_CASES, Set, Spec};

/// The `KEY=VALUE`s that `--each KEY=LIST` stands for in this spec.
pub fn each(spec: &Spec, list: &Set, limits: &Limits) -> Result<Vec<Set>, Halt> {
    let (spec, constant) = spec.with_list(list)?;
    let budget = Budget::new(limits);
    let world = World::new(&spec, &budget);
    // The spec need not be valid before its rows give it their values, so its errors matter only if the list fails.
    match world.settle(values(&world, &constant)) {
        Some(values) => Ok(values.into_iter().map(|value| Set { value, ..list.clone() }).collect()),
        None => Err(halt(&world, world.take_problems())),
    }
}

fn values(world: &World, list: &Constant) -> Res<Vec<String>> {
    let too_many = || Err(Stop::from(past(list.span, "this would make more rows", "100,000")));
    // `0,4,7` and `[step, piece]` are how people type a list of plain words, though neither is TOML.
    let words = list.text().map(|text| text.trim_matches(['[', ']']).split(',').map(str::trim).collect::<Vec<_>>());
    let is_plain =
        |word: &&str| !word.is_empty() && word.chars().all(|character| character.is_alphanumeric() || character == '_');
    if let Some(words) = words.filter(|words| (2..=MAX_CASES).contains(&words.len()) && words.iter().all(is_plain)) {
        return Ok(words.into_iter().map(String::from).collect());
    }
    match list.items() {
        Some(items) if items.len() > MAX_CASES => too_many(),
        Some(items) => Ok(items.iter().map(|item| world.spec.sources.text(item.span).into()).collect()),
        None => world.setting(list, |evaluator, expr, _| match evaluator.item(expr)? {
            Item::List(members) if members.len() > MAX_CASES as u64 => too_many(),
            Item::List(members) => world.member_names(&members, expr.span),
            other => Err(world
                .wrong_kind(expr, other.describe(), "a list")
                .help("write, say, `0..14`, `cells` or `[1, 3]`")
                .into()),
        }),
    }
}
