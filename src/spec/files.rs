//! Where the files that a spec names are read from: the disk, or an editor that has not saved them yet.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Source};

/// Texts that stand in for the files whose paths they are named by.
#[derive(Clone, Default)]
pub(crate) struct Unsaved(pub(crate) Vec<Source>);

impl Unsaved {
    pub(crate) fn read(&self, path: &Path, most: usize) -> Result<Source, Diagnostic> {
        if let Some(source) = self.0.iter().find(|source| real_path(source.name().as_ref()) == real_path(path)) {
            return Source::read(source.name(), source.text().as_bytes(), most);
        }
        // Opening a pipe would wait for ever.
        if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(Diagnostic::error(Code::Io, format!("`{}` is not a plain file", path.display())));
        }
        Source::open(path, most)
    }
}

/// The same for every path to one file.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
