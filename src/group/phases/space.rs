//! The puzzle as the phases see it: with two more places for each parity that the goal fixes, which a move exchanges if
//! it is odd. A colouring can then ask for the parity while that is still cheap to set.

use itertools::Itertools;

use crate::group::permutation::{Colouring, MOST_PLACES, Permutation, Place};
use crate::group::poses::Poses;

pub struct Space {
    pub moves: Vec<Permutation>,
    pub poses: Poses,
    pub goal: Colouring,
    /// The puzzle's own pieces, and the kinds whose parities are followed.
    own: Poses,
    parities: Vec<Vec<Place>>,
}

impl Space {
    pub fn new(moves: &[Permutation], own: &Poses, goal: &Colouring) -> Self {
        let signs = |kind: &[Place]| moves.iter().map(|step| own.is_odd(kind, step)).collect_vec();
        let is_fixed =
            |kind: &[Place]| kind.iter().all(|&home| goal.like(home).all(|like| own.mates(home).contains(&like)));
        let kinds = own.kinds().filter(|kind| is_fixed(kind)).map(|kind| (kind, signs(kind)));
        let kinds = kinds.filter(|(_, signs)| signs.contains(&true)).unique_by(|(_, signs)| signs.clone());
        let parities = kinds.map(|(kind, _)| kind.to_vec()).take((MOST_PLACES - own.places()) / 2).collect_vec();
        let mut space =
            Self { moves: moves.to_vec(), poses: own.clone(), goal: goal.clone(), own: own.clone(), parities };
        if !space.parities.is_empty() {
            let count = own.places() + 2 * space.parities.len();
            space.moves = moves.iter().map(|step| space.extended(step)).collect();
            space.poses = Poses::of(count, &space.moves);
            let colour = |place: Place| if usize::from(place) < own.places() { goal[place] } else { place };
            space.goal = space.poses.refined(&Colouring::by(count, colour));
        }
        space
    }

    pub fn extended(&self, permutation: &Permutation) -> Permutation {
        let pairs = (self.own.places()..).step_by(2).zip(&self.parities).flat_map(|(first, kind)| {
            let odd = usize::from(self.own.is_odd(kind, permutation));
            [first + odd, first + 1 - odd].map(|place| place as Place)
        });
        permutation.images().iter().copied().chain(pairs).collect()
    }

    /// The logarithm of the number of arrangements of the puzzle's own pieces that show a colouring.
    pub fn log_size(&self, colouring: &Colouring) -> f64 {
        self.own.log_symmetries(&self.own.homes, colouring)
    }

    /// The logarithm of how many times as many arrangements show one colouring as show a finer one.
    pub fn log_index(&self, from: &Colouring, to: &Colouring) -> f64 {
        self.log_size(from) - self.log_size(to)
    }
}
