//! Retrograde analysis: one search backward from the goals gives the best solutions of every position at once.

use std::collections::BTreeMap;

use super::index::{Id, Index};
use super::{Distance, Space, State};
use crate::model::AtGoal;
use crate::runtime::{Budget, Limit, List};

/// What the best solutions from one position are like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Solutions {
    pub distance: Distance,
    /// How many there are, or `u64::MAX` if there are more.
    pub count: u64,
}

/// Hands over each position that has a solution, the nearest to a goal first, for as long as `each` wants more.
/// `backward` gives a position's predecessors. It is Dijkstra's algorithm, and a move is never of length zero, so a
/// position's count is complete by its turn.
pub fn retrograde<S: State>(
    backward: &dyn Space<State = S>,
    goals: Vec<S>,
    budget: &Budget,
    each: &mut dyn FnMut(&S, Solutions) -> Result<bool, Limit>,
) -> Result<(), Limit> {
    let (mut index, mut known) = (Index::new(backward, goals.len(), budget)?, List::new(budget));
    let (mut open, mut meter) = (BTreeMap::<Distance, List<u32>>::new(), budget.meter());
    let mut batch: Vec<_> = goals.into_iter().map(|goal| (goal, Solutions { distance: (0, 0), count: 1 })).collect();
    let (mut layer, mut layer_distance) = (List::new(budget), (0, 0));
    loop {
        index.add_all(&mut batch, |id, is_new, offer| {
            if is_new {
                known.push(offer)?;
            } else if offer.distance < known[id].distance {
                known[id] = offer;
            } else {
                let more = if offer.distance == known[id].distance { offer.count } else { 0 };
                known[id].count = known[id].count.saturating_add(more);
                return Ok(());
            }
            open.entry(offer.distance).or_insert_with(|| List::new(budget)).push(id as u32)
        })?;
        let Some(id) = layer.pop().map(|id: u32| id as Id) else {
            let Some(next) = open.pop_first() else { return Ok(()) };
            (layer_distance, layer) = next;
            continue;
        };
        let Solutions { distance: (cost, moves), count } = known[id];
        if (cost, moves) != layer_distance {
            continue;
        }
        meter.tick()?;
        if !each(&index[id], known[id])? {
            return Ok(());
        }
        backward.successors(&index[id], &mut |parent, step| {
            batch.push((parent, Solutions { distance: (cost + u128::from(step), moves + 1), count }));
        });
        // Instances that join the same two positions are one move, the cheapest.
        batch.sort_unstable_by(|(a, first), (b, second)| (a, first.distance).cmp(&(b, second.distance)));
        batch.dedup_by(|(a, _), (b, _)| a == b);
    }
}

/// Every position that some starts lead to, as a space of numbers whose moves run backward. It serves moves that
/// cannot be reversed by rule.
pub struct Predecessors<'a> {
    /// For each position, the last of the moves into it.
    lasts: List<'a, u32>,
    moves: List<'a, Arrival>,
    pub goals: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Arrival {
    parent: u32,
    /// The move before it into the same position.
    earlier: u32,
    cost: u64,
}

const NONE: u32 = u32::MAX;

impl<'a> Predecessors<'a> {
    /// The positions too. The starts differ, and are numbered from 0 in their order. `None` if there are more than `most` moves.
    pub fn of<S: State>(
        space: &dyn Space<State = S>,
        starts: &[S],
        at_goal: AtGoal,
        most: usize,
        budget: &'a Budget,
    ) -> Result<Option<(Index<'a, S>, Self)>, Limit> {
        let (mut index, mut meter) = (Index::new(space, starts.len(), budget)?, budget.meter());
        let (mut lasts, mut moves) = (List::filled(NONE, starts.len(), budget)?, List::new(budget));
        let (mut batch, mut goals) = (Vec::new(), Vec::new());
        for some in starts.chunks(256) {
            batch.extend(some.iter().map(|start| (start.clone(), 0)));
            index.add_all(&mut batch, |_, _, _| Ok(()))?;
        }
        let mut parent = 0;
        while let Some(state) = index.get(parent as Id) {
            meter.tick()?;
            if moves.len() > most {
                return Ok(None);
            }
            let is_goal = space.is_goal(state);
            goals.extend(is_goal.then_some(parent));
            if !is_goal || at_goal == AtGoal::PlayOn {
                space.successors(state, &mut |child, cost| batch.push((child, cost)));
            }
            index.add_all(&mut batch, |child, is_new, cost| {
                if is_new {
                    lasts.push(NONE)?;
                }
                let earlier = std::mem::replace(&mut lasts[child], moves.len() as u32);
                moves.push(Arrival { parent, earlier, cost })
            })?;
            parent += 1;
        }
        Ok(Some((index, Self { lasts, moves, goals })))
    }
}

impl Space for Predecessors<'_> {
    type State = u32;

    fn successors(&self, &state: &u32, each: &mut dyn FnMut(u32, u64)) {
        let mut next = self.lasts[state as Id];
        while let Some(arrival) = self.moves.get(next as usize) {
            each(arrival.parent, arrival.cost);
            next = arrival.earlier;
        }
    }

    fn is_goal(&self, state: &u32) -> bool {
        self.goals.binary_search(state).is_ok()
    }
}
