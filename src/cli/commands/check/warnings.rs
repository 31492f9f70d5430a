//! Gives each of a file's warnings to the first of its cases that has it, unless another case clears it.
//!
//! So a case with a warning cannot be reported until that is cleared or the file is done, and nor can those after it.

use std::collections::VecDeque;

use indexmap::IndexSet;

use super::report::Checked;
use crate::cli::failure::compiling_stopped;
use crate::cli::status::Status;
use crate::ground::Warnings;
use crate::{Diagnostic, Limits, Spec};

/// One file's cases so far.
#[derive(Default)]
pub struct Review<'a> {
    /// Those that are not reported yet, each with its own warnings.
    waiting: VecDeque<(Checked<'a>, Vec<Diagnostic>)>,
    merged: Warnings,
    cases: usize,
    /// What looks unused may be used by a case that did not compile, so then there are no warnings.
    in_doubt: bool,
}

impl<'a> Review<'a> {
    pub fn add(&mut self, case: Checked<'a>, warnings: Option<Warnings>) {
        self.cases += 1;
        self.in_doubt |= warnings.is_none();
        let warnings = warnings.unwrap_or_default();
        self.waiting.push_back((case, warnings.diagnostics()));
        self.merged.merge(warnings);
    }

    /// The first cases that no warning can fall to any more.
    pub fn settled(&mut self) -> Vec<Checked<'a>> {
        let standing: IndexSet<Diagnostic> = self.standing().into_iter().collect();
        let settled = self.waiting.iter().take_while(|(_, own)| !own.iter().any(|it| standing.contains(it))).count();
        self.waiting.drain(..settled).map(|(case, _)| case).collect()
    }

    /// The cases that are left of a file that will not be finished, and so not updated.
    pub fn abandon(mut self) -> Vec<Checked<'a>> {
        self.waiting.iter_mut().for_each(|(case, _)| case.tested.amendments.clear());
        self.waiting.into_iter().map(|(case, _)| case).collect()
    }

    /// The cases that are left, with their warnings. `spec` is any puzzle of the file.
    pub fn finish(mut self, spec: Option<&Spec>, deny: bool, limits: &Limits) -> Vec<Checked<'a>> {
        let mut standing = self.standing();
        // Other shards have the rest of the file's cases.
        if let Some(spec) = spec.filter(|spec| !standing.is_empty() && self.cases < spec.puzzles().count()) {
            standing = spec.confirm(self.merged, limits).map(|confirmed| confirmed.0).unwrap_or_else(|limit| {
                self.waiting[0].0.tested.note(Status::Stopped, compiling_stopped(limit));
                Vec::new()
            });
        }
        let mut unplaced: IndexSet<Diagnostic> = standing.into_iter().collect();
        for (case, own) in &mut self.waiting {
            for warning in own.drain(..).filter(|warning| unplaced.swap_remove(warning)) {
                case.tested.note(if deny { Status::Invalid } else { Status::Success }, warning);
            }
        }
        self.waiting.into_iter().map(|(case, _)| case).collect()
    }

    fn standing(&self) -> Vec<Diagnostic> {
        if self.in_doubt { Vec::new() } else { self.merged.diagnostics() }
    }
}
