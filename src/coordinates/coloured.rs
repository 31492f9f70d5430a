//! Restates a twisty puzzle with a colour for each sticker that can be told from the others by its piece.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::group::{Colouring, Permutation};
use crate::model::Value;
use crate::sweep::permutations::Twisty;
use crate::table::{Code, Layout};

pub const MOST_PLACES: usize = 128;
/// A turn's number is a byte.
const MOST_TURNS: usize = 256;

/// The first place that has such a sticker in one of the goals.
pub type Colour = u8;

/// What the starts of one puzzle have in common.
#[derive(PartialEq, Eq)]
pub struct Coloured {
    /// Each different move, in instance order.
    pub turns: Vec<Permutation>,
    /// The colour at each place of each goal. There is one at least.
    pub goals: BTreeSet<Vec<Colour>>,
    /// What each colour shows.
    pub values: Vec<Value>,
    /// The places of each piece.
    pub pieces: Vec<Vec<usize>>,
    /// For each place, the next one round its piece.
    pub beside: Vec<usize>,
    pub orbits: Colouring,
}

impl Coloured {
    /// The puzzle, and its start's colours. `None` if it is too large, or if no goal has the start's pieces. Play
    /// changes no piece, so the goals that have others are left out.
    pub fn of(twisty: &Twisty, goals: &[Vec<Code>]) -> Option<(Self, Vec<Colour>)> {
        let places = twisty.start.len();
        let turns = twisty.turns.iter().map(|turn| Permutation::taking(turn)).unique().collect_vec();
        if places > MOST_PLACES || turns.len() > MOST_TURNS {
            return None;
        }
        let signatures =
            |shown: &[Value]| (0..places).map(|place| twisty.pieces.signature(place, |at| shown[at])).collect_vec();
        let start = signatures(&twisty.start);
        let has_its_pieces = |shown: &Vec<Value>| signatures(shown).iter().sorted().eq(start.iter().sorted());
        let goals = goals.iter().map(|codes| twisty.shown(codes)).filter(has_its_pieces).collect_vec();
        let first = signatures(goals.first()?);
        let colours = |shown: &Vec<Value>| {
            let colour = |own| first.iter().position(|other| other == own).expect("it has the same pieces") as Colour;
            signatures(shown).iter().map(colour).collect_vec()
        };
        let beside = |place| {
            let mut others = twisty.pieces.signature(place, |other| other).into_iter().map(|(_, other)| other);
            others.find(|&other| other != place).unwrap_or(place)
        };
        let puzzle = Self {
            orbits: Colouring::orbits(places, &turns),
            turns,
            goals: goals.iter().map(colours).collect(),
            values: goals[0].clone(),
            pieces: (0..places).map(|place| twisty.pieces.places(place)).unique().collect(),
            beside: (0..places).map(beside).collect(),
        };
        Some((puzzle, colours(&twisty.start)))
    }

    pub fn places(&self) -> usize {
        self.orbits.len()
    }

    pub fn first_goal(&self) -> &[Colour] {
        self.goals.first().expect("there is a goal")
    }

    /// Whether a position is as far from the goal as its inverse is. It is if the position is one permutation, with
    /// no look-alikes and one goal, and every move can be taken back: a solution read backward then solves the inverse.
    pub fn has_inverses(&self) -> bool {
        self.goals.len() == 1
            && self.first_goal().iter().all_unique()
            && self.turns.iter().all(|turn| self.turns.contains(&turn.inverse()))
    }

    /// The codes of a position that play reaches.
    pub fn codes(&self, colours: &[Colour], layout: &Layout) -> Vec<Code> {
        let mut codes = vec![0; layout.fields().len()];
        for (cell, &colour) in layout.live_cells().zip(colours) {
            let code = layout[cell].code_of(self.values[usize::from(colour)]);
            codes[cell.index()] = code.expect("a cell's field has every value that play puts there");
        }
        codes
    }
}
