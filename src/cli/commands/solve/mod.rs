//! `solve FILE`: one solution, a traced search, or every solution.

mod searches;

use std::io::{self, Write};
use std::ops::ControlFlow;

use crate::cli::args::{Format, SolveArgs};
use crate::cli::failure::{Failure, usage};
use crate::cli::output::rows::field;
use crate::cli::session::question::{self, Question};
use crate::cli::session::table::Row;
use crate::cli::session::{Session, Turn};
use crate::cli::status::Status;
use crate::diagnostic::grouped;
use crate::model::Model;
use crate::report::json::Json;
use crate::report::picture::Subject;
use crate::report::proof;
use crate::report::text::verdict::{self, Wording};
use crate::{Answer, Limits, Listed, Puzzle, Search, SolveOptions, Spec, Stopped, Verdict};

pub fn run(args: &SolveArgs) -> Result<Status, Failure> {
    let searches: Vec<Search> = args.search.iter().map(|&name| name.into()).collect();
    let (search, compares) = (searches[0], searches.len() > 1);
    if compares && (args.all || args.trace.is_some()) {
        return Err(usage("`--all` and `--trace` take one search, and not a list", "name one after `--search`").into());
    }
    if args.trace.is_some() && matches!(search, Search::Auto | Search::Ida) {
        let help = "add `--search dfs`, or `bfs`, `iddfs`, `ucs`, `greedy` or `astar`";
        return Err(usage("`--trace` needs a search with open and closed lists", help).into());
    }
    if args.all && !matches!(search, Search::Auto | Search::Dfs) {
        return Err(usage("`--all` has a search of its own", "leave out `--search`, or use `--search dfs`").into());
    }
    let options = SolveOptions { search, any: args.any, max_moves: args.max_moves };
    let formats = [Format::Text, Format::Json, Format::Moves, Format::Csv, Format::Svg, Format::Html];
    let formats = match args.trace {
        Some(_) => &formats[..2],
        None if args.all => &formats[..3],
        None if compares => &[Format::Text, Format::Json, Format::Csv],
        None => &formats,
    };
    let mut session = Session::open(args.question.request(formats, Some("solving")))?;
    session.warning = searches::unheeded_prefer(&session.runs, &searches, args.all, &session.limits);
    match args.trace {
        Some(steps) => session.in_turn(&|turn| trace(turn, options, steps)),
        None if args.all => session.in_turn(&|turn| list(turn, args, search)),
        None if compares => searches::compare(session, &searches, options),
        None => question::answer(session, &options),
    }
}

impl Question for SolveOptions {
    type Found = Verdict;

    fn put(&self, puzzle: &Puzzle, limits: &Limits) -> Answer<Verdict> {
        puzzle.solve(*self, limits)
    }

    fn status(verdict: &Verdict) -> Status {
        if matches!(verdict, Verdict::Solved { .. }) { Status::Success } else { Status::Failed }
    }

    fn status_name(verdict: &Verdict) -> &'static str {
        if matches!(verdict, Verdict::Solved { .. }) { "solved" } else { "unsolvable" }
    }

    fn json(&self, json: &Json, _: &Spec, out: &mut impl Write, answer: &Answer<Verdict>) -> io::Result<()> {
        json.verdict(out, answer, None)
    }

    fn present(&self, turn: &mut Turn, answer: &Answer<Verdict>) -> io::Result<()> {
        if turn.format == Format::Text {
            return turn.text().verdict(turn.out(), answer);
        }
        if turn.format == Format::Moves {
            let model = turn.puzzle.model();
            return match &answer.result {
                Ok(Verdict::Solved { solution, .. }) => turn.moves(solution),
                result => writeln!(turn.out(), "# {}", verdict::verdict(model, result).headline),
            };
        }
        let labels = proof::labels(turn.puzzle.model(), &answer.result);
        let subject = match verdict::solution(&answer.result) {
            Some(solution) => Subject::Solution(solution),
            None => labels.as_deref().map_or(Subject::Unsolved, Subject::Proof),
        };
        turn.picture(subject, &verdict::verdict(turn.puzzle.model(), &answer.result))
    }

    fn wording(model: &Model, result: &Result<Verdict, Stopped>) -> Wording {
        verdict::verdict(model, result)
    }

    fn columns(&self) -> Vec<&'static str> {
        vec!["moves", "cost", "score"]
    }

    fn row(&self, verdict: &Verdict) -> Row {
        match verdict {
            Verdict::Solved { solution, best } => Row {
                figures: vec![grouped(solution.moves()), grouped(solution.cost()), field(solution.score())],
                remark: if *best { "best" } else { "solved" }.into(),
            },
            Verdict::Unsolvable(reason) => Row { remark: verdict::reason_remark(reason).into(), ..Row::default() },
        }
    }
}

fn trace(turn: &mut Turn, options: SolveOptions, steps: usize) -> Result<Status, Failure> {
    let text = turn.text();
    let (mut kept, mut shown, mut is_cut_short, mut written) = (Vec::new(), 0, false, Ok(()));
    let answer = turn.search(|turn, limits| {
        // One step more shows whether there are more.
        turn.puzzle.trace(options, steps.saturating_add(1), limits, &mut |step| {
            is_cut_short = shown == steps;
            if is_cut_short {
                return;
            }
            shown += 1;
            if turn.format == Format::Json {
                kept.push(step);
            } else if written.is_ok() {
                written = turn.stream(|turn| text.trace_step(turn.out(), shown, &step));
            }
        })
    });
    written?;
    if turn.format == Format::Json {
        turn.json().verdict(turn.out(), &answer, Some(&kept))?;
        return Ok(SolveOptions::status_of(&answer));
    }
    if is_cut_short {
        writeln!(turn.out(), "(The trace ends here; `--trace=N` shows the first N steps.)")?;
    }
    writeln!(turn.out())?;
    options.conclude(turn, &answer)
}

fn list(turn: &mut Turn, args: &SolveArgs, search: Search) -> Result<Status, Failure> {
    let solutions = if search == Search::Dfs { Puzzle::solutions_depth_first } else { Puzzle::solutions };
    let (text, json, best) = (turn.text(), turn.json(), args.max_moves.is_none());
    let (mut listed, mut written) = (0, Ok(()));
    let is_enough = |listed| args.limit.is_some_and(|limit| listed >= limit.get());
    let Answer { result, stats } = turn.search(|turn, limits| {
        solutions(turn.puzzle, args.max_moves, limits, &mut |solution| {
            listed += 1;
            written = turn.stream(|turn| match turn.format {
                Format::Json => json.solution(turn.out(), solution, best),
                Format::Moves => turn.moves(solution),
                _ => text.listed(turn.out(), listed, solution),
            });
            if written.is_err() || is_enough(listed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    });
    written?;
    if turn.format == Format::Text && listed > 0 {
        writeln!(turn.out())?;
    }
    let result = match result {
        Err(stop) => Err(stop),
        Ok(Listed { unsolvable: Some(reason), .. }) => Ok(Verdict::Unsolvable(reason)),
        Ok(_) => {
            if turn.format == Format::Text {
                let headline = verdict::listed(listed, args.max_moves, is_enough(listed));
                text.conclude(turn.out(), &Wording { headline, paragraphs: Vec::new() }, &stats)?;
            }
            return Ok(Status::Success);
        }
    };
    SolveOptions::default().conclude(turn, &Answer { result, stats })
}
