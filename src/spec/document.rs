//! A spec's file, laid over those that it extends, with its cases.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::de::DeTable;

use super::keys::{NOT_IN_CASES, keys_of};
use super::overlay::{Origin, merge, overlay};
use super::tree::{Data, Entry, Node, Table, table_of, with_room};
use super::types::Puzzle;
use super::{MAX_CASES, Set, Spec, toml_mistakes};
use crate::diagnostic::{
    Code, Diagnostic, Diagnostics, MAX_FILE_BYTES, Problem, Source, Sources, Span, closest, suggest,
};

/// The most files in a chain of `extends`.
const MAX_FILES: usize = 32;

/// A spec's file, laid over those that it extends, with its cases.
pub struct Document {
    pub(super) sources: Sources,
    paths: Vec<PathBuf>,
    /// The span of the file itself.
    file: Span,
    pub(super) base: Table,
    cases: Vec<Case>,
    is_template: bool,
    is_spec: bool,
    /// Mistakes that leave the rest readable. Every spec of the file reports them.
    problems: Vec<Problem>,
}

/// One `[[cases]]` entry.
pub struct Case {
    name: Arc<str>,
    name_span: Span,
    pub(super) node: Node,
}

impl Case {
    /// Its name, which is unique in its file.
    pub fn name(&self) -> &str {
        &self.name
    }
}

type Find<'a> = &'a dyn Fn(&Path) -> Result<Source, Diagnostic>;

impl Document {
    /// Reads a file.
    pub fn open(path: &Path) -> Result<Self, Diagnostics> {
        Self::load(Source::open(path, MAX_FILE_BYTES)?, path, &from_disk)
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
        let (file, top) = parse(source, &mut sources)?;
        let mut chain = vec![(path.to_path_buf(), top)];
        while let Some(entry) = chain.last().and_then(|(_, table)| table.get("extends")) {
            let path = parent(entry, &chain).map_err(|problem| sources.error(problem))?;
            let here = |error: Diagnostic| error.with_label(sources.locate(entry.node.span), "extended here");
            let (_, table) = parse(find(&path).map_err(here)?, &mut sources)?;
            chain.push((path, table));
        }
        let paths = chain.iter().map(|(path, _)| path.clone()).collect();
        let top = &chain[0].1;
        let (template, cases) = (top.get("template").cloned(), top.get("cases").cloned());
        let is_spec = looks_like_spec(top);
        let mut problems = Vec::new();
        let layers = chain.into_iter().rev().map(|(_, mut table)| {
            table.retain(|key, _| !NOT_IN_CASES.contains(&&**key));
            table
        });
        let base = layers.reduce(|mut base, over| {
            overlay(&mut base, &over, Origin::File, &mut problems);
            base
        });
        let cases =
            cases.map_or(Ok(Vec::new()), |entry| read_cases(&entry)).map_err(|problems| report(&sources, problems))?;
        let is_template = read_template(template).map_err(|problem| sources.error(problem))?;
        Ok(Self { sources, paths, file, base: base.unwrap_or_default(), cases, is_template, is_spec, problems })
    }

    /// Its own file, and then those that it extends.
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
        &self.cases
    }

    /// The case that `--case` names.
    pub fn case(&self, name: &str) -> Result<&Case, Diagnostic> {
        self.cases.iter().find(|case| case.name() == name).ok_or_else(|| {
            let file = self.sources.locate(self.file);
            Diagnostic::error(Code::Usage, format!("`{}` has no case `{name}`", file.file()))
                .with_label(Source::new("--case", name).at(0..name.len()), "")
                .with_help(suggest(name, "cases", self.cases.iter().map(Case::name)))
        })
    }

    /// The file's own puzzle or one of its cases, under these `--set`s.
    pub fn spec(&self, case: Option<&Case>, sets: &[Set]) -> Result<Spec, Diagnostics> {
        let (mut tree, mut sources, mut problems) = (self.base.clone(), self.sources.clone(), self.problems.clone());
        if let Some(mut keys) = case.and_then(|case| case.node.table()).cloned() {
            keys.shift_remove("name");
            overlay(&mut tree, &keys, Origin::Case, &mut problems);
        }
        let (mut flags, mut bad_flags) = (Table::default(), Vec::new());
        for set in sets {
            match set.overlay(&tree, &flags, &mut sources) {
                Ok((key, entry)) => merge(&mut flags, &key, entry),
                Err(problem) => bad_flags.push(problem),
            }
        }
        if !bad_flags.is_empty() {
            return Err(report(&sources, bad_flags));
        }
        if !sets.is_empty() {
            overlay(&mut tree, &flags, Origin::Flags, &mut problems);
        }
        let case = case.map(|case| (case.name_span, case.node.extent()));
        Ok(Spec::read(tree, sources, self.file, case, problems))
    }
}

fn report(sources: &Sources, problems: Vec<Problem>) -> Diagnostics {
    Diagnostics(problems.into_iter().take(Diagnostics::MOST).map(|problem| sources.error(problem)).collect())
}

fn from_disk(path: &Path) -> Result<Source, Diagnostic> {
    // Opening a pipe would wait for ever.
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(Diagnostic::error(Code::Io, format!("`{}` is not a plain file", path.display())));
    }
    Source::open(path, MAX_FILE_BYTES)
}

fn parse(source: Source, sources: &mut Sources) -> Result<(Span, Table), Diagnostics> {
    let (whole, text) = (sources.add(source.clone()), source.text());
    // Counted in the text, so that too many are refused before the memory is taken.
    let table = match text.match_indices("\n[[cases]]").nth(MAX_CASES) {
        Some((at, header)) => Err(vec![too_many_cases(whole.part(at + 1..at + header.len()))]),
        None => with_room(text, || match DeTable::parse_recoverable(text) {
            (table, errors) if errors.is_empty() => {
                table_of(table.get_ref(), whole, 0).map_err(|problem| vec![problem])
            }
            (_, errors) => Err(toml_mistakes::explain(text, whole, &errors)),
        }),
    };
    table.map(|table| (whole, table)).map_err(|problems| report(sources, problems))
}

fn too_many_cases(span: Span) -> Problem {
    Problem::new(Code::Limit, span, "this file has more cases than the limit of 100,000")
        .help("split them over several files that extend one template")
}

/// The file that the last of the chain extends.
fn parent(extends: &Entry, chain: &[(PathBuf, Table)]) -> Result<PathBuf, Problem> {
    let span = extends.node.span;
    let is_toml = |name: &&str| Path::new(name).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let Some(name) = extends.node.text().filter(is_toml) else {
        let problem = Problem::new(Code::BadValue, span, "`extends` takes the path of a `.toml` file");
        return Err(problem.help("give it from this file's folder, as in `extends = \"teaser.toml\"`"));
    };
    let path = chain[chain.len() - 1].0.parent().unwrap_or(Path::new("")).join(name);
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    let real = identity(&path);
    if let Some(first) = chain.iter().position(|(earlier, _)| identity(earlier) == real) {
        let files: Vec<_> =
            chain[first..].iter().map(|(path, _)| path).chain([&path]).map(|path| path.display().to_string()).collect();
        return Err(Problem::new(Code::Cycle, span, format!("this file extends itself: {}", files.join(" -> "))));
    }
    if chain.len() == MAX_FILES {
        return Err(Problem::new(
            Code::Limit,
            span,
            format!("this chain of `extends` is longer than the limit of {MAX_FILES} files"),
        ));
    }
    Ok(path)
}

/// When in doubt a file is a spec: an empty one is, and so is one with a slip for one of a spec's keys.
fn looks_like_spec(top: &Table) -> bool {
    // Many kinds of file have these.
    let is_common = |key: &str| matches!(key, "name" | "about" | "source");
    let telling = || keys_of::<Puzzle>().iter().copied().filter(|key| !is_common(key));
    let is_telling = |key: &str| telling().any(|known| known == key) || closest(key, telling()).is_some();
    let names_toml = |entry: &Entry| entry.node.text().is_some_and(|path| path.to_lowercase().ends_with(".toml"));
    top.keys().all(|key| is_common(key)) || top.iter().any(|(key, entry)| is_telling(key) || names_toml(entry))
}

fn read_template(entry: Option<Entry>) -> Result<bool, Problem> {
    match entry.map(|entry| entry.node) {
        None | Some(Node { data: Data::Bool(false), .. }) => Ok(false),
        Some(Node { data: Data::Bool(true), .. }) => Ok(true),
        Some(node) => Err(Problem::new(Code::BadValue, node.span, "`template` takes `true` or `false`")),
    }
}

fn read_cases(entry: &Entry) -> Result<Vec<Case>, Vec<Problem>> {
    let not_tables = |span| {
        Problem::new(Code::BadValue, span, "`cases` takes an array of tables")
            .help("start each case with `[[cases]]`, in double brackets")
    };
    let Data::Array(nodes) = &entry.node.data else { return Err(vec![not_tables(entry.key)]) };
    if let Some(past) = nodes.get(MAX_CASES) {
        return Err(vec![too_many_cases(past.span)]);
    }
    let (mut cases, mut problems, mut seen) = (Vec::with_capacity(nodes.len()), Vec::new(), HashMap::new());
    for node in nodes.iter() {
        let Some(keys) = node.table() else { return Err(vec![not_tables(node.span)]) };
        for (key, entry) in NOT_IN_CASES.iter().filter_map(|key| keys.get_key_value(*key)) {
            let problem = Problem::new(Code::MisplacedKey, entry.key, format!("a case cannot have `{key}`"));
            problems.push(problem.help("move it to the top of the file, above the first table"));
        }
        let Some(&Node { data: Data::Text(ref name), span }) = node.get("name") else {
            let span = node.get("name").unwrap_or(node).span;
            problems.push(
                Problem::new(Code::MissingKey, span, "this case needs a name, in quotes").help("add `name = \"...\"`"),
            );
            continue;
        };
        if let Some(earlier) = seen.insert(name, span) {
            let problem = Problem::new(Code::DuplicateName, span, format!("two cases are named `{name}`"));
            problems.push(problem.label("the second").also(earlier, "the first"));
        }
        cases.push(Case { name: name.clone(), name_span: span, node: node.clone() });
    }
    if problems.is_empty() { Ok(cases) } else { Err(problems) }
}
