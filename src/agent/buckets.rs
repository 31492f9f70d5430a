//! The open list of the greedy search: a queue for each mix of features, and the queues take turns.
//!
//! One queue would sink all of its effort into whichever dead end scores best. Here a queue that `r` queues match or beat
//! in every feature, itself included, gets one turn in some power of `r`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::runtime::{Budget, Charge, Limit};

/// Each turn looks at every bucket. Beyond so many, new mixes share the last.
const MOST_BUCKETS: usize = 1 << 12;

pub type Key = [u8; 4];

struct Bucket<T> {
    key: Key,
    due: u64,
    queue: BinaryHeap<Reverse<T>>,
}

pub struct Buckets<'a, T> {
    buckets: Vec<Bucket<T>>,
    clock: u64,
    charge: Charge<'a>,
}

impl<'a, T: Ord> Buckets<'a, T> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { buckets: Vec::new(), clock: 0, charge: budget.no_charge() }
    }

    pub fn add(&mut self, key: Key, items: impl ExactSizeIterator<Item = T>) -> Result<(), Limit> {
        let found = self.buckets.iter().position(|bucket| bucket.key == key);
        let place = found.unwrap_or(self.buckets.len().min(MOST_BUCKETS - 1));
        if place == self.buckets.len() {
            self.buckets.push(Bucket { key, due: 0, queue: BinaryHeap::new() });
        }
        let queue = &mut self.buckets[place].queue;
        if queue.len() + items.len() > queue.capacity() {
            let more = items.len().max(queue.capacity() / 2);
            self.charge.add((more * size_of::<T>()) as u64)?;
            queue.reserve_exact(queue.capacity() + more - queue.len());
        }
        items.for_each(|item| queue.push(Reverse(item)));
        Ok(())
    }

    /// The bucket whose turn it is, unless all are empty.
    pub fn take_turn(&mut self, power: u32) -> Option<usize> {
        let waiting = || self.buckets.iter().enumerate().filter(|(_, bucket)| !bucket.queue.is_empty());
        let (place, &Bucket { key, due, .. }) = waiting().min_by_key(|(_, bucket)| bucket.due)?;
        let rank = waiting().filter(|(_, other)| other.key.iter().zip(&key).all(|(a, b)| a <= b)).count() as u64;
        self.clock = self.clock.max(due);
        self.buckets[place].due = self.clock + rank.pow(power);
        Some(place)
    }

    /// The least item of a bucket.
    pub fn pop(&mut self, bucket: usize) -> Option<T> {
        self.buckets[bucket].queue.pop().map(|Reverse(item)| item)
    }
}
