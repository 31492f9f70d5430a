//! Bounds on sums, and the counting that turns cliques into items.
//!
//! Split the options that raise a sum into cliques. Each clique adds at most its heaviest option, so if the sum needs
//! all of those, every clique is an item. That is how n queens need every column, and nine empty cells every digit.

use foldhash::HashSet;
use itertools::Itertools;

use super::cliques::Cliques;
use super::options::Options;
use crate::cover::bits::{Bits, Mask};
use crate::model::CellId;
use crate::runtime::Fuel;
use crate::table::{ByCode, Code, Linear};

/// Lower than any sum, for a bound that is not there.
const NO_FLOOR: i64 = i64::MIN / 4;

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
                added.push((number, Some(weight).filter(|weight| weight.unsigned_abs() < 1 << 40)?));
            }
        }
        let mut added = merged(added);
        let sign = added.first().map_or(1, |(_, weight)| weight.signum());
        added.iter_mut().for_each(|(_, weight)| *weight *= sign);
        added.iter().all(|&(_, weight)| weight > 0).then_some(())?;
        weights.iter_mut().flat_map(|(_, by_code)| by_code).for_each(|weight| *weight *= sign);
        let (least, most) = if sign > 0 { (least, most) } else { (-most, -least) };
        Some(Self::new(weights, (least, most), added, origin))
    }

    fn new(cells: ByCode, (least, most): (i64, i64), weights: Vec<(usize, i64)>, origin: Origin) -> Self {
        let heaviest = weights.iter().map(|weight| weight.1).max().unwrap_or(0);
        Self { cells, least, most, weights, heaviest, origin, partitions: Vec::new() }
    }

    /// The total of some equations.
    fn total(sums: &[&Self]) -> Self {
        let cells = sums.iter().flat_map(|sum| sum.cells.iter().cloned()).collect();
        let weights = merged(sums.iter().flat_map(|sum| sum.weights.iter().copied()).collect());
        let total = sums.iter().map(|sum| sum.most).sum();
        Self::new(cells, (total, total), weights, Origin::Implied)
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

    /// Splits its options into cliques greedily, from each clique of the first. Gives each split as its parts, and
    /// whether all of those are whole cliques.
    fn splits(&self, cliques: &Cliques, options: usize, fuel: &Fuel) -> Option<Vec<(Vec<Mask>, bool)>> {
        let all = Bits::of(self.weights.iter().map(|weight| weight.0), options);
        let Some(&(first, _)) = self.weights.first() else { return Some(vec![(Vec::new(), true)]) };
        if self.weights.len() == 1 || cliques.around(first).any(|mask| all.count_in(mask) == self.weights.len()) {
            return Some(vec![(vec![all.iter().collect()], true)]);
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
            Some((parts, is_whole))
        };
        let seeds = cliques.around(first).map(Some).pad_using(1, |_| None);
        seeds.map(from).collect()
    }

    fn weights_in(&self, part: &Mask) -> Vec<(usize, i64)> {
        part.iter().map(|option| self.weights[self.weights.partition_point(|weight| weight.0 < option)]).collect()
    }

    fn add_partition(&mut self, parts: Vec<Mask>, cliques: &mut Cliques) {
        let part = |mask: Mask| {
            let weights = self.weights_in(&mask);
            let heaviest = weights.iter().map(|weight| weight.1).max().unwrap_or(0);
            let lighter = weights.iter().filter(|weight| weight.1 < heaviest).map(|weight| weight.0).collect();
            Part { clique: cliques.add(mask), weights, heaviest, lighter }
        };
        let partition = parts.into_iter().map(part).collect();
        self.partitions.push(partition);
    }
}

/// Adds up each option's weights, and drops those that come to nothing.
fn merged(mut weights: Vec<(usize, i64)>) -> Vec<(usize, i64)> {
    weights.sort_by_key(|weight| weight.0);
    let merged = weights.into_iter().coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
    merged.filter(|weight| weight.1 != 0).collect()
}

/// Where options fill different numbers of required cells, what each falls short of the largest by. Fixing the total of
/// that fixes the number of moves, so the search can try one length after another.
pub struct Waste {
    /// The required cells that are filled.
    pub filled: Sum,
    /// Its place among the sums. It has no bounds of its own.
    pub sum: usize,
}

/// Gives each sum its partitions, and adds the totals that are worth counting.
pub fn complete(
    sums: &mut Vec<Sum>,
    options: &Options,
    is_required: &[bool],
    cliques: &mut Cliques,
    fuel: &Fuel,
) -> Option<Option<Waste>> {
    // The first sum that reads a required cell is that cell's own.
    let mut own = vec![None; is_required.len()];
    for sum in sums.iter().rev() {
        sum.cells.iter().for_each(|(cell, _)| own[cell.index()] = Some(sum).filter(|_| is_required[cell.index()]));
    }
    let own_masks: HashSet<&Mask> =
        options.filled().filter(|cell| is_required[cell.index()]).map(|cell| &options.writers[cell.index()]).collect();
    let total_of = |cells: &[CellId]| Sum::total(&cells.iter().filter_map(|cell| own[cell.index()]).collect_vec());

    let (mut implied, mut seen) = (Vec::new(), HashSet::default());
    for clique in cliques.masks().filter(|mask| !own_masks.contains(mask)) {
        fuel.spend(64 * clique.len())?;
        let written = clique.iter().flat_map(|option| &options.all[option].writes).map(|write| write.0);
        let cells = written.filter(|cell| is_required[cell.index()]).sorted_unstable().dedup().collect_vec();
        if cells.len() > 1 && seen.insert(cells.clone()) {
            let total = total_of(&cells);
            fuel.spend(16 * total.weights.len())?;
            let mut splits = total.splits(cliques, options.len(), fuel)?;
            splits.retain(|(parts, is_whole)| *is_whole && !parts.iter().all(|part| own_masks.contains(part)));
            implied.extend((!splits.is_empty()).then_some((total, splits)));
        }
    }
    // A total that every option raises alike tells the number of moves.
    let equations = sums.iter().filter(|sum| sum.least == sum.most && sum.even_weight() == Some(1));
    let totals = [
        total_of(&options.layout.cells().collect_vec()),
        Sum::total(&disjoint(equations.clone(), options.len())),
        Sum::total(&disjoint(equations.rev(), options.len())),
    ];
    let of_moves = totals.into_iter().find(|sum| sum.weights.len() == options.len() && sum.even_weight().is_some());

    let filled = Some(total_of(&options.layout.cells().collect_vec()));
    let waste = filled.filter(|it| of_moves.is_none() && it.weights.len() == options.len()).map(|filled| {
        let short = merged(filled.weights.iter().map(|&(option, weight)| (option, filled.heaviest - weight)).collect());
        sums.push(Sum::new(Vec::new(), (2 * NO_FLOOR, -NO_FLOOR), short, Origin::Implied));
        Waste { filled, sum: sums.len() - 1 }
    });

    for sum in sums.iter_mut() {
        let splits = sum.splits(cliques, options.len(), fuel)?;
        let heaviest = |part: &Mask| sum.weights_in(part).iter().map(|weight| weight.1).max().unwrap_or(0);
        let tightest = splits.iter().position_min_by_key(|(parts, _)| parts.iter().map(heaviest).sum::<i64>());
        for (place, (parts, is_whole)) in splits.into_iter().enumerate() {
            if is_whole || Some(place) == tightest {
                sum.add_partition(parts, cliques);
            }
        }
    }
    for (mut total, splits) in implied {
        splits.into_iter().for_each(|(parts, _)| total.add_partition(parts, cliques));
        sums.push(total);
    }
    sums.extend(of_moves);
    Some(waste)
}

/// Each sum that shares no option with those kept before it.
fn disjoint<'s>(sums: impl Iterator<Item = &'s Sum>, options: usize) -> Vec<&'s Sum> {
    let (mut used, mut kept) = (Bits::none(options), Vec::new());
    for sum in sums {
        if !sum.weights.iter().any(|weight| used.has(weight.0)) {
            sum.weights.iter().for_each(|weight| used.insert(weight.0));
            kept.push(sum);
        }
    }
    kept
}

/// The converse count. Twelve pieces that must all be used take sixty cells, so if there are no more, each is an item.
pub struct Supply {
    /// The cliques of the cells that the goal leaves free.
    pub cells: Vec<usize>,
    /// The cliques of the required cells, which share no option, each with the fewest free cells that it fills.
    pub demands: Vec<(usize, usize)>,
}

impl Supply {
    pub fn of(options: &Options, is_required: &[bool], cliques: &mut Cliques) -> Option<Self> {
        let free =
            |option: usize| options.all[option].writes.iter().filter(|write| !is_required[write.0.index()]).count();
        let fills_one_required = |option: usize| options.all[option].writes.len() == free(option) + 1;
        (0..options.len()).all(|option| free(option) > 0 && fills_one_required(option)).then_some(())?;
        let mut supply = Self { cells: Vec::new(), demands: Vec::new() };
        for cell in options.filled() {
            let writers = &options.writers[cell.index()];
            match writers.iter().map(free).min() {
                Some(fewest) if is_required[cell.index()] => {
                    supply.demands.push((cliques.add(writers.clone()), fewest))
                }
                Some(_) => supply.cells.push(cliques.add(writers.clone())),
                None => {}
            }
        }
        Some(supply)
    }
}
