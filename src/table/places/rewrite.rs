//! Rewrites transitions and terms to read and move slots.

use std::cell::RefCell;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Meaning, Slots};
use crate::model::{Binary, CellId, Term, Value, Write};
use crate::runtime::cpu::ones;
use crate::runtime::{Budget, Limit};
use crate::table::{Change, Code, Guard, Rule, Table, Transition, is_long, is_long_extreme};

/// The most tries at putting a piece on a cell, for one transition.
const MOST_TRIES: usize = 512;
/// The most cases for each transition of a long table.
const MOST_GROWTH: usize = 16;
/// A term of more steps would be slower on slots than on the cells, where it is read a byte at a time.
const MOST_STEPS: usize = 2048;

/// Why a table cannot have these slots.
pub enum Misfit {
    /// Play may make more of this kind, or writes it in a way that is not known beforehand.
    Kind(usize),
    TooLarge,
    Stopped(Limit),
}

/// A cell whose contents a case decides: the kind and slot of the piece on it, or none.
type Decided = (CellId, Option<(usize, CellId)>);

pub struct Rewriter<'a> {
    slots: &'a Slots,
    long_terms: RefCell<HashMap<Term, Term>>,
    long_steps: RefCell<HashMap<Term, usize>>,
    tries_left: usize,
    budget: &'a Budget,
}

fn place(cell: CellId) -> Code {
    cell.index() as Code
}

fn stands_on(slot: usize, cell: CellId) -> Term {
    Term::cell_holds(CellId::new(slot), Value::Number(place(cell).into()))
}

impl<'a> Rewriter<'a> {
    pub fn new(slots: &'a Slots, budget: &'a Budget) -> Self {
        Self { slots, long_terms: RefCell::default(), long_steps: RefCell::default(), tries_left: 0, budget }
    }

    /// The new table, and the origin of each of its transitions.
    pub fn table(mut self, old: &Table) -> Result<(Table, Vec<u32>), Misfit> {
        let goal = old.goal.as_ref().map(|goal| self.goal(goal)).transpose()?.flatten();
        let forbids = old.forbids.iter().map(|forbid| self.term(forbid)).collect::<Result<_, _>>()?;
        let (mut transitions, mut origins) = (Vec::with_capacity(old.transitions.len()), Vec::new());
        let most = MOST_GROWTH * (MOST_TRIES + old.transitions.len());
        for (origin, transition) in (0..).zip(old.transitions.iter()) {
            self.budget.poll_at(origin as usize).map_err(Misfit::Stopped)?;
            self.add_cases(transition, &mut transitions)?;
            origins.resize(transitions.len(), origin);
            if transitions.len() > most {
                return Err(Misfit::TooLarge);
            }
        }
        let (mut rules, mut bodies) = (Vec::new(), Vec::new());
        for call in old.rules.iter() {
            let mut cases = Vec::new();
            for (index, rule) in call.iter().enumerate() {
                self.budget.poll_at(rules.len() + index).map_err(Misfit::Stopped)?;
                self.add_cases(&rule.body, &mut bodies)?;
                cases.extend(bodies.drain(..).map(|body| Rule { body, calls: rule.calls.clone() }));
            }
            rules.push(cases);
        }
        let (layout, start) = (self.slots.new.clone(), self.slots.encode(&old.start).ok_or(Misfit::TooLarge)?);
        let (transitions, rules) = (transitions.into(), rules.into());
        Ok((Table { layout, start, transitions, rules, goal, forbids, metric: old.metric }, origins))
    }

    fn kinds_in(&self, cell: CellId) -> impl Iterator<Item = usize> + use<> {
        ones(self.slots.holds[cell.index()])
    }

    fn term(&self, old: &Term) -> Result<Term, Misfit> {
        if let Term::Const(value) = *old {
            return Ok(Term::Const(value));
        }
        let new = self.substituted(old);
        if new != *old && self.steps(&new) > MOST_STEPS { Err(Misfit::TooLarge) } else { Ok(new) }
    }

    /// About how many steps a new term takes. Asking where one piece stands is long to write, but only a look-up.
    fn steps(&self, term: &Term) -> usize {
        if !is_long(term) {
            return term.size();
        }
        if let Some(&known) = self.long_steps.borrow().get(term) {
            return known;
        }
        let live_cells = || term.cells().into_iter().filter(|&cell| self.slots.new[cell].bits > 0).count();
        let operands = if is_long_extreme(term) && live_cells() == 1 { &[] } else { term.operands() };
        let steps = operands.iter().map(|operand| self.steps(operand)).fold(1, usize::saturating_add);
        self.long_steps.borrow_mut().insert(term.clone(), steps);
        steps
    }

    fn substituted(&self, term: &Term) -> Term {
        let Slots { kinds, old, new, holds, .. } = self.slots;
        if let Term::Binary(operator @ (Binary::Equal | Binary::NotEqual), pair) = term
            && let [Term::Cell(cell), Term::Const(value)] | [Term::Const(value), Term::Cell(cell)] = **pair
            && holds[cell.index()] != 0
        {
            let slots_of = |kind: usize| kinds[kind].slots.clone().map(|slot| stands_on(slot, cell));
            let is_equal = match old[cell].code_of(value).map(|code| self.slots.meaning(cell, code)) {
                Some(Meaning::Piece(kind)) => Term::or(slots_of(kind)),
                None => Term::FALSE,
                Some(Meaning::Own(0)) => {
                    let is_bare = self.kinds_in(cell).flat_map(slots_of).map(Term::negated);
                    Term::and(is_bare.chain((new[cell].bits > 0).then(|| Term::cell_holds(cell, value))))
                }
                Some(Meaning::Own(_)) => Term::cell_holds(cell, value),
            };
            return if *operator == Binary::Equal { is_equal } else { is_equal.negated() };
        }
        if let Term::Cell(cell) = *term {
            let slots = self.kinds_in(cell).flat_map(|kind| kinds[kind].slots.clone().map(move |slot| (kind, slot)));
            let unless = |otherwise, (kind, slot): (usize, usize)| {
                Term::choice(stands_on(slot, cell), Term::Const(kinds[kind].value), otherwise)
            };
            return slots.fold(term.clone(), unless);
        }
        if !is_long(term) {
            return term.rebuilt(|operand| self.substituted(operand));
        }
        if let Some(known) = self.long_terms.borrow().get(term) {
            return known.clone();
        }
        let substituted = term.rebuilt(|operand| self.substituted(operand));
        self.long_terms.borrow_mut().insert(term.clone(), substituted.clone());
        substituted
    }

    fn goal(&self, old: &Guard) -> Result<Option<Guard>, Misfit> {
        let mut goal = Guard::default();
        // Few positions have a piece on a given cell, so those tests come first.
        let mut tests: Vec<_> = old.tests.iter().collect();
        tests.sort_by_key(|(cell, codes)| self.own_codes(*cell, codes).next().is_some());
        for (index, (cell, codes)) in tests.into_iter().enumerate() {
            self.budget.poll_at(index).map_err(Misfit::Stopped)?;
            let holds = |&code: &Code| Term::cell_holds(*cell, self.slots.old[*cell].value_of(code));
            let assumed = match self.slots.holds[cell.index()] {
                0 => goal.restrict(*cell, codes.clone(), &self.slots.new),
                _ => goal.assume(&self.substituted(&Term::or(codes.iter().map(holds))), &self.slots.new),
            };
            if assumed.is_none() {
                return Ok(None);
            }
        }
        for condition in &old.residue {
            goal.residue.push(self.term(condition)?);
        }
        Ok(Some(goal))
    }

    /// The new codes of those among a cell's old ones that are no pieces.
    fn own_codes(&self, cell: CellId, among: &[Code]) -> impl Iterator<Item = Code> {
        among.iter().filter_map(move |&code| match self.slots.meaning(cell, code) {
            Meaning::Own(own) => Some(own),
            Meaning::Piece(_) => None,
        })
    }

    /// Whether a guard allows a cell, which can hold some kind, a code whose meaning passes a test.
    fn allows(&self, guard: &Guard, cell: CellId, passes: impl Fn(Meaning) -> bool) -> bool {
        let meanings = &self.slots.meanings[cell.index()];
        match guard.test(cell) {
            Some(codes) => codes.iter().any(|&code| passes(meanings[code as usize])),
            None => meanings.iter().copied().any(passes),
        }
    }

    fn allows_piece(&self, guard: &Guard, cell: CellId, kind: usize) -> bool {
        self.allows(guard, cell, |meaning| meaning == Meaning::Piece(kind))
    }

    /// Adds a transition for each way to put pieces on the cells where that matters.
    fn add_cases(&mut self, old: &Transition, into: &mut Vec<Transition>) -> Result<(), Misfit> {
        if let Some(kind) = old.residue.iter().flat_map(|write| self.kinds_in(write.cell)).next() {
            return Err(Misfit::Kind(kind));
        }
        let mut decided: SmallVec<[Decided; 8]> = SmallVec::new();
        let mut decide = |cell: CellId| {
            if self.slots.holds[cell.index()] != 0 {
                decided.push((cell, None));
            }
        };
        for (cell, change) in &old.changes {
            decide(*cell);
            if let Change::Copy(source) = change {
                decide(*source);
            }
        }
        // Where a test allows what lies under a piece, it is enough to keep the wrong pieces away.
        for (cell, codes) in &old.guard.tests {
            if old.change(*cell).is_none() && self.own_codes(*cell, codes).all(|own| own != 0) {
                decide(*cell);
            }
        }
        decided.sort_unstable();
        decided.dedup();
        self.tries_left = MOST_TRIES;
        self.decide(old, &mut decided, 0, into)
    }

    /// Tries all that may stand on the cells from `next` on.
    fn decide(
        &mut self,
        old: &Transition,
        decided: &mut [Decided],
        next: usize,
        into: &mut Vec<Transition>,
    ) -> Result<(), Misfit> {
        self.tries_left = self.tries_left.checked_sub(1).ok_or(Misfit::TooLarge)?;
        let Some(&(cell, _)) = decided.get(next) else { return self.add_case(old, decided, into) };
        for kind in self.kinds_in(cell) {
            for slot in self.slots.kinds[kind].slots.clone() {
                let piece = Some((kind, CellId::new(slot)));
                if self.allows_piece(&old.guard, cell, kind) && decided[..next].iter().all(|(_, other)| *other != piece)
                {
                    decided[next].1 = piece;
                    self.decide(old, decided, next + 1, into)?;
                }
            }
        }
        decided[next].1 = None;
        if self.allows(&old.guard, cell, |meaning| matches!(meaning, Meaning::Own(_))) {
            self.decide(old, decided, next + 1, into)?;
        }
        Ok(())
    }

    /// Adds the transition for one case, unless it never applies.
    fn add_case(&self, old: &Transition, decided: &[Decided], into: &mut Vec<Transition>) -> Result<(), Misfit> {
        let (layout, mut new) = (&self.slots.new, Transition::of(old.instance));
        self.add_changes(old, decided, &mut new.changes)?;
        let is_idle = new.changes.is_empty() && old.residue.is_empty() && old.calls.is_empty();
        if is_idle || self.add_tests(&old.guard, decided, &mut new.guard).is_none() {
            return Ok(());
        }
        for condition in &old.guard.residue {
            new.guard.residue.push(self.term(condition)?);
        }
        let mut writes = Vec::new();
        for Write { cell, value, when } in &old.residue {
            writes.push(Write { cell: *cell, value: self.term(value)?, when: self.term(when)? });
        }
        (new.cost, new.stepped, new.calls) = (self.term(&old.cost)?, old.stepped, old.calls.clone());
        let has_terms = !old.guard.residue.is_empty() || !old.residue.is_empty() || old.constant_cost().is_none();
        let settled = if has_terms { new.add_writes(&writes, layout) } else { new.normalise(layout) };
        if settled.is_some() {
            into.push(new);
        }
        Ok(())
    }

    /// `None` if the case never passes them.
    fn add_tests(&self, old: &Guard, decided: &[Decided], guard: &mut Guard) -> Option<()> {
        let layout = &self.slots.new;
        guard.tests = Vec::with_capacity(1);
        let is_placed =
            |slot: usize| decided.iter().any(|(_, piece)| piece.is_some_and(|(_, own)| own.index() == slot));
        let keep_away = |guard: &mut Guard, cell: CellId, kind: usize| {
            let free = self.slots.kinds[kind].slots.clone().filter(|&slot| !is_placed(slot));
            guard.residue.extend(free.map(|slot| stands_on(slot, cell).negated()));
        };
        for &(cell, piece) in decided {
            match piece {
                Some((_, slot)) => guard.require(slot, place(cell), layout)?,
                None => self.kinds_in(cell).for_each(|kind| keep_away(guard, cell, kind)),
            }
        }
        for (cell, codes) in &old.tests {
            match decided.iter().find(|(other, _)| other == cell) {
                Some((_, Some(_))) => continue,
                Some((_, None)) => {}
                None => {
                    for kind in self.kinds_in(*cell).filter(|&kind| !self.allows_piece(old, *cell, kind)) {
                        keep_away(guard, *cell, kind);
                    }
                }
            }
            if layout[*cell].bits > 0 {
                guard.restrict(*cell, self.own_codes(*cell, codes).collect(), layout)?;
            }
        }
        Some(())
    }

    /// A piece that appears on a cell must be one that the transition takes from another.
    fn add_changes(
        &self,
        old: &Transition,
        decided: &[Decided],
        changes: &mut Vec<(CellId, Change)>,
    ) -> Result<(), Misfit> {
        let slots = self.slots;
        let piece_on = |cell: CellId| decided.iter().find(|(other, _)| *other == cell).and_then(|(_, piece)| *piece);
        let mut taken: SmallVec<[(usize, CellId); 4]> = SmallVec::new();
        let mut put: SmallVec<[(usize, CellId); 4]> = SmallVec::new();
        for (cell, change) in &old.changes {
            let (cell, before) = (*cell, piece_on(*cell));
            let set = |code: Code| match slots.meaning(cell, code) {
                Meaning::Own(own) => (Change::Set(own), None),
                Meaning::Piece(kind) => (Change::Set(0), Some(kind)),
            };
            let (own_change, after) = match (change, before) {
                (Change::Set(code), _) => set(*code),
                (Change::Copy(source), _) => match piece_on(*source) {
                    Some((kind, _)) => (Change::Set(0), Some(kind)),
                    None => (change.clone(), None),
                },
                (Change::Map(map), Some((kind, _))) => {
                    set(map[slots.old[cell].code_of(slots.kinds[kind].value).expect("it can stand here") as usize])
                }
                (Change::Map(map), None) => {
                    let mut own_map: Vec<Code> = slots.new[cell].codes().collect();
                    for code in old.guard.allowed(cell, &slots.old) {
                        match (slots.meaning(cell, code), slots.meaning(cell, map[code as usize])) {
                            (Meaning::Own(from), Meaning::Own(to)) => own_map[from as usize] = to,
                            (Meaning::Own(_), Meaning::Piece(kind)) => return Err(Misfit::Kind(kind)),
                            (Meaning::Piece(_), _) => {}
                        }
                    }
                    (Change::Map(own_map.into()), None)
                }
            };
            if slots.new[cell].bits > 0 {
                changes.push((cell, own_change));
            }
            if before.map(|(kind, _)| kind) != after {
                taken.extend(before);
                put.extend(after.map(|kind| (kind, cell)));
            }
        }
        changes.reserve_exact(taken.len());
        for &(kind, cell) in &put {
            let index = taken.iter().position(|&(other, _)| other == kind).ok_or(Misfit::Kind(kind))?;
            changes.push((taken.remove(index).1, Change::Set(place(cell))));
        }
        changes.extend(taken.iter().map(|&(_, slot)| (slot, Change::Set(slots.nowhere()))));
        Ok(())
    }
}
