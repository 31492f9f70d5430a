//! Spells a move that twists as one that only moves, by giving a cell a place for each way its value can be turned.
//!
//! A burnt pancake that holds 3 becomes two places, which show 3 and -3: turning it over exchanges them. Where no
//! transition changes a value on its way, each cell is one place.

use indexmap::IndexSet;
use itertools::Itertools;

use super::action::Origin;
use crate::model::{CellId, Value};
use crate::sweep::Declined;
use crate::table::{Code, Guard, Layout};

/// What a place shows for each value that its cell may hold, both as indexes into the list of all values.
type View = Vec<usize>;

pub struct Stickers<'a> {
    layout: &'a Layout,
    most_places: usize,
    values: IndexSet<Value>,
    /// The first shows each value as it is.
    views: IndexSet<View>,
    /// A cell and a view. The live cells, as they are, come first.
    places: IndexSet<(CellId, usize)>,
}

impl<'a> Stickers<'a> {
    pub fn new(layout: &'a Layout, most_places: usize) -> Self {
        let values: IndexSet<Value> = layout.live_cells().flat_map(|cell| layout[cell].values.values()).collect();
        let views = IndexSet::from([(0..values.len()).collect()]);
        Self { layout, most_places, values, views, places: layout.live_cells().map(|cell| (cell, 0)).collect() }
    }

    /// For each action, the place that each place takes its content from. Adds the places that this needs.
    pub fn permutations(&mut self, actions: &[&[(CellId, Origin)]]) -> Result<Vec<Vec<u8>>, Declined> {
        let mut permutations = vec![Vec::new(); actions.len()];
        let mut next = 0;
        while let Some(&(cell, view)) = self.places.get_index(next) {
            for (action, from) in actions.iter().zip(&mut permutations) {
                let source = match action.binary_search_by_key(&cell, |(written, _)| *written) {
                    Ok(found) => self.source(&action[found].1, view),
                    Err(_) => next,
                };
                if source >= self.most_places {
                    return Err(Declined::TooManyPlaces);
                }
                from.push(source as u8);
            }
            next += 1;
        }
        let loses_nothing = permutations.iter().all(|from| from.iter().all_unique());
        if loses_nothing { Ok(permutations) } else { Err(Declined::NotPermutations) }
    }

    /// The place that shows, before a write, what a view of the written cell shows after it.
    fn source(&mut self, origin: &Origin, mut view: usize) -> usize {
        if let Some(turn) = &origin.turn {
            let field = &self.layout[origin.cell];
            let turned = |&value: &Value| field.code_of(value).map_or(value, |code| turn[code as usize]);
            let composed = self.values.iter().map(|value| self.views[view][self.index(turned(value))]).collect();
            view = self.views.insert_full(composed).0;
        }
        self.places.insert_full((origin.cell, view)).0
    }

    /// Each place's cell.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        self.places.iter().map(|&(cell, _)| cell)
    }

    /// What each place shows in a position.
    pub fn shown(&self, codes: &[Code]) -> Vec<Value> {
        self.places.iter().map(|&place| self.show(place, codes[place.0.index()])).collect()
    }

    /// What each place may show where a guard's tests pass.
    pub fn allowed(&self, guard: &Guard) -> Vec<Vec<Value>> {
        let allowed = |&place: &(CellId, usize)| {
            guard.allowed(place.0, self.layout).into_iter().map(|code| self.show(place, code)).collect()
        };
        self.places.iter().map(allowed).collect()
    }

    fn show(&self, (cell, view): (CellId, usize), code: Code) -> Value {
        self.values[self.views[view][self.index(self.layout[cell].value_of(code))]]
    }

    fn index(&self, value: Value) -> usize {
        self.values.get_index_of(&value).expect("a turn gives only values of the live cells that it joins")
    }
}
