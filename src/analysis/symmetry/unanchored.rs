//! A table of blocks, rewritten so that its mirror images are renamings of cells.
//!
//! A block's kind is stored in its first cell in reading order, and a mirror makes that another of its cells. Here
//! the board only says what is covered, and each place where a block can stand is a cell of its own.
//!
//! The two tables agree on positions in which every block is whole, as all are that play reaches. So only
//! symmetries that keep the start mean anything here.

use itertools::Itertools;

use super::{Orbits, Symmetries};
use crate::model::{CellId, Domain, Value};
use crate::successors::Packed;
use crate::table::{Change, Code, Guard, Layout, Table, Transition};

pub struct Unanchored<'a> {
    old: &'a Table,
    layout: Layout,
    /// For each added cell: the anchor, and the code that it has there, in order.
    places: Vec<(CellId, Code)>,
}

impl<'a> Unanchored<'a> {
    /// `None` if no block can move.
    pub fn of(old: &'a Table) -> Option<Self> {
        let with_blocks = old.layout.live_cells().filter(|&cell| old.layout[cell].may_be_covered());
        let places = with_blocks
            .flat_map(|cell| old.layout[cell].codes().map(move |code| (cell, code)))
            .filter(|&(cell, code)| matches!(old.layout[cell].value_of(code), Value::Block(_)))
            .collect_vec();
        (!places.is_empty()).then_some(())?;
        let board = old.layout.fields().iter().map(|field| match field.may_be_covered() {
            true => Domain::of(field.values.values().map(Value::as_read).dedup().collect()),
            false => field.values.clone(),
        });
        let layout = Layout::new(board.chain(places.iter().map(|_| Domain::range(0, 1))));
        Some(Self { old, layout, places })
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The new table, from a start in the old.
    pub fn table(&self, start: &[Code]) -> Table {
        Table {
            layout: self.layout.clone(),
            start: self.codes(start),
            transitions: self
                .old
                .transitions
                .iter()
                .filter_map(|transition| self.transition(transition))
                .collect::<Vec<_>>()
                .into(),
            rules: Default::default(),
            goal: self.old.goal.as_ref().and_then(|goal| self.guard(goal)),
            forbids: self.old.forbids.clone(),
            metric: self.old.metric,
        }
    }

    fn codes(&self, old: &[Code]) -> Vec<Code> {
        let board = self.old.layout.cells().zip(old).map(|(cell, &code)| self.code(cell, code));
        board.chain(self.places.iter().map(|&(cell, code)| Code::from(old[cell.index()] == code))).collect()
    }

    /// The classes of the old table's positions, under symmetries of the new.
    pub fn orbits<S: Packed>(&self, symmetries: &Symmetries) -> Orbits<S> {
        // An old code is the new one, but for the bits by which the block that is anchored there differs from it.
        let anchored = |(cell, code): (CellId, Code)| match cell.index().checked_sub(self.old.start.len()) {
            None => Some((cell, code)),
            Some(place) => {
                let (anchor, block) = self.places[place];
                (code == 1).then(|| (anchor, block ^ self.code(anchor, block)))
            }
        };
        Orbits::with_shares(symmetries, &self.old.layout, &|symmetry, cell, code| {
            let places = self.old.layout[cell]
                .codes()
                .filter_map(|block| self.place(cell, Some(block)).map(|place| (place, Code::from(block == code))));
            let parts = places.chain([(cell, self.code(cell, code))]);
            parts.filter_map(|(cell, code)| anchored(symmetry.image(cell, code))).collect()
        })
    }

    /// The codes of blocks come last, so they all become the new last code.
    fn code(&self, cell: CellId, code: Code) -> Code {
        code.min((self.layout[cell].values.len() - 1) as Code)
    }

    fn place(&self, cell: CellId, code: Option<Code>) -> Option<CellId> {
        Some(CellId::new(self.old.start.len() + self.places.binary_search(&(cell, code?)).ok()?))
    }

    fn guard(&self, old: &Guard) -> Option<Guard> {
        let mut guard = Guard { tests: Vec::new(), residue: old.residue.clone() };
        for &(cell, ref codes) in &old.tests {
            guard.restrict(cell, codes.iter().map(|&code| self.code(cell, code)).dedup().collect(), &self.layout)?;
            if let Some(place) = self.place(cell, old.known(cell, &self.old.layout)) {
                guard.require(place, 1, &self.layout)?;
            }
        }
        Some(guard)
    }

    fn transition(&self, old: &Transition) -> Option<Transition> {
        let left = |cell| self.place(cell, old.guard.known(cell, &self.old.layout));
        let entered = |cell| self.place(cell, old.known_after(cell, &self.old.layout));
        let mut changes = Vec::new();
        for &(cell, ref change) in &old.changes {
            let change = match change {
                Change::Set(code) => Change::Set(self.code(cell, *code)),
                Change::Map(map) => Change::Map(map[..self.layout[cell].values.len() as usize].into()),
                Change::Copy(source) => Change::Copy(*source),
            };
            changes.push((cell, change));
            changes.extend(left(cell).map(|place| (place, Change::Set(0))));
            changes.extend(entered(cell).map(|place| (place, Change::Set(1))));
        }
        let stepped = old.stepped.map(|(from, to)| (left(from).unwrap_or(from), entered(to).unwrap_or(to)));
        Transition { guard: self.guard(&old.guard)?, changes, stepped, ..old.clone() }.normalised(&self.layout)
    }
}
