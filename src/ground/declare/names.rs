//! Fills the one namespace. Which names there are is plain from the keys, before anything is evaluated.

use std::cell::Cell;

use super::variables::Declared;
use super::{Meaning, Param, Slot, World, coordinate, definitions, glyphs, layers, pieces};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::Res;
use crate::model::{Shape, SymbolId, Value};
use crate::spec::{Constant, Field, OrTable};
use crate::syntax::{Expr, Form, Name, Referent, check_name};

impl Meaning {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Param(_) => "a param",
            Self::Value(Value::Symbol(_)) => "a symbol",
            Self::Value(_) | Self::Family => "a piece",
            Self::Variable(..) => "a jug or a variable",
            Self::Group(_) => "a group or a layer",
            Self::Definition(_) => "a definition",
            Self::Region(_) => "a region",
            Self::GraphCell(_) => "a cell",
            Self::Broken => "a name",
        }
    }
}

pub(super) fn declare<'s>(world: &mut World<'s>, name: &'s str, span: Span, meaning: Meaning) {
    if let Err(mistake) = check_name(name, span) {
        world.report(mistake);
        // The rules may spell it as it is, or as it should be. Neither is a further mistake.
        world.has_bad_name = true;
    } else if let Some((earlier, first)) = world.names.insert(name, (meaning, span)) {
        let mut both = [(first, earlier), (span, meaning)];
        if span < first {
            both.reverse();
        }
        let mistake = Mistake::new(Code::DuplicateName, both[1].0, format!("`{name}` is declared twice"));
        let mistake = mistake
            .label(format!("here as {}", both[1].1.describe()))
            .also(both[0].0, format!("first as {}", both[0].1.describe()));
        let help = if let (Meaning::Param(_), Meaning::Value(Value::Symbol(_))) = (earlier, meaning) {
            "a string in an array of values declares a symbol; to use a param, write the whole list as one string"
        } else {
            "params, pieces, jugs, variables, symbols, layers, definitions, regions and cells share one set of names: \
             rename one"
        };
        world.report(mistake.help(help));
        world.names.insert(name, (Meaning::Broken, first));
    }
}

pub(super) fn declare_all(world: &mut World) {
    let puzzle = &world.spec.puzzle;
    for (name, field) in puzzle.params.entries() {
        declare(world, name, key(field), Meaning::Param(world.params.len()));
        world.params.push(Param { name, field, used: Cell::new(false), value: Slot::Pending });
    }
    pieces::declare(world);
    layers::declare_values(world);
    glyphs::declare_legend(world);
    if let Some(cells) = world.board_keys().and_then(|board| board.cells.get()?.items()) {
        declare_each(world, cells, Meaning::GraphCell);
    }
    for (name, field) in puzzle.jugs.entries() {
        declare(world, name, key(field), Meaning::Variable(world.variables.len(), 0));
        world.variables.push(Declared::jug(name, field));
    }
    for (name, field) in puzzle.vars.entries() {
        let variable = world.variables.len();
        world.variables.push(Declared::variable(name, field));
        let values = match field.get() {
            Some(OrTable::Table(group)) => {
                declare(world, name, key(field), Meaning::Group(variable));
                let members = group.names.get().and_then(Constant::items).unwrap_or_default();
                declare_each(world, members, |member| Meaning::Variable(variable, member));
                group.values.get()
            }
            short => {
                declare(world, name, key(field), Meaning::Variable(variable, 0));
                short.and_then(|short| if let OrTable::Short(values) = short { Some(values) } else { None })
            }
        };
        for value in values.and_then(Constant::items).unwrap_or_default() {
            declare_symbol(world, value);
        }
    }
    layers::declare(world);
    definitions::declare(world);
}

fn declare_each<'s>(world: &mut World<'s>, names: &'s [Constant], meaning: impl Fn(usize) -> Meaning) {
    for (place, name) in names.iter().enumerate() {
        match name.text() {
            Some(text) => declare(world, text, name.span, meaning(place)),
            None => world.report(Mistake::new(Code::BadName, name.span, "a name is needed here, in quotes")),
        }
    }
}

fn declare_symbol<'s>(world: &mut World<'s>, value: &'s Constant) {
    let Some(name) = value.text().filter(|name| *name != "empty") else { return };
    if !matches!(world.names.get(name), Some((Meaning::Value(_) | Meaning::Broken, _))) {
        new_symbol(world, name, value.span);
    }
}

pub(super) fn new_symbol<'s>(world: &mut World<'s>, name: &'s str, span: Span) -> Value {
    let symbol = Value::Symbol(SymbolId::new(world.symbols.len()));
    declare(world, name, span, Meaning::Value(symbol));
    world.symbols.push(name.into());
    symbol
}

/// Whether a name is a param or a region, and also the coordinate of one of the board's cells.
pub(crate) fn hides_cell(world: &World, name: &str, span: Span) -> Res<bool> {
    let is_constant = matches!(world.names.get(name), Some((Meaning::Param(_) | Meaning::Region(_), _)));
    let Some(point) = coordinate(name).filter(|_| is_constant && world.board_keys().is_some()) else {
        return Ok(false);
    };
    let geometry = world.board(span)?;
    Ok(geometry.board.shape != Shape::Graph && geometry.drawn_cell(point, span).is_ok())
}

/// Refuses such a name in an expression that stands for cells, where it could be read in either way.
pub(crate) fn refuse_hidden_cell(world: &World, expr: &Expr) -> Res<()> {
    match &expr.form {
        Form::List(members) => members.iter().try_for_each(|member| refuse_hidden_cell(world, member)),
        Form::Name(Name { text, referent: Referent::Global(_) }) if hides_cell(world, text, expr.span)? => {
            let (meaning, declared) = world.names[&**text];
            let message = format!("`{text}` is {}, and also a cell of the board", meaning.describe());
            let mistake = Mistake::new(Code::Ambiguous, expr.span, message).label("a cell is wanted here");
            Err(mistake.also(declared, "this hides the cell").help("give it a name that is no coordinate").into())
        }
        _ => Ok(()),
    }
}

/// The piece, or `empty`, that a word is the plural of.
pub(crate) fn singular<'a>(world: &World, word: &'a str) -> Option<&'a str> {
    if ["holes", "blanks", "gaps", "spaces", "empties"].contains(&word) {
        return Some("empty");
    }
    let is_piece =
        |stem: &&str| matches!(world.names.get(stem), Some((Meaning::Value(Value::Piece(_)) | Meaning::Family, _)));
    ["s", "es"].into_iter().filter_map(|ending| word.strip_suffix(ending)).find(is_piece)
}

pub(crate) fn key<T>(field: &Field<T>) -> Span {
    field.key().expect("an entry of a table has a key")
}
