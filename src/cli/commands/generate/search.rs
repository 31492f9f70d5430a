//! The order in which deals are tried: first those that can be listed, and then climbs.

use fastrand::Rng;
use itertools::Itertools;

use super::climb;
use super::ending::Ending;
use super::harvest::Harvest;
use super::judge::{Judge, Trial};
use super::list::List;
use crate::Limits;
use crate::cli::args::GenerateArgs;
use crate::runtime::Budget;

/// The defaults of `--limit` and `--tries`.
const LEVELS: usize = 10;
const TRIES: usize = 4000;
const TRIES_A_LEVEL: usize = 400;
/// The climbs have no end, and a batch needs one.
const CLIMBS_A_BATCH: usize = 4000;

pub fn search(args: &GenerateArgs, judge: &Judge, harvest: &mut Harvest, limits: &Limits) -> Ending {
    let ranks = judge.wish.best.is_some();
    let limit = args.limit.map_or(if ranks { 1 } else { LEVELS }, Into::into);
    let tries = args.tries.map_or(TRIES.saturating_add(limit.saturating_mul(TRIES_A_LEVEL)), Into::into);
    let rng = |job: usize| Rng::with_seed(Rng::with_seed(args.seed).u64(..) ^ job as u64);

    // A search of all the deals gives nothing until it ends, so it must leave time for a sample.
    let left = judge.allowance.left();
    let budget = Budget::new(&Limits { time: left.time.map(|time| time / 2), ..left });
    let all_deals = match List::of(judge, tries, &mut rng(0), &budget) {
        Ok(Some(list)) => go_through(&list, judge, harvest, limit, tries, limits),
        _ => None,
    };
    let deals = all_deals.filter(|_| harvest.doubts == 0);
    harvest.keep_best(limit);

    // Every shard has gone through the same list, and prints its share of those levels.
    let listed = harvest.levels.len();
    harvest.levels = args.shard.pick(std::mem::take(&mut harvest.levels));
    let elsewhere = listed - harvest.levels.len();

    // Each shard has climbs of its own.
    let mut wanted = limit - elsewhere;
    if all_deals.is_none() && (ranks || listed < limit) {
        if !ranks {
            wanted = harvest.levels.len() + args.shard.share(limit - listed);
        }
        let climb = |job, limits: &Limits| climb::climb(judge, rng(job), args.shard, tries, limits);
        let (mut climbs, most_tries) = (args.shard.numbers(), harvest.tries.saturating_add(tries));
        let enough = if ranks { usize::MAX } else { wanted };
        while harvest.gather(&climbs.by_ref().take(CLIMBS_A_BATCH).collect_vec(), enough, most_tries, &climb) {}
        harvest.keep_best(limit);
    }
    // A shard whose share is no level at all has not failed.
    let has_found = elsewhere > 0 || !harvest.levels.is_empty() || wanted == 0;
    if !has_found && let Some(nearest) = &mut harvest.nearest_miss {
        judge.complete(nearest, limits);
    }
    Ending { has_found, is_short: harvest.levels.len() < wanted, deals, has_seen_all: all_deals.is_some() }
}

/// Gathers a list's levels. Gives how many deals there are, if none of those that it left can be better.
fn go_through(
    list: &List,
    judge: &Judge,
    harvest: &mut Harvest,
    limit: usize,
    tries: usize,
    limits: &Limits,
) -> Option<usize> {
    let trial = |place: usize, limits: &Limits| {
        let mut trial = Trial::default();
        trial.level = judge.level(list.deal(judge, place), limits, &mut trial);
        trial
    };
    let (hopeful, misses) = list.order.split_at(list.hopeful);
    let wanted = if list.is_ranked { limit } else { usize::MAX };
    let is_done = harvest.gather(hopeful, wanted, tries, &trial) || harvest.levels.len() >= wanted;
    if harvest.levels.is_empty() && harvest.nearest_miss.is_none() {
        let budget = Budget::new(&judge.allowance.left());
        let mut in_time = misses.iter().take_while(|_| budget.poll().is_ok());
        harvest.nearest_miss = in_time.find_map(|&place| trial(place, limits).level);
    }
    list.whole.filter(|_| is_done)
}
