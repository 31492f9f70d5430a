//! Finds the values that moves only carry about, and so a bound on the number of positions.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::model::{CellId, Value};
use crate::sweep::Declined;
use crate::sweep::permutations::origins;
use crate::table::{Code, Table, UnionFind};

/// Past this many positions, two bits for each are more memory than any generator has to spare.
const MOST_POSITIONS: f64 = (1u64 << 40) as f64;
/// A cell's codes are looked up in a table.
const WIDEST_FIELD: u32 = 16;

/// The pieces that every position holds. Cells that exchange values, and get them no other way, form a pool.
pub struct Multiset {
    /// Each cell's pool, if it is in one.
    pools: Vec<Option<usize>>,
    /// How many cells of a pool hold a value.
    counts: IndexMap<(usize, Value), u16>,
    /// No more positions than this can be reached.
    pub bound: u64,
}

impl Multiset {
    pub fn of(table: &Table, start: &[Code]) -> Result<Self, Declined> {
        let layout = &table.layout;
        if layout.fields().iter().any(|field| field.bits > WIDEST_FIELD) {
            return Err("a cell has too many values".into());
        }
        let (mut classes, mut is_loose) = (UnionFind::new(start.len()), vec![false; start.len()]);
        for (cell, origin) in table.transitions.iter().flat_map(|transition| origins(transition, layout)) {
            match origin.filter(|origin| origin.turn.is_none()) {
                Some(origin) => classes.join(cell.index(), origin.cell.index()),
                None => is_loose[cell.index()] = true,
            }
        }
        for cell in 0..start.len() {
            is_loose[classes.first(cell)] |= is_loose[cell];
        }
        let pools =
            (0..start.len()).map(|cell| Some(classes.first(cell)).filter(|&pool| !is_loose[pool])).collect_vec();

        // The orders of a multiset, built up a cell at a time: the nth cell, holding the kth of its value, gives n / k.
        let (mut counts, mut sizes, mut bound) = (IndexMap::new(), vec![0; start.len()], 1.0);
        for cell in layout.cells() {
            let field = &layout[cell];
            bound *= pools[cell.index()].map_or(field.values.len() as f64, |pool| {
                let count: &mut u16 = counts.entry((pool, field.value_of(start[cell.index()]))).or_default();
                (*count, sizes[pool]) = (*count + 1, sizes[pool] + 1);
                f64::from(sizes[pool]) / f64::from(*count)
            });
        }
        if bound > MOST_POSITIONS {
            return Err("there are too many ways to fill the cells".into());
        }
        Ok(Self { pools, counts, bound: bound.round() as u64 })
    }

    /// How many pieces there are of each kind.
    pub fn counts(&self) -> Vec<u16> {
        self.counts.values().copied().collect()
    }

    /// Takes from these counts the piece that a cell holds. `None` if there is none to take.
    pub fn take(&self, cell: CellId, value: Value, counts: &mut [u16]) -> Option<()> {
        if let Some(pool) = self.pools[cell.index()] {
            let count = &mut counts[self.counts.get_index_of(&(pool, value))?];
            *count = count.checked_sub(1)?;
        }
        Some(())
    }
}
