//! Counts the ways from a start to a first goal, exactly.
//!
//! Each takes a function that may give, for each position, one that stands for all with as many ways onward.
//! Equal successors are one move, so they are merged before that is applied.

use itertools::Itertools;
use num_bigint::BigUint;

use super::index::{Id, Index};
use super::{Budget, Charge, Limit, List, Space, State};

/// Children are gathered until there are this many, so that their slots can be prefetched.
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

/// Adds a position's distinct children to a batch, each as its class.
fn add_children<S: State, T: Copy>(
    space: &dyn Space<State = S>,
    state: &S,
    class: &dyn Fn(S) -> S,
    (found, batch, tag): (&mut Vec<S>, &mut Vec<(S, T)>, T),
) {
    space.children(state, found);
    found.sort_unstable();
    batch.extend(found.drain(..).dedup().map(|child| (class(child), tag)));
}

/// Adds a batch of children to a layer, and each one's parent's ways to its own.
fn gather<S: State>(
    batch: &mut Vec<(S, Id)>,
    parents: &[Ways],
    layer: &mut Index<S>,
    ways: &mut List<Ways>,
    digits: &mut Charge,
) -> Result<(), Limit> {
    layer.add_all(batch, |child, is_new, parent| {
        if is_new {
            ways.push(Ways::Few(0))?;
        }
        ways[child].add(&parents[parent], digits)
    })
}

/// The ways from any of some positions, in a space where each position is met at only one depth.
/// It keeps two layers, and no more.
pub fn by_layers<S: State>(
    space: &dyn Space<State = S>,
    starts: Vec<S>,
    class: &dyn Fn(S) -> S,
    budget: &Budget,
) -> Result<BigUint, Limit> {
    // For each position of the layer, the ways that end in its class.
    let (mut layer, mut ways, mut _digits) = (Index::new(space, 0, budget)?, List::new(budget), budget.no_charge());
    let mut starts = starts.into_iter().map(|start| (class(start), 0)).collect();
    gather(&mut starts, &[Ways::Few(1)], &mut layer, &mut ways, &mut _digits)?;
    let (mut total, mut meter) = (BigUint::ZERO, budget.meter());
    let (mut found, mut batch) = (Vec::new(), Vec::new());
    while !layer.is_empty() {
        let (mut next, mut next_ways, mut digits) =
            (Index::new(space, layer.len(), budget)?, List::new(budget), budget.no_charge());
        for (id, state) in layer.iter().enumerate() {
            if space.is_goal(state) {
                total += ways[id].exact();
            } else {
                meter.tick()?;
                add_children(space, state, class, (&mut found, &mut batch, id));
            }
            if batch.len() >= BATCH || id + 1 == layer.len() {
                gather(&mut batch, &ways, &mut next, &mut next_ways, &mut digits)?;
            }
        }
        (layer, ways, _digits) = (next, next_ways, digits);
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
    let (mut found, mut batch) = (Vec::new(), Vec::new());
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
        add_children(space, &index[id], class, (&mut found, &mut batch, ()));
        index.add_all(&mut batch, |child, is_new, ()| {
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
