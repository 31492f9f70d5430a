//! Lists the paths from a start to a first goal. To list only the best, give it a space with only their moves.

use std::ops::ControlFlow;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use itertools::Itertools;

use super::index::{Id, Index};
use super::{Space, State};
use crate::runtime::{Budget, Limit, List};

/// Hands over each path as its positions, in the space's order, and gives how many. No position may recur.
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
    // and how many paths had been found when it was entered.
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

/// Whether two paths of different lengths lead to one position, among the first few that are met breadth first.
pub fn has_uneven_depths<S: State>(space: &dyn Space<State = S>, start: S, positions: usize) -> bool {
    let mut depths = IndexMap::<S, usize, FixedState>::from_iter([(start, 0)]);
    let (mut done, mut is_uneven) = (0, false);
    while !is_uneven && done < depths.len() && depths.len() < positions {
        let (parent, depth) =
            depths.get_index(done).map(|(parent, depth)| (parent.clone(), depth + 1)).expect("it is listed");
        space.successors(&parent, &mut |child, _| is_uneven |= *depths.entry(child).or_insert(depth) != depth);
        done += 1;
    }
    is_uneven
}
