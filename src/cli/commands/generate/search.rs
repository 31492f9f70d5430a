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

pub fn search(args: &GenerateArgs, judge: &Judge, harvest: &mut Harvest, limits: &Limits) -> Ending {
    let ranks = judge.wish.best.is_some();
    let limit = args.limit.map_or(if ranks { 1 } else { LEVELS }, Into::into);
    let tries = args.tries.map_or(TRIES.saturating_add(limit.saturating_mul(TRIES_A_LEVEL)), Into::into);
    let rng = |job: usize| Rng::with_seed(Rng::with_seed(args.seed).u64(..) ^ job as u64);
    let keep_best = |harvest: &mut Harvest| {
        harvest.levels.sort_by(|a, b| b.merit.score.total_cmp(&a.merit.score));
        harvest.levels.truncate(limit);
    };

    // Every shard goes through the same list, and prints its share of the levels.
    let (left, mut deals, mut has_seen_all) = (judge.allowance.left(), None, false);
    // A search of all the deals gives nothing until it ends, so it must leave time for a sample.
    let budget = Budget::new(&Limits { time: left.time.map(|time| time / 2), ..left });
    if let Ok(Some(list)) = List::of(judge, tries, &mut rng(0), &budget) {
        let trial = |place: usize, limits: &Limits| {
            let mut trial = Trial::default();
            trial.level = judge.level(list.deal(judge, place), limits, &mut trial);
            trial
        };
        let (hopeful, misses) = list.order.split_at(list.hopeful);
        let wanted = if list.is_ranked { limit } else { usize::MAX };
        let is_done = harvest.gather(hopeful, wanted, tries, &trial) || harvest.levels.len() >= wanted;
        has_seen_all = is_done && list.whole.is_some();
        deals = list.whole.filter(|_| is_done && harvest.doubts == 0);
        if harvest.levels.is_empty() && harvest.nearest_miss.is_none() {
            let budget = Budget::new(&judge.allowance.left());
            let in_time = misses.iter().take_while(|_| budget.poll().is_ok());
            let nearest = in_time.map(|&place| trial(place, limits)).find(|trial| trial.level.is_some());
            harvest.nearest_miss = nearest.and_then(|trial| trial.level);
        }
    }
    keep_best(harvest);
    let listed = harvest.levels.len();
    harvest.levels = args.shard.pick(std::mem::take(&mut harvest.levels));
    let elsewhere = listed - harvest.levels.len();

    // Each shard has climbs of its own.
    let mut wanted = limit - elsewhere;
    if !has_seen_all && (ranks || listed < limit) {
        wanted = if ranks { wanted } else { harvest.levels.len() + args.shard.share(limit - listed) };
        let climb = |job, limits: &Limits| climb::climb(judge, rng(job), args.shard, tries, limits);
        let (mut climbs, most_tries) = (args.shard.numbers(), harvest.tries.saturating_add(tries));
        let enough = if ranks { usize::MAX } else { wanted };
        while harvest.gather(&climbs.by_ref().take(TRIES).collect_vec(), enough, most_tries, &climb) {}
        keep_best(harvest);
    }
    let found = elsewhere + harvest.levels.len() + usize::from(wanted == 0);
    if let Some(nearest) = harvest.nearest_miss.as_mut().filter(|_| found == 0) {
        judge.complete(nearest, limits);
    }
    Ending { found, is_short: harvest.levels.len() < wanted, deals, has_seen_all }
}
