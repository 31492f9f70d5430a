//! The bitmap sweep: every position has a bit, and one transition moves 512 of them in a few instructions.
//!
//! It fits where positions can be numbered in about 35 bits and transitions act on each cell by itself. It works in
//! single steps, and ignores costs.

mod among;
mod block;
mod classes;
mod dense;
mod ends;
mod flood;
mod layer;
mod moves;
mod numbering;
mod parity;
mod part;
mod region;
mod separate;

use std::sync::Mutex;

pub use self::among::Among;
pub use self::classes::Tally;
pub use self::dense::Bitmap;
use self::ends::{End, Set};
use self::flood::{Counted, Flood, Within};
pub use self::layer::Layer;
use self::layer::Spare;
use self::moves::Route;
use self::numbering::Numbering;
use self::region::Region;
use super::{Census, Declined};
use crate::model::Term;
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit};
use crate::search::layers;
use crate::table::{Code, Guard, Table};

/// Chunks in one thread's task: well under a millisecond's work.
const TASK: usize = if cfg!(test) { 1 } else { 8 };

/// A table compiled to moves of blocks.
pub struct Sweep {
    numbering: Numbering,
    start: Vec<u64>,
    forward: Vec<Route>,
    backward: Vec<Route>,
    goal: Region,
    /// The goal among positions with no move, if it asks about that.
    goal_if_stuck: Option<Region>,
    forbidden: Region,
    /// Every move can be undone, so whatever a move reaches has a move.
    always_has_move: bool,
    level: Level,
}

/// All that can be reached from the start.
pub struct Reached<'a> {
    pub positions: Bitmap<'a>,
    pub by_depth: Vec<u64>,
    pub goals: Layer<'a>,
    pub last: Layer<'a>,
}

/// The positions from which a goal can be reached, of those that the start reaches.
pub struct Winning<'a> {
    pub positions: Bitmap<'a>,
    pub len: u64,
    /// One that is farthest from a goal, and its moves to the nearest.
    pub hardest: Option<(Vec<Code>, u64)>,
}

/// The size of the bitmap for a table, found quickly enough to decide whether a sweep could pay.
pub fn rough_bits(table: &Table) -> f64 {
    table.layout.fields().iter().map(|field| field.values.len() as f64).product()
}

impl Sweep {
    /// For a start that has a move.
    pub fn new(table: &Table, start: &[Code], level: Level, budget: &Budget) -> Result<Self, Declined> {
        let numbering = Numbering::new(table, start)?;
        let layout = &table.layout;
        let always_has_move = table.is_reversible(budget) == Ok(true);
        if !table.forbids.is_empty() && !always_has_move {
            return Err("with forbids, it needs moves that can be undone".into());
        }
        let goal = |stuck| Region::new(table.goal.as_ref(), stuck, &numbering, layout);
        let asks_stuck = table.goal.iter().flat_map(|goal| &goal.residue).any(Term::mentions_stuck);
        if table.forbids.iter().any(|forbid| Guard::default().range(forbid, layout).may_lack_value) {
            return Err("a forbid may have no value".into());
        }
        let forbidden = Guard { tests: Vec::new(), residue: vec![Term::or(table.forbids.iter().cloned())] };
        Ok(Self {
            start: layout.packed(start),
            forward: moves::routes(table, &numbering)?,
            backward: moves::routes(
                &table.reversed(budget).ok().flatten().ok_or("a row has too many predecessors")?,
                &numbering,
            )?,
            goal: goal(false)?,
            goal_if_stuck: asks_stuck.then(|| goal(true)).transpose()?,
            forbidden: Region::new(Some(&forbidden), false, &numbering, layout)?,
            always_has_move,
            level,
            numbering,
        })
    }

    /// The size of its bitmap.
    pub fn bits(&self) -> u64 {
        self.numbering.bits()
    }

    /// How it is set up, for `show --table`.
    pub fn summary(&self) -> String {
        let (size, implied) = (bytesize::ByteSize(self.bits() / 8), self.numbering.implied.len());
        format!("a bitmap of {size}, moved with {} vectors; parity implies {implied} of the cells", self.level.name())
    }

    pub fn reach<'a>(&'a self, tally: &Tally, budget: &'a Budget) -> Result<Reached<'a>, Limit> {
        let mut flood = self.flood_from_start(budget)?;
        let by_depth = layers::sizes(&mut Counted(&mut flood, tally), budget)?;
        let goals = self.ends(End::Goal, Set::Bitmap(&flood.seen), budget)?;
        Ok(Reached { positions: flood.seen, by_depth, goals, last: flood.layer })
    }

    pub fn census(&self, reached: &Reached, tally: &Tally, budget: &Budget) -> Result<Census, Limit> {
        let dead_ends = self.ends(End::Dead, Set::Bitmap(&reached.positions), budget)?;
        let farthest = self.codes(&reached.last).next().expect("the last layer is not empty");
        Ok(Census { goals: tally.count(&reached.goals), dead_ends: tally.count(&dead_ends), farthest })
    }

    /// Searches back from the goals, among the positions reached.
    pub fn winning<'a>(&'a self, reached: &Reached, tally: &Tally, budget: &'a Budget) -> Result<Winning<'a>, Limit> {
        let goals = self.ends(End::Goal, Set::Layer(&reached.goals), budget)?;
        let mut flood = Flood::new(self, &self.backward, goals, Within::Bitmap(&reached.positions), budget)?;
        let (mut len, mut moves) = (tally.count(&flood.layer), 0);
        while flood.advance()? {
            (len, moves) = (len + tally.count(&flood.layer), moves + 1);
        }
        let hardest = self.codes(&flood.layer).next().map(|codes| (codes, moves));
        Ok(Winning { hardest, positions: flood.seen, len })
    }

    /// At each depth, the positions that lie on a shortest way to a goal. `None` if there is no way.
    pub fn shortest_ways<'a>(
        &'a self,
        max_moves: Option<u64>,
        budget: &'a Budget,
    ) -> Result<Option<Vec<Layer<'a>>>, Limit> {
        let (mut flood, mut earlier) = (self.flood_from_start(budget)?, Vec::new());
        let goals = loop {
            let goals = self.ends(End::Goal, Set::Layer(&flood.layer), budget)?;
            if goals.len() > 0 {
                break goals;
            }
            budget.clear(earlier.len() as u64);
            if max_moves == Some(earlier.len() as u64) {
                return Err(Limit::Moves);
            }
            let Some(layer) = flood.step()? else { return Ok(None) };
            earlier.push(layer);
        };
        let mut ways = vec![goals];
        while let Some(layer) = earlier.pop() {
            ways.push(self.spread(
                &ways[ways.len() - 1],
                &self.backward,
                Within::Layer(&layer),
                None,
                &Spare::default(),
                budget,
            )?);
        }
        ways.reverse();
        Ok(Some(ways))
    }

    /// The first of some layers that holds a packed position with the start's parities.
    pub fn layer_of(&self, layers: &[Layer], words: &[u64]) -> Option<usize> {
        let place = self.numbering.place(words);
        layers.iter().position(|layer| layer.has(place))
    }

    /// The positions of a layer.
    pub fn codes(&self, layer: &Layer) -> impl Iterator<Item = Vec<Code>> {
        layer.places().map(|place| self.numbering.codes(place))
    }

    fn flood_from_start<'a>(&'a self, budget: &'a Budget) -> Result<Flood<'a, 'a>, Limit> {
        let first = Layer::of_one(self.numbering.place(&self.start), &self.numbering, budget)?;
        Flood::new(self, &self.forward, first, Within::Allowed, budget)
    }

    fn stuck_goal(&self) -> &Region {
        self.goal_if_stuck.as_ref().unwrap_or(&self.goal)
    }

    /// Makes a layer from work on its chunks, which are in rising order. Each thread fills a layer of its own, with
    /// what `worker` gives it.
    fn in_tasks<'a, T: Send, W: FnMut(&mut T, &mut Layer<'a>) -> Result<(), Limit>>(
        &self,
        chunks: &mut [T],
        budget: &'a Budget,
        worker: impl Fn() -> W + Sync,
    ) -> Result<Layer<'a>, Limit> {
        let pool = (chunks.len() > 2 * TASK).then(|| budget.pool()).flatten();
        let tasks = Mutex::new(chunks.chunks_mut(TASK));
        let next_task = || tasks.lock().expect("nothing panics with the lock").next();
        let layers = budget.share(vec![(); pool.map_or(1, |pool| pool.current_num_threads())], true, |()| {
            let (mut layer, mut work) = (Layer::empty(budget), worker());
            while let Some(task) = next_task() {
                budget.poll()?;
                task.iter_mut().try_for_each(|chunk| work(chunk, &mut layer))?;
            }
            Ok(layer)
        })?;
        Ok(layers.into_iter().reduce(Layer::joined).expect("there is at least one thread"))
    }
}
