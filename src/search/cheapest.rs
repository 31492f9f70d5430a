//! A*, and with no estimate cheapest-first search.
//!
//! Ways are ordered by cost, then by moves, so moves that cost nothing are no trouble. Among equals the deeper
//! comes first, and then the older.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::index::{Id, Index, lineage};
use super::{Budget, Charge, Limit, List, Space, Tracer};

/// A cost, then a number of moves.
pub type Distance = (u128, u64);

/// One way to a position.
#[derive(Clone, Copy)]
struct Way {
    cost: u128,
    moves: u32,
    state: u32,
    previous: u32,
}

impl Way {
    fn distance(&self) -> Distance {
        (self.cost, self.moves.into())
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    total: Distance,
    moves: Reverse<u32>,
    way: u32,
}

pub struct Cheapest<'a, P: Space, E> {
    space: &'a P,
    /// Never more than the distance to the nearest goal; `None` only where no goal can be reached.
    estimate: E,
    max_moves: Option<u64>,
    budget: &'a Budget,
    index: Index<'a, P::State>,
    ways: List<'a, Way>,
    /// For each position: the best way queued, and the last way expanded.
    known: List<'a, (Option<u32>, Option<u32>)>,
    open: BinaryHeap<Reverse<Entry>>,
    open_charge: Charge<'a>,
    /// The least total of a way that `max_moves` cut off.
    cut: Option<Distance>,
}

impl<'a, P: Space, E: Fn(&P::State) -> Option<Distance>> Cheapest<'a, P, E> {
    pub fn new(
        space: &'a P,
        start: P::State,
        estimate: E,
        max_moves: Option<u64>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let mut search = Self {
            space,
            estimate,
            max_moves,
            budget,
            index: Index::starting(space, start, budget)?,
            ways: List::new(budget),
            known: List::filled((None, None), 1, budget)?,
            open: BinaryHeap::new(),
            open_charge: budget.no_charge(),
            cut: None,
        };
        search.offer(Way { cost: 0, moves: 0, state: 0, previous: 0 })?;
        Ok(search)
    }

    /// Whether `other` makes a way useless. Within a bound on moves, a dearer but shorter way is still of use.
    fn is_beaten(&self, way: Way, other: Option<u32>) -> bool {
        other.map(|other| self.ways[other as usize]).is_some_and(|other| {
            other.distance() <= way.distance() && (self.max_moves.is_none() || other.moves <= way.moves)
        })
    }

    fn offer(&mut self, way: Way) -> Result<(), Limit> {
        let queued = self.known[way.state as Id].0;
        if self.is_beaten(way, queued) {
            return Ok(());
        }
        let Some((cost, moves)) = (self.estimate)(&self.index[way.state as Id]) else { return Ok(()) };
        let number = u32::try_from(self.ways.len()).or(Err(Limit::Memory))?;
        if queued.is_none_or(|queued| way.distance() < self.ways[queued as usize].distance()) {
            self.known[way.state as Id].0 = Some(number);
        }
        self.ways.push(way)?;
        if self.open.len() == self.open.capacity() {
            let more = self.open.len().max(16);
            self.open_charge.add((more * size_of::<Entry>()) as u64)?;
            self.open.reserve_exact(more);
        }
        let total = (way.cost + cost, u64::from(way.moves) + moves);
        self.open.push(Reverse(Entry { total, moves: Reverse(way.moves), way: number }));
        Ok(())
    }

    /// Searches on to the next goal whose distance is at most `within`, and gives that distance and the path.
    /// Goals are not expanded.
    pub fn next_goal(
        &mut self,
        within: Option<Distance>,
        mut tracer: Option<Tracer<P::State>>,
    ) -> Result<Option<(Distance, u32)>, Limit> {
        let (mut meter, mut children, mut offers) = (self.budget.meter(), Vec::new(), Vec::new());
        while let Some(Reverse(entry)) =
            self.open.pop().filter(|entry| within.is_none_or(|within| entry.0.total <= within))
        {
            let way = self.ways[entry.way as usize];
            if self.is_beaten(way, self.known[way.state as Id].1) {
                continue;
            }
            self.known[way.state as Id].1 = Some(entry.way);
            let state = &self.index[way.state as Id];
            let is_goal = self.space.is_goal(state);
            if is_goal {
            } else if self.max_moves == Some(way.moves.into()) {
                self.cut.get_or_insert(entry.total);
            } else {
                meter.tick()?;
                self.space.successors(state, &mut |child, cost| children.push((child, cost)));
                self.index.add_all(&mut children, |id, is_new, cost| {
                    offers.push(Way {
                        cost: way.cost + u128::from(cost),
                        moves: way.moves + 1,
                        state: id as u32,
                        previous: entry.way,
                    });
                    if is_new { self.known.push((None, None)) } else { Ok(()) }
                })?;
                offers.drain(..).try_for_each(|way| self.offer(way))?;
            }
            if let Some(tracer) = &mut tracer {
                tracer.step(&self.index[way.state as Id], is_goal, || self.waiting());
            }
            if is_goal {
                return Ok(Some((way.distance(), entry.way)));
            }
        }
        if self.cut.is_some() { Err(Limit::Moves) } else { Ok(None) }
    }

    /// The positions to the nearest goal within the bound, and whether the bound hid nothing better.
    pub fn solve(mut self, tracer: Option<Tracer<P::State>>) -> Result<Option<(Vec<P::State>, bool)>, Limit> {
        Ok(self.next_goal(None, tracer)?.map(|(distance, last)| {
            let ways = lineage(last as usize, |way| self.ways[way].previous as usize);
            let path = ways.map(|way| self.index[self.ways[way].state as Id].clone()).collect();
            (path, self.cut.is_none_or(|cut| distance <= cut))
        }))
    }

    /// The distance of the best way found to a position.
    pub fn distance(&self, state: &P::State) -> Option<Distance> {
        Some(self.ways[self.known[self.index.find(state)?].0? as usize].distance())
    }

    fn waiting(&self) -> Vec<&P::State> {
        let mut entries: Vec<_> = self.open.iter().map(|entry| &entry.0).collect();
        entries.sort();
        let current = entries.into_iter().map(|entry| (entry.way, self.ways[entry.way as usize].state as Id));
        current.filter(|&(way, state)| self.known[state].0 == Some(way)).map(|(_, state)| &self.index[state]).collect()
    }
}
