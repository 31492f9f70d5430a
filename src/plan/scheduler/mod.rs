//! Runs a portfolio of strategies in turns until one has the answer.
//!
//! Nothing in the transitions says which method will be quickest. So each turn goes to the run whose total work will be
//! least by the time that it next has news, and a run that falls behind costs next to nothing. A strategy that is not
//! prepared yet bids its set-up. A run that cannot foresee its news, or that alone is sure to end, claims a fixed share.

pub mod growth;
pub mod known;
pub mod strategy;
pub mod work;

use self::known::Known;
use self::strategy::{Forecast, Outcome, Refusal, Run, Step, Strategy};
use self::work::Work;
use super::task::Task;
use crate::runtime::{Limit, Threshold};

/// A turn adds a quarter to a run's work, and at least this much.
const SHORTEST_TURN: Threshold<Work> = Threshold { usual: 20_000, shrunk: 1 };
/// Once a run has used up the memory, the rest go on only while their news is within this multiple of its work.
/// Those that need little memory may never end.
const WORTH_GOING_ON: Work = 1 << 12;

struct Entry<'t> {
    strategy: &'static dyn Strategy,
    setup: Work,
    run: Option<Box<dyn Run + 't>>,
    expanded: u64,
}

impl Entry<'_> {
    fn forecast(&self, task: &Task, known: &Known) -> Forecast {
        match &self.run {
            Some(run) => run.forecast(known),
            None => Forecast::sure(self.setup.max(self.strategy.least_bid(task, known))),
        }
    }
}

/// Ties go to the strategy that is listed first.
pub fn run(strategies: &[&'static dyn Strategy], task: &Task, known: &mut Known) -> Result<Outcome, Limit> {
    let mut crowded_out = Vec::new();
    let mut outcome = take_turns(strategies, task, known, &mut crowded_out);
    // A method that takes all of its memory at once may fit now that the others have let go of theirs.
    for strategy in crowded_out {
        if matches!(outcome, Err(Limit::Memory)) && task.budget.poisoned().is_none() {
            outcome = take_turns(&[strategy], task, known, &mut Vec::new());
        }
    }
    outcome
}

fn take_turns(
    strategies: &[&'static dyn Strategy],
    task: &Task,
    known: &mut Known,
    crowded_out: &mut Vec<&'static dyn Strategy>,
) -> Result<Outcome, Limit> {
    let budget = task.budget;
    let serving = strategies.iter().filter(|strategy| strategy.serves(&task.query));
    let mut entries: Vec<Entry> =
        serving.map(|&strategy| Entry { strategy, setup: strategy.setup(task), run: None, expanded: 0 }).collect();
    let (mut ceiling, mut most_expanded) = (None, 0);
    loop {
        let forecasts = entries.iter().map(|entry| entry.forecast(task, known)).enumerate();
        let first = forecasts.min_by_key(|(_, forecast)| forecast.priority());
        let (place, forecast) =
            first.filter(|(_, forecast)| forecast.priority() < ceiling.unwrap_or(Work::MAX)).ok_or(Limit::Memory)?;

        let (entry, before) = (&mut entries[place], budget.expanded());
        let step = match &mut entry.run {
            Some(run) => {
                let turn = (forecast.next / 4).max(budget.threshold(SHORTEST_TURN));
                run.step(forecast.next.saturating_add(turn), known)
            }
            None => match entry.strategy.prepare(task) {
                Ok(run) => {
                    entry.run = Some(run);
                    continue;
                }
                Err(Refusal::Declined(_)) => Ok(Step::Retired),
                Err(Refusal::Stopped(limit)) => Err(limit),
            },
        };
        let step = match budget.poisoned() {
            Some(limit) => return Err(limit),
            None => step.and_then(|step| settle(step, task, known)),
        };
        let is_first_step = entry.expanded == 0;
        entry.expanded += budget.expanded() - before;
        // The statistics name the run that answered, or else the one that did most.
        if let Some(run) = &entry.run
            && (entry.expanded > most_expanded || matches!(step, Ok(Step::Done(_))))
        {
            most_expanded = entry.expanded;
            task.method.set(run.name());
        }
        match step {
            Ok(Step::Paused) => {}
            Ok(Step::Done(outcome)) => return Ok(outcome),
            Ok(Step::Retired) => drop(entries.remove(place)),
            Err(Limit::Memory) => {
                let strategy = entries.remove(place).strategy;
                if is_first_step && budget.memory() > 0 {
                    crowded_out.push(strategy);
                } else {
                    ceiling = ceiling.max(Some(forecast.next.saturating_mul(WORTH_GOING_ON)));
                }
            }
            Err(limit) => return Err(limit),
        }
    }
}

/// Ends the search after a step, if the bounds and the incumbent now give the outcome.
fn settle(step: Step, task: &Task, known: &mut Known) -> Result<Step, Limit> {
    if matches!(step, Step::Done(_)) {
        return Ok(step);
    }
    if !task.query.allows(known.fewest_moves()) {
        return Err(Limit::Moves);
    }
    // Where the turns may differ between runs, only the first best solution is the same in all of them.
    let ends_search = |solution| task.query.is_any() || task.is_repeatable() && known.is_best(solution);
    if !known.incumbent.as_ref().is_some_and(ends_search) {
        return Ok(step);
    }
    Ok(known.incumbent.take().map_or(step, |solution| Step::Done(Outcome::Solved(solution))))
}
