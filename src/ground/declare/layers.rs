//! `[layers]`: each gives every board cell a second cell. It is a group of variables, whose members the board numbers.

use super::names::key;
use super::variables::Declared;
use super::{Meaning, World, names};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::{Res, Stop};
use crate::model::{CellId, Value};
use crate::spec::Constant;
use crate::syntax::{Attribute, unknown_attribute};

/// The place among the variables of the first layer. They follow the jugs and the variables.
fn first(world: &World) -> usize {
    world.spec.puzzle.jugs.entries().count() + world.spec.puzzle.vars.entries().count()
}

/// Declares the layers' values, which the legend needs.
pub(super) fn declare_values(world: &mut World) {
    for ((_, field), layer) in world.spec.puzzle.layers.entries().zip(first(world)..) {
        let Some(values) =
            field.get().and_then(Constant::items).filter(|values| values.iter().all(|it| it.text().is_some()))
        else {
            if let Some(given) = field.given() {
                let mistake =
                    Mistake::new(Code::BadValue, given.span, "a layer takes an array of names for its values");
                let help = "write, say, `floor = [\"solid\", \"thin\", \"hole\"]`; the first is the default";
                world.report(mistake.help(help));
            }
            world.has_bad_name = true;
            continue;
        };
        values.iter().for_each(|value| declare_value(world, layer, value));
    }
}

fn declare_value<'s>(world: &mut World<'s>, layer: usize, value: &'s Constant) {
    let name = value.text().unwrap_or_default();
    match world.layer_values.get(name) {
        Some(&(other, _)) if other != layer => {
            let mistake = Mistake::new(Code::DuplicateName, value.span, format!("two layers have the value `{name}`"));
            let help = "in a legend, `on` a value must tell which layer to set: rename one";
            world.report(mistake.also(world.names[name].1, "first here").help(help));
        }
        Some(_) => {}
        None => {
            let symbol = names::new_symbol(world, name, value.span);
            if world.names.contains_key(name) {
                world.layer_values.insert(name, (layer, symbol));
            }
        }
    }
}

pub(super) fn declare(world: &mut World) {
    for (name, field) in world.spec.puzzle.layers.entries() {
        if Attribute::named(name).is_some() {
            let mistake = Mistake::new(Code::BadName, key(field), format!("`c.{name}` has a meaning already"));
            world.report(mistake.help("give the layer another name"));
        }
        names::declare(world, name, key(field), Meaning::Group(world.variables.len()));
        world.variables.push(Declared::layer(name, field));
    }
}

/// The place among the variables of the layer that `c.name` reads.
pub(crate) fn named(world: &World, name: &str, span: Span) -> Res<usize> {
    let layers = || world.spec.puzzle.layers.entries().map(|(name, _)| name);
    match layers().position(|layer| layer == name) {
        Some(layer) => Ok(first(world) + layer),
        None if world.may_lack_names() => Err(Stop::Reported),
        None => Err(unknown_attribute(name, span, layers()).into()),
    }
}

pub(crate) fn is_layer(world: &World, variable: usize) -> bool {
    world.variables[variable].is_layer()
}

/// The cell that a layer has for a board cell.
pub(crate) fn cell(world: &World, layer: usize, cell: CellId) -> CellId {
    CellId::new(world.variables[layer].first.get() + cell.index())
}

/// The layer that has a value, and the value.
pub(crate) fn value(world: &World, name: &str) -> Option<(usize, Value)> {
    world.layer_values.get(name).copied()
}
