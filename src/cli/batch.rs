//! Runs many jobs side by side, and reports them in their own order.
//!
//! A search can use every core and all the memory by itself, but most cases are far too small to. So each
//! core takes a job, with its share of the memory. A job that its share starves is run again alone, and so
//! no verdict depends on what ran beside it.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{PoisonError, RwLock, mpsc};
use std::{io, thread};

use crate::Limits;

pub trait Outcome: Send {
    /// Whether the memory limit ended the job.
    fn starved(&self) -> bool {
        false
    }
}

/// Does `work` on each job, and hands the outcomes to `report` in order. Ctrl-C leaves the later jobs undone.
pub fn run<'a, J: Sync, O: Outcome>(
    jobs: &'a [J],
    limits: &Limits,
    work: impl Fn(&J, &Limits) -> O + Sync,
    mut report: impl FnMut(&'a J, O) -> io::Result<()>,
) -> io::Result<()> {
    let cancelled = || limits.cancel.as_ref().is_some_and(|cancel| cancel.load(SeqCst));
    let cores = || limits.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    let cores = if jobs.len() > 1 { cores() } else { 1 };
    let workers = cores.min(jobs.len());
    if workers <= 1 {
        return jobs.iter().take_while(|_| !cancelled()).try_for_each(|job| report(job, work(job, limits)));
    }

    // Searches share the default limit by themselves.
    let memory = limits.memory.map(|memory| memory / workers as u64);
    let (next, machine) = (AtomicUsize::new(0), RwLock::new(()));
    let take = || Some(next.fetch_add(1, SeqCst)).filter(|&place| place < jobs.len());
    let attempt = |place: usize| {
        // Towards the end the other workers run dry, so the last jobs get their cores.
        let threads = cores / workers.min(jobs.len() - place);
        let share = Limits { threads: Some(threads), memory, ..limits.clone() };
        let beside_others = machine.read().unwrap_or_else(PoisonError::into_inner);
        let outcome = work(&jobs[place], &share);
        drop(beside_others);
        if !outcome.starved() {
            return outcome;
        }
        let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
        work(&jobs[place], limits)
    };
    thread::scope(|scope| {
        let (sender, outcomes) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, workers) {
            let (take, attempt, cancelled) = (&take, &attempt, &cancelled);
            scope.spawn(move || {
                while !cancelled()
                    && let Some(place) = take()
                {
                    if sender.send((place, attempt(place))).is_err() {
                        break;
                    }
                }
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (place, outcome) in outcomes {
            early.insert(place, outcome);
            while let Some(outcome) = early.remove(&due) {
                // Nobody is reading any more, so the searches that are running can stop.
                report(&jobs[due], outcome)
                    .inspect_err(|_| limits.cancel.iter().for_each(|flag| flag.store(true, SeqCst)))?;
                due += 1;
            }
        }
        Ok(())
    })
}
