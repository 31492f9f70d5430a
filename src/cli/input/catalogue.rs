//! The catalogue of puzzles, which is built into the binary as plain data.

use std::path::Path;

use include_dir::{Dir, DirEntry, File, include_dir};

use crate::diagnostic::Source;
use crate::spec::Document;

static CATALOGUE: Dir = include_dir!("$CARGO_MANIFEST_DIR/puzzles");

/// One built-in puzzle. Its file's name is unique, whatever the folder.
pub struct Entry(&'static File<'static>);

impl Entry {
    pub fn all() -> Vec<Self> {
        fn within(folder: &'static Dir) -> Vec<Entry> {
            let files = folder.entries().iter().filter_map(DirEntry::as_file);
            let specs = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "toml"));
            specs.map(Entry).chain(folder.dirs().flat_map(within)).collect()
        }
        within(&CATALOGUE)
    }

    /// The one that a name such as `teaser`, `teaser.toml` or `pegs/english` stands for.
    pub fn named(name: &Path) -> Option<Self> {
        let name = name.file_stem()?.to_str()?;
        Self::all().into_iter().find(|entry| entry.name().eq_ignore_ascii_case(name))
    }

    pub fn name(&self) -> &'static str {
        self.0.path().file_stem().and_then(|name| name.to_str()).expect("the catalogue's names are text")
    }

    pub fn family(&self) -> &'static str {
        self.0.path().parent().and_then(Path::to_str).unwrap_or("")
    }

    pub fn source(&self) -> Source {
        Source::new(self.0.path().to_string_lossy(), self.0.contents_utf8().expect("the catalogue is UTF-8"))
    }

    pub fn document(&self) -> Document {
        let find = |path: &Path| Self::named(path).map(|entry| entry.source());
        Document::with_library(self.source(), &find).expect("the catalogue is valid")
    }
}
