//! Lays one spec over another. `extends`, a case and the command line all do it in this one way.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::new_names::{MOST_NAMES, declares, looks_like_slip, new_names, not_declared, slip_for};
use super::tree::{Data, Entry, Node, TomlTable};
use crate::diagnostic::{Code, Mistake, suggest};

/// The tables in which `name = false` removes an entry.
const REMOVING: &[&str] = &["moves", "rules", "forbid"];

/// The board's keys that give its size. Those of one group go together, and drop all the others.
const SIZES: &[&[&str]] = &[&["map"], &["size"], &["rows", "cols"], &["cells"]];
/// Likewise, those that give its lines.
const LINES: &[&[&str]] = &[&["lines"], &["edges"]];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    File,
    /// It may add no param.
    Case,
    /// Each flag's new names are judged before the flags are merged.
    Flags,
}

pub(super) fn overlay(base: &mut TomlTable, over: &TomlTable, origin: Origin, mistakes: &mut Vec<Mistake>) {
    base.shift_remove("expect");
    // The start and the goal come last, since what they keep depends on the variables.
    let (positions, others): (Vec<_>, Vec<_>) = over.iter().partition(|(key, _)| matches!(&***key, "start" | "goal"));
    for (key, entry) in others.into_iter().chain(positions) {
        let mut entry = entry.clone();
        if &**key == "levels" {
            lengthen(&mut entry, "file");
            if let Some(under) = base.get_mut(key) {
                lengthen(under, "file");
            }
        }
        if let Data::Table(over) = &mut entry.node.data {
            match &**key {
                "start" | "goal" => clear_position(base, key, over),
                _ => {
                    let mut nothing = TomlTable::default();
                    make_way(key, table_at(base, key).unwrap_or(&mut nothing), over, origin, mistakes);
                }
            }
        }
        merge(base, key, entry);
    }
}

fn table_at<'t>(spec: &'t mut TomlTable, key: &str) -> Option<&'t mut TomlTable> {
    if let Data::Table(table) = &mut spec.get_mut(key)?.node.data { Some(Arc::make_mut(table)) } else { None }
}

/// A new `map` or `fill` discards all that the start or the goal said of the board, and a new objective the old one.
fn clear_position(base: &mut TomlTable, table: &str, over: &TomlTable) {
    let variables = variables(base);
    let objectives = if table == "goal" { objectives(base, &variables) } else { Vec::new() };
    let Some(under) = table_at(base, table) else { return };
    if objectives.iter().any(|key| over.get(*key).is_some_and(|entry| !removes(entry))) {
        under.retain(|key, _| !objectives.contains(&&**key));
    }
    if over.contains_key("map") || over.contains_key("fill") {
        under.retain(|key, _| {
            matches!(&**key, "when" | "then")
                || objectives.contains(&&**key)
                || variables.contains(key.split('[').next().unwrap_or(key))
        });
    }
}

/// Readies any other top-level table to be merged with its overlay.
fn make_way(
    table: &str,
    under: &mut TomlTable,
    over: &mut Arc<TomlTable>,
    origin: Origin,
    mistakes: &mut Vec<Mistake>,
) {
    if table == "define" {
        respell(under, over);
    }
    if let Some(noun) = declares(table) {
        let can_remove = REMOVING.contains(&table);
        for (name, span) in new_names(under, over) {
            if origin == Origin::Flags || can_remove && removes(&over[name]) {
                continue;
            }
            if origin == Origin::Case && table == "params" {
                mistakes.push(not_declared(name, span, noun, under));
            } else if let Some(meant) = slip_for(name, under.keys().filter(|known| !over.contains_key(*known))) {
                mistakes.push(looks_like_slip(name, span, noun, meant));
            }
        }
        if can_remove {
            remove(under, Arc::make_mut(over), noun, mistakes);
        }
    }
    if table == "board" {
        reshape(under, Arc::make_mut(over));
    } else if table == "pieces" {
        for (name, piece) in under {
            if over.get(name).is_some_and(|new| new.node.table().is_some() && new.node.get("numbers").is_none()) {
                lengthen(piece, "glyph");
            }
        }
    }
}

/// Tables merge key by key, and any other value replaces.
pub(super) fn merge(base: &mut TomlTable, key: &Arc<str>, entry: Entry) {
    match (base.get_mut(key).map(|under| &mut under.node.data), entry.node.table()) {
        (Some(Data::Table(under)), Some(over)) => {
            over.iter().for_each(|(key, entry)| merge(Arc::make_mut(under), key, entry.clone()));
        }
        _ => drop(base.insert(key.clone(), entry)),
    }
}

/// Turns a short form into the table that it stands for, so that a key can be laid over it.
fn lengthen(entry: &mut Entry, key: &str) {
    if entry.node.text().is_some() {
        *entry = entry.clone().within(key.into());
    }
}

/// Gives each definition that an overlay replaces its new key, whose parameters may differ.
pub(super) fn respell(under: &mut TomlTable, over: &TomlTable) {
    let name = |key: &str| key.split('(').next().unwrap_or(key).trim().to_string();
    let keys: HashMap<String, &Arc<str>> = over.keys().map(|key| (name(key), key)).collect();
    *under =
        under.drain(..).map(|(key, entry)| (keys.get(&name(&key)).map_or(key, |&key| key.clone()), entry)).collect();
}

fn removes(entry: &Entry) -> bool {
    matches!(entry.node.data, Data::Bool(false))
}

/// Carries out each `name = false`.
fn remove(under: &mut TomlTable, over: &mut TomlTable, noun: &str, mistakes: &mut Vec<Mistake>) {
    for (name, entry) in
        over.iter().filter(|(name, entry)| removes(entry) && !under.contains_key(*name)).take(MOST_NAMES)
    {
        let mistake = Mistake::new(Code::BadOverlay, entry.key, format!("there is no {noun} `{name}` to remove"));
        mistakes.push(mistake.help(suggest(name, &format!("{noun}s"), under.keys().map(|name| &**name))));
    }
    drop_removed(under, over);
}

fn drop_removed(under: &mut TomlTable, over: &mut TomlTable) {
    under.retain(|name, _| !over.get(name).is_some_and(removes));
    over.retain(|_, entry| !removes(entry));
}

/// Another shape makes another board. Otherwise a key drops those that it stands in for, and `false` drops the key itself.
fn reshape(under: &mut TomlTable, over: &mut TomlTable) {
    let shape = |table: &TomlTable| Some(table.get("shape")?.node.text()?.trim().to_lowercase());
    if shape(under).zip(shape(over)).is_some_and(|(old, new)| old != new) {
        under.clear();
    }
    drop_removed(under, over);
    for groups in [SIZES, LINES] {
        for given in groups.iter().filter(|group| group.iter().any(|key| over.contains_key(*key))) {
            under.retain(|key, _| given.contains(&&**key) || !groups.iter().any(|group| group.contains(&&**key)));
        }
    }
}

/// The keys that give the goal an objective. A piece or a variable with such a name keeps its key.
fn objectives(spec: &TomlTable, variables: &HashSet<Arc<str>>) -> Vec<&'static str> {
    let is_piece = |key: &str| spec.get("pieces").is_some_and(|pieces| pieces.node.get(key).is_some());
    ["maximize", "minimize"].into_iter().filter(|key| !is_piece(key) && !variables.contains(*key)).collect()
}

/// The names of the jugs, the variables, the groups and their members, and the layers.
fn variables(spec: &TomlTable) -> HashSet<Arc<str>> {
    let mut names = HashSet::new();
    for (name, entry) in ["jugs", "vars", "layers"].into_iter().filter_map(|key| spec.get(key)?.node.table()).flatten()
    {
        names.insert(name.clone());
        if let Some(Data::Array(members)) = entry.node.get("names").map(|node| &node.data) {
            names.extend(members.iter().filter_map(Node::text).map(Arc::from));
        }
    }
    names
}
