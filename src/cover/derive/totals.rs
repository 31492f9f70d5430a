//! Counts over many cells at once: the totals that follow from the sums, and what tells the number of moves.

use foldhash::HashSet;
use itertools::Itertools;

use super::cliques::Cliques;
use super::options::Options;
use super::sums::Sum;
use crate::cover::bits::{Bits, Mask};
use crate::model::CellId;
use crate::runtime::Fuel;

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
        for (cell, _) in sum.cells.iter().filter(|(cell, _)| is_required[cell.index()]) {
            own[cell.index()] = Some(sum);
        }
    }
    let own_masks: HashSet<&Mask> =
        options.filled().filter(|cell| is_required[cell.index()]).map(|cell| &options.writers[cell.index()]).collect();
    let total_of = |cells: &[CellId]| Sum::total(&cells.iter().filter_map(|cell| own[cell.index()]).collect_vec());

    // The required cells that a clique writes, such as a row, may split into other cliques too, such as its digits.
    let (mut implied, mut seen) = (Vec::new(), HashSet::default());
    for clique in cliques.masks().filter(|mask| !own_masks.contains(mask)) {
        fuel.spend(64 * clique.len())?;
        let written = clique.iter().flat_map(|option| &options.all[option].writes).map(|write| write.0);
        let cells = written.filter(|cell| is_required[cell.index()]).sorted_unstable().dedup().collect_vec();
        if cells.len() > 1 && seen.insert(cells.clone()) {
            let total = total_of(&cells);
            fuel.spend(16 * total.weights.len())?;
            let mut splits = total.splits(cliques, options.len(), fuel)?;
            splits.retain(|split| split.is_whole && !split.parts.iter().all(|part| own_masks.contains(part)));
            if !splits.is_empty() {
                implied.push((total, splits));
            }
        }
    }

    // A total that every option raises alike tells the number of moves.
    let has_every_option = |sum: &Sum| sum.weights.len() == options.len();
    let tells_moves = |sum: &Sum| has_every_option(sum) && sum.even_weight().is_some();
    let equations = sums.iter().filter(|sum| sum.least == sum.most && sum.even_weight() == Some(1)).collect_vec();
    let of_equations = [disjoint(equations.iter().copied(), options), disjoint(equations.into_iter().rev(), options)];
    let (mut of_moves, mut waste) = (of_equations.into_iter().find(tells_moves), None);
    let filled = total_of(&options.layout.cells().collect_vec());
    if tells_moves(&filled) {
        of_moves = Some(filled);
    } else if of_moves.is_none() && has_every_option(&filled) {
        sums.push(filled.shortfall());
        waste = Some(Waste { filled, sum: sums.len() - 1 });
    }

    for sum in sums.iter_mut() {
        sum.partition(cliques, options.len(), fuel)?;
    }
    for (mut total, splits) in implied {
        for split in splits {
            total.add_partition(split.parts, cliques);
        }
        sums.push(total);
    }
    sums.extend(of_moves);
    Some(waste)
}

/// The total of some equations, less each that shares an option with those kept before it.
fn disjoint<'s>(sums: impl Iterator<Item = &'s Sum>, options: &Options) -> Sum {
    let (mut used, mut kept) = (Bits::none(options.len()), Vec::new());
    for sum in sums {
        if !sum.weights.iter().any(|weight| used.has(weight.0)) {
            sum.weights.iter().for_each(|weight| used.insert(weight.0));
            kept.push(sum);
        }
    }
    Sum::total(&kept)
}

/// The free cells that the required ones use up. Twelve pieces that must all be used take sixty cells, so if
/// there are no more, each is an item.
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
        if (0..options.len()).any(|option| free(option) == 0 || !fills_one_required(option)) {
            return None;
        }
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
