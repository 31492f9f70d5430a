//! Constant lists. One that is searched again and again, such as a region, gets an index, and so serves as a set.

use std::cell::{Cell, OnceCell};
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::{Item, Key};
use crate::model::Value;

/// A shorter list is quicker to scan than to index.
const INDEX_FROM: usize = 16;

#[derive(Clone, Debug)]
pub(crate) enum List {
    /// The first number and how many. Stays lazy.
    Range(i64, u64),
    Items(Rc<Members>),
}

/// What takes a pass over all of them is kept, since every instance may ask it of the same region.
#[derive(Debug, Default)]
pub(crate) struct Members {
    items: Vec<Item>,
    makeup: OnceCell<Makeup>,
    key: OnceCell<Option<Key>>,
    pub(crate) name: OnceCell<Box<str>>,
    /// Many lists are built to be searched once, so an index waits for the second search.
    was_searched: Cell<bool>,
    /// One for each [`Match`].
    indexes: [OnceCell<Box<Index>>; 2],
}

/// The keys of a list's members. It is hashed in one step, and [`Rc`] finds it equal to itself in one.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ListKey {
    hash: u64,
    pub(super) members: Vec<Key>,
}

impl Hash for ListKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

/// It is boxed where it is kept, since most lists are short and never get one.
type Index = HashMap<Key, Indexes>;

/// Places in a list, in rising order.
pub(crate) type Indexes = SmallVec<[u64; 2]>;

/// What all the members of a list are.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Makeup {
    Places,
    /// Constant numbers: the least and the greatest.
    Numbers(i64, i64),
    Mixed,
}

/// What of a member is compared with a key.
#[derive(Clone, Copy)]
pub(crate) enum Match {
    Whole,
    /// Its first member, if it is a list itself.
    Head,
}

impl Match {
    fn key(self, member: &Item) -> Option<Key> {
        match (self, member) {
            (Self::Whole, _) => member.key(),
            (Self::Head, Item::List(parts)) => parts.iter().next()?.key(),
            (Self::Head, _) => None,
        }
    }
}

impl Deref for Members {
    type Target = [Item];

    fn deref(&self) -> &[Item] {
        &self.items
    }
}

impl List {
    pub(crate) fn of(items: Vec<Item>) -> Self {
        Self::Items(Rc::new(Members { items, ..Members::default() }))
    }

    pub(crate) fn range(least: i64, most: i64) -> Self {
        Self::Range(least, if most < least { 0 } else { most.abs_diff(least).saturating_add(1) })
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Range(_, len) => *len,
            Self::Items(items) => items.len() as u64,
        }
    }

    /// The member at an index below `len`.
    #[inline]
    pub(crate) fn at(&self, index: u64) -> Item {
        match self {
            Self::Range(first, _) => Item::number(first.wrapping_add_unsigned(index)),
            Self::Items(items) => items[index as usize].copy(),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Item> + Clone {
        (0..self.len()).map(|index| self.at(index))
    }

    /// Its first member, if it is numbers that follow one another.
    fn as_run(&self) -> Option<i64> {
        let first = self.iter().next()?.constant_number()?;
        let Self::Items(members) = self else { return Some(first) };
        let follows = |(index, member): (usize, &Item)| {
            member.constant_number().is_some_and(|n| n.checked_sub(first) == Some(index as i64))
        };
        members.iter().enumerate().all(follows).then_some(first)
    }

    /// `None` if some member has none.
    pub(crate) fn key(&self) -> Option<Key> {
        let key = || {
            if let Some(first) = self.as_run() {
                return Some(Key::Run(first, self.len()));
            }
            let members: Vec<_> = self.iter().map(|member| member.key()).collect::<Option<_>>()?;
            Some(Key::List(Rc::new(ListKey { hash: FixedState::default().hash_one(&members), members })))
        };
        match self {
            Self::Range(..) => key(),
            Self::Items(members) => members.key.get_or_init(key).clone(),
        }
    }

    pub(crate) fn makeup(&self) -> Makeup {
        let members = match self {
            Self::Range(_, 0) => return Makeup::Mixed,
            Self::Range(first, len) => return Makeup::Numbers(*first, first.wrapping_add_unsigned(len - 1)),
            Self::Items(members) => members,
        };
        *members.makeup.get_or_init(|| {
            if members.iter().all(|member| matches!(member, Item::Place(_))) {
                return Makeup::Places;
            }
            let widened = |(least, most): (i64, i64), member: &Item| {
                member.constant_number().map(|n| (least.min(n), most.max(n)))
            };
            let ends = members.iter().try_fold((i64::MAX, i64::MIN), widened);
            ends.map_or(Makeup::Mixed, |(least, most)| Makeup::Numbers(least, most))
        })
    }

    /// If not, its members are all places or all constant numbers, and need no look one by one.
    pub(crate) fn is_mixed(&self) -> bool {
        matches!(self.makeup(), Makeup::Mixed)
    }

    /// Where the members stand that match a key.
    pub(crate) fn find(&self, key: &Key, by: Match) -> Indexes {
        let members = match (self, key, by) {
            (Self::Items(members), ..) => members,
            (Self::Range(first, len), Key::Value(Value::Number(number)), Match::Whole) if number >= first => {
                return Some(number.abs_diff(*first)).filter(|index| index < len).into_iter().collect();
            }
            _ => return Indexes::new(),
        };
        let keys = (0..).zip(members.iter()).filter_map(|(index, member)| Some((index, by.key(member)?)));
        if members.len() < INDEX_FROM || !members.was_searched.replace(true) {
            return keys.filter(|(_, own)| own == key).map(|(index, _)| index).collect();
        }
        let index = members.indexes[by as usize].get_or_init(|| {
            let mut places = Box::<Index>::default();
            keys.for_each(|(index, own)| places.entry(own).or_default().push(index));
            places
        });
        index.get(key).cloned().unwrap_or_default()
    }
}
