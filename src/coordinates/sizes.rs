//! Foresees how many placements a pattern has, from its pieces alone. A wrong guess costs only speed.

use itertools::Itertools;
use smallvec::SmallVec;

use super::coloured::Coloured;
use crate::group::Place;

/// The pieces that can take each other's places.
struct Pool {
    /// The colours on each, each with the next one round the piece.
    pieces: Vec<Vec<[usize; 2]>>,
    /// In how many ways one can stand in a place.
    twists: f64,
}

pub struct Sizes(Vec<Pool>);

impl Sizes {
    pub fn of(puzzle: &Coloured) -> Self {
        let orbit = |piece: &Vec<usize>| piece.iter().map(|&place| puzzle.orbits[place as Place]).min();
        let pool = |(first, pieces): (Option<Place>, Vec<&Vec<usize>>)| {
            let colours = |piece: &&Vec<usize>| {
                piece
                    .iter()
                    .map(|&place| [place, puzzle.beside[place]].map(|at| puzzle.first_goal()[at].into()))
                    .collect()
            };
            let twists = pieces[0].iter().filter(|&&place| Some(puzzle.orbits[place as Place]) == first).count() as f64;
            Pool { pieces: pieces.iter().map(colours).collect(), twists }
        };
        Self(puzzle.pieces.iter().into_group_map_by(|piece| orbit(piece)).into_iter().sorted().map(pool).collect())
    }

    /// The placements, where colours with the same label look alike. Labels must be scattered, like hashes.
    pub fn placements(&self, label: impl Fn(usize) -> u64) -> f64 {
        let mut size = 1.0;
        for Pool { pieces, twists } in &self.0 {
            let (mut sorts, mut twisted) = (SmallVec::<[u64; 32]>::new(), 0);
            for piece in pieces {
                // Mirror images are different sorts of piece.
                let pair = |&[one, next]: &[usize; 2]| (!label(one)).wrapping_mul(label(next).rotate_left(23) | 1);
                let sort = piece.iter().map(pair).fold(0, u64::wrapping_add);
                sorts.push(sort);
                size *= sorts.len() as f64 / sorts.iter().filter(|&&other| other == sort).count() as f64;
                twisted += usize::from(!piece.iter().map(|&[colour, _]| label(colour)).all_equal());
            }
            // In most puzzles the others' twists decide the last one's.
            size *= twists.powi(twisted.min(pieces.len().max(2) - 1) as i32);
        }
        size
    }
}
