//! Keeps the last few results of some costly work, for the later cases of a spec.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// At most `MOST` things, the one that was last used first. It is not locked while one is made, so no thread waits.
pub struct Recent<T, const MOST: usize>(Mutex<Vec<Arc<T>>>);

impl<T, const MOST: usize> Default for Recent<T, MOST> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T, const MOST: usize> Recent<T, MOST> {
    pub fn find(&self, fits: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let mut kept = self.lock();
        let place = kept.iter().position(|thing| fits(thing))?;
        kept[..=place].rotate_right(1);
        Some(kept[0].clone())
    }

    /// Keeps what was not found, and gives it back; or what fits, if another thread has made that meanwhile.
    pub fn keep(&self, made: T, fits: impl Fn(&T) -> bool) -> Arc<T> {
        let mut kept = self.lock();
        if let Some(thing) = kept.iter().find(|thing| fits(thing)) {
            return thing.clone();
        }
        kept.truncate(MOST - 1);
        kept.insert(0, Arc::new(made));
        kept[0].clone()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Arc<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
