//! Macro moves: everywhere that one token can be taken while the others stand still.

use super::cells::{Cell, Cells};
use super::game::Push;
use super::walks::Walks;

/// The token in one cell, with the agent on one side of it.
#[derive(Clone, Copy)]
pub struct Stop<const N: usize> {
    pub cell: Cell,
    pub reach: Cells<N>,
    pub pushes: u32,
    /// The stop before it, and the agent's cell before and after the push from there. A first stop has none.
    pub previous: usize,
    pub stands: Cell,
    pub lands: Cell,
}

/// A breadth-first search over stops. It keeps its buffers from one tour to the next.
pub struct Tour<const N: usize> {
    pub stops: Vec<Stop<N>>,
    /// The cells of the stops, and for each of those all that the agent reaches at them.
    pub cells: Cells<N>,
    reached: Vec<Cells<N>>,
    most_stops: usize,
}

impl<const N: usize> Tour<N> {
    /// About what it holds on a full board.
    pub const BYTES: u64 = (64 * N * 3 * size_of::<Stop<N>>()) as u64;

    pub fn new() -> Self {
        Self::of_at_most(usize::MAX)
    }

    /// One that ends once it has so many stops, and every single push.
    pub fn of_at_most(most_stops: usize) -> Self {
        Self { stops: Vec::new(), cells: Cells::NONE, reached: vec![Cells::NONE; 64 * N], most_stops }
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
    ) {
        self.stops.clear();
        self.cells = from;
        for cell in from.iter() {
            self.reached[cell] = reach - Cells::one(cell);
            self.stops.push(Stop { cell, reach: self.reached[cell], pushes: 0, previous: 0, stands: 0, lands: 0 });
        }
        let (mut previous, mut room) = (0, Cells::NONE);
        while let Some(&stop) = self.stops.get(previous).filter(|_| self.stops.len() < self.most_stops) {
            for push in pushes.iter().filter(|push| push.from.has(stop.cell)) {
                let (stands, (cell, lands)) = (stop.cell.wrapping_add_signed(push.stands), push.ends(stop.cell));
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
        }
    }
}
