//! Writes any element of a group as a word, by a stabiliser chain whose entries are words (Minkwitz, "An algorithm for
//! solving the factorization problem in permutation groups", 1998).
//!
//! Its solutions are several times as long as those of the phases, but it cannot fail: each round sifts ever longer
//! random words, and those fill every level in the end. It needs no move to have an inverse.

use itertools::Itertools;

use super::chain::Chain;
use super::permutation::{Permutation, Place};
use super::words::{Sequence, Word, scatter};
use crate::runtime::{Budget, Limit};

/// The first round keeps no word longer than this, and each one after it allows a quarter more.
const FIRST_LENGTH: usize = 8;
/// A round tries so many products for each entry, and so many random words.
const PRODUCTS: usize = 24;
const WALKS: usize = 256;

struct Table<'a> {
    base: &'a [Place],
    /// For each level and place, a word that fixes the base before that level, and takes the place to the level's own.
    entries: Vec<Vec<Option<Sequence>>>,
    longest: usize,
    throws: u64,
    budget: &'a Budget,
}

/// A word that undoes an element of the chain's group, which `moves` generate.
pub fn undo(element: &Permutation, chain: &Chain, moves: &[Permutation], budget: &Budget) -> Result<Word, Limit> {
    let (count, moves) = (element.len(), Sequence::of_each(moves));
    let entries = vec![vec![None; count]; chain.base.len()];
    let mut table = Table { base: &chain.base, entries, longest: FIRST_LENGTH, throws: 0, budget };
    let size: usize = chain.levels.iter().map(|level| level.transversal.len()).sum();
    loop {
        if let Some(word) = table.undo(element) {
            return Ok(word);
        }
        let _charge = budget.charge((size * (count + size_of::<u16>() * table.longest)) as u64)?;
        table.sift_walks(&moves)?;
        table.sift_products()?;
        table.longest += table.longest / 4;
    }
}

impl Table<'_> {
    fn undo(&self, element: &Permutation) -> Option<Word> {
        let mut rest = Sequence { permutation: element.clone(), word: Word::new() };
        for (entries, &place) in self.entries.iter().zip(self.base) {
            if rest.permutation[place] != place {
                rest = rest.then(entries[usize::from(rest.permutation[place])].as_ref()?);
            }
        }
        Some(rest.word)
    }

    fn below(&mut self, bound: usize) -> usize {
        self.throws += 1;
        (scatter(self.throws) % bound as u64) as usize
    }

    fn sift_walks(&mut self, moves: &[Sequence]) -> Result<(), Limit> {
        for step in moves {
            self.sift(step.clone(), 0);
        }
        for walk in 0..WALKS {
            self.budget.poll()?;
            let mut sequence = moves[self.below(moves.len())].clone();
            // Most walks are short, since short entries are the useful ones.
            for _ in 0..self.below(self.longest / (1 + walk % 16) + 2) {
                let step = &moves[self.below(moves.len())];
                sequence.permutation = sequence.permutation.then(&step.permutation);
                sequence.word.extend(&step.word);
            }
            self.sift(sequence, 0);
        }
        Ok(())
    }

    /// Products of a level's entries and those of the same or deeper levels, in either order.
    fn sift_products(&mut self) -> Result<(), Limit> {
        for level in 0..self.base.len() {
            let filled =
                |level: usize| self.entries[level].iter().positions(Option::is_some).map(move |at| (level, at));
            let (own, all) = (filled(level).count(), (level..self.base.len()).flat_map(filled).collect_vec());
            for turn in 0..PRODUCTS * own {
                self.budget.poll_at(turn)?;
                let mut pair = [own, if turn % 2 == 0 { own } else { all.len() }].map(|among| all[self.below(among)]);
                pair.rotate_left(self.below(2));
                let [first, second] = pair.map(|(level, at)| self.entries[level][at].as_ref().expect("it is filled"));
                self.sift(first.then(second), level);
            }
        }
        Ok(())
    }

    /// Offers a sequence to a level, and what that level leaves of it to the next.
    fn sift(&mut self, mut sequence: Sequence, level: usize) {
        for (entries, &place) in self.entries.iter_mut().zip(self.base).skip(level) {
            if sequence.word.len() > self.longest {
                return;
            }
            let image = sequence.permutation[place];
            if image == place {
                continue;
            }
            let rest = entries[usize::from(image)].as_ref().map(|entry| sequence.then(entry));
            let source = sequence.permutation.images().iter().position(|&image| image == place);
            let entry = &mut entries[source.expect("a permutation leads to every place")];
            if entry.as_ref().is_none_or(|entry| sequence.word.len() < entry.word.len()) {
                *entry = Some(sequence);
            }
            let Some(rest) = rest else { return };
            sequence = rest;
        }
    }
}
