//! The open list of a best-first search: the least key first, and among equals the oldest.
//!
//! Few keys differ, so each has a queue that is threaded through the items. A heap would miss the cache at every level.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::runtime::{Budget, Charge, Limit, List};

/// About what one queue takes in the tree of queues.
const QUEUE_BYTES: u64 = 128;

#[derive(Clone, Copy)]
struct Queue {
    first: u32,
    last: u32,
}

/// Its items are small numbers, and none is on it twice.
pub struct OpenList<'a, K> {
    queues: BTreeMap<K, Queue>,
    /// For each item, the one behind it in its queue, unless it is the last.
    behind: List<'a, u32>,
    most_queues: usize,
    charge: Charge<'a>,
}

impl<'a, K: Copy + Ord> OpenList<'a, K> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { queues: BTreeMap::new(), behind: List::new(budget), most_queues: 0, charge: budget.no_charge() }
    }

    #[inline]
    pub fn push(&mut self, key: K, item: u32) -> Result<(), Limit> {
        while self.behind.len() <= item as usize {
            self.behind.push(0)?;
        }
        match self.queues.entry(key) {
            Entry::Occupied(mut queue) => {
                let last = std::mem::replace(&mut queue.get_mut().last, item);
                self.behind[last as usize] = item;
            }
            Entry::Vacant(queue) => _ = queue.insert(Queue { first: item, last: item }),
        }
        if self.queues.len() > self.most_queues {
            self.most_queues += 1;
            self.charge.add(QUEUE_BYTES)?;
        }
        Ok(())
    }

    /// Takes the next item off, if its key passes a test.
    #[inline]
    pub fn pop_if(&mut self, passes: impl FnOnce(&K) -> bool) -> Option<(K, u32)> {
        let mut queue = self.queues.first_entry().filter(|queue| passes(queue.key()))?;
        let (key, Queue { first, last }) = (*queue.key(), *queue.get());
        if first == last {
            queue.remove();
        } else {
            queue.get_mut().first = self.behind[first as usize];
        }
        Some((key, first))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(K, u32)> {
        self.pop_if(|_| true)
    }

    /// In the order in which they would come off.
    pub fn iter(&self) -> impl Iterator<Item = (K, u32)> {
        self.queues.iter().flat_map(move |(&key, queue)| {
            let behind = move |&item: &u32| (item != queue.last).then(|| self.behind[item as usize]);
            std::iter::successors(Some(queue.first), behind).map(move |item| (key, item))
        })
    }
}
