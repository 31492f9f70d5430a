//! The names that a spec declares, for an editor. A spec with mistakes still has them.

use super::declare::{World, names};
use crate::diagnostic::{Location, Span};
use crate::runtime::Budget;
use crate::spec::Merged;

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
    for (name, rule) in spec.puzzle.rules.entries() {
        add(name, "a rule", names::key(rule));
    }
    all
}
