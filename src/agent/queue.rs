//! The lengths of lines of play, and the open list of the searches that go by them.

use std::collections::BTreeMap;

use super::reading::Costs;
use crate::runtime::{Budget, Limit, List};

/// A cost, and then a number of moves.
pub type Length = (u64, u32);

pub const UNREACHED: Length = (u64::MAX, u32::MAX);

impl Costs {
    #[inline]
    pub(super) fn after(self, (cost, moves): Length, walks: u32, pushes: u32) -> Length {
        let more = u64::from(walks) * u64::from(self.walk) + u64::from(pushes) * u64::from(self.push);
        (cost + more, moves + walks + pushes)
    }

    /// The least length after at least so many pushes, and at least so many moves in all.
    #[inline]
    pub(super) fn at_least(self, length: Length, pushes: u32, moves: u32) -> Length {
        Self { walk: self.walk.min(self.push), ..self }.after(length, moves.saturating_sub(pushes), pushes)
    }
}

/// Gives the items of the least length first, and of those the latest.
pub struct Queue<'a, T> {
    buckets: BTreeMap<Length, List<'a, T>>,
    budget: &'a Budget,
}

impl<'a, T> Queue<'a, T> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { buckets: BTreeMap::new(), budget }
    }

    #[inline]
    pub fn push(&mut self, length: Length, item: T) -> Result<(), Limit> {
        self.buckets.entry(length).or_insert_with(|| List::new(self.budget)).push(item)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(Length, T)> {
        loop {
            let mut first = self.buckets.first_entry()?;
            match first.get_mut().pop() {
                Some(item) => return Some((*first.key(), item)),
                None => drop(first.remove()),
            }
        }
    }
}
