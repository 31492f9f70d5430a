//! Tests one puzzle's `[expect]`, with the cheapest questions that settle it.

use std::fmt::Display;
use std::time::Duration;

use serde::Serialize;

use super::edit::Amendment;
use crate::cli::levels::counts_only_moves;
use crate::cli::output::rows::field;
use crate::cli::status::Status;
use crate::cli::work::allowance::Allowance;
use crate::diagnostic::grouped;
use crate::ground::{Expect, Expected};
use crate::report::text::verdict;
use crate::{Answer, Code, Cost, Diagnostic, ExploreOptions, Limit, Limits, Location, Puzzle, SolveOptions};
use crate::{Exploration, Stopped, Verdict};

/// A space of up to this many positions is explored first, which may save the search for a solution. A larger one might
/// leave that search no time.
const SMALL: u64 = 100_000;

#[derive(Default)]
pub struct Tested {
    pub status: Status,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether a search ran out of memory.
    pub starved: bool,
    pub found: Figures,
    /// With `--update`: what would make `[expect]` right.
    pub amendments: Vec<Amendment>,
    /// What its start shares with its mirror images.
    pub fingerprint: Option<u64>,
    pub expanded: u64,
    pub elapsed: Duration,
}

/// What the searches settled, under the names that `[expect]` has for it. No limit cut any of it short.
#[derive(Default, Serialize)]
pub struct Figures {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solvable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solutions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positions: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
}

impl Figures {
    pub fn named(&self) -> [(&'static str, String); 7] {
        [
            ("solvable", field(self.solvable)),
            ("score", field(self.score)),
            ("moves", field(self.moves)),
            ("cost", field(self.cost)),
            ("solutions", field(self.solutions.as_ref())),
            ("positions", field(self.positions)),
            ("depth", field(self.depth)),
        ]
    }
}

impl Tested {
    pub fn note(&mut self, status: Status, diagnostic: Diagnostic) {
        self.status = self.status.max(status);
        self.diagnostics.push(diagnostic);
    }
}

struct Test<'a> {
    puzzle: Puzzle,
    expect: &'a Expect,
    allowance: Allowance<'a>,
    tested: Tested,
}

/// With `is_blank`, the spec expects nothing yet, and what `--update` records is found as well.
pub fn test(puzzle: Puzzle, expect: &Expect, is_blank: bool, allowance: Allowance) -> Tested {
    let space = at(&expect.positions).or(at(&expect.depth));
    let length = at(&expect.moves).or(at(&expect.cost)).or(at(&expect.score));
    let play = at(&expect.solutions).or(length).or(at(&expect.solvable));
    if space.or(play).is_none() && !is_blank {
        return Tested::default();
    }
    let needs_count = expect.solutions.is_some() || is_blank;
    let mut test = Test { puzzle, expect, allowance, tested: Tested::default() };
    let small = if length.is_some() && !needs_count { test.explore_if_small() } else { None };
    match (&small, play) {
        (Some((_, Some(moves))), _) => _ = test.best(Some((*moves, Cost::from(*moves))), None),
        (_, Some(_)) if needs_count => test.count(play),
        (_, Some(_)) => test.solve(play, SolveOptions { any: length.is_none(), ..SolveOptions::default() }),
        (_, None) => {}
    }
    if let Some((exploration, _)) = small {
        test.space(&exploration);
    } else if (space.is_some() || is_blank && play.is_none())
        && let Some(exploration) = test.put(space, |puzzle, limits| puzzle.explore(ExploreOptions::default(), limits))
    {
        test.space(&exploration);
    }
    test.tested
}

pub fn at<T>(expected: &Option<Expected<T>>) -> Option<&Location> {
    expected.as_ref().map(|expected| &expected.location)
}

impl Test<'_> {
    fn count(&mut self, key: Option<&Location>) {
        let Some(count) = self.put(key, Puzzle::count_best) else { return };
        self.tested.found.solutions = Some(count.solutions.to_string());
        if self.best(count.best, None) {
            self.compare(&self.expect.solutions, "the number of best solutions", count.solutions);
        }
        self.score(count.score);
    }

    fn score(&mut self, best: Option<i64>) {
        self.tested.found.score = best;
        if let Some(score) = best {
            self.compare(&self.expect.score, "the best score", score);
        }
    }

    fn solve(&mut self, key: Option<&Location>, options: SolveOptions) {
        match self.put(key, |puzzle, limits| puzzle.solve(options, limits)) {
            Some(Verdict::Solved { solution, best }) => {
                self.best(Some((solution.moves() as u64, solution.cost())), None);
                if best {
                    self.score(solution.score());
                } else {
                    (self.tested.found.moves, self.tested.found.cost) = (None, None);
                }
            }
            Some(Verdict::Unsolvable(why)) => {
                self.best(None, Some(verdict::reason(self.puzzle.model(), &why)));
            }
            None => {}
        }
    }

    /// The space, if it is expected to be small and is so, with the moves of a best solution if the search saw them.
    ///
    /// Sound: an exploration plays on past goals, but a shortest way to the nearest one passes no other.
    fn explore_if_small(&mut self) -> Option<(Exploration, Option<u64>)> {
        let is_small = self.expect.positions.as_ref().is_some_and(|positions| positions.value <= SMALL.into());
        if !is_small || !counts_only_moves(self.puzzle.model()) {
            return None;
        }
        let limits = self.allowance.left();
        let nodes = Some(limits.nodes.map_or(SMALL, |nodes| nodes.min(SMALL)));
        let Answer { result, stats } = self.puzzle.explore_with_nearest_goal(&Limits { nodes, ..limits });
        self.tested.expanded += stats.expanded;
        result.ok()
    }

    fn space(&mut self, space: &Exploration) {
        (self.tested.found.positions, self.tested.found.depth) = (Some(space.positions()), Some(space.depth()));
        self.compare(&self.expect.positions, "the number of positions", space.positions().into());
        self.compare(&self.expect.depth, "the depth", space.depth());
    }

    /// Tests `solvable`, `moves` and `cost`. False if the puzzle is so unlike the one expected that no figure matters.
    fn best(&mut self, best: Option<(u64, Cost)>, why_none: Option<String>) -> bool {
        let (expect, found) = (self.expect, &mut self.tested.found);
        found.solvable = Some(best.is_some());
        (found.moves, found.cost) = best.unzip();
        let denied = expect.solvable.as_ref().filter(|solvable| solvable.value != best.is_some());
        let denied = denied.map(|solvable| &solvable.location);
        let Some((moves, cost)) = best else {
            let Some(key) = at(&expect.moves).or(at(&expect.cost)).or(at(&expect.score)).or(denied) else {
                return true;
            };
            let help = why_none.unwrap_or_else(|| "if that is right, write `solvable = false` under `[expect]`".into());
            let error = Diagnostic::error(Code::Expectation, "expected a solution, but there is none");
            self.tested.note(Status::Failed, error.with_label(key.clone(), "this needs a solution").with_help(help));
            return false;
        };
        if let Some(key) = denied {
            let error = Diagnostic::error(Code::Expectation, "expected no solution, but there is one");
            self.tested.note(
                Status::Failed,
                error.with_label(key.clone(), format!("solved in {}", verdict::length(moves, cost))),
            );
            return false;
        }
        self.compare(&expect.moves, "the number of moves", moves);
        let widened =
            expect.cost.clone().map(|Expected { value, location }| Expected { value: Cost::from(value), location });
        self.compare(&widened, "the cost", cost);
        true
    }

    fn compare<T: PartialEq + Display>(&mut self, expected: &Option<Expected<T>>, what: &str, found: T) {
        if let Some(Expected { value, location }) = expected.as_ref().filter(|expected| expected.value != found) {
            let error =
                Diagnostic::error(Code::Expectation, format!("{what} is {}, not {}", grouped(&found), grouped(value)));
            self.tested.note(Status::Failed, error.with_label(location.clone(), format!("found {found}")));
        }
    }

    /// Puts a question in the time that the case has left. `key` is the expectation that needs it.
    fn put<T>(&mut self, key: Option<&Location>, question: impl FnOnce(&Puzzle, &Limits) -> Answer<T>) -> Option<T> {
        let Answer { result, stats } = question(&self.puzzle, &self.allowance.left());
        self.tested.expanded += stats.expanded;
        result.inspect_err(|stop| self.stopped(key, stop)).ok()
    }

    fn stopped(&mut self, key: Option<&Location>, stop: &Stopped) {
        self.tested.starved |= stop.limit == Limit::Memory;
        let mut error = Diagnostic::error(Code::Stopped, format!("the search was {}", verdict::stop_remark(stop)));
        if let Some(key) = key {
            error = error.with_label(key.clone(), "so this is not tested");
        }
        self.tested
            .note(Status::Stopped, error.with_help("raise the limit, or leave out the searches with `--no-solve`"));
    }
}
