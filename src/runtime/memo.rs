//! Keeps the result of work that a limit may cut short.

use std::sync::OnceLock;

use super::Limit;

/// The value in a cell, made now if it is not there. What a limit cut short is not kept.
pub fn memoised<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, Limit>) -> Result<&T, Limit> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}
