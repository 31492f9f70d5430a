//! A*, and with no estimate cheapest-first search.
//!
//! Ways are ordered by cost, then by moves, so moves that cost nothing are no trouble. Among equals the deeper
//! comes first, and then the older. Few totals differ, so the open list is a queue for each, threaded through the
//! ways, where a heap would miss the cache at every level. An estimate may fall by more than a move costs: a position
//! is expanded again when a better way to it turns up.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::index::{Id, Index, lineage};
use super::{Outcome, Space, Tracer};
use crate::runtime::{Budget, Charge, Limit, List, Meter};

/// A cost, then a number of moves.
pub type Distance = (u128, u64);

/// A way's place in the list of ways, or `NONE`.
type WayId = u32;
const NONE: WayId = WayId::MAX;
/// About what one queue takes in the tree of queues.
const QUEUE_BYTES: u64 = 128;

/// The positions to a goal, and whether no way is better.
type Solved<S> = (Vec<S>, bool);

/// One way to a position.
#[derive(Clone, Copy)]
struct Way {
    cost: u128,
    moves: u32,
    state: u32,
    previous: WayId,
    /// The way behind it in its queue.
    behind: WayId,
}

impl Way {
    fn distance(&self) -> Distance {
        (self.cost, self.moves.into())
    }
}

/// The ways to one position that matter.
#[derive(Clone, Copy)]
struct Known {
    best: WayId,
    expanded: WayId,
}

const UNKNOWN: Known = Known { best: NONE, expanded: NONE };

pub struct AStar<'a, P: Space, E> {
    space: &'a P,
    /// Never more than the distance to the nearest goal; `None` only where no goal can be reached.
    estimate: E,
    max_moves: Option<u64>,
    budget: &'a Budget,
    index: Index<'a, P::State>,
    ways: List<'a, Way>,
    known: List<'a, Known>,
    /// The first and last way of each total and depth.
    open: BTreeMap<(Distance, Reverse<u32>), (WayId, WayId)>,
    most_queues: usize,
    open_charge: Charge<'a>,
    /// The least total of a way that `max_moves` cut off.
    cut: Option<Distance>,
    /// The greatest total taken so far.
    floor: Distance,
    expanded: u64,
    children: Vec<(P::State, u64)>,
}

impl<'a, P: Space, E: Fn(&P::State) -> Option<Distance>> AStar<'a, P, E> {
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
            known: List::filled(UNKNOWN, 1, budget)?,
            open: BTreeMap::new(),
            most_queues: 0,
            open_charge: budget.no_charge(),
            cut: None,
            floor: (0, 0),
            expanded: 0,
            children: Vec::new(),
        };
        search.offer(Way { cost: 0, moves: 0, state: 0, previous: 0, behind: NONE })?;
        Ok(search)
    }

    /// No solution that it has yet to find is nearer than this.
    pub fn floor(&self) -> Distance {
        self.floor
    }

    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// Whether `other` makes a way useless. Within a bound on moves, a dearer but shorter way is still of use.
    fn is_beaten(&self, way: Way, other: WayId) -> bool {
        self.ways.get(other as usize).is_some_and(|other| {
            other.distance() <= way.distance() && (self.max_moves.is_none() || other.moves <= way.moves)
        })
    }

    /// Adds a way to the list, and gives its id and total; unless its position is dead.
    fn record(&mut self, way: Way) -> Result<Option<(WayId, Distance)>, Limit> {
        let Some((cost, moves)) = (self.estimate)(&self.index[way.state as Id]) else { return Ok(None) };
        let id = WayId::try_from(self.ways.len()).ok().filter(|&id| id != NONE).ok_or(Limit::Memory)?;
        let best = &mut self.known[way.state as Id].best;
        if self.ways.get(*best as usize).is_none_or(|best| way.distance() < best.distance()) {
            *best = id;
        }
        self.ways.push(way)?;
        Ok(Some((id, (way.cost + cost, u64::from(way.moves) + moves))))
    }

    fn offer(&mut self, way: Way) -> Result<(), Limit> {
        if self.is_beaten(way, self.known[way.state as Id].best) {
            return Ok(());
        }
        let Some((id, total)) = self.record(way)? else { return Ok(()) };
        match self.open.entry((total, Reverse(way.moves))) {
            Entry::Occupied(mut queue) => self.ways[std::mem::replace(&mut queue.get_mut().1, id) as usize].behind = id,
            Entry::Vacant(queue) => _ = queue.insert((id, id)),
        }
        if self.open.len() > self.most_queues {
            self.most_queues += 1;
            self.open_charge.add(QUEUE_BYTES)?;
        }
        Ok(())
    }

    /// Takes the next way off the open list, with its total, unless that is beyond `within`.
    fn take(&mut self, within: Option<Distance>) -> Option<(WayId, Distance)> {
        let mut queue = self.open.first_entry().filter(|queue| within.is_none_or(|within| queue.key().0 <= within))?;
        let taken = (queue.get().0, queue.key().0);
        match self.ways[taken.0 as usize].behind {
            NONE => _ = queue.remove(),
            behind => queue.get_mut().0 = behind,
        }
        Some(taken)
    }

    /// Marks a way as expanded and gives it, unless one as good has been.
    fn enter(&mut self, id: WayId) -> Option<Way> {
        let way = self.ways[id as usize];
        (!self.is_beaten(way, self.known[way.state as Id].expanded))
            .then(|| self.known[way.state as Id].expanded = id)?;
        Some(way)
    }

    /// Adds each way that is one move longer to `onward`.
    fn expand(&mut self, id: WayId, meter: &mut Meter, onward: &mut Vec<Way>) -> Result<(), Limit> {
        meter.tick()?;
        self.expanded += 1;
        let way = self.ways[id as usize];
        self.space.successors(&self.index[way.state as Id], &mut |child, cost| self.children.push((child, cost)));
        self.index.add_all(&mut self.children, |state, is_new, cost| {
            let cost = way.cost + u128::from(cost);
            onward.push(Way { cost, moves: way.moves + 1, state: state as u32, previous: id, behind: NONE });
            if is_new { self.known.push(UNKNOWN) } else { Ok(()) }
        })
    }

    /// Searches on to the next goal whose distance is at most `within`, and gives that distance and its way.
    /// Goals are not expanded.
    pub fn next_goal(&mut self, within: Option<Distance>) -> Result<Option<(Distance, WayId)>, Limit> {
        self.search(within, u64::MAX, None)
    }

    /// It also gives `None` once it has expanded `nodes` in all.
    fn search(
        &mut self,
        within: Option<Distance>,
        nodes: u64,
        mut tracer: Option<Tracer<P::State>>,
    ) -> Result<Option<(Distance, WayId)>, Limit> {
        let (mut meter, mut onward) = (self.budget.meter(), Vec::new());
        while self.expanded < nodes
            && let Some((id, total)) = self.take(within)
        {
            let Some(way) = self.enter(id) else { continue };
            self.floor = self.floor.max(total);
            let is_goal = self.space.is_goal(&self.index[way.state as Id]);
            if is_goal {
            } else if self.max_moves.is_some_and(|most| total.1.max(u64::from(way.moves) + 1) > most) {
                self.cut = self.cut.into_iter().chain([total]).min();
            } else {
                self.expand(id, &mut meter, &mut onward)?;
                onward.drain(..).try_for_each(|way| self.offer(way))?;
            }
            if let Some(tracer) = &mut tracer {
                tracer.step(&self.index[way.state as Id], is_goal, || self.waiting());
            }
            if is_goal {
                return Ok(Some((way.distance(), id)));
            }
        }
        if self.cut.is_some() && self.open.is_empty() { Err(Limit::Moves) } else { Ok(None) }
    }

    /// The positions to the nearest goal within the bound, and whether the bound hid nothing better.
    pub fn solve(&mut self, tracer: Option<Tracer<P::State>>) -> Result<Option<Solved<P::State>>, Limit> {
        let goal = self.search(None, u64::MAX, tracer)?;
        Ok(goal.map(|(distance, last)| (self.path(last), self.cut.is_none_or(|cut| distance <= cut))))
    }

    /// Searches on until it has expanded `nodes` in all. Of the best solutions it gives the first in the space's
    /// order, whatever the estimate. There must be no bound on moves.
    pub fn run(&mut self, nodes: u64) -> Result<Outcome<P::State>, Limit> {
        Ok(match self.search(None, nodes, None)? {
            Some((best, _)) => Outcome::Path(self.first_path(best)?),
            None if self.open.is_empty() => Outcome::Nothing,
            None => Outcome::Paused,
        })
    }

    /// Goes depth first within the best distance. The ways known keep it from most positions that are reached too late.
    fn first_path(&mut self, best: Distance) -> Result<Vec<P::State>, Limit> {
        self.known.iter_mut().for_each(|known| known.expanded = NONE);
        let (mut stack, mut meter, mut onward) = (List::filled(0, 1, self.budget)?, self.budget.meter(), Vec::new());
        loop {
            let id = stack.pop().expect("some way is as short as the best");
            let Some(way) = self.enter(id) else { continue };
            if self.space.is_goal(&self.index[way.state as Id]) {
                return Ok(self.path(id));
            }
            self.expand(id, &mut meter, &mut onward)?;
            for way in onward.drain(..).rev() {
                let known = self.ways.get(self.known[way.state as Id].best as usize);
                if known.is_none_or(|known| way.distance() <= known.distance())
                    && let Some((id, _)) = self.record(way)?.filter(|&(_, total)| total <= best)
                {
                    stack.push(id)?;
                }
            }
        }
    }

    fn path(&self, last: WayId) -> Vec<P::State> {
        let ways = lineage(last as usize, |way| self.ways[way].previous as usize);
        ways.map(|way| self.index[self.ways[way].state as Id].clone()).collect()
    }

    /// The distance of the best way found to a position.
    pub fn distance(&self, state: &P::State) -> Option<Distance> {
        Some(self.ways.get(self.known[self.index.find(state)?].best as usize)?.distance())
    }

    fn waiting(&self) -> Vec<&P::State> {
        let behind = |&way: &WayId| Some(self.ways[way as usize].behind).filter(|&behind| behind != NONE);
        let ways = self.open.values().flat_map(|&(first, _)| std::iter::successors(Some(first), behind));
        let states = ways.map(|way| (way, self.ways[way as usize].state as Id));
        states.filter(|&(way, state)| self.known[state].best == way).map(|(_, state)| &self.index[state]).collect()
    }
}
