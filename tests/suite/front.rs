//! Reads specs as the tests of the language need them, and plays them on the plain interpreter.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;
use puzzlespec::diagnostic::{Code, Diagnostic, Diagnostics, Source};
use puzzlespec::ground::{Grounded, Warnings, ground};
use puzzlespec::spec::{Document, Set};

pub fn read(text: &str) -> Result<Document, Diagnostics> {
    Document::new(Source::new("spec.toml", text))
}

pub fn with_sets(text: &str, sets: &[&str]) -> Result<Grounded, Diagnostics> {
    let sets: Vec<Set> = sets.iter().map(|set| Set::parse("--set", set)).collect::<Result<_, _>>()?;
    ground(&read(text)?.spec(None, &sets)?)
}

#[track_caller]
pub fn valid(text: &str) -> Grounded {
    with_sets(text, &[]).unwrap_or_else(|errors| panic!("{}", errors.render(false)))
}

/// All that `solve check --no-solve` finds in a file: its errors, or else its warnings.
pub fn findings(document: Result<Document, Diagnostics>) -> Vec<Diagnostic> {
    let document = match document {
        Ok(document) => document,
        Err(errors) => return errors.0,
    };
    let (mut errors, mut warnings) = (Vec::new(), Warnings::default());
    for case in (!document.is_template()).then_some(None).into_iter().chain(document.cases().iter().map(Some)) {
        match document.spec(case, &[]).and_then(|spec| ground(&spec)) {
            Ok(grounded) => warnings.merge(grounded.warnings),
            Err(found) => errors.extend(found.0),
        }
    }
    if errors.is_empty() { warnings.diagnostics() } else { errors.into_iter().unique().collect() }
}

/// The code of each finding, and the text that it points at.
pub fn pointed(text: &str) -> Vec<(Code, String)> {
    let point =
        |found: &Diagnostic| (found.code(), found.location().map_or("", |location| location.text()).to_string());
    findings(read(text)).iter().map(point).collect()
}

#[track_caller]
pub fn fails(text: &str, code: Code, at: &str) {
    assert_eq!(pointed(text), [(code, at.to_string())], "{}", Diagnostics(findings(read(text))).render(false));
}

/// Each step that applies at the start, as `move: position`.
pub fn steps(grounded: &Grounded) -> Vec<String> {
    let model = &grounded.model;
    let step = |instance, values: &[_]| {
        let values: Vec<_> = values.iter().map(|&value| model.value_name(value).replace("empty", ".")).collect();
        format!("{}: {}", model.step_text(instance, &model.start), values.join(" "))
    };
    model.steps(&model.start).map(|found| step(found.instance, found.position.values())).collect()
}

/// The start, as the name and value of each cell.
pub fn start(grounded: &Grounded) -> String {
    let model = &grounded.model;
    let cells = model.cells.iter().zip(model.start.values());
    cells.map(|(cell, &value)| format!("{}={}", cell.name, model.value_name(value))).collect::<Vec<_>>().join(" ")
}

/// How many positions can be reached.
pub fn positions(grounded: &Grounded) -> usize {
    let model = &grounded.model;
    let (mut seen, mut open) = (HashSet::from([model.canonical(&model.start)]), vec![model.start.clone()]);
    while let Some(position) = open.pop() {
        open.extend(model.steps(&position).map(|step| step.position).filter(|next| seen.insert(model.canonical(next))));
    }
    seen.len()
}

/// The TOML files under a folder, in order.
pub fn files(folder: &str) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "toml")).collect();
    assert!(!files.is_empty(), "{folder} holds specs");
    files
}
