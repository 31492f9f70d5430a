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
        self.constant_cost().filter(|_| self.is_plain())?;
        let Some(cell) = self.forgotten(layout) else { return Some(self.inverse(layout).into_iter().collect()) };
        layout[cell].is_narrow().then_some(())?;
        let mut reversed = Vec::new();
        for case in self.split_on(cell, layout) {
            reversed.extend(case.reversed(layout)?);
            (reversed.len() as u64 <= MOST_PREDECESSORS).then_some(())?;
        }
        Some(reversed)
    }

    /// The cells that it copies this one to.
    fn copies_of(&self, source: CellId) -> impl Iterator<Item = CellId> {
        self.changes.iter().filter(move |(_, change)| *change == Change::Copy(source)).map(|(cell, _)| *cell)
    }

    /// A cell whose old value does not stand in exactly one cell of the result, and is not known either.
    fn forgotten(&self, layout: &Layout) -> Option<CellId> {
        let sources = self
            .changes
            .iter()
            .filter_map(|(_, change)| if let Change::Copy(source) = change { Some(*source) } else { None });
        let copied = sources.counts();
        let traces = |cell: CellId| {
            let own = match self.change(cell) {
                None => 1,
                Some(Change::Map(map))
                    if self.guard.allowed(cell, layout).iter().map(|&code| map[code as usize]).all_unique() =>
                {
                    1
                }
                Some(Change::Map(_)) => 2,
                Some(_) => 0,
            };
            own + copied.get(&cell).copied().unwrap_or(0)
        };
        let touched = self.changes.iter().map(|(cell, _)| *cell).chain(copied.keys().copied().sorted());
        touched.into_iter().find(|&cell| self.guard.known(cell, layout).is_none() && traces(cell) != 1)
    }

    /// The one transition that undoes this one, which forgets nothing.
    fn inverse(&self, layout: &Layout) -> Option<Transition> {
        let mut guard = Guard::default();
        guard.tests.extend(self.guard.tests.iter().filter(|(cell, _)| self.change(*cell).is_none()).cloned());
        let mut changes = Vec::new();
        for (cell, change) in &self.changes {
            let restored = || match self.guard.known(*cell, layout) {
                Some(code) => Some(Change::Set(code)),
                None => self.copies_of(*cell).next().map(Change::Copy),
            };
            let undo = match change {
                Change::Set(code) => guard.require(*cell, *code, layout).and_then(|()| restored())?,
                Change::Copy(source) => {
                    self.guard.test(*source).map_or(Some(()), |codes| guard.restrict(*cell, codes.clone(), layout))?;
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
