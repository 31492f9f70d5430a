//! Shares one derivation between the cases of a spec that differ only in their starts.

use std::sync::{Arc, Weak};

use super::derive::Cover;
use crate::model::{CellId, Instance, Model, Term, Value};
use crate::runtime::{Budget, Limit, Recent};

const MOST_KEPT: usize = 4;

#[derive(Default)]
pub struct Cache(Recent<Entry, MOST_KEPT>);

struct Entry {
    instances: Weak<Vec<Instance>>,
    placed: Vec<(CellId, Value)>,
    when: Term,
    cover: Option<Arc<Cover>>,
}

impl Cache {
    /// `None` if the puzzle is no filling puzzle.
    pub(super) fn cover(&self, model: &Model, budget: &Budget) -> Result<Option<Arc<Cover>>, Limit> {
        let Some(goal) = model.goal.as_ref().filter(|goal| goal.objective.is_none()) else { return Ok(None) };
        let fits = |entry: &Entry| {
            entry.instances.as_ptr() == Arc::as_ptr(&model.instances)
                && entry.placed == goal.placed
                && entry.when == goal.when
        };
        if let Some(entry) = self.0.find(fits) {
            return Ok(entry.cover.clone());
        }
        let cover = Cover::of(model, goal, budget)?.map(Arc::new);
        let (instances, placed, when) = (Arc::downgrade(&model.instances), goal.placed.clone(), goal.when.clone());
        Ok(self.0.keep(Entry { instances, placed, when, cover }, fits).cover.clone())
    }
}
