//! The search for one subgoal, on a projection: where a few wanted values stand, and the scarce ones.
//!
//! Every other cell holds some value of the background, and no guard can tell which. So a move applies to the
//! projection exactly if it applies to the position.

use itertools::Itertools;
use smallvec::SmallVec;

use super::shuffles::{Shuffle, Shuffles};
use crate::model::CellId;
use crate::runtime::{Budget, Limit};
use crate::search::{AStar, Distance, Space, Turn};
use crate::table::Code;

/// A step of a wanted value counts as this many moves, and a step of a scarce one toward it as this many. A tile takes
/// three to five, so the search is a little greedy.
const WANTED_WEIGHT: u32 = 6;
const SCARCE_WEIGHT: u32 = 2;
/// Only so many scarce values may move, the nearest to the work. The moves of the rest would swamp the search.
const MOST_MOVING: usize = 2;

/// The cell of each value that is followed: first the wanted ones, and then the other scarce ones.
type Places = SmallVec<[CellId; 6]>;

pub struct Fetch<'a> {
    shuffles: &'a Shuffles<'a>,
    start: Places,
    /// The code of each value that is followed, and where each wanted one belongs.
    codes: Vec<Code>,
    homes: Vec<CellId>,
    is_locked: Vec<bool>,
}

impl<'a> Fetch<'a> {
    /// Each errand is where a wanted value stands and where it belongs. Neither cell is then locked.
    pub fn new(shuffles: &'a Shuffles, position: &[Code], is_locked: &[bool], errands: &[(CellId, CellId)]) -> Self {
        let scarce = shuffles.cells().filter(|cell| shuffles.is_scarce(position[cell.index()]));
        let start: Places = errands.iter().map(|(cell, _)| *cell).chain(scarce).unique().collect();
        let (homes, mut is_locked) = (errands.iter().map(|(_, home)| *home).collect_vec(), is_locked.to_vec());
        homes.iter().for_each(|home| is_locked[home.index()] = false);
        let codes = start.iter().map(|cell| position[cell.index()]).collect();
        Self { shuffles, start, codes, homes, is_locked }
    }

    /// The transitions that do every errand, if so many nodes find them.
    pub fn search(&self, nodes: u64, budget: &Budget) -> Result<Option<Vec<u32>>, Limit> {
        let estimate = Box::new(|places: &Places| Some(self.estimate(places)));
        let mut search = AStar::new(self, self.start.clone(), estimate, None, budget)?;
        let Turn::Found(_) = search.run(self, None, nodes)? else { return Ok(None) };
        let between = |(from, to): (&Places, &Places)| {
            self.moves(from).find(|(_, next)| next == to).expect("a path is made of moves").0
        };
        Ok(Some(search.path().iter().tuple_windows().map(between).collect()))
    }

    /// Where the first wanted value stands that is not home.
    fn focus(&self, places: &Places) -> Option<CellId> {
        places.iter().zip(&self.homes).find(|(place, home)| place != home).map(|(place, _)| *place)
    }

    /// The cells of the scarce values that are free to move, each after its distance from a cell.
    fn scarce(&self, places: &Places, focus: CellId) -> impl Iterator<Item = (u16, CellId)> {
        let is_free =
            |&(place, &code): &(&CellId, &Code)| self.shuffles.is_scarce(code) && !self.is_locked[place.index()];
        places
            .iter()
            .zip(&self.codes)
            .filter(is_free)
            .map(move |(&place, _)| (self.shuffles.distance(place, focus), place))
    }

    fn estimate(&self, places: &Places) -> Distance {
        let steps =
            places.iter().zip(&self.homes).map(|(&place, &home)| u32::from(self.shuffles.distance(place, home)));
        let approach = self.focus(places).and_then(|focus| self.scarce(places, focus).min());
        let approach = approach.map_or(0, |(distance, _)| u32::from(distance));
        ((WANTED_WEIGHT * steps.sum::<u32>() + SCARCE_WEIGHT * approach).into(), 0)
    }

    /// Each transition that is worth trying and applies, with its result.
    fn moves(&self, places: &Places) -> impl Iterator<Item = (u32, Places)> {
        let mut nearest: SmallVec<[_; 4]> = self.scarce(places, self.focus(places).unwrap_or(places[0])).collect();
        nearest.sort_unstable();
        let scarce = nearest.into_iter().take(MOST_MOVING).map(|(_, place)| place);
        let triggers = scarce.chain(places[..self.homes.len()].iter().copied());
        let transitions = triggers.flat_map(|cell| self.shuffles.triggered(cell));
        transitions.filter_map(|&index| Some((index, self.after(&self.shuffles.all[index as usize], places)?)))
    }

    fn after(&self, shuffle @ Shuffle { needs, carries }: &Shuffle, places: &Places) -> Option<Places> {
        let class = |cell: CellId| {
            self.code_at(cell, places).map_or(self.shuffles.background, |code| self.shuffles.classes[code as usize])
        };
        let applies = needs.iter().all(|&(cell, test)| class(cell) & test != 0)
            && carries.iter().all(|(from, _)| !self.is_locked[from.index()]);
        applies.then(|| places.iter().map(|&place| shuffle.moved(place)).collect())
    }

    fn code_at(&self, cell: CellId, places: &Places) -> Option<Code> {
        places.iter().position(|&place| place == cell).map(|value| self.codes[value])
    }
}

impl Space for Fetch<'_> {
    type State = Places;

    fn successors(&self, places: &Places, each: &mut dyn FnMut(Places, u64)) {
        self.moves(places).for_each(|(_, next)| each(next, 1));
    }

    /// Look-alike values may have taken each other's cells.
    fn is_goal(&self, places: &Places) -> bool {
        self.homes.iter().zip(&self.codes).all(|(&home, &code)| self.code_at(home, places) == Some(code))
    }

    fn heap_bytes(&self) -> usize {
        if self.start.spilled() { size_of_val(&self.start[..]) } else { 0 }
    }
}
