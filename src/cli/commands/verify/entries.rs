//! Finds the files of moves, and makes an entry of each solution in them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::script::{self, Claim, Script};
use crate::cli::failure::usage;
use crate::cli::input::open;
use crate::cli::status::Status;
use crate::diagnostic::Source;
use crate::ground::Halt;
use crate::spec::Set;
use crate::{Code, Diagnostic, Spec};

/// Room for the JSON of several million moves.
const MOST_BYTES: usize = 1 << 30;

/// A solution, or a file that holds none.
pub struct Entry<'a> {
    /// Its file's name, where there are several.
    pub file: Option<String>,
    pub claim: Claim,
    pub script: Result<(&'a Source, Script<'a>), (Status, Diagnostic)>,
}

/// The files named, and those in the folders named, but for hidden ones and the spec's own.
pub fn files(paths: &[PathBuf], spec: &Spec) -> Result<Vec<PathBuf>, Diagnostic> {
    let own = spec.document().files().flat_map(std::fs::canonicalize).collect_vec();
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let file =
                entry.map_err(|error| Diagnostic::error(Code::Io, format!("cannot search {error}")))?.into_path();
            if file.is_file() && !std::fs::canonicalize(&file).is_ok_and(|real| own.contains(&real)) {
                files.push(file);
            }
        }
    }
    if files.is_empty() {
        return Err(usage("found no file of moves", "a folder is searched for files that are not hidden"));
    }
    Ok(files)
}

pub fn read(path: &Path) -> Result<Source, Diagnostic> {
    open::source(path, MOST_BYTES).map(script::cleaned)
}

pub fn of<'a>(
    paths: &[PathBuf],
    sources: &'a [Result<Source, Diagnostic>],
    spec: &Spec,
    several: bool,
) -> Result<Vec<Entry<'a>>, Diagnostic> {
    let (cases, mut entries) = (spec.cases().collect(), Vec::new());
    for (path, source) in paths.iter().zip(sources) {
        let file = several.then(|| path.display().to_string());
        let fault = |status, error| Entry { file: file.clone(), claim: Claim::default(), script: Err((status, error)) };
        match source.as_ref().map_err(Clone::clone).and_then(|source| Ok((source, script::read(source, &cases)?))) {
            Err(error) if several => entries.push(fault(Status::Invalid, error)),
            Err(error) => return Err(error),
            Ok((source, scripts)) if scripts.is_empty() => {
                let error = Diagnostic::error(Code::BadSolution, format!("`{}` holds no solution", source.name()));
                let help = "give it what `solve` writes to a file or a pipe; for a table, add `--json`";
                entries.push(fault(Status::Failed, error.with_help(help)));
            }
            Ok((source, scripts)) => entries.extend(scripts.into_iter().map(|mut script| {
                let Claim { case, overlays, row } = std::mem::take(&mut script.claim);
                let case = case.filter(|_| spec.case_name().is_none());
                // One of many submissions must not pass by bringing easier rules with it.
                let claim = if several { Claim { case, ..Claim::default() } } else { Claim { case, overlays, row } };
                Entry { file: file.clone(), claim, script: Ok((source, script)) }
            })),
        }
    }
    Ok(entries)
}

/// The spec as a solution claims it. The command line's own `--set`s prevail over those that it brings.
pub fn varied(spec: &Spec, claim: &Claim, row: &[Set]) -> Result<Spec, Halt> {
    let base = spec.base().with(claim.overlays.iter().chain(spec.sets()).chain(row).cloned());
    Ok(claim.case.as_deref().or(spec.case_name()).map_or_else(|| Ok(base.clone()), |case| base.case(case))?)
}
