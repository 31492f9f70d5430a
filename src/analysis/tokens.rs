//! Finds the things that play moves about, but never makes or destroys: the place invariants of the table, read as a
//! Petri net (Murata, 1989).
//!
//! A *place* is a cell with one of its codes. The carries join places into *kinds*, and no transition changes how many
//! places of a kind are taken: each taken place is a *token*. A tile is a kind with one token, whose places are
//! cells. So is a disc, whose places are the pegs that its one cell can name. Six boxes are six tokens of one kind.

use std::sync::Arc;

use itertools::Itertools;

use super::flow::{Carry, Flow};
use crate::model::CellId;
use crate::table::{Code, Guard, Layout, UnionFind};

pub type Place = (CellId, Code);

#[derive(Clone)]
pub struct Kind {
    pub places: Vec<Place>,
    pub tokens: usize,
}

#[derive(Clone)]
pub struct Tokens {
    pub flow: Arc<Flow>,
    pub kinds: Vec<Kind>,
    /// For each code of each followed cell: its kind, and its number among that kind's places.
    homes: Vec<Vec<(usize, usize)>>,
}

impl Tokens {
    /// The tokens of every position that play from `start` can reach.
    pub fn of(flow: Arc<Flow>, layout: &Layout, start: &[Code]) -> Self {
        let followed = layout.cells().filter(|cell| flow.is_followed[cell.index()]);
        let places = followed.flat_map(|cell| layout[cell].codes().map(move |code| (cell, code))).collect_vec();
        let firsts = layout.cells().map(|cell| places.partition_point(|place| place.0 < cell)).collect_vec();
        let number = |cell: CellId, code: Code| firsts[cell.index()] + code as usize;
        let mut classes = UnionFind::new(places.len());
        for carry in flow.transitions.iter().flatten() {
            for (old, new) in carry.pairs() {
                classes.join(number(carry.from, old), number(carry.to, new));
            }
        }
        let (mut kinds, mut homes) = (Vec::new(), vec![Vec::new(); layout.fields().len()]);
        // Each class's kind, at the number of its first place.
        let mut kind_of = vec![0; places.len()];
        for (index, &(cell, code)) in places.iter().enumerate() {
            if classes.first(index) == index {
                kind_of[index] = kinds.len();
                kinds.push(Kind { places: Vec::new(), tokens: 0 });
            }
            let kind = kind_of[classes.first(index)];
            homes[cell.index()].push((kind, kinds[kind].places.len()));
            kinds[kind].places.push((cell, code));
            kinds[kind].tokens += usize::from(start[cell.index()] == code);
        }
        Self { flow, kinds, homes }
    }

    /// How many tokens each kind has: all that the heuristics take from the start.
    pub fn census(&self) -> Vec<usize> {
        self.kinds.iter().map(|kind| kind.tokens).collect()
    }

    /// A place's kind and its number there, if its cell is followed.
    pub fn home(&self, (cell, code): Place) -> Option<(usize, usize)> {
        self.homes[cell.index()].get(code as usize).copied()
    }

    /// The kind that a cell is sure to hold, given the codes that it may.
    fn sure_kind(&self, cell: CellId, codes: impl Iterator<Item = Code>) -> Option<usize> {
        codes.map(|code| Some(self.home((cell, code))?.0)).all_equal_value().ok()?
    }

    /// The kind that a carry cannot do without.
    pub fn needed_by(&self, carry: &Carry) -> Option<usize> {
        self.sure_kind(carry.from, carry.pairs().map(|(old, _)| old))
    }

    /// False if these carries together need more tokens of some kind than there are.
    pub fn are_enough_for(&self, carries: &[Carry]) -> bool {
        let needed = carries.iter().filter_map(|carry| self.needed_by(carry)).sorted_unstable();
        needed.dedup_with_count().all(|(count, kind)| count <= self.kinds[kind].tokens)
    }

    /// The kinds whose tokens a carry may move.
    pub fn moved_by<'a>(&'a self, carry: &'a Carry) -> impl Iterator<Item = usize> + 'a {
        carry.pairs().filter(|&pair| carry.moves(pair)).filter_map(|(old, _)| Some(self.home((carry.from, old))?.0))
    }

    /// For each place of a kind, whether a token may stand there in a goal.
    pub fn goal_places(&self, kind: usize, goal: &Guard) -> Vec<bool> {
        let claims =
            goal.tests.iter().filter(|(cell, codes)| self.sure_kind(*cell, codes.iter().copied()) == Some(kind));
        let claimed = claims.map(|(cell, _)| *cell).collect_vec();
        let Kind { places, tokens } = &self.kinds[kind];
        // Where the goal claims a cell for every token, none can stand elsewhere.
        let is_open = |cell: CellId| claimed.len() < *tokens || claimed.binary_search(&cell).is_ok();
        places.iter().map(|&(cell, code)| goal.allows(cell, code) && is_open(cell)).collect()
    }

    /// No more positions than this have these tokens: the orders of the kinds among the cells that share any, times the
    /// ways for each cell to hold its kind.
    pub fn most_positions(&self, layout: &Layout) -> f64 {
        let mut pools = UnionFind::new(layout.fields().len());
        for kind in &self.kinds {
            kind.places.iter().for_each(|(cell, _)| pools.join(cell.index(), kind.places[0].0.index()));
        }
        // The orders of a multiset, a token at a time: the nth of a pool, being the kth of its kind, gives n / k.
        let (mut sizes, mut bound) = (vec![0.0; layout.fields().len()], 1.0);
        for kind in &self.kinds {
            let size = &mut sizes[pools.first(kind.places[0].0.index())];
            for token in 1..=kind.tokens {
                *size += 1.0;
                bound *= *size / token as f64;
            }
        }
        for (homes, field) in self.homes.iter().zip(layout.fields()) {
            let present = homes.iter().map(|&(kind, _)| kind).filter(|&kind| self.kinds[kind].tokens > 0);
            bound *= present.counts().into_values().max().map_or(field.values.len() as f64, |ways| ways as f64);
        }
        bound.round()
    }
}

/// How many different orders there are of so many like things of each sort, or some huge number.
#[inline]
pub fn multiset_orders(counts: impl Iterator<Item = usize>) -> u128 {
    // The nth thing, being the kth of its sort, multiplies them by n / k.
    let things = counts.flat_map(|count| 1..=count as u128).zip(1..);
    things.fold(1, |orders: u128, (of_its_sort, in_all)| orders.saturating_mul(in_all) / of_its_sort)
}
