//! Searches that take one position at a time, over a space that knows nothing of pegs or jugs.
//!
//! Each gives `Err(Limit)` when it stops early, so that "none" always means that there is none.

mod beam;
mod breadth;
mod budget;
mod cheapest;
pub mod ida;
mod index;
pub mod layers;
mod limits;
mod memory;
pub mod paths;
mod shortest;
mod space;
mod textbook;
mod tour;
pub mod ways;
mod web;

pub use beam::Beam;
pub use breadth::{Breadth, Keep, Recall};
pub use budget::{Budget, Charge, Meter};
pub use cheapest::{Cheapest, Distance};
pub use layers::Layers;
pub use limits::{Limit, Limits, Progress};
pub use memory::{HUGE_PAGE, List, Storage, Zeros};
pub use shortest::{Outcome, Shortest};
pub use space::{Arrival, Filtered, Pruned, Shared, Space, State};
pub use textbook::{Order, Textbook, Tracer};
pub use tour::Tour;
pub use web::{LOST, Web};
