//! The language's limits, and the count of steps that keeps expansion within them.

use std::cell::{Cell, RefCell};

use super::{Res, Stop};
use crate::diagnostic::{Code, Problem, Span};

pub(super) const MAX_CELLS: usize = 16_384;
pub(super) const MAX_BITS: u64 = 65_536;
pub(super) const MAX_VALUES: u64 = 1 << 32;
pub(super) const MAX_MEMBERS: u64 = 2_000_000;
pub(super) const MAX_INSTANCES: u64 = 2_000_000;
const MAX_STEPS: u64 = 50_000_000;

/// Terms are evaluated and dropped recursively, so `let` and long products may not deepen them without end.
pub(super) const MAX_TERM_DEPTH: usize = 256;
/// Each use of a `let` copies its term, so a few lines could double it past any memory.
pub(super) const MAX_NAMED_TERM: usize = 500_000;

/// Taking all the steps would take seconds and gigabytes, so from here on the loops' progress forecasts the total.
const FORECAST_FROM: u64 = MAX_STEPS / 10 + MAX_STEPS / 100;
const FORECAST_EVERY: u64 = 1 << 20;

pub(super) fn past(span: Span, what: &str, limit: &str) -> Problem {
    Problem::new(Code::Limit, span, format!("{what} than the limit of {limit}"))
}

pub(super) fn too_many_members(span: Span) -> Problem {
    past(span, "this list would have more members", "2 million")
}

pub(super) fn too_many_instances(span: Span) -> Problem {
    past(span, "the moves would have more instances", "2 million")
        .help("a move has one instance for each choice of its `for` names and matched cells")
}

pub(super) fn too_many_cells(span: Span) -> Problem {
    past(span, "this puzzle would have more cells", "16,384")
}

struct Progress {
    began: u64,
    done: u64,
    rounds: u64,
    span: Span,
}

#[derive(Default)]
pub(super) struct Budget {
    spent: Cell<u64>,
    spared: Cell<u64>,
    next_look: Cell<u64>,
    exhausted: Cell<bool>,
    loops: RefCell<Vec<Progress>>,
}

impl Budget {
    #[inline]
    pub(super) fn spend(&self, steps: u64, span: Span) -> Res<()> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() < self.next_look.get() { Ok(()) } else { self.look(span) }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Takes back the steps of a trial run.
    pub(super) fn refund_to(&self, spent: u64) {
        self.spent.set(spent);
        self.next_look.set(0);
    }

    /// Spends steps on work that can be left undone, if the budget for that has them.
    pub(super) fn spare(&self, steps: u64) -> bool {
        self.spared.set(self.spared.get().saturating_add(steps));
        self.spared.get() < MAX_STEPS / 10
    }

    #[cold]
    fn look(&self, span: Span) -> Res<()> {
        if self.exhausted.get() {
            return Err(Stop::Reported);
        }
        let (spent, loops) = (self.spent.get(), self.loops.borrow());
        if spent < FORECAST_FROM || spent <= MAX_STEPS && self.forecast() <= MAX_STEPS as f64 {
            self.next_look.set((spent + FORECAST_EVERY).clamp(FORECAST_FROM, MAX_STEPS + 1));
            return Ok(());
        }
        self.exhausted.set(true);
        let problem = past(
            loops.first().map_or(span, |outermost| outermost.span),
            "expanding this takes more steps",
            "50 million",
        );
        Err(problem.help("loop over less: `neighbors(c)`, `row(c)` or `ray(c, d)` in place of all the cells").into())
    }

    /// The steps that will have been spent when the running loops end, if their later rounds are like those so far.
    fn forecast(&self) -> f64 {
        let loops = self.loops.borrow();
        let fraction =
            loops.iter().rev().fold(1.0, |inner, progress| (progress.done as f64 + inner) / progress.rounds as f64);
        let began = loops.first().map_or(0, |outermost| outermost.began);
        began as f64 + (self.spent.get() - began) as f64 / fraction
    }

    /// Runs a loop, until a round gives false. Gives whether it ran to its end.
    pub(super) fn repeat(&self, rounds: u64, span: Span, mut round: impl FnMut(u64) -> Res<bool>) -> Res<bool> {
        let level = self.loops.borrow().len();
        self.loops.borrow_mut().push(Progress { began: self.spent.get(), done: 0, rounds, span });
        let mut outcome = Ok(true);
        for done in 0..rounds {
            self.loops.borrow_mut()[level].done = done;
            outcome = self.spend(1, span).and_then(|()| round(done));
            if !matches!(outcome, Ok(true)) {
                break;
            }
        }
        self.loops.borrow_mut().truncate(level);
        outcome
    }
}
