//! Pattern databases for puzzles whose moves always apply and only permute, read as a cube solver reads them
//! (Kociemba's coordinates, 1992; Korf, 1997).
//!
//! A pattern gives *marks* to some stickers and forgets the rest. Stickers may share a mark, so a pattern can keep where
//! a few pieces are, or only how all of them are turned. The placements of its marks that play reaches are numbered, as
//! a [`coordinate`], and a move is then a look-up. A [`database`] has a row for each class of one coordinate under some
//! symmetries, and a column for each value of another. The remaining symmetries give other *views* of it, and so may the
//! inverse of the position.
//!
//! ```text
//! Coloured -> Symmetries -> choice -> Database -> Heuristic -> ByCoordinates, the tree that IDA* searches
//! ```

mod cache;
mod choice;
mod coloured;
mod coordinate;
mod database;
mod heuristic;
mod keys;
mod sequences;
mod sizes;
mod symmetries;
mod tree;

pub use cache::{Cache, Cached};
pub use coloured::{Colour, Coloured, MOST_PLACES};
pub use heuristic::Heuristic;
pub use tree::ByCoordinates;
