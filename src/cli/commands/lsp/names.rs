//! Completion, hover and go to definition.

use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};

use super::cursor::{Cursor, Place};
use super::glossary::{self, Kind, Term};
use super::protocol::{Params, Range};
use super::workspace::Workspace;
use crate::diagnostic::{Source, clipped, safe};
use crate::ground::{Declaration, declarations};
use crate::runtime::Budget;
use crate::{Limits, Spec};

/// Evaluating the params is cut off after this long. The names are known before that begins.
const TIME_TO_DECLARE: Duration = Duration::from_millis(20);
/// A hover shows no more characters of the line that declares a name.
const LONGEST_SHOWN: usize = 200;
/// The keys whose strings hold no names.
const PROSE: &[&str] = &["name", "about", "source", "extends", "levels", "ask", "map", "glyph", "color"];

/// The words that can stand at the cursor.
#[derive(Default)]
struct Scope {
    /// The spec's own, those that hide others first.
    declared: Vec<Declaration>,
    built_in: Vec<Term>,
}

impl Scope {
    fn at(workspace: &Workspace, params: &Params, source: &Source, cursor: &Cursor) -> Self {
        let declared = || declared(workspace, params, source);
        let choices = glossary::choices(&cursor.path);
        match cursor.place {
            // These tables give values to names that are declared elsewhere.
            Place::Key if matches!(cursor.path[..], ["start" | "goal"]) => {
                Self { declared: declared(), built_in: glossary::keys(&cursor.path) }
            }
            Place::Key => Self { declared: Vec::new(), built_in: glossary::keys(&cursor.path) },
            Place::Text(_) if !choices.is_empty() => Self { declared: Vec::new(), built_in: choices },
            Place::Text(_) if cursor.path.len() < 2 || is_prose(&cursor.path) => Self::default(),
            Place::Text(_) if cursor.is_attribute() => {
                let layers = declared().into_iter().filter(|it| it.what.ends_with("layer")).collect();
                Self { declared: layers, built_in: glossary::attributes() }
            }
            Place::Text(_) => {
                let mut locals = cursor.locals();
                // Of two with one name, the nearer one before the cursor is the likelier.
                locals.sort_by_key(|&(at, _)| (at > cursor.word.start, at.abs_diff(cursor.word.start)));
                let locals = locals.into_iter().map(|(at, name)| Declaration {
                    name: name.into(),
                    what: "a name in this rule",
                    location: source.at(at..at + name.len()),
                });
                Self { declared: locals.chain(declared()).collect(), built_in: glossary::built_ins() }
            }
            Place::Elsewhere => Self::default(),
        }
    }

    fn declaration(&self, word: &str) -> Option<&Declaration> {
        self.declared.iter().find(|declaration| declaration.name == word)
    }
}

fn is_prose(path: &[&str]) -> bool {
    let is_named_by_user = matches!(path[0], "moves" | "rules" | "forbid" | "define" | "params");
    !is_named_by_user && path.iter().any(|key| PROSE.contains(key))
}

/// The names of the case that the cursor is in, or else of the file's own puzzle.
fn declared(workspace: &Workspace, params: &Params, source: &Source) -> Vec<Declaration> {
    let rules = |workspace: &Workspace| workspace.rules(params.uri())?.ok();
    let Some(spec) = rules(workspace).or_else(|| rules(&without_line(workspace, params, source))) else {
        return Vec::new();
    };
    let is_above = |case: &Spec| case.case_name().is_some() && case.heading().start().line <= params.position.line + 1;
    let puzzle = spec.puzzles().filter(is_above).last().unwrap_or(spec);
    let budget = Budget::new(&Limits { time: Some(TIME_TO_DECLARE), ..Limits::default() });
    puzzle.merged().map(|merged| declarations(&merged, &budget)).unwrap_or_default()
}

/// Where a file is no TOML, the line that is being typed is usually why.
fn without_line(workspace: &Workspace, params: &Params, source: &Source) -> Workspace {
    let (mut workspace, mut text) = (workspace.clone(), source.text().to_string());
    text.replace_range(source.line(params.position.line).unwrap_or_default(), "");
    workspace.edit(params.uri(), text);
    workspace
}

/// Answers from the scope and the word at the cursor; or null, for a file that is not an open spec.
fn at_cursor(workspace: &Workspace, params: &Params, answer: impl Fn(&Scope, &Cursor, Range) -> Value) -> Value {
    let Some(source) = workspace.text(params.uri()).filter(|_| workspace.rules(params.uri()).is_some()) else {
        return Value::Null;
    };
    let cursor = Cursor::at(source.text(), params.position.byte(source));
    answer(&Scope::at(workspace, params, source, &cursor), &cursor, Range::of(&source.at(cursor.word.clone())))
}

fn markdown(text: &str) -> Value {
    json!({ "kind": "markdown", "value": text })
}

pub fn completions(workspace: &Workspace, params: &Params) -> Value {
    at_cursor(workspace, params, |scope, _, _| {
        let declared = scope
            .declared
            .iter()
            .map(|it| json!({ "label": it.name, "kind": Kind::Variable as u8, "detail": it.what }));
        let built_in = (scope.built_in.iter())
            .map(|it| json!({ "label": it.word, "kind": it.kind as u8, "documentation": markdown(&it.meaning) }));
        declared.chain(built_in).unique_by(|item| item["label"].clone()).collect()
    })
}

pub fn hover(workspace: &Workspace, params: &Params) -> Value {
    at_cursor(workspace, params, |scope, cursor, range| {
        if let Some(Declaration { name, what, location }) = scope.declaration(cursor.word()) {
            let line = location.source().line(location.start().line - 1).expect("it stands on that line");
            let text =
                format!("{name} is {what}\n{}", safe(&clipped(location.source().text()[line].trim(), LONGEST_SHOWN)));
            // The user's own text is never read as Markdown.
            return json!({ "contents": { "kind": "plaintext", "value": text }, "range": range });
        }
        let term = scope.built_in.iter().find(|term| term.word == cursor.word() && !term.meaning.is_empty());
        term.map_or(Value::Null, |term| json!({ "contents": markdown(&term.meaning), "range": range }))
    })
}

pub fn definition(workspace: &Workspace, params: &Params) -> Value {
    at_cursor(workspace, params, |scope, cursor, _| {
        if let (Place::Text(_), ["extends"] | ["levels", ..]) = (&cursor.place, &cursor.path[..]) {
            return named_file(workspace, params, cursor.path[0] == "levels").unwrap_or_default();
        }
        scope.declaration(cursor.word()).map_or(Value::Null, |declaration| workspace.link(&declaration.location))
    })
}

/// The top of a spec's level file, or of the file that it extends.
fn named_file(workspace: &Workspace, params: &Params, wants_levels: bool) -> Option<Value> {
    let spec = if wants_levels { workspace.spec(params.uri()) } else { workspace.rules(params.uri()) }?.ok()?;
    let mut named = spec.document().files().skip(1);
    let path = if wants_levels { named.last() } else { named.next() }?;
    Some(workspace.link(&Source::new(path.display().to_string(), "").at(0..0)))
}
