//! Reads a table whose moves always apply as the generators of a permutation group.

use itertools::Itertools;
use num_bigint::BigUint;

use super::stickers::Stickers;
use super::{action, may_fit, merged};
use crate::analysis::Flow;
use crate::analysis::pieces::Pieces;
use crate::model::{CellId, Value};
use crate::runtime::Budget;
use crate::sweep::Declined;
use crate::table::{Code, Guard, Layout, Table, Transition};

/// A place is a byte.
const MOST_PLACES: usize = 256;

pub struct Twisty {
    /// The cell that each of the first places shows. Further places come from twists.
    pub cells: Vec<CellId>,
    /// What each place shows.
    pub start: Vec<Value>,
    /// What each place may show, by the goal's tests of single cells. Nothing, if no position is a goal.
    pub goal: Vec<Vec<Value>>,
    /// For each move in instance order, the place that each place takes its content from. Where a move would only
    /// exchange look-alikes, it changes nothing and so is not legal.
    pub turns: Vec<Vec<u8>>,
    pub pieces: Pieces,
    /// Each place's cell, and what the place shows for each code of that.
    shows: Vec<(CellId, Vec<Value>)>,
}

impl Twisty {
    pub fn of(table: &Table, flow: &Flow, start: &[Code], budget: &Budget) -> Result<Self, Declined> {
        let layout = &table.layout;
        may_fit(table, MOST_PLACES)?;
        if layout.fields().iter().any(|field| field.may_be_covered()) {
            return Err(Declined::Blocks);
        }
        let actions = action::actions(table, flow, budget)?;
        let mut instances = Vec::new();
        for (action, cases) in actions.values().enumerate() {
            for cases in cases.chunk_by(|one, other| one.instance == other.instance) {
                budget.poll()?;
                if !always_applies(cases, layout) {
                    return Err(Declined::Conditions);
                }
                instances.push((cases[0].instance, action));
            }
        }
        instances.sort_unstable();
        let mut stickers = Stickers::new(layout, MOST_PLACES);
        let permutations = stickers.permutations(&actions.keys().map(Vec::as_slice).collect_vec())?;
        let start = stickers.shown(start);

        Ok(Self {
            cells: layout.live_cells().collect(),
            goal: table.goal.as_ref().map_or_else(|| vec![Vec::new(); start.len()], |goal| stickers.allowed(goal)),
            turns: instances.into_iter().map(|(_, action)| permutations[action].clone()).collect(),
            pieces: Pieces::of(start.len(), &permutations),
            shows: stickers.cells().zip(stickers.allowed(&Guard::default())).collect(),
            start,
        })
    }

    /// What each place shows in a position.
    pub fn shown(&self, codes: &[Code]) -> Vec<Value> {
        self.shows.iter().map(|(cell, values)| values[codes[cell.index()] as usize]).collect()
    }

    /// What a permutation of the cells makes of each place, if it takes them all to places.
    pub fn renamed(&self, image: impl Fn(CellId) -> CellId) -> Option<Vec<u8>> {
        let places_of = |cell: CellId| self.shows.iter().positions(move |(own, _)| *own == cell);
        // The nth place of a cell becomes the nth place of its image.
        let place = |(place, (cell, _)): (usize, &(CellId, _))| {
            let nth = places_of(*cell).position(|other| other == place)?;
            Some(places_of(image(*cell)).nth(nth)? as u8)
        };
        self.shows.iter().enumerate().map(place).collect()
    }
}

/// Whether some one of these cases applies, whatever the cells hold.
fn always_applies(cases: &[&Transition], layout: &Layout) -> bool {
    let tested = cases.iter().flat_map(|case| &case.guard.tests).map(|(cell, _)| *cell).unique().collect_vec();
    let allowed = |case: &&Transition| {
        let set = |&cell| case.guard.allowed(cell, layout).iter().map(|&code| BigUint::from(1u8) << code).sum();
        tested.iter().map(set).collect::<Vec<BigUint>>()
    };
    let allows_all = |sets: &Vec<BigUint>| {
        sets.iter().zip(&tested).all(|(set, &cell)| set.count_ones() == layout[cell].values.len())
    };
    merged(cases.iter().map(allowed).collect()).iter().any(allows_all)
}
