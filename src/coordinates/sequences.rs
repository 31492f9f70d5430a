//! The sequences of turns worth trying, as an automaton (Taylor and Korf, "Pruning duplicate nodes in depth-first
//! search", 1993).
//!
//! Sound: a sequence is dropped only if part of it does the same as one that is shorter, or as long and earlier in
//! instance order. The first best solution has no such part.

use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::coloured::Coloured;
use crate::group::Permutation;
use crate::runtime::{Threshold, Tuning};

/// The most sequences that are compared.
const MOST_COMPARED: Threshold<usize> = Threshold { usual: 1 << 13, shrunk: 1 << 6 };

/// A state stands for the last few turns. It has the turns that may follow, in order, each with the next state.
pub struct Sequences(Vec<Vec<(u8, u16)>>);

impl Sequences {
    pub fn of(puzzle: &Coloured, tuning: Tuning) -> Self {
        let most = tuning.of(MOST_COMPARED).max(puzzle.turns.len());
        // For each state: what its sequence does, and the state for that sequence without its first turn.
        let mut states: Vec<(Permutation, Option<usize>)> = vec![(Permutation::identity(puzzle.places()), None)];
        let (mut met, mut next) = (HashSet::from_iter([states[0].0.clone()]), Vec::<Vec<(u8, u16)>>::new());
        while let Some((done, shorter)) = states.get(next.len()).cloned() {
            // Whatever is dropped after the shorter sequence is dropped after this one.
            let mut onward = match shorter {
                Some(shorter) => next[shorter].clone(),
                None => (0..puzzle.turns.len()).map(|turn| (turn as u8, 0)).collect(),
            };
            if met.len() <= most {
                onward.retain_mut(|(turn, state)| {
                    let longer = done.then(&puzzle.turns[usize::from(*turn)]);
                    let is_first = met.insert(longer.clone());
                    if is_first {
                        let shorter = std::mem::replace(state, states.len() as u16);
                        states.push((longer, Some(shorter.into())));
                    }
                    is_first
                });
            }
            next.push(onward);
        }
        Self(next).merged()
    }

    /// Merges the states that allow the same futures (Moore, 1956), so that the few that are left stay in the cache.
    fn merged(self) -> Self {
        let mut classes = vec![0; self.0.len()];
        loop {
            let mut merged = IndexSet::<Vec<(u8, u16)>, FixedState>::default();
            let row =
                |onward: &Vec<(u8, u16)>| onward.iter().map(|&(turn, to)| (turn, classes[usize::from(to)])).collect();
            let finer: Vec<u16> = self.0.iter().map(|onward| merged.insert_full(row(onward)).0 as u16).collect();
            if finer == classes {
                return Self(merged.into_iter().collect());
            }
            classes = finer;
        }
    }

    /// The start is in state 0.
    #[inline(always)]
    pub fn after(&self, state: u16) -> &[(u8, u16)] {
        &self.0[usize::from(state)]
    }
}
