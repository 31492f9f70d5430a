//! TOML to a [`Merged`] spec: reads a file and those that it extends, and lays a case and `--set`s over them.
//!
//! Overlays merge on the TOML tree, and the result is deserialized once.

mod cases;
mod document;
mod files;
mod flatten;
mod keys;
mod levels;
mod lists;
mod new_names;
mod offsets;
mod overlay;
mod parse;
mod reader;
mod schema;
mod set;
mod toml_mistakes;
mod tree;
pub(crate) mod types;
mod values;
mod written;

use std::cell::RefCell;
use std::sync::Arc;

use serde::Deserialize;

use crate::diagnostic::{Code, Diagnostic, Location, Mistake, Sources, Span};
pub use cases::Case;
pub use document::Document;
pub(crate) use document::is_toml;
pub(crate) use files::{Unsaved, real_path};
pub(crate) use keys::{PLAIN_KEYS, below_a_header, looks_like_move, stray};
pub(crate) use levels::Alphabet;
pub use levels::MAX_LEVEL_BYTES;
pub(crate) use offsets::Offsets;
pub(crate) use reader::{Field, Given};
use reader::{Findings, Reader};
pub use schema::schema;
pub use set::Set;
use tree::{Data, Node, TomlTable};
pub(crate) use values::{Constant, Literal, Named, OrTable};
pub(crate) use written::Written;

/// The most cases in a file, or rows of `--each`.
pub const MAX_CASES: usize = 100_000;

/// One puzzle as written, with every overlay merged. Mistakes in its keys are reported when it is grounded.
pub struct Merged {
    tree: Node,
    pub(crate) puzzle: types::TopLevel,
    pub(crate) sources: Sources,
    /// The span of the file itself, as against those that it extends and the flags.
    pub(crate) file: Span,
    /// The spans of the case's name, and of the whole case.
    pub(crate) case: Option<(Span, Span)>,
    /// The spans of the first line of the case's level, and of all of it.
    pub(crate) level: Option<(Span, Span)>,
    pub(crate) mistakes: Vec<Mistake>,
    /// Whether a key could not be read, so that what seems to be missing may be in it.
    pub(crate) incomplete: bool,
}

impl Merged {
    fn read(tree: TomlTable, sources: Sources, file: Span, case: Option<(Span, Span)>, mistakes: Vec<Mistake>) -> Self {
        let tree = Node { data: Data::Table(Arc::new(tree)), span: file };
        let findings = RefCell::new(Findings { mistakes, skipped: false });
        let reader = Reader { node: &tree, name: "", key: file, findings: &findings };
        let puzzle = types::TopLevel::deserialize(reader).expect("each field recovers from its own mistakes");
        let Findings { mistakes, skipped } = findings.into_inner();
        let mut spec = Self { tree, puzzle, sources, file, case, level: None, mistakes, incomplete: skipped };
        let unanswerable: Vec<_> = spec.asked().filter_map(|(key, span, _)| spec.check_key(&key, span).err()).collect();
        spec.mistakes.extend(unanswerable);
        spec
    }

    fn top(&self) -> &TomlTable {
        self.tree.table().expect("a spec is a table")
    }

    /// The value at a path of keys.
    fn node(&self, path: &[impl AsRef<str>]) -> Option<&Node> {
        path.iter().try_fold(&self.tree, |node, key| node.get(key.as_ref()))
    }

    fn path(&self, key: &str, span: Span) -> Result<Vec<Arc<str>>, Mistake> {
        Ok(set::path(key, span, self.top())?.into_iter().map(|(name, _)| name).collect())
    }

    fn check_key(&self, key: &str, span: Span) -> Result<(), Mistake> {
        match &*self.path(key, span)?[0] {
            first if keys::is_top_key(first) => Ok(()),
            first => Err(Mistake::new(Code::UnknownKey, span, format!("there is no table `{first}`"))),
        }
    }

    /// Each key of `[ask]`, with its span and question. TOML makes a table of a dotted key without quotes.
    fn asked(&self) -> impl Iterator<Item = (String, Span, &str)> {
        self.puzzle.ask.entries().filter_map(|(key, field)| Some((key, field.given()?))).flat_map(|(key, given)| {
            match &given.value {
                OrTable::Short(question) => vec![(key.into(), given.key, question.as_str())],
                OrTable::Table(inner) => inner
                    .entries()
                    .filter_map(|(name, field)| Some((format!("{key}.{name}"), given.key, field.get()?.as_str())))
                    .collect(),
            }
        })
    }

    /// Each param's name, and its value as written.
    pub fn params(&self) -> Vec<(String, String)> {
        let params = self.tree.get("params").and_then(Node::table).into_iter().flatten();
        params.map(|(name, entry)| (name.to_string(), self.as_written(&entry.node))).collect()
    }

    /// Each key of `[ask]`, and its question.
    pub fn questions(&self) -> Vec<(String, String)> {
        self.asked().map(|(key, _, question)| (key, question.into())).collect()
    }

    /// The value of a `--set` key as written, if the spec gives it one.
    pub fn written(&self, key: &str) -> Option<String> {
        Some(self.as_written(self.node(&self.path(key, self.file).ok()?)?))
    }

    /// Where the value at a path of keys is written, if it is.
    pub(crate) fn location(&self, path: &[&str]) -> Option<Location> {
        Some(self.sources.locate(self.node(path)?.span))
    }

    fn as_written(&self, node: &Node) -> String {
        node.text().unwrap_or_else(|| self.sources.text(node.span)).into()
    }

    /// This spec without the start's map, as it stands before a level gives it one.
    pub(crate) fn undrawn(&self) -> Self {
        let mut tree = self.top().clone();
        if let Some(Data::Table(start)) = tree.get_mut("start").map(|start| &mut start.node.data) {
            Arc::make_mut(start).shift_remove("map");
        }
        Self::read(tree, self.sources.clone(), self.file, self.case, self.mistakes.clone())
    }

    /// The `file` and the `line` of `levels`.
    fn level_keys(&self) -> (Option<(&str, Span)>, Option<&Given<String>>) {
        match self.puzzle.levels.given() {
            Some(Given { value: OrTable::Short(file), span, .. }) => (Some((file, *span)), None),
            Some(Given { value: OrTable::Table(keys), .. }) => {
                (keys.file.given().map(|file| (file.value.as_str(), file.span)), keys.line.given())
            }
            None => (None, None),
        }
    }

    /// The list of an `--each`, and this spec with that flag among its sources.
    pub(crate) fn with_list(&self, list: &Set) -> Result<(Self, Constant), Diagnostic> {
        let mut sources = self.sources.clone();
        let constant = list.bracketed().read(&mut sources).and_then(|entry| {
            self.check_key(&list.key, entry.key)?;
            let findings = RefCell::default();
            let reader = Reader { node: &entry.node, name: &list.key, key: entry.key, findings: &findings };
            let message = format!("`{}` takes a list, such as `0..14`, `cells` or `[1, 3]`", list.flag);
            Constant::deserialize(reader).map_err(|_| Mistake::new(Code::BadValue, entry.node.span, message))
        });
        let constant = constant.map_err(|mistake| sources.error(mistake))?;
        Ok((Self::read(self.top().clone(), sources, self.file, self.case, self.mistakes.clone()), constant))
    }
}
