//! TOML as a tree with spans, whose parts are shared so that a case costs only what it changes.

use std::sync::Arc;

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Code, Mistake, Span};
use crate::syntax::MAX_NESTING;

pub(super) type TomlTable = IndexMap<Arc<str>, Entry, foldhash::fast::RandomState>;

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) key: Span,
    pub(super) node: Node,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) data: Data,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Data {
    Number(i64),
    Float(f64),
    Bool(bool),
    Text(Arc<str>),
    Date,
    Array(Arc<[Node]>),
    Table(Arc<TomlTable>),
}

impl Entry {
    /// A table that has only this entry, and that stands where it does.
    pub(super) fn within(self, name: Arc<str>) -> Self {
        let (key, span) = (self.key, self.node.span);
        Self { key, node: Node { data: Data::Table(Arc::new(TomlTable::from_iter([(name, self)]))), span } }
    }
}

impl Node {
    /// The tree of a value that was parsed from the text at `whole`.
    pub(super) fn of(value: &Spanned<DeValue>, whole: Span, depth: usize) -> Result<Self, Mistake> {
        let span = whole.part(value.span());
        // The keys above an array take a few levels of their own.
        if depth > MAX_NESTING + 4 {
            return Err(too_deep(span));
        }
        let data = match value.get_ref() {
            DeValue::Integer(number) => {
                Data::Number(i64::from_str_radix(number.as_str(), number.radix()).map_err(|_| {
                    Mistake::new(Code::Overflow, span, "this number does not fit in 64 bits")
                        .help("a larger count in `[expect]` is written as a string")
                })?)
            }
            DeValue::Float(number) => Data::Float(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(truth) => Data::Bool(*truth),
            DeValue::String(text) => Data::Text(text.as_ref().into()),
            DeValue::Datetime(_) => Data::Date,
            DeValue::Array(items) => {
                let mut nodes = Vec::with_capacity(items.len());
                for item in items.iter() {
                    nodes.push(Self::of(item, whole, depth + 1)?);
                }
                Data::Array(nodes.into())
            }
            DeValue::Table(table) => Data::Table(Arc::new(table_of(table, whole, depth + 1)?)),
        };
        Ok(Self { data, span })
    }

    pub(super) fn table(&self) -> Option<&TomlTable> {
        if let Data::Table(table) = &self.data { Some(table) } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Node> {
        Some(&self.table()?.get(key)?.node)
    }

    /// Its span with those of all its keys: a table under a header has only the header's.
    pub(super) fn extent(&self) -> Span {
        let entries = self.table().into_iter().flat_map(TomlTable::values);
        entries.fold(self.span, |extent, entry| extent.to(entry.node.extent()))
    }

    /// What it is, for a message.
    pub(super) fn describe(&self) -> &'static str {
        match self.data {
            Data::Number(_) => "a number",
            Data::Float(_) => "a fraction",
            Data::Bool(true) => "`true`",
            Data::Bool(false) => "`false`",
            Data::Text(_) => "a string",
            Data::Date => "a date",
            Data::Array(_) => "an array",
            Data::Table(_) => "a table",
        }
    }
}

pub(super) fn too_deep(span: Span) -> Mistake {
    Mistake::past(span, "this value is nested more deeply", MAX_NESTING)
}

pub(super) fn table_of(table: &DeTable, whole: Span, depth: usize) -> Result<TomlTable, Mistake> {
    let mut entries = TomlTable::with_capacity_and_hasher(table.len(), Default::default());
    for (key, value) in table {
        entries.insert(
            key.get_ref().as_ref().into(),
            Entry { key: whole.part(key.span()), node: Node::of(value, whole, depth)? },
        );
    }
    Ok(entries)
}
