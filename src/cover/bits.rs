//! Sets of small numbers: dense for what a search changes, and sparse for what it compares them with.

use itertools::Itertools;

use crate::runtime::cpu::{ones, ones_in};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bits(Box<[u64]>);

/// The words of a set that are not 0, each with its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mask(Box<[(usize, u64)]>);

impl Bits {
    /// The empty set, with room for the numbers below `len`.
    pub fn none(len: usize) -> Self {
        Self(vec![0; len.div_ceil(64)].into())
    }

    pub fn of(members: impl IntoIterator<Item = usize>, len: usize) -> Self {
        let mut bits = Self::none(len);
        members.into_iter().for_each(|member| bits.insert(member));
        bits
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    pub fn has(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, member: usize) {
        self.insert_if(member, true);
    }

    /// Takes no branch on the condition.
    #[inline(always)]
    pub fn insert_if(&mut self, member: usize, condition: bool) {
        self.0[member / 64] |= u64::from(condition) << (member % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, member: usize) {
        self.0[member / 64] &= !(1 << (member % 64));
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        ones_in(self.0.iter().copied())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    pub fn unite(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    pub fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= !other);
    }

    /// How many members the two share.
    pub fn common(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & other).count_ones() as usize).sum()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, other)| own & other != 0)
    }

    pub fn insert_all(&mut self, mask: &Mask) {
        mask.0.iter().for_each(|&(place, word)| self.0[place] |= word);
    }

    #[inline(always)]
    pub fn remove_all(&mut self, mask: &Mask) {
        for &(place, word) in &mask.0 {
            self.0[place] &= !word;
        }
    }

    #[inline(always)]
    pub fn count_in(&self, mask: &Mask) -> usize {
        let mut count = 0;
        for &(place, word) in &mask.0 {
            count += (self.0[place] & word).count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    pub fn meets(&self, mask: &Mask) -> bool {
        mask.0.iter().fold(0, |any, &(place, word)| any | self.0[place] & word) != 0
    }

    /// Its members in a mask, in rising order.
    #[inline(always)]
    pub fn among(&self, mask: &Mask) -> impl Iterator<Item = usize> {
        mask.0.iter().flat_map(|&(place, word)| ones(self.0[place] & word).map(move |bit| 64 * place + bit))
    }
}

impl Mask {
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|&(place, word)| ones(word).map(move |bit| 64 * place + bit))
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|(_, word)| word.count_ones() as usize).sum()
    }

    /// How many words it keeps, which is what using it costs.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.0)
    }
}

impl FromIterator<usize> for Mask {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let words = members.into_iter().sorted().map(|member| (member / 64, 1 << (member % 64)));
        Self(words.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 | b.1)) } else { Err((a, b)) }).collect())
    }
}
