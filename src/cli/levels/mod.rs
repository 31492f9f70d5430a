//! What the commands that make or compare levels share.

pub mod paste;
pub mod twins;
