//! Turns as twisting puzzles write them: `R`, `R2` and `R'` for the instances `R 1`, `R 2` and `R -1`.

use itertools::Itertools;

use crate::model::{Instance, InstanceId, Model, Term};

/// The most letters in the name of a turn.
const LONGEST_NAME: usize = 2;

/// The ways to write an instance as a turn, the usual one first. Any move with a short name and one number has some.
pub fn turn_names(model: &Model, id: InstanceId) -> Vec<String> {
    let instance = &model.instances[id.index()];
    let name = &model.moves[instance.entry.index()].name;
    let amount = instance.args().exactly_one().ok().and_then(|arg| arg.parse::<i64>().ok());
    let endings: &[&str] = match amount.filter(|_| name.chars().count() <= LONGEST_NAME) {
        None => return Vec::new(),
        Some(1) => &["", "1"],
        Some(-1) => &["'"],
        Some(2) if !amounts(model, instance).contains("-2") => &["2", "2'", " 2'"],
        Some(3) if amounts(model, instance).eq(["1", "2", "3"]) => &["'", "3"],
        Some(amount) if amount < 0 => return vec![format!("{name}{}'", amount.unsigned_abs())],
        Some(amount) => return vec![format!("{name}{amount}")],
    };
    endings.iter().map(|ending| format!("{name}{ending}")).collect()
}

/// How to show an instance that is surely a turn: its name begins with a capital, it only carries values from cell to
/// cell, and its move goes both ways. In `up 1`, or in an `R 1` that shifts row 1, the number is no amount of turning.
pub fn turn_caption(model: &Model, id: InstanceId) -> Option<String> {
    let instance = &model.instances[id.index()];
    let is_capital = model.moves[instance.entry.index()].name.starts_with(char::is_uppercase);
    let only_carries = || instance.writes.iter().all(|write| matches!(write.value, Term::Cell(_)));
    if !is_capital || !instance.say.is_empty() || instance.writes.is_empty() || !only_carries() {
        return None;
    }
    let usual = turn_names(model, id).into_iter().next()?;
    let goes_both_ways = ["1", "-1"].into_iter().all(|amount| amounts(model, instance).contains(amount));
    goes_both_ways.then_some(usual)
}

/// The arguments of all the instances of this one's move.
fn amounts<'a>(model: &'a Model, instance: &Instance) -> impl Iterator<Item = &'a str> + use<'a> {
    let entry = instance.entry;
    model.instances.iter().filter(move |other| other.entry == entry).flat_map(Instance::args)
}
