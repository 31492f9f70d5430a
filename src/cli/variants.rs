//! The puzzles that a command line names: one, a template's cases, or the rows of `--each`.

use std::io;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::args::SpecArgs;
use super::failure::usage;
use crate::diagnostic::{MAX_FILE_BYTES, Source};
use crate::ground::{self, Halt};
use crate::report::json::Variant;
use crate::spec::{Document, MAX_CASES, MAX_LEVEL_BYTES, Set};
use crate::{Code, Diagnostic, Diagnostics, Limits, Search, Spec};

pub const STDIN: &str = "-";

/// One puzzle to put a question to.
#[derive(Clone)]
pub struct Run {
    /// Its file's name, where there are several.
    pub file: Option<Arc<str>>,
    /// One of several files may be unreadable, and the others still run.
    pub spec: Result<Spec, Halt>,
    /// Its row of `--each`.
    pub row: Vec<Set>,
    /// Its search, where several are compared.
    pub search: Option<Search>,
}

impl Run {
    pub fn case(&self) -> Option<&str> {
        self.spec.as_ref().ok()?.case_name()
    }

    pub fn variant(&self) -> Variant {
        let value = |set: &Set| set.value.parse().unwrap_or_else(|_| set.value.as_str().into());
        let overlays = self.spec.iter().flat_map(Spec::sets).filter(|set| !self.row.contains(set));
        Variant {
            file: self.file.as_deref().map(String::from),
            case: self.case().map(String::from),
            search: self.search.map(Search::name),
            set: self.row.iter().map(|set| (set.key.clone(), value(set))).collect(),
            overlays: overlays.map(|set| format!("{}={}", set.key, set.value)).collect(),
            diagnostics: Vec::new(),
        }
    }

    /// Its file, its case and its row, for a heading.
    pub fn label(&self) -> String {
        let row = self.row.iter().map(|set| format!("{}={}", set.key, shown(set)));
        self.file.as_deref().into_iter().chain(self.case()).map(String::from).chain(row).join(", ")
    }
}

/// The runs' specs, but only one of a file's levels, which differ in nothing but their starts.
pub fn distinct(runs: &[Run]) -> impl Iterator<Item = &Spec> {
    let specs = runs.iter().filter_map(|run| Some((&run.file, run.spec.as_ref().ok()?)));
    let distinct = specs.unique_by(|&(file, spec)| {
        let values = spec.sets().iter().map(|set| &set.value).collect_vec();
        (file, values, spec.case_name().filter(|_| !spec.document().has_levels()))
    });
    distinct.map(|(_, spec)| spec)
}

/// A value of `--each` as people read it: a string without its quotes.
pub fn shown(set: &Set) -> &str {
    set.value.trim_matches('"')
}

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
        Ok(Self { sets, levels: levels.map(level_file).transpose()? })
    }

    pub fn lay_over(&self, spec: Spec) -> Result<Spec, Diagnostics> {
        spec.with(self.sets.clone()).with_levels(self.levels.clone())
    }
}

fn level_file(path: &Path) -> Result<Source, Diagnostic> {
    if path == STDIN {
        Source::read("<stdin>", io::stdin(), MAX_LEVEL_BYTES)
    } else {
        Source::open(path, MAX_LEVEL_BYTES)
    }
}

/// A spec whose levels are still to be read.
pub fn read(path: &Path) -> Result<Spec, Diagnostics> {
    if path == STDIN {
        return Document::new(Source::read("<stdin>", io::stdin(), MAX_FILE_BYTES)?).map(Spec::of);
    }
    match Some(path).filter(|path| !path.exists()).and_then(file_meant) {
        Some(help) => {
            Err(Diagnostic::error(Code::Io, format!("there is no file `{}`", path.display())).with_help(help).into())
        }
        None => Document::open(path).map(Spec::of),
    }
}

/// Help for a missing file that only lacks its ending, or that is a built-in puzzle.
fn file_meant(path: &Path) -> Option<String> {
    let built_in = super::new::built_in(path);
    let mut files = std::iter::once(path).chain(built_in.map(Path::new)).map(|stem| stem.with_added_extension("toml"));
    match files.find(|file| file.is_file()) {
        Some(file) => Some(format!("did you mean `{}`?", file.display())),
        None => built_in.map(|name| format!("`solve new {name}` writes the built-in puzzle to `{name}.toml`")),
    }
}

/// Whether this stands for all of a template's cases.
pub fn is_many(spec: &Spec) -> bool {
    spec.case_name().is_none() && spec.document().is_template()
}

/// Refuses a template, for something that takes one puzzle.
pub fn require_one(spec: &Spec, what: &str) -> Result<(), Diagnostic> {
    if !is_many(spec) {
        return Ok(());
    }
    let example = spec.cases().next().unwrap_or("NAME");
    Err(usage(
        format!("{what} takes one puzzle, and this file is a template"),
        format!("pick one: `--case '{example}'`"),
    ))
}

/// Every puzzle of a file, of which there must be one.
pub fn puzzles(spec: &Spec) -> Result<Vec<Spec>, Diagnostics> {
    let help = "add a `[[cases]]` entry, or name it together with the files that extend it";
    let none = || usage("this file is a template, and has no cases to run", help).into();
    Some(spec.puzzles().collect_vec()).filter(|puzzles| !puzzles.is_empty()).ok_or_else(none)
}

/// Each list is read under the values to its left, so `--each size=4..6 --each hole=cells` fits every board.
pub fn runs(specs: Vec<Spec>, each: &[String], limits: &Limits) -> Result<Vec<Run>, Halt> {
    let mut runs: Vec<(Spec, Vec<Set>)> = specs.into_iter().map(|spec| (spec, Vec::new())).collect();
    for text in each {
        let list = Set::parse("--each", text)?;
        if runs[0].1.iter().any(|earlier| earlier.key == list.key) {
            return Err(usage(format!("`--each` names `{}` twice", list.key), "give it one list").into());
        }
        for (spec, row) in std::mem::take(&mut runs) {
            let values = ground::each(&spec.merged()?, &list, limits)?;
            if runs.len() + values.len() > MAX_CASES {
                let message = format!("`--each` makes more than the limit of {MAX_CASES} rows");
                return Err(Diagnostic::error(Code::Limit, message).into());
            }
            runs.extend(values.into_iter().map(|set| (spec.with([set.clone()]), [&row[..], &[set]].concat())));
        }
        if runs.is_empty() {
            return Err(usage(format!("`--each {text}` has no values"), "a range runs upwards, as in `0..14`").into());
        }
    }
    Ok(runs.into_iter().map(|(spec, row)| Run { file: None, spec: Ok(spec), row, search: None }).collect())
}
