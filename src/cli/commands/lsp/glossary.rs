//! The words of the language, and what they mean. Keys are explained by the schema, and built-ins by the manual's tables.

use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::Value;

use super::cursor::words;
use crate::ground::built_in_names;
use crate::syntax::{Attribute, Function, KEYWORDS, Verb};

const MANUAL: &str = include_str!("../../../../docs/language.md");
/// How the manual heads its tables of built-ins.
const TABLES: [&str; 2] = ["| built in |", "| effect |"];

static SCHEMA: LazyLock<Value> = LazyLock::new(crate::spec::schema);

/// The protocol's numbers, by which an editor picks an icon.
#[derive(Clone, Copy)]
pub enum Kind {
    Function = 3,
    Variable = 6,
    Property = 10,
    Keyword = 14,
    Constant = 21,
}

pub struct Term {
    pub word: &'static str,
    pub kind: Kind,
    /// In Markdown. It may be empty.
    pub meaning: String,
}

/// What may follow a dot.
pub fn attributes() -> Vec<Term> {
    Attribute::WORDS.iter().map(|word| Term { word, kind: Kind::Property, meaning: meaning(word, true) }).collect()
}

/// What may stand anywhere else in a rule.
pub fn built_ins() -> Vec<Term> {
    let term = |kind| move |word| Term { word, kind, meaning: meaning(word, false) };
    let functions = Function::WORDS.iter().chain(Verb::WORDS).copied().map(term(Kind::Function));
    let keywords = KEYWORDS.iter().map(|word| Term { word, kind: Kind::Keyword, meaning: String::new() });
    functions.chain(built_in_names().map(term(Kind::Constant))).chain(keywords).unique_by(|term| term.word).collect()
}

/// The rows of the manual's tables that show a word in their first column.
fn meaning(word: &str, is_attribute: bool) -> String {
    let tables = MANUAL.split("\n\n").filter(|block| TABLES.iter().any(|head| block.starts_with(head)));
    let rows =
        tables.flat_map(str::lines).filter_map(|row| row.strip_prefix("| ")?.strip_suffix(" |")?.split_once(" | "));
    let shows = |code: &str| words(code).any(|(at, shown)| shown == word && code[..at].ends_with('.') == is_attribute);
    let rows = rows.filter(|(usage, _)| usage.split('`').skip(1).step_by(2).any(shows));
    rows.map(|(usage, meaning)| format!("{usage}: {meaning}")).join("\n\n")
}

/// The keys that the table at a path can have.
pub fn keys(path: &[&str]) -> Vec<Term> {
    let properties = schemas(path).into_iter().filter_map(|schema| schema["properties"].as_object()).flatten();
    let meaning = |schema: &Value| schema["description"].as_str().unwrap_or_default().into();
    properties.map(|(word, schema)| Term { word, kind: Kind::Property, meaning: meaning(schema) }).collect()
}

/// The words that the key at a path takes, if it takes one of a few.
pub fn choices(path: &[&str]) -> Vec<Term> {
    let choices = schemas(path).into_iter().filter_map(|schema| schema["enum"].as_array()).flatten();
    choices.filter_map(Value::as_str).map(|word| Term { word, kind: Kind::Constant, meaning: String::new() }).collect()
}

/// Each form that the value at a path may take.
fn schemas(path: &[&str]) -> Vec<&'static Value> {
    fn forms(schema: &Value) -> Vec<&Value> {
        std::iter::once(schema).chain(schema["anyOf"].as_array().into_iter().flatten().flat_map(forms)).collect()
    }
    let mut schemas = forms(&SCHEMA);
    for key in path {
        let inner = |schema: &'static Value| schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
        schemas = schemas.into_iter().map(inner).flat_map(forms).collect();
    }
    schemas
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_explains_every_built_in() {
        let terms = built_ins().into_iter().chain(attributes());
        let unexplained = terms.filter(|term| term.meaning.is_empty() && !KEYWORDS.contains(&term.word));
        assert_eq!(unexplained.map(|term| term.word).collect_vec(), [""; 0]);
    }
}
