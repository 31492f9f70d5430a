//! What is wrong and where, and how that is shown.
//!
//! A [`Diagnostic`] carries the sources that it points into, so it can be printed wherever it ends up.

mod code;
mod excerpt;
mod mistake;
mod source;
mod words;

use std::fmt;
use std::sync::OnceLock;

use serde::Serialize;

pub use code::Code;
use excerpt::Excerpt;
pub(crate) use mistake::{Mistake, Sources, Span};
pub(crate) use source::bytes_of;
pub use source::{LineColumn, Location, MAX_FILE_BYTES, Source};
pub(crate) use words::{clipped, counted, grouped, is_plain_ascii, listed, plain};
pub use words::{closest, safe, suggest};

/// Whether a diagnostic stops the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It does.
    Error,
    /// The spec is valid, but cannot be what its author meant.
    Warning,
}

/// Some characters that a diagnostic points at, and a few words on them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    /// The characters.
    pub location: Location,
    /// The words. May be empty.
    pub text: String,
}

/// An error or a warning. Its message, help and labels are safe on a terminal, and of a bounded length.
///
/// It serializes as the object that the command line's JSON documents.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    code: Code,
    message: String,
    help: Option<String>,
    labels: Vec<Label>,
    excerpt: OnceLock<Box<Excerpt>>,
}

/// A message may quote any amount of any text.
fn sentence(text: &str) -> String {
    safe(&clipped(text, 600)).into_owned()
}

impl Diagnostic {
    /// An error that points at nothing yet.
    pub fn error(code: Code, message: impl AsRef<str>) -> Self {
        let message = sentence(message.as_ref());
        Self { severity: Severity::Error, code, message, help: None, labels: Vec::new(), excerpt: OnceLock::new() }
    }

    /// A warning that points at nothing yet.
    pub fn warning(code: Code, message: impl AsRef<str>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// Adds a label. The first one is the primary label.
    pub fn with_label(mut self, location: Location, text: impl Into<String>) -> Self {
        self.labels.push(Label { location, text: text.into() });
        Self { excerpt: OnceLock::new(), ..self }
    }

    /// Says what to write or do instead.
    pub fn with_help(self, help: impl AsRef<str>) -> Self {
        Self { help: Some(sentence(help.as_ref())), ..self }
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Its stable code.
    pub fn code(&self) -> Code {
        self.code
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to write or do instead.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Its labels, the primary one first.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Where its primary label points.
    pub fn location(&self) -> Option<&Location> {
        self.labels.first().map(|label| &label.location)
    }

    /// If its help is "did you mean `x`?" and it points at one word: that word without its quotes, and `x`.
    pub(crate) fn correction(&self) -> Option<(Location, &str)> {
        let (meant, location) = (words::meant(self.help()?)?, self.location()?);
        let word = location.text().trim_matches(['"', '\'']);
        let start = location.bytes.start + location.text().find(word)?;
        let is_word = !word.is_empty() && !word.contains(char::is_whitespace);
        is_word.then(|| (location.source.at(start..start + word.len()), meant))
    }

    /// As people read it, with or without ANSI colours. Ends with a line break.
    ///
    /// Without the `cli` feature it is in plain sentences, and has no colours.
    pub fn render(&self, color: bool) -> String {
        self.render_within(None, color)
    }

    /// As [`render`](Self::render), fitted to a terminal of so many columns.
    #[cfg(feature = "cli")]
    pub(crate) fn render_within(&self, columns: Option<usize>, color: bool) -> String {
        use miette::{GraphicalReportHandler, GraphicalTheme};
        const NARROWEST: usize = 40;
        const WIDEST_PROSE: usize = 100;

        let columns = columns.map(|columns| columns.max(NARROWEST));
        let mut theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        (theme.characters.error, theme.characters.warning) = ("error:".into(), "warning:".into());
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_width(columns.map_or(WIDEST_PROSE, |columns| columns.min(WIDEST_PROSE)))
            .with_links(false)
            .with_break_words(false)
            .without_syntax_highlighting();
        let fitted = Self { excerpt: Box::new(Excerpt::new(&self.labels, columns)).into(), ..self.clone() };
        let mut text = String::new();
        handler.render_report(&mut text, &fitted).expect("an excerpt holds all of its labels");
        text
    }

    #[cfg(not(feature = "cli"))]
    fn render_within(&self, _columns: Option<usize>, _color: bool) -> String {
        let mut text = String::new();
        let handler = miette::NarratableReportHandler::new();
        handler.render_report(&mut text, self).expect("an excerpt holds all of its labels");
        text
    }

    fn excerpt(&self) -> &Excerpt {
        self.excerpt.get_or_init(|| Box::new(Excerpt::new(&self.labels, None)))
    }

    fn identity(&self) -> (Code, &str, Option<&Location>) {
        (self.code, &self.message, self.location())
    }
}

/// Two diagnostics are equal if they say the same of the same place, as two cases of one file often do.
impl PartialEq for Diagnostic {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Diagnostic {}

impl std::hash::Hash for Diagnostic {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.code))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(self.excerpt())
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = miette::LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt().labels.iter().cloned()))
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let (start, end) = self.location().map(|location| (location.start(), location.end())).unzip();
        let mut object = serializer.serialize_struct("Diagnostic", 9)?;
        object.serialize_field("severity", &self.severity)?;
        object.serialize_field("code", self.code.as_str())?;
        object.serialize_field("message", &self.message)?;
        object.serialize_field("help", &self.help)?;
        object.serialize_field("file", &self.location().map(Location::file))?;
        object.serialize_field("line", &start.map(|at| at.line))?;
        object.serialize_field("column", &start.map(|at| at.column))?;
        object.serialize_field("end_line", &end.map(|at| at.line))?;
        object.serialize_field("end_column", &end.map(|at| at.column))?;
        object.end()
    }
}

/// Everything that one run found wrong. It displays as its first message; [`render`](Self::render) shows it all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// The most errors that one run reports.
    pub(crate) const MOST: usize = 50;

    /// Each as [`Diagnostic::render`] gives it, with a blank line between.
    pub fn render(&self, color: bool) -> String {
        self.0.iter().map(|diagnostic| diagnostic.render(color)).collect::<Vec<_>>().join("\n")
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first().map_or(Ok(()), |first| first.fmt(f))
    }
}

impl std::error::Error for Diagnostics {}

/// A report of the first diagnostic, with the others as related to it.
impl miette::Diagnostic for Diagnostics {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        miette::Diagnostic::code(self.first()?)
    }

    fn severity(&self) -> Option<miette::Severity> {
        miette::Diagnostic::severity(self.first()?)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        miette::Diagnostic::help(self.first()?)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        self.first()?.source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = miette::LabeledSpan> + '_>> {
        miette::Diagnostic::labels(self.first()?)
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.iter().skip(1).map(|other| other as _)))
    }
}
