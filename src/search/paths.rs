//! Counts and lists the ways from a start to a first goal.
//!
//! Both walk depth first and expand each position once. To count only the best ways, give them a space
//! that has only the moves of best ways.

use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;

use super::index::{Id, Index};
use super::{Budget, Limit, List, Space, State};

/// A count that allocates only once it outgrows a word.
#[derive(Clone)]
enum Ways {
    Unvisited,
    Open,
    Few(u64),
    Many(Box<BigUint>),
}

impl Ways {
    fn exact(&self) -> BigUint {
        match self {
            Self::Few(ways) => (*ways).into(),
            Self::Many(ways) => (**ways).clone(),
            Self::Unvisited | Self::Open => unreachable!("children are counted before their parent"),
        }
    }

    fn sum<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let few = parts
            .clone()
            .try_fold(0u64, |sum, part| if let Self::Few(ways) = part { sum.checked_add(*ways) } else { None });
        few.map_or_else(|| Self::Many(Box::new(parts.map(Self::exact).sum())), Self::Few)
    }
}

/// How many ways there are, or `None` if a position can recur.
///
/// `class` may give, for each position, one that stands for all with the same ways onward. It must not
/// put two positions of one line of play in the same class.
pub fn count<S: State>(
    space: &dyn Space<State = S>,
    start: S,
    class: &dyn Fn(S) -> S,
    budget: &Budget,
) -> Result<Option<BigUint>, Limit> {
    let mut index = Index::starting(space, class(start), budget)?;
    let mut ways = List::filled(Ways::Unvisited, 1, budget)?;
    // The children of every open position, in one list; and for each of those, its id, its first child and its next.
    let mut children = List::filled(0u32, 1, budget)?;
    let mut frames: List<(Id, usize, usize)> = List::new(budget);
    let (mut next, mut meter, mut digits) = (0, budget.meter(), budget.no_charge());
    let (mut found, mut batch) = (Vec::new(), Vec::new());
    loop {
        let Some(&child) = children.get(next) else {
            let Some((id, first, resume)) = frames.pop() else { return Ok(Some(ways[0].exact())) };
            ways[id] = Ways::sum(children[first..].iter().map(|&child| &ways[child as Id]));
            if let Ways::Many(many) = &ways[id] {
                digits.add(many.bits() / 8 + 64)?;
            }
            children.truncate(first);
            next = resume;
            continue;
        };
        next += 1;
        let id = child as Id;
        match ways[id] {
            Ways::Open => return Ok(None),
            Ways::Unvisited if space.is_goal(&index[id]) => ways[id] = Ways::Few(1),
            Ways::Unvisited => {
                meter.tick()?;
                ways[id] = Ways::Open;
                frames.push((id, children.len(), next))?;
                next = children.len();
                space.children(&index[id], &mut found);
                found.sort_unstable();
                batch.extend(found.drain(..).dedup().map(|child| (class(child), ())));
                let mut recurs = false;
                index.add_all(&mut batch, |child, is_new, ()| {
                    if is_new {
                        ways.push(Ways::Unvisited)?;
                    }
                    recurs |= matches!(ways[child], Ways::Open);
                    children.push(child as u32)
                })?;
                if recurs {
                    return Ok(None);
                }
            }
            Ways::Few(_) | Ways::Many(_) => {}
        }
    }
}

/// Hands over each way as its positions, in the space's order, and gives how many. No position may recur.
/// A position found to lead nowhere is never entered again.
pub fn list<S: State>(
    space: &dyn Space<State = S>,
    start: S,
    budget: &Budget,
    each: &mut dyn FnMut(&[S]) -> ControlFlow<()>,
) -> Result<u64, Limit> {
    let mut index = Index::starting(space, start, budget)?;
    let mut is_dead = List::filled(false, 1, budget)?;
    let mut path = List::owning(space.heap_bytes(), budget);
    // The children still to try, next last; and for each position of the path its id, where its children start,
    // and how many ways had been found when it was entered.
    let mut waiting = List::filled(0, 1, budget)?;
    let mut frames: List<(Id, usize, u64)> = List::new(budget);
    let (mut listed, mut meter) = (0, budget.meter());
    let (mut batch, mut ids) = (Vec::new(), Vec::new());
    loop {
        if let Some(&(id, _, before)) = frames.last().filter(|frame| frame.1 == waiting.len()) {
            is_dead[id] = listed == before;
            frames.pop();
            path.pop();
            continue;
        }
        let Some(id) = waiting.pop() else { return Ok(listed) };
        if is_dead[id] {
            continue;
        }
        frames.push((id, waiting.len(), listed))?;
        path.push(index[id].clone())?;
        if space.is_goal(&index[id]) {
            listed += 1;
            if each(&path).is_break() {
                return Ok(listed);
            }
            continue;
        }
        meter.tick()?;
        space.successors(&index[id], &mut |child, _| batch.push((child, ())));
        index.add_all(&mut batch, |child, is_new, ()| {
            ids.push(child);
            if is_new { is_dead.push(false) } else { Ok(()) }
        })?;
        let first = waiting.len();
        waiting.reserve(ids.len())?.extend(ids.drain(..).unique());
        waiting[first..].reverse();
    }
}
