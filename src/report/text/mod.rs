//! Answers as text for people. The drawings come from `terminal`; the words and their order are decided here.

#[cfg(feature = "cli")]
mod depths;
#[cfg(feature = "cli")]
mod estimate;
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

use super::drawing::{Move, Moves};
use super::proof;
use super::terminal::{Painter, Screen};
use super::words::{Audience, plain, position_line, push_move};
use crate::diagnostic::{counted, safe};
use crate::model::{Model, Position, Solution};
use crate::notation::NO_MOVES;
use crate::plan::{Answer, Costs, Count, EstimateTest, Exploration, Stats, TraceNode, TraceStep, Verdict};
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
        let audience = if self.screen.width.is_some() { Audience::Viewer } else { Audience::Verifier };
        let mut moves = Moves::of(self.model, solution);
        while let Some(Move { number, before, chain, .. }) = moves.next() {
            line += if number == 1 { "" } else { "; " };
            push_move(&mut line, self.model, before, chain, audience);
        }
        writeln!(out, "{line}")
    }

    pub fn trace_step(&self, out: &mut dyn Write, number: usize, step: &TraceStep) -> io::Result<()> {
        let list = |list: &[Position]| list.iter().map(|position| position_line(self.model, position)).join("  ");
        let entry = |position, node: &TraceNode| {
            let mut entry = position_line(self.model, position);
            if let Some(Costs { g, h, f }) = node.costs {
                entry += &format!("  g={g} h={h} f={f}");
                if let Some(parent) = &node.parent {
                    entry += &format!(" from {}", position_line(self.model, parent));
                }
            }
            entry
        };
        if let Some(depth) = step.depth_limit.filter(|_| step.taken_node.parent.is_none()) {
            writeln!(out, "Within {}:", counted(depth, "move"))?;
        }
        let bold = self.bold();
        writeln!(out, "{bold}Step {number}{bold:#}: take {}", entry(&step.taken, &step.taken_node))?;
        // With their costs, positions need a line each.
        let gap = if step.taken_node.costs.is_some() { "\n           " } else { "  " };
        let open = step.open.iter().zip(&step.open_nodes).map(|(position, node)| entry(position, node)).join(gap);
        writeln!(out, "  open:   [{open}]\n  closed: [{}]", list(&step.closed))
    }

    pub fn count(&self, out: &mut dyn Write, answer: &Answer<Count>) -> io::Result<()> {
        let counted = |count| verdict::count(count, self.model.ordered);
        self.conclude(out, &answer.result.as_ref().map_or_else(verdict::stopped, counted), &answer.stats)
    }

    /// `case` starts from the hardest position, and pastes into the spec.
    pub fn exploration(
        &self,
        out: &mut dyn Write,
        answer: &Answer<Exploration>,
        case: Option<&str>,
        estimate: Option<&EstimateTest>,
    ) -> io::Result<()> {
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
            let case = case.lines().map(safe).join("\n");
            writeln!(out, "To start from the hardest position, add this to the spec:\n\n{case}\n")?;
        }
        if let Err(stop) = &answer.result
            && !stop.by_depth.is_empty()
        {
            depths::write(out, &stop.by_depth, self.screen)?;
            writeln!(out)?;
        }
        if let Some(test) = estimate {
            self.estimate(out, test)?;
        }
        let explored = |space| verdict::exploration(space, estimate);
        self.conclude(out, &answer.result.as_ref().map_or_else(verdict::stopped, explored), &answer.stats)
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
