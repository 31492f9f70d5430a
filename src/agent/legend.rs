//! What a table's cells and values stand for: places, each of which holds the agent, a token or nothing.

use itertools::Itertools;
use smallvec::SmallVec;

use super::cells::{Cell, MOST_WORDS};
use super::tokens::{Kind, MOST_KINDS};
use crate::model::{Board, CellId, Model, Value};
use crate::table::{Change, Code, Layout, Table};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Agent,
    Vacant,
    Token(Kind),
}

/// A cell of the table, and its cells in the layers that change.
#[derive(Clone)]
pub struct Place {
    pub ids: SmallVec<[CellId; 2]>,
    pub bit: Cell,
}

/// The values in the cells of a place.
type Look = SmallVec<[Value; 2]>;

pub struct Legend {
    pub places: Vec<Place>,
    /// For each cell of the table, the number of its place.
    numbers: Vec<Option<usize>>,
    /// Walks and pushes make nothing new, so these are all in the start.
    looks: Vec<(Content, Look)>,
}

impl Place {
    fn look(&self, layout: &Layout, code: impl Fn(CellId) -> Code) -> Look {
        self.ids.iter().map(|&id| layout[id].value_of(code(id))).collect()
    }
}

impl Legend {
    /// Each way to take something that the start has once for the agent, and something that a move leaves for vacant.
    pub fn candidates(table: &Table, start: &[Code], model: &Model) -> impl Iterator<Item = Self> {
        let (layout, places) = (&table.layout, places(&table.layout, model).unwrap_or_default());
        let held = places.iter().map(|place| place.look(layout, |id| start[id.index()])).collect_vec();
        let mut looks = held.iter().unique().cloned().collect_vec();
        if !(3..=2 + MOST_KINDS).contains(&looks.len()) {
            looks.clear();
        }
        let is_left = |look: &&Look| {
            let sets_it = |(id, change): &(CellId, Change)| match change {
                Change::Set(code) => look.contains(&layout[*id].value_of(*code)),
                _ => false,
            };
            table.bodies().flat_map(|body| &body.changes).any(sets_it)
        };
        let vacants = looks.iter().filter(is_left).cloned().collect_vec();
        let agents = looks.iter().filter(|&look| held.iter().filter(|&it| it == look).count() == 1).cloned();
        let mut numbers = vec![None; start.len()];
        for (number, place) in places.iter().enumerate() {
            place.ids.iter().for_each(|id| numbers[id.index()] = Some(number));
        }
        let pairs = agents.collect_vec().into_iter().cartesian_product(vacants);
        pairs.filter(|(agent, vacant)| agent != vacant).map(move |(agent, vacant)| {
            let tokens = looks.iter().filter(|&look| *look != agent && *look != vacant).cloned();
            let mut looks = (0..).map(Content::Token).zip(tokens).collect_vec();
            looks.extend([(Content::Agent, agent), (Content::Vacant, vacant)]);
            Self { places: places.clone(), numbers: numbers.clone(), looks }
        })
    }

    pub fn kinds(&self) -> usize {
        self.looks.len() - 2
    }

    /// `None` for a cell that never changes.
    pub fn place_of(&self, id: CellId) -> Option<&Place> {
        Some(&self.places[self.numbers[id.index()]?])
    }

    /// What a place holds if its cells have these codes. `None` if nothing in the start looks so.
    pub fn content(&self, place: &Place, layout: &Layout, code: impl Fn(CellId) -> Code) -> Option<Content> {
        let look = place.look(layout, code);
        self.looks.iter().find(|known| known.1 == look).map(|known| known.0)
    }

    /// All that a place can hold, each with the codes of its cells.
    pub fn contents(&self, place: &Place, layout: &Layout) -> impl Iterator<Item = (Content, Written)> {
        self.looks.iter().filter_map(move |(content, look)| {
            let codes = place.ids.iter().zip(look).map(|(&id, &value)| Some((id, layout[id].code_of(value)?)));
            Some((*content, codes.collect::<Option<_>>()?))
        })
    }
}

/// Some cells, each with a code.
pub type Written = SmallVec<[(CellId, Code); 8]>;

/// The places that can change. `None` if they are too many, or some cell that can change fits in none.
fn places(layout: &Layout, model: &Model) -> Option<Vec<Place>> {
    let is_live = |id: &CellId| layout[*id].bits > 0;
    let layers = model.layers().filter(|layer| layer.members.iter().any(is_live)).collect_vec();
    let stacked = |id: CellId| std::iter::once(id).chain(layers.iter().map(move |layer| layer.members[id.index()]));
    let mut stacks: Vec<SmallVec<_>> = match model.board.as_ref().filter(|_| !layers.is_empty()) {
        Some(board) => board.cells().map(|id| stacked(id).collect()).collect(),
        None => layout.cells().map(|id| stacked(id).collect()).collect(),
    };
    stacks.retain(|ids| ids.iter().any(is_live));
    let bits = numbered(&stacks.iter().map(|ids| ids[0]).collect_vec(), model.board.as_ref());
    let fits = stacks.iter().flatten().copied().filter(is_live).count() == layout.live_cells().count()
        && bits.iter().all(|&bit| bit < 64 * MOST_WORDS);
    fits.then(|| stacks.into_iter().zip(bits).map(|(ids, bit)| Place { ids, bit }).collect())
}

/// Gives each cell a bit, so that like moves have like offsets: by rows, or by columns if that is shorter.
fn numbered(ids: &[CellId], board: Option<&Board>) -> Vec<Cell> {
    let spots: Option<Vec<_>> = ids.iter().map(|id| board?.spots.get(id.index()).copied()).collect();
    let Some(spots) = spots else { return (0..ids.len()).collect() };
    let by_rows = |spots: Vec<(i32, i32)>| {
        let (left, right) = spots.iter().map(|spot| spot.1).minmax().into_option().unwrap_or_default();
        let place = |&(row, column): &(i32, i32)| i64::from(row) * i64::from(right - left + 1) + i64::from(column);
        let first = spots.iter().map(place).min().unwrap_or(0);
        spots.iter().map(|spot| (place(spot) - first) as Cell).collect_vec()
    };
    let columns = by_rows(spots.iter().map(|&(row, column)| (column, row)).collect());
    std::cmp::min_by_key(by_rows(spots), columns, |cells| cells.iter().max().copied())
}
