//! Counts the paths from a start to a first goal, exactly.
//!
//! Each takes a function that may replace each position by one that stands for all with as many paths onward.
//! Equal successors are one move, so they are merged before that is applied.

use std::hint::select_unpredictable;

use itertools::Itertools;
use num_bigint::BigUint;

use super::hash_table::hash;
use super::index::{Id, Index};
use super::{Children, Parents, Shared, Space, State};
use crate::model::AtGoal;
use crate::runtime::cpu;
use crate::runtime::{Budget, Charge, Limit, List, Threshold};

/// Parents in one thread's task, and tasks between two merges.
const TASK: Threshold<usize> = Threshold { usual: 128, shrunk: 2 };
const TASKS: usize = 64;
/// In a larger family, sorting finds equal children sooner than comparing each with all before it.
const MOST_COMPARED: usize = 32;

/// Adding numbers of more bits than this takes longer than reading the clock.
const SLOW_BITS: u64 = 1 << 12;

/// A count that allocates only once it outgrows a word.
#[derive(Clone)]
enum Paths {
    Few(u64),
    Many(Box<BigUint>),
}

impl Paths {
    fn exact(&self) -> BigUint {
        match self {
            Self::Few(paths) => (*paths).into(),
            Self::Many(paths) => (**paths).clone(),
        }
    }

    #[inline(always)]
    fn add(&mut self, more: &Self, digits: &mut Charge) -> Result<(), Limit> {
        match (&mut *self, more) {
            (Self::Few(paths), Self::Few(more)) if paths.checked_add(*more).is_some() => *paths += more,
            (Self::Many(paths), _) => {
                **paths += more.exact();
                digits.poll_if(paths.bits() > SLOW_BITS)?;
            }
            (Self::Few(paths), _) => {
                let sum = more.exact() + *paths;
                digits.add(sum.bits() / 4 + 64)?;
                digits.poll_if(sum.bits() > SLOW_BITS)?;
                *self = Self::Many(Box::new(sum));
            }
        }
        Ok(())
    }
}

/// A position, and its parent's place among some others.
pub type Child<S> = (S, u32);

/// The distinct children of some positions.
fn families<S: State>(space: &dyn Space<State = S>, parents: &[S]) -> Vec<Child<S>> {
    let mut children = Children::default();
    space.expand(&Parents::plain(parents), &mut children);
    let mut families: Vec<_> =
        children.states.into_iter().zip(children.origins.iter().map(|origin| origin.parent)).collect();
    // Equal children are rare, and a bit for each hash shows that most families have none.
    let (mut first, mut bits, mut has_twins) = (0, 0u128, false);
    for place in 0..families.len() {
        let is_next = families[place].1 != families[first].1;
        (first, bits) = select_unpredictable(is_next, (place, 0), (first, bits));
        let bit = 1 << (hash(&families[place].0) % 128);
        has_twins |=
            bits & bit != 0 && (place - first > MOST_COMPARED || families[first..place].contains(&families[place]));
        bits |= bit;
    }
    if has_twins {
        families.chunk_by_mut(|a, b| a.1 == b.1).for_each(<[_]>::sort_unstable);
        families.dedup();
    }
    families
}

/// The positions of one depth, and for each the paths that end in its class.
struct Layer<'a, S> {
    states: Index<'a, S>,
    paths: List<'a, Paths>,
    digits: Charge<'a>,
}

impl<'a, S: State> Layer<'a, S> {
    fn new(space: &Shared<S>, budget: &'a Budget) -> Result<Self, Limit> {
        Ok(Self { states: Index::new(space, 0, budget)?, paths: List::new(budget), digits: budget.no_charge() })
    }

    /// Adds some children, and each one's parent's paths to its own.
    fn gather(&mut self, mut children: Vec<Child<S>>, parents: &[&Paths]) -> Result<(), Limit> {
        let mut edges = Vec::with_capacity(children.len());
        self.states.add_all(&mut children, |child, _, parent| {
            if let Some(last) = self.paths.len().checked_sub(1) {
                cpu::prefetch(&self.paths[child.min(last)]);
            }
            edges.push((child, parent));
            Ok(())
        })?;
        let (len, before) = (self.states.len(), self.paths.len());
        self.paths.reserve(len - before)?.resize(len, Paths::Few(0));
        for (child, parent) in edges {
            self.paths[child].add(parents[parent as usize], &mut self.digits)?;
        }
        Ok(())
    }
}

/// Replaces each child's position by the one that stands for its class.
pub type Classify<'c, S> = dyn Fn(&mut [Child<S>]) + Sync + 'c;

/// Counts the paths from some positions, in a space where each position is met at only one depth.
/// It keeps two layers, and no more.
pub struct ByLayers<'a, S> {
    layer: Layer<'a, S>,
    next: Layer<'a, S>,
    /// The paths that have come to a goal so far.
    pub total: BigUint,
    budget: &'a Budget,
}

impl<'a, S: State> ByLayers<'a, S> {
    pub fn new(space: &Shared<S>, starts: Vec<S>, budget: &'a Budget) -> Result<Self, Limit> {
        let mut layer = Layer::new(space, budget)?;
        layer.gather(starts.into_iter().map(|start| (start, 0)).collect(), &[&Paths::Few(1)])?;
        Ok(Self { layer, next: Layer::new(space, budget)?, total: BigUint::ZERO, budget })
    }

    /// The size of the layer that it will expand next: 0 once the total is complete.
    pub fn width(&self) -> usize {
        self.layer.states.len()
    }

    pub fn advance(&mut self, space: &Shared<S>, classify: &Classify<S>) -> Result<(), Limit> {
        let Self { layer, next, total, budget } = self;
        let task = budget.threshold(TASK);
        let expand = |first: Id| {
            let ids = first..layer.states.len().min(first + task);
            let (goals, open): (Vec<_>, Vec<_>) = ids.partition(|&id| space.is_goal(&layer.states[id]));
            let parents = open.iter().map(|&id| layer.states[id].clone()).collect_vec();
            let mut children = families(space, &parents);
            classify(&mut children);
            let charge = budget.charge((children.capacity() * (size_of::<Child<S>>() + space.heap_bytes())) as u64)?;
            Ok((goals, open, children, charge))
        };
        for tasks in &(0..layer.states.len()).step_by(task).chunks(TASKS) {
            let tasks = tasks.collect_vec();
            budget.spend((layer.states.len() - tasks[0]).min(task * TASKS) as u64)?;
            let is_large = tasks.len() == TASKS;
            for (goals, open, children, _charge) in budget.share(tasks, is_large, expand)? {
                *total += goals.into_iter().map(|id| layer.paths[id].exact()).sum::<BigUint>();
                next.gather(children, &open.into_iter().map(|id| &layer.paths[id]).collect_vec())?;
            }
        }
        std::mem::swap(layer, next);
        next.states.clear(2 * layer.states.len())?;
        next.paths.truncate(0);
        next.digits = budget.no_charge();
        Ok(())
    }
}

/// What a count of every path has come to.
pub enum AllPaths {
    Exactly(BigUint),
    /// A position can recur.
    Endless,
    /// It has more positions than the count was allowed.
    TooLarge,
}

#[derive(Clone)]
enum Visit {
    Due,
    Open,
    Done(Paths),
}

/// Counts the paths in any space, expanding at most `most` positions. It walks depth first, and so soon meets a cycle.
pub fn depth_first<S: State>(
    space: &dyn Space<State = S>,
    start: S,
    class: &mut dyn FnMut(S) -> Result<S, Limit>,
    at_goal: AtGoal,
    mut most: u64,
    budget: &Budget,
) -> Result<AllPaths, Limit> {
    let mut index = Index::starting(space, class(start)?, budget)?;
    let mut visits = List::filled(Visit::Due, 1, budget)?;
    // The children of every open position, in one list; and for each of those, its id, its first child and its next.
    let mut children = List::filled(0u32, 1, budget)?;
    let mut frames: List<(Id, usize, usize)> = List::new(budget);
    let (mut next, mut meter, mut digits) = (0, budget.meter(), budget.no_charge());
    let (mut found, mut batch) = (Vec::new(), Vec::new());
    loop {
        let Some(&child) = children.get(next) else {
            let frame = frames.pop();
            let ends_here = |(id, ..): (Id, _, _)| at_goal == AtGoal::PlayOn && space.is_goal(&index[id]);
            let mut sum = Paths::Few(frame.is_some_and(ends_here).into());
            for &child in &children[frame.map_or(0, |(_, first, _)| first)..] {
                let Visit::Done(paths) = &visits[child as Id] else {
                    unreachable!("children are counted before their parent")
                };
                sum.add(paths, &mut digits)?;
            }
            let Some((id, first, resume)) = frame else { return Ok(AllPaths::Exactly(sum.exact())) };
            visits[id] = Visit::Done(sum);
            children.truncate(first);
            next = resume;
            continue;
        };
        next += 1;
        let id = child as Id;
        if !matches!(visits[id], Visit::Due) {
            continue;
        }
        if at_goal == AtGoal::Stop && space.is_goal(&index[id]) {
            visits[id] = Visit::Done(Paths::Few(1));
            continue;
        }
        if most == 0 {
            return Ok(AllPaths::TooLarge);
        }
        most -= 1;
        meter.tick()?;
        visits[id] = Visit::Open;
        frames.push((id, children.len(), next))?;
        next = children.len();
        space.children(&index[id], &mut found);
        found.sort_unstable();
        for child in found.drain(..).dedup() {
            batch.push((class(child)?, ()));
        }
        index.add_all(&mut batch, |child, is_new, ()| {
            if is_new {
                visits.push(Visit::Due)?;
            }
            children.push(child as u32)
        })?;
        if children[next..].iter().any(|&child| matches!(visits[child as Id], Visit::Open)) {
            return Ok(AllPaths::Endless);
        }
    }
}
