//! Shortens a solution: finds the best path among the positions near it, and repeats that while it helps
//! (plan neighbourhood graph search: Nakhost and Müller 2010).

use super::index::Index;
use super::{AStar, Pruned, Shared, State, Turn};
use crate::runtime::{Budget, Limit};

/// A neighbourhood that gives nothing better is made this many times as large.
const WIDENING: usize = 4;

/// Replaces a path to a goal by one that is no worse, looking at about `positions` in all. The path is whole whatever
/// the result, and its cost can rise only if that is needed to come within `max_moves`.
pub fn shorten<S: State>(
    space: &Shared<S>,
    path: &mut Vec<S>,
    max_moves: Option<u64>,
    mut positions: usize,
    budget: &Budget,
) -> Result<(), Limit> {
    // The first neighbourhood is the path alone, which already cuts most of a depth-first search's detours.
    let (mut width, mut best) = (1, None);
    while width * path.len() <= positions {
        let size = width * path.len();
        positions -= size;
        let near = neighbourhood(space, path, size, budget)?;
        let within = Pruned { space, keeps: |state: &S| near.find(state).is_some() };
        let mut search = AStar::new(&within, path[0].clone(), Box::new(|_| Some((0, 0))), max_moves, budget)?;
        match search.run(&within, None, u64::MAX) {
            Ok(Turn::Found(distance)) if best.is_none_or(|best| distance < best) => {
                (*path, best) = (search.path(), Some(distance));
                width = width.max(WIDENING);
            }
            Ok(_) | Err(Limit::Moves) => width *= WIDENING,
            Err(limit) => return Err(limit),
        }
        let was_everything = near.len() < size;
        if was_everything {
            break;
        }
    }
    Ok(())
}

/// The positions of a path, and those nearest to it until there are about `size`.
fn neighbourhood<'a, S: State>(
    space: &Shared<S>,
    path: &[S],
    size: usize,
    budget: &'a Budget,
) -> Result<Index<'a, S>, Limit> {
    let (mut near, mut meter) = (Index::new(space, size, budget)?, budget.meter());
    let mut batch: Vec<_> = path.iter().map(|state| (state.clone(), ())).collect();
    for id in 0.. {
        near.add_all(&mut batch, |_, _, ()| Ok(()))?;
        if near.len() >= size || id == near.len() {
            break;
        }
        meter.tick()?;
        space.successors(&near[id], &mut |child, _| batch.push((child, ())));
    }
    Ok(near)
}
