//! The puzzles that a command line names: one, a template's cases, or the rows of `--each`.

use std::sync::Arc;

use itertools::Itertools;

use crate::cli::failure::usage;
use crate::ground::{self, Halt};
use crate::report::json::Variant;
use crate::spec::{MAX_CASES, Set};
use crate::{Code, Diagnostic, Diagnostics, Limits, Search, Spec};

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
    pub fn of(spec: Result<Spec, Halt>) -> Self {
        Self { file: None, spec, row: Vec::new(), search: None }
    }

    pub fn spec(&self) -> Result<&Spec, Halt> {
        self.spec.as_ref().map_err(Clone::clone)
    }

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
    let puzzles = spec.puzzles().collect_vec();
    if puzzles.is_empty() {
        let help = "add a `[[cases]]` entry, or name it together with the files that extend it";
        return Err(usage("this file is a template, and has no cases to run", help).into());
    }
    Ok(puzzles)
}

/// A run for each spec and each row of `--each`.
///
/// Each list is read under the values to its left, so `--each size=4..6 --each hole=cells` fits every board.
pub fn runs(specs: Vec<Spec>, each: &[String], limits: &Limits) -> Result<Vec<Run>, Halt> {
    let mut runs = specs.into_iter().map(|spec| Run::of(Ok(spec))).collect_vec();
    for text in each {
        let list = Set::parse("--each", text)?;
        if runs[0].row.iter().any(|earlier| earlier.key == list.key) {
            return Err(usage(format!("`--each` names `{}` twice", list.key), "give it one list").into());
        }
        for Run { spec, row, .. } in std::mem::take(&mut runs) {
            let spec = spec?;
            let values = ground::each(&spec.merged()?, &list, limits)?;
            if runs.len() + values.len() > MAX_CASES {
                let message = format!("`--each` makes more than the limit of {MAX_CASES} rows");
                return Err(Diagnostic::error(Code::Limit, message).into());
            }
            for set in values {
                let varied = Run::of(Ok(spec.with([set.clone()])));
                runs.push(Run { row: [&row[..], &[set]].concat(), ..varied });
            }
        }
        if runs.is_empty() {
            return Err(usage(format!("`--each {text}` has no values"), "a range runs upwards, as in `0..14`").into());
        }
    }
    Ok(runs)
}
