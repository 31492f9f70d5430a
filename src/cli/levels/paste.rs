//! A position as a `[[cases]]` entry that pastes into the spec's file.

use itertools::Itertools;

use crate::Spec;
use crate::model::{CellKind, Model, Position, Value};
use crate::spec::Set;

/// A position and its regions, as a [`MapWriter`](crate::ground::MapWriter) takes them.
pub fn level(model: &Model, position: &Position) -> Vec<Value> {
    let mut level = position.values().to_vec();
    if let Some(board) = &model.board {
        for (_, region) in &board.regions {
            level.extend(board.cells().map(|cell| Value::Bool(region.binary_search(&cell).is_ok())));
        }
    }
    level
}

/// The spec with another map for its start. As in a case, the start's other keys for the board give way to it.
pub fn redrawn(spec: &Spec, model: &Model, map: &toml::Value) -> Spec {
    let is_variable = |name: &str| {
        model.cells.iter().any(|cell| cell.kind != CellKind::Board && cell.name == name)
            || model.groups.iter().any(|group| group.name == name)
    };
    let gives_way = |key: &str| !matches!(key, "when" | "then") && !is_variable(key.trim_matches(['"', '\'']));
    let spec = spec.without(|set| set.key.strip_prefix("start.").is_some_and(gives_way));
    spec.with([start("map", map)])
}

/// The spec that starts from a position, and its map if it has a board. `None` if its glyphs cannot draw that.
pub fn starting_at(spec: &Spec, model: &Model, position: &Position) -> Option<(Spec, Option<toml::Value>)> {
    let map = match crate::ground::map_writer(&spec.merged().ok()?, model) {
        Some(writer) => Some(writer.map(model, &level(model, position))?),
        None => None,
    };
    let spec = map.as_ref().map_or_else(|| spec.clone(), |map| redrawn(spec, model, map));
    let cells = model.cells.iter().zip(position.values());
    let variables = cells.filter(|(cell, _)| matches!(cell.kind, CellKind::Jug | CellKind::Variable));
    let given = variables.map(|(cell, &value)| match value {
        Value::Number(number) => start(&cell.name, &number.into()),
        Value::Bool(truth) => start(&cell.name, &truth.into()),
        _ => start(&cell.name, &model.value_name(value).as_ref().into()),
    });
    // A new map ends a scramble by itself.
    let is_scrambled = map.is_none() && spec.merged().ok()?.written("start.moves").is_some();
    let unscrambled = is_scrambled.then(|| start("moves", &false.into()));
    let spec = spec.with(unscrambled.into_iter().chain(given));
    // Play may reach what the start's `when` would refuse, or its calls would change.
    let is_kept = spec.compile().is_ok_and(|it| it.model().names(it.start()).eq(model.names(position)));
    let as_drawn = [start("when", &true.into()), start("then", &false.into())];
    Some((spec.with(as_drawn.into_iter().filter(|_| !is_kept)), map))
}

fn start(key: &str, value: &toml::Value) -> Set {
    Set { flag: "--set", key: format!("start.{}", spelled_key(key)), value: value.to_string() }
}

/// The entry for a spec, which lays over the file all that its case and its `--set`s do. The map comes last.
pub fn case(spec: &Spec, name: &str) -> String {
    let mut lines = Vec::new();
    for (key, value) in spec.overlays() {
        match value {
            toml::Value::Table(table) => {
                lines.extend(table.into_iter().map(|(inner, value)| (format!("{key}.{}", spelled_key(&inner)), value)));
            }
            value => lines.push((key, value)),
        }
    }
    if let Some(map) = lines.iter().position(|(key, _)| key == "start.map") {
        lines[map..].rotate_left(1);
    }
    let mut text = format!("[[cases]]\nname = {}\n", toml::Value::from(name));
    for (key, value) in lines {
        let value = if key == "start.map" { spelled_map(&value) } else { value.to_string() };
        text += &format!("{key} = {value}\n");
    }
    text
}

/// A figure of `[expect]`. TOML's integers end at 2^63, so a larger count is a string.
pub fn figure(text: &str) -> toml::Value {
    text.parse().unwrap_or_else(|_| text.into())
}

fn spelled_key(key: &str) -> String {
    let is_bare = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare { key.into() } else { toml::Value::from(key).to_string() }
}

/// A row to a line.
fn spelled_map(map: &toml::Value) -> String {
    match map {
        toml::Value::String(text) if text.contains('\n') && !text.contains("'''") => format!("'''\n{text}\n'''"),
        toml::Value::Array(rows) => format!("[\n{}]", rows.iter().map(|row| format!("  {row},\n")).join("")),
        _ => map.to_string(),
    }
}
