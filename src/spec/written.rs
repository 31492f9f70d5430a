//! Parts of a spec as values that can be kept and compared, wherever in its files and flags they were written.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Merged;
use super::tree::{Data, Node, TomlTable};

/// A value, or the lack of one.
pub(crate) struct Written(Option<Data>);

impl Merged {
    /// The value at a path of keys.
    pub(crate) fn at(&self, path: &[&str]) -> Written {
        Written(self.node(path).map(|node| node.data.clone()))
    }

    /// The whole spec, without some of its top-level keys.
    pub(crate) fn all_but(&self, keys: &[&str]) -> Written {
        let entries = self.top().iter().filter(|(key, _)| !keys.contains(&&***key));
        let table: TomlTable = entries.map(|(key, entry)| (key.clone(), entry.clone())).collect();
        Written(Some(Data::Table(Arc::new(table))))
    }
}

impl PartialEq for Written {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) => are_same(a, b),
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

impl Hash for Written {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|data| hash(data, state));
    }
}

/// An array gives only its length, since it may be long and is mostly shared.
fn hash(data: &Data, state: &mut impl Hasher) {
    match data {
        Data::Number(number) => number.hash(state),
        Data::Text(text) => text.hash(state),
        Data::Array(items) => items.len().hash(state),
        Data::Table(table) => table.values().for_each(|entry| hash(&entry.node.data, state)),
        _ => {}
    }
}

/// The order of a table's keys counts, since it is the order of moves and of cells.
fn are_same(a: &Data, b: &Data) -> bool {
    let same_nodes = |a: &Node, b: &Node| are_same(&a.data, &b.data);
    match (a, b) {
        (Data::Number(a), Data::Number(b)) => a == b,
        (Data::Float(a), Data::Float(b)) => a == b,
        (Data::Bool(a), Data::Bool(b)) => a == b,
        (Data::Text(a), Data::Text(b)) => Arc::ptr_eq(a, b) || a == b,
        (Data::Array(a), Data::Array(b)) => {
            Arc::ptr_eq(a, b) || a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| same_nodes(a, b))
        }
        (Data::Table(a), Data::Table(b)) => {
            Arc::ptr_eq(a, b)
                || a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same_nodes(&a.node, &b.node))
        }
        _ => false,
    }
}
