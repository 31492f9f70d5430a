//! Derives the bounds that suit a table, and puts together the heuristic of each level.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::blockers::Blockers;
use super::by_piece::ByPiece;
use super::cost_partition::CostPartition;
use super::databases::{self, Databases};
use super::exchanges::Exchanges;
use super::gaps::Gaps;
use super::grouping::{self, Affinity};
use super::manhattan::Manhattan;
use super::routes::Routes;
use super::{Heuristic, cheapest_transition, dead, pattern};
use crate::analysis::{Flow, Group, MovePruning, Subgroup, Tokens};
use crate::runtime::{Budget, Fuel, Limit, Threshold, memoised};
use crate::table::Table;

/// The most entries in one database, at each level above the first. Choosing the groups and a mirror takes a few
/// milliseconds, which the smallest do not repay.
const SIZES: Threshold<[usize; 5]> = Threshold {
    usual: [1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28],
    shrunk: [1 << 6, 1 << 9, 1 << 12, 1 << 16, 1 << 20],
};
/// The symmetries among which a mirror is chosen: as many as a cube has.
const MOST_MIRRORS: usize = 48;

/// What is known of one set of rules, one goal and one set of tokens, whatever the start.
pub struct Abstraction {
    table: Table,
    tokens: Tokens,
    /// If there are such pieces, the partition and all bounds are of their table.
    pieces: Option<Arc<ByPiece>>,
    partition: CostPartition,
    manhattan: Arc<Manhattan>,
    gaps: Option<Arc<Gaps>>,
    routes: Option<Arc<Routes>>,
    blockers: Option<Arc<Blockers>>,
    /// For each level above the first: the most entries in a database, and the entries in all.
    levels: Vec<(usize, u64)>,
    symmetries: OnceLock<Subgroup>,
    move_pruning: OnceLock<Option<MovePruning>>,
}

impl Abstraction {
    /// `None` if the table has no goal, or is too large.
    pub(super) fn new(
        table: &Table,
        tokens: &Tokens,
        pieces: Option<Arc<ByPiece>>,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let (followed, own_tokens) = match pieces.as_deref() {
            None => (table, Some(tokens.clone())),
            Some(ByPiece { table, .. }) => {
                (table, Flow::of(table, budget)?.map(|flow| Tokens::of(flow.into(), &table.layout, &table.start)))
            }
        };
        let (Some(goal), Some(own_tokens)) = (&followed.goal, own_tokens) else { return Ok(None) };
        let Some(partition) = CostPartition::of(own_tokens, followed, goal, budget)? else { return Ok(None) };
        let mut levels = Vec::new();
        for entries in budget.threshold(SIZES) {
            let groups = Self::kept(grouping::in_order(&partition, entries), &partition);
            if partition.counts_moves && groups.iter().any(|group| group.len() > 1) {
                levels.push((entries, groups.iter().map(|group| pattern::size(group, &partition) as u64).sum()));
            }
        }
        levels.dedup_by_key(|(_, in_all)| *in_all);
        let may_have_gaps = pieces.is_none() && !table.has_rules();
        let gaps = if may_have_gaps { Gaps::of(&tokens.flow, goal, &table.layout, budget)? } else { None };
        Ok(Some(Self {
            table: table.clone(),
            tokens: tokens.clone(),
            manhattan: Arc::new(Manhattan::new(&partition.counted, &partition, &followed.layout, budget)?),
            gaps: gaps.map(Arc::new),
            routes: Routes::of(&partition, followed, budget)?.map(Arc::new),
            blockers: Blockers::of(table, tokens, budget)?.map(Arc::new),
            pieces,
            levels,
            symmetries: OnceLock::new(),
            move_pruning: OnceLock::new(),
            partition,
        }))
    }

    /// Whether it is of this table, but for the start.
    pub(super) fn has_rules_of(&self, table: &Table) -> bool {
        let (Table { layout, start: _, transitions, rules, goal, forbids, metric }, own) = (table, &self.table);
        (goal, metric, layout, forbids, transitions, rules)
            == (&own.goal, &own.metric, &own.layout, &own.forbids, &own.transitions, &own.rules)
    }

    /// Whether it is what [`Abstraction::new`] would make of these.
    pub(super) fn is_of(&self, table: &Table, tokens: &Tokens, pieces: Option<&ByPiece>) -> bool {
        let [stickers, own_stickers] = [pieces, self.pieces.as_deref()].map(|pieces| Some(&pieces?.stickers));
        self.has_rules_of(table) && tokens.census() == self.tokens.census() && stickers == own_stickers
    }

    /// The table that the bounds are of.
    fn followed(&self) -> &Table {
        self.pieces.as_ref().map_or(&self.table, |pieces| &pieces.table)
    }

    /// Where only the greatest distance counts, more databases than one bank cost more than they add.
    fn kept(mut groups: Vec<Vec<usize>>, partition: &CostPartition) -> Vec<Vec<usize>> {
        if partition.most_moved > 1 {
            groups.truncate(databases::BANK);
        }
        groups
    }

    /// The entries that a level's databases have in all, if there is such a level. Level 0 has no databases.
    pub fn entries(&self, level: usize) -> Option<u64> {
        if level == 0 { Some(0) } else { Some(self.levels.get(level - 1)?.1) }
    }

    /// The same for every caller, with any number of threads.
    pub fn heuristic(&self, level: usize, budget: &Budget) -> Result<Heuristic, Limit> {
        let (partition, table) = (&self.partition, self.followed());
        let mut heuristic = Heuristic {
            pieces: self.pieces.clone(),
            // The routes to each alternative say more than the distances to any.
            manhattan: (self.routes.is_none() || !partition.counts_moves).then(|| self.manhattan.clone()),
            gaps: self.gaps.clone(),
            routes: self.routes.clone(),
            blockers: self.blockers.clone(),
            databases: None,
            exchanges: None,
            most_moved: partition.most_moved,
            step_cost: partition.least_cost,
            counts_moves: partition.counts_moves,
        };
        if level > 0 {
            let alike =
                partition.counted.iter().copied().filter(|&kind| partition.tokens.kinds[kind].tokens > 1).collect_vec();
            if self.adds_up() {
                let manhattan = (!alike.is_empty()).then(|| Manhattan::new(&alike, partition, &table.layout, budget));
                heuristic.manhattan = manhattan.transpose()?.map(Arc::new);
            }
            // What is added to the databases is read from the position itself, so it cannot be added to its image's.
            let may_mirror = !self.adds_up() || alike.is_empty();
            heuristic.databases = Some(self.databases(level, may_mirror, budget)?);
        }
        heuristic.drop_weak_bounds();
        if heuristic.gaps.is_some() || !partition.counts_moves {
            heuristic.step_cost = cheapest_transition(table);
        }
        let reads_more = heuristic.pieces.is_some()
            || heuristic.manhattan.is_some()
            || heuristic.gaps.is_some()
            || heuristic.routes.is_some();
        if self.adds_up()
            && !reads_more
            && let Some(databases) = &heuristic.databases
            && let Some(move_pruning) = self.move_pruning(budget)?
        {
            heuristic.exchanges = Exchanges::of(table, databases, move_pruning);
        }
        Ok(heuristic)
    }

    fn databases(&self, level: usize, may_mirror: bool, budget: &Budget) -> Result<Databases, Limit> {
        let (partition, table, (entries, in_all)) = (&self.partition, self.followed(), self.levels[level - 1]);
        let mut groups = grouping::in_order(partition, entries);
        let is_worth_choosing = entries > budget.threshold(SIZES)[0] && groups.len() > 1;
        if is_worth_choosing {
            groups = Affinity::of(partition, in_all, budget)?.improve(groups, partition, entries, budget)?;
        }
        let groups = Self::kept(groups, partition);
        let mut mirror = None;
        if is_worth_choosing && may_mirror {
            let symmetries = memoised(&self.symmetries, || {
                let fuel = Fuel::new(Group::QUICK_LOOK, budget);
                let listed = Group::of(table, None, &fuel).listed(MOST_MIRRORS, &fuel);
                fuel.limit().map(|()| listed)
            })?;
            mirror = databases::mirror(symmetries.elements().unwrap_or_default(), &groups, &partition.tokens);
        }
        Databases::build(&groups, mirror, partition, &table.layout, budget)
    }

    /// The transitions worth trying after each, where that can be said.
    pub fn move_pruning(&self, budget: &Budget) -> Result<Option<&MovePruning>, Limit> {
        Ok(memoised(&self.move_pruning, || MovePruning::of(&self.tokens, &self.table, budget))?.as_ref())
    }

    /// The table without its moves to dead positions, if any are found. Its start may be another case's.
    pub fn pruned(&self, budget: &Budget) -> Result<Option<Table>, Limit> {
        if self.pieces.is_some() { Ok(None) } else { dead::pruned(&self.table, &self.partition, budget) }
    }

    /// Whether the distances of different tokens add up.
    pub fn adds_up(&self) -> bool {
        self.partition.most_moved == 1
    }
}
