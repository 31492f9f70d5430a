//! Cells, values and lists as the spec would write them.

use std::borrow::Cow;

use super::World;
use crate::diagnostic::{Span, listed};
use crate::ground::Res;
use crate::ground::expr::{Item, List, Place};
use crate::model::{CellId, Domain, Term, Value};

impl World<'_> {
    pub(crate) fn value_name(&self, value: Value) -> Cow<'_, str> {
        let blocks = self.geometry().and_then(|geometry| geometry.blocks.as_deref());
        value.name(&self.pieces, &self.symbols, blocks.unwrap_or_default())
    }

    /// `0 to 5`, or `left or right`.
    pub(crate) fn domain_name(&self, domain: &Domain) -> String {
        match domain.as_range() {
            Some((least, most)) if least < most => format!("{least} to {most}"),
            _ => listed(domain.values().map(|value| self.value_name(value)), "or"),
        }
    }

    pub(crate) fn place_name(&self, place: Place) -> String {
        match (place, self.geometry()) {
            (Place::Board(cell), Some(board)) => board.labels[cell.index()].clone(),
            (Place::Member(variable, member), Some(board)) if self.variables[variable as usize].is_layer() => {
                format!("{}.{}", board.labels[member as usize], self.variables[variable as usize].name)
            }
            (Place::Member(variable, member), _) => self.variables[variable as usize].member_name(member as usize),
            _ => "outside".into(),
        }
    }

    pub(crate) fn cell_name(&self, cell: CellId) -> String {
        self.place_name(self.place_of(cell))
    }

    /// An item as one word, with no space in it.
    pub(crate) fn item_name(&self, item: &Item, span: Span) -> Res<Cow<'_, str>> {
        self.effort.spend(1, span)?;
        Ok(match (item, self.geometry()) {
            (Item::Value(Term::Const(value)), _) => self.value_name(*value),
            (Item::Value(_), _) => "?".into(),
            (Item::Place(Place::Board(cell)), Some(board)) => board.labels[cell.index()].as_str().into(),
            (Item::Place(place), _) => self.place_name(*place).into(),
            (Item::Direction(by), _) => self.board(span)?.direction_name(*by).into(),
            (Item::Block(block), _) => self.value_name(Value::Block(*block)),
            (Item::Family, _) => self.family.as_ref().map_or("", |family| family.name).into(),
            (Item::AnyPiece, _) => "piece".into(),
            (Item::List(list), _) => format!("[{}]", self.member_names(list, span)?.join(",")).into(),
        })
    }

    pub(crate) fn member_names(&self, list: &List, span: Span) -> Res<Vec<String>> {
        self.effort.spend(list.len(), span)?;
        list.iter().map(|member| self.item_name(&member, span).map(String::from)).collect()
    }
}
