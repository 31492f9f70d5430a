//! `solve explore`: the whole space, in figures or as a graph.

use std::io::{self, Write};

use crate::cli::args::{ExploreArgs, Format};
use crate::cli::failure::{Failure, complain, usage};
use crate::cli::input::variants;
use crate::cli::levels::paste;
use crate::cli::session::question::{self, Question};
use crate::cli::session::table::Row;
use crate::cli::session::{Session, Turn};
use crate::cli::status::Status;
use crate::cli::work::allowance::Allowance;
use crate::diagnostic::grouped;
use crate::model::Model;
use crate::report::json::Json;
use crate::report::picture::Subject;
use crate::report::text::verdict::{self, Wording};
use crate::{Answer, Code, Diagnostic, EstimateTest, Exploration, ExploreOptions, Limits, Puzzle, Spec, Stopped};

/// Graphviz cannot lay out many more, and nobody could read them.
const MOST_IN_GRAPH: usize = 10_000;
/// A space of up to so many positions is searched a second time in a few milliseconds.
const MOST_TO_LOOK_BACK: u64 = 50_000;

pub fn run(args: &ExploreArgs) -> Result<Status, Failure> {
    let needs_goal = args.winning.then_some("`--winning`").or(args.hardest.then_some("`--hardest`"));
    let needs_goal = needs_goal.or(args.estimate.then_some("`--estimate`"));
    let formats = [Format::Text, Format::Json, Format::Csv, Format::Svg, Format::Html, Format::Dot];
    // The graph has no place for further figures.
    let formats =
        if needs_goal.is_some() || args.symmetry || args.max_moves.is_some() { &formats[..5] } else { &formats };
    let session = Session::open(args.question.request(formats, needs_goal))?;
    if session.format == Format::Dot {
        return session.in_turn(&graph);
    }
    // A spec with a mistake goes on, to have that reported.
    let lacks_estimate = |spec: &Spec| spec.ground(&session.limits).is_ok_and(|it| it.model.estimate.is_none());
    if args.estimate
        && session.runs.iter().all(|run| run.spec.is_ok())
        && variants::distinct(&session.runs).all(lacks_estimate)
    {
        let help = "add `estimate = \"...\"` under `[search]`, or `--set 'search.estimate=...'`";
        return Err(usage("`--estimate` tests the spec's estimate, and it has none", help).into());
    }
    let ExploreArgs { winning, hardest, symmetry, max_moves, .. } = *args;
    let options = ExploreOptions { winning, hardest, symmetry, max_moves };
    question::answer(session, &Exploring { options, tests_estimate: args.estimate })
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

struct Exploring {
    options: ExploreOptions,
    tests_estimate: bool,
}

/// The space, and how the estimate fares in it if that was asked.
type Explored = (Exploration, Option<EstimateTest>);

fn parted(answer: &Answer<Explored>) -> (Answer<Exploration>, Option<&EstimateTest>) {
    let space = Answer { result: answer.result.clone().map(|(space, _)| space), stats: answer.stats.clone() };
    (space, answer.result.as_ref().ok().and_then(|(_, test)| test.as_ref()))
}

/// The spec that starts from the hardest position, and its map.
fn from_hardest(spec: &Spec, model: &Model, answer: &Answer<Exploration>) -> Option<(Spec, Option<toml::Value>)> {
    paste::starting_at(spec, model, &answer.result.as_ref().ok()?.hardest.as_ref()?.0)
}

fn describe(options: ExploreOptions, turn: &mut Turn, answer: &Answer<Explored>) -> io::Result<()> {
    let (model, (mut answer, test)) = (turn.puzzle.model(), parted(answer));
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
    turn.text().exploration(turn.out(), &answer, case.as_deref(), test)
}

impl Question for Exploring {
    type Found = Explored;

    fn put(&self, puzzle: &Puzzle, limits: &Limits) -> Answer<Explored> {
        let allowance = Allowance::start(limits);
        let Answer { result, mut stats } = puzzle.explore(self.options, limits);
        if !self.tests_estimate || result.is_err() {
            return Answer { result: result.map(|space| (space, None)), stats };
        }
        let test = puzzle.test_estimate(&allowance.left());
        stats.expanded += test.stats.expanded;
        stats.elapsed += test.stats.elapsed;
        Answer { result: result.and_then(|space| Ok((space, test.result?))), stats }
    }

    fn status_name(_: &Explored) -> &'static str {
        "explored"
    }

    fn json(&self, json: &Json, spec: &Spec, out: &mut impl Write, answer: &Answer<Explored>) -> io::Result<()> {
        let (answer, test) = parted(answer);
        let map = from_hardest(spec, json.model(), &answer).and_then(|(_, map)| map);
        json.exploration(out, &answer, self.options.hardest, map, test)
    }

    fn present(&self, turn: &mut Turn, answer: &Answer<Explored>) -> io::Result<()> {
        match &answer.result {
            _ if turn.format == Format::Text => describe(self.options, turn, answer),
            Ok((space, _)) => {
                turn.picture(Subject::Exploration(space), &Self::wording(turn.puzzle.model(), &answer.result))
            }
            Err(stop) => turn.picture(Subject::Unsolved, &verdict::stopped(stop)),
        }
    }

    fn wording(_: &Model, result: &Result<Explored, Stopped>) -> Wording {
        result.as_ref().map_or_else(verdict::stopped, |(space, test)| verdict::exploration(space, test.as_ref()))
    }

    fn columns(&self) -> Vec<&'static str> {
        let ExploreOptions { winning, hardest, .. } = self.options;
        let asked = [
            (winning, "winning"),
            (hardest, "hardest"),
            (winning, "lost"),
            (self.tests_estimate, "admissible"),
            (self.tests_estimate, "consistent"),
        ];
        let asked = asked.into_iter().filter_map(|(is_asked, column)| is_asked.then_some(column));
        ["positions", "depth", "goals", "dead ends"].into_iter().chain(asked).collect()
    }

    fn row(&self, (space, test): &Explored) -> Row {
        let always = [space.positions(), space.depth(), space.goals, space.dead_ends];
        let hardest = space.hardest.as_ref().map(|(_, moves)| grouped(moves)).unwrap_or_default();
        let asked = [space.winning.map(grouped), self.options.hardest.then_some(hardest), space.lost().map(grouped)];
        let verdicts =
            test.iter().flat_map(|test| [test.is_admissible(), test.is_consistent()].map(|it| it.to_string()));
        let figures = always.into_iter().map(grouped).chain(asked.into_iter().flatten()).chain(verdicts).collect();
        Row { figures, remark: String::new() }
    }
}
