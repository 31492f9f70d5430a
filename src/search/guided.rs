//! Looks for any solution in a space far too large to search: breadth first, keeping of each layer only the
//! positions that seem nearest a goal. Ties go to the first met.
//!
//! Best-first search on the same guess drowns in the plateau around one nearly solved position, and its solutions
//! wander. A beam carries many different positions along, and a wider one gets past more.

use super::index::{Index, lineage};
use super::{Budget, Limit, List, Space};

pub enum Approach<S> {
    /// The positions from the start to a goal.
    Path(Vec<S>),
    /// It gave up. The least guess that it met.
    Nearest(u32),
}

/// Layers that may pass without a nearer position, besides as many as it took to reach the nearest.
const PATIENCE: u64 = 64;

/// `guess` gives `None` for a position that cannot be solved. The start must be no goal.
pub fn guided<P: Space>(
    space: &P,
    start: P::State,
    guess: impl Fn(&P::State) -> Option<u32>,
    (width, max_moves): (usize, Option<u64>),
    budget: &Budget,
) -> Result<Approach<P::State>, Limit> {
    let (mut kept, mut parents) = (Index::starting(space, start, budget)?, List::filled(0, 1, budget)?);
    let (mut layer, mut nearest, mut nearest_at) = (0..1, u32::MAX, 0);
    let (mut meter, mut children, mut batch) = (budget.meter(), Vec::new(), Vec::new());
    let mut ranked = List::owning(space.heap_bytes(), budget);
    for depth in 0..max_moves.unwrap_or(u64::MAX) {
        if layer.is_empty() || depth > 2 * nearest_at + PATIENCE {
            break;
        }
        for parent in layer {
            meter.tick()?;
            space.children(&kept[parent], &mut children);
            for child in children.drain(..) {
                if space.is_goal(&child) {
                    let earlier = lineage(parent, |id| parents[id]).map(|id| kept[id].clone());
                    return Ok(Approach::Path(earlier.chain([child]).collect()));
                }
                if let Some(guess) = guess(&child) {
                    ranked.push((guess, parent, child))?;
                }
            }
        }
        ranked.sort_by_key(|&(guess, ..)| guess);
        layer = kept.len()..kept.len();
        let mut waiting = ranked.iter().peekable();
        while layer.len() < width && waiting.peek().is_some() {
            batch.extend(
                waiting
                    .by_ref()
                    .take(width - layer.len())
                    .map(|(guess, parent, child)| (child.clone(), (*guess, *parent))),
            );
            kept.add_all(&mut batch, |_, is_new, (guess, parent)| {
                if guess < nearest {
                    (nearest, nearest_at) = (guess, depth);
                }
                if is_new { parents.push(parent) } else { Ok(()) }
            })?;
            layer.end = kept.len();
        }
        ranked.truncate(0);
    }
    Ok(Approach::Nearest(nearest))
}
