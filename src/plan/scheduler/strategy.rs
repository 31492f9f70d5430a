//! What the scheduler knows of a method.

use std::sync::OnceLock;

use num_bigint::BigUint;

use super::known::Known;
use super::work::Work;
use crate::model::Solution;
use crate::plan::query::Query;
use crate::plan::task::Task;
use crate::plan::{Exploration, Reason};
use crate::runtime::{Limit, memoised};
use crate::search::Distance;
use crate::sweep;

/// A method of answering some questions about some tables.
pub trait Strategy: Sync {
    fn name(&self) -> &'static str;

    fn serves(&self, query: &Query) -> bool;

    /// What [`Strategy::prepare`] will cost, which must be quick to say. It is not called until the other runs have
    /// spent about as much, so a small puzzle pays nothing for the methods that large ones need.
    fn setup(&self, _: &Task) -> Work {
        0
    }

    /// The least that its run will bid, if that can be told unprepared. Preparing waits for that too.
    fn least_bid(&self, _: &Task, _: &Known) -> Work {
        0
    }

    /// Whether it is worth running beside an exact cover. One that `is_whole` searches every solution, in no order.
    fn runs_beside_cover(&self, is_whole: bool) -> bool {
        !is_whole
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t>;
}

pub type Prepared<'t> = Result<Box<dyn Run + 't>, Refusal>;

/// A method at work on one question. It owns its state, so it is paused and never restarted.
pub trait Run {
    /// What the statistics call it.
    fn name(&self) -> &'static str;

    fn forecast(&self, known: &Known) -> Forecast;

    /// Works on until its total is about `until`, and for one step at least. It records each bound that it proves,
    /// and each solution that it finds on the way, in `known`.
    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit>;
}

/// What a run expects its total work to be.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// After its next step.
    pub next: Work,
    /// When it next has news: a better bound, or the answer.
    pub news: Work,
    /// Whatever the others promise, it gets one part of the work for this many of theirs.
    pub share: f64,
}

impl Forecast {
    /// For a run whose next step is sure to bring news.
    pub fn sure(work: Work) -> Self {
        Self { next: work, news: work, share: f64::INFINITY }
    }

    /// For a run that may be lucky at any time, or never.
    pub fn by_luck(next: Work, share: f64) -> Self {
        Self { next, news: Work::MAX, share }
    }

    /// The run with the lowest goes next. One with the highest possible has nothing to do.
    pub fn priority(&self) -> Work {
        self.news.max(self.next).min((self.next.max(1) as f64 * self.share) as Work)
    }
}

pub enum Step {
    Paused,
    Done(Outcome),
    /// It has nothing more to add.
    Retired,
}

/// The answer to a query.
pub enum Outcome {
    /// Whether it is a best one is for the bounds to say.
    Solved(Solution),
    Unsolvable(Reason),
    /// The number of best solutions, which is not 0, and their distance.
    Counted(BigUint, Distance),
    /// The number of solutions handed over, which is not 0.
    Listed(u64),
    Explored(Exploration),
}

impl Step {
    pub const EXHAUSTED: Self = Self::Done(Outcome::Unsolvable(Reason::Exhausted));
}

/// Why a strategy gave no run.
pub enum Refusal {
    Declined(Declined),
    Stopped(Limit),
}

/// Why a strategy does not fit a table.
#[derive(Clone, Debug)]
pub enum Declined {
    EqualCosts,
    UnequalCosts,
    CheapestFirstTakesHeuristic,
    FreeMoves,
    NoFreeMoves,
    FixedLength,
    NoFixedLength,
    MayRecur,
    NoHeuristic,
    HasHeuristic,
    NoDatabases,
    OrderMatters,
    NotFilling,
    ManyGoals,
    NoElement,
    FewSubgoals,
    NoShuffles,
    HasPhases,
    NoPaths,
    LongMoves,
    NoMove,
    Chains,
    Blocks,
    NoWayBack,
    NoStacks,
    NoAgent,
    UnlikePushes,
    Symmetry,
    TooSmall,
    TooSparse,
    AlreadyDense,
    Sweep(sweep::Declined),
}

impl Declined {
    /// Declines for this reason unless a condition holds.
    pub fn unless(self, fits: bool) -> Result<(), Refusal> {
        if fits { Ok(()) } else { Err(self.into()) }
    }
}

impl Refusal {
    /// What is in a cell, made now if it is not there. A reason to decline is kept, but a limit is not.
    pub fn memoised<T>(
        cell: &OnceLock<Result<T, Declined>>,
        make: impl FnOnce() -> Result<T, Self>,
    ) -> Result<&T, Self> {
        let made = memoised(cell, || match make() {
            Ok(made) => Ok(Ok(made)),
            Err(Self::Declined(reason)) => Ok(Err(reason)),
            Err(Self::Stopped(limit)) => Err(limit),
        });
        made?.as_ref().map_err(|reason| reason.clone().into())
    }
}

impl From<Declined> for Refusal {
    fn from(reason: Declined) -> Self {
        Self::Declined(reason)
    }
}

impl From<sweep::Declined> for Refusal {
    fn from(reason: sweep::Declined) -> Self {
        match reason {
            sweep::Declined::Stopped(limit) => limit.into(),
            reason => Declined::Sweep(reason).into(),
        }
    }
}

impl From<Limit> for Refusal {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

/// A run that does all of its work in one step, since it can foresee how much that is.
pub fn once<'t>(
    name: &'static str,
    forecast: impl Fn(&Known) -> Work + 't,
    work: impl FnMut(&mut Known) -> Result<Step, Limit> + 't,
) -> Box<dyn Run + 't> {
    struct Once<F, W>(&'static str, F, W);

    impl<F: Fn(&Known) -> Work, W: FnMut(&mut Known) -> Result<Step, Limit>> Run for Once<F, W> {
        fn name(&self) -> &'static str {
            self.0
        }

        fn forecast(&self, known: &Known) -> Forecast {
            Forecast::sure(self.1(known))
        }

        fn step(&mut self, _: Work, known: &mut Known) -> Result<Step, Limit> {
            self.2(known)
        }
    }

    Box::new(Once(name, forecast, work))
}
