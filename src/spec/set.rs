//! `KEY=VALUE` on the command line, as an overlay whose spans point into the flag.

use std::ops::Range;
use std::sync::Arc;

use toml::de::DeValue;

use super::keys::{NOT_IN_CASES, is_top_key};
use super::tree::{Data, Entry, Node, Table, with_room};
use crate::diagnostic::{Code, Diagnostic, Problem, Source, Sources, Span, listed, suggest};

/// One `KEY=VALUE` from the command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set {
    /// What diagnostics call its source: `--set`, `--each` or `--ask`.
    pub flag: &'static str,
    /// A param, or a dotted path.
    pub key: String,
    /// TOML, or else a string.
    pub value: String,
}

impl Set {
    /// Splits `KEY=VALUE`.
    pub fn parse(flag: &'static str, text: &str) -> Result<Self, Diagnostic> {
        match unquoted(text, '=').next().map(|at| (text[..at].trim(), &text[at + 1..])) {
            Some((key, value)) if !key.is_empty() => Ok(Self { flag, key: key.into(), value: value.into() }),
            _ => Err(Diagnostic::error(Code::Usage, format!("`{flag}` takes a key, `=` and a value"))
                .with_label(Source::new(flag, text).at(0..text.len()), "")
                .with_help(format!("write `{flag} hole=4` for a param, or `{flag} board.size=6` for any other key"))),
        }
    }

    /// Adds the flag to the sources, and gives its key's span and its value.
    pub(super) fn read(&self, sources: &mut Sources) -> Result<Entry, Problem> {
        let whole = sources.add(Source::new(self.flag, format!("{}={}", self.key, self.value)));
        let value = self.value.trim();
        let start = self.key.len() + 1 + self.value.len() - self.value.trim_start().len();
        let span = whole.part(start..start + value.len());
        let node =
            with_room(value, || DeValue::parse(value).ok().map(|parsed| Node::of(&parsed, span, 0))).transpose()?;
        let node = node.filter(|node| !matches!(node.data, Data::Date));
        Ok(Entry {
            key: whole.part(0..self.key.len()),
            node: node.unwrap_or(Node { data: Data::Text(value.into()), span }),
        })
    }

    /// The overlay of this one key on `base`.
    pub(super) fn layer(&self, base: &Table, sources: &mut Sources) -> Result<(Arc<str>, Entry), Problem> {
        let mut entry = self.read(sources)?;
        let whole = entry.key;
        let mut path = path(&self.key, whole, base)?;
        loop {
            let (name, bytes) = path.pop().expect("a path has a first key");
            entry.key = whole.part(bytes);
            if path.is_empty() {
                return Ok((name.into(), entry));
            }
            let table = Table::from_iter([(name.into(), entry)]);
            entry = Entry { key: whole, node: Node { data: Data::Table(Arc::new(table)), span: whole } };
        }
    }
}

/// Where a character stands outside double quotes.
fn unquoted(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut quoted = false;
    text.char_indices().filter_map(move |(at, character)| {
        quoted ^= character == '"';
        (character == wanted && !quoted).then_some(at)
    })
}

/// The keys that lead from the top of the spec to a `--set` key, each with its bytes.
pub(super) fn path<'a>(key: &'a str, span: Span, base: &Table) -> Result<Vec<(&'a str, Range<usize>)>, Problem> {
    const DEEPEST: usize = 3;
    let mut start = 0;
    let parts = unquoted(key, '.').take(DEEPEST - 1).chain([key.len()]).map(|end| {
        let bytes = std::mem::replace(&mut start, end + 1)..end;
        let part = key[bytes.clone()].trim();
        let bare = |quote| part.strip_prefix(quote)?.strip_suffix(quote);
        (bare('"').or(bare('\'')).unwrap_or(part), bytes)
    });
    let mut path: Vec<_> = parts.collect();
    let (first, bytes) = path[0].clone();
    let holds = |table: &str| base.get(table).is_some_and(|entry| entry.node.get(first).is_some());
    if path.len() == 1 && holds("params") {
        path.insert(0, ("params", bytes));
    } else if NOT_IN_CASES.contains(&first) {
        return Err(Problem::new(Code::UnknownKey, span, format!("`{first}` can be given only in a file")));
    } else if path.len() == 1 && !is_top_key(first) {
        let params = base.get("params").and_then(|entry| entry.node.table()).into_iter().flat_map(Table::keys);
        let tables = ["jugs", "board", "start", "goal", "vars", "moves"].into_iter().filter(|table| holds(table));
        let help = match listed(tables.map(|table| format!("`{table}.{first}`")), "or") {
            keys if keys.is_empty() => suggest(first, "params", params.map(|name| &**name)),
            keys => format!("did you mean {keys}?"),
        };
        return Err(Problem::new(Code::UnknownKey, span, format!("there is no param `{first}`")).help(help));
    }
    Ok(path)
}
