//! The puzzles that a command line names: one, a template's cases, or the rows of `--each`.

use std::io;
use std::path::Path;

use itertools::Itertools;

use super::args::SpecArgs;
use super::failure::usage;
use crate::diagnostic::{MAX_FILE_BYTES, Source};
use crate::ground::{self, Halt};
use crate::report::json::Variant;
use crate::spec::{Document, MAX_CASES, Set};
use crate::{Code, Diagnostic, Diagnostics, Limits, Spec};

pub const STDIN: &str = "-";

/// One puzzle to put a question to.
#[derive(Clone)]
pub struct Run {
    pub spec: Spec,
    /// Its row of `--each`.
    pub row: Vec<Set>,
}

impl Run {
    pub fn variant(&self) -> Variant {
        let value = |set: &Set| set.value.parse().unwrap_or_else(|_| set.value.as_str().into());
        let set = self.row.iter().map(|set| (set.key.clone(), value(set))).collect();
        Variant { case: self.spec.case_name().map(String::from), set, diagnostics: Vec::new() }
    }

    /// Its case and its row, for a heading.
    pub fn label(&self) -> String {
        let row = self.row.iter().map(|set| format!("{}={}", set.key, shown(set)));
        self.spec.case_name().map(String::from).into_iter().chain(row).join(", ")
    }
}

/// A value of `--each` as people read it: a string without its quotes.
pub fn shown(set: &Set) -> &str {
    set.value.trim_matches('"')
}

impl SpecArgs {
    pub fn path(&self) -> &Path {
        self.file.as_deref().expect("clap requires a file")
    }

    /// The file under its `--case` and `--set`s.
    pub fn open(&self) -> Result<Spec, Diagnostics> {
        let sets: Vec<Set> = self.set.iter().map(|text| Set::parse("--set", text)).try_collect()?;
        if self.ask && self.path() == STDIN {
            return Err(
                usage("the spec and the answers to `--ask` cannot both be standard input", "name a file").into()
            );
        }
        let spec = open(self.path())?.with(sets);
        self.case.as_ref().map_or_else(|| Ok(spec.clone()), |case| spec.case(case))
    }
}

pub fn open(path: &Path) -> Result<Spec, Diagnostics> {
    if path == STDIN {
        return Document::new(Source::read("<stdin>", io::stdin(), MAX_FILE_BYTES)?).map(Spec::of);
    }
    match Some(path).filter(|path| !path.exists()).and_then(file_meant) {
        Some(help) => {
            Err(Diagnostic::error(Code::Io, format!("there is no file `{}`", path.display())).with_help(help).into())
        }
        None => Spec::open(path),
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
    let none = || usage("this file is a template, and has no cases to run", "add a `[[cases]]` entry").into();
    Some(spec.puzzles().collect_vec()).filter(|puzzles| !puzzles.is_empty()).ok_or_else(none)
}

/// Each list is read under the values to its left, so `--each size=4..6 --each hole=cells` fits every board.
pub fn runs(spec: &Spec, each: &[String], limits: &Limits) -> Result<Vec<Run>, Halt> {
    let specs = if is_many(spec) { puzzles(spec)? } else { vec![spec.clone()] };
    let mut runs: Vec<Run> = specs.into_iter().map(|spec| Run { spec, row: Vec::new() }).collect();
    for text in each {
        let list = Set::parse("--each", text)?;
        if runs[0].row.iter().any(|earlier| earlier.key == list.key) {
            return Err(usage(format!("`--each` names `{}` twice", list.key), "give it one list").into());
        }
        for run in std::mem::take(&mut runs) {
            let values = values(&run.spec, &list, limits)?;
            if runs.len() + values.len() > MAX_CASES {
                let message = format!("`--each` makes more than the limit of {MAX_CASES} rows");
                return Err(Diagnostic::error(Code::Limit, message).into());
            }
            let row = |set: Set| Run { spec: run.spec.with([set.clone()]), row: [&run.row[..], &[set]].concat() };
            runs.extend(values.into_iter().map(row));
        }
        if runs.is_empty() {
            return Err(usage(format!("`--each {text}` has no values"), "a range runs upwards, as in `0..14`").into());
        }
    }
    Ok(runs)
}

/// A list may be written without its brackets, as in an answer to `--ask`.
fn values(spec: &Spec, list: &Set, limits: &Limits) -> Result<Vec<Set>, Halt> {
    let spec = spec.merged()?;
    let bracketed = Set { value: format!("[{}]", list.value), ..list.clone() };
    let is_bare = !list.value.contains("..") && !list.value.contains('[');
    ground::each(&spec, list, limits)
        .or_else(|errors| is_bare.then(|| ground::each(&spec, &bracketed, limits).ok()).flatten().ok_or(errors))
}
