//! Describe a puzzle in a short TOML file; get its best solution, its counts, or a proof that it has none.

pub mod diagnostic;
pub mod ground;
mod model;
mod plan;
mod report;
mod search;
pub mod spec;
