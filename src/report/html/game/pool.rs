//! Lists each of many like things once, so that a page can refer to them by number.

use indexmap::IndexSet;
use serde::{Serialize, Serializer};
use serde_json::Value as Json;

#[derive(Default)]
pub struct Pool(IndexSet<Json, foldhash::fast::RandomState>);

impl Pool {
    pub fn add(&mut self, item: Json) -> usize {
        self.0.insert_full(item).0
    }
}

impl Serialize for Pool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.0)
    }
}
