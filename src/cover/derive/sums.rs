//! Bounds on sums, and the counting that turns cliques into items.
//!
//! Split the options that raise a sum into cliques. Each clique adds at most its heaviest option, so if the sum needs
//! all of those, every clique is an item. That is how n queens need every column, and nine empty cells every digit.

use itertools::Itertools;

use super::cliques::Cliques;
use super::options::Options;
use crate::cover::bits::{Bits, Mask};
use crate::runtime::Fuel;
use crate::table::{ByCode, Code, Linear};

/// Lower than any sum, for a bound that is not there.
const NO_FLOOR: i64 = i64::MIN / 4;
/// Lighter options cannot overflow a total.
const TOO_HEAVY: u64 = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Goal,
    Forbid,
    /// It binds moves and not positions, so a start may be past it.
    Guard,
    /// It is a total of others, and serves only for counting.
    Implied,
}

/// `least <= total <= most` where play ends. No option lowers the total.
pub struct Sum {
    /// The total of a position.
    pub cells: ByCode,
    pub least: i64,
    pub most: i64,
    /// The options that raise it, in order, and by how much.
    pub weights: Vec<(usize, i64)>,
    pub heaviest: i64,
    pub origin: Origin,
    /// Ways to split those options into cliques.
    pub partitions: Vec<Vec<Part>>,
}

pub struct Part {
    pub clique: usize,
    pub weights: Vec<(usize, i64)>,
    pub heaviest: i64,
    /// Its options that weigh less than that.
    pub lighter: Mask,
}

/// A sum's options in parts, each of which lies within a clique.
pub(super) struct Split {
    pub parts: Vec<Mask>,
    /// Whether each part is all of its clique.
    pub is_whole: bool,
}

impl Sum {
    /// `None` unless each option always adds the same to it, and none moves it the other way from the rest.
    pub fn of(Linear { mut weights, least, most }: Linear, origin: Origin, options: &Options) -> Option<Self> {
        let mut added = Vec::new();
        for (cell, by_code) in &weights {
            let is_counter = options.is_counter[cell.index()];
            for number in options.writers[cell.index()].iter() {
                let option = &options.all[number];
                let weight = if is_counter {
                    options.layout[*cell].values.as_range()?;
                    let slope = by_code.windows(2).map(|pair| pair[1] - pair[0]).all_equal_value().ok()?;
                    slope.checked_mul(option.steps.iter().find(|step| step.0 == *cell)?.1)?
                } else {
                    let code = option.writes.iter().find(|write| write.0 == *cell)?.1;
                    let blanks = options.blanks[cell.index()].iter().map(|&blank| by_code[blank as usize]);
                    by_code[code as usize] - blanks.into_iter().all_equal_value().ok()?
                };
                if weight.unsigned_abs() >= TOO_HEAVY {
                    return None;
                }
                added.push((number, weight));
            }
        }
        let mut added = merged(added);
        // A sum that every option lowers is negated.
        let sign = added.first().map_or(1, |(_, weight)| weight.signum());
        added.iter_mut().for_each(|(_, weight)| *weight *= sign);
        if added.iter().any(|&(_, weight)| weight < 0) {
            return None;
        }
        weights.iter_mut().flat_map(|(_, by_code)| by_code).for_each(|weight| *weight *= sign);
        let (least, most) = if sign > 0 { (least, most) } else { (-most, -least) };
        Some(Self::new(weights, (least, most), added, origin))
    }

    fn new(cells: ByCode, (least, most): (i64, i64), weights: Vec<(usize, i64)>, origin: Origin) -> Self {
        Self { cells, least, most, heaviest: heaviest(&weights), weights, origin, partitions: Vec::new() }
    }

    /// The total of some equations.
    pub(super) fn total(sums: &[&Self]) -> Self {
        let cells = sums.iter().flat_map(|sum| sum.cells.iter().cloned()).collect();
        let weights = merged(sums.iter().flat_map(|sum| sum.weights.iter().copied()).collect());
        let total = sums.iter().map(|sum| sum.most).sum();
        Self::new(cells, (total, total), weights, Origin::Implied)
    }

    /// What each of its options falls short of the heaviest by, as a sum with no bounds.
    pub(super) fn shortfall(&self) -> Self {
        let short = merged(self.weights.iter().map(|&(option, weight)| (option, self.heaviest - weight)).collect());
        Self::new(Vec::new(), (2 * NO_FLOOR, -NO_FLOOR), short, Origin::Implied)
    }

    #[inline]
    pub fn total_at(&self, position: &[Code]) -> i64 {
        self.cells.iter().map(|(cell, by_code)| by_code[position[cell.index()] as usize]).sum()
    }

    pub fn is_only_a_ceiling(&self) -> bool {
        self.least < NO_FLOOR
    }

    /// What each of its options adds, if they all add the same.
    pub fn even_weight(&self) -> Option<i64> {
        self.weights.iter().map(|weight| weight.1).all_equal_value().ok()
    }

    /// Its options, if no two of them fit from any start.
    pub fn as_clique(&self) -> Option<Mask> {
        let lowest: i64 = self.cells.iter().filter_map(|(_, by_code)| by_code.iter().min()).sum();
        let lightest = self.weights.iter().map(|weight| weight.1).min()?;
        (lowest + 2 * lightest > self.most).then(|| self.weights.iter().map(|weight| weight.0).collect())
    }

    /// Splits its options into cliques greedily, once from each clique of the first.
    pub(super) fn splits(&self, cliques: &Cliques, options: usize, fuel: &Fuel) -> Option<Vec<Split>> {
        let all = Bits::of(self.weights.iter().map(|weight| weight.0), options);
        let Some(&(first, _)) = self.weights.first() else {
            return Some(vec![Split { parts: Vec::new(), is_whole: true }]);
        };
        if self.weights.len() == 1 || cliques.around(first).any(|mask| all.count_in(mask) == self.weights.len()) {
            return Some(vec![Split { parts: vec![all.iter().collect()], is_whole: true }]);
        }
        let from = |seed: Option<&Mask>| {
            let (mut left, mut parts, mut is_whole) = (all.clone(), Vec::new(), true);
            for &(option, _) in &self.weights {
                if !left.has(option) {
                    continue;
                }
                fuel.spend(cliques.around(option).map(|mask| 8 + 4 * mask.size()).sum())?;
                let rank = |mask: &&Mask| (left.count_in(mask) == mask.len(), left.count_in(mask));
                let clique = seed.filter(|_| option == first).or_else(|| cliques.around(option).max_by_key(rank));
                let part: Mask = clique.map_or_else(|| Mask::from_iter([option]), |mask| left.among(mask).collect());
                is_whole &= clique.is_none_or(|mask| *mask == part);
                left.remove_all(&part);
                parts.push(part);
            }
            Some(Split { parts, is_whole })
        };
        // An option that is in no clique is a part by itself.
        let seeds = cliques.around(first).map(Some).pad_using(1, |_| None);
        seeds.map(from).collect()
    }

    /// Takes as partitions the splits into whole cliques, and the one whose parts can add the least.
    pub(super) fn partition(&mut self, cliques: &mut Cliques, options: usize, fuel: &Fuel) -> Option<()> {
        let splits = self.splits(cliques, options, fuel)?;
        let capacity = |split: &Split| split.parts.iter().map(|part| heaviest(&self.weights_in(part))).sum::<i64>();
        let tightest = splits.iter().map(capacity).position_min();
        for (place, Split { parts, is_whole }) in splits.into_iter().enumerate() {
            if is_whole || Some(place) == tightest {
                self.add_partition(parts, cliques);
            }
        }
        Some(())
    }

    fn weights_in(&self, part: &Mask) -> Vec<(usize, i64)> {
        part.iter().map(|option| self.weights[self.weights.partition_point(|weight| weight.0 < option)]).collect()
    }

    pub(super) fn add_partition(&mut self, parts: Vec<Mask>, cliques: &mut Cliques) {
        let part = |mask: Mask| {
            let weights = self.weights_in(&mask);
            let heaviest = heaviest(&weights);
            let lighter = weights.iter().filter(|weight| weight.1 < heaviest).map(|weight| weight.0).collect();
            Part { clique: cliques.add(mask), weights, heaviest, lighter }
        };
        let partition = parts.into_iter().map(part).collect();
        self.partitions.push(partition);
    }
}

fn heaviest(weights: &[(usize, i64)]) -> i64 {
    weights.iter().map(|&(_, weight)| weight).max().unwrap_or(0)
}

/// Adds up each option's weights, and drops those that come to nothing.
fn merged(mut weights: Vec<(usize, i64)>) -> Vec<(usize, i64)> {
    weights.sort_by_key(|weight| weight.0);
    let merged = weights.into_iter().coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
    merged.filter(|weight| weight.1 != 0).collect()
}
