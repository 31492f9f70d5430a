//! Lays one spec over another. `extends`, a case and the command line all do it in this one way.

use std::collections::HashSet;
use std::sync::Arc;

use super::tree::{Data, Entry, Node, Table};
use crate::diagnostic::{Code, Problem, suggest};

/// The board's keys that give its size. Those of one group go together, and drop all the others.
const SIZES: &[&[&str]] = &[&["map"], &["size"], &["rows", "cols"], &["cells"]];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layer {
    File,
    /// A case or the command line, which may add no param.
    Variant,
}

pub(super) fn overlay(base: &mut Table, over: &Table, layer: Layer, problems: &mut Vec<Problem>) {
    base.shift_remove("expect");
    // The start and the goal come last, since what they keep depends on the variables.
    let is_position = |key: &str| matches!(key, "start" | "goal");
    for (key, entry) in
        over.iter().filter(|(key, _)| !is_position(key)).chain(over.iter().filter(|(key, _)| is_position(key)))
    {
        let mut entry = entry.clone();
        if let Data::Table(over) = &mut entry.node.data {
            let redraws = is_position(key) && (over.contains_key("map") || over.contains_key("fill"));
            let variables = if redraws { variables(base) } else { HashSet::new() };
            let mut nothing = Table::default();
            let under = match base.get_mut(key).map(|entry| &mut entry.node.data) {
                Some(Data::Table(under)) => Arc::make_mut(under),
                _ => &mut nothing,
            };
            match &**key {
                "moves" => remove(under, Arc::make_mut(over), "move", problems),
                "forbid" => remove(under, Arc::make_mut(over), "forbid", problems),
                "params" if layer == Layer::Variant => refuse_new_params(under, over, problems),
                "board" => resize(under, over),
                _ if redraws => {
                    under.retain(|key, _| &**key == "when" || variables.contains(key.split('[').next().unwrap_or(key)))
                }
                _ => {}
            }
        }
        merge(base, key, entry);
    }
}

/// Tables merge key by key, and any other value replaces.
pub(super) fn merge(base: &mut Table, key: &Arc<str>, entry: Entry) {
    match (base.get_mut(key).map(|under| &mut under.node.data), entry.node.table()) {
        (Some(Data::Table(under)), Some(over)) => {
            over.iter().for_each(|(key, entry)| merge(Arc::make_mut(under), key, entry.clone()));
        }
        _ => drop(base.insert(key.clone(), entry)),
    }
}

/// Carries out each `name = false`.
fn remove(under: &mut Table, over: &mut Table, noun: &str, problems: &mut Vec<Problem>) {
    let removes = |entry: &Entry| matches!(entry.node.data, Data::Bool(false));
    for (name, entry) in over.iter().filter(|(name, entry)| removes(entry) && !under.contains_key(*name)).take(100) {
        let problem = Problem::new(Code::BadOverlay, entry.key, format!("there is no {noun} `{name}` to remove"));
        problems.push(problem.help(suggest(name, &format!("{noun}s"), under.keys().map(|name| &**name))));
    }
    under.retain(|name, _| !over.get(name).is_some_and(removes));
    over.retain(|_, entry| !removes(entry));
}

fn refuse_new_params(under: &Table, over: &Table, problems: &mut Vec<Problem>) {
    for (name, entry) in over.iter().filter(|(name, _)| !under.contains_key(*name)).take(100) {
        let problem = Problem::new(Code::BadOverlay, entry.key, format!("there is no param `{name}` to set"));
        problems.push(problem.help(suggest(name, "params", under.keys().map(|name| &**name))));
    }
}

fn resize(under: &mut Table, over: &Table) {
    if over.contains_key("shape") {
        under.clear();
    }
    for given in SIZES.iter().filter(|group| group.iter().any(|key| over.contains_key(*key))) {
        under.retain(|key, _| given.contains(&&**key) || !SIZES.iter().any(|group| group.contains(&&**key)));
    }
}

/// The names of the jugs, the variables, the groups and their members.
fn variables(spec: &Table) -> HashSet<Arc<str>> {
    let mut names = HashSet::new();
    for (name, entry) in ["jugs", "vars"].into_iter().filter_map(|key| spec.get(key)?.node.table()).flatten() {
        names.insert(name.clone());
        if let Some(Data::Array(members)) = entry.node.get("names").map(|node| &node.data) {
            names.extend(members.iter().filter_map(Node::text).map(Arc::from));
        }
    }
    names
}
