//! Transitions that run backward, for searches that start from the goal.

use foldhash::HashSet;
use itertools::Itertools;

use super::{Change, Code, Codes, Guard, Layout, Table, Transition};
use crate::model::CellId;
use crate::runtime::{Budget, Limit};

/// A transition that forgets so much that it has more predecessors than this is not worth reversing.
const MOST_PREDECESSORS: u64 = 256;

impl Transition {
    /// Transitions that together lead from each result of this one to every position that it came from.
    pub fn reversed(&self, layout: &Layout) -> Option<Vec<Transition>> {
        if !self.is_plain() || self.constant_cost().is_none() {
            return None;
        }
        let Some(cell) = self.forgotten(layout) else { return Some(self.inverse(layout).into_iter().collect()) };
        layout[cell].is_narrow().then_some(())?;
        let mut reversed = Vec::new();
        for case in self.split_on(cell, layout) {
            reversed.extend(case.reversed(layout)?);
            (reversed.len() as u64 <= MOST_PREDECESSORS).then_some(())?;
        }
        Some(reversed)
    }

    /// A cell whose old value does not stand in exactly one cell of the result, and is not known either.
    fn forgotten(&self, layout: &Layout) -> Option<CellId> {
        let copied = self.copies().map(|(_, source)| source).counts();
        let is_kept_once = |cell: CellId| {
            let copies = copied.get(&cell).copied().unwrap_or(0);
            match self.change(cell) {
                None => copies == 0,
                Some(Change::Map(map)) => {
                    copies == 0 && self.guard.allowed(cell, layout).iter().map(|&code| map[code as usize]).all_unique()
                }
                Some(_) => copies == 1,
            }
        };
        let mut touched = self.changes.iter().map(|(cell, _)| *cell).chain(copied.keys().copied().sorted());
        touched.find(|&cell| self.guard.known(cell, layout).is_none() && !is_kept_once(cell))
    }

    /// The one transition that undoes this one, which forgets nothing.
    fn inverse(&self, layout: &Layout) -> Option<Transition> {
        let mut guard = Guard::default();
        guard.tests.extend(self.guard.tests.iter().filter(|(cell, _)| self.change(*cell).is_none()).cloned());
        let mut changes = Vec::new();
        for (cell, change) in &self.changes {
            let restored = || match self.guard.known(*cell, layout) {
                Some(code) => Some(Change::Set(code)),
                None => self.copies().find(|(_, source)| source == cell).map(|(copy, _)| Change::Copy(copy)),
            };
            let undo = match change {
                Change::Set(code) => {
                    guard.require(*cell, *code, layout)?;
                    restored()?
                }
                Change::Copy(source) => {
                    if let Some(codes) = self.guard.test(*source) {
                        guard.restrict(*cell, codes.clone(), layout)?;
                    }
                    restored()?
                }
                Change::Map(map) => {
                    let allowed = self.guard.allowed(*cell, layout);
                    let mut back: Vec<Code> = layout[*cell].codes().collect();
                    allowed.iter().for_each(|&code| back[map[code as usize] as usize] = code);
                    let images: Codes = allowed.iter().map(|&code| map[code as usize]).sorted().collect();
                    guard.restrict(*cell, images, layout)?;
                    Change::Map(back.into())
                }
            };
            changes.push((*cell, undo));
        }
        Transition { guard, changes, stepped: self.stepped.map(|(from, to)| (to, from)), ..self.clone() }
            .normalised(layout)
    }
}

impl Table {
    /// The table whose moves lead to this one's predecessors, if every transition can be reversed.
    /// Its forbids keep the predecessors legal; its start and goal are unchanged.
    pub fn reversed(&self, budget: &Budget) -> Result<Option<Self>, Limit> {
        let mut transitions = Vec::new();
        for (index, transition) in self.transitions.iter().enumerate() {
            budget.poll_at(index)?;
            let Some(reversed) = transition.reversed(&self.layout) else { return Ok(None) };
            transitions.extend(reversed);
        }
        Ok(Some(self.with_transitions(transitions)))
    }

    /// Whether the transitions show that every move can be undone by one move.
    pub fn is_reversible(&self, budget: &Budget) -> Result<bool, Limit> {
        if !self.transitions.iter().all(Transition::is_plain) {
            return Ok(false);
        }
        let mut actions = HashSet::default();
        for (index, transition) in self.transitions.iter().enumerate() {
            budget.poll_at(index)?;
            actions.insert((&transition.guard, &transition.changes, transition.stepped));
        }
        for (index, transition) in self.transitions.iter().enumerate() {
            budget.poll_at(index)?;
            let Some(undoing) = transition.reversed(&self.layout) else { return Ok(false) };
            if !undoing.iter().all(|back| actions.contains(&(&back.guard, &back.changes, back.stepped))) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
