//! Lower bounds on the distance to a goal, derived from the rows.
//!
//! The rows are read as carrying values about ([`flow`]), which shows the [`tokens`] that play moves but never makes
//! or destroys. Three bounds follow, and an estimate is the greatest of those that are worth reading:
//!
//! | bound | suits | costs |
//! |---|---|---|
//! | each token's own distance ([`singles`]) | anything that moves few tokens at a time, alike or not | microseconds |
//! | neighbouring pairs that no goal has ([`neighbours`]) | reversals and rotations of a row or ring | microseconds |
//! | distance tables of several tokens ([`pattern`]) | tokens that differ: tiles, discs, counters | a search for each |
//!
//! Tables come in *rungs*, each with sixteen times the entries of the last, so that a search can buy as much as it
//! has earned. The same tokens give the [`dead`] positions, and the same carries the needless [`sequels`] of a row.
//!
//! Every bound ignores forbids and residual conditions, in rows and in the goal, which can only lower it. Limits:
//! tokens that look alike get no tables; a cell computed from several others is not followed; a goal that is only a
//! sum or an `or` gives no bound; steps are counted, so under the `piece` metric only dead positions are of use.

mod cast;
mod dead;
mod exchanges;
mod flow;
mod neighbours;
mod partition;
mod pattern;
mod sequels;
mod singles;
mod tables;
mod tokens;

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

pub use exchanges::ByExchanges;
pub use sequels::Sequels;
pub use tokens::Tokens;

use self::cast::Cast;
use self::exchanges::Exchanges;
use self::neighbours::Neighbours;
use self::partition::Affinity;
use self::singles::Singles;
use self::tables::Tables;
use super::Symmetries;
use crate::model::Metric;
use crate::search::{Budget, Distance, Limit};
use crate::table::{Layout, Row, Table};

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
pub struct Study {
    pub table: Table,
    cast: Cast,
    singles: Arc<Singles>,
    neighbours: Option<Arc<Neighbours>>,
    /// For each rung above the first: the most entries in a table, and the entries in all.
    rungs: Vec<(usize, u64)>,
    symmetries: OnceLock<Symmetries>,
    sequels: OnceLock<Option<Sequels>>,
}

impl Study {
    /// `None` if the table has no goal, or is too large to study.
    pub fn new(table: &Table, tokens: Tokens, budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(goal) = &table.goal else { return Ok(None) };
        let Some(cast) = Cast::of(tokens, table, goal) else { return Ok(None) };
        let rungs = RUNGS.iter().map(|&entries| (entries, Self::kept(partition::in_order(&cast, entries), &cast)));
        let rungs = rungs
            .filter(|(_, groups)| table.metric == Metric::Step && groups.iter().any(|group| group.len() > 1))
            .map(|(entries, groups)| (entries, groups.iter().map(|group| pattern::size(group, &cast) as u64).sum()))
            .dedup_by(|one, other| one.1 == other.1);
        Ok(Some(Self {
            table: Table { start: Vec::new(), ..table.clone() },
            singles: Arc::new(Singles::new(&cast.counted, &cast, &table.layout, budget)?),
            neighbours: Neighbours::of(&cast.tokens.flow, goal, &table.layout).map(Arc::new),
            rungs: rungs.collect(),
            symmetries: OnceLock::new(),
            sequels: OnceLock::new(),
            cast,
        }))
    }

    /// Where only the greatest distance counts, more tables than one bank cost more than they add.
    fn kept(mut groups: Vec<Vec<usize>>, cast: &Cast) -> Vec<Vec<usize>> {
        groups.truncate(if cast.most_moved == 1 { usize::MAX } else { tables::BANK });
        groups
    }

    pub fn tokens(&self) -> &Tokens {
        &self.cast.tokens
    }

    /// The entries that a rung's tables have in all, if there is such a rung. Rung 0 has no tables.
    pub fn entries(&self, rung: usize) -> Option<u64> {
        rung.checked_sub(1).map_or(Some(0), |above| Some(self.rungs.get(above)?.1))
    }

    /// The same for every caller, with any number of threads.
    pub fn estimate(&self, rung: usize, budget: &Budget) -> Result<Estimate, Limit> {
        let (cast, layout) = (&self.cast, &self.table.layout);
        let mut estimate = Estimate {
            singles: Some(self.singles.clone()),
            neighbours: self.neighbours.clone(),
            tables: None,
            exchanges: None,
            most_moved: cast.most_moved,
            step_cost: cast.least_cost,
            counts_moves: self.table.metric == Metric::Step,
        };
        if let Some(&(entries, _)) = rung.checked_sub(1).map(|above| &self.rungs[above]) {
            let mut groups = partition::in_order(cast, entries);
            let is_worth_choosing = entries >= WORTH_CHOOSING && groups.len() > 1;
            if is_worth_choosing {
                groups = Affinity::of(cast, self.rungs[rung - 1].1, budget)?.improve(groups, cast, entries);
            }
            let groups = Self::kept(groups, cast);
            let alike = cast.counted.iter().copied().filter(|&kind| cast.tokens.kinds[kind].tokens > 1).collect_vec();
            if cast.most_moved == 1 {
                let singles = (!alike.is_empty()).then(|| Singles::new(&alike, cast, layout, budget));
                estimate.singles = singles.transpose()?.map(Arc::new);
            }
            // What is added to the tables is read from the position itself, so it cannot be added to its image's.
            let may_mirror = is_worth_choosing && (cast.most_moved > 1 || alike.is_empty());
            let symmetries = may_mirror.then(|| self.symmetries.get_or_init(|| Symmetries::of(&self.table, None)));
            let mirror = symmetries.and_then(|symmetries| tables::mirror(symmetries, &groups, &cast.tokens));
            estimate.tables = Some(Tables::build(&groups, mirror, cast, layout, budget)?);
        }
        estimate.drop_weak_bounds();
        if estimate.neighbours.is_some() {
            estimate.step_cost = cheapest_row(&self.table);
        }
        if let (Some(tables), None, None, true) =
            (&estimate.tables, &estimate.singles, &estimate.neighbours, self.adds_up())
        {
            estimate.exchanges = self.sequels().and_then(|sequels| Exchanges::of(&self.table, tables, sequels));
        }
        Ok(estimate)
    }

    /// The rows worth trying after each, unless there are too many to compare. For the `step` metric.
    pub fn sequels(&self) -> Option<&Sequels> {
        self.sequels.get_or_init(|| Sequels::of(&self.cast.tokens, &self.table)).as_ref()
    }

    /// The table without its moves to dead positions, if any are found. It has no start.
    pub fn pruned(&self, budget: &Budget) -> Result<Option<Table>, Limit> {
        dead::pruned(&self.table, &self.cast, budget)
    }

    /// Whether the distances of different tokens add up.
    pub fn adds_up(&self) -> bool {
        self.cast.most_moved == 1
    }
}

/// The least that any step can cost.
pub fn cheapest_row(table: &Table) -> u64 {
    table.rows.iter().map(|row| least_cost(row, &table.layout)).min().unwrap_or(0)
}

/// The least that a row can cost.
fn least_cost(row: &Row, layout: &Layout) -> u64 {
    let least = || row.guard.range(&row.cost, layout).numbers.and_then(|(least, _)| least.try_into().ok());
    row.constant_cost().or_else(least).unwrap_or(0)
}

/// The mean of a table's distances, without the dead and the impossible placements.
fn mean(distances: &[u8]) -> f64 {
    let alive = distances.iter().map(|&distance| if distance == pattern::DEAD { (0, 0) } else { (distance.into(), 1) });
    let (sum, count) = alive.fold((0u64, 0u64), |all, one| (all.0 + one.0, all.1 + one.1));
    sum as f64 / count.max(1) as f64
}

/// A lower bound for every position with the study's tokens.
pub struct Estimate {
    /// Of the tokens that no table has, if distances add up; otherwise of all.
    singles: Option<Arc<Singles>>,
    neighbours: Option<Arc<Neighbours>>,
    tables: Option<Tables>,
    /// If it is the tables' sum alone, and the rows allow it.
    exchanges: Option<Exchanges>,
    most_moved: u32,
    /// The least cost of a step that it counts.
    step_cost: u64,
    counts_moves: bool,
}

impl Estimate {
    /// The means of the bounds from singles, tables and neighbours. Bounds that add up share theirs.
    fn means(&self) -> [f64; 3] {
        let singles = self.singles.as_ref().map_or(0.0, |singles| singles.mean / f64::from(self.most_moved));
        let tables = self.tables.as_ref().map_or(0.0, |tables| tables.mean);
        let neighbours = self.neighbours.as_ref().map_or(0.0, |pairs| pairs.mean / f64::from(pairs.most_broken));
        if self.most_moved == 1 {
            [singles + tables, singles + tables, neighbours]
        } else {
            [singles, tables, neighbours]
        }
    }

    fn drop_weak_bounds(&mut self) {
        let least = WORTH_READING * self.mean();
        let [singles, tables, neighbours] = self.means().map(|mean| mean < least);
        self.singles.take_if(|_| singles);
        self.tables.take_if(|_| tables);
        self.neighbours.take_if(|_| neighbours);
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
        self.tables.as_ref().map_or(0, Tables::bytes)
    }

    /// The bounds that it reads, in words.
    pub fn sources(&self) -> Vec<String> {
        let singles = self.singles.iter().map(|_| match self.most_moved {
            1 => "each piece's own distance".into(),
            most => format!("each piece's own distance, over the {most} that one step moves"),
        });
        let neighbours = self.neighbours.iter().map(|pairs| {
            format!("neighbouring pairs that no goal has, of which one step parts at most {}", pairs.most_broken)
        });
        let tables = self.tables.iter().map(|tables| {
            format!("distance tables{}", if tables.is_mirrored { ", read for a mirror image too" } else { "" })
        });
        singles.chain(neighbours).chain(tables).collect()
    }

    /// A function from a position to the fewest steps that it may need, or to `None` if it cannot be solved.
    #[inline(always)]
    pub fn steps(&self) -> impl Fn(&[u64]) -> Option<u32> {
        let tables = self.tables.as_ref().map(Tables::reader);
        #[inline(always)]
        move |words| {
            let mut steps = if let Some(tables) = &tables { tables(words)? } else { 0 };
            if let Some(singles) = &self.singles {
                let total = singles.total(words)?;
                steps = if self.most_moved == 1 { steps + total } else { steps.max(total.div_ceil(self.most_moved)) };
            }
            if let Some(pairs) = &self.neighbours {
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
        let singles = self.singles.as_ref().map_or(Some(0), |singles| singles.total(words))?;
        let (bad, broken) = self.neighbours.as_ref().map_or((0, 1), |pairs| (pairs.bad(words), pairs.most_broken));
        Some(singles.saturating_mul(broken).saturating_add(bad.saturating_mul(self.most_moved)))
    }
}
