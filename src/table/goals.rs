//! Lists the goal positions, where they are few.

use super::{Code, Table};

/// The work of trying one value grows with the number of cells, so the limit is on their product.
const MOST_WORK: usize = 1 << 20;

impl Table {
    /// At most `most` positions that include every goal, or `None` if there seem to be more.
    /// Those that are forbidden, or fail a part of the goal such as `stuck`, are for the caller to drop.
    pub fn goal_candidates(&self, most: usize) -> Option<Vec<Vec<Code>>> {
        let layout = &self.layout;
        let mut tries = MOST_WORK / layout.fields().len().max(1);
        let (mut open, mut candidates) = (Vec::from_iter(self.goal.clone()), Vec::new());
        while let Some(guard) = open.pop() {
            match layout.cells().find(|&cell| guard.known(cell, layout).is_none()) {
                None if candidates.len() == most => return None,
                None => candidates.push(layout.cells().filter_map(|cell| guard.known(cell, layout)).collect()),
                Some(cell) if !layout[cell].is_narrow() => return None,
                Some(cell) => {
                    for code in guard.allowed(cell, layout).into_iter().rev() {
                        tries = tries.checked_sub(1)?;
                        let mut case = guard.clone();
                        open.extend(case.require(cell, code, layout).and_then(|()| case.settled(layout)));
                    }
                }
            }
        }
        Some(candidates)
    }
}
