//! What one transition does, compiled to masks, shifts and look-ups.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::bands::Bands;
use super::condition::{Compiler, Condition, Subject, Test};
use super::formula::Formula;
use super::memo::Memo;
use super::packed::{Mark, Packed};
use super::slices::word;
use crate::model::{CellId, Value, Write};
use crate::runtime::cpu::ones_in;
use crate::table::{Change, Code, Field, Guard, Layout, Transition, is_long};

/// With so many writes that have conditions, most do nothing at any one time, and it pays to find the few that may.
const FEWEST_GATED: usize = 8;

pub struct Action<S: Packed> {
    /// Sets and flips bits, and clears the fields that copies and maps then fill.
    stamp: S::Stencil,
    cost: u64,
    /// Most transitions have one copy or none, and telling which would cost more than a copy of nothing.
    first_copy: Copy,
    other_copies: Box<[Copy]>,
    extra: Extra<S>,
}

/// What a transition does besides masks and copies. The usual cases stand apart, so that they cost a single test.
enum Extra<S: Packed> {
    Nothing,
    OneProgram(Box<Program>),
    Any(Box<Rest<S>>),
}

/// Moves every field that goes the same way at once.
#[derive(Clone, Copy, Default)]
struct Copy {
    from: u32,
    to: u32,
    turn: u32,
    mask: u64,
}

struct Rest<S: Packed> {
    /// What the finder does not test.
    test: Option<Test<S>>,
    maps: Box<[(Field, Arc<[Code]>)]>,
    programs: Box<[Program]>,
    /// If it has them, a guard for each program, which writes nothing unless that passes.
    gates: Option<Bands>,
    /// The places of look-alike pieces, to be put in order again.
    sorted: Box<[Arc<[Field]>]>,
    cost: Option<Arc<Formula>>,
}

/// Residual writes to the fields of one word.
struct Program {
    word: usize,
    /// The lowest bit that it writes. A memo holds the bits to flip from there on.
    shift: u32,
    assignments: Box<[Assignment]>,
    memo: Option<Memo>,
}

/// A [`Write`], compiled.
struct Assignment {
    field: Field,
    may_be_covered: bool,
    when: When,
    value: Formula,
}

enum When {
    Always,
    /// For a term that always has a value. It may have tables of its own.
    Holds(Arc<Condition>),
    Computed(Arc<Formula>),
}

/// In a memo, in place of the bits to flip: the transition does not apply.
const REFUSED: u32 = 1 << 31;

impl Assignment {
    fn new(write: &Write, is_remembered: bool, compiler: &mut Compiler) -> Self {
        let field = compiler.layout[write.cell].clone();
        let when = match &write.when {
            when if when.is_true() => When::Always,
            when if when.is_total() && !is_remembered => When::Holds(compiler.condition(when)),
            when => When::Computed(compiler.formula(when)),
        };
        Self { may_be_covered: field.may_be_covered(), field, when, value: Formula::new(&write.value, compiler) }
    }

    /// The bits to flip, or `None` where [`Write::value_from`] refuses.
    #[inline(always)]
    fn flips(&self, subject: &Subject) -> Option<u64> {
        let happens = match &self.when {
            When::Always => true,
            When::Holds(condition) => condition.holds(subject),
            When::Computed(formula) => formula.value(subject)? != Value::Bool(false),
        };
        if !happens {
            return Some(0);
        }
        let (old, value) = (self.field.get(subject.words), self.value.value(subject)?);
        if self.may_be_covered && (value == Value::Covered || self.field.value_of(old).as_read() == Value::Covered) {
            return None;
        }
        Some(self.field.placed(self.field.code_of(value)? ^ old))
    }
}

impl Program {
    /// One program for all the writes to a word if a memo can hold it or none would help, else one for each.
    fn add(writes: &[&Write], compiler: &mut Compiler, programs: &mut Vec<Self>) {
        let layout = compiler.layout;
        let written = writes.iter().fold(0, |bits, write| bits | layout[write.cell].mask());
        let shift = written.trailing_zeros() % u64::BITS;
        let cells = Self::key(writes, compiler).filter(|_| written >> shift < REFUSED.into());
        let memo = cells.and_then(|cells| compiler.memo(&cells));
        if memo.is_none() && writes.len() > 1 && writes.iter().any(|&write| Self::key(&[write], compiler).is_some()) {
            return writes.iter().for_each(|&write| Self::add(&[write], compiler, programs));
        }
        let assignments = writes.iter().map(|write| Assignment::new(write, memo.is_some(), compiler)).collect();
        programs.push(Self { word: layout[writes[0].cell].word, shift, assignments, memo });
    }

    /// The cells that decide what some writes do, if a memo of them might be of use.
    fn key(writes: &[&Write], compiler: &mut Compiler) -> Option<Vec<CellId>> {
        let mut cells = writes.iter().map(|write| write.cell).collect_vec();
        for term in writes.iter().flat_map(|write| [&write.when, &write.value]) {
            cells.extend(compiler.few_cells(term)?);
        }
        Some(cells.into_iter().sorted().dedup().collect_vec()).filter(|cells| !compiler.is_whole_position(cells))
    }

    /// Makes its writes to `next`, reading the position before the move.
    #[inline(always)]
    fn apply<S: Packed>(&self, before: &S, mut next: S, layout: &Layout) -> Option<S> {
        let words = before.words();
        let flips = match &self.memo {
            Some(memo) => {
                let flips = memo.reader().get(words, || self.remembered(words, layout));
                (flips != REFUSED).then(|| u64::from(flips) << self.shift)?
            }
            None => self.evaluate(words, layout)?,
        };
        flip(next.words_mut(), self.word, flips);
        Some(next)
    }

    /// What its memo holds for a position.
    fn remembered(&self, words: &[u64], layout: &Layout) -> u32 {
        self.evaluate(words, layout).map_or(REFUSED, |flips| (flips >> self.shift) as u32)
    }

    /// The bits to flip.
    #[inline(never)]
    fn evaluate(&self, words: &[u64], layout: &Layout) -> Option<u64> {
        let subject = Subject::plain(words, layout);
        self.assignments.iter().try_fold(0, |all, assignment| Some(all | assignment.flips(&subject)?))
    }
}

impl<S: Packed> Action<S> {
    /// `untested` is the part of the transition's guard that is left to it. It keeps the fields of `sorted` in order.
    pub fn new(
        transition: &Transition,
        untested: Option<&Guard>,
        sorted: Vec<Arc<[Field]>>,
        compiler: &mut Compiler,
    ) -> Self {
        let layout = compiler.layout;
        let (mut copies, mut maps) = (Vec::new(), Vec::new());
        let stamp = S::stencil(transition.changes.iter().map(|(cell, change)| {
            let field = &layout[*cell];
            match change {
                Change::Set(code) => return Mark::code(field, *code),
                Change::Copy(source) => {
                    let source = &layout[*source];
                    let turn = (u64::BITS + field.shift - source.shift) % u64::BITS;
                    copies.push(Copy { from: source.word as u32, to: field.word as u32, turn, mask: source.mask() });
                }
                Change::Map(map) => {
                    let allowed = transition.guard.allowed(*cell, layout);
                    match allowed.iter().map(|&code| code ^ map[code as usize]).all_equal_value() {
                        Ok(bits) => return Mark::flip(field, bits),
                        Err(_) => maps.push((field.clone(), map.clone())),
                    }
                }
            }
            Mark::code(field, 0)
        }));
        let way = |copy: &Copy| (copy.from, copy.to, copy.turn);
        copies.sort_by_key(way);
        let mut copies = copies
            .into_iter()
            .coalesce(|a, b| if way(&a) == way(&b) { Ok(Copy { mask: a.mask | b.mask, ..a }) } else { Err((a, b)) });

        let (writes, mut programs) =
            (transition.residue.iter().sorted_by_key(|write| write.cell).collect_vec(), Vec::new());
        let gates = gates(&writes, compiler);
        for writes in writes.chunk_by(|a, b| gates.is_none() && layout[a.cell].word == layout[b.cell].word) {
            Program::add(writes, compiler, &mut programs);
        }
        let cost = transition.constant_cost();
        let only_programs = untested.is_none() && maps.is_empty() && sorted.is_empty() && cost.is_some();
        let extra = match programs.len() {
            0 if only_programs => Extra::Nothing,
            1 if only_programs => Extra::OneProgram(Box::new(programs.remove(0))),
            _ => Extra::Any(Box::new(Rest {
                test: untested.map(|guard| Test::new(guard, compiler)),
                maps: maps.into(),
                programs: programs.into(),
                gates,
                sorted: sorted.into(),
                cost: cost.is_none().then(|| compiler.formula(&transition.cost)),
            })),
        };
        Self {
            stamp,
            cost: cost.unwrap_or(0),
            first_copy: copies.next().unwrap_or_default(),
            other_copies: copies.collect(),
            extra,
        }
    }

    /// About how many reads of a table its residue takes as long as.
    pub fn reads(&self) -> usize {
        let of_program =
            |program: &Program| -> usize { program.assignments.iter().map(|write| write.value.reads()).sum() };
        match &self.extra {
            Extra::Nothing => 0,
            Extra::OneProgram(program) => of_program(program),
            Extra::Any(rest) => {
                let (test, cost) = (rest.test.iter().map(Test::reads), rest.cost.iter().map(|cost| cost.reads()));
                test.chain(cost).chain(rest.programs.iter().map(of_program)).sum()
            }
        }
    }

    /// The result and the cost, where the finder's tests have passed. The result may be unchanged or forbidden.
    #[inline(always)]
    pub fn apply(&self, state: &S, layout: &Layout) -> Option<(S, u64)> {
        match &self.extra {
            Extra::Nothing => Some((self.moved(state), self.cost)),
            Extra::OneProgram(program) => Some((program.apply(state, self.moved(state), layout)?, self.cost)),
            Extra::Any(rest) => self.apply_with(rest, state, layout),
        }
    }

    /// Adds its result for each position to a list, or the position itself where it does not apply.
    #[inline(never)]
    pub fn apply_to_each(&self, states: &[S], results: &mut Vec<S>, layout: &Layout) {
        let (states, only_stamps) = (states.iter(), self.first_copy.mask == 0);
        match &self.extra {
            Extra::Nothing if only_stamps => results.extend(states.map(|state| state.stamped(&self.stamp))),
            Extra::OneProgram(program) if only_stamps && let Some(memo) = &program.memo => {
                let (reader, program, word, shift) = (memo.reader(), &**program, program.word, program.shift);
                results.extend(states.map(move |state| {
                    let flips = reader.get(state.words(), || program.remembered(state.words(), layout));
                    let mut next = state.stamped(&self.stamp);
                    flip(next.words_mut(), word, u64::from(flips) << shift);
                    if flips == REFUSED { state.clone() } else { next }
                }));
            }
            _ => results
                .extend(states.map(|state| self.apply(state, layout).map_or_else(|| state.clone(), |(next, _)| next))),
        }
    }

    #[inline(never)]
    fn apply_with(&self, rest: &Rest<S>, state: &S, layout: &Layout) -> Option<(S, u64)> {
        let subject = &Subject::plain(state.words(), layout);
        if rest.test.as_ref().is_some_and(|test| !test.passes(state, subject)) {
            return None;
        }
        let mut next = self.moved(state);
        for (field, map) in &rest.maps {
            flip(next.words_mut(), field.word, field.placed(map[field.get(subject.words) as usize]));
        }
        if let Some(gates) = &rest.gates {
            for program in ones_in((0..gates.len()).map(|band| gates.passing(band, subject.words))) {
                next = rest.programs[program].apply(state, next, layout)?;
            }
        } else {
            for program in &rest.programs {
                next = program.apply(state, next, layout)?;
            }
        }
        for fields in &rest.sorted {
            next = sorted(fields, next);
        }
        let cost = match &rest.cost {
            Some(cost) => cost.value(subject)?.number()?.unsigned_abs(),
            None => self.cost,
        };
        Some((next, cost))
    }

    #[inline(always)]
    fn moved(&self, state: &S) -> S {
        let mut next = state.stamped(&self.stamp);
        let mut make = |copy: &Copy| {
            let bits = (word(state.words(), copy.from as usize) & copy.mask).rotate_left(copy.turn);
            flip(next.words_mut(), copy.to as usize, bits);
        };
        make(&self.first_copy);
        self.other_copies.iter().for_each(make);
        next
    }
}

/// For each write, tests that must pass for its condition to hold; unless too few have any.
fn gates(writes: &[&Write], compiler: &mut Compiler) -> Option<Bands> {
    let gate = |&Write { when, .. }: &&Write| {
        // A condition with no value refuses the whole transition, so it cannot be passed over.
        let may_be_skipped = !is_long(when) && compiler.has_value(when);
        may_be_skipped.then(|| Guard::of(when, compiler.layout)).flatten().unwrap_or_default()
    };
    let guards = if writes.len() >= FEWEST_GATED { writes.iter().map(gate).collect_vec() } else { return None };
    let gated = guards.iter().filter(|guard| !guard.tests.is_empty()).count();
    (gated >= FEWEST_GATED).then(|| compiler.bands(&guards.iter().collect_vec()))
}

/// It takes the position by value, so that the caller's can stay in registers.
#[inline(never)]
fn sorted<S: Packed>(fields: &[Field], mut state: S) -> S {
    let mut codes: SmallVec<[Code; 16]> = fields.iter().map(|field| field.get(state.words())).collect();
    if !codes.is_sorted() {
        codes.sort_unstable();
        fields.iter().zip(codes).for_each(|(field, code)| field.set(state.words_mut(), code));
    }
    state
}

/// `words[index] ^= bits`, in a form that leaves a narrow position in registers.
#[inline(always)]
fn flip(words: &mut [u64], index: usize, bits: u64) {
    match words {
        [only] => *only ^= bits,
        [low, high] => (*low, *high) = if index == 0 { (*low ^ bits, *high) } else { (*low, *high ^ bits) },
        _ => words[index] ^= bits,
    }
}
