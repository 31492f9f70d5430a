//! A file's cases: those that it writes as `[[cases]]`, and those that its levels make.

use std::sync::Arc;

use foldhash::HashMap;

use super::MAX_CASES;
use super::keys::NOT_IN_CASES;
use super::levels::Level;
use super::overlay::merge;
use super::tree::{Data, Entry, Node, TomlTable};
use crate::diagnostic::{Code, Mistake, Sources, Span};

/// A `[[cases]]` entry, a level, or the two with one name.
#[derive(Clone)]
pub struct Case {
    name: Arc<str>,
    name_span: Span,
    pub(super) keys: Option<Node>,
    pub(super) level: Option<Level>,
}

impl Case {
    /// Its name, which is unique in its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its level's keys, and its own over them.
    pub(super) fn overlay(&self, sources: &Sources) -> TomlTable {
        let mut keys = self.level.as_ref().map(|level| level.keys(sources)).unwrap_or_default();
        let written = self.keys.iter().filter_map(Node::table).flatten().filter(|(key, _)| &***key != "name");
        written.for_each(|(key, entry)| merge(&mut keys, key, entry.clone()));
        keys
    }

    /// The span of its name, and that within which a mistake is said to be in this case.
    pub(super) fn spans(&self) -> (Span, Span) {
        let titled = self.level.as_ref().filter(|level| level.title.is_some()).map(|level| level.span);
        (self.name_span, self.keys.as_ref().map(Node::extent).or(titled).unwrap_or_default())
    }
}

/// Cases in order, and by name.
#[derive(Clone, Default)]
pub(super) struct Cases {
    pub(super) all: Vec<Case>,
    places: HashMap<Arc<str>, usize>,
}

impl Cases {
    pub(super) fn named(&self, name: &str) -> Option<&Case> {
        self.places.get(name).map(|&place| &self.all[place])
    }

    fn push(&mut self, case: Case) {
        self.places.insert(case.name.clone(), self.all.len());
        self.all.push(case);
    }

    /// A case for each level, and then these. One that has a level's name is laid over that level instead.
    pub(super) fn after(&self, levels: Vec<Level>, sources: &Sources) -> Self {
        let mut cases = Self::default();
        for (level, number) in levels.into_iter().zip(1usize..) {
            let mut name = level.title.map_or_else(|| number.to_string(), |title| sources.text(title).into());
            while cases.named(&name).is_some() {
                name = format!("{name} ({number})");
            }
            let written = self.named(&name);
            let name_span = written.map(|case| case.name_span).or(level.title).unwrap_or(level.head);
            let keys = written.and_then(|case| case.keys.clone());
            cases.push(Case { name: name.into(), name_span, keys, level: Some(level) });
        }
        for case in &self.all {
            if case.level.is_none() && cases.named(&case.name).is_none() {
                cases.push(case.clone());
            }
        }
        cases
    }
}

pub(super) fn too_many_cases(span: Span) -> Mistake {
    Mistake::past(span, "this file has more cases", MAX_CASES)
        .help("split them over several files that extend one template")
}

pub(super) fn read(entry: &Entry) -> Result<Cases, Vec<Mistake>> {
    let not_tables = |span| {
        Mistake::new(Code::BadValue, span, "`cases` takes an array of tables")
            .help("start each case with `[[cases]]`, in double brackets")
    };
    let Data::Array(nodes) = &entry.node.data else { return Err(vec![not_tables(entry.key)]) };
    if let Some(past) = nodes.get(MAX_CASES) {
        return Err(vec![too_many_cases(past.span)]);
    }
    let (mut cases, mut mistakes) = (Cases::default(), Vec::new());
    for node in nodes.iter() {
        let Some(keys) = node.table() else { return Err(vec![not_tables(node.span)]) };
        for (key, entry) in NOT_IN_CASES.iter().filter_map(|key| keys.get_key_value(*key)) {
            let mistake = Mistake::new(Code::MisplacedKey, entry.key, format!("a case cannot have `{key}`"));
            mistakes.push(mistake.help("move it to the top of the file, above the first table"));
        }
        let Some(&Node { data: Data::Text(ref name), span }) = node.get("name") else {
            let span = node.get("name").unwrap_or(node).span;
            mistakes.push(
                Mistake::new(Code::MissingKey, span, "this case needs a name, in quotes").help("add `name = \"...\"`"),
            );
            continue;
        };
        if let Some(earlier) = cases.named(name).map(|earlier| earlier.name_span) {
            let mistake = Mistake::new(Code::DuplicateName, span, format!("two cases are named `{name}`"));
            mistakes.push(mistake.label("the second").also(earlier, "the first"));
        }
        cases.push(Case { name: name.clone(), name_span: span, keys: Some(node.clone()), level: None });
    }
    if mistakes.is_empty() { Ok(cases) } else { Err(mistakes) }
}
