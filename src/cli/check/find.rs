//! Finds the specs under `check`'s paths, in an order that is the same on every machine.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use itertools::Itertools;

use crate::cli::{batch, variants};
use crate::{Code, Diagnostic, Diagnostics, Limits, Spec};

pub struct File {
    pub name: String,
    pub spec: Result<Spec, Diagnostics>,
}

impl File {
    /// Its own path, and those of the files that it extends.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.spec.iter().flat_map(|spec| spec.document().files()).chain([Path::new(&self.name)])
    }
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<File>,
    /// How many TOML files in the folders are no specs.
    pub skipped: usize,
}

struct Candidate {
    path: PathBuf,
    /// A file that the user named is meant to be a spec, whatever it looks like.
    named: bool,
    /// Why a folder could not be searched.
    trouble: Option<String>,
}

impl batch::Outcome for Result<Spec, Diagnostics> {}

pub fn specs(paths: &[PathBuf], limits: &Limits) -> std::io::Result<Found> {
    let all = paths.iter().flat_map(|path| candidates(path));
    let candidates: Vec<_> = all.unique_by(|candidate| candidate.path.clone()).collect();
    let read = |candidate: &Candidate, _: &Limits| match &candidate.trouble {
        Some(trouble) => Err(Diagnostic::error(Code::Io, format!("cannot search {trouble}")).into()),
        None => variants::open(&candidate.path),
    };
    let mut found = Found::default();
    batch::run(&candidates, limits, read, |candidate, spec| {
        if candidate.named || spec.as_ref().map_or(true, |spec| spec.document().is_spec()) {
            found.files.push(File { name: candidate.path.display().to_string(), spec });
        } else {
            found.skipped += 1;
        }
        Ok(())
    })?;
    Ok(found)
}

fn candidates(path: &Path) -> Vec<Candidate> {
    if !path.is_dir() {
        return vec![Candidate { path: path.into(), named: true, trouble: None }];
    }
    // One person's own ignore rules would make their run differ from everyone else's.
    let walk = WalkBuilder::new(path).git_global(false).git_exclude(false).sort_by_file_name(Ord::cmp).build();
    let is_toml = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) && path.is_file();
    let found = walk.filter_map(|entry| match entry {
        Ok(entry) => is_toml(entry.path()).then(|| Candidate {
            path: entry.path().strip_prefix(".").unwrap_or(entry.path()).into(),
            named: false,
            trouble: None,
        }),
        Err(error) => Some(Candidate { path: path.into(), named: false, trouble: Some(error.to_string()) }),
    });
    found.collect()
}
