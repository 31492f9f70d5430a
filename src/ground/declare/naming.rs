//! Cells, values and lists as the spec would write them.

use std::borrow::Cow;

use super::World;
use crate::diagnostic::{Span, listed};
use crate::ground::Res;
use crate::ground::expr::{Item, List, Place};
use crate::model::{CellId, Domain, Term, Value};

/// Each copy of a list's name is paid for, so that the limit on steps bounds their memory.
const BYTES_A_STEP: u64 = 4;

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
    pub(crate) fn item_name<'a>(&'a self, item: &'a Item, span: Span) -> Res<Cow<'a, str>> {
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
            (Item::List(list), _) => self.list_name(list, span)?,
        })
    }

    fn list_name<'a>(&self, list: &'a List, span: Span) -> Res<Cow<'a, str>> {
        let spelled = || self.member_names(list, span).map(|names| format!("[{}]", names.join(",")));
        let List::Items(members) = list else { return spelled().map(Cow::from) };
        if let Some(name) = members.name.get() {
            return self.effort.spend(name.len() as u64 / BYTES_A_STEP, span).map(|()| Cow::from(&**name));
        }
        spelled().map(|name| Cow::from(&**members.name.get_or_init(|| name.into())))
    }

    pub(crate) fn member_names(&self, list: &List, span: Span) -> Res<Vec<String>> {
        self.effort.spend(list.len(), span)?;
        list.iter().map(|member| self.item_name(&member, span).map(String::from)).collect()
    }
}
