//! Answers a question about a puzzle: a scheduler runs the strategies that fit, and the model replays what they find.
//!
//! | part | holds |
//! |---|---|
//! | `puzzle`, `query`, `answer` | what a caller can ask, and what comes back |
//! | `ask`, `questions` | the way from a query to a task, and from its outcome to the answer |
//! | `task` | a table, a start and their analyses, which all strategies share |
//! | `scheduler` | what a strategy is, and whose turn comes next |
//! | `strategies` | one file for each method |
//! | `outcomes` | counting, listing and exploring, each written once for every search |
//! | `starts` | one search for many starts, by which levels are generated |

mod answer;
mod ask;
mod outcomes;
mod puzzle;
mod query;
mod questions;
mod scheduler;
pub(crate) mod starts;
mod strategies;
mod task;
#[cfg(test)]
mod tests;

pub use answer::{
    Answer, Costs, Count, Exploration, Graph, Listed, Reason, Stats, Stopped, TraceNode, TraceStep, Verdict,
};
pub use puzzle::Puzzle;
pub use query::{ExploreOptions, Search, SolveOptions};
pub use questions::describe::{Description, HeuristicFacts};
pub use questions::estimate::{EstimateTest, Overestimate, Plunge};
pub use questions::hazards::Hazards;
pub use scheduler::strategy::Declined;
pub(crate) use task::compiled::Caches;
