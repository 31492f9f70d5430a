//! What a cell can hold, and the ordered sets of values that cells range over.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Declares a small index type, so that one kind of number cannot stand in for another.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            pub(crate) fn new(index: usize) -> Self {
                Self(u32::try_from(index).expect("the language's limits keep indexes small"))
            }

            /// Its place in the list that it indexes, from 0.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use id;

id! {
    /// A cell. Board cells come first, in reading order. This is not the label that the user wrote.
    CellId
}
id! {
    /// A named piece. The members of a family are numbers instead.
    PieceId
}
id! {
    /// A symbol that some variable declares.
    SymbolId
}
id! {
    /// A block, in the order of `for b in blocks`.
    BlockId
}

/// What a cell holds, or an expression gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// An empty cell. On a board with a family, `empty` is `Number(0)` everywhere and this is never used.
    Empty,
    /// A number, or that member of the board's family.
    Number(i64),
    /// `true` or `false`.
    Bool(bool),
    /// A named piece.
    Piece(PieceId),
    /// A symbol.
    Symbol(SymbolId),
    /// A cell of this block.
    Block(BlockId),
    /// A cell of some block: what an expression sees in place of `Block`.
    Covered,
    /// What a place off the board holds.
    Outside,
}

impl Value {
    pub(crate) fn number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub(crate) fn boolean(self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(truth) } else { None }
    }

    /// The value as expressions see it: they cannot tell one block from another.
    pub(crate) fn as_read(self) -> Self {
        if let Self::Block(_) = self { Self::Covered } else { self }
    }
}

/// The values of a cell, in their declared order. Never empty, and cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain(Members);

#[derive(Clone, Debug, Eq)]
enum Members {
    /// Both ends included. Stays lazy, since a jug may hold 2^32 values.
    Range(i64, i64),
    /// The values, and their places sorted by value.
    List(Arc<[Value]>, Arc<[u32]>),
}

/// Thousands of cells may share one list, so it is not read where that can be helped.
impl PartialEq for Members {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Range(a, b), Self::Range(c, d)) => (a, b) == (c, d),
            (Self::List(a, _), Self::List(b, _)) => Arc::ptr_eq(a, b) || a == b,
            _ => false,
        }
    }
}

impl Hash for Members {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Range(least, most) => (least, most).hash(state),
            Self::List(values, _) => values.hash(state),
        }
    }
}

impl Domain {
    pub(crate) fn range(least: i64, most: i64) -> Self {
        Self(Members::Range(least, most))
    }

    /// The domain of these distinct values. Equal lists give equal domains, however they were written.
    pub(crate) fn of(values: Vec<Value>) -> Self {
        let follows =
            |pair: &[Value]| pair[0].number().and_then(|n| n.checked_add(1)).map(Value::Number) == Some(pair[1]);
        if let (Some(&Value::Number(least)), Some(&Value::Number(most))) = (values.first(), values.last())
            && values.windows(2).all(follows)
        {
            return Self::range(least, most);
        }
        let mut sorted: Vec<u32> = (0..values.len() as u32).collect();
        sorted.sort_by_key(|&place| values[place as usize]);
        Self(Members::List(values.into(), sorted.into()))
    }

    pub(crate) fn len(&self) -> u64 {
        match &self.0 {
            Members::Range(least, most) => most.abs_diff(*least) + 1,
            Members::List(values, _) => values.len() as u64,
        }
    }

    /// The value at a place below `len`.
    #[inline(always)]
    pub(crate) fn at(&self, place: u64) -> Value {
        match &self.0 {
            Members::Range(least, _) => Value::Number(least + place as i64),
            Members::List(values, _) => values[place as usize],
        }
    }

    #[inline(always)]
    pub(crate) fn place_of(&self, value: Value) -> Option<u64> {
        match &self.0 {
            Members::Range(least, most) => {
                value.number().filter(|n| least <= n && n <= most).map(|n| n.abs_diff(*least))
            }
            Members::List(values, sorted) => place_in_list(value, values, sorted),
        }
    }

    pub(crate) fn contains(&self, value: Value) -> bool {
        self.place_of(value).is_some()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = Value> + Clone + '_ {
        (0..self.len()).map(|place| self.at(place))
    }

    /// Its two ends, if it is a run of consecutive numbers.
    pub(crate) fn as_range(&self) -> Option<(i64, i64)> {
        if let Members::Range(least, most) = self.0 { Some((least, most)) } else { None }
    }
}

/// Stands apart so that the test of a range is small enough to inline.
fn place_in_list(value: Value, values: &[Value], sorted: &[u32]) -> Option<u64> {
    const SHORT: usize = 4;
    if values.len() <= SHORT {
        return values.iter().position(|own| *own == value).map(|place| place as u64);
    }
    let found = sorted.binary_search_by_key(&value, |&place| values[place as usize]).ok()?;
    Some(sorted[found].into())
}
