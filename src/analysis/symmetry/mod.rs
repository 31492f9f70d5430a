//! The ways of renaming cells and values that leave a puzzle as it was.
//!
//! They come from the transitions, not from the board's shape, so a graph, equal jugs, spare pegs and colours are all
//! one case. The table is written as a [`DescriptionGraph`] over the values of its cells, a search proposes renamings
//! of those, and one is kept only if it gives the same diagram again.

mod encode;
mod graph;
mod orbits;
mod quotient;
mod search;
#[cfg(test)]
mod tests;
mod unanchored;

pub use orbits::Orbits;
pub use quotient::Quotient;
pub use unanchored::Unanchored;

use self::encode::Leaves;
use crate::model::CellId;
use crate::table::{Code, Codes, Table};

/// A renaming that maps moves to moves of the same cost and piece, goals to goals, and forbidden positions likewise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// Where each cell's value goes. A cell that never changes stays.
    pub cells: Vec<CellId>,
    /// What each of a cell's codes becomes there. Empty for a wide cell, whose codes stay as they are.
    pub codes: Vec<Codes>,
}

impl Symmetry {
    /// The cell and code that a cell's code becomes.
    pub fn image(&self, cell: CellId, code: Code) -> (CellId, Code) {
        (self.cells[cell.index()], self.codes[cell.index()].get(code as usize).copied().unwrap_or(code))
    }

    #[cfg(test)]
    pub fn apply(&self, codes: &[Code]) -> Vec<Code> {
        let mut image = vec![0; codes.len()];
        for (cell, &code) in codes.iter().enumerate() {
            let (cell, code) = self.image(CellId::new(cell), code);
            image[cell.index()] = code;
        }
        image
    }
}

/// What finding symmetries may cost.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Each takes a nanosecond or two.
    pub steps: u64,
    /// The most symmetries that are wanted.
    pub most: usize,
}

impl Effort {
    /// Enough for a cube's 48 symmetries; a position's images under more take longer to make than they save.
    pub const FOR_SPEED: Self = Self { steps: 1 << 23, most: 48 };
    /// When the symmetries are what was asked for: up to every order of seven things, and their mirror images.
    pub const THOROUGH: Self = Self { steps: 1 << 27, most: 10_080 };
}

/// The most codes that all symmetries together may list. The tables of [`Orbits`] then stay within about 32 MiB.
const MOST_CODES: usize = 1 << 18;

/// A group of symmetries: any two in a transition make a third.
#[derive(Clone, Debug)]
pub struct Symmetries {
    elements: Vec<Symmetry>,
    is_whole: bool,
}

impl Symmetries {
    /// The symmetries of a table that are worth using for speed; given a position, only those that leave it as it is.
    pub fn of(table: &Table, fixing: Option<&[Code]>) -> Self {
        Self::within(table, fixing, Effort::FOR_SPEED)
    }

    pub fn within(table: &Table, fixing: Option<&[Code]>, effort: Effort) -> Self {
        let leaves = Leaves::of(&table.layout);
        let most = effort.most.min(MOST_CODES / leaves.len().max(1)).max(2);
        let (renamings, is_whole) = match encode::graph(table, &leaves, fixing, effort.steps) {
            Some(graph) => search::group(&graph, most, effort.steps),
            None => (vec![graph::identity(leaves.len())], false),
        };
        Self { elements: renamings.iter().map(|renaming| leaves.symmetry(renaming, &table.layout)).collect(), is_whole }
    }

    /// How many there are, the identity included.
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    /// The identity comes first.
    pub fn elements(&self) -> &[Symmetry] {
        &self.elements
    }

    /// False if the effort ran out, so that these may be only some of the table's symmetries.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }
}
