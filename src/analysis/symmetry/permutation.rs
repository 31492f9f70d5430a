//! A symmetry as a permutation of *facts*: a fact is a cell with one of its codes, or a cell as a whole.

use std::sync::Arc;

use crate::model::CellId;
use crate::table::{Code, Layout};

/// A fact's number. Those of one cell are consecutive.
pub type Fact = u32;

/// The numbering of a layout's facts.
#[derive(Debug)]
pub struct Facts {
    pub layout: Layout,
    splits_cells: bool,
    firsts: Vec<Fact>,
    cells: Vec<CellId>,
}

impl Facts {
    /// Only the wide cells are taken whole.
    pub fn of(layout: &Layout) -> Arc<Self> {
        Self::numbered(layout, true)
    }

    /// For the symmetries that rename no values.
    pub fn of_whole_cells(layout: &Layout) -> Arc<Self> {
        Self::numbered(layout, false)
    }

    fn numbered(layout: &Layout, splits_cells: bool) -> Arc<Self> {
        let (mut firsts, mut cells) = (Vec::new(), Vec::new());
        for cell in layout.cells() {
            firsts.push(cells.len() as Fact);
            let count = if splits_cells && layout[cell].is_narrow() { layout[cell].values.len() } else { 1 };
            cells.extend(std::iter::repeat_n(cell, count as usize));
        }
        Arc::new(Self { layout: layout.clone(), splits_cells, firsts, cells })
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn splits_cells(&self) -> bool {
        self.splits_cells
    }

    /// Whether a cell has a fact for each code.
    pub fn is_split(&self, cell: CellId) -> bool {
        self.splits_cells && self.layout[cell].is_narrow()
    }

    pub fn fact(&self, cell: CellId, code: Code) -> Fact {
        self.firsts[cell.index()] + if self.is_split(cell) { code } else { 0 }
    }

    pub fn cell(&self, fact: Fact) -> CellId {
        self.cells[fact as usize]
    }

    pub fn code(&self, fact: Fact) -> Code {
        fact - self.firsts[self.cell(fact).index()]
    }
}

/// What each fact becomes.
pub type Permutation = Box<[Fact]>;

pub fn identity(facts: usize) -> Permutation {
    (0..facts as Fact).collect()
}

/// One permutation and then another.
pub fn compose(first: &[Fact], second: &[Fact]) -> Permutation {
    first.iter().map(|&fact| second[fact as usize]).collect()
}

pub fn inverse(permutation: &[Fact]) -> Permutation {
    let mut inverse = identity(permutation.len());
    for (fact, &image) in (0..).zip(permutation) {
        inverse[image as usize] = fact;
    }
    inverse
}

/// A renaming of cells and values that maps moves to moves of the same cost and piece, goals to goals, and forbidden
/// positions likewise. A cell that never changes stays, and a wide cell keeps its codes.
#[derive(Clone, Debug)]
pub struct Symmetry {
    pub(super) images: Permutation,
    facts: Arc<Facts>,
}

impl Symmetry {
    pub(super) fn new(images: Permutation, facts: &Arc<Facts>) -> Self {
        Self { images, facts: facts.clone() }
    }

    /// The cell and code that a cell's code becomes.
    pub fn image(&self, cell: CellId, code: Code) -> (CellId, Code) {
        let image = self.images[self.facts.fact(cell, code) as usize];
        (self.facts.cell(image), if self.facts.is_split(cell) { self.facts.code(image) } else { code })
    }

    /// The image of a packed position.
    pub fn apply(&self, words: &[u64]) -> Vec<u64> {
        let (layout, mut image) = (&self.facts.layout, vec![0; words.len()]);
        for cell in layout.live_cells() {
            let (cell, code) = self.image(cell, layout[cell].get(words));
            layout[cell].set(&mut image, code);
        }
        image
    }
}
