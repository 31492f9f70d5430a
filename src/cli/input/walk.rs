//! Finds the files under some paths that may be specs, in an order that is the same on every machine.
//!
//! Nothing outside a folder has a say in what it holds, Git included.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

use super::ignore::Ignore;
use crate::diagnostic::{MAX_FILE_BYTES, Source};
use crate::{Code, Diagnostic};

/// Other programs' files that may be empty, or have a key that a spec has too.
const OTHER_PROGRAMS: &[&str] =
    &["Cargo.toml", "clippy.toml", "deny.toml", "pyproject.toml", "ruff.toml", "rustfmt.toml", "taplo.toml"];

pub fn is_another_programs(path: &Path) -> bool {
    OTHER_PROGRAMS.contains(&path.file_name().unwrap_or_default().to_string_lossy().trim_start_matches('.'))
}

pub struct Skipped {
    pub name: String,
    pub reason: String,
}

pub struct Candidate {
    pub path: PathBuf,
    /// A file that the user named is meant to be a spec, whatever it looks like.
    pub named: bool,
    /// Why a folder could not be searched.
    pub trouble: Option<Diagnostic>,
}

pub struct Walk {
    exclude: Ignore,
    /// The `.ignore` files of the folders that it is inside, the innermost last.
    ignores: Vec<Ignore>,
    /// Each folder's real path, and the name that it was first searched under. Links may lead to it again.
    searched: HashMap<PathBuf, PathBuf>,
    pub candidates: Vec<Candidate>,
    pub skipped: Vec<Skipped>,
}

impl Walk {
    /// `exclude` has patterns as in an `.ignore` file.
    pub fn of(paths: &[PathBuf], exclude: &[String]) -> Self {
        let exclude = Ignore::new(Path::new(""), exclude.iter().map(|pattern| pattern.trim_start_matches("./")));
        let mut walk = Self {
            exclude,
            ignores: Vec::new(),
            searched: HashMap::new(),
            candidates: Vec::new(),
            skipped: Vec::new(),
        };
        paths.iter().for_each(|path| walk.start(path));
        walk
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
