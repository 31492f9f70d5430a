//! Lists the paths from a start to a first goal, taking as one those that make the same moves and end alike.
//!
//! Two paths that have made the same moves and stand in the same position can go on in the same ways. So only the first
//! goes on, and the work grows with the sets of moves, not with their orders.

use std::ops::ControlFlow;

use foldhash::HashSet;
use itertools::Itertools;

use super::index::{Id, Index};
use super::{Space, State};
use crate::runtime::{Budget, Charge, Limit, List};

/// A number that two moves share only if they are the same move.
pub type Label = u32;

/// Gives the labels of the moves from a position to each of some others.
pub type Labeller<'a, S> = dyn FnMut(&S, &[S]) -> Result<Vec<Label>, Limit> + 'a;

/// What a set takes for each entry besides its contents, when it has just grown.
const ENTRY_BYTES: usize = 96;

/// Moves in no order: each label, rising, with how often it is made.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Multiset(Vec<(Label, u32)>);

impl Multiset {
    pub fn add(&mut self, label: Label) {
        match self.0.binary_search_by_key(&label, |(label, _)| *label) {
            Ok(place) => self.0[place].1 += 1,
            Err(place) => self.0.insert(place, (label, 1)),
        }
    }

    fn remove(&mut self, label: Label) {
        let place = self.0.partition_point(|(other, _)| *other < label);
        self.0[place].1 -= 1;
        if self.0[place].1 == 0 {
            self.0.remove(place);
        }
    }
}

/// Pairs of a position's id and the moves that led to it.
pub struct Ways<'a> {
    met: HashSet<(Id, Multiset)>,
    charge: Charge<'a>,
}

impl<'a> Ways<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { met: HashSet::default(), charge: budget.no_charge() }
    }

    /// Gives whether the pair is new.
    pub fn insert(&mut self, way: &(Id, Multiset)) -> Result<bool, Limit> {
        if self.met.contains(way) {
            return Ok(false);
        }
        self.charge.add((ENTRY_BYTES + size_of_val(&way.1.0[..])) as u64)?;
        self.met.try_reserve(1).or(Err(Limit::Memory))?;
        Ok(self.met.insert(way.clone()))
    }
}

/// What is known of a position that has been met.
#[derive(Clone)]
enum Visit {
    Due,
    Goal,
    /// It is on the path for the first time, with these moves.
    Open(Box<[(Label, u32)]>),
    /// It has been left, and these of its moves lead on to a goal.
    Live(Box<[(Label, u32)]>),
    Dead,
}

/// The part of a space that has been met.
struct Graph<'a, S> {
    space: &'a dyn Space<State = S>,
    index: Index<'a, S>,
    visits: List<'a, Visit>,
    charge: Charge<'a>,
}

impl<S: State> Graph<'_, S> {
    fn enter(&mut self, id: Id, labeller: &mut Labeller<S>) -> Result<(), Limit> {
        if !matches!(self.visits[id], Visit::Due) {
            return Ok(());
        }
        if self.space.is_goal(&self.index[id]) {
            self.visits[id] = Visit::Goal;
            return Ok(());
        }
        let (mut batch, mut ids) = (Vec::new(), Vec::new());
        self.space.successors(&self.index[id], &mut |child, _| batch.push((child, ())));
        self.index.add_all(&mut batch, |child, is_new, ()| {
            ids.push(child as u32);
            if is_new { self.visits.push(Visit::Due) } else { Ok(()) }
        })?;
        let ids = ids.into_iter().filter(|&child| !self.is_dead(child as Id)).unique().collect_vec();
        let children = ids.iter().map(|&child| self.index[child as Id].clone()).collect_vec();
        let labels = if ids.is_empty() { Vec::new() } else { labeller(&self.index[id], &children)? };
        self.visits[id] = Visit::Open(labels.into_iter().zip(ids).collect());
        Ok(())
    }

    /// Drops the moves that have been found to lead nowhere.
    fn leave(&mut self, id: Id) -> Result<(), Limit> {
        if let Visit::Open(moves) = &self.visits[id] {
            let live: Box<[_]> = moves.iter().copied().filter(|&(_, child)| !self.is_dead(child as Id)).collect();
            self.charge.add(size_of_val(&*live) as u64)?;
            self.visits[id] = if live.is_empty() { Visit::Dead } else { Visit::Live(live) };
        }
        Ok(())
    }

    fn moves(&self, id: Id) -> &[(Label, u32)] {
        if let Visit::Open(moves) | Visit::Live(moves) = &self.visits[id] { moves } else { &[] }
    }

    fn is_dead(&self, id: Id) -> bool {
        matches!(self.visits[id], Visit::Dead)
    }
}

/// Hands over the first path, in the space's order, of each set of moves and end, and gives how many. No position may
/// recur.
pub fn list<S: State>(
    space: &dyn Space<State = S>,
    start: S,
    labeller: &mut Labeller<S>,
    budget: &Budget,
    each: &mut dyn FnMut(&[S]) -> ControlFlow<()>,
) -> Result<u64, Limit> {
    let (index, visits) = (Index::starting(space, start, budget)?, List::filled(Visit::Due, 1, budget)?);
    let mut graph = Graph { space, index, visits, charge: budget.no_charge() };
    // For each position of the path: its id, and how many of its moves have been tried.
    let (mut frames, mut path) = (List::filled((0, 0), 1, budget)?, List::owning(space.heap_bytes(), budget));
    let (mut ways, mut way) = (Ways::new(budget), (0, Multiset::default()));
    let (mut listed, mut meter) = (0, budget.meter());
    while let Some((id, tried)) = frames.pop() {
        if tried > 0 {
            way.1.remove(graph.moves(id)[tried - 1].0);
        } else {
            meter.tick()?;
            graph.enter(id, labeller)?;
            path.push(graph.index[id].clone())?;
            if matches!(graph.visits[id], Visit::Goal) {
                listed += 1;
                if each(&path).is_break() {
                    break;
                }
            }
        }
        if let Some(&(label, child)) = graph.moves(id).get(tried) {
            frames.push((id, tried + 1))?;
            way.0 = child as Id;
            way.1.add(label);
            if !graph.is_dead(way.0) && !ways.met.contains(&way) {
                frames.push((way.0, 0))?;
            }
            continue;
        }
        graph.leave(id)?;
        path.pop();
        // A way is recorded only now, so that a dead end takes no memory for its moves.
        if !graph.is_dead(id) {
            way.0 = id;
            ways.insert(&way)?;
        }
    }
    Ok(listed)
}
