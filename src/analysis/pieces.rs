//! Tells look-alike values apart by the piece that they are on.
//!
//! The white stickers of a cube look alike, but each stays beside different colours for ever. Places that always move
//! together are a *piece*: a block of imprimitivity, which moves only as a whole and without coming apart.
//!
//! Sound: a sticker's signature is made of the values on its piece and of orbits of pairs of places, and no move
//! changes either. So a signature moves as its sticker does, and it determines the sticker's value.

use itertools::Itertools;

use crate::table::UnionFind;

/// For each place of a piece as seen from one of them: the orbit of that pair of places, and what the place shows.
pub type Signature<T> = Vec<(usize, T)>;

/// For each place, the places of its piece.
pub struct Pieces(Vec<Signature<usize>>);

impl Pieces {
    /// Each permutation gives the place that each place takes its content from.
    pub fn of(places: usize, permutations: &[Vec<u8>]) -> Self {
        let mut pairs = UnionFind::new(places * places);
        for from in permutations.iter().unique() {
            for (one, other) in (0..places).cartesian_product(0..places) {
                pairs.join(one * places + other, usize::from(from[one]) * places + usize::from(from[other]));
            }
        }
        let orbits = (0..places * places).map(|pair| pairs.first(pair)).collect_vec();
        let sizes = orbits.iter().counts();
        let size = |one: usize, other: usize| sizes[&orbits[one * places + other]];
        // Two places move together if their pair has no more places to go than either alone.
        let piece = |one: usize| {
            let together = (0..places).filter(|&other| size(one, other) == size(one, one).min(size(other, other)));
            together.map(|other| (orbits[one * places + other], other)).sorted().collect()
        };
        Self((0..places).map(piece).collect())
    }

    /// The places of the piece that has this place, in order.
    pub fn places(&self, place: usize) -> Vec<usize> {
        self.0[place].iter().map(|&(_, other)| other).sorted().collect()
    }

    pub fn signature<T>(&self, place: usize, shown: impl Fn(usize) -> T) -> Signature<T> {
        self.0[place].iter().map(|&(orbit, other)| (orbit, shown(other))).collect()
    }

    /// Where the sticker with this signature would put each value of its piece if it stood at a place. `None` if it
    /// cannot come there.
    pub fn placed<T: Copy>(&self, signature: &Signature<T>, place: usize) -> Option<Vec<(usize, T)>> {
        let fits = self.0[place].iter().map(|(orbit, _)| orbit).eq(signature.iter().map(|(orbit, _)| orbit));
        fits.then(|| self.0[place].iter().zip(signature).map(|(&(_, other), &(_, shown))| (other, shown)).collect())
    }
}
