//! Finds the specs under some paths, in an order that is the same on every machine.
//!
//! A spec that is passed over in silence is a test that cannot fail. So nothing outside the folder has a say, Git
//! included; a file is a spec when in doubt; and whatever is left out is named, with the reason.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

use super::batch;
use super::failure::{Failure, usage};
use super::ignore::Ignore;
use super::variants::{self, Overlays};
use crate::diagnostic::{MAX_FILE_BYTES, Source, listed};
use crate::{Code, Diagnostic, Diagnostics, Limits, Spec};

/// Other programs' files that may be empty, or have a key that a spec has too.
const OTHER_PROGRAMS: &[&str] =
    &["Cargo.toml", "clippy.toml", "deny.toml", "pyproject.toml", "ruff.toml", "rustfmt.toml", "taplo.toml"];

pub fn is_another_programs(path: &Path) -> bool {
    OTHER_PROGRAMS.contains(&path.file_name().unwrap_or_default().to_string_lossy().trim_start_matches('.'))
}

pub struct File {
    pub name: String,
    pub spec: Result<Spec, Diagnostics>,
}

pub struct Skipped {
    pub name: String,
    pub reason: String,
}

pub struct Found {
    pub files: Vec<File>,
    pub skipped: Vec<Skipped>,
}

impl Found {
    /// The path of every file that was read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let extended = self.files.iter().flat_map(|file| &file.spec).flat_map(|spec| spec.document().files());
        let names = self.files.iter().map(|file| &file.name).chain(self.skipped.iter().map(|skipped| &skipped.name));
        extended.chain(names.map(Path::new))
    }
}

impl batch::Outcome for Result<Spec, Diagnostics> {}

/// The specs that `paths` name or hold, of which there must be one. `exclude` has patterns as in an `.ignore` file.
pub fn specs(paths: &[PathBuf], exclude: &[String], overlays: &Overlays, limits: &Limits) -> Result<Found, Failure> {
    let mut walk = Walk::new(exclude);
    paths.iter().for_each(|path| walk.start(path));
    let candidates = walk.candidates.into_iter().unique_by(|candidate| candidate.path.clone()).collect_vec();
    let read = |candidate: &Candidate, _: &Limits| match &candidate.trouble {
        Some(trouble) => Err(trouble.clone().into()),
        None => variants::read(&candidate.path).and_then(|spec| {
            if candidate.named || spec.document().is_spec() { overlays.lay_over(spec) } else { Ok(spec) }
        }),
    };
    let mut found = Found { files: Vec::new(), skipped: walk.skipped };
    batch::run(&candidates, limits, read, |specs, _| {
        for (candidate, spec) in specs {
            let name = candidate.path.display().to_string();
            if candidate.named || spec.as_ref().map_or(true, |spec| spec.document().is_spec()) {
                found.files.push(File { name, spec });
            } else {
                found.skipped.push(Skipped { name, reason: "not a spec".into() });
            }
        }
        Ok(())
    })?;
    skip_extended_templates(&mut found);
    found.skipped.sort_by(|a, b| a.name.cmp(&b.name));
    if found.files.is_empty() {
        let skipped = listed(found.skipped.iter().map(|it| format!("`{}` ({})", it.name, it.reason)), "and");
        let help = if skipped.is_empty() {
            "folders are searched for `.toml` files".into()
        } else {
            format!("it skipped {skipped}")
        };
        return Err(usage("found no spec", help).into());
    }
    Ok(found)
}

/// A template with no cases is tested through the files that extend it.
fn skip_extended_templates(found: &mut Found) {
    let is_bare = |file: &File| file.spec.as_ref().is_ok_and(|spec| spec.puzzles().next().is_none());
    if !found.files.iter().any(is_bare) {
        return;
    }
    let extended = found.files.iter().flat_map(|file| &file.spec).flat_map(|spec| spec.document().files().skip(1));
    let extended: HashSet<PathBuf> = extended.unique().flat_map(fs::canonicalize).collect();
    let is_extended = |file: &File| fs::canonicalize(&file.name).is_ok_and(|path| extended.contains(&path));
    for file in found.files.extract_if(.., |file| is_bare(file) && is_extended(file)) {
        found.skipped.push(Skipped { name: file.name, reason: "a template that other files extend".into() });
    }
}

struct Candidate {
    path: PathBuf,
    /// A file that the user named is meant to be a spec, whatever it looks like.
    named: bool,
    /// Why a folder could not be searched.
    trouble: Option<Diagnostic>,
}

struct Walk {
    exclude: Ignore,
    /// The `.ignore` files of the folders that it is inside, the innermost last.
    ignores: Vec<Ignore>,
    /// Each folder's real path, and the name that it was first searched under. Links may lead to it again.
    searched: HashMap<PathBuf, PathBuf>,
    candidates: Vec<Candidate>,
    skipped: Vec<Skipped>,
}

impl Walk {
    fn new(exclude: &[String]) -> Self {
        let exclude = Ignore::new(Path::new(""), exclude.iter().map(|pattern| pattern.trim_start_matches("./")));
        Self { exclude, ignores: Vec::new(), searched: HashMap::new(), candidates: Vec::new(), skipped: Vec::new() }
    }

    fn start(&mut self, path: &Path) {
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        let is_folder = on_disk(&path).is_dir();
        let mut outward = path.ancestors().take_while(|part| part.file_name().is_some());
        if outward.any(|part| self.exclude.ignores(part, is_folder || part != path) == Some(true)) {
            self.skip(&path, "excluded");
        } else if is_folder {
            self.folder(&path);
        } else {
            self.candidates.push(Candidate { path, named: true, trouble: None });
        }
    }

    fn folder(&mut self, path: &Path) {
        if let Err(trouble) = self.search(path) {
            self.candidates.push(Candidate { path: on_disk(path).into(), named: false, trouble: Some(trouble) });
        }
    }

    fn search(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let unreadable = |error: io::Error| {
            Diagnostic::error(Code::Io, format!("cannot search `{}`: {}", on_disk(folder).display(), error.kind()))
        };
        let real = fs::canonicalize(on_disk(folder)).map_err(unreadable)?;
        if let Some(first) = self.searched.get(&real) {
            if first != folder {
                self.skip(folder, &format!("the same folder as {}", on_disk(first).display()));
            }
            return Ok(());
        }
        self.searched.insert(real, folder.into());
        let entries = fs::read_dir(on_disk(folder)).map_err(unreadable)?;
        let names: Vec<_> = entries.map_ok(|entry| entry.file_name()).try_collect().map_err(unreadable)?;
        self.ignores.push(ignore_file(folder)?);
        // Git's own folder is no part of the tree, which must give the same report without it.
        names.iter().filter(|name| *name != ".git").sorted().for_each(|name| self.entry(folder.join(name)));
        self.ignores.pop();
        Ok(())
    }

    fn entry(&mut self, path: PathBuf) {
        let kind = fs::metadata(&path).map(|found| found.file_type());
        let is_folder = kind.as_ref().is_ok_and(fs::FileType::is_dir);
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        if !is_folder && !is_toml && kind.is_ok() {
            return;
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let ignored = self.ignores.iter().rev().find_map(|rules| rules.ignores(&path, is_folder));
        let reason = match kind {
            _ if self.exclude.ignores(&path, is_folder) == Some(true) => "excluded",
            _ if ignored == Some(true) => "named in an .ignore file",
            _ if is_folder && name.starts_with('.') => "a hidden folder",
            _ if is_folder && path.join("CACHEDIR.TAG").is_file() => "a cache, by its CACHEDIR.TAG",
            _ if is_folder => return self.folder(&path),
            _ if is_another_programs(&path) => "not a spec",
            Ok(kind) if !kind.is_file() => "not a plain file",
            // Emacs marks a file that is being edited with a broken link, such as `.#level.toml`.
            Err(_) if !is_toml || name.starts_with(".#") => "a broken link",
            _ => return self.candidates.push(Candidate { path, named: false, trouble: None }),
        };
        self.skip(&path, reason);
    }

    fn skip(&mut self, path: &Path, reason: &str) {
        self.skipped.push(Skipped { name: path.display().to_string(), reason: reason.into() });
    }
}

/// Names are kept without a leading `./`, so the current folder's is empty.
fn on_disk(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

fn ignore_file(folder: &Path) -> Result<Ignore, Diagnostic> {
    let path = folder.join(".ignore");
    let source = path.is_file().then(|| Source::open(&path, MAX_FILE_BYTES)).transpose()?;
    Ok(Ignore::new(folder, source.iter().flat_map(|source| source.text().lines())))
}
