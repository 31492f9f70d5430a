//! The distance to a goal of every placement of a pattern, in rows and columns.
//!
//! A position is seen through the symmetry that takes its row to the first of its class, which is its *frame*. A turn
//! then takes a whole row to one row, and rearranges its columns.
//!
//! Sound: a solution is also one of the pattern, and a symmetry keeps distances.

mod fill;

use super::choice::{ENTRY_PRICE, Pattern};
use super::coloured::{Colour, Coloured};
use super::coordinate::Coordinate;
use super::keys::Key;
use super::symmetries::Symmetries;
use crate::runtime::cpu::{self, Level};
use crate::runtime::{Budget, Limit, Storage};

/// The most placements of each coordinate.
pub const MOST_ROWS: usize = 1 << 22;
pub const MOST_COLUMNS: usize = 1 << 16;
/// A database that would cost more than this many times its price is not built.
const MOST_OVERRUN: f64 = 4.0;

/// Where a position is in a database.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    row: u32,
    column: u16,
    frame: u8,
}

pub struct Database {
    pub rows: Coordinate,
    pub columns: Coordinate,
    pub symmetries: Symmetries,
    turns: usize,
    /// For each symmetry, what each column becomes.
    images: Vec<u16>,
    /// One more than each entry's distance, or 0 for those that the search did not come to.
    distances: Storage<u8>,
    /// Those are at least this far.
    pub farthest: u8,
    /// The mean distance of the others.
    pub mean: f64,
}

impl Database {
    /// `None` if the pattern has far more placements than was foreseen.
    pub fn build(puzzle: &Coloured, pattern: &Pattern, level: Level, budget: &Budget) -> Result<Option<Self>, Limit> {
        let symmetries = pattern.symmetries.clone();
        let rows = Coordinate::new(puzzle, &pattern.rows, &symmetries, 2 * MOST_ROWS, budget)?;
        let columns = Coordinate::new(puzzle, &pattern.columns, &symmetries.identity(), MOST_COLUMNS, budget)?;
        let (Some(rows), Some(columns)) = (rows, columns) else { return Ok(None) };
        if (rows.len * columns.len) as f64 * ENTRY_PRICE > MOST_OVERRUN * pattern.price as f64 {
            return Ok(None);
        }
        let mut images = Vec::new();
        for symmetry in &symmetries.all {
            budget.poll()?;
            images.extend((0..columns.len).map(|column| columns.image(column, symmetry).number() as u16));
        }
        let (turns, distances) = (puzzle.turns.len(), Storage::Heap(Box::default()));
        let mut database = Self { rows, columns, symmetries, turns, images, distances, farthest: 0, mean: 0.0 };
        let _charge = budget.charge(database.bytes())?;
        database.fill(puzzle, level, budget)?;
        Ok(Some(database))
    }

    pub fn bytes(&self) -> u64 {
        self.rows.bytes() + self.columns.bytes() + (size_of_val(&self.images[..]) + self.distances.len()) as u64
    }

    /// The keys of a position, given each sticker's colour and place.
    pub fn keys(&self, stickers: impl Iterator<Item = (Colour, u8)> + Clone) -> [Key; 2] {
        [&self.rows, &self.columns].map(|coordinate| coordinate.weights.key(stickers.clone()))
    }

    /// `None` if the position leads to no goal.
    #[inline(always)]
    pub fn find(&self, [row, column]: [Key; 2]) -> Option<Entry> {
        let (row, column) = (self.rows.find(row)?, self.columns.find(column)?);
        let column = self.images(row.symmetry().into())[column.number()];
        Some(Entry { row: row.number() as u32, column, frame: row.symmetry() })
    }

    /// Starts loading what [`Database::after`] will read.
    #[inline(always)]
    pub fn prefetch_turns(&self, entry: Entry) {
        for (coordinate, number) in [(&self.rows, entry.row as usize), (&self.columns, entry.column.into())] {
            cpu::prefetch(&coordinate.edges[number * self.turns]);
            cpu::prefetch(&coordinate.edges[(number + 1) * self.turns - 1]);
        }
    }

    #[inline(always)]
    pub fn after(&self, Entry { row, column, frame }: Entry, turn: u8) -> Entry {
        let turn = usize::from(self.symmetries.all[usize::from(frame)].turns[turn]);
        let row = self.rows.edges[row as usize * self.turns + turn];
        let column = self.columns.edges[usize::from(column) * self.turns + turn].number();
        Entry {
            row: row.number() as u32,
            column: self.images[usize::from(row.symmetry()) * self.columns.len + column],
            frame: self.symmetries.then(frame, row.symmetry()),
        }
    }

    #[inline(always)]
    pub fn stored(&self, entry: Entry) -> &u8 {
        &self.distances[entry.row as usize * self.columns.len + usize::from(entry.column)]
    }

    /// The distance that a stored byte stands for.
    #[inline(always)]
    pub fn distance(&self, stored: u8) -> u8 {
        stored.wrapping_sub(1).min(self.farthest)
    }

    #[inline(always)]
    fn images(&self, symmetry: usize) -> &[u16] {
        &self.images[symmetry * self.columns.len..][..self.columns.len]
    }
}
