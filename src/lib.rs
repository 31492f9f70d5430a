//! Describe a puzzle in a short TOML file; get its best solution, its counts, or a proof that it has none.
//!
//! Read a [`Spec`], overlay it if you wish, and compile it to a [`Puzzle`]. Each question that a puzzle takes
//! runs under [`Limits`] and returns an [`Answer`].
//!
//! ```
//! use puzzlespec::{Limits, SolveOptions, Spec, Verdict};
//!
//! let spec: Spec = r#"
//!     jugs = { small = 3, large = 5 }
//!     goal.when = "4 in jugs"
//!
//!     [moves]
//!     fill = "for j in jugs do j = j.capacity"
//!     empty = "for j in jugs do j = 0"
//!     pour = "for a, b in jugs let n = min(a, b.capacity - b) do a -= n, b += n"
//! "#
//! .parse()?;
//!
//! let puzzle = spec.compile()?;
//! let Verdict::Solved { solution, best } = puzzle.solve(SolveOptions::default(), &Limits::default()).result? else {
//!     panic!("these jugs can measure 4");
//! };
//! let moves: Vec<String> = puzzle.replay(&solution).map(|played| played.text).collect();
//! assert_eq!((moves.len(), best), (6, true));
//! assert_eq!(moves[..2], ["fill large", "pour large small"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A mistake in a spec comes back as [`Diagnostics`], which point into its text and are [`miette`] diagnostics.
//! A search that reaches a limit comes back as [`Stopped`], never as "no solution".

#![warn(missing_docs)]
#![deny(unsafe_code)]
// Some of the library's insides serve only the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod agent;
mod algebra;
mod analysis;
mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod coordinates;
mod cover;
#[doc(hidden)]
pub mod diagnostic;
pub mod engine;
#[doc(hidden)]
pub mod ground;
mod group;
mod guidance;
mod heuristic;
mod model;
mod notation;
mod plan;
mod report;
#[doc(hidden)]
pub mod runtime;
mod search;
#[doc(hidden)]
pub mod spec;
mod subgoals;
mod successors;
mod sweep;
mod syntax;
mod table;

/// The examples of the manual's page on the library, so that the tests run them.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

pub use crate::runtime::{Limit, Limits, Progress};
pub use analysis::proof::Proof;
pub use api::{Move, Spec};
#[doc(inline)]
pub use diagnostic::{Code, Diagnostic, Diagnostics, Label, LineColumn, Location, Severity};
pub use model::{Cost, Position, Solution, Value};
pub use num_bigint::BigUint;
pub use plan::{Answer, Count, Exploration, Listed, Reason, Stats, Stopped, TraceStep, Verdict};
pub use plan::{Costs, EstimateTest, Overestimate, Plunge, TraceNode};
pub use plan::{ExploreOptions, Puzzle, Search, SolveOptions};
#[cfg(test)]
mod testing;
