//! The `piece` metric: a space whose moves are runs of steps by one piece.

use std::sync::Arc;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::Machine;
use super::packed::{Mark, Packed};
use crate::model::{AtGoal, CellId};
use crate::search::{Budget, Limit};
use crate::table::{Change, Row, Table};

/// A row as a link of a chain.
pub struct Link<S: Packed> {
    /// The row's tests of one code, and of several.
    stencil: S::Stencil,
    has_sets: bool,
    stepped: Option<(CellId, CellId)>,
    /// The rows by which the same piece might step again.
    followers: Arc<[u32]>,
}

/// Where more rows than this leave one cell, they are not sorted out for each row that enters it.
const MOST_SORTED_OUT: usize = 32;
/// A chain with more stops than this looks them up by hash, and watches the limits.
const SHORT_TRAIL: usize = 16;

pub fn links<S: Packed>(table: &Table) -> Box<[Link<S>]> {
    let mut leaving = vec![Vec::new(); table.layout.fields().len()];
    for (index, row) in (0..).zip(&table.rows) {
        row.stepped.into_iter().for_each(|(from, _)| leaving[from.index()].push(index));
    }
    let leaving: Vec<Arc<[u32]>> = leaving.into_iter().map(Arc::from).collect();
    let link = |row: &Row| {
        let single = row.guard.tests.iter().filter(|(_, codes)| codes.len() == 1);
        let followers = match row.stepped.map(|(_, to)| &leaving[to.index()]) {
            None => Arc::default(),
            Some(all) if all.len() > MOST_SORTED_OUT => all.clone(),
            Some(all) => {
                all.iter().copied().filter(|&next| may_follow(row, &table.rows[next as usize], table)).collect()
            }
        };
        Link {
            stencil: S::stencil(single.map(|(cell, codes)| Mark::code(&table.layout[*cell], codes[0]))),
            has_sets: row.guard.tests.iter().any(|(_, codes)| codes.len() > 1),
            stepped: row.stepped,
            followers,
        }
    };
    table.rows.iter().map(link).collect()
}

/// False if `next` cannot apply after `row`, or only takes it back: the chain has been there already.
fn may_follow(row: &Row, next: &Row, table: &Table) -> bool {
    let layout = &table.layout;
    let passes =
        |&(cell, _): &(CellId, _)| row.known_after(cell, layout).is_none_or(|code| next.guard.allows(cell, code));
    let restores = |((cell, _), (same, change)): (&(CellId, Change), &(CellId, Change))| {
        cell == same && row.guard.known(*cell, layout).is_some_and(|code| *change == Change::Set(code))
    };
    let undoes = || {
        next.stepped == row.stepped.map(|(from, to)| (to, from))
            && row.residue.is_empty()
            && next.residue.is_empty()
            && row.changes.len() == next.changes.len()
            && row.changes.iter().zip(&next.changes).all(restores)
    };
    next.guard.tests.iter().all(passes) && !undoes()
}

impl<S: Packed> Machine<S> {
    /// Hands over the end of every chain from a position. Spoils the budget if a limit cuts that short.
    #[inline]
    pub(super) fn chain_ends(&self, origin: &S, at_goal: AtGoal, budget: &Budget, mut each: impl FnMut(S)) {
        self.steps(origin, |row, first, _| {
            let link = &self.links[row];
            // Most chains end after one step, and need no record of where they have been.
            if link.followers.iter().any(|&next| first.matches(&self.links[next as usize].stencil))
                && let Err(limit) = self.continue_chain(origin, row, &first, at_goal, budget, &mut each)
            {
                budget.spoil(limit);
            }
            each(first);
            true
        });
    }

    fn continue_chain(
        &self,
        origin: &S,
        row: usize,
        first: &S,
        at_goal: AtGoal,
        budget: &Budget,
        each: &mut impl FnMut(S),
    ) -> Result<(), Limit> {
        let Some((home, landed)) = self.links[row].stepped else { return Ok(()) };
        // Each stop is a position, where the piece stands, and the row that led there. The origin's own
        // steps are the caller's, so it only marks where the chain need not return.
        let mut trail: SmallVec<[(S, CellId, u32); SHORT_TRAIL]> = SmallVec::new();
        trail.push((origin.clone(), home, 0));
        trail.push((first.clone(), landed, row as u32));
        let mut long_trail = None;
        let mut done = 1;
        while let Some((state, _, row)) = trail.get(done).cloned() {
            done += 1;
            if at_goal == AtGoal::Stop && self.is_goal(&state) {
                continue;
            }
            for &next_row in &*self.links[row as usize].followers {
                let Some((next, landed)) = self.follow(&state, next_row as usize) else { continue };
                if trail.iter().take(SHORT_TRAIL).any(|stop| stop.1 == landed && stop.0 == next) {
                    continue;
                }
                if trail.len() >= SHORT_TRAIL {
                    let (stops, charge) = long_trail.get_or_insert_with(|| (HashSet::default(), budget.no_charge()));
                    if !stops.insert((next.clone(), landed)) {
                        continue;
                    }
                    if trail.len().is_multiple_of(1024) {
                        budget.poll()?;
                        // The trail, the set and the caller each hold every stop, in lists that double.
                        charge.add(1024 * 6 * (size_of::<(S, u64)>() + self.heap_bytes()) as u64)?;
                    }
                }
                trail.push((next.clone(), landed, next_row));
                if next != *origin {
                    each(next);
                }
            }
        }
        Ok(())
    }

    /// One row's result, and where its piece lands.
    #[inline]
    fn follow(&self, state: &S, row: usize) -> Option<(S, CellId)> {
        let link = &self.links[row];
        let passes = |(cell, codes): &(CellId, crate::table::Codes)| {
            codes.contains(&self.table.layout[*cell].get(state.words()))
        };
        if !state.matches(&link.stencil) || link.has_sets && !self.table.rows[row].guard.tests.iter().all(passes) {
            return None;
        }
        Some((self.step(state, row)?.0, link.stepped?.1))
    }
}
