//! Hands what was made for one case's rules and goal on to the next, so that the levels of a game pay for it once.

use std::sync::Arc;

use crate::runtime::{Limit, Recent};
use crate::table::Table;

/// The last thing that was worth keeping, and its table without the start.
pub struct Last<T>(Recent<(Table, Arc<T>), 1>);

impl<T> Default for Last<T> {
    fn default() -> Self {
        Self(Recent::default())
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
        let rules = Table { start: Vec::new(), ..table.clone() };
        if let Some(kept) = self.0.find(|(known, _)| *known == rules) {
            return Ok(kept.1.clone());
        }
        let made = Arc::new(make()?);
        if is_kept(&made) {
            self.0.keep((rules, made.clone()), |_| false);
        }
        Ok(made)
    }
}
