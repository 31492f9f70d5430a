//! Permutations and colourings of a few hundred places.

use std::hash::Hash;
use std::ops::Index;

use foldhash::HashMap;

use crate::table::UnionFind;

/// Where a sticker can stand.
pub type Place = u8;
pub const MOST_PLACES: usize = 1 << Place::BITS;

pub fn places(count: usize) -> impl Iterator<Item = Place> + Clone {
    (0..count).map(|place| place as Place)
}

/// A table of `N` places, in which each that is not among these is its own.
pub fn padded<const N: usize>(some: &[Place]) -> [Place; N] {
    std::array::from_fn(|place| some.get(place).copied().unwrap_or(place as Place))
}

/// Where each place's content goes. A position is the permutation that leads to it from the goal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permutation(Vec<Place>);

impl Permutation {
    pub fn identity(count: usize) -> Self {
        places(count).collect()
    }

    /// The one by which each place takes its content from the place given for it.
    pub fn taking(sources: &[Place]) -> Self {
        let mut images = vec![0; sources.len()];
        for (place, &source) in places(sources.len()).zip(sources) {
            images[usize::from(source)] = place;
        }
        Self(images)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_identity(&self) -> bool {
        self.0.is_sorted()
    }

    pub fn images(&self) -> &[Place] {
        &self.0
    }

    /// This one, and then the other.
    pub fn then(&self, other: &Self) -> Self {
        Self(other.carried(&self.0))
    }

    pub fn inverse(&self) -> Self {
        Self::taking(&self.0)
    }

    /// Replaces each of some places by its image.
    #[inline]
    pub fn carry(&self, some: &mut [Place]) {
        some.iter_mut().for_each(|place| *place = self[*place]);
    }

    pub fn carried(&self, some: &[Place]) -> Vec<Place> {
        some.iter().map(|&place| self[place]).collect()
    }
}

impl FromIterator<Place> for Permutation {
    fn from_iter<I: IntoIterator<Item = Place>>(images: I) -> Self {
        Self(images.into_iter().collect())
    }
}

impl Index<Place> for Permutation {
    type Output = Place;

    #[inline(always)]
    fn index(&self, place: Place) -> &Place {
        &self.0[usize::from(place)]
    }
}

/// A partition of the places. Each colour is known by its first place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Colouring(Vec<Place>);

impl Colouring {
    /// Places have one colour if they have one key.
    pub fn by<K: Hash + Eq>(count: usize, key: impl Fn(Place) -> K) -> Self {
        let mut firsts = HashMap::default();
        Self(places(count).map(|place| *firsts.entry(key(place)).or_insert(place)).collect())
    }

    /// The orbits of the group that some permutations generate.
    pub fn orbits(count: usize, generators: &[Permutation]) -> Self {
        generators.iter().fold(Self(places(count).collect()), |orbits, generator| orbits.joined(generator))
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + Clone + use<> {
        places(self.0.len())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The places that have the colour of this one.
    pub fn like(&self, place: Place) -> impl Iterator<Item = Place> + Clone + '_ {
        self.places().filter(move |&other| self[other] == self[place])
    }

    /// The places of each colour.
    pub fn classes(&self) -> impl Iterator<Item = Vec<Place>> {
        self.places().filter(|&place| self[place] == place).map(|first| self.like(first).collect())
    }

    /// How many places have each colour.
    pub fn sizes(&self) -> [u16; MOST_PLACES] {
        let mut sizes = [0; MOST_PLACES];
        self.0.iter().for_each(|&colour| sizes[usize::from(colour)] += 1);
        sizes
    }

    /// With the colours that a permutation mixes made one.
    pub fn joined(&self, permutation: &Permutation) -> Self {
        let mut colours = UnionFind::new(self.len());
        for place in self.places().filter(|&place| self[place] != self[permutation[place]]) {
            colours.join(self[place].into(), self[permutation[place]].into());
        }
        Self(self.0.iter().map(|&colour| colours.first(colour.into()) as Place).collect())
    }

    pub fn is_kept_by(&self, permutation: &Permutation) -> bool {
        self.places().all(|place| self[place] == self[permutation[place]])
    }
}

impl Index<Place> for Colouring {
    type Output = Place;

    #[inline(always)]
    fn index(&self, place: Place) -> &Place {
        &self.0[usize::from(place)]
    }
}
