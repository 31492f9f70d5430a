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
pub use self::classes::Counter;
pub use self::dense::Bitmap;
pub use self::flood::Flood;
use self::flood::Within;
pub use self::layer::Layer;
use self::layer::Spare;
use self::moves::Route;
use self::numbering::Numbering;
use self::region::Region;
use super::Declined;
use crate::model::Term;
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit, Threshold};
use crate::table::{Code, Field, Guard, Table};

/// Chunks in one thread's task: well under a millisecond's work.
const TASK: Threshold<usize> = Threshold { usual: 8, shrunk: 1 };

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

/// The size of the bitmap for a table, found quickly enough to decide whether a sweep could pay.
pub fn rough_bits(table: &Table) -> f64 {
    table.layout.fields().iter().map(|field| field.values.len() as f64).product()
}

impl Sweep {
    /// For a start that has a move.
    pub fn new(table: &Table, start: &[Code], level: Level, budget: &Budget) -> Result<Self, Declined> {
        if table.has_rules() {
            return Err(Declined::Rules);
        }
        let numbering = Numbering::new(table, start, budget)?;
        let layout = &table.layout;
        let always_has_move = table.is_reversible(budget)?;
        if !table.forbids.is_empty() && !always_has_move {
            return Err(Declined::ForbidsOneWay);
        }
        let goal = |stuck| Region::new(table.goal.as_ref(), stuck, &numbering, layout);
        let asks_stuck = table.goal.iter().flat_map(|goal| &goal.residue).any(Term::mentions_stuck);
        if table.forbids.iter().any(|forbid| Guard::default().range(forbid, layout).may_lack_value) {
            return Err(Declined::ForbidWithoutValue);
        }
        if layout.fields().iter().any(Field::may_be_covered) {
            return Err(Declined::Blocks);
        }
        let forward = moves::routes(table, &numbering, budget)?;
        let reversed = table.reversed(budget)?.ok_or(Declined::TooManyPredecessors)?;
        let forbidden = Guard { tests: Vec::new(), residue: vec![Term::or(table.forbids.iter().cloned())] };
        Ok(Self {
            start: layout.packed(start),
            forward,
            backward: moves::routes(&reversed, &numbering, budget)?,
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

    /// How many cells take no part in a position's number, since a parity implies them.
    pub fn implied_cells(&self) -> usize {
        self.numbering.implied.len()
    }

    /// Of the layers before the first with a goal, the positions that lead to those goals; and then the goals.
    pub fn best_paths<'a>(
        &self,
        mut earlier: Vec<Layer<'a>>,
        goals: Layer<'a>,
        budget: &'a Budget,
    ) -> Result<Vec<Layer<'a>>, Limit> {
        let mut paths = vec![goals];
        while let Some(layer) = earlier.pop() {
            let later = &paths[paths.len() - 1];
            paths.push(self.spread(later, &self.backward, Within::Layer(&layer), None, &Spare::default(), budget)?);
        }
        paths.reverse();
        Ok(paths)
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
        let size = budget.threshold(TASK);
        let pool = (chunks.len() > 2 * size).then(|| budget.pool()).flatten();
        let tasks = Mutex::new(chunks.chunks_mut(size));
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
