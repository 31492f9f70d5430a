//! The layer loop that every whole-space search shares.

use crate::runtime::{Budget, Limit, List};

/// A search that makes all the positions of one depth at a time. It begins with the first layer made.
pub trait Layers {
    /// Makes the next layer and gives its size, which is 0 when the space has ended.
    fn advance(&mut self) -> Result<u64, Limit>;

    /// Whether it has made sure that none of the positions so far is a goal.
    fn has_no_goal_yet(&self) -> bool {
        false
    }
}

/// The size of each layer of a search from one position.
pub fn sizes(layers: &mut impl Layers, budget: &Budget) -> Result<Vec<u64>, Limit> {
    Ok(sizes_unless(layers, budget, |_, _| false)?.unwrap_or_default())
}

/// The same, or `None` once `gives_up` says so of the depth and the positions so far. Unlike a trial of so many
/// nodes, that happens at the same point with any number of threads.
pub fn sizes_unless(
    layers: &mut impl Layers,
    budget: &Budget,
    mut gives_up: impl FnMut(u64, u64) -> bool,
) -> Result<Option<Vec<u64>>, Limit> {
    let mut sizes = List::new(budget);
    let (mut size, mut positions) = (1, 0);
    while size > 0 {
        let depth = sizes.len() as u64;
        positions += size;
        budget.reach(positions);
        budget.set_depth(depth);
        if layers.has_no_goal_yet() {
            budget.clear(depth);
        }
        if gives_up(depth, positions) {
            return Ok(None);
        }
        sizes.push(size)?;
        size = layers.advance()?;
    }
    Ok(Some(sizes.to_vec()))
}
