//! Drops the values that a cell can never hold, and with them the transitions that can never apply.
//!
//! Sound: it pretends that a cell keeps every value it has ever held, which only lets more transitions apply.

use super::{Change, Code, Codes, Guard, Layout, Table, Transition, UnionFind};
use crate::model::{CellId, Domain};
use crate::runtime::{Budget, Limit};

/// The codes that a cell may hold.
#[derive(Clone, PartialEq)]
enum Held {
    Listed(Vec<Code>),
    /// Not tracked: the cell is wide, or a residual write sets it.
    Any,
}

impl Held {
    fn has(&self, code: Code) -> bool {
        match self {
            Self::Listed(codes) => codes.binary_search(&code).is_ok(),
            Self::Any => true,
        }
    }

    /// Gives whether anything was new.
    fn add(&mut self, more: &Self) -> bool {
        let Self::Listed(codes) = self else { return false };
        let Self::Listed(more) = more else {
            *self = Self::Any;
            return true;
        };
        let before = codes.len();
        for code in more {
            if let Err(place) = codes.binary_search(code) {
                codes.insert(place, *code);
            }
        }
        codes.len() > before
    }
}

fn may_pass(guard: &Guard, held: &[Held]) -> bool {
    guard.tests.iter().all(|(cell, codes)| codes.iter().any(|&code| held[cell.index()].has(code)))
}

fn copies(transition: &Transition) -> impl Iterator<Item = (CellId, CellId)> {
    transition
        .changes
        .iter()
        .filter_map(|(cell, change)| if let Change::Copy(source) = change { Some((*cell, *source)) } else { None })
}

/// What each cell may come to hold.
fn reach(table: &Table, budget: &Budget) -> Result<Vec<Held>, Limit> {
    let mut held: Vec<Held> = table.start.iter().map(|&code| Held::Listed(vec![code])).collect();
    let mut watchers = vec![Vec::new(); held.len()];
    for (index, transition) in table.transitions.iter().enumerate() {
        let mapped =
            transition.changes.iter().filter(|(_, change)| matches!(change, Change::Map(_))).map(|(cell, _)| *cell);
        let read = transition
            .guard
            .tests
            .iter()
            .map(|(cell, _)| *cell)
            .chain(mapped)
            .chain(copies(transition).map(|(_, source)| source));
        read.for_each(|cell| watchers[cell.index()].push(index));
    }
    let mut waiting: std::collections::VecDeque<usize> = (0..table.transitions.len()).collect();
    let mut is_waiting = vec![true; table.transitions.len()];
    while let Some(index) = waiting.pop_front() {
        budget.poll()?;
        is_waiting[index] = false;
        let transition = &table.transitions[index];
        if !may_pass(&transition.guard, &held) {
            continue;
        }
        let changed = transition.changes.iter().map(|(cell, change)| (*cell, Some(change)));
        for (cell, change) in changed.chain(transition.residue.iter().map(|write| (write.cell, None))) {
            let passing = |cell: CellId| {
                transition
                    .guard
                    .allowed(cell, &table.layout)
                    .into_iter()
                    .filter(|&code| held[cell.index()].has(code))
                    .collect::<Vec<_>>()
            };
            let more = match change {
                Some(Change::Set(code)) if held[cell.index()].has(*code) => continue,
                Some(_) if !table.layout[cell].is_narrow() => Held::Any,
                Some(Change::Set(code)) => Held::Listed(vec![*code]),
                Some(Change::Map(map)) => Held::Listed(passing(cell).iter().map(|&code| map[code as usize]).collect()),
                Some(Change::Copy(source)) => Held::Listed(passing(*source)),
                None => Held::Any,
            };
            if held[cell.index()].add(&more) {
                waiting.extend(
                    watchers[cell.index()]
                        .iter()
                        .filter(|&&transition| !std::mem::replace(&mut is_waiting[transition], true)),
                );
            }
        }
    }
    Ok(held)
}

impl Table {
    /// A cell that can never come to hold any of the codes that the goal allows there, and those codes.
    pub fn unmet_test(&self, budget: &Budget) -> Result<Option<&(CellId, Codes)>, Limit> {
        let held = reach(self, budget)?;
        let mut tests = self.goal.iter().flat_map(|goal| &goal.tests);
        Ok(tests.find(|(cell, codes)| !codes.iter().any(|&code| held[cell.index()].has(code))))
    }

    /// The same puzzle, packed into only the values that play from its start may use.
    pub fn narrowed(self, budget: &Budget) -> Result<Self, Limit> {
        let mut held = reach(&self, budget)?;
        let mut transitions = self.transitions;
        transitions.retain(|transition| may_pass(&transition.guard, &held));
        let goal = self.goal.filter(|goal| may_pass(goal, &held));

        // A copy moves bits unchanged, so its two ends must number their values alike.
        let mut alike = UnionFind::new(held.len());
        transitions.iter().flat_map(copies).for_each(|(cell, source)| alike.join(cell.index(), source.index()));
        for cell in 0..held.len() {
            let own = held[cell].clone();
            held[alike.first(cell)].add(&own);
        }
        let old = self.layout;
        let layout = Layout::new(old.fields().iter().enumerate().map(|(cell, field)| match &held[alike.first(cell)] {
            Held::Listed(codes) if (codes.len() as u64) < field.values.len() => {
                Domain::of(codes.iter().map(|&code| field.value_of(code)).collect())
            }
            _ => field.values.clone(),
        }));
        if layout == old {
            return Ok(Self { layout, transitions, goal, ..self });
        }
        let recoding = Recoding { old: &old, new: &layout };
        let mut recoded = Vec::new();
        for transition in transitions {
            budget.poll()?;
            recoded.extend(recoding.transition(transition));
        }
        Ok(Self {
            start: old.cells().zip(self.start).filter_map(|(cell, code)| recoding.code(cell, code)).collect(),
            transitions: recoded,
            goal: goal.and_then(|goal| recoding.guard(goal)?.settled(&layout)),
            forbids: self.forbids.iter().map(|forbid| Guard::default().simplify(forbid, &layout)).collect(),
            layout,
            ..self
        })
    }
}

struct Recoding<'a> {
    old: &'a Layout,
    new: &'a Layout,
}

impl Recoding<'_> {
    fn code(&self, cell: CellId, code: Code) -> Option<Code> {
        self.new[cell].code_of(self.old[cell].value_of(code))
    }

    fn guard(&self, guard: Guard) -> Option<Guard> {
        let mut recoded = Guard { tests: Vec::with_capacity(guard.tests.len()), residue: guard.residue };
        for (cell, codes) in guard.tests {
            recoded.restrict(cell, codes.iter().filter_map(|&code| self.code(cell, code)).collect(), self.new)?;
        }
        Some(recoded)
    }

    fn transition(&self, mut transition: Transition) -> Option<Transition> {
        transition.guard = self.guard(transition.guard)?;
        for (cell, change) in &mut transition.changes {
            match change {
                Change::Set(code) => *code = self.code(*cell, *code)?,
                Change::Copy(_) => {}
                Change::Map(map) => {
                    // A value kept only for a copy's sake is never here, so its image may be missing.
                    let field = &self.new[*cell];
                    let image = |code| self.code(*cell, map[self.old[*cell].code_of(field.value_of(code))? as usize]);
                    transition.guard.restrict(
                        *cell,
                        field.codes().filter(|&code| image(code).is_some()).collect(),
                        self.new,
                    )?;
                    *map = field.codes().map(|code| image(code).unwrap_or(code)).collect();
                }
            }
        }
        transition.settled(self.new)
    }
}
