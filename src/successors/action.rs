//! One transition, compiled to masks, shifts and look-ups.

use std::sync::Arc;

use itertools::Itertools;

use super::condition::{Compiler, Condition, Subject, Sum};
use super::memo::Memo;
use super::packed::{Mark, Packed};
use super::slices::word;
use crate::model::{CellId, Term, Write};
use crate::table::{Change, Code, Field, Layout, Transition};

pub struct Action<S: Packed> {
    /// Sets and flips bits, and clears the fields that copies and maps then fill.
    stamp: S::Stencil,
    cost: u64,
    copies: Box<[Copy]>,
    extra: Extra,
}

/// What a transition does besides masks and copies. The usual cases stand apart, so that they cost a single test.
enum Extra {
    Nothing,
    OneProgram(Box<Program>),
    Any(Box<Rest>),
}

/// Moves every field that goes the same way at once.
#[derive(Clone, Copy)]
struct Copy {
    from: u32,
    to: u32,
    turn: u32,
    mask: u64,
}

struct Rest {
    /// Tests of cells too wide for the finder.
    tests: Box<[(Field, Code)]>,
    conditions: Box<[Arc<Condition>]>,
    maps: Box<[(Field, Arc<[Code]>)]>,
    programs: Box<[Program]>,
    cost: Option<Term>,
}

/// Residual writes to the fields of one word.
struct Program {
    word: usize,
    /// The lowest bit that it writes. A memo holds the bits to flip from there on.
    shift: u32,
    writes: Vec<Write>,
    memo: Option<Memo>,
}

/// In a memo, in place of the bits to flip: the transition does not apply.
const REFUSED: u32 = 1 << 31;

impl Program {
    /// One program for all the writes to a word if a memo can hold it, else one for each.
    fn all(writes: Vec<Write>, word: usize, compiler: &mut Compiler) -> Vec<Self> {
        let cells: Vec<CellId> = writes.iter().flat_map(Write::cells).sorted().dedup().collect();
        let written = writes.iter().fold(0, |bits, write| bits | compiler.layout[write.cell].mask());
        let shift = written.trailing_zeros() % u64::BITS;
        let fits = written >> shift < REFUSED.into();
        match fits.then(|| Memo::new(&cells, compiler.layout, &mut compiler.memo_allowance)).flatten() {
            None if writes.len() > 1 => {
                writes.into_iter().flat_map(|write| Self::all(vec![write], word, compiler)).collect()
            }
            memo => vec![Self { word, shift, writes, memo }],
        }
    }

    /// Makes its writes to `next`, reading the position before the move.
    #[inline(always)]
    fn apply<S: Packed>(&self, before: &S, mut next: S, layout: &Layout) -> Option<S> {
        let words = before.words();
        let flips = match &self.memo {
            Some(memo) => {
                let compute = || self.evaluate(words, layout).map_or(REFUSED, |flips| (flips >> self.shift) as u32);
                u64::from(Some(memo.get(words, compute)).filter(|&flips| flips != REFUSED)?) << self.shift
            }
            None => self.evaluate(words, layout)?,
        };
        flip(next.words_mut(), self.word, flips);
        Some(next)
    }

    /// The bits to flip.
    #[inline(never)]
    fn evaluate(&self, words: &[u64], layout: &Layout) -> Option<u64> {
        let flips = |write: &Write| {
            let field = &layout[write.cell];
            let written = write.value_from(&layout.reader(words), &field.values).ok()?;
            written.map_or(Some(0), |value| Some(field.placed(field.code_of(value)? ^ field.get(words))))
        };
        self.writes.iter().try_fold(0, |all, write| Some(all | flips(write)?))
    }
}

impl<S: Packed> Action<S> {
    pub fn new(transition: &Transition, compiler: &mut Compiler) -> Self {
        let layout = compiler.layout;
        let (mut marks, mut copies, mut maps) = (Vec::new(), Vec::new(), Vec::new());
        for (cell, change) in &transition.changes {
            let field = &layout[*cell];
            marks.push(match change {
                Change::Set(code) => Mark::code(field, *code),
                Change::Copy(source) => {
                    let source = &layout[*source];
                    let turn = (u64::BITS + field.shift - source.shift) % u64::BITS;
                    copies.push(Copy { from: source.word as u32, to: field.word as u32, turn, mask: source.mask() });
                    Mark::code(field, 0)
                }
                Change::Map(map) => match transition
                    .guard
                    .allowed(*cell, layout)
                    .iter()
                    .map(|&code| code ^ map[code as usize])
                    .all_equal_value()
                {
                    Ok(bits) => Mark::flip(field, bits),
                    Err(_) => {
                        maps.push((field.clone(), map.clone()));
                        Mark::code(field, 0)
                    }
                },
            });
        }
        let way = |copy: &Copy| (copy.from, copy.to, copy.turn);
        copies.sort_by_key(way);
        let copies = copies
            .into_iter()
            .coalesce(|a, b| if way(&a) == way(&b) { Ok(Copy { mask: a.mask | b.mask, ..a }) } else { Err((a, b)) });

        let wide = transition.guard.tests.iter().filter(|(cell, _)| !layout[*cell].is_narrow());
        let by_word = transition
            .residue
            .iter()
            .cloned()
            .sorted_by_key(|write| write.cell)
            .chunk_by(|write| layout[write.cell].word);
        let rest = Rest {
            tests: wide.map(|(cell, codes)| (layout[*cell].clone(), codes[0])).collect(),
            conditions: compiler.all(&transition.guard.residue),
            maps: maps.into(),
            programs: by_word
                .into_iter()
                .flat_map(|(word, writes)| Program::all(writes.collect(), word, compiler))
                .collect(),
            cost: transition.constant_cost().is_none().then(|| transition.cost.clone()),
        };
        let only_programs =
            rest.tests.is_empty() && rest.conditions.is_empty() && rest.maps.is_empty() && rest.cost.is_none();
        let extra = match rest.programs.len() {
            0 if only_programs => Extra::Nothing,
            1 if only_programs => Extra::OneProgram(Box::new(rest.programs.into_vec().remove(0))),
            _ => Extra::Any(Box::new(rest)),
        };
        Self {
            stamp: S::stencil(marks.into_iter()),
            cost: transition.constant_cost().unwrap_or(0),
            copies: copies.collect(),
            extra,
        }
    }

    fn conditions(&self) -> &[Arc<Condition>] {
        if let Extra::Any(rest) = &self.extra { &rest.conditions } else { &[] }
    }

    /// The sums that it bounds.
    pub fn sums(&self) -> impl Iterator<Item = &Sum> {
        self.conditions().iter().filter_map(|part| if let Condition::Sum(sum) = &**part { Some(sum) } else { None })
    }

    /// About how many reads of a table its residue takes as long as.
    pub fn reads(&self, transition: &Transition) -> usize {
        let terms =
            transition.residue.iter().map(|write| write.value.size()).sum::<usize>() + transition.cost.size() - 1;
        terms + self.conditions().iter().map(|condition| condition.reads()).sum::<usize>()
    }

    /// The result and the cost, where the tests of narrow cells have passed. The result may be unchanged or forbidden.
    #[inline(always)]
    pub fn apply(&self, state: &S, layout: &Layout) -> Option<(S, u64)> {
        match &self.extra {
            Extra::Nothing => Some((self.moved(state), self.cost)),
            Extra::OneProgram(program) => Some((program.apply(state, self.moved(state), layout)?, self.cost)),
            Extra::Any(rest) => self.apply_with(rest, state, layout),
        }
    }

    /// Replaces each position where it applies by its result.
    #[inline(always)]
    pub fn apply_to_each<'s>(&self, states: impl Iterator<Item = &'s mut S>, layout: &Layout) {
        match &self.extra {
            Extra::Nothing => states.for_each(|state| *state = self.moved(state)),
            Extra::OneProgram(program) => {
                for state in states {
                    program.apply(state, self.moved(state), layout).into_iter().for_each(|next| *state = next);
                }
            }
            Extra::Any(rest) => {
                for state in states {
                    self.apply_with(rest, state, layout).into_iter().for_each(|(next, _)| *state = next);
                }
            }
        }
    }

    #[inline(never)]
    fn apply_with(&self, rest: &Rest, state: &S, layout: &Layout) -> Option<(S, u64)> {
        let words = state.words();
        if !rest.tests.iter().all(|(field, code)| field.get(words) == *code)
            || !rest.conditions.iter().all(|condition| condition.holds(&Subject::plain(words, layout)))
        {
            return None;
        }
        let mut next = self.moved(state);
        for (field, map) in &rest.maps {
            flip(next.words_mut(), field.word, field.placed(map[field.get(words) as usize]));
        }
        for program in &rest.programs {
            next = program.apply(state, next, layout)?;
        }
        let cost = match &rest.cost {
            Some(cost) => cost.eval_number(&layout.reader(words))?.unsigned_abs(),
            None => self.cost,
        };
        Some((next, cost))
    }

    #[inline(always)]
    fn moved(&self, state: &S) -> S {
        let mut next = state.stamped(&self.stamp);
        for copy in &self.copies {
            flip(
                next.words_mut(),
                copy.to as usize,
                (word(state.words(), copy.from as usize) & copy.mask).rotate_left(copy.turn),
            );
        }
        next
    }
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
