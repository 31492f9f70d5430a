//! Counts the classes of a symmetric set without looking at most of its positions.
//!
//! By Burnside's lemma there are as many classes as the average symmetry leaves positions unchanged. The identity
//! leaves all of them, and the others so few that those can be listed.

use super::Sweep;
use super::layer::Layer;
use crate::analysis::Symmetry;
use crate::model::CellId;
use crate::runtime::{Budget, Charge, Limit};
use crate::table::Layout;

/// How the positions of a layer are counted.
pub struct Counter<'a> {
    /// For each chunk, the block and bit of each position that a symmetry leaves unchanged, once for each such
    /// symmetry.
    fixed: Vec<Vec<(u16, u16)>>,
    symmetries: u64,
    _charge: Option<Charge<'a>>,
}

impl<'a> Counter<'a> {
    /// Counts every position.
    pub const PLAIN: Self = Self { fixed: Vec::new(), symmetries: 1, _charge: None };

    /// Counts classes under a group, given without its identity.
    pub fn of_classes(sweep: &Sweep, others: &[Symmetry], layout: &Layout, budget: &'a Budget) -> Result<Self, Limit> {
        let mut fixed = vec![Vec::new(); sweep.numbering.chunks()];
        let mut charge = budget.no_charge();
        for choices in others.iter().map(|symmetry| unchanged_by(symmetry, layout)) {
            let joined = |lists: &[Vec<u64>]| {
                lists.iter().fold(vec![0], |words, list| {
                    words.iter().flat_map(|word| list.iter().map(move |bits| word | bits)).collect()
                })
            };
            let total = choices.iter().map(|list| list.len() as u64).product::<u64>();
            charge.add(2 * total * size_of::<(u16, u16)>() as u64)?;
            let (low, high) = choices.split_at(choices.len() / 2);
            let low = joined(low);
            for high in joined(high) {
                budget.poll()?;
                for place in low.iter().filter_map(|low| sweep.numbering.place_if_numbered(high | low)) {
                    fixed[place.chunk].push((place.block as u16, place.bit as u16));
                }
            }
        }
        Ok(Self { fixed, symmetries: others.len() as u64 + 1, _charge: Some(charge) })
    }

    /// The layer must hold each class whole or not at all.
    pub fn count(&self, layer: &Layer) -> u64 {
        let unchanged = layer.parts().map(|part| {
            let fixed = self.fixed.get(part.chunk).into_iter().flatten();
            fixed.filter(|&&(block, bit)| part.has(block.into(), bit.into())).count() as u64
        });
        (layer.len() + unchanged.sum::<u64>()) / self.symmetries
    }
}

/// For each cycle of cells that a symmetry has, the ways to fill it that the symmetry leaves unchanged, as packed bits.
/// A position is one choice from each.
fn unchanged_by(symmetry: &Symmetry, layout: &Layout) -> Vec<Vec<u64>> {
    let cycle = |first, code| {
        std::iter::successors(Some((first, code)), move |&(cell, code)| {
            Some(symmetry.image(cell, code)).filter(|image| image.0 != first)
        })
    };
    let firsts = layout.live_cells().filter(|&first| cycle(first, 0).all(|(cell, _)| cell >= first));
    let fillings = |first: CellId| {
        let closes =
            |&code: &_| cycle(first, code).last().is_some_and(|(last, left)| symmetry.image(last, left).1 == code);
        let packed = |code| cycle(first, code).map(|(cell, code)| layout[cell].placed(code)).sum();
        layout[first].codes().filter(closes).map(packed).collect()
    };
    firsts.map(fillings).collect()
}
