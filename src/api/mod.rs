//! What the library adds to the layers below it: a spec that can be overlaid, and positions in the user's terms.

mod play;
mod spec;
mod stopped;

pub use play::Move;
pub use spec::Spec;
