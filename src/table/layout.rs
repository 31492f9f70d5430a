//! Where each cell's bits stand in a packed position.
//!
//! ```text
//! word 0:  ... | large (3 bits) | small (2 bits) |     cells fill each word from the low end,
//! word 1:  ...                                         and none straddles two words
//! ```

use std::sync::Arc;

use crate::model::{CellId, Domain, Position, Reader, Value};

/// A value as its place among the values of its cell.
pub type Code = u32;

/// The most values that a cell may have for the compiler to try each in turn.
pub const NARROW: u64 = 256;

/// One cell's part of a packed position. A cell with one value takes no bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub values: Domain,
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
}

impl Field {
    pub fn is_narrow(&self) -> bool {
        self.values.len() <= NARROW
    }

    /// Whether a block may stand here. The values of blocks come last.
    pub fn may_be_covered(&self) -> bool {
        self.values.at(self.values.len() - 1).as_read() == Value::Covered
    }

    pub fn codes(&self) -> impl Iterator<Item = Code> + Clone + use<> {
        (0..self.values.len()).map(|code| code as Code)
    }

    #[inline(always)]
    pub fn code_of(&self, value: Value) -> Option<Code> {
        self.values.place_of(value).map(|place| place as Code)
    }

    #[inline(always)]
    pub fn value_of(&self, code: Code) -> Value {
        self.values.at(code.into())
    }

    /// Its bits within its word.
    #[inline]
    pub fn mask(&self) -> u64 {
        ((1 << self.bits) - 1) << self.shift
    }

    /// A code moved to its place within its word.
    #[inline]
    pub fn placed(&self, code: Code) -> u64 {
        u64::from(code) << self.shift
    }

    #[inline]
    pub fn get(&self, words: &[u64]) -> Code {
        ((words[self.word] & self.mask()) >> self.shift) as Code
    }

    #[inline]
    pub fn set(&self, words: &mut [u64], code: Code) {
        words[self.word] = words[self.word] & !self.mask() | self.placed(code);
    }
}

/// Where a field stands, and no more, for a loop that reads many.
#[derive(Clone, Copy)]
pub struct Bits {
    word: u32,
    shift: u32,
    mask: Code,
}

impl Bits {
    pub fn of(field: &Field) -> Self {
        Self { word: field.word as u32, shift: field.shift, mask: (field.mask() >> field.shift) as Code }
    }

    #[inline(always)]
    pub fn get(self, words: &[u64]) -> Code {
        (words[self.word as usize] >> self.shift) as Code & self.mask
    }
}

/// A field for every cell of the model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    fields: Arc<[Field]>,
    words: usize,
}

impl Layout {
    pub fn new(domains: impl IntoIterator<Item = Domain>) -> Self {
        let (mut word, mut used) = (0, 0);
        let place = |values: Domain| {
            let bits = values.len().next_power_of_two().ilog2();
            if bits == 0 {
                return Field { values, word: 0, shift: 0, bits };
            }
            if used + bits > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { values, word, shift: used - bits, bits }
        };
        let fields = domains.into_iter().map(place).collect();
        Self { fields, words: word + 1 }
    }

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn cells(&self) -> impl Iterator<Item = CellId> + Clone + use<> {
        (0..self.fields.len()).map(CellId::new)
    }

    /// The cells that can hold more than one value.
    pub fn live_cells(&self) -> impl Iterator<Item = CellId> + Clone + '_ {
        self.cells().filter(|&cell| self[cell].bits > 0)
    }

    pub fn words(&self) -> usize {
        self.words
    }

    pub fn bits(&self) -> u32 {
        self.fields.iter().map(|field| field.bits).sum()
    }

    /// The codes of a canonical position, or `None` if it holds a value that this layout leaves out.
    pub fn codes(&self, canonical: &Position) -> Option<Vec<Code>> {
        self.fields.iter().zip(canonical.values()).map(|(field, &value)| field.code_of(value)).collect()
    }

    /// The canonical position with these codes.
    pub fn position(&self, codes: &[Code]) -> Position {
        Position(self.fields.iter().zip(codes).map(|(field, &code)| field.value_of(code)).collect())
    }

    pub fn pack(&self, codes: &[Code], words: &mut [u64]) {
        self.fields.iter().zip(codes).for_each(|(field, &code)| field.set(words, code));
    }

    pub fn packed(&self, codes: &[Code]) -> Vec<u64> {
        let mut words = vec![0; self.words];
        self.pack(codes, &mut words);
        words
    }

    pub fn unpack(&self, words: &[u64]) -> Vec<Code> {
        self.fields.iter().map(|field| field.get(words)).collect()
    }

    /// Lets terms read a packed position.
    #[inline]
    pub fn reader<'a>(&'a self, words: &'a [u64]) -> impl Reader + 'a {
        #[inline(always)]
        move |cell: CellId| self[cell].value_of(self[cell].get(words))
    }
}

impl std::ops::Index<CellId> for Layout {
    type Output = Field;

    #[inline]
    fn index(&self, cell: CellId) -> &Field {
        &self.fields[cell.index()]
    }
}
