//! Builds each test that a cell holds a value only once. Most terms are made of these.

use std::cell::RefCell;

use smallvec::SmallVec;

use crate::model::{Binary, CellId, Shared, Term, Value};

/// A cell that is tested for more values than this gets the rest built anew, so that finding one stays quick.
const MOST_VALUES: usize = 64;

/// The two sides of each of one cell's tests.
type Tests = SmallVec<[(Value, Shared<[Term; 2]>); 2]>;

#[derive(Default)]
pub(crate) struct Interner(RefCell<Vec<Tests>>);

impl Interner {
    pub(super) fn cell_holds(&self, cell: CellId, value: Value) -> Term {
        let mut by_cell = self.0.borrow_mut();
        if by_cell.len() <= cell.index() {
            by_cell.resize_with(cell.index() + 1, Tests::new);
        }
        let tests = &mut by_cell[cell.index()];
        if let Some((_, sides)) = tests.iter().find(|(known, _)| *known == value) {
            return Term::Binary(Binary::Equal, sides.clone());
        }
        let sides = Shared::from([Term::Cell(cell), Term::Const(value)]);
        if tests.len() < MOST_VALUES {
            tests.push((value, sides.clone()));
        }
        Term::Binary(Binary::Equal, sides)
    }
}
