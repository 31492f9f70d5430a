//! `KEY=VALUE` on the command line, as an overlay whose spans point into the flag.

use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::keys::{NOT_IN_CASES, is_top_key};
use super::lists;
use super::new_names::{declares, looks_like_slip, new_names, not_declared, slip_for};
use super::overlay::respell;
use super::parse::with_stack;
use super::tree::{Data, Entry, Node, TomlTable};
use crate::diagnostic::{Code, Diagnostic, Mistake, Source, Sources, Span, bytes_of, listed, suggest};

/// No key of a spec lies deeper than `pieces.peg.color`.
const DEEPEST: usize = 3;

/// One `KEY=VALUE` from the command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set {
    /// What diagnostics call its source: `--set`, `--each` or `--ask`.
    pub flag: &'static str,
    /// A param, or a dotted path. A `+` before it says that it may declare a new name.
    pub key: String,
    /// TOML, or else a string.
    pub value: String,
}

impl Set {
    /// Splits `KEY=VALUE`.
    pub fn parse(flag: &'static str, text: &str) -> Result<Self, Diagnostic> {
        // An `=` may stand inside a quoted key.
        let mut signs = text.match_indices('=').map(|(at, _)| at).take(16);
        let first = text.find('=');
        let sign = signs.find(|&at| toml_key(text[..at].trim().trim_start_matches('+')).is_some()).or(first);
        match sign.map(|at| (text[..at].trim(), &text[at + 1..])) {
            Some((key, value)) if !key.is_empty() => Ok(Self { flag, key: key.into(), value: value.into() }),
            _ => Err(Diagnostic::error(Code::Usage, format!("`{flag}` takes a key, `=` and a value"))
                .with_label(Source::new(flag, text).at(0..text.len()), "")
                .with_help(format!("write `{flag} hole=4` for a param, or `{flag} board.size=6` for any other key"))),
        }
    }

    /// The same, with brackets and quotes put in if its value is a list as people type one.
    pub(super) fn bracketed(&self) -> Self {
        Self { value: lists::bracketed(&self.value).unwrap_or_else(|| self.value.clone()), ..self.clone() }
    }

    /// Whether its key can hold a list, and no text that might look like one.
    fn takes_list(&self) -> bool {
        let key = self.key.trim_start_matches('+');
        match key.split_once('.') {
            Some(("start" | "goal", "moves" | "then" | "when" | "maximize" | "minimize")) => false,
            Some((table, _)) => {
                ["params", "start", "goal", "board", "vars", "layers"].contains(&table) && !self.is_map()
            }
            None => !["name", "about", "source", "levels"].contains(&key),
        }
    }

    fn is_map(&self) -> bool {
        matches!(self.key.trim_start_matches('+'), "start.map" | "goal.map" | "board.map" | "goal.anywhere")
    }

    /// Adds the flag to the sources, and gives its key's span and its value.
    pub(super) fn read(&self, sources: &mut Sources) -> Result<Entry, Mistake> {
        let whole = sources.add(Source::new(self.flag, format!("{}={}", self.key, self.value)));
        let after_sign = whole.part(self.key.len() + 1..self.key.len() + 1 + self.value.len());
        let part = |text: &str| after_sign.part(bytes_of(text, &self.value));
        let value = self.value.trim();
        // A map such as `120` or `1.2` is no number, and the spaces before its first row place that row.
        let is_map = self.is_map();
        let fits = |parsed: &DeValue| match parsed {
            DeValue::String(_) | DeValue::Array(_) | DeValue::Boolean(_) => true,
            DeValue::Datetime(_) => false,
            _ => !is_map,
        };
        let node = with_stack(value, || {
            let parsed = DeValue::parse(value).ok().filter(|parsed| fits(parsed.get_ref()));
            parsed.map(|parsed| Node::of(&parsed, part(value), 0))
        });
        let text = if is_map || value.contains('\n') { &self.value } else { value };
        Ok(Entry {
            key: whole.part(0..self.key.len()),
            node: node.transpose()?.unwrap_or(Node { data: Data::Text(text.into()), span: part(text) }),
        })
    }

    /// The overlay of this one key on `base`, after the `earlier` flags.
    pub(super) fn overlay(
        &self,
        base: &TomlTable,
        earlier: &TomlTable,
        sources: &mut Sources,
    ) -> Result<(Arc<str>, Entry), Mistake> {
        let mut entry = if self.takes_list() { self.bracketed().read(sources) } else { self.read(sources) }?;
        let whole = entry.key;
        let mut path = path(&self.key, whole, base)?;
        loop {
            let (name, span) = path.pop().expect("a path has a first key");
            entry.key = span;
            if path.is_empty() && &*name == "levels" && self.flag != "--set" {
                let message = format!("`{}` cannot choose the levels", self.flag);
                return Err(Mistake::new(Code::UnknownKey, span, message).help("use `--levels FILE`"));
            } else if path.is_empty() {
                return self.check_names(&name, &entry, [base, earlier]).map(|()| (name, entry));
            }
            entry = entry.within(name);
        }
    }

    /// Refuses a name that nothing under this flag declares, since a slip would quietly make another puzzle.
    fn check_names(&self, table: &str, entry: &Entry, under: [&TomlTable; 2]) -> Result<(), Mistake> {
        let (Some(noun), Some(names), false) = (declares(table), entry.node.table(), self.key.starts_with('+')) else {
            return Ok(());
        };
        let known = under.into_iter().filter_map(|under| under.get(table)?.node.table()).flatten();
        let mut known: TomlTable = known.map(|(name, entry)| (name.clone(), entry.clone())).collect();
        if table == "define" {
            respell(&mut known, names);
        }
        let Some((name, span)) = new_names(&known, names).next() else { return Ok(()) };
        // The key of an `--ask` was written in the file, so it is judged as a case's would be.
        if self.flag == "--ask" && noun != "param" {
            return slip_for(name, known.keys()).map_or(Ok(()), |meant| Err(looks_like_slip(name, span, noun, meant)));
        }
        let mistake = not_declared(name, span, noun, &known);
        let found = mistake.help.as_deref().unwrap_or_default();
        let stop = if found.ends_with('?') { " To" } else { "; to" };
        let help = format!("{found}{stop} add a {noun}, mark the key as new: `{} +{}=...`", self.flag, self.key);
        Err(mistake.help(help))
    }
}

/// The parts of a key as TOML reads it, each with its bytes.
fn toml_key(key: &str) -> Option<Vec<(Arc<str>, std::ops::Range<usize>)>> {
    let text = Some(format!("{key}=0")).filter(|_| key.matches('.').count() < 64)?;
    let top = DeValue::Table(DeTable::parse(&text).ok()?.into_inner());
    let (mut path, mut value) = (Vec::new(), &top);
    while let Some((name, inner)) = value.as_table().and_then(|table| table.iter().next()) {
        path.push((name.get_ref().as_ref().into(), name.span()));
        value = inner.get_ref();
        // The `=` that was added must be the one that ends the key.
        if value.as_table().is_none() && inner.span().start != key.len() + 1 {
            return None;
        }
    }
    Some(path).filter(|path| !path.is_empty())
}

/// The keys that lead from the top of the spec to a `--set` key, each with its span.
pub(super) fn path(key: &str, span: Span, base: &TomlTable) -> Result<Vec<(Arc<str>, Span)>, Mistake> {
    let bare = key.strip_prefix('+').unwrap_or(key);
    // A shell takes quotes away, so a key that TOML would want them for is read without: `forbid.too far`.
    let parts = toml_key(bare)
        .filter(|parts| parts.len() <= DEEPEST)
        .unwrap_or_else(|| bare.splitn(DEEPEST, '.').map(|part| (part.trim().into(), bytes_of(part, bare))).collect());
    let mark = key.len() - bare.len();
    let mut path: Vec<(Arc<str>, Span)> =
        parts.into_iter().map(|(name, bytes)| (name, span.part(mark + bytes.start..mark + bytes.end))).collect();
    let (first, first_span) = path[0].clone();
    let holds = |table: &str| base.get(table).is_some_and(|entry| entry.node.get(&first).is_some());
    if path.len() == 1 && (holds("params") || mark > 0 && !is_top_key(&first)) {
        path.insert(0, ("params".into(), first_span));
    } else if NOT_IN_CASES.contains(&&*first) && &*first != "levels" {
        return Err(Mistake::new(Code::UnknownKey, span, format!("`{first}` can be given only in a file")));
    } else if path.len() == 1 && !is_top_key(&first) {
        let params = base.get("params").and_then(|entry| entry.node.table()).into_iter().flat_map(TomlTable::keys);
        let tables = ["jugs", "board", "start", "goal", "vars", "moves"].into_iter().filter(|table| holds(table));
        let help = match listed(tables.map(|table| format!("`{table}.{first}`")), "or") {
            keys if keys.is_empty() => suggest(&first, "params", params.map(|name| &**name)),
            keys => format!("did you mean {keys}?"),
        };
        return Err(Mistake::new(Code::UnknownKey, span, format!("there is no param `{first}`")).help(help));
    }
    Ok(path)
}
