//! A document as one file that extends nothing. Values keep their spelling, so that maps stay drawn; comments are lost.

use std::fmt::Write;

use itertools::Itertools;

use super::document::Document;
use super::tree::{Entry, Node, TomlTable};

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
