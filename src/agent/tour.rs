//! Macro moves: everywhere that one token can be taken while the others stand still.

use super::cells::{Cell, Cells};
use super::game::Push;
use super::walks::Walks;
use crate::runtime::{Budget, Charge, Limit};

/// Each stop takes a flood, which on a large and winding board is some tens of microseconds.
const STOPS_A_POLL: usize = 256;

/// The token in one cell, with the agent on one side of it.
#[derive(Clone, Copy)]
pub struct Stop<const N: usize> {
    pub cell: Cell,
    pub reach: Cells<N>,
    pub pushes: u32,
    /// The stop before it, and the agent's cell before and after the push from there. A first stop has 0 in each.
    pub previous: usize,
    pub stands: Cell,
    pub lands: Cell,
}

/// A breadth-first search over stops. It keeps its buffers from one tour to the next.
pub struct Tour<'a, const N: usize> {
    pub stops: Vec<Stop<N>>,
    /// The cells of the stops, and for each of those all that the agent reaches at them.
    pub cells: Cells<N>,
    reached: Vec<Cells<N>>,
    most_stops: usize,
    /// The stops that it has gone on from, in all tours so far.
    expanded: usize,
    charge: Charge<'a>,
}

impl<'a, const N: usize> Tour<'a, N> {
    pub fn new(budget: &'a Budget) -> Result<Self, Limit> {
        Self::of_at_most(usize::MAX, budget)
    }

    /// One that ends once it has so many stops, and every single push.
    pub fn of_at_most(most_stops: usize, budget: &'a Budget) -> Result<Self, Limit> {
        // About what it holds on a full board.
        let charge = budget.charge((64 * N * 3 * size_of::<Stop<N>>()) as u64)?;
        let reached = vec![Cells::NONE; 64 * N];
        Ok(Self { stops: Vec::new(), cells: Cells::NONE, reached, most_stops, expanded: 0, charge })
    }

    /// Tours from any of the cells `from`, with the agent anywhere in `reach`. It is quicker if walks join that.
    ///
    /// It skips a push that lands the agent within the reach of an earlier stop in the same cell. Sound: from that stop
    /// the agent can walk to the very same position.
    pub fn make(
        &mut self,
        walks: &Walks<N>,
        pushes: &[Push<N>],
        from: Cells<N>,
        (reach, is_joined): (Cells<N>, bool),
        others: Cells<N>,
    ) -> Result<(), Limit> {
        self.stops.clear();
        self.cells = from;
        for cell in from.iter() {
            self.reached[cell] = reach - Cells::one(cell);
            self.stops.push(Stop { cell, reach: self.reached[cell], pushes: 0, previous: 0, stands: 0, lands: 0 });
        }
        let (mut previous, mut room) = (0, Cells::NONE);
        while let Some(&stop) = self.stops.get(previous).filter(|_| self.stops.len() < self.most_stops) {
            for push in pushes.iter().filter(|push| push.from.has(stop.cell)) {
                let (stands, cell, lands) = push.cells(stop.cell);
                if !stop.reach.has(stands) || others.has(cell) || others.has(lands) {
                    continue;
                }
                if !self.cells.has(cell) {
                    self.cells.insert(cell);
                    self.reached[cell] = Cells::NONE;
                }
                if !self.reached[cell].has(lands) {
                    let before = if stop.pushes > 0 || is_joined { stop.reach } else { Cells::NONE };
                    let reach = walks.reach_beside((cell, lands), others, before, &mut room);
                    self.reached[cell] |= reach;
                    self.stops.push(Stop { cell, reach, pushes: stop.pushes + 1, previous, stands, lands });
                }
            }
            previous += 1;
            self.expanded += 1;
            self.charge.poll_if(self.expanded.is_multiple_of(STOPS_A_POLL))?;
        }
        Ok(())
    }
}
