//! Answers as text for people. The drawings come from `terminal`; the words and their order are decided here.

#[cfg(feature = "cli")]
mod depths;
pub mod figures;
#[cfg(feature = "cli")]
mod puzzle;
mod strategies;
pub mod table;
pub mod verdict;

use std::io::{self, Write};

#[cfg(feature = "cli")]
use anstyle::Style;
use itertools::Itertools;

use super::drawing::replay;
use super::proof;
use super::terminal::{Painter, Screen};
use super::words::{plain, position_line, push_chain};
use crate::diagnostic::safe;
use crate::model::{Model, Position, Solution};
use crate::notation::NO_MOVES;
use crate::plan::{Answer, Count, Exploration, Stats, TraceStep, Verdict};
use verdict::Wording;

/// Writes the answers about one puzzle.
pub struct Text<'a> {
    model: &'a Model,
    screen: Screen,
    painter: Painter<'a>,
}

#[cfg(feature = "cli")]
impl<'a> Text<'a> {
    pub fn new(model: &'a Model, screen: Screen) -> Self {
        Self { model, screen, painter: Painter::new(model, screen) }
    }

    /// The puzzle's name and the variant's, if it has either.
    pub fn title(&self, out: &mut dyn Write, variant: &str) -> io::Result<()> {
        let title =
            [self.model.name.as_deref().unwrap_or(""), variant].iter().filter(|part| !part.is_empty()).join(": ");
        let bold = self.bold();
        if title.is_empty() { Ok(()) } else { writeln!(out, "{bold}{}{bold:#}\n", plain(&title)) }
    }

    pub fn verdict(&self, out: &mut dyn Write, answer: &Answer<Verdict>) -> io::Result<()> {
        if let Some(solution) = verdict::solution(&answer.result) {
            self.painter.solution(out, solution)?;
            writeln!(out)?;
        }
        if let Some(labels) = proof::labels(self.model, &answer.result) {
            writeln!(out, "{}\n", self.painter.labelled(&labels).join("\n"))?;
        }
        self.conclude(out, &verdict::verdict(self.model, &answer.result), &answer.stats)
    }

    /// One of many solutions, on one line. Off a terminal it is in the form that `verify` reads back.
    pub fn listed(&self, out: &mut dyn Write, number: u64, solution: &Solution) -> io::Result<()> {
        let mut line = format!("#{number}  {}", if solution.moves() == 0 { NO_MOVES } else { "" });
        replay(self.model, solution, |number, before, chain| {
            line += if number == 1 { "" } else { "; " };
            push_chain(&mut line, self.model, before, chain, self.screen.width.is_none());
            Ok(())
        })?;
        writeln!(out, "{line}")
    }

    pub fn trace_step(&self, out: &mut dyn Write, number: usize, step: &TraceStep) -> io::Result<()> {
        let list = |list: &[Position]| list.iter().map(|position| position_line(self.model, position)).join("  ");
        let bold = self.bold();
        writeln!(out, "{bold}Step {number}{bold:#}: take {}", position_line(self.model, &step.taken))?;
        writeln!(out, "  open:   [{}]\n  closed: [{}]", list(&step.open), list(&step.closed))
    }

    pub fn count(&self, out: &mut dyn Write, answer: &Answer<Count>) -> io::Result<()> {
        let counted = |count| verdict::count(count, self.model.ordered);
        self.conclude(out, &answer.result.as_ref().map_or_else(verdict::stopped, counted), &answer.stats)
    }

    /// `case` starts from the hardest position, and pastes into the spec.
    pub fn exploration(&self, out: &mut dyn Write, answer: &Answer<Exploration>, case: Option<&str>) -> io::Result<()> {
        if let Ok(space) = &answer.result {
            depths::write(out, &space.by_depth, self.screen)?;
            writeln!(out)?;
            let hardest = space.hardest.as_ref().map(|(position, _)| self.painter.position(position, None));
            let farthest = self.painter.position(&space.farthest, None);
            self.panels(
                out,
                &[("A farthest position", farthest), ("A hardest position", hardest.unwrap_or_default())],
            )?;
        }
        if let Some(case) = case {
            writeln!(
                out,
                "To start from the hardest position, add this to the spec:\n\n{}",
                case.lines().map(safe).join("\n")
            )?;
            writeln!(out)?;
        }
        if let Err(stop) = &answer.result
            && !stop.by_depth.is_empty()
        {
            depths::write(out, &stop.by_depth, self.screen)?;
            writeln!(out)?;
        }
        self.conclude(out, &answer.result.as_ref().map_or_else(verdict::stopped, verdict::exploration), &answer.stats)
    }

    /// The lines that end every answer: the verdict, then the work.
    pub fn conclude(&self, out: &mut dyn Write, wording: &Wording, stats: &Stats) -> io::Result<()> {
        let bold = self.bold();
        writeln!(out, "{bold}{}.{bold:#}", wording.headline)?;
        wording.paragraphs.iter().try_for_each(|paragraph| writeln!(out, "{paragraph}"))?;
        writeln!(out, "{}", verdict::work(stats))
    }

    fn panels(&self, out: &mut dyn Write, panels: &[(&str, Vec<String>)]) -> io::Result<()> {
        self.painter.beside(panels).iter().try_for_each(|line| writeln!(out, "{line}"))?;
        writeln!(out)
    }

    fn bold(&self) -> Style {
        if self.screen.color { Style::new().bold() } else { Style::new() }
    }
}
