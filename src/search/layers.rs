//! The layer loop that every whole-space search shares.

use super::{Budget, Limit, List};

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
    let mut sizes = List::new(budget);
    let (mut size, mut positions) = (1, 0);
    while size > 0 {
        positions += size;
        budget.reach(positions);
        budget.set_depth(sizes.len() as u64);
        if layers.has_no_goal_yet() {
            budget.clear(sizes.len() as u64);
        }
        sizes.push(size)?;
        size = layers.advance()?;
    }
    Ok(sizes.to_vec())
}
