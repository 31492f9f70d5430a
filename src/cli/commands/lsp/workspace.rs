//! The files that are open in the editor, as they are there.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::protocol::{self, Range};
use crate::cli::input::walk::is_another_programs;
use crate::diagnostic::{Location, Source};
use crate::spec::{Document, Unsaved, is_toml};
use crate::{Diagnostics, Spec};

/// Each text by its URI, the last to be edited first. A text is named by its path.
#[derive(Clone, Default)]
pub struct Workspace(IndexMap<String, Open>);

#[derive(Clone)]
struct Open {
    text: Source,
    /// Read by whichever thread first needs it, once for each state of the files.
    document: Arc<OnceLock<Result<Arc<Document>, Diagnostics>>>,
}

impl Workspace {
    pub fn edit(&mut self, uri: &str, text: String) {
        let text = Source::new(protocol::path_of(uri), text);
        self.0.shift_insert(0, uri.into(), Open { text, document: Arc::default() });
        self.forget_documents();
    }

    pub fn close(&mut self, uri: &str) {
        self.0.shift_remove(uri);
        self.forget_documents();
    }

    /// Some file has changed, and any spec may extend it.
    pub fn forget_documents(&mut self) {
        self.0.values_mut().for_each(|open| open.document = Arc::default());
    }

    pub fn uris(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn text(&self, uri: &str) -> Option<&Source> {
        Some(&self.0.get(uri)?.text)
    }

    /// An open file as a spec, without its levels. `None` for a level file, or for TOML of some other kind.
    pub fn rules(&self, uri: &str) -> Option<Result<Spec, Diagnostics>> {
        let open = self.0.get(uri)?;
        let name = open.text.name();
        let is_unnamed = name == uri;
        if !(is_toml(name) || is_unnamed) || is_another_programs(Path::new(name)) {
            return None;
        }
        let unsaved = || Unsaved(self.0.values().map(|open| open.text.clone()).collect());
        match open.document.get_or_init(|| Document::open_among(Path::new(name), unsaved()).map(Arc::new)).clone() {
            Ok(document) if !document.is_spec() => None,
            opened => Some(opened.map(Spec::of)),
        }
    }

    /// The same with its levels.
    pub fn spec(&self, uri: &str) -> Option<Result<Spec, Diagnostics>> {
        Some(self.rules(uri)?.and_then(|rules| rules.with_levels(None)))
    }

    /// For an open file, the URI is spelled as the editor spelled it.
    pub fn uri_of(&self, location: &Location) -> String {
        let open = self.0.iter().find(|(_, open)| open.text.name() == location.file());
        open.map_or_else(|| protocol::uri_of(location.file()), |(uri, _)| uri.clone())
    }

    pub fn link(&self, location: &Location) -> Value {
        json!({ "uri": self.uri_of(location), "range": Range::of(location) })
    }
}
