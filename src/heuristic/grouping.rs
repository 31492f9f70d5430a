//! Chooses which tokens share a pattern database.
//!
//! A database sees only the trouble among its own tokens, so those that hinder one another belong together. Building
//! whole databases to compare them would cost more than the search. Databases of two and three tokens are cheap, and
//! show how much those gain over their tokens alone; the groups are then chosen to keep the most of that gain. On the
//! 15-puzzle, pairs alone choose groups that take 1.7 times the nodes.

use foldhash::HashMap;
use itertools::Itertools;

use super::cost_partition::CostPartition;
use super::pattern;
use crate::runtime::{Budget, Limit, Threshold};

/// Databases for choosing may have this many entries, and besides that as many as the databases chosen.
const FREE_ENTRIES: u64 = 1 << 16;
/// Gains closer than this are equal.
const ROUNDING: f64 = 1e-9;
/// The orders from which exchanges begin.
const BEGINNINGS: usize = 16;

/// The kinds in their order, in groups whose databases have at most `entries`.
pub fn in_order(partition: &CostPartition, entries: usize) -> Vec<Vec<usize>> {
    let join = |group: Vec<usize>, next: Vec<usize>| {
        let joined = [&group[..], &next[..]].concat();
        if pattern::size(&joined, partition) <= entries { Ok(joined) } else { Err((group, next)) }
    };
    partition.distinct().into_iter().map(|kind| vec![kind]).coalesce(join).collect()
}

/// Trying every exchange between groups grows with the fifth power of the kinds, so more than this go in their order.
const MOST_KINDS: Threshold<usize> = Threshold { usual: 64, shrunk: 10 };

/// How much a few kinds gain by sharing a database.
pub struct Affinity {
    /// Empty if even pairs cost too much. Tokens then go in their order.
    pairs: Vec<Vec<f64>>,
    /// Each in order. Empty if they cost too much, or distances do not add up.
    triples: HashMap<[usize; 3], f64>,
}

impl Affinity {
    /// For databases that will have `entries` in all.
    pub fn of(partition: &CostPartition, entries: u64, budget: &Budget) -> Result<Self, Limit> {
        let (kinds, mut affinity) = (partition.distinct(), Self { pairs: Vec::new(), triples: HashMap::default() });
        if kinds.len() > budget.threshold(MOST_KINDS) {
            return Ok(affinity);
        }
        let pairs = kinds.iter().copied().array_combinations::<2>();
        let spend = |left: u64, kinds: &[usize]| left.checked_sub(pattern::size(kinds, partition) as u64);
        let Some(left) = pairs.clone().try_fold(FREE_ENTRIES + entries, |left, pair| spend(left, &pair)) else {
            return Ok(affinity);
        };
        let mean =
            |kinds: &[usize]| pattern::distances(kinds, partition, budget).map(|distances| super::mean(&distances));
        let alone: HashMap<usize, f64> = kinds.iter().map(|&kind| Ok((kind, mean(&[kind])?))).try_collect()?;
        let gain = |kinds: &[usize]| {
            let means = kinds.iter().map(|kind| alone[kind]);
            Ok(mean(kinds)? - if partition.most_moved == 1 { means.sum() } else { means.fold(0.0, f64::max) })
        };
        let mut gains = vec![vec![0.0; partition.projections.len()]; partition.projections.len()];
        for [one, other] in pairs {
            gains[one][other] = gain(&[one, other])?;
            gains[other][one] = gains[one][other];
        }
        let triples = kinds.iter().copied().array_combinations::<3>();
        if partition.most_moved == 1 && triples.clone().try_fold(left, |left, triple| spend(left, &triple)).is_some() {
            affinity.triples = triples.map(|triple| Ok((triple, gain(&triple)?))).try_collect()?;
        }
        Ok(Self { pairs: gains, ..affinity })
    }

    fn within(&self, group: &[usize]) -> f64 {
        if self.triples.is_empty() || group.len() < 3 {
            return group.iter().array_combinations().map(|[&one, &other]| self.pairs[one][other]).sum();
        }
        let total: f64 =
            group.iter().copied().sorted().array_combinations::<3>().map(|triple| self.triples[&triple]).sum();
        // Each pair is in this many triples.
        total / (group.len() - 2) as f64
    }

    /// Groups of the same sizes that keep the most gain: the best that exchanges reach from several beginnings.
    pub fn improve(
        &self,
        groups: Vec<Vec<usize>>,
        partition: &CostPartition,
        entries: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<usize>>, Limit> {
        if self.pairs.is_empty() {
            return Ok(groups);
        }
        let kinds = groups.concat();
        let beginnings = (0..kinds.len().min(BEGINNINGS)).map(|skipped| {
            let mut kinds = kinds.iter().copied().cycle().skip(skipped);
            groups.iter().map(|group| kinds.by_ref().take(group.len()).collect_vec()).collect_vec()
        });
        let fits = |group: &Vec<usize>| group.len() == 1 || pattern::size(group, partition) <= entries;
        let reached =
            beginnings.filter(|groups| groups.iter().all(fits)).map(|groups| self.climb(groups, &fits, budget));
        let reached: Vec<_> = reached.try_collect()?;
        let kept = |groups: &Vec<Vec<usize>>| groups.iter().map(|group| self.within(group)).sum::<f64>();
        Ok(reached.into_iter().max_by(|one, other| kept(one).total_cmp(&kept(other))).unwrap_or(groups))
    }

    /// Exchanges tokens between groups for as long as that gains anything.
    fn climb(
        &self,
        mut groups: Vec<Vec<usize>>,
        fits: &impl Fn(&Vec<usize>) -> bool,
        budget: &Budget,
    ) -> Result<Vec<Vec<usize>>, Limit> {
        let seats =
            groups.iter().enumerate().flat_map(|(group, kinds)| (0..kinds.len()).map(move |seat| (group, seat)));
        let exchanges = seats.array_combinations().filter(|[one, other]| one.0 != other.0).collect_vec();
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            for &[(one, seat), (other, other_seat)] in &exchanges {
                budget.poll()?;
                let [one, other] = groups.get_disjoint_mut([one, other]).expect("the groups differ");
                let before = self.within(one) + self.within(other);
                std::mem::swap(&mut one[seat], &mut other[other_seat]);
                if self.within(one) + self.within(other) > before + ROUNDING && fits(one) && fits(other) {
                    has_gained = true;
                } else {
                    std::mem::swap(&mut one[seat], &mut other[other_seat]);
                }
            }
        }
        Ok(groups)
    }
}
