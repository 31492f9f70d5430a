//! What the unit tests share.

pub mod oracle;
pub mod random;
