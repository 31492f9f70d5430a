//! What an SVG file or an HTML page shows. The caller words the verdict; the pictures only set it.

use itertools::Itertools;

use super::words::{glyph, objective, plain};
use crate::diagnostic::{clipped, listed};
use crate::model::{Board, CellId, CellKind, Goal, Model, Shape, Solution, Value};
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
    let (on_board, off_board): (Vec<_>, Vec<_>) =
        goal.placed.iter().copied().partition(|(cell, _)| model.cells[cell.index()].kind == CellKind::Board);
    let mut parts = model.board.as_ref().map_or(Vec::new(), |board| board_words(model, board, &on_board));
    for (cell, value) in off_board {
        parts.push(format!("{} = {}", model.cells[cell.index()].name, model.value_name(value)));
    }
    parts.extend(goal.when_text.as_deref().filter(|when| *when != "true").map(one_line));
    parts.join("; ")
}

/// What a goal places on the board: cell by cell if that is short, and otherwise as a map.
fn board_words(model: &Model, board: &Board, placed: &[(CellId, Value)]) -> Vec<String> {
    if placed.len() <= MOST_LISTED {
        return cells_by_value(model, placed);
    }
    let pieces = placed.iter().copied().filter(|&(_, value)| value != model.empty()).collect_vec();
    if placed.len() < board.spots.len() || pieces.len() > MOST_LISTED.min(placed.len() / 2) {
        return vec![map_line(model, board, placed)];
    }
    let mut parts = cells_by_value(model, &pieces);
    parts.push(if parts.is_empty() { "every cell empty" } else { "every other cell empty" }.into());
    parts
}

/// `peg on 3 and 5`, for each value.
fn cells_by_value(model: &Model, placed: &[(CellId, Value)]) -> Vec<String> {
    let cells_of = |value: Value| {
        let cells = placed.iter().filter(|(_, held)| *held == value).map(|(cell, _)| &model.cells[cell.index()].name);
        let value = if value == model.empty() { "empty".into() } else { model.value_name(value) };
        format!("{value} on {}", listed(cells, "and"))
    };
    placed.iter().map(|(_, value)| *value).unique().map(cells_of).collect()
}

/// The goal's map, with `/` between its rows. A graph has no rows, so its boxes are parted instead.
fn map_line(model: &Model, board: &Board, placed: &[(CellId, Value)]) -> String {
    let mut glyphs = vec!["?".into(); board.spots.len()];
    for &(cell, value) in placed {
        glyphs[cell.index()] = glyph(model, value);
    }
    let is_spaced = model.family.is_some() || glyphs.iter().any(|glyph| glyph.chars().count() > 1);
    let mut line = String::new();
    for (cell, glyph) in board.cells().zip(&glyphs) {
        line += match cell.index() {
            0 => "",
            at if board.spots[at].0 != board.spots[at - 1].0 => " / ",
            _ if board.shape == Shape::Graph && model.scenery.boxes.iter().any(|it| it.cells[0] == cell) => " / ",
            _ if is_spaced => " ",
            _ => "",
        };
        line += glyph;
    }
    line
}
