//! The warnings of a file. One case that uses a param or a move clears it for all, so what is cleared is kept too.

use indexmap::IndexMap;

use crate::diagnostic::{Code, Diagnostic, Span};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    /// A param or a piece, which stays itself when a case gives it another value.
    Name(String),
    /// A rule as written.
    Text(Code, Span),
}

/// The warnings of one spec, or of several cases of one file.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    /// `None` for a subject that is cleared.
    pub(super) of_rules: IndexMap<Subject, Option<Diagnostic>>,
    /// What is wrong with one start, whatever the file's other cases are like.
    pub(super) of_starts: IndexMap<Subject, Diagnostic>,
}

impl Warnings {
    /// Takes in another case of the same file: what is used or alive in either gets no warning.
    pub fn merge(&mut self, other: Warnings) {
        self.clear_by(&other);
        for (subject, finding) in other.of_rules {
            self.of_rules.entry(subject).or_insert(finding);
        }
        for (subject, finding) in other.of_starts {
            self.of_starts.entry(subject).or_insert(finding);
        }
    }

    /// Drops the warnings on what another case uses or finds alive.
    pub(crate) fn clear_by(&mut self, other: &Warnings) {
        for (subject, _) in other.of_rules.iter().filter(|(_, finding)| finding.is_none()) {
            self.of_rules.insert(subject.clone(), None);
        }
    }

    /// Whether another case could do away with any of them.
    pub(crate) fn may_be_cleared(&self) -> bool {
        self.of_rules.values().any(Option::is_some)
    }

    /// The warnings, each once.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.of_rules.values().flatten().chain(self.of_starts.values()).cloned().collect()
    }
}
