//! What the transitions show about every line of play, found without playing.
//!
//! Each analysis takes those that it builds on, so that the caller can make each once:
//!
//! ```text
//! Flow -> Tokens -> goal_candidates, MovePruning          Sums -> Potential, Pagodas, proof
//!      -> Pieces                                          Group -> Orbits, Classes
//! ```
//!
//! Where moves call rules, the flow and the sums read each rule as a move of its own, which play may make or not.

mod alternatives;
mod distances;
pub mod flow;
mod goals;
pub mod linear;
mod move_pruning;
mod pagodas;
pub mod pieces;
mod potential;
pub mod proof;
mod symmetry;
pub mod tokens;
mod weights;

pub use alternatives::alternatives;
pub use distances::{UNREACHABLE, distances_to};
pub use flow::Flow;
pub use goals::goal_candidates;
pub use linear::Sums;
pub use move_pruning::MovePruning;
pub use pagodas::Pagodas;
pub use potential::Potential;
pub use symmetry::{Chain, Classes, DescriptionGraph, Group, Orbits, Quotient, Subgroup, Symmetry, automorphisms};
pub use tokens::Tokens;
pub use weights::sum_over;
