//! A spec's file, laid over those that it extends, with its cases.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::{self, Case, Cases};
use super::files::{Unsaved, real_path};
use super::keys::{NOT_IN_CASES, keys_of};
use super::levels::{self, Alphabet, Format, MAX_LEVEL_BYTES};
use super::overlay::{Origin, merge, overlay};
use super::parse::parse;
use super::tree::{Data, Entry, Node, TomlTable};
use super::types::TopLevel;
use super::{Merged, Set};
use crate::diagnostic::{
    Code, Diagnostic, Diagnostics, Location, MAX_FILE_BYTES, Mistake, Source, Sources, Span, closest, suggest,
};

/// The most files in a chain of `extends`.
const MAX_FILES: usize = 32;

/// A spec's file, laid over those that it extends, with its cases.
pub struct Document {
    pub(super) sources: Sources,
    paths: Vec<PathBuf>,
    /// The span of the file itself.
    file: Span,
    pub(super) base: TomlTable,
    cases: Cases,
    is_template: bool,
    is_spec: bool,
    /// Mistakes that leave the rest readable. Every spec of the file reports them.
    mistakes: Vec<Mistake>,
    unsaved: Unsaved,
}

type Find<'a> = &'a dyn Fn(&Path) -> Result<Source, Diagnostic>;

impl Document {
    /// Reads a file.
    pub fn open(path: &Path) -> Result<Self, Diagnostics> {
        Self::load(Source::open(path, MAX_FILE_BYTES)?, path, &from_disk)
    }

    /// Reads a file as an editor has it, and so too those that it names.
    pub(crate) fn open_among(path: &Path, unsaved: Unsaved) -> Result<Self, Diagnostics> {
        let find = |path: &Path| unsaved.read(path, MAX_FILE_BYTES);
        let document = Self::load(find(path)?, path, &find)?;
        Ok(Self { unsaved, ..document })
    }

    /// Reads a text that is no file. What it extends is looked for from the current folder.
    pub fn new(source: Source) -> Result<Self, Diagnostics> {
        Self::load(source, Path::new(""), &from_disk)
    }

    /// Reads a text whose `extends` paths are looked up by `find`, not on disk. They start from the text's name.
    pub fn with_library(source: Source, find: &dyn Fn(&Path) -> Option<Source>) -> Result<Self, Diagnostics> {
        let missing = |path: &Path| Diagnostic::error(Code::Io, format!("there is no file `{}`", path.display()));
        Self::load(source.clone(), Path::new(source.name()), &|path| find(path).ok_or_else(|| missing(path)))
    }

    fn load(source: Source, path: &Path, find: Find) -> Result<Self, Diagnostics> {
        let mut sources = Sources::default();
        if let Some(error) = not_a_spec(&source) {
            return Err(error.into());
        }
        let (file, top) = parse(source, &mut sources)?;
        let mut chain = vec![(path.to_path_buf(), top)];
        while let Some(entry) = chain.last().and_then(|(_, table)| table.get("extends")) {
            let path = parent(entry, &chain).map_err(|mistake| sources.error(mistake))?;
            let here = |error: Diagnostic| error.with_label(sources.locate(entry.node.span), "extended here");
            let (_, table) = parse(find(&path).map_err(here)?, &mut sources)?;
            chain.push((path, table));
        }
        let paths = chain.iter().map(|(path, _)| path.clone()).collect();
        let top = &chain[0].1;
        let (template, cases) = (top.get("template").cloned(), top.get("cases").cloned());
        let is_spec = looks_like_spec(top);
        let mut mistakes = Vec::new();
        let mut base: Option<TomlTable> = None;
        for (place, (_, mut table)) in chain.into_iter().enumerate().rev() {
            table.retain(|key, _| !NOT_IN_CASES.contains(&&**key) || &**key == "levels");
            if place > 0 {
                forget_level_file(&mut table);
            }
            match &mut base {
                Some(base) => overlay(base, &table, Origin::File, &mut mistakes),
                None => base = Some(table),
            }
        }
        let cases = cases
            .map_or(Ok(Cases::default()), |entry| cases::read(&entry))
            .map_err(|mistakes| sources.errors(mistakes))?;
        let is_template = read_template(template).map_err(|mistake| sources.error(mistake))?;
        let (base, unsaved) = (base.unwrap_or_default(), Unsaved::default());
        Ok(Self { sources, paths, file, base, cases, is_template, is_spec, mistakes, unsaved })
    }

    /// Its own file, then those that it extends, and then that of its levels.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    /// False for TOML that is plainly something else, such as a `Cargo.toml`.
    pub fn is_spec(&self) -> bool {
        self.is_spec
    }

    /// Whether it is no puzzle itself, only the rules for its cases.
    pub fn is_template(&self) -> bool {
        self.is_template
    }

    /// Its cases, in the file's order.
    pub fn cases(&self) -> &[Case] {
        &self.cases.all
    }

    /// Where a case is named; or, for the file's own puzzle, its goal or else the top of the file.
    pub(crate) fn heading(&self, case: Option<&Case>) -> Location {
        let goal = self.base.get("goal").map(|goal| goal.key).filter(|&key| self.file.contains(key));
        self.sources.locate(case.map(|case| case.spans().0).or(goal).unwrap_or(self.file.part(0..0)))
    }

    /// The case that `--case` names.
    pub fn case(&self, name: &str) -> Result<&Case, Diagnostic> {
        self.cases.named(name).ok_or_else(|| {
            let file = self.sources.locate(self.file);
            Diagnostic::error(Code::Usage, format!("`{}` has no case `{name}`", file.file()))
                .with_label(Source::new("--case", name).at(0..name.len()), "")
                .with_help(suggest(name, "cases", self.cases.all.iter().map(Case::name)))
        })
    }

    /// The file's own puzzle or one of its cases, under these `--set`s.
    pub fn spec(&self, case: Option<&Case>, sets: &[Set]) -> Result<Merged, Diagnostics> {
        let (mut tree, mut sources, mut mistakes) = (self.base.clone(), self.sources.clone(), self.mistakes.clone());
        if let Some(case) = case {
            overlay(&mut tree, &case.overlay(&sources), Origin::Case, &mut mistakes);
        }
        let (mut flags, mut bad_flags) = (TomlTable::default(), Vec::new());
        for set in sets {
            match set.overlay(&tree, &flags, &mut sources) {
                Ok((key, entry)) => merge(&mut flags, &key, entry),
                Err(mistake) => bad_flags.push(mistake),
            }
        }
        if !bad_flags.is_empty() {
            return Err(sources.errors(bad_flags));
        }
        if !sets.is_empty() {
            // How the levels are read changes no puzzle, so what is expected of one still stands.
            let expect = tree.get_key_value("expect").filter(|_| flags.keys().all(|key| &**key == "levels"));
            let expect = expect.map(|(key, entry)| (key.clone(), entry.clone()));
            overlay(&mut tree, &flags, Origin::Flags, &mut mistakes);
            tree.extend(expect);
        }
        let level = case.and_then(|case| case.level.as_ref()).map(|level| (level.head, level.span));
        Ok(Merged { level, ..Merged::read(tree, sources, self.file, case.map(Case::spans), mistakes) })
    }

    /// A case's map and where it is, if the case is a level that gives nothing else.
    pub(crate) fn lone_map(&self, case: &Case) -> Option<(&str, Span)> {
        let span = case.level.as_ref().filter(|_| case.keys.is_none())?.lone_map()?;
        Some((self.sources.text(span), span))
    }

    /// Whether it has a `levels` key.
    pub(crate) fn names_levels(&self) -> bool {
        self.base.contains_key("levels")
    }

    /// Whether a level file made its cases.
    pub(crate) fn has_levels(&self) -> bool {
        self.cases.all.first().is_some_and(|case| case.level.is_some())
    }

    /// Reads the level file that one of its specs names.
    pub(crate) fn level_file(&self, spec: &Merged) -> Result<Option<Source>, Diagnostic> {
        let Some((name, span)) = spec.level_keys().0 else { return Ok(None) };
        let folder = self.paths[0].parent().filter(|_| self.file.contains(span)).unwrap_or(Path::new(""));
        let here = |error: Diagnostic| error.with_label(spec.sources.locate(span), "named here");
        self.unsaved.read(&folder.join(name), MAX_LEVEL_BYTES).map(Some).map_err(here)
    }

    /// The template whose cases are the levels of a file, read as one of its specs says. Its own cases may be kept too.
    pub(crate) fn with_levels(
        &self,
        spec: &Merged,
        alphabet: &Alphabet,
        file: Source,
        keeps_cases: bool,
    ) -> Result<Self, Diagnostic> {
        // The spec's sources begin with the document's, and go on to the flags, in one of which `line` may stand.
        let mut sources = spec.sources.clone();
        let whole = sources.add(file.clone());
        let params = spec.tree.get("params").and_then(Node::table);
        let format =
            spec.level_keys().1.map(|line| Format::new(&line.value, sources.text(line.span), line.span, params));
        let levels = format.transpose().and_then(|format| levels::read(file.text(), whole, alphabet, format.as_ref()));
        let levels = levels.map_err(|mistake| sources.error(mistake))?;
        let kept = if keeps_cases { self.cases.clone() } else { Cases::default() };
        let cases = kept.after(levels, &sources);
        let paths = self.paths.iter().cloned().chain([file.name().into()]).collect();
        Ok(Self {
            sources,
            paths,
            cases,
            is_template: true,
            base: self.base.clone(),
            mistakes: self.mistakes.clone(),
            unsaved: self.unsaved.clone(),
            ..*self
        })
    }
}

/// Levels are cases, so their file is not inherited; how to read its lines is.
fn forget_level_file(extended: &mut TomlTable) {
    match extended.get_mut("levels").map(|levels| &mut levels.node.data) {
        Some(Data::Table(keys)) => Arc::make_mut(keys).shift_remove("file"),
        _ => extended.shift_remove("levels"),
    };
}

fn from_disk(path: &Path) -> Result<Source, Diagnostic> {
    Unsaved::default().read(path, MAX_FILE_BYTES)
}

/// The file that the last of the chain extends.
fn parent(extends: &Entry, chain: &[(PathBuf, TomlTable)]) -> Result<PathBuf, Mistake> {
    let span = extends.node.span;
    let Some(name) = extends.node.text().filter(|name| is_toml(name)) else {
        let mistake = Mistake::new(Code::BadValue, span, "`extends` takes the path of a `.toml` file");
        return Err(mistake.help("give it from this file's folder, as in `extends = \"teaser.toml\"`"));
    };
    let path = chain[chain.len() - 1].0.parent().unwrap_or(Path::new("")).join(name);
    let real = real_path(&path);
    if let Some(first) = chain.iter().position(|(earlier, _)| real_path(earlier) == real) {
        let files: Vec<_> =
            chain[first..].iter().map(|(path, _)| path).chain([&path]).map(|path| path.display().to_string()).collect();
        return Err(Mistake::new(Code::Cycle, span, format!("this file extends itself: {}", files.join(" -> "))));
    }
    if chain.len() == MAX_FILES {
        let message = format!("this chain of `extends` is longer than the limit of {MAX_FILES} files");
        return Err(Mistake::new(Code::Limit, span, message));
    }
    Ok(path)
}

/// When in doubt a file is a spec: an empty one is, and so is one with a slip for one of a spec's keys.
fn looks_like_spec(top: &TomlTable) -> bool {
    // Many kinds of file have these.
    let is_common = |key: &str| matches!(key, "name" | "about" | "source");
    let telling = || keys_of::<TopLevel>().iter().copied().filter(|key| !is_common(key));
    let is_telling = |key: &str| telling().any(|known| known == key) || closest(key, telling()).is_some();
    let names_toml = |entry: &Entry| entry.node.text().is_some_and(|path| path.to_lowercase().ends_with(".toml"));
    top.keys().all(|key| is_common(key)) || top.iter().any(|(key, entry)| is_telling(key) || names_toml(entry))
}

fn read_template(entry: Option<Entry>) -> Result<bool, Mistake> {
    match entry.map(|entry| entry.node) {
        None | Some(Node { data: Data::Bool(false), .. }) => Ok(false),
        Some(Node { data: Data::Bool(true), .. }) => Ok(true),
        Some(node) => Err(Mistake::new(Code::BadValue, node.span, "`template` takes `true` or `false`")),
    }
}

/// The error for a text that has no key at all, and is not called a spec either.
fn not_a_spec(source: &Source) -> Option<Diagnostic> {
    let has_key = |line: &str| {
        line.split_once('=').is_some_and(|(key, _)| key.contains(char::is_alphabetic) && !key.contains(['#', ';', ':']))
    };
    let is_header = |line: &str| line.starts_with('[') && line.contains(char::is_alphabetic);
    let (name, text) = (source.name(), source.text());
    let is_other =
        !is_toml(name) && !text.trim().is_empty() && !text.lines().any(|line| has_key(line) || is_header(line));
    is_other.then(|| {
        Diagnostic::error(Code::Toml, format!("`{name}` is not a spec")).with_help(format!(
            "if it holds levels, name a spec with their rules too, as in `solve sokoban.toml --levels {name}`; `solve new` lists some"
        ))
    })
}

pub(crate) fn is_toml(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}
