//! Tests many fields of one word at once.
//!
//! ```text
//! difference   011 000 100     the word, XORed with the codes wanted or with the fields compared
//! + low        011 011 011     carries into a field's top bit just where its lower bits are not all zero
//! top bits     1   0   1       ORed with the difference's own: the fields that differ
//! ```

use super::NodeId;
use crate::table::{Code, Field};

#[derive(Clone, Copy, Default)]
pub struct Probe {
    word: u32,
    /// The fields compared are masked out of another word, rotated, and multiplied by `spread` to copy them into place.
    other: u32,
    turn: u32,
    /// The child of its lowest test. Those of the others follow.
    pub first_child: NodeId,
    compared: u64,
    spread: u64,
    codes: u64,
    /// The top bit of each field tested, and its other bits.
    top: u64,
    low: u64,
    /// The top bits of the fields that must be equal.
    equal: u64,
}

/// Probes of one family can be joined.
pub type Family = (u32, u32, u32, bool, u64);

impl Probe {
    pub fn of_code(field: &Field, code: Code, is_equal: bool) -> Self {
        let top = 1 << (field.shift + field.bits - 1);
        let (word, equal) = (field.word as u32, if is_equal { top } else { 0 });
        Self { word, codes: field.placed(code), top, low: field.mask() & !top, equal, ..Self::default() }
    }

    /// The ways to compare two fields: beside other pairs that are as far apart, or either among the many that the
    /// other is compared with.
    pub fn of_pair(a: &Field, b: &Field, is_equal: bool) -> [Self; 3] {
        let compare = |field: &Field, other: &Field, landing: u32, spread| Self {
            other: other.word as u32,
            turn: (u64::BITS + landing - other.shift) % u64::BITS,
            compared: other.mask(),
            spread,
            ..Self::of_code(field, 0, is_equal)
        };
        [compare(a, b, a.shift, 1), compare(a, b, 0, a.placed(1)), compare(b, a, 0, b.placed(1))]
    }

    /// A probe that spreads one field shares that with its family. Others share only their distance.
    pub fn family(&self) -> Family {
        (self.word, self.other, self.turn, self.spread > 0, if self.spread > 1 { self.compared } else { 0 })
    }

    pub fn lowest_first(&self) -> u64 {
        self.top
    }

    /// Takes on the tests of a probe of its family, unless they have a field in common.
    pub fn absorb(&mut self, more: &Self) -> bool {
        let is_apart = self.top & more.top == 0;
        if is_apart {
            self.compared |= more.compared;
            self.spread |= more.spread;
            self.codes |= more.codes;
            self.top |= more.top;
            self.low |= more.low;
            self.equal |= more.equal;
        }
        is_apart
    }

    /// The top bit of each field whose test passes.
    #[inline(always)]
    pub fn passing(&self, words: &[u64]) -> u64 {
        let compared = (words[self.other as usize] & self.compared).rotate_left(self.turn).wrapping_mul(self.spread);
        let difference = words[self.word as usize] ^ self.codes ^ compared;
        (((difference & self.low) + self.low) | difference) & self.top ^ self.equal
    }

    #[inline(always)]
    pub fn all_pass(&self, words: &[u64]) -> bool {
        self.passing(words) == self.top
    }

    /// The child of the test with this top bit.
    #[inline(always)]
    pub fn child(&self, bit: usize) -> NodeId {
        self.first_child + (self.top & ((1 << bit) - 1)).count_ones()
    }
}
