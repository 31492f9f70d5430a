//! Holds one question to its limits.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Limit, Limits, Progress, Threshold, Tuning, process};

const REPORT_EVERY: Duration = Duration::from_millis(100);
/// The size of the process is read this often, and before each charge of so many bytes.
const WEIGH_EVERY: Duration = Duration::from_millis(3);
const LARGE_CHARGE: u64 = 4 << 20;

/// What all questions in this process hold against the default limit, which they share.
static HELD_BY_DEFAULT: AtomicU64 = AtomicU64::new(0);

pub struct Budget {
    limits: Limits,
    tuning: Tuning,
    started: Instant,
    expanded: AtomicU64,
    memory: AtomicU64,
    /// What progress reports say of the answer.
    news: Mutex<Progress>,
    last_report: AtomicU64,
    last_weighing: AtomicU64,
    poisoned: OnceLock<Limit>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        Self::tuned(limits, Tuning::Usual)
    }

    pub fn tuned(limits: &Limits, tuning: Tuning) -> Self {
        Self {
            limits: limits.clone(),
            tuning,
            started: Instant::now(),
            expanded: 0.into(),
            memory: 0.into(),
            news: Mutex::default(),
            last_report: 0.into(),
            last_weighing: 0.into(),
            poisoned: OnceLock::new(),
            pool: OnceLock::new(),
        }
    }

    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The value that a threshold has under this budget's tuning.
    #[inline]
    pub fn threshold<T>(&self, threshold: Threshold<T>) -> T {
        self.tuning.of(threshold)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
    }

    /// Checks the clock, the cancel flag and the size of a guarded process, and reports progress when it is due.
    pub fn poll(&self) -> Result<Duration, Limit> {
        let elapsed = self.elapsed();
        let is_due = |last: &AtomicU64, every: Duration| {
            let period = elapsed.as_millis() as u64 / every.as_millis() as u64;
            last.load(Relaxed) < period && last.fetch_max(period, Relaxed) < period
        };
        if let Some(report) = &self.limits.progress
            && is_due(&self.last_report, REPORT_EVERY)
        {
            let news = *self.news.lock().unwrap_or_else(PoisonError::into_inner);
            report(Progress { expanded: self.expanded(), memory: self.memory(), elapsed, ..news });
        }
        if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Limit::Cancelled);
        }
        if self.limits.time.is_some_and(|time| elapsed >= time) {
            return Err(Limit::Time);
        }
        if is_due(&self.last_weighing, WEIGH_EVERY) {
            process::check_room(0)?;
        }
        self.poisoned().map_or(Ok(elapsed), Err)
    }

    /// Polls on one turn in every few, for a loop whose turns may be as brief as a poll.
    #[inline]
    pub fn poll_at(&self, turn: usize) -> Result<(), Limit> {
        if turn.is_multiple_of(32) { self.poll().map(drop) } else { Ok(()) }
    }

    /// Counts up to `wanted` nodes that are about to be expanded, and gives how many the limit allows.
    fn grant(&self, wanted: u64) -> u64 {
        let end = self.limits.nodes.unwrap_or(u64::MAX);
        let granted = |spent: u64| wanted.min(end.saturating_sub(spent));
        self.expanded.fetch_update(Relaxed, Relaxed, |spent| Some(spent + granted(spent))).map_or(0, granted)
    }

    /// Counts nodes that are about to be expanded together.
    pub fn spend(&self, nodes: u64) -> Result<(), Limit> {
        self.poll()?;
        let granted = self.grant(nodes);
        if granted < nodes {
            self.expanded.fetch_sub(granted, Relaxed);
            return Err(Limit::Nodes);
        }
        Ok(())
    }

    /// A counter for one thread that expands nodes one at a time.
    pub fn meter(&self) -> Meter<'_> {
        Meter { budget: self, left: 0, stride: 1, last_poll: Duration::ZERO }
    }

    /// The bytes that are set aside now.
    pub fn memory(&self) -> u64 {
        self.memory.load(Relaxed)
    }

    /// Sets memory aside before it is allocated, until the charge is dropped.
    pub fn charge(&self, bytes: u64) -> Result<Charge<'_>, Limit> {
        let mut charge = self.no_charge();
        charge.add(bytes)?;
        Ok(charge)
    }

    pub fn no_charge(&self) -> Charge<'_> {
        Charge { budget: self, bytes: 0 }
    }

    /// The threads to share work among, or `None` to do it all on this one.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let build = || {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            // More threads than cores only help the tests, so a huge number is not taken at its word.
            let threads = self.limits.threads.unwrap_or(cores).min(4 * cores);
            (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten()
        };
        if self.limits.threads == Some(1) { None } else { self.pool.get_or_init(build).as_ref() }
    }

    /// Runs tasks, on all threads if that is `worthwhile`, and gives their results in order. Polls before each.
    pub fn share<T: Send, R: Send>(
        &self,
        tasks: Vec<T>,
        worthwhile: bool,
        work: impl Fn(T) -> Result<R, Limit> + Sync,
    ) -> Result<Vec<R>, Limit> {
        let work = |task| self.poll().and_then(|_| work(task));
        match (worthwhile && tasks.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| tasks.into_par_iter().with_max_len(1).map(work).collect()),
            None => tasks.into_iter().map(work).collect(),
        }
    }

    /// Waits for a lock that another question may hold for long, and polls meanwhile.
    pub fn lock<'m, T>(&self, mutex: &'m Mutex<T>) -> Result<MutexGuard<'m, T>, Limit> {
        loop {
            match mutex.try_lock() {
                Ok(guard) => return Ok(guard),
                Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
                Err(TryLockError::WouldBlock) => {
                    self.poll()?;
                    std::thread::sleep(Duration::from_millis(1));
                }
            }
        }
    }

    /// Changes what progress reports say of the answer, if anyone listens.
    pub fn announce(&self, change: impl FnOnce(&mut Progress)) {
        if self.limits.progress.is_some() {
            change(&mut self.news.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }

    /// Records that a space met a limit and left moves out, so that nothing found from now on can be trusted.
    pub fn poison(&self, limit: Limit) {
        self.poisoned.get_or_init(|| limit);
    }

    pub fn poisoned(&self) -> Option<Limit> {
        self.poisoned.get().copied()
    }
}

/// Counts nodes exactly, but looks at the clock only about once a millisecond, however long a node takes.
pub struct Meter<'a> {
    budget: &'a Budget,
    left: u64,
    stride: u64,
    last_poll: Duration,
}

impl Meter<'_> {
    /// Counts one node that is about to be expanded.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Limit> {
        if self.left == 0 {
            self.refill()?;
        }
        self.left -= 1;
        Ok(())
    }

    /// Counts several.
    #[inline]
    pub fn tick_by(&mut self, mut nodes: u64) -> Result<(), Limit> {
        while nodes > self.left {
            nodes -= std::mem::take(&mut self.left);
            self.refill()?;
        }
        self.left -= nodes;
        Ok(())
    }

    /// Counts from one to `most` nodes that are about to be expanded together, and gives how many.
    #[inline]
    pub fn take(&mut self, most: usize) -> Result<usize, Limit> {
        self.tick()?;
        let more = self.left.min(most as u64 - 1);
        self.left -= more;
        Ok(more as usize + 1)
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Limit> {
        let now = self.budget.poll()?;
        let quick = now - std::mem::replace(&mut self.last_poll, now) < Duration::from_millis(1);
        self.stride = if quick { self.stride * 2 } else { self.stride.div_ceil(2) };
        self.left = self.budget.grant(self.stride);
        if self.left == 0 { Err(Limit::Nodes) } else { Ok(()) }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.expanded.fetch_sub(self.left, Relaxed);
    }
}

/// Memory set aside, until this is dropped.
pub struct Charge<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl Charge<'_> {
    /// Polls its budget, for work that is long only where what it holds is large.
    pub fn poll_if(&self, is_large: bool) -> Result<(), Limit> {
        if is_large { self.budget.poll().map(drop) } else { Ok(()) }
    }

    pub fn add(&mut self, bytes: u64) -> Result<(), Limit> {
        self.budget.take_memory(bytes)?;
        self.bytes += bytes;
        Ok(())
    }
}

impl Drop for Charge<'_> {
    fn drop(&mut self) {
        self.budget.return_memory(self.bytes);
    }
}

impl Budget {
    pub(super) fn take_memory(&self, bytes: u64) -> Result<(), Limit> {
        let take = |held: &AtomicU64, fits: &dyn Fn(u64) -> bool| {
            held.fetch_update(Relaxed, Relaxed, |held| held.checked_add(bytes).filter(|&total| fits(total)))
                .or(Err(Limit::Memory))
        };
        if bytes >= LARGE_CHARGE {
            process::check_room(bytes)?;
        }
        if self.limits.memory.is_none() {
            take(&HELD_BY_DEFAULT, &process::fits_default_limit)?;
        }
        take(&self.memory, &|total| self.limits.memory.is_none_or(|limit| total <= limit)).map(drop)
    }

    pub(super) fn return_memory(&self, bytes: u64) {
        self.memory.fetch_sub(bytes, Relaxed);
        if self.limits.memory.is_none() {
            HELD_BY_DEFAULT.fetch_sub(bytes, Relaxed);
        }
    }
}
