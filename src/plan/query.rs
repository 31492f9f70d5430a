//! The questions that a puzzle takes, and their options.

use std::ops::ControlFlow;

use super::TraceStep;
use crate::model::{Model, Position, Solution};
use crate::runtime::Budget;

/// Which search looks for a solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Whichever suits the puzzle's rules.
    #[default]
    Auto,
    /// The textbook depth-first search, in the order of `[search] prefer`.
    Dfs,
    /// The textbook breadth-first search.
    Bfs,
    /// Iterative deepening: `Dfs` within 0 moves, then 1, and so on.
    Iddfs,
    /// Uniform-cost search.
    Ucs,
    /// Greedy best-first search, with `[search] estimate` or else a heuristic derived from the rules.
    Greedy,
    /// A*, with `[search] estimate` or else a heuristic derived from the rules.
    Astar,
    /// IDA*, with `[search] estimate` or else a heuristic derived from the rules.
    Ida,
}

impl Search {
    /// What `--search` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dfs => "dfs",
            Self::Bfs => "bfs",
            Self::Iddfs => "iddfs",
            Self::Ucs => "ucs",
            Self::Greedy => "greedy",
            Self::Astar => "astar",
            Self::Ida => "ida",
        }
    }
}

/// How to look for one solution.
#[derive(Clone, Copy, Debug, Default)]
pub struct SolveOptions {
    /// The search to use.
    pub search: Search,
    /// Any solution will do.
    pub any: bool,
    /// Look at no line of play longer than this.
    pub max_moves: Option<u64>,
}

/// What to find out besides the positions at each depth.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExploreOptions {
    /// How many positions can still be solved.
    pub winning: bool,
    /// The position farthest from a goal.
    pub hardest: bool,
    /// Count classes of positions under the puzzle's symmetries.
    pub symmetry: bool,
    /// Make no layer deeper than this. If there is one, the search stops with those that it has made.
    pub max_moves: Option<u64>,
}

impl ExploreOptions {
    pub(super) fn looks_back(&self) -> bool {
        self.winning || self.hardest
    }
}

/// Who hears of the first steps of a search.
#[derive(Clone, Copy)]
pub struct Trace<'a> {
    pub steps: usize,
    pub each: &'a dyn Fn(TraceStep),
}

/// What the scheduler is asked.
#[derive(Clone, Copy)]
pub enum Query<'a> {
    Solve(SolveOptions, Option<Trace<'a>>),
    /// The number of best solutions.
    Count,
    /// Every best solution; or, given a bound on moves, every one within it that repeats no position.
    List(Option<u64>, &'a dyn Fn(&Solution) -> ControlFlow<()>),
    Explore(ExploreOptions),
}

impl Query<'_> {
    /// The search that is to find one solution, if that is the question.
    pub fn search(&self) -> Option<Search> {
        if let Self::Solve(options, _) = self { Some(options.search) } else { None }
    }

    pub fn is_auto(&self) -> bool {
        self.search() == Some(Search::Auto)
    }

    /// Whether it asks for a search as it is taught, with no analysis beside it.
    pub fn is_textbook(&self) -> bool {
        matches!(self.search(), Some(Search::Dfs | Search::Bfs | Search::Iddfs | Search::Ucs))
    }

    /// Whether any solution will do.
    pub fn is_any(&self) -> bool {
        self.is_auto() && matches!(self, Self::Solve(SolveOptions { any: true, .. }, _))
    }

    /// Whether it is about all of the best solutions.
    pub fn is_of_best_paths(&self) -> bool {
        matches!(self, Self::Count | Self::List(None, _))
    }

    /// Whether whatever finds the best solutions may answer it.
    pub fn is_open_to_exact_search(&self) -> bool {
        self.is_auto() || self.is_of_best_paths()
    }

    /// Whether an objective would change its answer.
    pub fn minds_scores(&self) -> bool {
        !matches!(self, Self::Explore(_) | Self::Solve(SolveOptions { any: true, .. }, _))
    }

    pub fn exploring(&self) -> Option<ExploreOptions> {
        if let Self::Explore(options) = self { Some(*options) } else { None }
    }

    /// Whether a solution may have so many moves.
    pub fn allows(&self, moves: u64) -> bool {
        self.max_moves().is_none_or(|most| moves <= most)
    }

    /// The most moves that a solution may have.
    pub fn max_moves(&self) -> Option<u64> {
        match self {
            Self::Solve(options, _) => options.max_moves,
            Self::List(max_moves, _) => *max_moves,
            Self::Count | Self::Explore(_) => None,
        }
    }
}

/// A query about one start, before any table is compiled.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub model: &'a Model,
    pub origin: &'a Position,
    pub query: Query<'a>,
    pub budget: &'a Budget,
}
