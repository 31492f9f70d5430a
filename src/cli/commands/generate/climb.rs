//! Finds a level by chance, where there are too many deals to list: starts from one that can be solved, and moves one
//! token at a time for as long as that brings it no farther from the wish.
//!
//! Each climb gives one level, so that no two are a step apart.

use fastrand::Rng;

use super::judge::{Judge, Level, Trial};
use crate::Limits;
use crate::cli::args::Shard;
use crate::runtime::Budget;

/// If so many random deals have no solution, a climb sets out from the spec's own level.
const RANDOM_DEALS: usize = 30;
/// It then takes this many steps to any level with a solution, to get away from it.
const BLIND_STEPS: usize = 12;
/// A climb ends after so many steps that gain nothing, or so many in all.
const PATIENCE: usize = 250;
const MOST_STEPS: usize = 1500;

/// The best level that one climb meets. One that meets the condition counts only if it falls to the shard.
pub fn climb(judge: &Judge, mut rng: Rng, shard: Shard, most_tries: usize, limits: &Limits) -> Trial {
    let (dealer, mut trial) = (judge.dealer, Trial::default());
    let budget = Budget::new(&judge.in_time(limits));
    let (mut current, mut best) = (None::<Level>, None::<Level>);
    let (mut blind_steps, mut last_gain) = (0, 0);
    let is_ours = |level: &Level| !level.merit.meets_condition() || shard.has(level.fingerprint);
    for step in 0..MOST_STEPS {
        let is_done = judge.wish.best.is_none() && best.as_ref().is_some_and(|best| best.merit.meets_condition());
        if is_done || step > last_gain + PATIENCE || trial.tries >= most_tries || budget.poll().is_err() {
            break;
        }
        if current.is_none() && step == RANDOM_DEALS {
            blind_steps = BLIND_STEPS;
        }
        let deal = match &current {
            Some(level) => dealer.nudged(&level.deal, &mut rng).filter(|deal| *deal != level.deal),
            None if step < RANDOM_DEALS => dealer.random(&mut rng),
            // The spec's own level may have no solution either.
            None if step % 2 == 0 => dealer.nudged(&dealer.own, &mut rng),
            None => dealer.random(&mut rng),
        };
        let Some(level) = deal.and_then(|deal| judge.level(judge.settled(deal)?, limits, &mut trial)) else { continue };
        if blind_steps > 0 || current.as_ref().is_none_or(|current| level.merit >= current.merit) {
            if blind_steps > 0 {
                (blind_steps, last_gain) = (blind_steps - 1, step);
            } else if is_ours(&level) && best.as_ref().is_none_or(|best| level.merit > best.merit) {
                (best, last_gain) = (Some(level.clone()), step);
            }
            current = Some(level);
        }
    }
    // A climb that could search nothing must still use up the tries.
    if best.is_none() {
        trial.tries = trial.tries.max(PATIENCE);
    }
    trial.level = best.or(current.filter(is_ours));
    trial
}
