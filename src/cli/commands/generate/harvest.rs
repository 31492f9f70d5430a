//! Runs trials on every thread, and gathers the new levels in the trials' own order, so that threads change nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use foldhash::HashSet;

use super::judge::{Judge, Level, Trial};
use crate::cli::levels::twins::Twins;
use crate::cli::output::progress::Meter;
use crate::cli::work::{batch, interrupt};
use crate::plan::starts::StartClasses;
use crate::runtime::Budget;
use crate::{Limit, Limits};

impl batch::Outcome for Trial {
    fn starved(&self) -> bool {
        self.starved
    }
}

pub struct Harvest<'a> {
    judge: &'a Judge<'a>,
    /// For each search of one level.
    limits: &'a Limits,
    meter: &'a Meter,
    /// The file's own levels, and those that have been gathered.
    twins: Twins,
    classes: Option<(StartClasses<'a>, HashSet<Vec<u64>>)>,
    pub levels: Vec<Level>,
    pub nearest_miss: Option<Level>,
    pub tries: usize,
    pub doubts: usize,
    /// How many met the condition and were not new.
    pub repeats: usize,
    pub stopped: Option<Limit>,
}

impl<'a> Harvest<'a> {
    pub fn new(judge: &'a Judge, twins: Twins, limits: &'a Limits, meter: &'a Meter) -> Self {
        // The symmetries of a board with other regions are others, and those of blocks are all turns and mirrors.
        let has_classes = !judge.dealer.deals_regions() && judge.model.blocks.is_empty();
        let budget = Budget::new(&judge.allowance.left());
        let classes = has_classes.then(|| StartClasses::new(judge.model, &budget).ok()).flatten();
        let classes = classes.map(|classes| {
            let own = classes.of(&judge.model.start, &budget).into_iter().collect();
            (classes, own)
        });
        let (levels, nearest_miss, tries, doubts, repeats, stopped) = Default::default();
        Self { judge, limits, meter, twins, classes, levels, nearest_miss, tries, doubts, repeats, stopped }
    }

    /// Makes a trial of each job, until there are `wanted` levels, `most_tries` have been used, or a limit is reached.
    /// Gives whether it came to the last job.
    pub fn gather(
        &mut self,
        jobs: &[usize],
        wanted: usize,
        most_tries: usize,
        trial: &(dyn Fn(usize, &Limits) -> Trial + Sync),
    ) -> bool {
        let (judge, mut done) = (self.judge, 0);
        let work = |&job: &usize, limits: &Limits| {
            let mut trial = trial(job, limits);
            if let Some(level) = trial.level.as_mut().filter(|level| level.merit.meets_condition()) {
                judge.complete(level, limits);
            }
            trial
        };
        // Often the first few are enough, and a batch is slow to stop.
        let (first, rest) = jobs.split_at(wanted.saturating_sub(self.levels.len()).min(jobs.len()));
        for jobs in [first, rest] {
            let is_over = Arc::new(AtomicBool::new(self.is_over(wanted, most_tries)));
            let limits = Limits { cancel: Some(is_over.clone()), ..self.limits.clone() };
            let limits = if jobs.len() > 1 { &limits } else { self.limits };
            if is_over.load(SeqCst) {
                break;
            }
            let report = |trials: Vec<(&usize, Trial)>, _: &_| {
                // A climb that a limit has cut short still gives the best level that it had.
                for (_, trial) in trials {
                    if self.levels.len() < wanted && self.tries < most_tries {
                        self.add(trial);
                        done += 1;
                    }
                }
                is_over.fetch_or(self.is_over(wanted, most_tries), SeqCst);
                match wanted {
                    usize::MAX => self.meter.batch(self.tries, most_tries),
                    _ => self.meter.batch(self.levels.len(), wanted),
                }
                Ok(())
            };
            batch::run(jobs, limits, work, report).expect("the report writes nothing");
        }
        done == jobs.len() && self.stopped.is_none()
    }

    pub fn keep_best(&mut self, most: usize) {
        self.levels.sort_by(|a, b| b.merit.score.total_cmp(&a.merit.score));
        self.levels.truncate(most);
    }

    fn is_over(&mut self, wanted: usize, most_tries: usize) -> bool {
        if self.levels.len() >= wanted {
            return true;
        }
        if interrupt::raised() {
            self.stopped = Some(Limit::Cancelled);
        } else if self.judge.allowance.left().time.is_some_and(|left| left.is_zero()) {
            self.stopped = Some(Limit::Time);
        }
        self.stopped.is_some() || self.tries >= most_tries
    }

    fn add(&mut self, trial: Trial) {
        self.tries += trial.tries;
        self.doubts += trial.doubts;
        let Some(level) = trial.level else { return };
        if !level.merit.meets_condition() {
            if self.nearest_miss.as_ref().is_none_or(|nearest| level.merit > nearest.merit) {
                self.nearest_miss = Some(level);
            }
        } else if self.is_new(&level) {
            self.twins.add(level.fingerprint, level.spec.clone());
            self.levels.push(level);
        } else {
            self.repeats += 1;
        }
    }

    fn is_new(&mut self, level: &Level) -> bool {
        let limits = Limits { time: None, cancel: None, ..self.limits.clone() };
        if let Some((classes, seen)) = &mut self.classes
            && let Ok(class) = classes.of(&self.judge.position(&level.deal), &Budget::new(&limits))
            && !seen.insert(class)
        {
            return false;
        }
        self.twins.of(level.fingerprint, &level.spec, &limits).is_none()
    }
}
