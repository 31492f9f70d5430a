//! What each subject shows: captioned figures, and the rules to print under them. The SVG and the page both set these.

use itertools::Itertools;
use maud::{Markup, html};

use super::chart;
use super::motion::Motion;
use super::proof::labelled;
use super::shapes::text;
use super::stage::{Planes, Stage};
use crate::diagnostic::grouped;
use crate::model::{Model, Position, Solution, Step};
use crate::report::drawing::geometry::{Point, point};
use crate::report::drawing::{Move, Moves, goal_view, left_out, view};
use crate::report::picture::{Picture, Subject};
use crate::report::words::caption;

/// A strip shows up to this many moves whole, or fewer if they would draw more cells than `MOST_CELLS`.
const MOST_MOVES: usize = 130;
const MOST_CELLS: usize = 200_000;
/// The moves kept of a longer one.
const KEPT: usize = 34;
/// A proof shows an example of this many of the moves at most.
const MOST_EXAMPLES: usize = 3;

pub struct Figure {
    /// The move's number, in a strip.
    pub number: Option<usize>,
    pub caption: String,
    pub size: Point,
    pub body: Markup,
    /// The same drawn for a narrow screen, with its size, if shrinking would not do.
    pub narrow: Option<(Point, Markup)>,
}

/// A rule as the spec wrote it.
pub struct Note<'a> {
    pub name: String,
    pub code: &'a str,
}

impl Figure {
    fn new(caption: &str, size: Point, body: Markup) -> Self {
        Self { number: None, caption: caption.to_owned(), size, body, narrow: None }
    }
}

pub fn figures(picture: &Picture, stage: &Stage) -> Vec<Figure> {
    let model = picture.model;
    let still = |caption: &str, position: &Position| {
        Figure::new(caption, stage.size, stage.still(&view(position), &Planes::default()))
    };
    let start_and_goal = || [still("Start", &model.start)].into_iter().chain(goal_figure(model, stage));
    match picture.subject {
        Subject::Puzzle | Subject::Unsolved => start_and_goal().collect(),
        Subject::Proof(labels) => {
            let proof = Figure::new("Proof: the start, marked", stage.size, labelled(model, stage, labels));
            start_and_goal().chain(examples(model, stage)).chain([proof]).collect()
        }
        Subject::Solution(solution) => {
            [still("Start", solution.start())].into_iter().chain(strip(model, stage, solution)).collect()
        }
        Subject::Exploration(found) => {
            let drawn = |size| chart::by_depth(&found.by_depth, size);
            let chart = Figure {
                narrow: Some((chart::NARROW, drawn(chart::NARROW))),
                ..Figure::new("Positions by depth", chart::SIZE, drawn(chart::SIZE))
            };
            let hardest = found.hardest.iter().map(|(position, _)| still("Farthest from a goal", position));
            [chart, still("Farthest from the start", &found.farthest)].into_iter().chain(hardest).collect()
        }
    }
}

/// The cells that the goal places, if it places any.
pub fn goal_figure(model: &Model, stage: &Stage) -> Option<Figure> {
    Some(Figure::new("Goal", stage.size, stage.still(&goal_view(model)?, &Planes::default())))
}

fn move_figure(model: &Model, stage: &Stage, before: &Position, chain: &[Step]) -> Figure {
    let motion = Motion::of(model, before, chain);
    let body = stage.still(&view(&motion.after), &stage.marks(&motion));
    Figure::new(&caption(model, before, chain), stage.size, body)
}

/// One step from the start by each of the first few moves, so that a reader can try a proof on them.
fn examples(model: &Model, stage: &Stage) -> Vec<Figure> {
    let steps = model.steps(&model.start).unique_by(|step| model.instances[step.instance.index()].entry);
    let example = |step: Step| {
        let figure = move_figure(model, stage, &model.start, &[step]);
        Figure { caption: format!("A move: {}", figure.caption), ..figure }
    };
    steps.take(MOST_EXAMPLES).map(example).collect()
}

fn strip(model: &Model, stage: &Stage, solution: &Solution) -> Vec<Figure> {
    let most = (MOST_CELLS / model.cells.len().max(1)).clamp(2, MOST_MOVES);
    let left_out = left_out(solution.moves(), most, KEPT.min(most - 1));
    let mut figures = Vec::new();
    let mut moves = Moves::of(model, solution);
    while let Some(Move { number, before, chain, .. }) = moves.next() {
        if !left_out.contains(&number) {
            figures.push(Figure { number: Some(number), ..move_figure(model, stage, before, chain) });
        } else if number == left_out.start {
            let line =
                |down: f64, size, class, words: &str| text(stage.size * 0.5 + point(0.0, down), size, class, words);
            let body = html! {
                (line(-22.0, 28.0, "middle muted", "…"))
                (line(6.0, 15.0, "middle bold", &grouped(left_out.len())))
                (line(24.0, 12.0, "middle muted", "more moves"))
            };
            figures.push(Figure::new("", stage.size, body));
        }
    }
    figures
}

/// The rules, where the puzzle is the subject or the reader must check a verdict against them.
pub fn notes<'a>(picture: &Picture<'a>) -> Vec<Note<'a>> {
    match picture.subject {
        Subject::Puzzle | Subject::Unsolved | Subject::Proof(_) => rule_notes(picture.model),
        Subject::Solution(_) | Subject::Exploration(_) => Vec::new(),
    }
}

pub fn rule_notes(model: &Model) -> Vec<Note<'_>> {
    let when = model.goal.as_ref().and_then(|goal| goal.when_text.as_deref());
    // The heading has a condition of one line.
    let goal = when.filter(|code| code.contains('\n')).map(|code| Note { name: "Goal".to_owned(), code });
    let moves = model.moves.iter().map(|rule| Note { name: format!("Move: {}", rule.name), code: &rule.text });
    let forbids = model.forbids.iter().map(|it| Note { name: format!("Forbidden: {}", it.name), code: &it.text });
    let rules = model.rules.iter().map(|rule| Note { name: format!("Rule: {}", rule.name), code: &rule.text });
    goal.into_iter().chain(moves).chain(rules).chain(forbids).collect()
}
