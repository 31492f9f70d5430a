//! Tells look-alike pieces apart by the company that they keep.
//!
//! The white stickers of a cube look alike, but each stays beside different colours for ever. A sweep that can
//! follow one of them at a time has finer choices of where to cut the space.
//!
//! Sound: a piece's new colour is decided by old colours and by the orbits of pairs of places, which no move
//! changes. So refining after a move equals moving the refined colours, and the new colours determine the old:
//! old and new positions match one to one.

use std::hash::Hash;

use indexmap::IndexSet;
use itertools::Itertools;

use super::Colour;
use crate::table::UnionFind;

/// The colour of each place, where each permutation gives the place that each place takes its content from.
pub fn colours(shown: &[impl Hash + Eq], permutations: &[Vec<u8>]) -> Vec<Colour> {
    let len = shown.len();
    let mut pairs = UnionFind::new(len * len);
    for from in permutations {
        for ((a, &from_a), (b, &from_b)) in from.iter().enumerate().cartesian_product(from.iter().enumerate()) {
            pairs.join(a * len + b, usize::from(from_a) * len + usize::from(from_b));
        }
    }
    let orbits = (0..len * len).map(|pair| pairs.first(pair)).collect_vec();
    let mut colours = numbered(shown.iter());
    loop {
        // A place is paired with itself too, so its own colour and orbit are part of its company.
        let company = |orbits: &[usize]| orbits.iter().copied().zip(colours.iter().copied()).sorted().collect_vec();
        let refined = numbered(orbits.chunks(len).map(company));
        if refined == colours {
            return colours;
        }
        colours = refined;
    }
}

/// Numbers the different items in the order that they first appear.
pub fn numbered<T: Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<Colour> {
    let mut seen = IndexSet::new();
    items.map(|item| seen.insert_full(item).0 as Colour).collect()
}
