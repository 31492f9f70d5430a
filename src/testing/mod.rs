//! What the unit tests share.

mod examples;
pub mod oracle;
pub mod random;
