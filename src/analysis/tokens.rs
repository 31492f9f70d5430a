//! Finds the things that play moves about, but never makes or destroys.
//!
//! A *place* is a cell with one of its codes. The carries join places into *kinds*, and no transition changes how many
//! places of a kind are taken: each taken place is a *token*. A tile is a kind with one token, whose places are
//! cells. So is a disc, whose places are the pegs that its one cell can name. Six boxes are six tokens of one kind.

use itertools::Itertools;

use super::flow::{Carry, Flow};
use crate::model::CellId;
use crate::table::{Code, Guard, Layout, Table, UnionFind};

pub type Place = (CellId, Code);

pub struct Kind {
    pub places: Vec<Place>,
    pub tokens: usize,
}

pub struct Tokens {
    pub flow: Flow,
    pub kinds: Vec<Kind>,
    /// For each code of each followed cell: its kind, and its number among that kind's places.
    homes: Vec<Vec<(usize, usize)>>,
}

/// Listing the goals may try this many codes for each goal allowed.
const TRIES_FOR_A_GOAL: usize = 64;

impl Tokens {
    /// The tokens of every position that play from `start` can reach.
    pub fn of(table: &Table, start: &[Code]) -> Option<Self> {
        let (layout, flow) = (&table.layout, Flow::of(table)?);
        let followed = layout.cells().filter(|cell| flow.is_followed[cell.index()]);
        let places = followed.flat_map(|cell| layout[cell].codes().map(move |code| (cell, code))).collect_vec();
        let firsts = layout.cells().map(|cell| places.partition_point(|place| place.0 < cell)).collect_vec();
        let number = |cell: CellId, code: Code| firsts[cell.index()] + code as usize;
        let mut classes = UnionFind::new(places.len());
        for carry in flow.transitions.iter().flatten() {
            carry.pairs().for_each(|(old, new)| classes.join(number(carry.from, old), number(carry.to, new)));
        }
        let (mut kinds, mut homes) = (Vec::new(), vec![Vec::<(usize, usize)>::new(); layout.fields().len()]);
        for (index, &(cell, code)) in places.iter().enumerate() {
            let (first_cell, first_code) = places[classes.first(index)];
            let kind = homes[first_cell.index()].get(first_code as usize).map_or(kinds.len(), |home| home.0);
            kinds.resize_with(kinds.len().max(kind + 1), || Kind { places: Vec::new(), tokens: 0 });
            homes[cell.index()].push((kind, kinds[kind].places.len()));
            kinds[kind].places.push((cell, code));
            kinds[kind].tokens += usize::from(start[cell.index()] == code);
        }
        Some(Self { flow, kinds, homes })
    }

    /// How many tokens each kind has: all that the estimates take from the start.
    pub fn census(&self) -> Vec<usize> {
        self.kinds.iter().map(|kind| kind.tokens).collect()
    }

    /// A place's kind and its number there, if its cell is followed.
    pub fn home(&self, (cell, code): Place) -> Option<(usize, usize)> {
        self.homes[cell.index()].get(code as usize).copied()
    }

    /// The kind that a cell is sure to hold, given the codes that it may.
    pub fn sure_kind(&self, cell: CellId, codes: impl Iterator<Item = Code>) -> Option<usize> {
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
        let is_free = claimed.len() < *tokens;
        places.iter().map(|&(cell, code)| goal.allows(cell, code) && (is_free || claimed.contains(&cell))).collect()
    }

    /// The positions that pass the goal's tests and have these tokens, or `None` if there seem to be more than `most`.
    /// A goal that places the boxes leaves every other cell free, but only one of those can hold the man.
    pub fn goal_candidates(&self, goal: &Guard, layout: &Layout, most: usize) -> Option<Vec<Vec<Code>>> {
        layout.live_cells().all(|cell| layout[cell].is_narrow() || goal.test(cell).is_some()).then_some(())?;
        let choices = layout.cells().map(|cell| (cell, goal.allowed(cell, layout)));
        let choices = choices.sorted_by_key(|(_, codes)| codes.len()).collect_vec();
        let mut left = self.census();
        let kind_of =
            |depth: usize, choice: usize| self.home((choices[depth].0, choices[depth].1[choice])).map(|home| home.0);
        let (mut chosen, mut next, mut candidates) = (Vec::new(), 0, Vec::new());
        for _ in 0..TRIES_FOR_A_GOAL * most + choices.len() {
            let depth = chosen.len();
            if choices.get(depth).is_some_and(|(_, codes)| next < codes.len()) {
                let kind = kind_of(depth, next);
                if kind.is_some_and(|kind| left[kind] == 0) {
                    next += 1;
                } else {
                    kind.into_iter().for_each(|kind| left[kind] -= 1);
                    chosen.push(std::mem::take(&mut next));
                }
                continue;
            }
            if depth == choices.len() {
                let mut codes = vec![0; depth];
                choices
                    .iter()
                    .zip(&chosen)
                    .for_each(|((cell, allowed), &choice)| codes[cell.index()] = allowed[choice]);
                candidates.push(codes);
                (candidates.len() <= most).then_some(())?;
            }
            let Some(last) = chosen.pop() else { return Some(candidates) };
            kind_of(depth - 1, last).into_iter().for_each(|kind| left[kind] += 1);
            next = last + 1;
        }
        None
    }
}
