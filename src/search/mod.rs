//! The searches, generic over a space that knows nothing of pegs or jugs.

mod limits;

pub use limits::{Limit, Limits, Progress};
