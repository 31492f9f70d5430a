//! A lower bound on pushes: the cheapest way to give each wanted cell a token of its own, were each token alone.

use super::cells::Cells;
use super::side::{FAR, Side};
use super::tokens::{Kind, Tokens};

/// A matching takes time in the cube of this.
pub const MOST_TOKENS: usize = 64;
/// More than any sum of distances.
const NEVER: i32 = FAR as i32 * MOST_TOKENS as i32;

pub struct Matching {
    /// For each wanted cell, the kind that it wants and each cell's distance to it.
    targets: Vec<(Kind, Vec<u16>)>,
    costs: Vec<i32>,
}

impl Matching {
    pub fn new<const N: usize>(side: &mut Side<N>) -> Self {
        let wanted = side.game.wanted;
        let target = |cell| (wanted.kind(cell), side.distances_to(wanted.kind(cell), Cells::one(cell)));
        Self { targets: wanted.cells.iter().map(target).collect(), costs: Vec::new() }
    }

    /// `None` if some wanted cell must go without. Sound: a push moves one token, and others only hinder it.
    pub fn pushes<const N: usize>(&mut self, tokens: &Tokens<N>) -> Option<u32> {
        let count = tokens.cells.len();
        self.costs.resize(self.targets.len() * count, 0);
        for (column, cell) in tokens.cells.iter().enumerate() {
            let kind = tokens.kind(cell);
            for (row, (wanted, distances)) in self.targets.iter().enumerate() {
                let fits = kind == *wanted && distances[cell] < FAR;
                self.costs[row * count + column] = if fits { distances[cell].into() } else { NEVER };
            }
        }
        let least = least_assignment(&self.costs, count);
        (least < NEVER).then_some(least as u32)
    }
}

/// The least sum that takes one cost from each row and no two from a column, by the Hungarian method: each row in turn
/// gets a column along the cheapest path of exchanges. There are no more rows than columns.
pub fn least_assignment(costs: &[i32], columns: usize) -> i32 {
    let (mut row_prices, mut column_prices) = ([0; MOST_TOKENS], [0; MOST_TOKENS]);
    let (mut owners, mut total) = ([None::<u8>; MOST_TOKENS], 0);
    for new_row in 0..costs.len() / columns {
        // For each column: the cheapest path to it, the column before it there, and whether that is final.
        let (mut paths, mut before, mut settled) = ([i32::MAX; MOST_TOKENS], [None::<u8>; MOST_TOKENS], 0u64);
        let (mut row, mut via, mut length) = (new_row, None, 0);
        let mut free = loop {
            let mut nearest = (i32::MAX, true, 0);
            for column in (0..columns).filter(|column| settled >> column & 1 == 0) {
                let path = length + costs[row * columns + column] - row_prices[row] - column_prices[column];
                if path < paths[column] {
                    (paths[column], before[column]) = (path, via);
                }
                nearest = nearest.min((paths[column], owners[column].is_some(), column));
            }
            let column = nearest.2;
            length = nearest.0;
            let Some(owner) = owners[column] else { break column };
            settled |= 1 << column;
            (row, via) = (owner.into(), Some(column as u8));
        };
        total += length;
        row_prices[new_row] = length;
        for column in crate::runtime::cpu::ones(settled) {
            row_prices[usize::from(owners[column].expect("a settled column is taken"))] += length - paths[column];
            column_prices[column] -= length - paths[column];
        }
        while let Some(earlier) = before[free] {
            owners[free] = owners[usize::from(earlier)];
            free = earlier.into();
        }
        owners[free] = Some(new_row as u8);
    }
    total
}
