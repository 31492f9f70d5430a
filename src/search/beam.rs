//! Beam search: breadth first, keeping only the most promising positions of each layer.
//!
//! It proves nothing about length, so it is for spaces where every solution is as long as any other. There a
//! depth-first search can spend hours under one early mistake, and a beam does not depend on the order of moves.

use std::cmp::Reverse;

use super::index::{Index, lineage};
use super::{Budget, Limit, List, Outcome, Space, State};

/// Which positions a beam keeps. Either is a good rule in some puzzles and a bad one in others.
#[derive(Clone, Copy)]
pub enum Favour {
    /// Those with the most moves, which keeps a board compact.
    Freedom,
    /// Those with the fewest, which deals with a corner before it is cut off.
    Urgency,
}

/// Breaks ties in a fixed but scattered order. Taking the first met would fill the beam with near twins, and it then
/// needs to be up to sixteen times as wide on the English peg board.
fn scrambled(id: usize) -> u64 {
    (id as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Looks for a goal within `length` moves, keeping `width` positions a layer.
/// It pauses, rather than finds nothing, if it had to leave a position out.
pub fn beam<S: State>(
    space: &dyn Space<State = S>,
    start: S,
    length: u64,
    (width, favour): (usize, Favour),
    budget: &Budget,
) -> Result<Outcome<S>, Limit> {
    // Every position kept, with its parent's place in this list.
    let mut kept = List::owning(space.heap_bytes(), budget);
    kept.push((start.clone(), 0))?;
    let (mut layer, mut is_whole) = (0..1, true);
    let (mut meter, mut batch, mut onward) = (budget.meter(), Vec::new(), Vec::new());
    for _ in 0..length {
        let (mut children, mut parents) = (Index::new(space, layer.len(), budget)?, List::new(budget));
        for parent in layer {
            meter.tick()?;
            space.successors(&kept[parent].0, &mut |child, _| batch.push((child, ())));
            children.add_all(&mut batch, |_, is_new, ()| if is_new { parents.push(parent) } else { Ok(()) })?;
        }
        let mut ranked = List::new(budget);
        for (id, child) in children.iter().enumerate() {
            if space.is_goal(child) {
                let earlier = lineage(parents[id], |place| kept[place].1).map(|place| kept[place].0.clone());
                return Ok(Outcome::Path(earlier.chain([child.clone()]).collect()));
            }
            meter.tick()?;
            onward.clear();
            space.children(child, &mut onward);
            let moves = onward.len() as i64;
            if moves > 0 {
                ranked.push((Reverse(if let Favour::Freedom = favour { moves } else { -moves }), scrambled(id), id))?;
            }
        }
        if ranked.len() > width {
            ranked.select_nth_unstable(width);
            ranked.truncate(width);
            is_whole = false;
        }
        ranked.sort_unstable();
        layer = kept.len()..kept.len() + ranked.len();
        kept.reserve(ranked.len())?.extend(ranked.iter().map(|&(.., id)| (children[id].clone(), parents[id])));
        if layer.is_empty() {
            break;
        }
    }
    Ok(if is_whole { Outcome::Nothing } else { Outcome::Paused })
}
