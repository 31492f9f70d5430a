//! Gives each position a number of at most 64 bits, where that can be done quickly.
//!
//! A position of one word is its own number. A wider one may fit once each cell counts in its own radix: forty cells
//! of three values take 80 bits, but have fewer than 2^64 positions.

use itertools::Itertools;

use super::packed::Packed;
use super::slices::Slices;
use crate::search::Ranking;
use crate::table::Layout;

pub struct Rank {
    bits: u32,
    /// `None` for one word.
    weights: Option<Slices<u64>>,
}

impl Rank {
    pub fn of(layout: &Layout) -> Option<Self> {
        if layout.words() == 1 {
            return Some(Self { bits: layout.bits(), weights: None });
        }
        let (mut stride, mut weights) = (1u64, Vec::new());
        for field in layout.live_cells().map(|cell| &layout[cell]) {
            let next = stride.checked_mul(field.values.len()).filter(|_| field.is_narrow())?;
            weights.push((field, field.codes().map(|code| u64::from(code) * stride).collect_vec()));
            stride = next;
        }
        Some(Self { bits: stride.ilog2() + 1, weights: Some(Slices::new(&weights, 8, 0, |a, b| a + b)) })
    }
}

impl<S: Packed> Ranking<S> for Rank {
    fn bits(&self) -> u32 {
        self.bits
    }

    fn rank_all(&self, states: &[S], origin: u64, ranks: &mut Vec<u64>) {
        ranks.clear();
        match &self.weights {
            None => ranks.extend(states.iter().map(|state| state.words()[0].wrapping_sub(origin))),
            Some(weights) => {
                ranks.resize(states.len(), origin.wrapping_neg());
                weights.fold_each(states, ranks, u64::wrapping_add);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Domain;
    use crate::successors::Words;

    #[test]
    fn cells_count_in_their_own_radix_for_as_long_as_that_fits_a_word() {
        let layout = |cells| Layout::new(vec![Domain::range(0, 2); cells]);
        let (rank, mut codes, mut ranks) = (Rank::of(&layout(40)).unwrap(), [[2; 40]; 2], Vec::new());
        codes[1][33] = 0;
        rank.rank_all(&codes.map(|codes| Words::<2>::pack(&codes, &layout(40))), 0, &mut ranks);
        assert_eq!((rank.bits, ranks), (64, vec![3u64.pow(40) - 1, 3u64.pow(40) - 1 - 2 * 3u64.pow(33)]));
        assert!(Rank::of(&layout(41)).is_none());
    }
}
