//! The files that are open in the editor, as they are there.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::protocol::{self, Range};
use crate::cli::input::walk::is_another_programs;
use crate::diagnostic::{Location, Source};
use crate::spec::{Document, Unsaved, is_toml};
use crate::{Diagnostics, Spec};

/// Each text by its URI, the last to be edited first. A text is named by its path.
#[derive(Clone, Default)]
pub struct Workspace(IndexMap<String, Source>);

impl Workspace {
    pub fn edit(&mut self, uri: &str, text: String) {
        self.0.shift_insert(0, uri.into(), Source::new(protocol::path_of(uri), text));
    }

    pub fn close(&mut self, uri: &str) {
        self.0.shift_remove(uri);
    }

    pub fn uris(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn text(&self, uri: &str) -> Option<&Source> {
        self.0.get(uri)
    }

    /// An open file as a spec, without its levels. `None` for a level file, or for TOML of some other kind.
    pub fn rules(&self, uri: &str) -> Option<Result<Spec, Diagnostics>> {
        let name = self.text(uri)?.name();
        let is_unnamed = name == uri;
        if !(is_toml(name) || is_unnamed) || is_another_programs(Path::new(name)) {
            return None;
        }
        match Document::open_among(Path::new(name), Unsaved(self.0.values().cloned().collect())) {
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
        let open = self.0.iter().find(|(_, source)| source.name() == location.file());
        open.map_or_else(|| protocol::uri_of(location.file()), |(uri, _)| uri.clone())
    }

    pub fn link(&self, location: &Location) -> Value {
        json!({ "uri": self.uri_of(location), "range": Range::of(location) })
    }
}
