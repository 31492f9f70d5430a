//! Where the board's cells stand, and what can stand on them.

use std::collections::BTreeSet;

use super::{BlockId, CellId, Domain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Line,
    Grid,
    Triangle,
    Hexagon,
    Graph,
}

/// A row and a column, from 0; or the difference of two.
///
/// On the triangular lattice `southwest` keeps the column, so a cell is drawn at `x = col - row / 2`.
pub type Spot = (i32, i32);

/// The board's geometry. Its cells are the model's first `spots.len()`.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub shape: Shape,
    pub wrap: bool,
    /// The number of rows and of columns, removed cells included.
    pub extent: Spot,
    /// Each cell's spot, in reading order and so sorted. A graph's cells stand in one row.
    pub spots: Vec<Spot>,
    /// The spots that a grid's map draws as no cell, with `#` or the like and not with a space.
    pub solid: Vec<Spot>,
    /// Where the spec puts a graph's cells in pictures, as x and y.
    pub at: Option<Vec<(f64, f64)>>,
    /// The pairs of cells that are next to each other on some line, each once.
    pub links: Vec<[CellId; 2]>,
    /// Both sides of each of a grid's thin walls: a cell, and the step from it that the wall stops.
    pub walls: BTreeSet<(CellId, Spot)>,
    /// The named regions that the start's map drew.
    pub regions: Vec<(String, Vec<CellId>)>,
}

impl Board {
    pub fn cells(&self) -> impl Iterator<Item = CellId> + Clone + use<> {
        (0..self.spots.len()).map(CellId::new)
    }

    pub fn cell_at(&self, spot: Spot) -> Option<CellId> {
        // On a whole grid the spot gives the place.
        let guess = (i64::from(spot.0) * i64::from(self.extent.1) + i64::from(spot.1)) as usize;
        if self.spots.get(guess) == Some(&spot) {
            return Some(CellId::new(guess));
        }
        self.spots.binary_search(&spot).ok().map(CellId::new)
    }

    /// The cell so many rows and columns away, without wrapping.
    pub fn offset(&self, cell: CellId, by: Spot) -> Option<CellId> {
        let (row, col) = self.spots[cell.index()];
        self.cell_at((row.checked_add(by.0)?, col.checked_add(by.1)?))
    }

    /// The cells of a block whose first cell is `anchor`, in reading order, if it fits there.
    pub fn footprint(&self, block: &Block, anchor: CellId) -> Option<Vec<CellId>> {
        block.shape.iter().map(|&by| self.offset(anchor, by)).collect()
    }
}

/// A colour as red, green and blue.
pub type Rgb = [u8; 3];

#[derive(Clone, Debug)]
pub struct Piece {
    pub name: String,
    pub glyph: String,
    pub color: Option<Rgb>,
}

/// The board's numbered pieces.
#[derive(Clone, Debug)]
pub struct Family {
    pub name: String,
    pub numbers: Domain,
    pub color: Option<Rgb>,
}

/// A rigid block. Its anchor is its first cell in reading order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub letter: char,
    /// Its cells as offsets from the anchor, in reading order.
    pub shape: Vec<Spot>,
    /// The first block that is interchangeable with it: itself, if the goal names it.
    pub kind: BlockId,
}
