//! Searches that take one position at a time, over a space that knows nothing of pegs or jugs.
//!
//! A search owns its lists and is lent its space for each turn, so it can be paused, and can go on in a reduced space.
//! Each gives `Err(Limit)` when it stops early, so that "none" always means that there is none.

mod astar;
mod backtrack;
mod beam;
mod bidirectional;
mod breadth;
mod frontier;
mod greedy;
mod hash_table;
pub mod ida;
mod index;
mod novelty;
mod open_list;
pub mod path_count;
pub mod paths;
mod retrograde;
pub mod sets;
mod shorten;
mod space;
mod state_graph;
mod textbook;
mod tracer;

pub use astar::{AStar, Estimator};
pub use backtrack::{Bound, backtrack};
pub use beam::Beam;
pub use bidirectional::Bidirectional;
pub use breadth::{Breadth, Keep, Recall, Stop};
pub use frontier::{Census, Frontier};
pub use greedy::Greedy;
pub use index::lineage;
pub use novelty::Novelty;
pub use retrograde::{Predecessors, Solutions, retrograde};
pub use shorten::shorten;
pub use space::{Arrival, Children, Filtered, Origin, Parents, Pruned, Ranking, Shared, Sieve, Space, State};
pub use state_graph::{Backward, StateGraph};
pub use textbook::{Order, Preference, Textbook};
pub use tracer::{Costs, Listed, Tracer};

/// A cost, then a number of moves. Solutions are ranked in this order.
pub type Distance = (u128, u64);

/// What one turn of a search has come to.
pub enum Turn<T> {
    Found(T),
    /// There is nothing more to find.
    Exhausted,
    Paused,
}
