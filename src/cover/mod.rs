//! Exact cover, for puzzles whose moves only fill what is blank.
//!
//! A solution of such a puzzle is a set of moves, so the search need store no position and try no order twice. A move
//! is an *option*. A *clique* is a set of options of which a solution has at most one, and an *item* is a clique of
//! which it has exactly one. The search branches on the item with the fewest options left (Knuth, "Dancing links", 2000).
//!
//! ```text
//! Model --derive--> Cover --and a start--> Problem --search--> solutions
//! ```
//!
//! It reads the model's instances, with the table's own way of turning conditions into tests. Building the table itself
//! takes far longer than solving a sudoku does.

mod bits;
mod cache;
mod derive;
mod node;
mod problem;
mod search;
mod tuples;

pub use cache::Cache;
pub use problem::Problem;
pub use search::Search;
