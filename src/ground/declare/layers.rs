//! `[layers]`: each gives every board cell a second cell. It is a group of variables, whose members the board numbers.

use super::names::key;
use super::variables::Declared;
use super::{Meaning, World};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::{Res, Stop};
use crate::model::{CellId, Value};
use crate::spec::Constant;
use crate::syntax::{Attribute, unknown_attribute};

impl<'s> World<'s> {
    /// The place among the variables of the first layer. They follow the jugs and the variables.
    fn first_layer(&self) -> usize {
        self.spec.puzzle.jugs.entries().count() + self.spec.puzzle.vars.entries().count()
    }

    /// Declares the layers' values, which the legend needs.
    pub(super) fn declare_layer_values(&mut self) {
        for ((_, field), layer) in self.spec.puzzle.layers.entries().zip(self.first_layer()..) {
            let Some(values) =
                field.get().and_then(Constant::items).filter(|values| values.iter().all(|it| it.text().is_some()))
            else {
                let mistake =
                    |span| Mistake::new(Code::BadValue, span, "a layer takes an array of names for its values");
                let help = "write, say, `floor = [\"solid\", \"thin\", \"hole\"]`; the first is the default";
                field.given().into_iter().for_each(|given| self.report(mistake(given.span).help(help)));
                self.has_bad_name = true;
                continue;
            };
            values.iter().for_each(|value| self.declare_layer_value(layer, value));
        }
    }

    fn declare_layer_value(&mut self, layer: usize, value: &'s Constant) {
        let name = value.text().unwrap_or_default();
        match self.layer_values.get(name) {
            Some(&(other, _)) if other != layer => {
                let mistake =
                    Mistake::new(Code::DuplicateName, value.span, format!("two layers have the value `{name}`"));
                let help = "in a legend, `on` a value must tell which layer to set: rename one";
                self.report(mistake.also(self.names[name].1, "first here").help(help));
            }
            Some(_) => {}
            None => {
                let symbol = self.new_symbol(name, value.span);
                if self.names.contains_key(name) {
                    self.layer_values.insert(name, (layer, symbol));
                }
            }
        }
    }

    pub(super) fn declare_layers(&mut self) {
        for (name, field) in self.spec.puzzle.layers.entries() {
            if Attribute::named(name).is_some() {
                let mistake = Mistake::new(Code::BadName, key(field), format!("`c.{name}` has a meaning already"));
                self.report(mistake.help("give the layer another name"));
            }
            self.declare(name, key(field), Meaning::Group(self.variables.len()));
            self.variables.push(Declared::layer(name, field));
        }
    }

    /// The place among the variables of the layer that `c.name` reads.
    pub(crate) fn layer(&self, name: &str, span: Span) -> Res<usize> {
        let layers = || self.spec.puzzle.layers.entries().map(|(name, _)| name);
        match layers().position(|layer| layer == name) {
            Some(layer) => Ok(self.first_layer() + layer),
            None if self.may_lack_names() => Err(Stop::Reported),
            None => Err(unknown_attribute(name, span, layers()).into()),
        }
    }

    pub(crate) fn is_layer(&self, variable: usize) -> bool {
        self.variables[variable].is_layer()
    }

    /// The cell that a layer has for a board cell.
    pub(crate) fn layer_cell(&self, layer: usize, cell: CellId) -> CellId {
        CellId::new(self.variables[layer].first.get() + cell.index())
    }

    /// The layer that has a value, and the value.
    pub(crate) fn layer_value(&self, name: &str) -> Option<(usize, Value)> {
        self.layer_values.get(name).copied()
    }
}
