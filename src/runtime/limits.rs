//! What a caller allows a search, and how it hears from one.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// Bounds on one question. The default allows any time, every core and three quarters of the available memory.
#[derive(Clone, Default)]
pub struct Limits {
    /// Wall time.
    pub time: Option<Duration>,
    /// Bytes, for all of the search's stores together.
    pub memory: Option<u64>,
    /// Positions expanded.
    pub nodes: Option<u64>,
    /// Threads. The answer is the same for any number.
    pub threads: Option<usize>,
    /// Raise this from another thread to stop the search.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Called about ten times a second, from any of the search's threads.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// The reason that a search stopped without a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// It ran for the time allowed.
    Time,
    /// It would have needed more memory than allowed.
    Memory,
    /// It expanded as many positions as allowed.
    Nodes,
    /// It tried every line of play within the number of moves allowed.
    Moves,
    /// The calls of one move carried out a million instances of rules, so it is not known where that move ends.
    Cascade,
    /// The caller raised [`Limits::cancel`].
    Cancelled,
}

/// How far a running search has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The number of moves that it is looking at, if it goes by depth.
    pub depth: Option<u64>,
    /// The cost of the best solution found so far.
    pub best_so_far: Option<u128>,
    /// No solution costs less than this.
    pub at_least: u128,
    /// Positions expanded so far.
    pub expanded: u64,
    /// Bytes held.
    pub memory: u64,
    /// Time since the question was put.
    pub elapsed: Duration,
}
