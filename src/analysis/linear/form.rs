//! A weighted sum over a position, in terms of values, so that it means the same under any layout.

use std::collections::BTreeMap;

use crate::model::{CellId, Position, Value};

/// One thing that a sum may count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Entry {
    /// 1 while the cell holds the value.
    Holds(CellId, Value),
    /// The number in the cell.
    Number(CellId),
}

impl Entry {
    pub fn cell(self) -> CellId {
        let (Self::Holds(cell, _) | Self::Number(cell)) = self;
        cell
    }
}

/// The weight of each entry that counts. None is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinearForm(pub BTreeMap<Entry, i64>);

impl LinearForm {
    pub fn weight(&self, entry: Entry) -> i128 {
        self.0.get(&entry).map_or(0, |&weight| weight.into())
    }

    /// What a cell adds while it holds a value.
    pub fn of(&self, cell: CellId, value: Value) -> i128 {
        self.weight(Entry::Holds(cell, value))
            + value.number().map_or(0, |number| i128::from(number) * self.weight(Entry::Number(cell)))
    }

    pub fn total(&self, canonical: &Position) -> i128 {
        canonical.values().iter().enumerate().map(|(cell, &value)| self.of(CellId::new(cell), value)).sum()
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().map(|(&entry, &weight)| (entry, -weight)).collect())
    }
}
