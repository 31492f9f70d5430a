//! What each question returns. A verdict carries its evidence, so a search that gave up cannot be shown as a proof.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use crate::analysis::proof::Proof;
use crate::model::{Cost, Move, Position, Solution, Value};
use crate::runtime::Limit;
pub use crate::search::Costs;

/// A result, or what was known when a limit stopped the search; and the work that it took.
#[derive(Clone, Debug)]
pub struct Answer<T> {
    /// What was asked for, or why the search stopped first.
    pub result: Result<T, Stopped>,
    /// The work done.
    pub stats: Stats,
}

/// The work behind an answer. Unlike the answer, it may differ between runs.
#[derive(Clone, Debug)]
pub struct Stats {
    /// The method that gave the answer, such as `bfs` or `sweep`.
    pub search: &'static str,
    /// The positions whose children were generated.
    pub expanded: u64,
    /// The most positions that the open list held, if a search that has one was named.
    pub largest_open: Option<u64>,
    /// Wall time.
    pub elapsed: Duration,
}

/// A search that reached a limit, and what it knew by then.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stopped {
    /// The limit that it reached.
    pub limit: Limit,
    /// No solution has this many moves or fewer.
    pub none_within: Option<u64>,
    /// When exploring: at least this many positions can be reached.
    pub positions: Option<u64>,
    /// When exploring: how many positions need each number of moves, for the layers that were finished.
    pub by_depth: Vec<u64>,
    /// The best solution found so far. There may be a better one.
    pub solution: Option<Box<Solution>>,
    /// No solution costs less than this.
    pub at_least: Cost,
}

impl From<Limit> for Stopped {
    /// A stop at which nothing was known.
    fn from(limit: Limit) -> Self {
        Self { limit, none_within: None, positions: None, by_depth: Vec::new(), solution: None, at_least: 0 }
    }
}

/// Whether a puzzle can be solved.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// It can.
    Solved {
        /// Replayed on the plain interpreter.
        solution: Solution,
        /// Whether no solution has a better score, or else is cheaper, or as cheap and shorter. True only when proved.
        best: bool,
    },
    /// It cannot, for this reason.
    Unsolvable(Reason),
}

/// Why there is no solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// The search met every position that could lead to a goal.
    Exhausted,
    /// The start is no goal, and has no move.
    NoMove,
    /// The cells that the goal places make its `when` false.
    GoalContradictsWhen,
    /// No position at all is a goal.
    GoalNeverHolds,
    /// The goal needs a value in some cell that no sequence of moves can put there.
    GoalOutOfReach,
    /// As `GoalOutOfReach`, where one cell is at fault.
    ValueOutOfReach {
        /// Its place among a position's values.
        cell: usize,
        /// What the goal allows there.
        values: Vec<Value>,
    },
    /// Something that no move changes, or raises, sets the start apart from every goal.
    Proof(Arc<Proof>),
}

/// How many solutions there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// The moves and cost of a best solution, if there is one.
    pub best: Option<(u64, Cost)>,
    /// The score of a best solution, if the puzzle has an objective.
    pub score: Option<i64>,
    /// How many best solutions there are. Under `ordered = false`, each set of moves counts once.
    pub solutions: BigUint,
    /// How many sequences of steps lead to a first goal, or with an objective to any goal. Every order counts. `None`
    /// where a position can recur, or they were out of reach.
    pub all: Option<BigUint>,
    /// Whether a position was seen to recur.
    pub recurs: bool,
}

/// The whole space of a puzzle. Up to symmetry, every count is of classes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exploration {
    /// How many positions need each number of moves, from 0.
    pub by_depth: Vec<u64>,
    /// How many positions are goals.
    pub goals: u64,
    /// How many are no goal and have no move.
    pub dead_ends: u64,
    /// A position that needs the most moves.
    pub farthest: Position,
    /// If asked for: how many positions can still be solved.
    pub winning: Option<u64>,
    /// If asked for, and a goal can be reached: the position with the most moves to the nearest goal, and those moves.
    pub hardest: Option<(Position, u64)>,
    /// If asked for: the number of symmetries, the identity included.
    pub symmetries: Option<BigUint>,
}

impl Exploration {
    /// How many positions can be reached, the start included.
    pub fn positions(&self) -> u64 {
        self.by_depth.iter().sum()
    }

    /// How many positions can no longer be solved, if `winning` was asked for. The dead ends are among them.
    pub fn lost(&self) -> Option<u64> {
        Some(self.positions() - self.winning?)
    }

    /// The most moves that any position needs.
    pub fn depth(&self) -> u64 {
        self.by_depth.len() as u64 - 1
    }
}

/// The end of a listing of solutions.
#[derive(Clone, Debug)]
pub struct Listed {
    /// How many were handed over.
    pub solutions: u64,
    /// Why there were none, if that is so.
    pub unsolvable: Option<Reason>,
}

/// The open and closed lists of a textbook search, after it has taken and expanded one position.
#[derive(Clone, Debug)]
pub struct TraceStep {
    /// The position taken off the open list.
    pub taken: Position,
    /// The open list, the next to be taken first.
    pub open: Vec<Position>,
    /// The closed list, oldest first.
    pub closed: Vec<Position>,
    /// How the position taken was reached.
    pub taken_node: TraceNode,
    /// The same for each position of the open list.
    pub open_nodes: Vec<TraceNode>,
    /// In iterative deepening: the most moves that this round looks at.
    pub depth_limit: Option<u64>,
}

/// How a search reached a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceNode {
    /// The position before it. The start has none.
    pub parent: Option<Position>,
    /// Given by uniform-cost search, greedy search and A*.
    pub costs: Option<Costs>,
}

/// Every position that can be reached, and the moves between them.
#[derive(Clone, Debug)]
pub struct Graph {
    /// In breadth-first order, the start first.
    pub positions: Vec<Position>,
    /// Each move, with the places in `positions` of its two ends.
    pub moves: Vec<(usize, usize, Move)>,
    /// The places in `positions` along a best solution; empty if there is none.
    pub best_path: Vec<usize>,
}
