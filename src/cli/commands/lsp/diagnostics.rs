//! Errors and warnings as they are typed, and their quick fixes.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use indexmap::IndexSet;
use itertools::Itertools;
use lsp_server::{Connection, Notification};
use serde_json::{Value, json};

use super::protocol::{Params, Range};
use super::workspace::Workspace;
use super::{Job, send};
use crate::cli::failure::compiling_stopped;
use crate::ground::{Halt, Warnings};
use crate::{Diagnostic, Diagnostics, Label, Severity, Spec};

const TIME_TO_COMPILE: Duration = Duration::from_secs(10);
/// Where checking every case takes longer than this, what the first ones gave is shown meanwhile.
const FIRST_NEWS: Duration = Duration::from_millis(25);

/// What the editor has been told. One file may have the mistakes of several specs, which extend it or take its levels.
pub struct Published<'c> {
    connection: &'c Connection,
    /// For each open spec: its diagnostics, each with the file that it stands in.
    by_spec: BTreeMap<String, Vec<(String, Value)>>,
}

impl<'c> Published<'c> {
    pub fn new(connection: &'c Connection) -> Self {
        Self { connection, by_spec: BTreeMap::new() }
    }

    /// Checks every open spec, since any of them may depend on the file that changed.
    pub fn update(&mut self, job: &Job) {
        let closed = self.by_spec.keys().filter(|uri| job.workspace.text(uri).is_none()).cloned().collect_vec();
        for uri in closed {
            self.show(job, &uri, &[]);
            self.by_spec.remove(&uri);
        }
        for uri in job.workspace.uris().take_while(|_| !job.is_cancelled()) {
            let found = match job.workspace.spec(uri) {
                Some(Ok(spec)) => check(&spec, job, &mut |so_far| self.show(job, uri, so_far)),
                Some(Err(errors)) => errors.0,
                None => Vec::new(),
            };
            if !job.is_cancelled() {
                self.show(job, uri, &found);
            }
        }
    }

    fn show(&mut self, job: &Job, spec: &str, diagnostics: &[Diagnostic]) {
        let now = diagnostics.iter().flat_map(|diagnostic| placed(diagnostic, spec, &job.workspace)).collect_vec();
        let before = self.by_spec.insert(spec.into(), now.clone()).unwrap_or_default();
        if before == now && spec != job.params.uri() {
            return;
        }
        let files: BTreeSet<&str> = before.iter().chain(&now).map(|(uri, _)| uri.as_str()).chain([spec]).collect();
        for uri in files {
            let all = self.by_spec.values().flatten().filter(|(file, _)| file == uri).map(|(_, it)| it).unique();
            let params = json!({ "uri": uri, "diagnostics": all.collect_vec() });
            send(self.connection, Notification::new("textDocument/publishDiagnostics".into(), params));
        }
    }
}

/// The errors of all of a file's puzzles, or else the warnings that all of them bear out.
fn check(spec: &Spec, job: &Job, meanwhile: &mut dyn FnMut(&[Diagnostic])) -> Vec<Diagnostic> {
    let (mut errors, mut warnings, mut began) = (IndexSet::new(), Warnings::default(), Some(Instant::now()));
    for puzzle in spec.puzzles() {
        if job.is_cancelled() || errors.len() >= Diagnostics::MOST {
            break;
        }
        if began.take_if(|began| began.elapsed() > FIRST_NEWS).is_some() {
            meanwhile(&errors.iter().cloned().collect_vec());
        }
        match puzzle.ground(&job.limits(TIME_TO_COMPILE)) {
            Ok(grounded) => warnings.merge(grounded.warnings),
            Err(Halt::Invalid(more)) => errors.extend(more.0),
            Err(Halt::Stopped(limit)) => return errors.into_iter().chain([compiling_stopped(limit)]).collect(),
        }
    }
    if errors.is_empty() { warnings.diagnostics() } else { errors.into_iter().collect() }
}

/// A diagnostic where it points. One in another file is shown in the spec as well, since that file may be closed.
fn placed(diagnostic: &Diagnostic, spec: &str, workspace: &Workspace) -> Vec<(String, Value)> {
    let help = diagnostic.help().map(|help| format!("\n{help}")).unwrap_or_default();
    let shown = |range: Range, prefix: &str, others: &[Label]| {
        let related = |label: &Label| json!({ "location": workspace.link(&label.location), "message": label.text });
        json!({
            "range": range,
            "severity": if diagnostic.severity() == Severity::Error { 1 } else { 2 },
            "code": diagnostic.code().as_str(),
            "source": "solve",
            "message": format!("{prefix}{}{help}", diagnostic.message()),
            "relatedInformation": others.iter().map(related).collect_vec(),
        })
    };
    let Some((first, others)) = diagnostic.labels().split_first() else {
        return vec![(spec.into(), shown(Range::default(), "", &[]))];
    };
    let (uri, mut own) = (workspace.uri_of(&first.location), shown(Range::of(&first.location), "", others));
    if let Some((slip, meant)) = diagnostic.correction() {
        own["data"] = json!({ "range": Range::of(&slip), "newText": meant });
    }
    if uri == spec {
        return vec![(uri, own)];
    }
    let in_spec = others.iter().find(|label| workspace.uri_of(&label.location) == spec);
    let range = in_spec.map_or(Range::default(), |label| Range::of(&label.location));
    let file = std::path::Path::new(first.location.file()).file_name().unwrap_or_default().display();
    let prefix = format!("{file}, line {}: ", first.location.start().line);
    vec![(uri, own), (spec.into(), shown(range, &prefix, &diagnostic.labels()[..1]))]
}

/// The editor sends back the diagnostics under the cursor, each with the edit that it was given as its `data`.
pub fn quick_fixes(_: &Workspace, params: &Params) -> Value {
    let fix = |diagnostic: &Value| {
        let edit = &diagnostic["data"];
        let meant = edit["newText"].as_str().filter(|_| diagnostic["source"] == "solve")?;
        Some(json!({
            "title": format!("Change to `{meant}`"),
            "kind": "quickfix",
            "diagnostics": [diagnostic],
            "isPreferred": true,
            "edit": { "changes": { params.uri(): [edit] } },
        }))
    };
    params.context["diagnostics"].as_array().into_iter().flatten().filter_map(fix).collect()
}
