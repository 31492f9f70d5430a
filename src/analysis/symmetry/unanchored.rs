//! A table of blocks, rewritten so that its mirror images are renamings of cells.
//!
//! A block's kind is stored in its first cell in reading order, and a mirror makes that another of its cells. Here
//! the board only says what is covered, and each place where a block can stand is a cell of its own.
//!
//! The two tables agree on positions in which every block is whole, as all are that play reaches. So only
//! symmetries that keep the start mean anything here.

use std::sync::Arc;

use itertools::Itertools;

use super::Symmetry;
use super::orbits::Share;
use crate::model::{CellId, Domain, Value};
use crate::table::{Change, Code, Guard, Layout, Rule, Table, Transition};

pub struct Unanchored {
    pub old: Layout,
    layout: Layout,
    /// For each added cell: the anchor, and the code that it has there, in order.
    places: Vec<(CellId, Code)>,
}

impl Unanchored {
    /// `None` if no block can move.
    pub fn of(old: &Layout) -> Option<Self> {
        let with_blocks = old.live_cells().filter(|&cell| old[cell].may_be_covered());
        let places = with_blocks
            .flat_map(|cell| old[cell].codes().map(move |code| (cell, code)))
            .filter(|&(cell, code)| matches!(old[cell].value_of(code), Value::Block(_)))
            .collect_vec();
        if places.is_empty() {
            return None;
        }
        let board = old.fields().iter().map(|field| match field.may_be_covered() {
            true => Domain::of(field.values.values().map(Value::as_read).dedup().collect()),
            false => field.values.clone(),
        });
        let layout = Layout::new(board.chain(places.iter().map(|_| Domain::range(0, 1))));
        Some(Self { old: old.clone(), layout, places })
    }

    /// The new table, from a start in the old.
    pub fn table(&self, old: &Table, start: &[Code]) -> Table {
        let rule = |old: &Rule| Some(Rule { body: self.transition(&old.body)?, calls: old.calls.clone() });
        Table {
            layout: self.layout.clone(),
            start: self.codes(start),
            rules: Arc::new(old.rules.iter().map(|rules| rules.iter().filter_map(rule).collect()).collect()),
            goal: old.goal.as_ref().and_then(|goal| self.guard(goal)),
            ..old.with_transitions(old.transitions.iter().filter_map(|old| self.transition(old)).collect())
        }
    }

    pub fn codes(&self, old: &[Code]) -> Vec<Code> {
        let board = self.old.cells().zip(old).map(|(cell, &code)| self.code(cell, code));
        board.chain(self.places.iter().map(|&(cell, code)| Code::from(old[cell.index()] == code))).collect()
    }

    /// The old codes of a position of the new table.
    pub fn anchored(&self, new: &[Code]) -> Vec<Code> {
        let (board, places) = new.split_at(self.old.fields().len());
        let mut codes = board.to_vec();
        for (&(anchor, block), _) in self.places.iter().zip(places).filter(|(_, is_there)| **is_there == 1) {
            codes[anchor.index()] = block;
        }
        codes
    }

    /// What an old code adds to a position's image under a symmetry of the new table.
    pub fn share(&self, symmetry: &Symmetry, cell: CellId, code: Code) -> Share {
        // An old code is the new one, but for the bits by which the block that is anchored there differs from it.
        let anchored = |(cell, code): (CellId, Code)| match cell.index().checked_sub(self.old.fields().len()) {
            None => Some((cell, code)),
            Some(place) => {
                let (anchor, block) = self.places[place];
                (code == 1).then(|| (anchor, block ^ self.code(anchor, block)))
            }
        };
        let place = |block| self.place(cell, Some(block)).map(|place| (place, Code::from(block == code)));
        let facts = self.old[cell].codes().filter_map(place).chain([(cell, self.code(cell, code))]);
        facts.filter_map(|(cell, code)| anchored(symmetry.image(cell, code))).collect()
    }

    /// The codes of blocks come last, so they all become the new last code.
    fn code(&self, cell: CellId, code: Code) -> Code {
        code.min((self.layout[cell].values.len() - 1) as Code)
    }

    fn place(&self, cell: CellId, code: Option<Code>) -> Option<CellId> {
        Some(CellId::new(self.old.fields().len() + self.places.binary_search(&(cell, code?)).ok()?))
    }

    fn guard(&self, old: &Guard) -> Option<Guard> {
        let mut guard = Guard { tests: Vec::new(), residue: old.residue.clone() };
        for &(cell, ref codes) in &old.tests {
            guard.restrict(cell, codes.iter().map(|&code| self.code(cell, code)).dedup().collect(), &self.layout)?;
            if let Some(place) = self.place(cell, old.known(cell, &self.old)) {
                guard.require(place, 1, &self.layout)?;
            }
        }
        Some(guard)
    }

    fn transition(&self, old: &Transition) -> Option<Transition> {
        let left = |cell| self.place(cell, old.guard.known(cell, &self.old));
        let body = Transition { calls: Box::default(), ..old.clone() };
        let entered = |cell| self.place(cell, body.known_after(cell, &self.old));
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
