//! Jugs, variables and groups, and their places after the board's cells.

use std::cell::Cell;

use itertools::Itertools;

use super::names::key;
use super::{Holder, Meaning, Slot, World, optional, settings};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::expr::{Item, List, Place, Sorts, advice, blame};
use crate::ground::limits::{MAX_BITS, MAX_CELLS, MAX_VALUES, too_many_cells};
use crate::ground::{Res, Stop};
use crate::model::{self, CellId, CellKind, Domain, Range, Value};
use crate::spec::types::Group;
use crate::spec::{Constant, Field, Literal, OrTable};

enum Keys<'s> {
    Jug(&'s Field<Constant>),
    Single(&'s Constant),
    Group(&'s Group),
    Layer(&'s Constant),
    Invalid,
}

pub(super) struct Declared<'s> {
    pub(super) name: &'s str,
    key: Span,
    keys: Keys<'s>,
    pub(super) value: Slot<Variable>,
    /// Its first cell, once every size is known.
    pub(super) first: Cell<usize>,
}

pub(crate) struct Variable {
    pub(crate) count: usize,
    pub(crate) holder: Holder,
}

impl<'s> Declared<'s> {
    pub(super) fn jug(name: &'s str, field: &'s Field<Constant>) -> Self {
        Self { name, key: key(field), keys: Keys::Jug(field), value: Slot::Pending, first: Cell::new(0) }
    }

    pub(super) fn variable(name: &'s str, field: &'s Field<OrTable<Constant, Group>>) -> Self {
        let keys = match field.get() {
            Some(OrTable::Short(values)) => Keys::Single(values),
            Some(OrTable::Table(group)) => Keys::Group(group),
            None => Keys::Invalid,
        };
        Self { name, key: key(field), keys, value: Slot::Pending, first: Cell::new(0) }
    }

    pub(super) fn layer(name: &'s str, field: &'s Field<Constant>) -> Self {
        let is_array = |values: &&Constant| values.items().is_some();
        let keys = field.get().filter(is_array).map_or(Keys::Invalid, Keys::Layer);
        Self { name, key: key(field), keys, value: Slot::Pending, first: Cell::new(0) }
    }

    pub(super) fn is_layer(&self) -> bool {
        matches!(self.keys, Keys::Layer(_))
    }

    pub(super) fn member_name(&self, member: usize) -> String {
        let Keys::Group(group) = self.keys else { return self.name.into() };
        let named = group.names.get().and_then(|names| names.items()?.get(member)?.text());
        named.map_or_else(|| format!("{}[{member}]", self.name), String::from)
    }
}

pub(super) fn too_many_values(span: Span) -> Mistake {
    Mistake::past(span, "this cell would have more values", MAX_VALUES)
}

pub(super) fn build(world: &World, variable: usize) -> Res<Variable> {
    let declared = &world.variables[variable];
    let (count, domain) = match declared.keys {
        Keys::Invalid => return Err(Stop::Reported),
        Keys::Jug(field) => {
            let given = field.given().ok_or(Stop::Reported)?;
            let most = settings::amount(world, given, 0, |most| {
                (most as u64 >= MAX_VALUES).then(|| too_many_values(given.span))
            })?;
            (1, Domain::range(0, most))
        }
        Keys::Single(values) => (1, domain(world, values)?),
        Keys::Layer(values) => (world.board(declared.key)?.board.spots.len(), domain(world, values)?),
        Keys::Group(group) => {
            let lacking = || {
                let message = format!("the group `{}` needs `values`", declared.name);
                world.missing(declared.key, message, "add, say, `values = [\"left\", \"right\"]`")
            };
            (group_size(world, group, declared)?, domain(world, &optional(&group.values)?.ok_or_else(lacking)?.value)?)
        }
    };
    let range = Range::of_domain(&domain);
    let mut sorts = Sorts::of(domain.at(0));
    if world.family.is_some() && range.others.is_some() && range.numbers.is_some() {
        sorts = world.board_cell_kind().held;
    }
    Ok(Variable { count, holder: Holder { domain, range, sorts } })
}

fn group_size(world: &World, group: &Group, declared: &Declared) -> Res<usize> {
    match (optional(&group.count)?, optional(&group.names)?) {
        (Some(count), None) => {
            Ok(settings::amount(world, count, 0, |size| (size > MAX_CELLS as i64).then(|| too_many_cells(count.span)))?
                as usize)
        }
        (None, Some(names)) => {
            let not_array = || Mistake::new(Code::BadValue, names.span, "`names` takes an array of names");
            Ok(names.value.items().ok_or_else(not_array)?.len())
        }
        (Some(count), Some(names)) => {
            let mistake = Mistake::new(Code::ConflictingKeys, count.key, "a group has `count` or `names`, not both");
            Err(mistake.also(names.key, "these already say how many").into())
        }
        (None, None) => {
            let help = "add one; a single variable is written `name = [VALUES]`";
            Err(world.missing(declared.key, format!("the group `{}` needs `count` or `names`", declared.name), help))
        }
    }
}

/// The values of a variable.
fn domain(world: &World, values: &Constant) -> Res<Domain> {
    let Some(items) = values.items() else {
        return match advice::letter_range(world, values) {
            Some(mistake) => Err(mistake.into()),
            None => listed_domain(world, values),
        };
    };
    let value = |item: &Constant| match &item.literal {
        Literal::Number(number) => Ok(Value::Number(*number)),
        Literal::Bool(truth) => Ok(Value::Bool(*truth)),
        Literal::Text(name) => match world.names.get(name.as_str()) {
            Some((Meaning::Value(value), _)) => Ok(*value),
            _ if name == "empty" => Ok(world.empty()),
            _ => Err(Stop::Reported),
        },
        Literal::Array(_) => Err(Mistake::new(Code::WrongKind, item.span, "a cell cannot hold a list").into()),
    };
    distinct(world, items.iter().map(|item| Ok((value(item)?, item.span))).collect::<Res<_>>()?, values.span)
}

/// The values that a constant expression lists.
pub(super) fn listed_domain(world: &World, values: &Constant) -> Res<Domain> {
    settings::read(world, values, |evaluator, expr, _| match evaluator.item(expr)? {
        Item::List(List::Range(_, len)) if len > MAX_VALUES => Err(too_many_values(expr.span).into()),
        Item::List(List::Range(least, len @ 1..)) => Ok(Domain::range(least, least + (len - 1) as i64)),
        Item::List(list) => {
            let value = |item| Ok((evaluator.as_constant(item, expr)?, expr.span));
            let values = evaluator.unrolled(&list, expr.span)?.into_iter().map(value).collect::<Res<_>>()?;
            distinct(world, values, expr.span)
        }
        other => {
            let help = "list all the values, as in `\"0..9\"` or `[\"left\", \"right\"]`; \
                the one to start with goes in `[start]`";
            Err(blame::wrong_kind(world, expr, other.describe(), "a list of values").help(help).into())
        }
    })
}

fn distinct(world: &World, values: Vec<(Value, Span)>, span: Span) -> Res<Domain> {
    let bad = |span, message: String| Err(Mistake::new(Code::BadValue, span, message).into());
    let Some(&(first, _)) = values.first() else {
        return bad(span, "a cell needs at least one value, and this list is empty".into());
    };
    let on_board = |value| world.board_cell_kind().held.meets(Sorts::of(value));
    let mixes = |value| Sorts::of(value) != Sorts::of(first) && !(on_board(value) && on_board(first));
    if let Some(&(other, span)) = values.iter().find(|(value, _)| mixes(*value)) {
        let (a, b) = (Sorts::of(first).describe(), Sorts::of(other).describe());
        return bad(span, format!("a cell's values are of one kind, and these mix {a} with {b}"));
    }
    if let Some(&(_, span)) = values.iter().find(|(value, _)| *value == Value::Outside) {
        return bad(span, "no cell can hold `outside`".into());
    }
    if let Some(&(value, span)) = values.iter().duplicates_by(|(value, _)| *value).next() {
        return bad(span, format!("`{}` is listed twice", world.value_name(value)));
    }
    Ok(Domain::of(values.into_iter().map(|(value, _)| value).collect()))
}

/// Gives each variable its cells, and each of those its variable.
pub(super) fn lay_out(world: &World) -> Res<Vec<u32>> {
    let bits_of = |holder: &Holder| u64::from(holder.domain.len().next_power_of_two().ilog2());
    let too_wide = |span| Mistake::past(span, "a position would have more bits", MAX_BITS).into();
    let mut bits = 0;
    if let Some(span) = world.spec.puzzle.board.key() {
        bits = world.lines(span)?.neighbors.len() as u64 * bits_of(&world.contents(span)?.0);
        if bits > MAX_BITS {
            return Err(too_wide(span));
        }
    }
    let mut owners = Vec::new();
    for (index, declared) in world.variables.iter().enumerate() {
        let variable = world.variable(index, declared.key)?;
        declared.first.set(world.board_len() + owners.len());
        bits += variable.count as u64 * bits_of(&variable.holder);
        if declared.first.get() + variable.count > MAX_CELLS {
            return Err(too_many_cells(declared.key).into());
        } else if bits > MAX_BITS {
            return Err(too_wide(declared.key));
        }
        owners.resize(owners.len() + variable.count, index as u32);
    }
    Ok(owners)
}

/// A jug's place among the jugs, or a member's in its group.
pub(crate) fn index_of(world: &World, variable: u32, member: u32) -> Option<u32> {
    match world.variables[variable as usize].keys {
        Keys::Jug(_) => Some(variable),
        Keys::Group(_) | Keys::Layer(_) => Some(member),
        _ => None,
    }
}

pub(crate) fn cells(world: &World) -> Vec<model::Cell> {
    let count = world.board_len() + world.owners.as_ref().map_or(0, Vec::len);
    let cell = |cell| {
        let place = world.place_of(cell);
        let kind = match place {
            Place::Member(variable, _) => match world.variables[variable as usize].keys {
                Keys::Jug(_) => CellKind::Jug,
                Keys::Layer(_) => CellKind::Layer,
                _ => CellKind::Variable,
            },
            _ => CellKind::Board,
        };
        model::Cell { name: world.place_name(place), kind, domain: world.holder(cell).domain.clone() }
    };
    (0..count).map(CellId::new).map(cell).collect()
}

pub(crate) fn groups(world: &World) -> Vec<model::Group> {
    let group = |declared: &Declared| {
        let (Keys::Group(_) | Keys::Layer(_), Slot::Ready(group)) = (&declared.keys, &declared.value) else {
            return None;
        };
        let members = (declared.first.get()..).take(group.count).map(CellId::new).collect();
        Some(model::Group { name: declared.name.into(), members })
    };
    world.variables.iter().filter_map(group).collect()
}
