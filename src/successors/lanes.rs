//! The chains of pieces that keep to a lane, as cars do.
//!
//! Such a chain has no choice to make and cannot come back, so it needs no record of where it has been. How far it gets
//! is hard to predict, so every chain is followed to the full length, and the stops beyond its end are written over.

use super::chains::{LastMove, Link};
use super::overlaps::Overlaps;
use super::packed::{Mark, Packed};
use crate::search::{Arrival, Children, Origin};
use crate::table::{Change, Layout, Table, Transition};

/// In a longer lane, most of that work would be wasted.
const MOST_STOPS: usize = 8;

pub struct Lanes<S: Packed> {
    /// For each transition, the stops of the chain that it begins, and then some that cannot be reached.
    stops: Box<[Stop<S>]>,
    length: usize,
}

struct Stop<S: Packed> {
    needs: S::Stencil,
    stamp: S::Stencil,
    /// Of the whole chain so far.
    touched: u64,
    arrival: Arrival,
}

impl<S: Packed> Lanes<S> {
    /// `None` unless every chain is short, and has one way to go. The table must have no rules and no forbids.
    pub fn new(table: &Table, links: &[Link<S>], overlaps: &Overlaps) -> Option<Self> {
        if S::heap_bytes(table.layout.words()) > 0 {
            return None;
        }
        let chains: Vec<Vec<usize>> = (0..links.len()).map(|first| chain(first, links)).collect::<Option<_>>()?;
        let (length, mut stops) = (chains.iter().map(Vec::len).max()?, Vec::new());
        for chain in &chains {
            let mut touched = 0;
            for (steps, &last) in chain.iter().enumerate() {
                let (needs, stamp) = stencils::<S>(&table.transitions[last], &table.layout)?;
                let arrival = if steps == 0 { Arrival::step(last) } else { Arrival::chain(chain[0], last, steps > 1) };
                touched |= overlaps.touched(last);
                stops.push(Stop { needs, stamp, touched, arrival });
            }
            let never = || S::stencil([Mark { word: 0, mask: 0, bits: 1 }].into_iter());
            let beyond = |_| Stop { needs: never(), stamp: never(), touched, arrival: Arrival::default() };
            stops.extend((chain.len()..length).map(beyond));
        }
        Some(Self { stops: stops.into(), length })
    }

    /// Adds the ends of the chains that begin with the transitions found, less those that the parent's last move makes
    /// needless. `parent` gives the position and that move, and no chain goes on past a position that `ends` accepts.
    #[inline(never)]
    pub fn add<'p>(
        &self,
        found: &[Origin],
        parent: impl Fn(u32) -> (&'p S, LastMove),
        ends: impl Fn(&S) -> bool,
        children: &mut Children<S>,
    ) {
        let Some(any) = found.first() else { return };
        let (mut kept, most) = (children.len(), children.len() + found.len() * self.length);
        children.states.resize(most, parent(any.parent).0.clone());
        children.origins.resize(most, Origin::default());
        let (states, origins) = (&mut children.states[..], &mut children.origins[..]);
        for step in found {
            let ((origin, last), transition) = (parent(step.parent), step.arrival.first());
            let wanted = if transition >= last.first_transition { u64::MAX } else { last.touched };
            let (mut state, mut is_reached) = (origin.clone(), true);
            for stop in &self.stops[transition * self.length..][..self.length] {
                is_reached &= state.matches(&stop.needs);
                state = state.stamped(&stop.stamp);
                states[kept].clone_from(&state);
                origins[kept] = Origin { parent: step.parent, arrival: stop.arrival };
                kept += usize::from(is_reached & (stop.touched & wanted != 0) & (state != *origin));
                is_reached &= !ends(&state);
            }
        }
        children.truncate(kept);
    }
}

/// The transitions of the longest chain from one, if there is just one such chain.
fn chain<S: Packed>(first: usize, links: &[Link<S>]) -> Option<Vec<usize>> {
    let mut chain = vec![first];
    loop {
        match *links[chain[chain.len() - 1]].followers {
            [] => return Some(chain),
            [next] if chain.len() < MOST_STOPS => chain.push(next as usize),
            _ => return None,
        }
    }
}

/// What a transition needs and what it writes, if each is one code for each cell.
fn stencils<S: Packed>(transition: &Transition, layout: &Layout) -> Option<(S::Stencil, S::Stencil)> {
    let (mut needs, mut stamp) = (Vec::new(), Vec::new());
    for (cell, _) in &transition.guard.tests {
        needs.push(Mark::code(&layout[*cell], transition.guard.known(*cell, layout)?));
    }
    for (cell, change) in &transition.changes {
        let Change::Set(code) = change else { return None };
        stamp.push(Mark::code(&layout[*cell], *code));
    }
    let is_simple = transition.is_plain() && transition.stepped.is_some() && transition.constant_cost().is_some();
    is_simple.then(|| (S::stencil(needs.into_iter()), S::stencil(stamp.into_iter())))
}
