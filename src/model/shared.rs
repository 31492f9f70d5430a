//! The operands of a term, kept once however many terms use them.
//!
//! Every instance of a move may test the same long sum, so a copy must cost nothing. What would otherwise take a walk
//! over the whole term, such as its size or its hash, is worked out once, when the operands are put together.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::{Term, Unary};

/// One term, or an array or a vector of them. Cloning and hashing take constant time.
pub struct Shared<T>(Arc<(Summary, T)>);

/// What is known of some operands together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Summary {
    hash: u64,
    /// Their parts when written out in full. It saturates.
    pub(super) size: u32,
    pub(super) depth: u16,
    /// The form of each shows that it always has a value.
    pub(super) are_total: bool,
    /// Each is a constant or counts a condition.
    pub(super) are_counts: bool,
    pub(super) mention_stuck: bool,
}

impl Summary {
    pub(super) const NONE: Self =
        Self { hash: 0, size: 0, depth: 0, are_total: true, are_counts: true, mention_stuck: false };

    fn of(operands: &[Term]) -> Self {
        let mut summary = Self { hash: foldhash::fast::FixedState::default().hash_one(operands), ..Self::NONE };
        for operand in operands {
            let inner = operand.summary();
            summary.size = summary.size.saturating_add(inner.size).saturating_add(1);
            summary.depth = summary.depth.max(inner.depth.saturating_add(1));
            summary.are_total &= operand.is_total();
            summary.are_counts &= matches!(operand, Term::Const(_) | Term::Unary(Unary::Count, _));
            summary.mention_stuck |= operand.mentions_stuck();
        }
        summary
    }
}

impl<T> Shared<T> {
    pub(super) fn summary(&self) -> &Summary {
        &self.0.0
    }
}

impl From<Term> for Shared<Term> {
    fn from(operand: Term) -> Self {
        Self(Arc::new((Summary::of(std::slice::from_ref(&operand)), operand)))
    }
}

impl<const N: usize> From<[Term; N]> for Shared<[Term; N]> {
    fn from(operands: [Term; N]) -> Self {
        Self(Arc::new((Summary::of(&operands), operands)))
    }
}

impl From<Vec<Term>> for Shared<Vec<Term>> {
    fn from(mut operands: Vec<Term>) -> Self {
        operands.shrink_to_fit();
        Self(Arc::new((Summary::of(&operands), operands)))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0.1
    }
}

impl<'a> IntoIterator for &'a Shared<Vec<Term>> {
    type Item = &'a Term;
    type IntoIter = std::slice::Iter<'a, Term>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.summary().hash == other.summary().hash && **self == **other
    }
}

impl<T: Eq> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.summary().hash);
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}
