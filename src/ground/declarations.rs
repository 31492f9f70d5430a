//! The names that a spec declares, for an editor. A spec with mistakes still has them.

use super::declare::World;
use crate::diagnostic::{Location, Span};
use crate::runtime::Budget;
use crate::spec::{Field, Merged, Named};

pub(crate) struct Declaration {
    pub(crate) name: String,
    /// Such as "a param".
    pub(crate) what: &'static str,
    pub(crate) location: Location,
}

pub(crate) fn declarations(spec: &Merged, budget: &Budget) -> Vec<Declaration> {
    let (world, mut all) = (World::new(spec, budget), Vec::new());
    let mut add = |name: &str, what, span: Span| {
        all.push(Declaration { name: name.into(), what, location: spec.sources.locate(span) });
    };
    for (name, &(meaning, span)) in &world.names {
        add(name, meaning.describe(), span);
    }
    for (name, &place) in &world.functions {
        add(name, "a function", world.definitions[place].key);
    }
    for (name, key) in keys(&spec.puzzle.rules) {
        add(name, "a rule", key);
    }
    for (_, layer) in spec.puzzle.layers.entries() {
        for value in layer.get().and_then(|values| values.items()).unwrap_or_default() {
            if let Some(name) = value.text().filter(|name| *name != "empty" && !world.names.contains_key(name)) {
                add(name, "a value of a layer", value.span);
            }
        }
    }
    all
}

fn keys(table: &Field<Named<String>>) -> impl Iterator<Item = (&str, Span)> {
    table.entries().filter_map(|(name, field)| Some((name, field.key()?)))
}
