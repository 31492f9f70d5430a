//! Counts the ways from a start to a first goal, exactly.
//!
//! Each takes a function that may give, for each position, one that stands for all with as many ways onward.
//! Equal successors are one move, so they are merged before that is applied.

use itertools::Itertools;
use num_bigint::BigUint;

use super::index::{Id, Index};
use super::{Budget, Charge, Limit, List, Shared, Space, State};

/// Parents in one thread's task, and tasks between two merges.
const TASK: usize = if cfg!(test) { 2 } else { 128 };
const TASKS: usize = 64;
/// Children whose slots are prefetched together.
const BATCH: usize = 256;

/// A count that allocates only once it outgrows a word.
#[derive(Clone)]
enum Ways {
    Few(u64),
    Many(Box<BigUint>),
}

impl Ways {
    fn exact(&self) -> BigUint {
        match self {
            Self::Few(ways) => (*ways).into(),
            Self::Many(ways) => (**ways).clone(),
        }
    }

    #[inline(always)]
    fn add(&mut self, more: &Self, digits: &mut Charge) -> Result<(), Limit> {
        match (&mut *self, more) {
            (Self::Few(ways), Self::Few(more)) if ways.checked_add(*more).is_some() => *ways += more,
            (Self::Many(ways), _) => **ways += more.exact(),
            (Self::Few(ways), _) => {
                let sum = more.exact() + *ways;
                digits.add(sum.bits() / 4 + 64)?;
                *self = Self::Many(Box::new(sum));
            }
        }
        Ok(())
    }
}

/// The distinct children of some positions, each as its class and with its parent's place.
fn families<S: State>(space: &dyn Space<State = S>, parents: &[S], class: &dyn Fn(S) -> S) -> Vec<(S, u32)> {
    let mut families = Vec::with_capacity(16 * parents.len());
    space.families(parents, &mut families);
    families.chunk_by_mut(|a, b| a.1 == b.1).for_each(<[_]>::sort_unstable);
    families.dedup();
    families.into_iter().map(|(child, parent)| (class(child), parent)).collect()
}

/// The positions of one depth, and for each the ways that end in its class.
struct Layer<'a, S> {
    states: Index<'a, S>,
    ways: List<'a, Ways>,
    digits: Charge<'a>,
}

impl<'a, S: State> Layer<'a, S> {
    fn new(space: &Shared<S>, budget: &'a Budget) -> Result<Self, Limit> {
        Ok(Self { states: Index::new(space, 0, budget)?, ways: List::new(budget), digits: budget.no_charge() })
    }

    /// Adds some children, and each one's parent's ways to its own.
    fn gather(&mut self, children: Vec<(S, u32)>, parents: &[&Ways]) -> Result<(), Limit> {
        let (mut children, mut batch, mut ids) = (children.into_iter(), Vec::with_capacity(BATCH), Vec::new());
        while children.len() > 0 {
            batch.extend(children.by_ref().take(BATCH));
            self.states.add_all(&mut batch, |child, _, parent| Ok(ids.push((child, parent))))?;
            let (len, before) = (self.states.len(), self.ways.len());
            self.ways.reserve(len - before)?.resize(len, Ways::Few(0));
            for (child, parent) in ids.drain(..) {
                self.ways[child].add(parents[parent as usize], &mut self.digits)?;
            }
        }
        Ok(())
    }
}

/// The ways from any of some positions, in a space where each position is met at only one depth.
/// It keeps two layers, and no more.
pub fn by_layers<S: State>(
    space: &Shared<S>,
    starts: Vec<S>,
    class: &(dyn Fn(S) -> S + Sync),
    budget: &Budget,
) -> Result<BigUint, Limit> {
    let (mut layer, mut next, mut total) = (Layer::new(space, budget)?, Layer::new(space, budget)?, BigUint::ZERO);
    layer.gather(starts.into_iter().map(|start| (class(start), 0)).collect(), &[&Ways::Few(1)])?;
    while !layer.states.is_empty() {
        let expand = |first: Id| {
            let ids = first..layer.states.len().min(first + TASK);
            let (goals, open): (Vec<_>, Vec<_>) = ids.partition(|&id| space.is_goal(&layer.states[id]));
            let parents = open.iter().map(|&id| layer.states[id].clone()).collect_vec();
            let children = families(space, &parents, class);
            let charge = budget.charge((children.capacity() * (size_of::<(S, u32)>() + space.heap_bytes())) as u64)?;
            Ok((goals, open, children, charge))
        };
        for tasks in &(0..layer.states.len()).step_by(TASK).chunks(TASKS) {
            let tasks = tasks.collect_vec();
            budget.spend((layer.states.len() - tasks[0]).min(TASK * TASKS) as u64)?;
            let is_large = tasks.len() == TASKS;
            for (goals, open, children, _charge) in budget.share(tasks, is_large, expand)? {
                total += goals.into_iter().map(|id| layer.ways[id].exact()).sum::<BigUint>();
                next.gather(children, &open.into_iter().map(|id| &layer.ways[id]).collect_vec())?;
            }
        }
        std::mem::swap(&mut layer, &mut next);
        next.states.clear(layer.states.len())?;
        next.ways.truncate(0);
        next.digits = budget.no_charge();
    }
    Ok(total)
}

#[derive(Clone)]
enum Visit {
    Due,
    Open,
    Done(Ways),
}

/// The ways in any space, or `None` if a position can recur. It walks depth first, and so soon meets a cycle.
pub fn unless_cyclic<S: State>(
    space: &dyn Space<State = S>,
    start: S,
    class: &dyn Fn(S) -> S,
    budget: &Budget,
) -> Result<Option<BigUint>, Limit> {
    let mut index = Index::starting(space, class(start), budget)?;
    let mut visits = List::filled(Visit::Due, 1, budget)?;
    // The children of every open position, in one list; and for each of those, its id, its first child and its next.
    let mut children = List::filled(0u32, 1, budget)?;
    let mut frames: List<(Id, usize, usize)> = List::new(budget);
    let (mut next, mut meter, mut digits) = (0, budget.meter(), budget.no_charge());
    loop {
        let Some(&child) = children.get(next) else {
            let frame = frames.pop();
            let mut sum = Ways::Few(0);
            for &child in &children[frame.map_or(0, |(_, first, _)| first)..] {
                let Visit::Done(ways) = &visits[child as Id] else {
                    unreachable!("children are counted before their parent")
                };
                sum.add(ways, &mut digits)?;
            }
            let Some((id, first, resume)) = frame else { return Ok(Some(sum.exact())) };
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
        if space.is_goal(&index[id]) {
            visits[id] = Visit::Done(Ways::Few(1));
            continue;
        }
        meter.tick()?;
        visits[id] = Visit::Open;
        frames.push((id, children.len(), next))?;
        next = children.len();
        index.add_all(&mut families(space, &index[id..=id], class), |child, is_new, _| {
            if is_new {
                visits.push(Visit::Due)?;
            }
            children.push(child as u32)
        })?;
        if children[next..].iter().any(|&child| matches!(visits[child as Id], Visit::Open)) {
            return Ok(None);
        }
    }
}
