//! Answers a question about a puzzle: a scheduler runs the strategies that fit, and the model replays what they find.

mod answer;
mod best_paths;
mod compiled;
mod depth_first;
mod describe;
mod estimate;
mod explore;
mod graph;
mod groups;
mod growth;
mod guides;
mod hazards;
mod heuristics;
mod known;
mod last;
mod puzzle;
mod query;
mod questions;
mod replay;
mod scheduler;
mod scores;
mod sets;
pub(crate) mod starts;
mod strategies;
mod strategy;
mod symmetry;
mod task;
#[cfg(test)]
mod tests;
mod view;
mod work;

pub use answer::{
    Answer, Costs, Count, Exploration, Graph, Listed, Reason, Stats, Stopped, TraceNode, TraceStep, Verdict,
};
pub(crate) use compiled::Caches;
pub use describe::{Description, HeuristicFacts};
pub use estimate::{EstimateTest, Overestimate, Plunge};
pub use hazards::Hazards;
pub use puzzle::Puzzle;
pub use query::{ExploreOptions, Search, SolveOptions};
pub use strategy::Declined;
