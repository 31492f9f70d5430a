//! Searches that take one position at a time, over a space that knows nothing of pegs or jugs.
//!
//! Each gives `Err(Limit)` when it stops early, so that "none" always means that there is none.

mod astar;
mod beam;
mod bidirectional;
mod breadth;
pub mod ida;
mod index;
pub mod layers;
pub mod paths;
mod space;
mod state_graph;
mod textbook;
mod tour;
pub mod ways;

pub use astar::{AStar, Distance};
pub use beam::Beam;
pub use bidirectional::{Bidirectional, Outcome};
pub use breadth::{Breadth, Keep, Recall};
pub use layers::Layers;
pub use space::{Arrival, Filtered, Pruned, Shared, Space, State};
pub use state_graph::{LOST, StateGraph};
pub use textbook::{Order, Textbook, Tracer};
pub use tour::Tour;
