//! Lays one spec over another. `extends`, a case and the command line all do it in this one way.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::tree::{Data, Entry, Node, TomlTable};
use crate::diagnostic::{Code, Mistake, Span, suggest};

/// The board's keys that give its size. Those of one group go together, and drop all the others.
const SIZES: &[&[&str]] = &[&["map"], &["size"], &["rows", "cols"], &["cells"]];
/// Likewise, those that give its lines.
const LINES: &[&[&str]] = &[&["lines"], &["edges"]];

/// The tables whose keys declare names, and what each key declares.
const DECLARING: &[(&str, &str)] = &[
    ("params", "param"),
    ("pieces", "piece"),
    ("jugs", "jug"),
    ("vars", "variable"),
    ("layers", "layer"),
    ("define", "definition"),
    ("moves", "move"),
    ("rules", "rule"),
    ("forbid", "forbid"),
];

/// The most new names of one table that are looked into.
const MOST_NAMES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    File,
    /// It may add no param.
    Case,
    /// Each flag's new names are judged before the flags are merged.
    Flags,
}

/// What the keys of a top-level table declare, if they do.
pub(super) fn declares(table: &str) -> Option<&'static str> {
    DECLARING.iter().find(|(known, _)| *known == table).map(|(_, noun)| *noun)
}

pub(super) fn overlay(base: &mut TomlTable, over: &TomlTable, origin: Origin, mistakes: &mut Vec<Mistake>) {
    base.shift_remove("expect");
    // The start and the goal come last, since what they keep depends on the variables.
    let is_position = |key: &str| matches!(key, "start" | "goal");
    for (key, entry) in
        over.iter().filter(|(key, _)| !is_position(key)).chain(over.iter().filter(|(key, _)| is_position(key)))
    {
        let mut entry = entry.clone();
        if &**key == "levels" {
            base.get_mut(key).into_iter().chain([&mut entry]).for_each(|levels| lengthen(levels, "file"));
        }
        if let Data::Table(over) = &mut entry.node.data {
            let redraws = is_position(key) && (over.contains_key("map") || over.contains_key("fill"));
            let variables = if redraws { variables(base) } else { HashSet::new() };
            let objectives = if &**key == "goal" { objectives(base) } else { Vec::new() };
            let mut nothing = TomlTable::default();
            let under = match base.get_mut(key).map(|entry| &mut entry.node.data) {
                Some(Data::Table(under)) => Arc::make_mut(under),
                _ => &mut nothing,
            };
            if &**key == "define" {
                respell(under, over);
            }
            if let Some(noun) = declares(key).filter(|_| origin != Origin::Flags) {
                let takes_new = origin == Origin::File || noun != "param";
                let is_removal = |name: &str| matches!(noun, "move" | "rule" | "forbid") && removes(&over[name]);
                mistakes.extend(new_names(under, over).filter(|(name, _)| !is_removal(name)).filter_map(
                    |(name, span)| {
                        let slip = slip_for(name, under.keys().filter(|known| !over.contains_key(*known)));
                        let refusal = || not_declared(name, span, noun, under);
                        if takes_new {
                            slip.map(|meant| looks_like_slip(name, span, noun, meant))
                        } else {
                            Some(refusal())
                        }
                    },
                ));
            }
            if objectives.iter().any(|key| over.get(*key).is_some_and(|entry| !removes(entry))) {
                under.retain(|key, _| !objectives.contains(&&**key));
            }
            match &**key {
                "moves" => remove(under, Arc::make_mut(over), "move", mistakes),
                "rules" => remove(under, Arc::make_mut(over), "rule", mistakes),
                "forbid" => remove(under, Arc::make_mut(over), "forbid", mistakes),
                "pieces" => {
                    let gains_keys = |name: &str| {
                        over.get(name)
                            .is_some_and(|piece| piece.node.table().is_some() && piece.node.get("numbers").is_none())
                    };
                    under
                        .iter_mut()
                        .filter(|(name, _)| gains_keys(name))
                        .for_each(|(_, piece)| lengthen(piece, "glyph"));
                }
                "board" => reshape(under, Arc::make_mut(over)),
                _ if redraws => under.retain(|key, _| {
                    matches!(&**key, "when" | "then")
                        || objectives.contains(&&**key)
                        || variables.contains(key.split('[').next().unwrap_or(key))
                }),
                _ => {}
            }
        }
        merge(base, key, entry);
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
    under.retain(|name, _| !over.get(name).is_some_and(removes));
    over.retain(|_, entry| !removes(entry));
}

/// The keys of `over` that `under` lacks.
pub(super) fn new_names<'a>(under: &'a TomlTable, over: &'a TomlTable) -> impl Iterator<Item = (&'a str, Span)> {
    over.iter()
        .filter(|(name, _)| !under.contains_key(*name))
        .map(|(name, entry)| (&**name, entry.key))
        .take(MOST_NAMES)
}

pub(super) fn not_declared(name: &str, span: Span, noun: &str, known: &TomlTable) -> Mistake {
    let help = suggest(name, &format!("{noun}s"), known.keys().map(|name| &**name));
    Mistake::new(Code::BadOverlay, span, format!("there is no {noun} `{name}` to set")).help(help)
}

/// The known name that a new one is a single typing mistake from. Names in a series, as `jug2` and `jug_b`, are meant.
pub(super) fn slip_for<'a>(name: &str, known: impl IntoIterator<Item = &'a Arc<str>>) -> Option<&'a str> {
    let stem = |name: &str| {
        let bare =
            name.replace(|character: char| !character.is_alphabetic() && character != '_' && character != ' ', "");
        let mut from_the_end = bare.char_indices().rev();
        match (from_the_end.next(), from_the_end.next()) {
            (Some((at, last)), Some((_, before)))
                if !before.is_alphabetic() || last.is_uppercase() && before.is_lowercase() =>
            {
                bare[..at].trim_end_matches([' ', '_']).to_string()
            }
            _ => bare.trim_end_matches([' ', '_']).to_string(),
        }
    };
    let lower = name.to_lowercase();
    let is_near = |other: &str| {
        let (other, length) = (other.to_lowercase(), lower.chars().count());
        let (shorter, longer) = (length.min(other.chars().count()), length.max(other.chars().count()));
        (3..=64).contains(&longer) && longer - shorter <= 1 && strsim::osa_distance(&lower, &other) <= 1
    };
    known.into_iter().map(|other| &**other).find(|other| is_near(other) && stem(other) != stem(name))
}

pub(super) fn looks_like_slip(name: &str, span: Span, noun: &str, meant: &str) -> Mistake {
    Mistake::new(
        Code::BadOverlay,
        span,
        format!("`{name}` would be a new {noun}, but it looks like a slip for `{meant}`"),
    )
    .help(format!("write `{meant}`; or, if it is new, give it a name less like that, or restate `{meant}` beside it"))
}

/// Another shape makes another board. Otherwise a key drops those that it stands in for, and `false` drops the key itself.
fn reshape(under: &mut TomlTable, over: &mut TomlTable) {
    let shape = |table: &TomlTable| Some(table.get("shape")?.node.text()?.trim().to_lowercase());
    if shape(under).zip(shape(over)).is_some_and(|(old, new)| old != new) {
        under.clear();
    }
    under.retain(|key, _| !over.get(key).is_some_and(removes));
    over.retain(|_, entry| !removes(entry));
    for groups in [SIZES, LINES] {
        for given in groups.iter().filter(|group| group.iter().any(|key| over.contains_key(*key))) {
            under.retain(|key, _| given.contains(&&**key) || !groups.iter().any(|group| group.contains(&&**key)));
        }
    }
}

/// The keys that give the goal an objective. A piece or a variable with such a name keeps its key.
fn objectives(spec: &TomlTable) -> Vec<&'static str> {
    let variables = variables(spec);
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
