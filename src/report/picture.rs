//! What an SVG file or an HTML page shows. The caller words the verdict; the pictures only set it.

use itertools::Itertools;

use super::words::{glyph, objective, plain};
use crate::diagnostic::{clipped, listed};
use crate::model::{CellId, CellKind, Goal, Model, Solution, Value};
use crate::plan::Exploration;

/// A goal that places more cells than this is given as a map, not cell by cell.
const MOST_LISTED: usize = 8;
/// The most characters of one setting's value, and of a whole line.
const LONGEST_VALUE: usize = 60;
const LONGEST_LINE: usize = 400;

/// One picture or page.
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub model: &'a Model,
    pub heading: &'a Heading,
    pub subject: Subject<'a>,
    /// The verdict in a few words, such as "Solved in 6 moves, the best". May be empty.
    pub headline: &'a str,
    /// What follows the drawing: a reason, a proof, further figures.
    pub paragraphs: &'a [String],
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// The board with its cells labelled, the start, the goal and the rules.
    Puzzle,
    /// A solution, step by step.
    Solution(&'a Solution),
    /// The start and the goal, when there is no solution or the search stopped.
    Unsolved,
    /// The start and the goal beside a proof's short label for each of the model's cells. An empty label is none.
    Proof(&'a [String]),
    /// A chart of positions by depth, and a farthest position.
    Exploration(&'a Exploration),
}

/// Which puzzle a picture shows. It is seen without its command line, so it must say which variant that was.
pub struct Heading {
    /// The puzzle's name and the case's. Empty if it has neither.
    pub title: String,
    pub about: Option<String>,
    /// A line each for the goal, the objective, and the params and other settings, where there are any.
    pub terms: Vec<String>,
}

impl Heading {
    pub fn new(model: &Model, case: Option<&str>, settings: &[(String, String)]) -> Self {
        let goal = model.goal.as_ref().map(|goal| goal_words(model, goal)).filter(|words| !words.is_empty());
        let setting = |(key, value): &(String, String)| format!("{key} = {}", clipped(&one_line(value), LONGEST_VALUE));
        let settings = (!settings.is_empty()).then(|| format!("With {}", settings.iter().map(setting).join(", ")));
        let terms = goal.map(|goal| format!("Goal: {goal}")).into_iter().chain(objective(model)).chain(settings);
        Self {
            title: model.name.as_deref().into_iter().chain(case).join(": "),
            about: model.about.clone(),
            terms: terms.map(|line| clipped(&line, LONGEST_LINE).into()).collect(),
        }
    }

    /// What a viewer's tab or title bar calls it.
    pub(super) fn name(&self) -> &str {
        if self.title.is_empty() { "Puzzle" } else { &self.title }
    }
}

fn one_line(text: &str) -> String {
    plain(&text.split_whitespace().join(" ")).into()
}

/// `peg on 3 and 5; large = 4; count(peg) == 2`.
fn goal_words(model: &Model, goal: &Goal) -> String {
    let name = |cell: CellId| &model.cells[cell.index()].name;
    let (on_board, off_board): (Vec<_>, Vec<_>) =
        goal.placed.iter().copied().partition(|(cell, _)| model.cells[cell.index()].kind == CellKind::Board);
    let mut parts = Vec::new();
    if on_board.len() > MOST_LISTED {
        parts.push(map_line(model, &on_board));
    } else {
        for value in on_board.iter().map(|(_, value)| *value).unique() {
            let cells = on_board.iter().filter(|(_, held)| *held == value).map(|(cell, _)| name(*cell));
            let value = if value == model.empty() { "empty".into() } else { model.value_name(value) };
            parts.push(format!("{value} on {}", listed(cells, "and")));
        }
    }
    parts.extend(off_board.iter().map(|&(cell, value)| format!("{} = {}", name(cell), model.value_name(value))));
    parts.extend(goal.when_text.as_deref().filter(|when| *when != "true").map(one_line));
    parts.join("; ")
}

/// The rows of the goal's map, with `/` between them.
fn map_line(model: &Model, placed: &[(CellId, Value)]) -> String {
    let board = model.board.as_ref().expect("the goal places its cells");
    let mut glyphs = vec!["?".into(); board.spots.len()];
    placed.iter().for_each(|&(cell, value)| glyphs[cell.index()] = glyph(model, value));
    let rows = board.spots.iter().zip(glyphs).chunk_by(|((row, _), _)| *row);
    rows.into_iter().map(|(_, row)| row.map(|(_, glyph)| glyph).join(" ")).join(" / ")
}
