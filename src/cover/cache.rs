//! Shares one derivation between the cases of a spec that differ only in their starts.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::derive::Cover;
use crate::model::{CellId, Instance, Model, Term, Value};
use crate::runtime::{Budget, Limit};

const MOST_KEPT: usize = 4;

#[derive(Default)]
pub struct Cache(Mutex<VecDeque<Entry>>);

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
        let fits = |entry: &&Entry| {
            entry.instances.as_ptr() == Arc::as_ptr(&model.instances)
                && entry.placed == goal.placed
                && entry.when == goal.when
        };
        if let Some(entry) = self.entries().iter().find(fits) {
            return Ok(entry.cover.clone());
        }
        let cover = Cover::of(model, goal, budget)?.map(Arc::new);
        let mut entries = self.entries();
        entries.truncate(MOST_KEPT - 1);
        entries.push_front(Entry {
            instances: Arc::downgrade(&model.instances),
            placed: goal.placed.clone(),
            when: goal.when.clone(),
            cover: cover.clone(),
        });
        Ok(cover)
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
