//! `solve explore`: the whole space, in figures or as a graph.

use std::io::{self, Write};

use super::args::{ExploreArgs, Format};
use super::failure::{Failure, complain};
use super::paste;
use super::session::{Session, Turn};
use super::status::Status;
use super::table::{self, Question, Row};
use crate::diagnostic::grouped;
use crate::model::Model;
use crate::report::json::Json;
use crate::report::picture::Subject;
use crate::report::text::verdict::{self, Wording};
use crate::{Answer, Code, Diagnostic, Exploration, ExploreOptions, Limits, Puzzle, Spec, Stopped};

/// Graphviz cannot lay out many more, and nobody could read them.
const MOST_IN_GRAPH: usize = 10_000;
/// A space of up to so many positions is searched a second time in a few milliseconds.
const MOST_TO_LOOK_BACK: u64 = 50_000;

pub fn run(args: &ExploreArgs) -> Result<Status, Failure> {
    let needs_goal = args.winning.then_some("`--winning`").or(args.hardest.then_some("`--hardest`"));
    let formats = [Format::Text, Format::Json, Format::Csv, Format::Svg, Format::Html, Format::Dot];
    // The graph has no place for further figures.
    let formats =
        if needs_goal.is_some() || args.symmetry || args.max_moves.is_some() { &formats[..5] } else { &formats };
    let session = Session::open(args.question.request(formats, needs_goal))?;
    if session.format == Format::Dot {
        return session.in_turn(graph);
    }
    let ExploreArgs { winning, hardest, symmetry, max_moves, .. } = *args;
    table::answer(session, &ExploreOptions { winning, hardest, symmetry, max_moves })
}

fn graph(turn: &mut Turn) -> Result<Status, Failure> {
    match turn.search(|turn, limits| turn.puzzle.graph(MOST_IN_GRAPH, limits)).result {
        Ok(Some(graph)) => {
            turn.graph(&graph)?;
            Ok(Status::Success)
        }
        Ok(None) => {
            let message =
                format!("this puzzle has more positions than the limit of {} for a graph", grouped(MOST_IN_GRAPH));
            let help = "make it smaller with `--set`, or chart its depths with `--format svg`";
            Err(Diagnostic::error(Code::Limit, message).with_help(help).into())
        }
        Err(stop) => {
            turn.output.abandon();
            complain(&[Diagnostic::error(Code::Stopped, verdict::stop_reason(&stop))]);
            Ok(Status::Stopped)
        }
    }
}

/// The spec that starts from the hardest position, and its map.
fn from_hardest(spec: &Spec, model: &Model, answer: &Answer<Exploration>) -> Option<(Spec, Option<toml::Value>)> {
    paste::starting_at(spec, model, &answer.result.as_ref().ok()?.hardest.as_ref()?.0)
}

fn describe(options: ExploreOptions, turn: &mut Turn, mut answer: Answer<Exploration>) -> io::Result<()> {
    let model = turn.puzzle.model();
    // A reader takes the dead ends for all the ways to lose, so the lost positions are counted too if that is quick.
    if let Ok(space @ Exploration { dead_ends: 1.., winning: None, .. }) = &mut answer.result
        && model.goal.is_some()
        && space.positions() <= MOST_TO_LOOK_BACK
    {
        let options = ExploreOptions { winning: true, hardest: false, ..options };
        let again = turn.search(|turn, limits| turn.puzzle.explore(options, limits));
        space.winning = again.result.ok().and_then(|space| space.winning);
    }
    let case = from_hardest(turn.spec(), model, &answer).map(|(spec, _)| paste::case(&spec, "hardest"));
    turn.text().exploration(turn.out(), &answer, case.as_deref())
}

impl Question for ExploreOptions {
    type Found = Exploration;

    fn put(&self, puzzle: &Puzzle, limits: &Limits) -> Answer<Exploration> {
        puzzle.explore(*self, limits)
    }

    fn status_name(_: &Exploration) -> &'static str {
        "explored"
    }

    fn json(&self, json: &Json, spec: &Spec, out: &mut impl Write, answer: &Answer<Exploration>) -> io::Result<()> {
        let map = from_hardest(spec, json.model(), answer).and_then(|(_, map)| map);
        json.exploration(out, answer, self.hardest, map)
    }

    fn present(&self, turn: &mut Turn, answer: &Answer<Exploration>) -> io::Result<()> {
        match &answer.result {
            _ if turn.format == Format::Text => describe(*self, turn, answer.clone()),
            Ok(space) => turn.picture(Subject::Exploration(space), &verdict::exploration(space)),
            Err(stop) => turn.picture(Subject::Unsolved, &verdict::stopped(stop)),
        }
    }

    fn wording(_: &Model, result: &Result<Exploration, Stopped>) -> Wording {
        result.as_ref().map_or_else(verdict::stopped, verdict::exploration)
    }

    fn columns(&self) -> Vec<&'static str> {
        let asked =
            [self.winning.then_some("winning"), self.hardest.then_some("hardest"), self.winning.then_some("lost")];
        ["positions", "depth", "goals", "dead ends"].into_iter().chain(asked.into_iter().flatten()).collect()
    }

    fn row(&self, space: &Exploration) -> Row {
        let always = [space.positions(), space.depth(), space.goals, space.dead_ends];
        let hardest = space.hardest.as_ref().map(|(_, moves)| grouped(moves)).unwrap_or_default();
        let asked = [space.winning.map(grouped), self.hardest.then_some(hardest), space.lost().map(grouped)];
        let figures = always.into_iter().map(grouped).chain(asked.into_iter().flatten()).collect();
        Row { figures, remark: String::new() }
    }
}
