//! Shares one table between the cases of a spec that differ only in their starts and goals.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::Table;
use crate::model::{BlockId, Instance, Model};
use crate::runtime::{Budget, Limit};

/// A table of at most so many transitions is kept from the first case on.
const SMALL: usize = 1 << 15;

/// An entry lasts as long as someone keeps its instances.
#[derive(Default)]
pub struct Cache(Mutex<Vec<Entry>>);

struct Entry {
    instances: Weak<Vec<Instance>>,
    /// Which blocks look alike depends on the goal.
    kinds: Vec<BlockId>,
    /// A large one is kept only from the second case on, so that a lone puzzle does not hold it twice once it is narrowed.
    table: Option<Table>,
}

impl Cache {
    /// The same as [`Table::of`].
    pub fn table(&self, model: &Model, budget: &Budget) -> Result<Table, Limit> {
        let kinds: Vec<BlockId> = model.blocks.iter().map(|block| block.kind).collect();
        let fits = |entry: &Entry| entry.instances.as_ptr() == Arc::as_ptr(&model.instances) && entry.kinds == kinds;
        let shared = self.entries().iter().find(|entry| fits(entry)).and_then(|entry| entry.table.clone());
        if let Some(shared) = shared {
            return Ok(shared.for_case(model));
        }
        let table = Table::of(model, budget)?;
        let mut entries = self.entries();
        entries.retain(|entry| entry.instances.strong_count() > 0);
        match entries.iter().position(fits) {
            Some(place) => entries[place].table = Some(table.clone()),
            None => {
                let kept = (table.transitions.len() <= SMALL).then(|| table.clone());
                entries.push(Entry { instances: Arc::downgrade(&model.instances), kinds, table: kept });
            }
        }
        Ok(table)
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::oracle;

    #[test]
    fn only_cases_with_the_same_rules_share_their_transitions() {
        let spec: crate::Spec = "jugs = { a = 3, b = 5 }\ngoal.when = 'b == 4'\n\
            moves.pour = 'for p, q in jugs let n = min(p, q.capacity - q) do p -= n, q += n'\n\
            [[cases]]\nname = 'second'\nstart.a = 1\n[[cases]]\nname = 'third'\ngoal.when = 'b == 1'\n\
            [[cases]]\nname = 'larger'\njugs.b = 7\n[[cases]]\nname = 'first'\nstart.a = 2"
            .parse()
            .unwrap();
        let cache = Cache::default();
        let [_, second, third, larger] = ["first", "second", "third", "larger"].map(|case| {
            let puzzle = spec.case(case).unwrap().compile().unwrap();
            let table = cache.table(puzzle.model(), &oracle::shrunk()).unwrap();
            assert_eq!(table, oracle::declared(puzzle.model()));
            table.transitions
        });
        assert!(Arc::ptr_eq(&second, &third) && !Arc::ptr_eq(&second, &larger));
    }
}
