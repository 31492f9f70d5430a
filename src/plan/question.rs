//! The options that each question takes.

/// Which search looks for a solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Search {
    /// Whichever suits the puzzle's rules.
    #[default]
    Auto,
    /// The textbook depth-first search, in the order of `[search] prefer`.
    Dfs,
    /// The textbook breadth-first search.
    Bfs,
    /// A*, with an estimate derived from the rules.
    Astar,
    /// IDA*, with an estimate derived from the rules.
    Ida,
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
}
