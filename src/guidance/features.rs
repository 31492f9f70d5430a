//! Describes a position as a set of features, by which a search tells whether it is novel.
//!
//! A feature is a cell with its value. Interchangeable parts are put in another order by every move, so in those it is a
//! value with its neighbour's, wherever the two stand.

use crate::model::CellId;
use crate::table::{Bits, Layout};

/// If there are more, some share a number. A search keeps a bit for each pair of these.
const MOST_FEATURES: u64 = 1 << 10;

pub struct Features {
    /// A cell's feature is `first + code + spread * the neighbour's code`.
    cells: Vec<Described>,
    count: u64,
}

struct Described {
    cell: Bits,
    neighbour: Bits,
    first: u64,
    spread: u64,
}

impl Features {
    /// `families` has the cells of each part of each family.
    pub fn new(layout: &Layout, families: &[Vec<Vec<CellId>>]) -> Self {
        let mut features = Self { cells: Vec::new(), count: 0 };
        let mut is_in_part = vec![false; layout.fields().len()];
        for family in families {
            let spread = family[0].iter().map(|&cell| layout[cell].values.len()).max().unwrap_or(1).min(1 << 16);
            for part in family {
                for (place, &cell) in part.iter().enumerate() {
                    is_in_part[cell.index()] = true;
                    let [cell, neighbour] = [cell, part[place.saturating_sub(1)]].map(|cell| Bits::of(&layout[cell]));
                    features.cells.push(Described { cell, neighbour, first: features.count, spread });
                }
            }
            features.count += spread * spread;
        }
        for field in layout.live_cells().filter(|cell| !is_in_part[cell.index()]).map(|cell| &layout[cell]) {
            let cell = Bits::of(field);
            features.cells.push(Described { cell, neighbour: cell, first: features.count, spread: 0 });
            features.count += field.values.len();
        }
        features
    }

    /// The words of a set of features.
    pub fn words(&self) -> usize {
        self.count.clamp(1, MOST_FEATURES).div_ceil(64) as usize
    }

    /// Adds a position's features to a set.
    #[inline]
    pub fn add(&self, words: &[u64], set: &mut [u64]) {
        let is_hashed = self.count > MOST_FEATURES;
        for Described { cell, neighbour, first, spread } in &self.cells {
            let mut feature = first + u64::from(cell.get(words));
            if *spread > 0 {
                feature += spread * u64::from(neighbour.get(words));
            }
            if is_hashed {
                feature = feature.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - MOST_FEATURES.ilog2());
            }
            set[feature as usize / 64] |= 1 << (feature % 64);
        }
    }
}
