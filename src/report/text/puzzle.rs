//! A puzzle explained: what `show` prints, and what `--ask` prints before its questions.

use std::io::{self, Write};

use super::Text;
use super::figures::table;
use super::table::Section;
use crate::diagnostic::counted;
use crate::model::Metric;
use crate::report::words::{objective, plain};

impl Text<'_> {
    /// The rules in prose, the board with its cells labelled, the start and the goal.
    pub fn introduction(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(about) = &self.model.about {
            about.trim().lines().try_for_each(|line| writeln!(out, "{}", plain(line)))?;
            writeln!(out)?;
        }
        let start = self.painter.position(&self.model.start, None);
        let placed = self.painter.goal();
        let also = if placed.is_empty() { "Goal" } else { "The goal also needs" };
        self.panels(out, &[("Cells", self.painter.cell_names()), ("Start", start), ("Goal", placed)])?;
        let when = self.model.goal.as_ref().and_then(|goal| goal.when_text.as_ref());
        let when = when.map(|when| format!("{also}: {}", plain(when.trim())));
        let terms: Vec<String> = self.painter.key().into_iter().chain(when).chain(objective(self.model)).collect();
        if terms.is_empty() { Ok(()) } else { writeln!(out, "{}\n", terms.join("\n")) }
    }

    /// The introduction, the moves and forbids as written, and any sections on the tables.
    pub fn puzzle(&self, out: &mut dyn Write, sections: &[Section]) -> io::Result<()> {
        let model = self.model;
        self.introduction(out)?;
        let mut instances = vec![0; model.moves.len()];
        for instance in model.instances.iter() {
            instances[instance.entry.index()] += 1;
        }

        let bold = self.bold();
        let counting = match model.metric {
            Metric::Piece => " (steps in a row by one piece count as one)",
            Metric::Step if !model.ordered => " (their order does not matter)",
            Metric::Step => "",
        };
        writeln!(out, "{bold}Moves{bold:#}{counting}")?;
        for (rule, instances) in model.moves.iter().zip(instances) {
            definition(out, &format!("{} ({})", rule.name, counted(instances, "instance")), &rule.text)?;
        }
        if !model.rules.is_empty() {
            writeln!(out, "\n{bold}Rules{bold:#} (what the moves call)")?;
            model.rules.iter().try_for_each(|rule| definition(out, &rule.name, &rule.text))?;
        }
        if !model.forbids.is_empty() {
            writeln!(out, "\n{bold}Forbidden{bold:#}")?;
            model.forbids.iter().try_for_each(|forbid| definition(out, &forbid.name, &forbid.text))?;
        }
        if let Some(source) = &model.source {
            writeln!(out, "\nSource: {}", plain(source.trim()))?;
        }
        for section in sections {
            writeln!(out, "\n{bold}{}{bold:#}", plain(&section.title))?;
            table(out, "  ", &section.lines)?;
        }
        Ok(())
    }
}

fn definition(out: &mut dyn Write, name: &str, text: &str) -> io::Result<()> {
    writeln!(out, "  {}", plain(name))?;
    text.trim().lines().try_for_each(|line| writeln!(out, "      {}", plain(line.trim_end())))
}
