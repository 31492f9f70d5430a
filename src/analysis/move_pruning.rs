//! Move pruning (Burch and Holte, 2012): for each transition, the transitions worth trying right after it.
//!
//! A search that keeps little record of positions meets each by many routes. One transition is never tried after
//! another if it cannot apply, if it undoes the other, if a third does what both do for no more, or if they commute and
//! it is the earlier in instance order.
//!
//! Sound: each such pair can be replaced by something shorter, or as good and earlier in instance order, so the first
//! best solution has none. Other best solutions are lost, so this is not for counting or listing. Nor may it be
//! joined with anything that could drop that solution, as a symmetry does, or a record that keeps any way but the
//! first.

use itertools::Itertools;

use super::flow::{Carry, leaving};
use super::tokens::Tokens;
use crate::model::{CellId, Metric};
use crate::runtime::{Budget, Limit};
use crate::table::{Layout, Table};

/// Comparing pairs of transitions may look at about this many carries in all.
const MOST_WORK: usize = 1 << 20;

pub struct MovePruning {
    /// A set of transitions for each transition, and last the set of all.
    sets: Vec<u64>,
    words: usize,
    /// How many pairs that might apply are left out.
    pub pruned: usize,
}

impl MovePruning {
    /// `None` if there are too many transitions to compare, or a move is more than one transition.
    pub fn of(tokens: &Tokens, table: &Table, budget: &Budget) -> Result<Option<Self>, Limit> {
        let flow = &tokens.flow;
        let (transitions, layout) = (&flow.transitions, &table.layout);
        let work = transitions.len() * transitions.iter().map(|carries| carries.len() + 1).sum::<usize>();
        if work > MOST_WORK || table.has_rules() || table.metric != Metric::Step {
            return Ok(None);
        }
        let may_merge = work * transitions.len() <= 8 * MOST_WORK;
        let cost = |transition: usize| {
            table.transitions[transition].constant_cost().filter(|_| flow.is_exact[transition]).map(u128::from)
        };
        let is_redundant = |first: usize, second: usize, both: &[Carry]| {
            let (Some(first_cost), Some(second_cost)) = (cost(first), cost(second)) else { return false };
            let is_undone = || covers(&[], both, layout);
            // The position between two exchanged transitions is a new one, and might be forbidden.
            let may_exchange = second < first && table.forbids.is_empty();
            let commutes = || {
                then(&transitions[second], &transitions[first], layout)
                    .is_some_and(|other| covers(&other, both, layout))
            };
            let shares_a_cell = both.len() < transitions[first].len() + transitions[second].len();
            let does_both = |third: usize| {
                cost(third).is_some_and(|cost| cost <= first_cost + second_cost)
                    && covers(&transitions[third], both, layout)
            };
            is_undone()
                || (may_exchange && commutes())
                || (may_merge && shares_a_cell && (0..transitions.len()).any(does_both))
        };
        let words = transitions.len().div_ceil(64);
        let (mut sets, mut pruned) = (vec![0; transitions.len() * words], 0);
        for (first, second) in (0..transitions.len()).cartesian_product(0..transitions.len()) {
            budget.poll_at(second)?;
            match then(&transitions[first], &transitions[second], layout).filter(|both| tokens.are_enough_for(both)) {
                Some(both) if is_redundant(first, second, &both) => pruned += 1,
                Some(_) => sets[first * words + second / 64] |= 1 << (second % 64),
                None => {}
            }
        }
        sets.resize(sets.len() + words, u64::MAX);
        Ok(Some(Self { sets, words, pruned }))
    }

    /// The transitions to try after this one. The number of transitions stands for none, at the start.
    #[inline]
    pub fn after(&self, transition: usize) -> &[u64] {
        &self.sets[transition * self.words..][..self.words]
    }
}

fn staying(cell: CellId, layout: &Layout) -> Carry {
    Carry { from: cell, to: cell, image: layout[cell].codes().map(Some).collect() }
}

/// One transition and then another as a single transition, or `None` if the second cannot follow the first.
fn then(first: &[Carry], second: &[Carry], layout: &Layout) -> Option<Vec<Carry>> {
    let cells = first.iter().map(|carry| carry.from).merge(second.iter().map(|carry| carry.from)).dedup();
    let carry = |cell: CellId| {
        let mut carry = leaving(first, cell).cloned().unwrap_or_else(|| staying(cell, layout));
        if let Some(onward) = leaving(second, carry.to) {
            carry.to = onward.to;
            carry.image.iter_mut().for_each(|code| *code = code.and_then(|code| onward.image[code as usize]));
        }
        carry.image.iter().any(Option::is_some).then_some(carry)
    };
    cells.map(carry).collect()
}

/// Whether `other` applies wherever `this` does, and gives the same position.
fn covers(other: &[Carry], this: &[Carry], layout: &Layout) -> bool {
    let applies = |theirs: &Carry| match leaving(this, theirs.from) {
        Some(ours) => ours.pairs().all(|(old, _)| theirs.image[old as usize].is_some()),
        None => theirs.to == theirs.from && theirs.image == staying(theirs.from, layout).image,
    };
    let agrees = |ours: &Carry| {
        let theirs = other.iter().find(|theirs| theirs.to == ours.to);
        let source = theirs.map_or(ours.to, |theirs| theirs.from);
        let image = |code| theirs.map_or(Some(code), |theirs| theirs.image[code as usize]);
        if source == ours.from {
            return ours.pairs().all(|(old, new)| image(old) == Some(new));
        }
        // Values from different cells agree only if both are known.
        let given = leaving(this, source).into_iter().flat_map(Carry::pairs).map(|(old, _)| image(old));
        given.chain(ours.pairs().map(|(_, new)| Some(new))).all_equal()
    };
    other.iter().all(applies) && this.iter().all(agrees)
}
