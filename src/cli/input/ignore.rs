//! Patterns as in a `.gitignore`, for `.ignore` files and `--exclude`.
//!
//! The `ignore` crate would bring a regex engine, which is a sixth of the dependencies' build and slows every start.

use std::path::{Path, PathBuf};

use itertools::Itertools;

pub struct Ignore {
    /// The folder that its patterns start from.
    root: PathBuf,
    rules: Vec<Rule>,
}

struct Rule {
    glob: String,
    /// Whether it takes back an earlier rule, as `!keep.toml` does.
    keeps: bool,
    only_folders: bool,
}

impl Ignore {
    pub fn new<'a>(root: &Path, lines: impl Iterator<Item = &'a str>) -> Self {
        let patterns = lines.map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let rule = |line: &str| {
            let pattern = line.strip_prefix('!').unwrap_or(line);
            let path = pattern.trim_end_matches('/');
            // A pattern with no slash before its end matches at any depth.
            let glob = if path.contains('/') { path.trim_start_matches('/').into() } else { format!("**/{path}") };
            Rule { glob, keeps: pattern != line, only_folders: path != pattern }
        };
        Self { root: root.into(), rules: patterns.map(rule).collect() }
    }

    /// Whether the last pattern that matches a path leaves it out. `None` if none matches.
    pub fn ignores(&self, path: &Path, is_folder: bool) -> Option<bool> {
        let path = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_string_lossy()).join("/");
        let matches = |rule: &&Rule| (is_folder || !rule.only_folders) && fast_glob::glob_match(&rule.glob, &path);
        self.rules.iter().rfind(matches).map(|rule| !rule.keeps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_do_to_git() {
        let text =
            "# note\n*.old.toml  \n!keep.old.toml\n/top.toml\ndrafts/\na/*/c.toml\nx/**/z.toml\n\\#1.toml\nl[0-4].toml";
        let ignore = Ignore::new(Path::new("pack"), text.lines());
        let ignores = |path: &str| ignore.ignores(&Path::new("pack").join(path), !path.contains('.'));
        for path in [
            "b.old.toml",
            "d/.b.old.toml",
            "top.toml",
            "d/drafts",
            "a/b/c.toml",
            "x/z.toml",
            "x/y/y/z.toml",
            "#1.toml",
            "l3.toml",
        ] {
            assert_eq!(ignores(path), Some(true), "{path}");
        }
        for path in ["# note", "d/top.toml", "a/b/b/c.toml", "d/a/b/c.toml", "l5.toml", "old.toml", "mydrafts"] {
            assert_eq!(ignores(path), None, "{path}");
        }
        assert_eq!([ignores("d/keep.old.toml"), ignore.ignores(Path::new("pack/drafts"), false)], [Some(false), None]);
    }
}
