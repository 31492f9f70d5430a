//! Puts interchangeable parts in order: it packs each into a key, sorts the keys, and unpacks them again.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::parts::Part;
use super::permutation::{Fact, Facts, inverse};
use crate::analysis::tokens::multiset_orders;
use crate::table::{Code, Codes, Field, Layout};

/// The two ways to recode a cell.
const TO_KEY: usize = 0;
const FROM_KEY: usize = 1;

/// One cell of a part: where it stands in a position, and in the part's key.
struct Slot {
    cell: Field,
    key: Field,
    /// If the parts number their values differently: each code as the first part has it, and the way back.
    codes: Option<[Codes; 2]>,
}

impl Slot {
    #[inline(always)]
    fn recoded(&self, way: usize, code: Code) -> Code {
        self.codes.as_ref().map_or(code, |codes| codes[way][code as usize])
    }
}

/// Puts the parts of a family in order, in a packed position.
pub struct Sorter {
    parts: Vec<Vec<Slot>>,
    key_words: usize,
}

type Keys = SmallVec<[u64; 32]>;

impl Sorter {
    pub fn new(family: &[Part], facts: &Facts) -> Self {
        let cells =
            |part: &'_ Part| part.chunk_by(|&a, &b| facts.cell(a) == facts.cell(b)).map(Vec::from).collect_vec();
        let field = |cell: &[Fact]| &facts.layout[facts.cell(cell[0])];
        let key = Layout::new(cells(&family[0]).iter().map(|cell| field(cell).values.clone()));
        let slot = |(cell, key): (&Vec<Fact>, &Field)| {
            let back: Codes = cell.iter().map(|&fact| facts.code(fact)).collect();
            let forth = Codes::from_slice(&inverse(&back));
            Slot { cell: field(cell).clone(), key: key.clone(), codes: (!back.is_sorted()).then_some([forth, back]) }
        };
        let parts = family.iter().map(|part| cells(part).iter().zip(key.fields()).map(slot).collect());
        Self { parts: parts.collect(), key_words: key.words() }
    }

    #[inline]
    fn keys(&self, words: &[u64]) -> Keys {
        let mut keys: Keys = smallvec![0; self.parts.len() * self.key_words];
        for (part, key) in self.parts.iter().zip(keys.chunks_mut(self.key_words)) {
            for slot in part {
                key[slot.key.word] |= slot.key.placed(slot.recoded(TO_KEY, slot.cell.get(words)));
            }
        }
        keys
    }

    #[inline]
    pub fn sort(&self, words: &mut [u64]) {
        let mut keys = self.keys(words);
        if self.key_words == 1 {
            keys.sort_unstable();
        } else {
            keys = keys.chunks(self.key_words).sorted_unstable().flatten().copied().collect();
        }
        for (part, key) in self.parts.iter().zip(keys.chunks(self.key_words)) {
            for slot in part {
                slot.cell.set(words, slot.recoded(FROM_KEY, slot.key.get(key)));
            }
        }
    }

    /// How many different orders the parts of a sorted position have, or some huge number.
    pub fn orders(&self, words: &[u64]) -> u128 {
        multiset_orders(self.keys(words).chunks(self.key_words).dedup_with_count().map(|(count, _)| count))
    }
}
