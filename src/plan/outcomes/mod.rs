//! Makes what a search has found into the outcome of a query. Each query is written once, for every search.

pub mod best_paths;
pub mod explore;
pub mod listing;
pub mod sets;
