//! The `piece` metric: a space whose moves are runs of steps by one piece.

use std::sync::Arc;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::condition::{Compiler, Subject, Test};
use super::packed::Packed;
use super::{Compiled, Generator};
use crate::model::{AtGoal, CellId};
use crate::runtime::{Budget, Limit};
use crate::search::Arrival;
use crate::table::{Change, Table, Transition};

/// A transition as a link of a chain.
pub struct Link<S: Packed> {
    guard: Test<S>,
    pub stepped: Option<(CellId, CellId)>,
    /// The transitions by which the same piece might step again.
    pub followers: Arc<[u32]>,
}

/// Where more transitions than this leave one cell, they are not sorted out for each transition that enters it.
const MOST_SORTED_OUT: usize = 32;
/// A chain with more stops than this looks them up by hash, and watches the limits.
const SHORT_TRAIL: usize = 16;

pub fn links<S: Packed>(table: &Table, compiler: &mut Compiler, budget: &Budget) -> Result<Box<[Link<S>]>, Limit> {
    let mut leaving = vec![Vec::new(); table.layout.fields().len()];
    for (index, transition) in (0..).zip(table.transitions.iter()) {
        transition.stepped.into_iter().for_each(|(from, _)| leaving[from.index()].push(index));
    }
    let leaving: Vec<Arc<[u32]>> = leaving.into_iter().map(Arc::from).collect();
    let link = |(index, transition): (usize, &Transition)| {
        budget.poll_at(index)?;
        let followers = match transition.stepped.map(|(_, to)| &leaving[to.index()]) {
            None => Arc::default(),
            Some(all) if all.len() > MOST_SORTED_OUT => all.clone(),
            Some(all) => all
                .iter()
                .copied()
                .filter(|&next| may_follow(transition, &table.transitions[next as usize], table))
                .collect(),
        };
        Ok(Link { guard: Test::new(&transition.guard, compiler), stepped: transition.stepped, followers })
    };
    table.transitions.iter().enumerate().map(link).collect()
}

/// For each transition, all that some chain from it may touch.
pub fn ranges<S: Packed>(links: &[Link<S>], touched: &[u64]) -> Vec<u64> {
    /// Chains that still widen after this many steps are taken to go anywhere.
    const MOST_ROUNDS: usize = 16;
    let widest = |(link, &own): (&Link<S>, _)| if link.followers.len() > MOST_SORTED_OUT { u64::MAX } else { own };
    let mut ranges: Vec<u64> = links.iter().zip(touched).map(widest).collect();
    let is_settled = (0..MOST_ROUNDS).any(|_| {
        let mut is_settled = true;
        for (transition, link) in links.iter().enumerate() {
            let followers = link.followers.iter().take(MOST_SORTED_OUT);
            let wider = followers.fold(ranges[transition], |range, &next| range | ranges[next as usize]);
            is_settled &= std::mem::replace(&mut ranges[transition], wider) == wider;
        }
        is_settled
    });
    if is_settled { ranges } else { vec![u64::MAX; links.len()] }
}

/// False if `next` cannot apply after `transition`, or only takes it back: the chain has been there already.
fn may_follow(transition: &Transition, next: &Transition, table: &Table) -> bool {
    let layout = &table.layout;
    let passes = |&(cell, _): &(CellId, _)| {
        transition.known_after(cell, layout).is_none_or(|code| next.guard.allows(cell, code))
    };
    let restores = |((cell, _), (same, change)): (&(CellId, Change), &(CellId, Change))| {
        cell == same && transition.guard.known(*cell, layout).is_some_and(|code| *change == Change::Set(code))
    };
    let undoes = || {
        next.stepped == transition.stepped.map(|(from, to)| (to, from))
            && transition.residue.is_empty()
            && next.residue.is_empty()
            && transition.changes.len() == next.changes.len()
            && transition.changes.iter().zip(&next.changes).all(restores)
    };
    next.guard.tests.iter().all(passes) && !undoes()
}

/// Where a chain has come to.
#[derive(Clone)]
struct Stop<S> {
    state: S,
    landed: CellId,
    transition: u32,
    steps: u32,
    touched: u64,
}

/// What an arrival tells of the chain that led to a position. The default tells nothing.
#[derive(Clone, Copy, Default)]
pub struct LastMove {
    pub first_transition: usize,
    landed: Option<CellId>,
    pub touched: u64,
}

impl<S: Packed> Compiled<S> {
    #[inline(always)]
    pub(super) fn last_move(&self, arrival: Arrival) -> LastMove {
        let (first, last) = arrival.ends();
        let landed = self.links.get(last.wrapping_sub(1)).and_then(|link| link.stepped).map(|(_, to)| to);
        LastMove { first_transition: first.saturating_sub(1), landed, touched: self.overlaps.touched_by(arrival) }
    }
}

impl<S: Packed> Generator<S> {
    /// Hands over the end of every chain that begins with a transition which the finder has passed. Poisons the budget
    /// if a limit cuts that short.
    ///
    /// After an arrival it leaves out two kinds, which the first shortest way to a position never has. A chain by the
    /// same piece only lengthens the last one, and one that does not overlap it may be [`super::overlaps`]' needless.
    #[inline(always)]
    pub(super) fn chain_ends(
        &self,
        origin: &S,
        transition: usize,
        last: LastMove,
        at_goal: AtGoal,
        budget: &Budget,
        mut each: impl FnMut(S, Arrival),
    ) {
        let compiled @ Compiled { links, overlaps, .. } = &self.compiled;
        let link = &links[transition];
        if link.stepped.map(|(from, _)| from) == last.landed && last.landed.is_some() {
            return;
        }
        let Some((first, _)) = compiled.step(origin, transition, budget) else { return };
        let (touched, wanted) = (overlaps.touched(transition), last.touched);
        let is_later = transition >= last.first_transition;
        if is_later || touched & wanted != 0 {
            each(first.clone(), Arrival::step(transition));
        }
        // Most chains end after one step, and need no record of where they have been.
        if let Some((home, landed)) = link.stepped
            && link.followers.iter().fold(false, |any, &next| any | first.matches(&links[next as usize].guard.stencil))
        {
            let first = Stop { state: first, landed, transition: transition as u32, steps: 1, touched };
            let mut reach = |stop: &Stop<S>| {
                if is_later || stop.touched & wanted != 0 {
                    each(stop.state.clone(), Arrival::chain(transition, stop.transition as usize, stop.steps > 2));
                }
            };
            self.continue_chain((origin, home), first, at_goal, budget, &mut reach)
                .unwrap_or_else(|limit| budget.poison(limit));
        }
    }

    /// The origin's own steps are the caller's, so the chain need not return there.
    #[inline(always)]
    fn continue_chain(
        &self,
        (origin, home): (&S, CellId),
        first: Stop<S>,
        at_goal: AtGoal,
        budget: &Budget,
        each: &mut impl FnMut(&Stop<S>),
    ) -> Result<(), Limit> {
        let mut trail: SmallVec<[Stop<S>; SHORT_TRAIL]> = SmallVec::new();
        trail.push(first.clone());
        let (mut first, mut long_trail, mut done) = (Some(first), None, 0);
        // Reading the first stop back so soon after writing it would stall.
        while let Some(stop) = first.take().or_else(|| trail.get(done).cloned()) {
            done += 1;
            let followers = &*self.compiled.links[stop.transition as usize].followers;
            if followers.is_empty() || at_goal == AtGoal::Stop && self.is_goal(&stop.state) {
                continue;
            }
            for &transition in followers {
                let Some((state, landed)) = self.follow(&stop.state, transition as usize, budget) else { continue };
                let is_origin = state == *origin;
                if is_origin && landed == home
                    || trail.iter().take(SHORT_TRAIL).any(|stop| stop.landed == landed && stop.state == state)
                {
                    continue;
                }
                if trail.len() >= SHORT_TRAIL {
                    let (stops, charge) = long_trail.get_or_insert_with(|| (HashSet::default(), budget.no_charge()));
                    if !stops.insert((state.clone(), landed)) {
                        continue;
                    }
                    if trail.len().is_multiple_of(1024) {
                        budget.poll()?;
                        // The trail, the set and the caller each hold every stop, in lists that double.
                        charge.add(1024 * 6 * (size_of::<Stop<S>>() + S::heap_bytes(state.words().len())) as u64)?;
                    }
                }
                let next = Stop {
                    state,
                    landed,
                    transition,
                    steps: stop.steps + 1,
                    touched: stop.touched | self.compiled.overlaps.touched(transition as usize),
                };
                if !is_origin {
                    each(&next);
                }
                trail.push(next);
            }
        }
        Ok(())
    }

    /// One transition's result, and where its piece lands.
    #[inline(always)]
    fn follow(&self, state: &S, transition: usize, budget: &Budget) -> Option<(S, CellId)> {
        let (compiled, link) = (&self.compiled, &self.compiled.links[transition]);
        if !link.guard.passes(state, &Subject::plain(state.words(), &compiled.table.layout)) {
            return None;
        }
        Some((compiled.step(state, transition, budget)?.0, link.stepped?.1))
    }
}
