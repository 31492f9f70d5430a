//! Reads the specs under some paths.
//!
//! A spec that is passed over in silence is a test that cannot fail. So a file is a spec when in doubt, and whatever is
//! left out is named, with the reason.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::open::{self, Overlays};
use super::walk::{Candidate, Skipped, Walk};
use crate::cli::failure::{Failure, usage};
use crate::cli::work::batch;
use crate::diagnostic::listed;
use crate::{Diagnostics, Limits, Spec};

pub struct File {
    pub name: String,
    pub spec: Result<Spec, Diagnostics>,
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
    let Walk { candidates, skipped, .. } = Walk::of(paths, exclude);
    let candidates = candidates.into_iter().unique_by(|candidate| candidate.path.clone()).collect_vec();
    let read = |candidate: &Candidate, _: &Limits| match &candidate.trouble {
        Some(trouble) => Err(trouble.clone().into()),
        None => open::read(&candidate.path).and_then(|spec| {
            if candidate.named || spec.document().is_spec() { overlays.lay_over(spec) } else { Ok(spec) }
        }),
    };
    let mut found = Found { files: Vec::new(), skipped };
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
