//! TOML to [`Spec`]: reads a file and those that it extends, and lays a case and `--set`s over them.
#![allow(unused_variables)]

use std::path::Path;

use crate::diagnostic::{Diagnostic, Diagnostics, Source};

/// The most cases in a file, or rows of `--each`.
pub const MAX_CASES: usize = 100_000;

/// A spec's file, laid over those that it extends, with its cases. `Send + Sync`.
pub struct Document {}

/// One `[[cases]]` entry.
pub struct Case {}

impl Case {
    /// Its name, which is unique in its file.
    pub fn name(&self) -> &str {
        todo!()
    }
}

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
        todo!()
    }
}

/// One puzzle as written, with every overlay merged. Mistakes in its keys are reported when it is grounded.
pub struct Spec {}

impl Spec {
    /// Each param's name, and its value as written.
    pub fn params(&self) -> Vec<(String, String)> {
        todo!()
    }

    /// Each key of `[ask]`, and its question.
    pub fn questions(&self) -> Vec<(String, String)> {
        todo!()
    }

    /// The value of a `--set` key as written, if the spec gives it one.
    pub fn written(&self, key: &str) -> Option<String> {
        todo!()
    }
}

impl Document {
    /// Reads a file.
    pub fn open(path: &Path) -> Result<Self, Diagnostics> {
        todo!()
    }

    /// Reads a text that is no file. What it extends is looked for from the current folder.
    pub fn new(source: Source) -> Result<Self, Diagnostics> {
        todo!()
    }

    /// Reads a text whose `extends` paths are looked up by `find`, not on disk.
    pub fn with_library(source: Source, find: &dyn Fn(&Path) -> Option<Source>) -> Result<Self, Diagnostics> {
        todo!()
    }

    /// False for TOML that is plainly something else, such as a `Cargo.toml`.
    pub fn is_spec(&self) -> bool {
        todo!()
    }

    /// Whether it is no puzzle itself, only the rules for its cases.
    pub fn is_template(&self) -> bool {
        todo!()
    }

    /// Its cases, in the file's order.
    pub fn cases(&self) -> &[Case] {
        todo!()
    }

    /// The case that `--case` names.
    pub fn case(&self, name: &str) -> Result<&Case, Diagnostic> {
        todo!()
    }

    /// The file's own puzzle or one of its cases, under these `--set`s.
    pub fn spec(&self, case: Option<&Case>, sets: &[Set]) -> Result<Spec, Diagnostics> {
        todo!()
    }
}

/// The JSON Schema of a spec.
pub fn schema() -> serde_json::Value {
    todo!()
}
