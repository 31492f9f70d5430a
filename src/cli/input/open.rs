//! Opens a spec as the command line gives it: from a file or standard input, under its `--set`s and `--levels`.

use std::io;
use std::path::Path;

use itertools::Itertools;

use super::catalogue::Entry;
use crate::cli::args::SpecArgs;
use crate::cli::failure::usage;
use crate::diagnostic::{MAX_FILE_BYTES, Source};
use crate::spec::{Document, MAX_LEVEL_BYTES, Set};
use crate::{Code, Diagnostic, Diagnostics, Spec};

pub const STDIN: &str = "-";

impl SpecArgs {
    pub fn path(&self) -> &Path {
        self.file.as_deref().expect("clap requires a file")
    }

    /// The file under its `--set`s, `--levels` and `--case`.
    pub fn open(&self) -> Result<Spec, Diagnostics> {
        if self.ask && self.path() == STDIN {
            return Err(
                usage("the spec and the answers to `--ask` cannot both be standard input", "name a file").into()
            );
        }
        if self.levels.as_ref().is_some_and(|path| path == STDIN) && (self.ask || self.path() == STDIN) {
            return Err(usage("the levels cannot share standard input with anything else", "name a file").into());
        }
        self.pick(&self.overlays()?.lay_over(read(self.path())?)?)
    }

    pub fn overlays(&self) -> Result<Overlays, Diagnostic> {
        Overlays::new(&self.set, self.levels.as_deref())
    }

    /// The case that `--case` names, if it is given.
    pub fn pick(&self, spec: &Spec) -> Result<Spec, Diagnostics> {
        self.case.as_ref().map_or_else(|| Ok(spec.clone()), |case| spec.case(case))
    }
}

/// The `--set`s and the `--levels` that every file is read under.
pub struct Overlays {
    sets: Vec<Set>,
    levels: Option<Source>,
}

impl Overlays {
    pub fn new(sets: &[String], levels: Option<&Path>) -> Result<Self, Diagnostic> {
        let sets = sets.iter().map(|text| Set::parse("--set", text)).try_collect()?;
        Ok(Self { sets, levels: levels.map(|path| source(path, MAX_LEVEL_BYTES)).transpose()? })
    }

    pub fn lay_over(&self, spec: Spec) -> Result<Spec, Diagnostics> {
        spec.with(self.sets.clone()).with_levels(self.levels.clone())
    }
}

/// The text of a file, or of standard input.
pub fn source(path: &Path, most_bytes: usize) -> Result<Source, Diagnostic> {
    if path == STDIN { Source::read("<stdin>", io::stdin(), most_bytes) } else { Source::open(path, most_bytes) }
}

/// A spec whose levels are still to be read.
pub fn read(path: &Path) -> Result<Spec, Diagnostics> {
    if path == STDIN {
        return Document::new(source(path, MAX_FILE_BYTES)?).map(Spec::of);
    }
    if !path.exists()
        && let Some(help) = file_meant(path)
    {
        return Err(Diagnostic::error(Code::Io, format!("there is no file `{}`", path.display()))
            .with_help(help)
            .into());
    }
    Document::open(path).map(Spec::of)
}

/// Help for a missing file that only lacks its ending, or that is a built-in puzzle.
fn file_meant(path: &Path) -> Option<String> {
    let built_in = Entry::named(path).map(|entry| entry.name());
    let mut files = std::iter::once(path).chain(built_in.map(Path::new)).map(|stem| stem.with_added_extension("toml"));
    match files.find(|file| file.is_file()) {
        Some(file) => Some(format!("did you mean `{}`?", file.display())),
        None => built_in.map(|name| format!("`solve new {name}` writes the built-in puzzle to `{name}.toml`")),
    }
}
