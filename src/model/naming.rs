//! Values and steps in the user's own words.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Block, CellId, CellKind, EntryId, InstanceId, Model, Phrase, Piece, Position, Value};

impl Value {
    /// As the spec would write it, given its puzzle's pieces, symbols and blocks.
    pub(crate) fn name<'a>(self, pieces: &'a [Piece], symbols: &'a [String], blocks: &[Block]) -> Cow<'a, str> {
        match self {
            Self::Empty => "empty".into(),
            Self::Number(number) => number.to_string().into(),
            Self::Bool(truth) => truth.to_string().into(),
            Self::Piece(piece) => pieces[piece.index()].name.as_str().into(),
            Self::Symbol(symbol) => symbols[symbol.index()].as_str().into(),
            Self::Block(block) => blocks[block.index()].letter.to_string().into(),
            Self::Covered => "a block".into(),
            Self::Outside => "outside".into(),
        }
    }
}

impl Model {
    /// A value as the spec would write it.
    pub fn value_name(&self, value: Value) -> Cow<'_, str> {
        value.name(&self.pieces, &self.symbols, &self.blocks)
    }

    /// The names of a position's values. Unlike a block's number, they mean the same in another case of the spec.
    pub fn names<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Cow<'a, str>> {
        position.values().iter().map(|&value| self.value_name(value))
    }

    /// Whether this value, in this cell, is `empty`. A jug that holds 0 holds a number.
    pub fn is_empty(&self, cell: CellId, value: Value) -> bool {
        value == Value::Empty || self.cells[cell.index()].kind == CellKind::Board && value == self.empty()
    }

    /// An instance as its move's name and its arguments: `jump 3 1 0`.
    pub fn instance_name(&self, id: InstanceId) -> String {
        let instance = &self.instances[id.index()];
        self.moves[instance.entry.index()].name.clone() + &instance.words
    }

    /// What makes two steps the same move under `ordered = false`: the instance's name, in which a block is the cells
    /// that it covers before the step.
    pub fn move_identity(&self, id: InstanceId, before: &Position) -> (EntryId, Vec<String>) {
        let instance = &self.instances[id.index()];
        let identity = |(place, arg): (usize, &str)| {
            if instance.block_args.unbounded_shr(place as u32) & 1 == 0 {
                return arg.into();
            }
            let is_covered = |value: &Value| matches!(value, Value::Block(_)) && self.value_name(*value) == arg;
            before.values().iter().positions(is_covered).join(",")
        };
        (instance.entry, instance.args().enumerate().map(identity).collect())
    }

    /// A step in words: its `say`, read in the position before it, or else its name.
    pub fn step_text(&self, id: InstanceId, before: &Position) -> String {
        let say = &self.instances[id.index()].say;
        if say.is_empty() {
            return self.instance_name(id);
        }
        let words = say.iter().map(|phrase| match phrase {
            Phrase::Text(text) => text.as_str().into(),
            Phrase::Value(term) => term.eval(before).map_or("?".into(), |value| self.value_name(value)),
        });
        words.collect()
    }
}
