//! Drops the values that a cell can never hold, and with them the transitions that can never apply.
//!
//! Sound: it pretends that a cell keeps every value it has ever held, which only lets more transitions apply.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::{Change, Code, Codes, Field, Guard, Layout, Rule, Table, Transition, UnionFind};
use crate::model::{CellId, Domain};
use crate::runtime::{Budget, Limit};

/// The codes that a cell may hold.
#[derive(Clone, PartialEq)]
enum Held {
    Listed(Codes),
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

    fn is_all(&self, field: &Field) -> bool {
        matches!(self, Self::Listed(codes) if codes.len() as u64 == field.values.len())
    }

    fn has_any(&self, codes: &[Code]) -> bool {
        codes.iter().any(|&code| self.has(code))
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

fn failed_test<'a>(guard: &'a Guard, held: &[Held]) -> Option<&'a (CellId, Codes)> {
    guard.tests.iter().find(|(cell, codes)| !held[cell.index()].has_any(codes))
}

/// What each cell may come to hold, and for each of [`Table::bodies`] whether it may apply.
fn reach(table: &Table, budget: &Budget) -> Result<(Vec<Held>, Vec<bool>), Limit> {
    let mut held: Vec<Held> = table.start.iter().map(|&code| Held::Listed(smallvec![code])).collect();
    let transitions: Vec<&Transition> = table.bodies().collect();
    // Most transitions of a large table never apply, so each waits on one test that it fails, with that test's codes.
    let mut blocked: Vec<Vec<(u32, &[Code])>> = vec![Vec::new(); held.len()];
    // Those that apply watch the cells whose values they pass on.
    let mut watchers = vec![SmallVec::<[u32; 8]>::new(); held.len()];
    let mut waiting: VecDeque<u32> = (0..transitions.len() as u32).collect();
    let (mut is_waiting, mut may_apply) = (vec![true; transitions.len()], vec![false; transitions.len()]);
    for turn in 0.. {
        budget.poll_at(turn)?;
        let Some(index) = waiting.pop_front() else { break };
        is_waiting[index as usize] = false;
        let transition = transitions[index as usize];
        if !may_apply[index as usize] {
            if let Some((cell, codes)) = failed_test(&transition.guard, &held) {
                blocked[cell.index()].push((index, codes));
                continue;
            }
            may_apply[index as usize] = true;
            for (cell, change) in &transition.changes {
                match change {
                    Change::Set(_) => {}
                    Change::Map(_) => watchers[cell.index()].push(index),
                    Change::Copy(source) => watchers[source.index()].push(index),
                }
            }
        }
        let changed = transition.changes.iter().map(|(cell, change)| (*cell, Some(change)));
        for (cell, change) in changed.chain(transition.residue.iter().map(|write| (write.cell, None))) {
            let passing = |cell: CellId| -> Codes {
                let allowed = transition.guard.allowed(cell, &table.layout);
                allowed.into_iter().filter(|&code| held[cell.index()].has(code)).collect()
            };
            let more = match change {
                Some(Change::Set(code)) if held[cell.index()].has(*code) => continue,
                _ if held[cell.index()].is_all(&table.layout[cell]) => continue,
                Some(_) if !table.layout[cell].is_narrow() => Held::Any,
                Some(Change::Set(code)) => Held::Listed(smallvec![*code]),
                Some(Change::Map(map)) => Held::Listed(passing(cell).iter().map(|&code| map[code as usize]).collect()),
                Some(Change::Copy(source)) => Held::Listed(passing(*source)),
                None => Held::Any,
            };
            if held[cell.index()].add(&more) {
                let freed = blocked[cell.index()].extract_if(.., |(_, codes)| held[cell.index()].has_any(codes));
                let woken = freed.map(|(index, _)| index).chain(watchers[cell.index()].iter().copied());
                waiting.extend(woken.filter(|&index| !std::mem::replace(&mut is_waiting[index as usize], true)));
            }
        }
    }
    Ok((held, may_apply))
}

impl Table {
    /// A cell that can never come to hold any of the codes that the goal allows there, and those codes.
    pub fn unmet_test(&self, budget: &Budget) -> Result<Option<&(CellId, Codes)>, Limit> {
        let (held, _) = reach(self, budget)?;
        Ok(self.goal.as_ref().and_then(|goal| failed_test(goal, &held)))
    }

    /// The same puzzle, packed into only the values that play from its start may use.
    pub fn narrowed(self, budget: &Budget) -> Result<Self, Limit> {
        let (held, may_apply) = reach(&self, budget)?;
        let applying = self.bodies().zip(&may_apply).filter_map(|(body, may_apply)| may_apply.then_some(body));
        let (old, layout) = (&self.layout, layout_for(&held, &self.layout, applying));
        let goal = self.goal.clone().filter(|goal| failed_test(goal, &held).is_none());
        let is_same = layout == *old;
        if is_same && !may_apply.contains(&false) {
            return Ok(Self { goal, ..self });
        }

        let (recoding, mut done) = (Recoding { old, new: &layout }, 0);
        // It is given the bodies in the order of `may_apply`.
        let mut recode = |transition: Cow<Transition>| {
            budget.poll_at(done)?;
            let kept = may_apply[done].then(|| transition.into_owned());
            done += 1;
            Ok(if is_same { kept } else { kept.and_then(|transition| recoding.transition(transition)) })
        };
        let transitions: Result<Vec<_>, Limit> = match Arc::try_unwrap(self.transitions) {
            Ok(own) => own.into_iter().filter_map(|old| recode(Cow::Owned(old)).transpose()).collect(),
            Err(shared) => shared.iter().filter_map(|old| recode(Cow::Borrowed(old)).transpose()).collect(),
        };
        let mut rules = Arc::unwrap_or_clone(self.rules);
        for call in &mut rules {
            for Rule { body, calls } in std::mem::take(call) {
                call.extend(recode(Cow::Owned(body))?.map(|body| Rule { body, calls }));
            }
        }
        Ok(Self {
            start: old.cells().zip(self.start).filter_map(|(cell, code)| recoding.code(cell, code)).collect(),
            transitions: transitions?.into(),
            rules: rules.into(),
            goal: goal.and_then(|goal| recoding.guard(goal)?.settled(&layout)),
            forbids: self.forbids.iter().map(|forbid| Guard::default().simplify(forbid, &layout)).collect(),
            layout,
            metric: self.metric,
        })
    }
}

/// A layout of just the values held. A copy moves bits unchanged, so its two ends must number their values alike.
fn layout_for<'a>(held: &[Held], old: &Layout, transitions: impl Iterator<Item = &'a Transition>) -> Layout {
    let (mut alike, mut shared) = (UnionFind::new(held.len()), held.to_vec());
    for (cell, source) in transitions.flat_map(Transition::copies) {
        alike.join(cell.index(), source.index());
    }
    for (cell, own) in held.iter().enumerate() {
        shared[alike.first(cell)].add(own);
    }
    let mut domains: HashMap<(&Domain, &Codes), Domain> = HashMap::default();
    Layout::new(old.fields().iter().enumerate().map(|(cell, field)| match &shared[alike.first(cell)] {
        Held::Listed(codes) if (codes.len() as u64) < field.values.len() => {
            let domain = || Domain::of(codes.iter().map(|&code| field.value_of(code)).collect());
            domains.entry((&field.values, codes)).or_insert_with(domain).clone()
        }
        _ => field.values.clone(),
    }))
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
                    let mapped = field.codes().filter(|&code| image(code).is_some()).collect();
                    transition.guard.restrict(*cell, mapped, self.new)?;
                    *map = field.codes().map(|code| image(code).unwrap_or(code)).collect();
                }
            }
        }
        transition.settled(self.new)
    }
}
