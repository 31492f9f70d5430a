//! Diagnostics as the front end makes them, before they know their files.
//!
//! Every name and expression carries a span, so a span is only two numbers: each source of a spec has its own
//! range of offsets, and [`Sources`] turns an offset back into a file.

use std::ops::Range;

use super::{Code, Diagnostic, Diagnostics, Location, Source, grouped};

/// Some bytes of one of a spec's sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// The least span that covers both.
    pub(crate) fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Some of its bytes, counted from its start.
    pub(crate) fn part(self, bytes: Range<usize>) -> Self {
        Self { start: self.start + bytes.start as u32, end: self.start + bytes.end as u32 }
    }
}

/// The sources of one spec, each with its span.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<(Span, Source)>);

impl Sources {
    pub(crate) fn add(&mut self, source: Source) -> Span {
        let start = self.0.last().map_or(0, |(span, _)| span.end + 1);
        let span = Span { start, end: start + source.text().len() as u32 };
        self.0.push((span, source));
        span
    }

    fn find(&self, span: Span) -> (&Source, Range<usize>) {
        let (whole, source) = &self.0[self.0.partition_point(|(whole, _)| whole.start <= span.start) - 1];
        (source, (span.start - whole.start) as usize..(span.end - whole.start) as usize)
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        let (source, bytes) = self.find(span);
        source.text().get(bytes).unwrap_or_default()
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        let (source, bytes) = self.find(span);
        source.at(bytes)
    }

    pub(crate) fn error(&self, mistake: Mistake) -> Diagnostic {
        self.attach(Diagnostic::error(mistake.code, &mistake.message), mistake)
    }

    /// As many of these as one run reports.
    pub(crate) fn errors(&self, mistakes: Vec<Mistake>) -> Diagnostics {
        Diagnostics(mistakes.into_iter().take(Diagnostics::MOST).map(|mistake| self.error(mistake)).collect())
    }

    pub(crate) fn warning(&self, mistake: Mistake) -> Diagnostic {
        self.attach(Diagnostic::warning(mistake.code, &mistake.message), mistake)
    }

    fn attach(&self, mut diagnostic: Diagnostic, mistake: Mistake) -> Diagnostic {
        for (span, text) in mistake.labels {
            diagnostic = diagnostic.with_label(self.locate(span), text);
        }
        match mistake.help {
            Some(help) => diagnostic.with_help(help),
            None => diagnostic,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mistake {
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// Never empty. The first is the primary label.
    pub(crate) labels: Vec<(Span, String)>,
}

impl Mistake {
    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), help: None, labels: vec![(span, String::new())] }
    }

    /// The error for passing a limit. `what` is such as "this file has more cases".
    pub(crate) fn past(span: Span, what: &str, limit: impl ToString) -> Self {
        let digits = limit.to_string();
        let limit =
            digits.strip_suffix("000000").map_or_else(|| grouped(&digits), |millions| format!("{millions} million"));
        Self::new(Code::Limit, span, format!("{what} than the limit of {limit}"))
    }

    pub(crate) fn span(&self) -> Span {
        self.labels[0].0
    }

    /// Puts words on the primary label.
    pub(crate) fn label(mut self, text: impl Into<String>) -> Self {
        self.labels[0].1 = text.into();
        self
    }

    /// Points at a second place.
    pub(crate) fn also(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn maybe_help(self, help: Option<impl Into<String>>) -> Self {
        Self { help: help.map(Into::into).or(self.help), ..self }
    }
}
