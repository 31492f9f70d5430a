//! Counts the classes of a symmetric set without looking at most of its positions.
//!
//! By Burnside's lemma there are as many classes as the average symmetry leaves positions unchanged. The identity
//! leaves all of them, and the others so few that those can be listed.

use super::Sweep;
use super::layer::Layer;
use crate::runtime::{Budget, Charge, Limit};

/// How the positions of a layer are counted.
pub struct Tally<'a> {
    /// For each chunk, the block and bit of each position that a symmetry leaves unchanged, once for each such
    /// symmetry.
    fixed: Vec<Vec<(u16, u16)>>,
    symmetries: u64,
    _charge: Option<Charge<'a>>,
}

impl<'a> Tally<'a> {
    /// Counts every position.
    pub const PLAIN: Self = Self { fixed: Vec::new(), symmetries: 1, _charge: None };

    /// Counts classes. Each symmetry but the identity is given by the positions that it leaves unchanged: a position
    /// is one choice from each list, the bits of a packed word joined together.
    pub fn of_classes(sweep: &Sweep, unchanged: &[Vec<Vec<u64>>], budget: &'a Budget) -> Result<Self, Limit> {
        let mut fixed = vec![Vec::new(); sweep.numbering.chunks()];
        let mut charge = budget.no_charge();
        for choices in unchanged {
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
        Ok(Self { fixed, symmetries: unchanged.len() as u64 + 1, _charge: Some(charge) })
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
