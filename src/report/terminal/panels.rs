//! Titled drawings, laid side by side to the screen's width.

use std::borrow::Cow;

use super::Painter;
use super::ink::{self, Style};
use crate::report::words::plain;

const GUTTER: usize = 3;
/// The width taken for a pipe.
const USUAL_WIDTH: usize = 100;
/// A title may make its panel this wide; past that it is wrapped.
const WIDEST_TITLE: usize = 28;

impl Painter<'_> {
    /// Titled drawings side by side, as many to a row as fit the screen. Those with no lines are left out.
    pub fn beside(&self, panels: &[(&str, Vec<String>)]) -> Vec<String> {
        let screen = self.screen.width.unwrap_or(USUAL_WIDTH).max(1);
        let panels: Vec<_> =
            panels.iter().filter(|(_, lines)| !lines.is_empty()).map(|(title, lines)| (plain(title), lines)).collect();
        let titles = panels.iter().map(|(title, _)| ink::width(title).min(WIDEST_TITLE).min(screen));
        let column =
            panels.iter().flat_map(|(_, lines)| *lines).map(|line| ink::width(line)).chain(titles).fold(1, usize::max);

        let mut text = String::new();
        for row in panels.chunks(((screen + GUTTER) / (column + GUTTER)).max(1)) {
            if !text.is_empty() {
                text.push('\n');
            }
            let titles: Vec<_> = row.iter().map(|(title, _)| self.title(title, column.min(screen))).collect();
            abreast(&mut text, &titles.iter().collect::<Vec<_>>(), column);
            abreast(&mut text, &row.iter().map(|(_, lines)| *lines).collect::<Vec<_>>(), column);
        }
        text.lines().map(str::to_owned).collect()
    }

    fn title(&self, title: &str, columns: usize) -> Vec<String> {
        let styled = |line: Cow<str>| {
            let mut out = String::new();
            self.ink.push(&mut out, &line, || Style::Bold);
            out
        };
        textwrap::wrap(title, textwrap::Options::new(columns).subsequent_indent("  ")).into_iter().map(styled).collect()
    }
}

fn abreast(out: &mut String, blocks: &[&Vec<String>], column: usize) {
    for line in 0..blocks.iter().map(|block| block.len()).max().unwrap_or(0) {
        for block in blocks {
            out.push_str(&ink::padded(block.get(line).map_or("", String::as_str), column + GUTTER));
        }
        ink::end_line(out);
    }
}
