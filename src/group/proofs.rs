//! Proposes proofs that a position is out of reach, in terms of whole pieces. The checker decides which are true.

use itertools::Itertools;

use super::backtrack::{Accepts, Reach, reach};
use super::chain::Chain;
use super::permutation::Place;
use super::solver::Solver;
use crate::analysis::proof::Proof;
use crate::analysis::proof::check::{self, Slot};
use crate::model::{CellId, Model, Position};
use crate::runtime::Fuel;
use crate::table::Table;

/// A parity is looked for among at most so many kinds of piece together.
const MOST_KINDS: usize = 3;
/// The checker could not list the placings of more pieces than this.
const MOST_MISPLACED: usize = 8;

pub struct Prover<'a> {
    pub solver: &'a Solver,
    /// The cell that each place is.
    pub cells: &'a [CellId],
    pub model: &'a Model,
    /// Over every value that the cells are declared to hold.
    pub table: &'a Table,
    pub start: &'a Position,
    pub fuel: &'a Fuel<'a>,
}

impl Prover<'_> {
    /// A piece that is missing, a sum of twists or a parity. These need no chain.
    pub fn simple(&self) -> Option<Proof> {
        let Self { solver, model, table, start, fuel, .. } = *self;
        let slots = |kind: &[Place]| kind.iter().map(|&home| self.slot(home)).collect_vec();
        let kinds = solver.poses.kinds().map(slots).collect_vec();
        let mut sets = (1..=MOST_KINDS).flat_map(|count| kinds.iter().cloned().combinations(count));
        (kinds.iter().flatten().find_map(|slot| check::placing(slot.clone(), model, table, start, fuel)))
            .or_else(|| kinds.iter().find_map(|slots| check::twists(slots.clone(), model, table, start, fuel)))
            .or_else(|| {
                let mut affordable = sets.by_ref().take_while(|_| fuel.spend(64 * self.cells.len()).is_some());
                affordable.find_map(|kinds| check::exchanges(kinds, model, table, start, fuel))
            })
    }

    /// A few pieces that cannot all be in their places. Each round finds the first piece of the base that cannot be
    /// placed with those before it, and moves it to the front, until the front alone cannot be placed.
    pub fn misplaced(&self, accepts: &Accepts) -> Option<Proof> {
        let Self { solver, model, table, start, fuel, .. } = *self;
        let mut base = fuel.unless_stopped(solver.chain(fuel.budget()))?.base.clone();
        for needed in 0..=MOST_MISPLACED {
            let chain = fuel.unless_stopped(Chain::of(accepts.len(), &base, &solver.moves, fuel.budget()))?;
            let may_be_placed = |&count: &usize| {
                let mut relaxed = vec![vec![true; accepts.len()]; accepts.len()];
                for &place in base[..count].iter().flat_map(|&home| solver.poses.mates(home)) {
                    relaxed[usize::from(place)].clone_from(&accepts[usize::from(place)]);
                }
                !matches!(reach(&chain, &relaxed, fuel), Reach::Impossible)
            };
            let counts = (needed.max(1)..=base.len()).collect_vec();
            let count = *counts.get(counts.partition_point(may_be_placed))?;
            if count == needed {
                let cells = base[..count].iter().flat_map(|&home| self.slot(home)).sorted().collect();
                return check::placing(cells, model, table, start, fuel);
            }
            base[..count].rotate_right(1);
        }
        None
    }

    /// The cells of a piece's home: in order round it, if it can turn so, from the first.
    fn slot(&self, home: Place) -> Slot {
        let poses = &self.solver.poses;
        let mates = poses.mates(home);
        let first = *mates.iter().min().expect("a piece has a sticker");
        let round = |turn| std::iter::successors(Some(first), move |&at| poses.mates(at).get(turn).copied());
        let rounds = (0..mates.len()).map(|turn| round(turn).take(mates.len()).collect_vec());
        let places = rounds.into_iter().find(|round| round.iter().unique().count() == mates.len());
        places.as_deref().unwrap_or(mates).iter().map(|&place| self.cells[usize::from(place)]).collect()
    }
}
