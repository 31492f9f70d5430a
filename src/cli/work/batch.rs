//! Runs many jobs side by side, and reports them in their own order.
//!
//! A search can use every core and all the memory by itself, but most cases are far too small to. So each
//! core takes a job, with its share of the memory. A job that its share starves is run again alone, and so
//! no verdict depends on what ran beside it.
//!
//! The reporting thread wakes by the clock. Woken for each job, it would take a core's time from a batch of small ones.

use std::any::Any;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;
use std::{io, thread};

use crate::ground::Halt;
use crate::{Limit, Limits};

const REPORT_EVERY: Duration = Duration::from_millis(20);
/// The workers wait once they are so many bytes ahead of the reader.
const MOST_WAITING: usize = 32 << 20;
/// About what any outcome takes, before its text.
const OUTCOME_BYTES: usize = 2 << 10;

/// What a job gives.
pub trait Outcome: Any + Send {
    /// Whether the memory limit ended the job.
    fn starved(&self) -> bool {
        false
    }

    /// The length of the text that it holds.
    fn bytes(&self) -> usize {
        0
    }
}

impl<O: Outcome> Outcome for Result<O, Halt> {
    fn starved(&self) -> bool {
        self.as_ref().map_or_else(is_starved, O::starved)
    }

    fn bytes(&self) -> usize {
        self.as_ref().map_or(0, O::bytes)
    }
}

/// Whether the memory limit ended the compiling of a spec.
pub fn is_starved(halt: &Halt) -> bool {
    matches!(halt, Halt::Stopped(Limit::Memory))
}

/// The threads and the queue hold outcomes of any type, so that they are compiled once.
type AnyOutcome = Box<dyn Outcome>;

/// The memory and the cores, which the running jobs share.
#[derive(Default)]
pub struct Machine(RwLock<()>);

impl Machine {
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _alone = self.0.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    fn shared<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.0.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

/// How many of so many jobs run at once.
pub fn workers(jobs: usize, limits: &Limits) -> usize {
    if jobs > 1 { cores(limits).min(jobs) } else { 1 }
}

fn cores(limits: &Limits) -> usize {
    limits.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZeroUsize::get))
}

/// Does `work` on each job. Every few hundredths of a second, `report` gets the outcomes that are next in order,
/// which may be none. Ctrl-C, or an error from `report`, leaves the later jobs undone.
pub fn run<'a, J: Sync, O: Outcome>(
    jobs: &'a [J],
    limits: &Limits,
    work: impl Fn(&J, &Limits) -> O + Sync,
    mut report: impl FnMut(Vec<(&'a J, O)>, &Machine) -> io::Result<()>,
) -> io::Result<()> {
    let mut due = jobs.iter();
    run_places(jobs.len(), limits, &|place, limits| Box::new(work(&jobs[place], limits)), &mut |outcomes, machine| {
        let typed = outcomes.into_iter().map(|it| *(it as Box<dyn Any>).downcast().expect("`work` made it"));
        report(typed.zip(&mut due).map(|(outcome, job)| (job, outcome)).collect(), machine)
    })
}

/// The same for jobs that are known by their places.
fn run_places(
    jobs: usize,
    limits: &Limits,
    work: &(dyn Fn(usize, &Limits) -> AnyOutcome + Sync),
    report: &mut dyn FnMut(Vec<AnyOutcome>, &Machine) -> io::Result<()>,
) -> io::Result<()> {
    let machine = Machine::default();
    if jobs <= 1 {
        return report((0..jobs).map(|place| work(place, limits)).collect(), &machine);
    }
    let (cores, workers) = (cores(limits), workers(jobs, limits));
    let attempt = |place: usize| {
        // Towards the end the other workers run dry, so the last jobs get their cores.
        let threads = cores / workers.min(jobs - place);
        // Searches share the default limit by themselves.
        let memory = limits.memory.map(|memory| memory / workers as u64);
        let outcome = machine.shared(|| work(place, &Limits { threads: Some(threads), memory, ..limits.clone() }));
        if workers > 1 && outcome.starved() { machine.alone(|| work(place, limits)) } else { outcome }
    };
    let cancelled = || limits.cancel.as_ref().is_some_and(|cancel| cancel.load(SeqCst));
    let queue = Queue::new(jobs);
    thread::scope(|scope| {
        // However the reporting ends, no worker may be left waiting for it.
        let _reporter = queue.join();
        for started in 0..workers {
            let (member, queue, attempt, cancelled) = (queue.join(), &queue, &attempt, &cancelled);
            let spawned = super::thread().spawn_scoped(scope, move || {
                let _member = member;
                while !cancelled()
                    && let Some(place) = queue.take()
                {
                    queue.hand_in(place, attempt(place));
                }
            });
            if spawned.is_err() && started == 0 {
                return (0..jobs).try_for_each(|place| report(vec![work(place, limits)], &machine));
            }
        }
        loop {
            let (outcomes, is_last) = queue.collect();
            if let Err(error) = report(outcomes, &machine) {
                // Nobody is reading any more, so the searches that are running can stop.
                if let Some(cancel) = &limits.cancel {
                    cancel.store(true, SeqCst);
                }
                queue.close();
                return Err(error);
            }
            if is_last {
                return Ok(());
            }
        }
    })
}

/// The jobs that are still to do, and the outcomes that are still to report.
struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    untaken: std::ops::Range<usize>,
    /// The place of the next outcome to report.
    due: usize,
    waiting: BTreeMap<usize, AnyOutcome>,
    waiting_bytes: usize,
    /// The threads at work, the reporter among them.
    members: usize,
}

/// A thread's part in a batch. If the thread panics, the batch ends.
struct Member<'a>(&'a Queue);

impl Queue {
    fn new(jobs: usize) -> Self {
        let state = State { untaken: 0..jobs, due: 0, waiting: BTreeMap::new(), waiting_bytes: 0, members: 0 };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn join(&self) -> Member<'_> {
        self.lock().members += 1;
        Member(self)
    }

    fn close(&self) {
        self.lock().untaken = 0..0;
        self.changed.notify_all();
    }

    fn take(&self) -> Option<usize> {
        let is_full = |state: &mut State| state.waiting_bytes > MOST_WAITING && !state.untaken.is_empty();
        self.changed.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner).untaken.next()
    }

    fn hand_in(&self, place: usize, outcome: AnyOutcome) {
        let mut state = self.lock();
        state.waiting_bytes += OUTCOME_BYTES + outcome.bytes();
        state.waiting.insert(place, outcome);
    }

    /// Waits a moment. Gives the outcomes that are due, and whether the workers have all left.
    fn collect(&self) -> (Vec<AnyOutcome>, bool) {
        let waited = self.changed.wait_timeout_while(self.lock(), REPORT_EVERY, |state| state.members > 1);
        let state = &mut *waited.unwrap_or_else(PoisonError::into_inner).0;
        let mut outcomes = Vec::new();
        while let Some(outcome) = state.waiting.remove(&state.due) {
            state.due += 1;
            state.waiting_bytes -= OUTCOME_BYTES + outcome.bytes();
            outcomes.push(outcome);
        }
        self.changed.notify_all();
        (outcomes, state.members == 1)
    }
}

impl Drop for Member<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.close();
        }
        self.0.lock().members -= 1;
        self.0.changed.notify_all();
    }
}
