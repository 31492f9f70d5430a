//! Tells which positions are novel (Lipovetzky and Geffner, "Best-first width search", 2017): those that have a pair of
//! features which no earlier position with the same score had.
//!
//! A greedy search drowns among the positions that only shuffle what it has seen. Taking the novel ones first, it solves
//! a deal of FreeCell in 3,000 positions by counting the cards that are home.

use crate::runtime::cpu::ones;
use crate::runtime::{Budget, Limit, List};

/// Scores that differ by a multiple of this share a table.
const TABLES: usize = 128;

/// Adds a position's features to a set.
pub type Describe<'a, S> = Box<dyn Fn(&S, &mut [u64]) + Send + 'a>;

pub struct Novelty<'a, S> {
    describe: Describe<'a, S>,
    /// For each score that has been met and each feature: the set of those that it has been seen with.
    tables: Vec<Option<List<'a, u64>>>,
    parent: Vec<u64>,
    child: Vec<u64>,
    budget: &'a Budget,
}

impl<'a, S> Novelty<'a, S> {
    /// For sets of so many words.
    pub fn new(words: usize, describe: Describe<'a, S>, budget: &'a Budget) -> Self {
        let tables = std::iter::repeat_with(|| None).take(TABLES).collect();
        Self { describe, tables, parent: vec![0; words], child: vec![0; words], budget }
    }

    /// The position whose children come next.
    pub(super) fn set_parent(&mut self, parent: &S) {
        self.parent.fill(0);
        (self.describe)(parent, &mut self.parent);
    }

    /// Records a child, and gives whether it is novel. It looks only at the pairs that the parent lacks.
    pub(super) fn record(&mut self, child: &S, score: u64) -> Result<bool, Limit> {
        let (words, mut is_novel) = (self.child.len(), false);
        self.child.fill(0);
        (self.describe)(child, &mut self.child);
        let table: &mut [u64] = match &mut self.tables[score as usize % TABLES] {
            Some(table) => table,
            none => none.insert(List::filled(0, 64 * words * words, self.budget)?),
        };
        for (word, (child, parent)) in self.child.iter().zip(&self.parent).enumerate() {
            for bit in ones(child & !parent) {
                for (other_word, others) in self.child.iter().enumerate() {
                    let seen = &mut table[(64 * word + bit) * words + other_word];
                    let new = others & !*seen;
                    *seen |= new;
                    is_novel |= new != 0;
                    ones(new).for_each(|other| table[(64 * other_word + other) * words + word] |= 1 << bit);
                }
            }
        }
        Ok(is_novel)
    }
}
