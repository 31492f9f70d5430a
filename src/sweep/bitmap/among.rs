//! A space cut down to the positions that a sweep has found.

use super::{Bitmap, Sweep};
use crate::search::{Children, Pruned, Shared, Sieve};
use crate::successors::Packed;

/// Sound if the bitmap has all that were reached, or all that are winning: it then keeps every solution.
pub struct Among<'a> {
    sweep: &'a Sweep,
    bitmap: &'a Bitmap<'a>,
}

impl<'a> Among<'a> {
    pub fn space<S>(space: &'a Shared<'a, S>, sweep: &'a Sweep, bitmap: &'a Bitmap<'a>) -> Pruned<'a, S, Self> {
        Pruned { space, keeps: Self { sweep, bitmap } }
    }
}

impl<S: Packed> Sieve<S> for Among<'_> {
    fn keeps(&self, state: &S) -> bool {
        let bits = self.bitmap.bits();
        bits.has(bits.locate(self.sweep.numbering.place(state.words())))
    }

    /// Each is a read from far away in memory, so all are asked for before any is looked at.
    fn sift(&self, children: &mut Children<S>, first: usize) {
        let bits = self.bitmap.bits();
        let places = self.sweep.numbering.places(&children.states[first..]);
        let numbers: Vec<_> = places.map(|place| bits.locate(place)).collect();
        children.retain(first, |place, _| bits.has(numbers[place]));
    }
}
