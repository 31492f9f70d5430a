//! One puzzle's turn at the output.

use std::io::{self, Write};

use super::heading::heading;
use crate::cli::args::Format;
use crate::cli::input::variants::Run;
use crate::cli::output::Output;
use crate::cli::output::progress::Meter;
use crate::cli::work::allowance::Allowance;
use crate::cli::work::interrupt;
use crate::diagnostic::plain;
use crate::notation::Notation;
use crate::plan::Graph;
use crate::report::json::{Json, Variant};
use crate::report::picture::{Heading, Picture, Subject};
use crate::report::text::Text;
use crate::report::text::verdict::Wording;
use crate::report::{dot, html, svg};
use crate::{Limits, Puzzle, Solution, Spec};

pub struct Turn<'a> {
    pub puzzle: &'a Puzzle,
    pub format: Format,
    pub output: &'a mut Output,
    /// Whether the memory limit ended its search.
    pub starved: bool,
    run: &'a Run,
    meter: &'a Meter,
    allowance: Allowance<'a>,
    variant: &'a Variant,
    notation: Option<Notation<'a>>,
}

impl<'a> Turn<'a> {
    pub fn new(
        run: &'a Run,
        puzzle: &'a Puzzle,
        variant: &'a Variant,
        format: Format,
        output: &'a mut Output,
        meter: &'a Meter,
        allowance: Allowance<'a>,
    ) -> Self {
        Self { puzzle, format, output, starved: false, run, meter, allowance, variant, notation: None }
    }

    pub fn title(&mut self, one_of_many: bool) -> io::Result<()> {
        let label = self.run.label();
        match self.format {
            Format::Text => self.text().title(self.out(), &label),
            Format::Moves if one_of_many && !label.is_empty() => writeln!(self.out(), "# {}", plain(&label)),
            _ => Ok(()),
        }
    }

    /// A solution on one line, as briefly as `verify` can read it back.
    pub fn moves(&mut self, solution: &Solution) -> io::Result<()> {
        let model = self.puzzle.model();
        let line = self.notation.get_or_insert_with(|| Notation::new(model)).brief(solution);
        writeln!(self.out(), "{line}")
    }

    /// Runs a search, with its progress shown, and with Ctrl-C ending it and not the process.
    pub fn search<T>(&mut self, search: impl FnOnce(&mut Self, &Limits) -> T) -> T {
        let _interrupt = interrupt::defer();
        let found = search(self, &self.allowance.left());
        self.meter.clear();
        found
    }

    /// Writes part of an answer while the search is still running.
    pub fn stream(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        self.meter.aside(|| write(self).and_then(|()| self.output.flush_soon()))
    }

    pub fn spec(&self) -> &'a Spec {
        self.run.spec.as_ref().expect("it has been compiled")
    }

    pub fn text(&self) -> Text<'a> {
        Text::new(self.puzzle.model(), self.output.screen)
    }

    pub fn json(&self) -> Json<'a> {
        Json::new(self.puzzle.model(), self.variant)
    }

    pub fn out(&mut self) -> &mut (impl Write + use<>) {
        &mut self.output.writer
    }

    pub fn picture(&mut self, subject: Subject, wording: &Wording) -> io::Result<()> {
        let Wording { headline, paragraphs } = wording;
        let picture = Picture { model: self.puzzle.model(), heading: &self.heading(), subject, headline, paragraphs };
        if self.format == Format::Html { html::write(self.out(), &picture) } else { svg::write(self.out(), &picture) }
    }

    pub fn graph(&mut self, graph: &Graph) -> io::Result<()> {
        let heading = self.heading();
        dot::write(&mut self.output.writer, self.puzzle.model(), &heading, graph)
    }

    fn heading(&self) -> Heading {
        heading(self.spec(), self.puzzle)
    }
}
