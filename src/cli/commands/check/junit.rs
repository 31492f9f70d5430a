//! `check`'s report as JUnit XML, which GitLab, Jenkins and most other CI services display.
//!
//! Each file is a suite. The document begins with its totals, so it is written whole at the end.

use std::io::{self, Write};
use std::time::Duration;

use indexmap::IndexMap;
use itertools::Itertools;
use maud::{Markup, html};

use super::report::Checked;
use crate::Diagnostic;
use crate::cli::status::Status;
use crate::report::words::plain;

#[derive(Default)]
pub struct Suites<'a>(IndexMap<&'a str, Suite>);

#[derive(Default)]
struct Suite {
    cases: String,
    totals: Totals,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    time: Duration,
}

impl<'a> Suites<'a> {
    pub fn skip(&mut self, file: &'a str, reason: &str) {
        let totals = Totals { tests: 1, skipped: 1, ..Totals::default() };
        self.push(file, None, totals, html! { skipped message=(plain(reason)) {} });
    }

    pub fn add(&mut self, file: &'a str, Checked { case, tested }: Checked) {
        let (failed, broke) =
            (tested.status == Status::Failed, !matches!(tested.status, Status::Success | Status::Failed));
        let rendered = tested.diagnostics.iter().map(|diagnostic| diagnostic.render(false)).join("\n");
        let first = tested.diagnostics.first();
        let (message, code) = (first.map(Diagnostic::message), first.map(|first| first.code().as_str()));
        let body = html! {
            @if failed { failure message=[message] type=[code] { (rendered) } }
            @else if broke { error message=[message] type=[code] { (rendered) } }
            @else if first.is_some() { system-err { (rendered) } }
        };
        let totals =
            Totals { tests: 1, failures: failed.into(), errors: broke.into(), skipped: 0, time: tested.elapsed };
        self.push(file, case, totals, body);
    }

    fn push(&mut self, file: &'a str, case: Option<&str>, totals: Totals, body: Markup) {
        let suite = self.0.entry(file).or_default();
        let (file, name) = (plain(file), plain(case.unwrap_or(file)));
        suite.cases +=
            &html! { testcase name=(name) classname=(file) file=(file) time=(seconds(totals.time)) { (body) } "\n" }.0;
        suite.totals = suite.totals.plus(totals);
    }

    pub fn write(&self, out: &mut dyn Write, elapsed: Duration) -> io::Result<()> {
        let all = self.0.values().map(|suite| suite.totals).fold(Totals::default(), Totals::plus);
        let document = html! {
            testsuites name="solve check" tests=(all.tests) failures=(all.failures) errors=(all.errors) time=(seconds(elapsed)) {
                "\n"
                @for (file, Suite { cases, totals: Totals { tests, failures, errors, skipped, time } }) in &self.0 {
                    testsuite name=(plain(file)) tests=(tests) failures=(failures) errors=(errors) skipped=(skipped) time=(seconds(*time)) {
                        "\n" (maud::PreEscaped(cases))
                    }
                    "\n"
                }
            }
        };
        writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", document.0)
    }
}

impl Totals {
    fn plus(self, other: Self) -> Self {
        Self {
            tests: self.tests + other.tests,
            failures: self.failures + other.failures,
            errors: self.errors + other.errors,
            skipped: self.skipped + other.skipped,
            time: self.time + other.time,
        }
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
