//! Hands what was made for one case's rules and goal on to the next, so that the levels of a game pay for it once.

use std::sync::{Arc, Mutex, PoisonError};

use crate::runtime::Limit;
use crate::table::Table;

/// The last thing that was worth keeping, and its table without the start.
pub struct Last<T>(Mutex<Option<(Table, Arc<T>)>>);

impl<T> Default for Last<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Last<T> {
    /// What `is_kept` accepts must not depend on the start.
    pub fn get_or_make(
        &self,
        table: &Table,
        make: impl FnOnce() -> Result<T, Limit>,
        is_kept: impl FnOnce(&T) -> bool,
    ) -> Result<Arc<T>, Limit> {
        let last = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let rules = Table { start: Vec::new(), ..table.clone() };
        if let Some((_, kept)) = last().as_ref().filter(|(known, _)| *known == rules) {
            return Ok(kept.clone());
        }
        let made = Arc::new(make()?);
        if is_kept(&made) {
            *last() = Some((rules, made.clone()));
        }
        Ok(made)
    }
}
