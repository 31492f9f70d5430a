//! Counts the steps of expanding a spec. That holds it to the language's limit, and to the caller's budget.

use std::cell::{Cell, RefCell};
use std::thread;
use std::time::Duration;

use super::limits::MAX_STEPS;
use super::{Res, Stop};
use crate::diagnostic::{Mistake, Span};
use crate::runtime::{Budget, Limit};

/// Taking all the steps would take seconds and gigabytes, so from here on the loops' progress forecasts the total.
const FORECAST_FROM: u64 = 5_500_000;
const FORECAST_EVERY: u64 = 1 << 20;
/// The steps for work that can be left undone, such as finding warnings.
const SPARE_STEPS: u64 = 5_000_000;
/// So many steps take about a millisecond, and at most a few megabytes.
const POLL_EVERY: u64 = 1 << 14;
/// About what one step allocates, when many are taken at once.
const BYTES_PER_STEP: u64 = 32;
/// As large as a main thread's.
const STACK: usize = 8 << 20;

/// A running loop.
struct Loop {
    began: u64,
    done: u64,
    rounds: u64,
    span: Span,
}

pub(super) struct Effort<'b> {
    pub(super) budget: &'b Budget,
    spent: Cell<u64>,
    spared: Cell<u64>,
    next_poll: Cell<u64>,
    next_forecast: Cell<u64>,
    /// Once it has passed the limit on steps or the budget, every further step fails in silence.
    is_over: Cell<bool>,
    stopped: Cell<Option<Limit>>,
    loops: RefCell<Vec<Loop>>,
}

impl<'b> Effort<'b> {
    pub(super) fn new(budget: &'b Budget) -> Self {
        Self {
            budget,
            spent: 0.into(),
            spared: 0.into(),
            next_poll: POLL_EVERY.into(),
            next_forecast: FORECAST_FROM.into(),
            is_over: false.into(),
            stopped: None.into(),
            loops: RefCell::default(),
        }
    }

    /// The caller's limit that cut the work short, if one did. No result or error can be trusted then.
    pub(super) fn stopped(&self) -> Option<Limit> {
        self.stopped.get()
    }

    /// Counts steps that are about to be taken.
    #[inline]
    pub(super) fn spend(&self, steps: u64, span: Span) -> Res<()> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() < self.next_poll.get() { Ok(()) } else { self.check_limits(steps, span) }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Spends steps on work that can be left undone, if the share for such work has them.
    pub(super) fn spare(&self, steps: u64) -> bool {
        self.spared.set(self.spared.get().saturating_add(steps));
        self.spared.get() < SPARE_STEPS && self.poll().is_ok()
    }

    /// For work that is not counted in steps.
    pub(super) fn poll(&self) -> Res<()> {
        self.obey(self.budget.poll().map(drop))
    }

    /// Makes sure that there is room for one large allocation.
    pub(super) fn make_room(&self, bytes: u64) -> Res<()> {
        self.obey(self.budget.charge(bytes).map(drop))
    }

    /// Does work that cannot poll, on a thread that is left to finish alone if the budget runs out.
    pub(super) fn wait_for<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Res<T> {
        let Ok(worker) = thread::Builder::new().stack_size(STACK).spawn(work) else {
            return Err(self.stop(Limit::Memory));
        };
        while !worker.is_finished() {
            self.poll()?;
            thread::sleep(Duration::from_millis(1));
        }
        Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    /// Adds to a vector that may grow large.
    #[inline]
    pub(super) fn push<T>(&self, items: &mut Vec<T>, item: T) -> Res<()> {
        if items.len() == items.capacity() && items.len() as u64 >= POLL_EVERY {
            self.make_room(size_of_val(&items[..]) as u64)?;
        }
        items.push(item);
        Ok(())
    }

    fn obey(&self, verdict: Result<(), Limit>) -> Res<()> {
        self.stopped().or(verdict.err()).map_or(Ok(()), |limit| Err(self.stop(limit)))
    }

    fn stop(&self, limit: Limit) -> Stop {
        self.stopped.set(Some(limit));
        self.give_up(Stop::Reported)
    }

    fn give_up(&self, stop: Stop) -> Stop {
        self.is_over.set(true);
        self.next_poll.set(0);
        stop
    }

    #[cold]
    fn check_limits(&self, steps: u64, span: Span) -> Res<()> {
        if self.is_over.get() {
            return Err(Stop::Reported);
        }
        let spent = self.spent();
        if spent >= self.next_forecast.get() {
            if spent > MAX_STEPS || self.forecast() > MAX_STEPS as f64 {
                let span = self.loops.borrow().first().map_or(span, |outermost| outermost.span);
                let mistake = Mistake::past(span, "expanding this takes more steps", MAX_STEPS);
                let help = "loop over less: `neighbors(c)`, `row(c)` or `ray(c, d)` in place of all the cells";
                return Err(self.give_up(mistake.help(help).into()));
            }
            self.next_forecast.set((spent + FORECAST_EVERY).min(MAX_STEPS + 1));
        }
        self.next_poll.set(spent + POLL_EVERY);
        self.poll()?;
        self.make_room(steps * BYTES_PER_STEP)
    }

    /// How far the running loops have come, from 0 to 1.
    pub(super) fn progress(&self) -> f64 {
        let loops = self.loops.borrow();
        loops.iter().rev().fold(1.0, |inner, running| (running.done as f64 + inner) / running.rounds as f64)
    }

    /// The steps that will have been spent when the running loops end, if their later rounds are like those so far.
    fn forecast(&self) -> f64 {
        let began = self.loops.borrow().first().map_or(0, |outermost| outermost.began);
        began as f64 + (self.spent() - began) as f64 / self.progress()
    }

    /// Does some work apart from the running loops, and takes its steps back.
    pub(super) fn trial<T>(&self, work: impl FnOnce() -> T) -> T {
        let (spent, next_forecast, loops) = (self.spent(), self.next_forecast.get(), self.loops.take());
        let was_over = self.is_over.get();
        let result = work();
        self.is_over.set(was_over || self.stopped().is_some());
        self.loops.replace(loops);
        self.spent.set(spent);
        self.next_forecast.set(next_forecast);
        self.next_poll.set(0);
        result
    }

    /// Runs a loop, until a round gives false. Gives whether it ran to its end.
    pub(super) fn repeat(&self, rounds: u64, span: Span, mut round: impl FnMut(u64) -> Res<bool>) -> Res<bool> {
        let level = self.loops.borrow().len();
        self.loops.borrow_mut().push(Loop { began: self.spent(), done: 0, rounds, span });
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
