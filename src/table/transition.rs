//! The normal form of a move: what it tests and what it changes, cell by cell.
//!
//! However a move was spelled, the fast searches and the facts see only this.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{Code, Layout};
use crate::model::{CallId, CellId, InstanceId, Term, Write};

/// A set of codes, in rising order.
pub type Codes = SmallVec<[Code; 4]>;

/// A condition on a position: a set of allowed codes for some cells, and whatever does not fit that form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Guard {
    /// In cell order. No set is empty, and none holds every code of its cell.
    pub tests: Vec<(CellId, Codes)>,
    /// Each must hold too.
    pub residue: Vec<Term>,
}

impl Guard {
    pub fn test(&self, cell: CellId) -> Option<&Codes> {
        self.tests.binary_search_by_key(&cell, |(tested, _)| *tested).ok().map(|found| &self.tests[found].1)
    }

    pub fn allows(&self, cell: CellId, code: Code) -> bool {
        self.test(cell).is_none_or(|codes| codes.binary_search(&code).is_ok())
    }

    /// The codes that it allows in a cell, which must be narrow or tested.
    pub fn allowed(&self, cell: CellId, layout: &Layout) -> Codes {
        self.test(cell).cloned().unwrap_or_else(|| layout[cell].codes().collect())
    }

    /// The cell's code, if only one is possible.
    pub fn known(&self, cell: CellId, layout: &Layout) -> Option<Code> {
        match self.test(cell) {
            Some(codes) => (codes.len() == 1).then(|| codes[0]),
            None => (layout[cell].bits == 0).then_some(0),
        }
    }

    /// Allows only these codes in a cell, of those it already allowed. `None` if that leaves none.
    pub fn restrict(&mut self, cell: CellId, mut codes: Codes, layout: &Layout) -> Option<()> {
        let found = self.tests.binary_search_by_key(&cell, |(tested, _)| *tested);
        if let Ok(found) = found {
            codes.retain(|code| self.tests[found].1.binary_search(code).is_ok());
        }
        match found {
            _ if codes.is_empty() => return None,
            Ok(found) => self.tests[found].1 = codes,
            Err(_) if codes.len() as u64 == layout[cell].values.len() => {}
            Err(place) => self.tests.insert(place, (cell, codes)),
        }
        Some(())
    }

    /// Allows only what another guard does too. `None` if that is found to be nothing.
    pub fn add(&mut self, other: &Self, layout: &Layout) -> Option<()> {
        self.residue.extend_from_slice(&other.residue);
        other.tests.iter().try_for_each(|(cell, codes)| self.restrict(*cell, codes.clone(), layout))
    }

    pub fn require(&mut self, cell: CellId, code: Code, layout: &Layout) -> Option<()> {
        self.restrict(cell, smallvec![code], layout)
    }
}

/// What a transition puts in one cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    Set(Code),
    /// The new code for each old one. A code that the guard rules out maps to itself.
    Map(Arc<[Code]>),
    /// What another cell, with the same values, held before.
    Copy(CellId),
}

/// One transition. It applies where its guard holds, its residual writes have values in range, something
/// changes, and the result is not forbidden. If it has calls, the last two are judged after those.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    pub instance: InstanceId,
    pub guard: Guard,
    /// In cell order.
    pub changes: Vec<(CellId, Change)>,
    /// Writes whose arithmetic is too wide to tabulate.
    pub residue: Vec<Write>,
    pub cost: Term,
    /// Under the `piece` metric: where the piece that steps stands before and after.
    pub stepped: Option<(CellId, CellId)>,
    /// What a move calls after its changes, in order.
    pub calls: Box<[CallId]>,
}

/// One transition of a rule. It applies where its body does, whatever the forbids say.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// It has no calls and no cost, and its instance means nothing.
    pub body: Transition,
    pub calls: Box<[CallId]>,
}

impl Transition {
    /// One that has yet to be given any test, change or cost.
    pub fn of(instance: InstanceId) -> Self {
        let (guard, cost) = (Guard::default(), Term::number(0));
        Self { instance, guard, changes: Vec::new(), residue: Vec::new(), cost, stepped: None, calls: Box::default() }
    }

    /// Whether its tests and changes say all that it does.
    pub fn is_plain(&self) -> bool {
        self.guard.residue.is_empty() && self.residue.is_empty() && self.calls.is_empty()
    }

    pub fn constant_cost(&self) -> Option<u64> {
        Some(self.cost.constant()?.number()?.unsigned_abs())
    }

    pub fn change(&self, cell: CellId) -> Option<&Change> {
        self.changes.binary_search_by_key(&cell, |(changed, _)| *changed).ok().map(|found| &self.changes[found].1)
    }

    /// Each cell that it copies to, and the cell that it copies from.
    pub fn copies(&self) -> impl Iterator<Item = (CellId, CellId)> {
        self.changes.iter().filter_map(|(cell, change)| match change {
            Change::Copy(source) => Some((*cell, *source)),
            _ => None,
        })
    }

    /// The code that a cell is sure to hold afterwards, if there is one.
    pub fn known_after(&self, cell: CellId, layout: &Layout) -> Option<Code> {
        match self.change(cell) {
            _ if !self.calls.is_empty() => None,
            Some(Change::Set(code)) => Some(*code),
            None if self.residue.iter().all(|write| write.cell != cell) => self.guard.known(cell, layout),
            _ => None,
        }
    }

    /// Puts each change in its simplest form, so that transitions that act alike are equal. `None` if nothing is left.
    pub fn normalised(mut self, layout: &Layout) -> Option<Self> {
        self.normalise(layout).map(|()| self)
    }

    pub(super) fn normalise(&mut self, layout: &Layout) -> Option<()> {
        let guard = &self.guard;
        self.changes.sort_by_key(|(cell, _)| *cell);
        self.changes.retain_mut(|(cell, change)| {
            match change {
                Change::Set(_) => {}
                Change::Copy(source) if source == cell => return false,
                Change::Copy(source) => {
                    if let Some(code) = guard.known(*source, layout) {
                        *change = Change::Set(code);
                    }
                }
                Change::Map(map) => {
                    let allowed = guard.allowed(*cell, layout);
                    let image = |code: Code| if guard.allows(*cell, code) { map[code as usize] } else { code };
                    if allowed.iter().all(|&code| image(code) == code) {
                        return false;
                    }
                    *change = match image(allowed[0]) {
                        first if allowed.iter().all(|&code| image(code) == first) => Change::Set(first),
                        _ => Change::Map(layout[*cell].codes().map(image).collect()),
                    };
                }
            }
            guard.known(*cell, layout).is_none_or(|code| *change != Change::Set(code))
        });
        if !self.calls.is_empty() {
            return Some(());
        }
        // A transition must change something, which can tell what its only cell held.
        if let ([(cell, Change::Set(code))], []) = (&self.changes[..], &self.residue[..])
            && layout[*cell].is_narrow()
            && let [a, b] = self.guard.allowed(*cell, layout)[..]
            && [a, b].contains(code)
        {
            self.guard.require(*cell, if a == *code { b } else { a }, layout)?;
        }
        (!self.changes.is_empty() || !self.residue.is_empty()).then_some(())
    }

    /// The same move as transitions that each know what a narrow cell holds.
    pub fn split_on(&self, cell: CellId, layout: &Layout) -> impl Iterator<Item = Self> {
        self.guard.allowed(cell, layout).into_iter().filter_map(move |code| {
            let mut transition = self.clone();
            transition.guard.require(cell, code, layout)?;
            transition.normalised(layout)
        })
    }
}
