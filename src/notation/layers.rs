//! A letter for each value of a layer, so that it fits beside a piece.

use crate::model::{CellId, Model, Value};

pub struct Layer<'a> {
    pub name: &'a str,
    /// In the order of the board's cells.
    pub cells: &'a [CellId],
    /// All its values but the first, which is the bare board. Each has its letter.
    pub marks: Vec<(Value, char)>,
}

impl<'a> Layer<'a> {
    /// A value takes the first letter of its name that no other has. A name with none left takes any.
    pub fn all(model: &'a Model) -> Vec<Self> {
        let mut taken: Vec<char> = model.pieces.iter().flat_map(|piece| piece.glyph.chars()).collect();
        let mut mark = |value: Value| {
            let own = model.value_name(value).to_lowercase();
            let mut letters = own.chars().filter(char::is_ascii_alphanumeric).chain('a'..='z').chain('A'..='Z');
            let letter = letters.find(|letter| !taken.contains(letter)).unwrap_or('*');
            taken.push(letter);
            (value, letter)
        };
        let layers = model.layers().map(|group| Self {
            name: &group.name,
            cells: &group.members,
            marks: model.cells[group.members[0].index()].domain.values().skip(1).map(&mut mark).collect(),
        });
        layers.collect()
    }

    pub fn mark(&self, value: Value) -> Option<char> {
        self.marks.iter().find(|(marked, _)| *marked == value).map(|(_, letter)| *letter)
    }
}
