//! What a closed list needs to know of a child. A thread can work that out while another changes the list.

use crate::runtime::cpu;
use crate::search::hash_table::hash;
use crate::search::{Shared, State};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keying {
    /// A key is the position's hash, and the table holds ids into the search's list. It fits any space.
    Numbered,
    /// A key is the position's rank less `origin`, scrambled, and the table holds it whole. `origin` is a rank that has
    /// been met, since a table always has the key 0.
    Ranked { origin: u64 },
    /// A key is the position's rank, and has a bit in a bitmap.
    Direct,
}

impl Keying {
    /// For a search that has met these positions, and needs no ids.
    pub fn leanest<S: State>(space: &Shared<S>, met: &[S]) -> Self {
        let mut ranks = Vec::new();
        if let Some(ranking) = space.ranking() {
            ranking.rank_all(&met[..met.len().min(1)], 0, &mut ranks);
        }
        ranks.first().map_or(Self::Numbered, |&origin| Self::Ranked { origin })
    }

    /// Replaces a list by the keys of some positions.
    pub fn find_keys<S: State>(self, space: &Shared<S>, states: &[S], keys: &mut Vec<u64>) {
        let ranking = || space.ranking().expect("it had ranks at first");
        match self {
            Self::Numbered => {
                keys.clear();
                keys.extend(states.iter().map(hash));
            }
            Self::Ranked { origin } => {
                ranking().rank_all(states, origin, keys);
                for key in keys {
                    *key = scrambled(*key);
                    // Vector code has no such multiplication, and is slower at imitating it.
                    cpu::one_turn_at_a_time();
                }
            }
            Self::Direct => ranking().rank_all(states, 0, keys),
        }
    }
}

/// Odd numbers, each with its inverse modulo 2^64.
const FIRST: (u64, u64) = (0x9e37_79b9_7f4a_7c15, 0xf1de_83e1_9937_733d);
const SECOND: (u64, u64) = (0xd6e8_feb8_6659_fd93, 0xcfee_444d_8b59_a89b);

/// A hash that loses nothing.
#[inline(always)]
fn scrambled(rank: u64) -> u64 {
    let mixed = rank.wrapping_mul(FIRST.0);
    (mixed ^ mixed >> 32).wrapping_mul(SECOND.0)
}

pub fn unscrambled(key: u64) -> u64 {
    let mixed = key.wrapping_mul(SECOND.1);
    (mixed ^ mixed >> 32).wrapping_mul(FIRST.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scrambling_can_be_undone() {
        for rank in [0, 1, 77, 1 << 32, 1 << 63, u64::MAX] {
            assert_eq!(unscrambled(scrambled(rank)), rank);
        }
    }
}
