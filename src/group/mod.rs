//! Puzzles whose moves always apply and only permute, as permutation groups.
//!
//! ```text
//! poses -> chain -> backtrack -> proofs                 whether a goal can be reached, and why not
//!                             -> phases, factorise      a short word for the element that reaches it
//! ```

mod backtrack;
mod chain;
mod factorise;
mod permutation;
mod phases;
mod poses;
mod proofs;
mod solver;
#[cfg(test)]
mod tests;
mod words;

pub use backtrack::{Accepts, Reach, reach};
pub use permutation::{Colouring, Permutation, Place, padded};
pub use proofs::Prover;
pub use solver::{Cache, EFFORTS, Solver};
pub use words::scatter;
