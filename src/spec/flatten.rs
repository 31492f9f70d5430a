//! A document as one file that extends nothing. Values keep their spelling, so that maps stay drawn; comments are lost.

use std::fmt::Write;

use itertools::Itertools;

use super::document::Document;
use super::overlay::merge;
use super::tree::{Data, Entry, Node, TomlTable};
use super::{Case, Set};

impl Document {
    /// TOML for the same puzzle and cases.
    pub fn flattened(&self) -> String {
        let (tables, values): (Vec<&Entry>, Vec<_>) =
            self.base.values().partition(|entry| entry.node.table().is_some());
        let mut text = String::from(if self.is_template() { "template = true\n" } else { "" });
        text.extend(values.into_iter().map(|entry| self.assignment(entry) + "\n"));
        let tables = tables.into_iter().map(|entry| (format!("[{}]", self.sources.text(entry.key)), &entry.node));
        for (header, node) in
            tables.chain(self.cases().iter().filter_map(|case| Some(("[[cases]]".into(), case.keys.as_ref()?))))
        {
            let lines = node.table().into_iter().flat_map(TomlTable::values).map(|entry| self.assignment(entry) + "\n");
            write!(text, "\n{header}\n{}", lines.format("")).expect("a string takes any text");
        }
        text
    }

    /// The keys of one case that does what a case and some flags do together. `None` if they have a mistake.
    pub(crate) fn overlays(&self, case: Option<&Case>, sets: &[Set]) -> Option<toml::Table> {
        let (under, whole) = (self.spec(case, &[]).ok()?, self.spec(case, sets).ok()?);
        let mut keys = case.map(|case| case.overlay(&self.sources)).unwrap_or_default();
        for set in sets {
            let (key, entry) = set.overlay(under.top(), &keys, &mut self.sources.clone()).ok()?;
            merge(&mut keys, &key, entry);
        }
        let mut keys = plain_table(&keys);
        keys.retain(|key, _| !matches!(key, "expect" | "levels"));
        // What a flag's map discards of the case would stand beside it here.
        for name in ["start", "goal"] {
            if let Some(toml::Value::Table(table)) = keys.get_mut(name) {
                table.retain(|key, _| whole.tree.get(name).is_some_and(|kept| kept.get(key).is_some()));
            }
        }
        Some(keys)
    }

    fn assignment(&self, entry: &Entry) -> String {
        format!("{} = {}", self.sources.text(entry.key), self.value(&entry.node))
    }

    /// A table may be merged from several files, so it has no one spelling.
    fn value(&self, node: &Node) -> String {
        match node.table() {
            Some(table) => format!("{{ {} }}", table.values().map(|entry| self.assignment(entry)).join(", ")),
            None => self.sources.text(node.span).into(),
        }
    }
}

fn plain_table(table: &TomlTable) -> toml::Table {
    table.iter().filter_map(|(key, entry)| Some((key.to_string(), plain(&entry.node)?))).collect()
}

/// `None` for a date, which no key takes.
fn plain(node: &Node) -> Option<toml::Value> {
    Some(match &node.data {
        Data::Number(number) => (*number).into(),
        Data::Float(number) => (*number).into(),
        Data::Bool(truth) => (*truth).into(),
        Data::Text(text) => (**text).into(),
        Data::Date => return None,
        Data::Array(items) => toml::Value::Array(items.iter().filter_map(plain).collect()),
        Data::Table(table) => plain_table(table).into(),
    })
}
