//! Lower bounds on the distance to a goal, derived from the transitions.
//!
//! The transitions are read as carrying values about ([`flow`]), which shows the [`tokens`] that play moves but never
//! makes or destroys. Three bounds follow, and an estimate is the greatest of those that are worth reading:
//!
//! | bound | suits | costs |
//! |---|---|---|
//! | each token's own distance ([`singles`]) | anything that moves few tokens at a time, alike or not | microseconds |
//! | neighbouring pairs that no goal has ([`neighbours`]) | reversals and rotations of a row or ring | microseconds |
//! | distance tables of several tokens ([`pattern`]) | tokens that differ: tiles, discs, counters | a search for each |
//!
//! Tables come in *rungs*, each with sixteen times the entries of the last, so that a search can buy as much as it
//! has earned. The same tokens give the [`dead`] positions, and the same carries the needless [`sequels`] of a
//! transition.
//!
//! Every bound ignores forbids and residual conditions, in transitions and in the goal, which can only lower it.
//! Limits: tokens that look alike get no tables; a cell computed from several others is not followed; a goal that is
//! only a sum or an `or` gives no bound; steps are counted, so under the `piece` metric only dead positions are of use.

mod cost_partition;
mod databases;
mod dead;
mod exchanges;
mod gaps;
mod grouping;
mod manhattan;
mod move_pruning;
mod pattern;

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

pub use exchanges::ByExchanges;
pub use move_pruning::MovePruning;

use self::cost_partition::CostPartition;
use self::databases::Databases;
use self::exchanges::Exchanges;
use self::gaps::Gaps;
use self::grouping::Affinity;
use self::manhattan::Manhattan;
use crate::analysis::{Symmetries, Tokens};
use crate::model::Metric;
use crate::runtime::{Budget, Limit};
use crate::search::Distance;
use crate::table::{Layout, Table, Transition};

/// The most entries in one table, at each rung above the first.
const RUNGS: &[usize] = if cfg!(test) {
    &[1 << 6, 1 << 9, 1 << 12, 1 << 16, 1 << 20]
} else {
    &[1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28]
};
/// Choosing the groups and a mirror takes a few milliseconds, which tables smaller than this do not repay.
const WORTH_CHOOSING: usize = RUNGS[1];
/// A bound whose mean is below this share of the best one's rarely decides, and is not read.
const WORTH_READING: f64 = 0.8;

/// What is known of one set of rules, one goal and one census of tokens, whatever the start.
pub struct Abstraction {
    pub table: Table,
    partition: CostPartition,
    manhattan: Arc<Manhattan>,
    gaps: Option<Arc<Gaps>>,
    /// For each rung above the first: the most entries in a table, and the entries in all.
    rungs: Vec<(usize, u64)>,
    symmetries: OnceLock<Symmetries>,
    move_pruning: OnceLock<Option<MovePruning>>,
}

impl Abstraction {
    /// `None` if the table has no goal, or is too large to study.
    pub fn new(table: &Table, tokens: Tokens, budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(goal) = &table.goal else { return Ok(None) };
        let Some(partition) = CostPartition::of(tokens, table, goal) else { return Ok(None) };
        let rungs =
            RUNGS.iter().map(|&entries| (entries, Self::kept(grouping::in_order(&partition, entries), &partition)));
        let rungs = rungs
            .filter(|(_, groups)| table.metric == Metric::Step && groups.iter().any(|group| group.len() > 1))
            .map(|(entries, groups)| {
                (entries, groups.iter().map(|group| pattern::size(group, &partition) as u64).sum())
            })
            .dedup_by(|one, other| one.1 == other.1);
        Ok(Some(Self {
            table: Table { start: Vec::new(), ..table.clone() },
            manhattan: Arc::new(Manhattan::new(&partition.counted, &partition, &table.layout, budget)?),
            gaps: Gaps::of(&partition.tokens.flow, goal, &table.layout).map(Arc::new),
            rungs: rungs.collect(),
            symmetries: OnceLock::new(),
            move_pruning: OnceLock::new(),
            partition,
        }))
    }

    /// Where only the greatest distance counts, more tables than one bank cost more than they add.
    fn kept(mut groups: Vec<Vec<usize>>, partition: &CostPartition) -> Vec<Vec<usize>> {
        groups.truncate(if partition.most_moved == 1 { usize::MAX } else { databases::BANK });
        groups
    }

    pub fn tokens(&self) -> &Tokens {
        &self.partition.tokens
    }

    /// The entries that a rung's tables have in all, if there is such a rung. Rung 0 has no tables.
    pub fn entries(&self, rung: usize) -> Option<u64> {
        rung.checked_sub(1).map_or(Some(0), |above| Some(self.rungs.get(above)?.1))
    }

    /// The same for every caller, with any number of threads.
    pub fn heuristic(&self, rung: usize, budget: &Budget) -> Result<Heuristic, Limit> {
        let (partition, layout) = (&self.partition, &self.table.layout);
        let mut heuristic = Heuristic {
            manhattan: Some(self.manhattan.clone()),
            gaps: self.gaps.clone(),
            databases: None,
            exchanges: None,
            most_moved: partition.most_moved,
            step_cost: partition.least_cost,
            counts_moves: self.table.metric == Metric::Step,
        };
        if let Some(&(entries, _)) = rung.checked_sub(1).map(|above| &self.rungs[above]) {
            let mut groups = grouping::in_order(partition, entries);
            let is_worth_choosing = entries >= WORTH_CHOOSING && groups.len() > 1;
            if is_worth_choosing {
                groups = Affinity::of(partition, self.rungs[rung - 1].1, budget)?.improve(groups, partition, entries);
            }
            let groups = Self::kept(groups, partition);
            let alike =
                partition.counted.iter().copied().filter(|&kind| partition.tokens.kinds[kind].tokens > 1).collect_vec();
            if partition.most_moved == 1 {
                let manhattan = (!alike.is_empty()).then(|| Manhattan::new(&alike, partition, layout, budget));
                heuristic.manhattan = manhattan.transpose()?.map(Arc::new);
            }
            // What is added to the tables is read from the position itself, so it cannot be added to its image's.
            let may_mirror = is_worth_choosing && (partition.most_moved > 1 || alike.is_empty());
            let symmetries = may_mirror.then(|| self.symmetries.get_or_init(|| Symmetries::of(&self.table, None)));
            let mirror = symmetries.and_then(|symmetries| databases::mirror(symmetries, &groups, &partition.tokens));
            heuristic.databases = Some(Databases::build(&groups, mirror, partition, layout, budget)?);
        }
        heuristic.drop_weak_bounds();
        if heuristic.gaps.is_some() {
            heuristic.step_cost = cheapest_transition(&self.table);
        }
        if let (Some(databases), None, None, true) =
            (&heuristic.databases, &heuristic.manhattan, &heuristic.gaps, self.adds_up())
        {
            heuristic.exchanges =
                self.move_pruning().and_then(|move_pruning| Exchanges::of(&self.table, databases, move_pruning));
        }
        Ok(heuristic)
    }

    /// The transitions worth trying after each, unless there are too many to compare. For the `step` metric.
    pub fn move_pruning(&self) -> Option<&MovePruning> {
        self.move_pruning.get_or_init(|| MovePruning::of(&self.partition.tokens, &self.table)).as_ref()
    }

    /// The table without its moves to dead positions, if any are found. It has no start.
    pub fn pruned(&self, budget: &Budget) -> Result<Option<Table>, Limit> {
        dead::pruned(&self.table, &self.partition, budget)
    }

    /// Whether the distances of different tokens add up.
    pub fn adds_up(&self) -> bool {
        self.partition.most_moved == 1
    }
}

/// The least that any step can cost.
pub fn cheapest_transition(table: &Table) -> u64 {
    table.transitions.iter().map(|transition| least_cost(transition, &table.layout)).min().unwrap_or(0)
}

/// The least that a transition can cost.
fn least_cost(transition: &Transition, layout: &Layout) -> u64 {
    let least =
        || transition.guard.range(&transition.cost, layout).numbers.and_then(|(least, _)| least.try_into().ok());
    transition.constant_cost().or_else(least).unwrap_or(0)
}

/// The mean of a table's distances, without the dead and the impossible placements.
fn mean(distances: &[u8]) -> f64 {
    let alive = distances.iter().map(|&distance| if distance == pattern::DEAD { (0, 0) } else { (distance.into(), 1) });
    let (sum, count) = alive.fold((0u64, 0u64), |all, one| (all.0 + one.0, all.1 + one.1));
    sum as f64 / count.max(1) as f64
}

/// A lower bound for every position with the study's tokens.
pub struct Heuristic {
    /// Of the tokens that no table has, if distances add up; otherwise of all.
    manhattan: Option<Arc<Manhattan>>,
    gaps: Option<Arc<Gaps>>,
    databases: Option<Databases>,
    /// If it is the tables' sum alone, and the transitions allow it.
    exchanges: Option<Exchanges>,
    most_moved: u32,
    /// The least cost of a step that it counts.
    step_cost: u64,
    counts_moves: bool,
}

impl Heuristic {
    /// The means of the bounds from singles, tables and neighbours. Bounds that add up share theirs.
    fn means(&self) -> [f64; 3] {
        let manhattan = self.manhattan.as_ref().map_or(0.0, |manhattan| manhattan.mean / f64::from(self.most_moved));
        let databases = self.databases.as_ref().map_or(0.0, |databases| databases.mean);
        let gaps = self.gaps.as_ref().map_or(0.0, |pairs| pairs.mean / f64::from(pairs.most_broken));
        if self.most_moved == 1 {
            [manhattan + databases, manhattan + databases, gaps]
        } else {
            [manhattan, databases, gaps]
        }
    }

    fn drop_weak_bounds(&mut self) {
        let least = WORTH_READING * self.mean();
        let [manhattan, databases, gaps] = self.means().map(|mean| mean < least);
        self.manhattan.take_if(|_| manhattan);
        self.databases.take_if(|_| databases);
        self.gaps.take_if(|_| gaps);
    }

    /// About how many steps it gives an average position.
    pub fn mean(&self) -> f64 {
        self.means().into_iter().fold(0.0, f64::max)
    }

    /// Whether it can tell a near position from a far one, in moves.
    pub fn is_informative(&self) -> bool {
        self.counts_moves && self.mean() > 0.0
    }

    pub fn bytes(&self) -> u64 {
        self.databases.as_ref().map_or(0, Databases::bytes)
    }

    /// The bounds that it reads, in words.
    pub fn sources(&self) -> Vec<String> {
        let manhattan = self.manhattan.iter().map(|_| match self.most_moved {
            1 => "each piece's own distance".into(),
            most => format!("each piece's own distance, over the {most} that one step moves"),
        });
        let gaps = self.gaps.iter().map(|pairs| {
            format!("neighbouring pairs that no goal has, of which one step parts at most {}", pairs.most_broken)
        });
        let databases = self.databases.iter().map(|databases| {
            format!("distance tables{}", if databases.is_mirrored { ", read for a mirror image too" } else { "" })
        });
        manhattan.chain(gaps).chain(databases).collect()
    }

    /// A function from a position to the fewest steps that it may need, or to `None` if it cannot be solved.
    #[inline(always)]
    pub fn steps(&self) -> impl Fn(&[u64]) -> Option<u32> {
        let databases = self.databases.as_ref().map(Databases::reader);
        #[inline(always)]
        move |words| {
            let mut steps = if let Some(databases) = &databases { databases(words)? } else { 0 };
            if let Some(manhattan) = &self.manhattan {
                let total = manhattan.total(words)?;
                steps = if self.most_moved == 1 { steps + total } else { steps.max(total.div_ceil(self.most_moved)) };
            }
            if let Some(pairs) = &self.gaps {
                steps = steps.max(pairs.bad(words).div_ceil(pairs.most_broken));
            }
            Some(steps)
        }
    }

    /// Never more than the distance to the nearest goal, in cost or in moves.
    #[inline]
    pub fn distance(&self, words: &[u64]) -> Option<Distance> {
        let moves = if self.counts_moves { self.steps()(words)?.into() } else { self.steps()(words).map(|_| 0)? };
        Some((u128::from(moves) * u128::from(self.step_cost), moves))
    }

    /// How far a position seems, on a finer scale than steps and with no promise. It reads no table.
    #[inline]
    pub fn guess(&self, words: &[u64]) -> Option<u32> {
        let manhattan = self.manhattan.as_ref().map_or(Some(0), |manhattan| manhattan.total(words))?;
        let (bad, broken) = self.gaps.as_ref().map_or((0, 1), |pairs| (pairs.bad(words), pairs.most_broken));
        Some(manhattan.saturating_mul(broken).saturating_add(bad.saturating_mul(self.most_moved)))
    }
}
