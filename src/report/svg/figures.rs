//! What each subject shows: captioned figures, and the rules to print under them. The SVG and the page both set these.

use maud::{Markup, html};

use super::chart;
use super::motion::Motion;
use super::shapes::text;
use super::stage::{Planes, Stage};
use crate::diagnostic::grouped;
use crate::model::{Model, Position, Solution};
use crate::report::drawing::geometry::{Point, point};
use crate::report::drawing::{end, goal_view, left_out, replay, view};
use crate::report::picture::{Picture, Subject};
use crate::report::words::chain_text;

/// A strip shows up to this many moves whole, or fewer if they would draw more cells than `MOST_CELLS`.
const MOST_MOVES: usize = 130;
const MOST_CELLS: usize = 200_000;
/// The moves kept of a longer one.
const KEPT: usize = 34;

pub struct Figure {
    /// The move's number, in a strip.
    pub number: Option<usize>,
    pub caption: String,
    pub size: Point,
    pub body: Markup,
}

/// A rule as the spec wrote it.
pub struct Note<'a> {
    pub name: String,
    pub code: &'a str,
}

pub fn figures(picture: &Picture, stage: &Stage) -> Vec<Figure> {
    let figure = |caption: &str, body| Figure { number: None, caption: caption.to_owned(), size: stage.size, body };
    let still = |caption: &str, position: &Position| figure(caption, stage.still(&view(position), &Planes::default()));
    let start_and_goal = || {
        let goal = goal_view(picture.model).map(|values| figure("Goal", stage.still(&values, &Planes::default())));
        [still("Start", &picture.model.start)].into_iter().chain(goal)
    };
    match picture.subject {
        Subject::Puzzle | Subject::Unsolved => start_and_goal().collect(),
        Subject::Proof(labels) => {
            let any = labels.iter().any(|label| !label.is_empty());
            start_and_goal().chain(any.then(|| figure("Proof", stage.labelled(labels)))).collect()
        }
        Subject::Solution(solution) => {
            [still("Start", solution.start())].into_iter().chain(strip(picture.model, stage, solution)).collect()
        }
        Subject::Exploration(found) => {
            let chart = Figure { size: chart::SIZE, ..figure("Positions by depth", chart::by_depth(&found.by_depth)) };
            let hardest = found.hardest.iter().map(|(position, _)| still("Farthest from a goal", position));
            [chart, still("Farthest from the start", &found.farthest)].into_iter().chain(hardest).collect()
        }
    }
}

fn strip(model: &Model, stage: &Stage, solution: &Solution) -> Vec<Figure> {
    let most = (MOST_CELLS / model.cells.len().max(1)).min(MOST_MOVES);
    let left_out = left_out(solution.moves(), most, KEPT.min(most - 1));
    let mut figures = Vec::new();
    let drawn = replay(model, solution, |number, before, chain| {
        if !left_out.contains(&number) {
            let body = stage.still(&view(end(chain)), &stage.marks(&Motion::of(model, before, chain)));
            figures.push(Figure {
                number: Some(number),
                caption: chain_text(model, before, chain),
                size: stage.size,
                body,
            });
        } else if number == left_out.start {
            let line =
                |down: f64, size, class, words: &str| text(stage.size * 0.5 + point(0.0, down), size, class, words);
            let body = html! {
                (line(-22.0, 28.0, "middle muted", "…"))
                (line(6.0, 15.0, "middle bold", &grouped(left_out.len() as u64)))
                (line(24.0, 12.0, "middle muted", "more moves"))
            };
            figures.push(Figure { number: None, caption: String::new(), size: stage.size, body });
        }
        Ok(())
    });
    drawn.expect("drawing into memory cannot fail");
    figures
}

/// All of the rules, when the puzzle is the subject.
pub fn notes<'a>(picture: &Picture<'a>) -> Vec<Note<'a>> {
    let (model, Subject::Puzzle) = (picture.model, picture.subject) else { return Vec::new() };
    let when = model.goal.as_ref().and_then(|goal| goal.when_text.as_deref());
    // The heading has a condition of one line.
    let goal = when.filter(|code| code.contains('\n')).map(|code| Note { name: "Goal".to_owned(), code });
    let moves = model.moves.iter().map(|rule| Note { name: format!("Move: {}", rule.name), code: &rule.text });
    let forbids = model.forbids.iter().map(|it| Note { name: format!("Forbidden: {}", it.name), code: &it.text });
    let rules = model.rules.iter().map(|rule| Note { name: format!("Rule: {}", rule.name), code: &rule.text });
    goal.into_iter().chain(moves).chain(rules).chain(forbids).collect()
}
