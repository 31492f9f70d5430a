//! Follows each piece by one of its stickers.
//!
//! The stickers of a piece move together, so the place of one, the piece's *pose*, decides the places of all. A cube's
//! position is then 20 poses in place of 54 places.

use itertools::Itertools;

use super::permutation::{Colouring, Permutation, Place, places};
use crate::analysis::pieces::Pieces;

#[derive(Clone)]
pub struct Poses {
    pub orbits: Colouring,
    /// Each piece's pose in the goal. Pieces of one kind, which can take each other's places, stand together.
    pub homes: Vec<Place>,
    /// For each place, the places of its piece, in an order that every move keeps.
    mates: Vec<Vec<Place>>,
}

impl Poses {
    pub fn of(count: usize, moves: &[Permutation]) -> Self {
        Self::new(count, moves, &Pieces::of(count, &moves.iter().map(|step| step.images().to_vec()).collect_vec()))
    }

    pub fn new(count: usize, moves: &[Permutation], pieces: &Pieces) -> Self {
        let orbits = Colouring::orbits(count, moves);
        let mates = |place| pieces.signature(place, |mate| mate as Place).into_iter().map(|(_, mate)| mate).collect();
        let mates: Vec<Vec<Place>> = (0..count).map(mates).collect();
        let (mut homes, mut is_taken) = (Vec::new(), vec![false; count]);
        let moving = places(count).filter(|&place| orbits.like(place).count() > 1);
        for place in moving.sorted_by_key(|&place| orbits[place]) {
            if !is_taken[usize::from(place)] {
                homes.push(place);
                mates[usize::from(place)].iter().for_each(|&mate| is_taken[usize::from(mate)] = true);
            }
        }
        Self { orbits, homes, mates }
    }

    pub fn places(&self) -> usize {
        self.mates.len()
    }

    pub fn mates(&self, place: Place) -> &[Place] {
        &self.mates[usize::from(place)]
    }

    /// The homes of each kind of piece.
    pub fn kinds(&self) -> impl Iterator<Item = &[Place]> + Clone {
        self.homes.chunk_by(|&one, &other| self.orbits[one] == self.orbits[other])
    }

    /// The permutation that gives the pieces these poses.
    pub fn permutation(&self, poses: &[Place]) -> Permutation {
        let mut images = places(self.places()).collect_vec();
        for (&home, &pose) in self.homes.iter().zip(poses) {
            for (&from, &to) in self.mates(home).iter().zip(self.mates(pose)) {
                images[usize::from(from)] = to;
            }
        }
        images.into_iter().collect()
    }

    /// Tells places apart by their orbits and by the colours of their whole pieces. Moves that keep the one colouring
    /// keep the other.
    pub fn refined(&self, colouring: &Colouring) -> Colouring {
        let colours = |place| self.mates(place).iter().map(|&mate| colouring[mate]).collect_vec();
        Colouring::by(self.places(), |place| (self.orbits[place], colours(place)))
    }

    /// The logarithm of the number of ways to exchange and twist some pieces so that a refined colouring shows no
    /// change.
    pub fn log_symmetries(&self, homes: &[Place], colouring: &Colouring) -> f64 {
        let (mut free, mut total) = (colouring.sizes(), 0.0);
        for &home in homes {
            total += f64::from(free[usize::from(colouring[home])]).ln();
            self.mates(home).iter().for_each(|&mate| free[usize::from(colouring[mate])] -= 1);
        }
        total
    }

    /// Whether a permutation makes an odd number of exchanges among the pieces of one kind.
    pub fn is_odd(&self, kind: &[Place], permutation: &Permutation) -> bool {
        let slot = |&home: &Place| self.mates(permutation[home]).iter().min();
        let own = |&home: &Place| self.mates(home).iter().min();
        let reversed = kind.iter().map(|home| (own(home), slot(home))).tuple_combinations();
        reversed.filter(|(one, other)| (one.0 < other.0) != (one.1 < other.1)).count() % 2 == 1
    }
}
