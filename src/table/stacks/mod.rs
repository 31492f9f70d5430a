//! Reads a table as stacks, such as tubes of balls: runs of cells that fill from one end, between which every move pours
//! some like pieces.
//!
//! Which cell rests on which is guessed from the tests. That the moves are such pours is then proved, by playing each on
//! stacks of every height with unknown pieces ([`trial`]).

mod trial;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Code, Layout, Table};
use crate::model::{CellId, Metric};
use crate::runtime::{Budget, Fuel, Limit, Threshold};

/// The code of a cell that holds no piece.
pub const EMPTY: Code = 0;
pub const MOST_STACKS: usize = 64;
const MOST_HEIGHT: usize = 16;
/// A smaller table is searched as quickly without a reading.
const FEWEST_TRANSITIONS: Threshold<usize> = Threshold { usual: 256, shrunk: 1 };
const FUEL_EACH_TRANSITION: u64 = 1 << 11;

/// Where no stack has a hole, every move is one of the pours, and leaves none.
pub struct Stacks {
    /// The cells of each stack, from the bottom up. They all have the same values.
    pub cells: Vec<Vec<CellId>>,
    /// For each cell: its stack, and how many cells are under it.
    levels: Vec<Option<(usize, usize)>>,
    /// In the order of their transitions.
    pub pours: Vec<Pour>,
}

/// What a move may do: take equal pieces off one stack, and put them on another.
#[derive(Clone, Copy)]
pub struct Pour {
    pub transition: u32,
    /// The stack that it takes from and the one that it adds to, and their heights before.
    pub stacks: [u8; 2],
    pub heights: [u8; 2],
    pub pieces: u8,
    /// Whether they may land on a piece that differs from them.
    pub may_mix: bool,
}

impl Stacks {
    pub fn of(table: &Table, budget: &Budget) -> Result<Option<Self>, Limit> {
        let size = table.transitions.len() + table.rules.iter().map(Vec::len).sum::<usize>();
        if size < budget.threshold(FEWEST_TRANSITIONS) || table.metric != Metric::Step {
            return Ok(None);
        }
        let fuel = Fuel::new(FUEL_EACH_TRANSITION * size as u64, budget);
        let read = || {
            let cells = guessed(table, &fuel)?;
            let mut levels = vec![None; table.layout.fields().len()];
            for (stack, cells) in cells.iter().enumerate() {
                cells.iter().enumerate().for_each(|(level, cell)| levels[cell.index()] = Some((stack, level)));
            }
            let shape = Self { cells, levels, pours: Vec::new() };
            Some(Self { pours: trial::pours(&shape, table, &fuel)?, ..shape })
        };
        let stacks = read();
        fuel.limit().map(|()| stacks)
    }

    /// A cell's stack, and how many cells are under it.
    pub fn level(&self, cell: CellId) -> Option<(usize, usize)> {
        self.levels[cell.index()]
    }

    /// Whether some piece of a position has an empty cell under it.
    pub fn has_hole(&self, codes: &[Code]) -> bool {
        let hangs = |[under, over]: &[CellId; 2]| codes[under.index()] == EMPTY && codes[over.index()] != EMPTY;
        self.cells.iter().any(|stack| stack.array_windows().any(hangs))
    }
}

/// Whether a test asks only that its cell be empty, or only that it be not.
pub fn is_of_emptiness(codes: &[Code], cell: CellId, layout: &Layout) -> bool {
    if codes[0] == EMPTY { codes.len() == 1 } else { codes.len() as u64 + 1 == layout[cell].values.len() }
}

/// A cell is taken to rest on those that must be full whenever it alone is filled.
fn guessed(table: &Table, fuel: &Fuel) -> Option<Vec<Vec<CellId>>> {
    let layout = &table.layout;
    let field = &layout[table.bodies().find_map(|body| body.changes.first())?.0];
    (field.is_narrow() && !field.may_be_covered()).then_some(())?;
    let cells = layout.live_cells().filter(|&cell| layout[cell].values == field.values).collect_vec();
    (cells.len() <= MOST_STACKS * MOST_HEIGHT).then_some(())?;

    let mut supports: Vec<Option<SmallVec<[CellId; 4]>>> = vec![None; layout.fields().len()];
    for body in table.bodies() {
        fuel.spend(8 * body.guard.tests.len())?;
        let tests = &body.guard.tests;
        let filled = tests.iter().filter(|(cell, codes)| codes[..] == [EMPTY] && body.change(*cell).is_some());
        let Ok((filled, _)) = filled.exactly_one() else { continue };
        let full = tests.iter().filter(|(_, codes)| codes[0] != EMPTY).map(|(cell, _)| *cell);
        match &mut supports[filled.index()] {
            Some(common) => common.retain(|cell| full.clone().contains(cell)),
            unknown => *unknown = Some(full.collect()),
        }
    }
    let supports_of = |cell: CellId| supports[cell.index()].as_deref().unwrap_or_default();
    let under = |cell| supports_of(cell).iter().copied().max_by_key(|&lower| supports_of(lower).len());
    let (bottoms, upper): (Vec<_>, Vec<_>) = cells.iter().copied().partition(|&cell| under(cell).is_none());
    (bottoms.len() <= MOST_STACKS && !upper.is_empty()).then_some(())?;
    let over = |&lower: &CellId| upper.iter().copied().find(|&cell| under(cell) == Some(lower));
    let stack = |bottom| std::iter::successors(Some(bottom), over).take(MOST_HEIGHT).collect_vec();
    let stacks = bottoms.into_iter().map(stack).collect_vec();
    (stacks.iter().map(Vec::len).sum::<usize>() == cells.len()).then_some(stacks)
}
