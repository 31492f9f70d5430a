//! Recognises a table whose transitions only move values about, and restates it as permutations of coloured places.

mod action;
mod stickers;
mod twisty;

use std::hash::Hash;
use std::ops::BitOrAssign;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use self::stickers::Stickers;
pub use self::twisty::Twisty;
use super::Declined;
use crate::analysis::Flow;
use crate::analysis::pieces::Pieces;
use crate::model::{CellId, Metric, Value};
use crate::runtime::Budget;
use crate::runtime::cpu::ones;
use crate::table::{Code, Guard, Layout, Table, UnionFind};

/// Places are bytes of one vector, and sets of colours are words.
pub const MOST_PLACES: usize = 64;

/// A kind of piece. Pieces of one colour show the same value, and are not told apart.
pub type Colour = u8;
/// A set of colours, one bit each.
pub type Colours = u64;

pub struct Move {
    /// The place that each place takes its content from.
    pub from: Vec<u8>,
    /// It applies where each of these places holds one of these colours.
    pub tests: Vec<(usize, Colours)>,
}

pub struct Permutations {
    /// The cell that each of the first places shows. Further places come from twists.
    pub cells: Vec<CellId>,
    /// The colour at each place.
    pub start: Vec<Colour>,
    /// What each colour shows.
    pub values: Vec<Value>,
    /// The colours that may come to each place.
    pub visitors: Vec<Colours>,
    pub moves: Vec<Move>,
}

impl Permutations {
    pub fn of(table: &Table, flow: &Flow, start: &[Code], budget: &Budget) -> Result<Self, Declined> {
        let layout = &table.layout;
        let cells = layout.live_cells().collect_vec();
        may_fit(table, MOST_PLACES)?;
        let actions = action::actions(table, flow, budget)?;
        let mut stickers = Stickers::new(layout, MOST_PLACES);
        let permutations = stickers.permutations(&actions.keys().map(Vec::as_slice).collect_vec())?;
        let shown = stickers.shown(start);
        // Following one of a cube's white stickers at a time gives finer choices of where to cut the space.
        let (pieces, mut signatures) = (Pieces::of(shown.len(), &permutations), IndexSet::new());
        let colour = |place| signatures.insert_full(pieces.signature(place, |other| shown[other])).0 as Colour;
        let start = (0..shown.len()).map(colour).collect_vec();
        let values = start.iter().zip(shown).unique_by(|(colour, _)| **colour).map(|(_, value)| value).collect();

        let mut orbits = UnionFind::new(start.len());
        for from in &permutations {
            from.iter().enumerate().for_each(|(place, &source)| orbits.join(place, source.into()));
        }
        let mut colours = vec![0; start.len()];
        for (place, colour) in start.iter().enumerate() {
            colours[orbits.first(place)] |= 1 << colour;
        }
        let visitors = (0..start.len()).map(|place| colours[orbits.first(place)]).collect();

        let mut puzzle = Self { cells, start, values, visitors, moves: Vec::new() };
        for (from, cases) in permutations.into_iter().zip(actions.into_values()) {
            budget.poll()?;
            for allowed in merged(cases.iter().map(|case| puzzle.allowed(&case.guard, layout)).collect()) {
                puzzle.moves.push(Move { from: from.clone(), tests: puzzle.tests(&allowed) });
            }
        }
        Ok(puzzle)
    }

    /// The colours that a guard's tests allow in each live cell.
    pub fn allowed(&self, guard: &Guard, layout: &Layout) -> Vec<Colours> {
        let allowed = |(&cell, &visitors): (&CellId, &Colours)| {
            // A value that the cell never holds may count either way.
            let passes = |&colour: &usize| {
                layout[cell]
                    .code_of(self.values[colour])
                    .map_or(guard.test(cell).is_none(), |code| guard.allows(cell, code))
            };
            ones(visitors).filter(passes).fold(0, |set, colour| set | 1 << colour)
        };
        self.cells.iter().zip(&self.visitors).map(allowed).collect()
    }

    /// The places that rule some colour out, with the colours that they allow.
    pub fn tests(&self, allowed: &[Colours]) -> Vec<(usize, Colours)> {
        allowed.iter().copied().enumerate().filter(|&(place, colours)| colours != self.visitors[place]).collect()
    }

    /// Colours whose places decide which moves apply. In each orbit, no test tells the other colours apart.
    pub fn tested(&self) -> Colours {
        let sets = self.moves.iter().flat_map(|step| &step.tests).map(|(_, colours)| *colours).unique().collect_vec();
        let largest_class = |&orbit: &Colours| {
            let split = |classes: Vec<Colours>, set: &Colours| {
                classes.into_iter().flat_map(|class| [class & set, class & !set]).filter(|&class| class != 0).collect()
            };
            sets.iter().fold(vec![orbit], split).into_iter().max_by_key(|class| class.count_ones()).unwrap_or(0)
        };
        self.visitors.iter().unique().fold(0, |tested, orbit| tested | orbit & !largest_class(orbit))
    }

    /// The codes of the position with this colour at each place, which play must be able to reach.
    pub fn codes(&self, colour_at: impl Fn(usize) -> Colour, layout: &Layout, codes: &mut Vec<Code>) {
        codes.resize(layout.fields().len(), 0);
        for (place, &cell) in self.cells.iter().enumerate() {
            let code = layout[cell].code_of(self.values[usize::from(colour_at(place))]);
            codes[cell.index()] = code.expect("a cell's field has every value that play puts there");
        }
    }
}

/// What can be ruled out without a look at the transitions.
fn may_fit(table: &Table, most_places: usize) -> Result<(), Declined> {
    let layout = &table.layout;
    if table.metric == Metric::Piece {
        return Err(Declined::Chains);
    }
    if table.has_rules() {
        return Err(Declined::Rules);
    }
    if !table.forbids.is_empty() {
        return Err(Declined::Forbids);
    }
    if !(1..=most_places).contains(&layout.live_cells().count()) {
        return Err(Declined::TooManyPlaces);
    }
    if !layout.fields().iter().all(|field| field.is_narrow()) {
        return Err(Declined::WideCell);
    }
    Ok(())
}

/// Joins guards that differ in one cell, so that a transition for each tile reads as one transition for any tile.
fn merged<Set: Default + Eq + Hash + BitOrAssign>(mut guards: Vec<Vec<Set>>) -> Vec<Vec<Set>> {
    for place in 0..guards[0].len() {
        if guards.len() == 1 {
            break;
        }
        let mut by_others: IndexMap<Vec<Set>, Set> = IndexMap::new();
        for mut guard in guards {
            let allowed = std::mem::take(&mut guard[place]);
            *by_others.entry(guard).or_default() |= allowed;
        }
        let rejoin = |(mut guard, allowed): (Vec<Set>, Set)| {
            guard[place] = allowed;
            guard
        };
        guards = by_others.into_iter().map(rejoin).collect();
    }
    guards
}
