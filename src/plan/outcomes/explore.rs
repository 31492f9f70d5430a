//! Explores a whole space, and looks back from its goals, whichever search makes the layers.

use num_bigint::BigUint;

use crate::plan::scheduler::known::Known;
use crate::plan::scheduler::strategy::{Outcome, Step};
use crate::plan::scheduler::work::Work;
use crate::plan::task::Task;
use crate::plan::task::view::position;
use crate::plan::{Exploration, ExploreOptions};
use crate::runtime::{Limit, Threshold};
use crate::search::{Census, Frontier};

/// Each layer of a sweep costs about as much as this many positions do one at a time, however few it has.
const NODES_A_LAYER: Threshold<u64> = Threshold { usual: 1 << 10, shrunk: 0 };

/// What a sweep expects to spend, if getting under way costs as much as so many nodes.
pub fn sweep_forecast(nodes: u64, task: &Task, known: &Known) -> Work {
    task.costs.hashed(nodes.max(task.budget.threshold(NODES_A_LAYER).saturating_mul(known.depth())))
}

/// How far one search has come.
pub struct Explorer {
    options: ExploreOptions,
    /// Whether each position leads back to the start, so that all can be solved if any can.
    can_return: bool,
    /// The number of symmetries, if its positions are classes.
    pub symmetries: Option<BigUint>,
    pub depth: u64,
    pub positions: u64,
}

impl Explorer {
    pub fn new(task: &Task, can_return: bool) -> Self {
        let options = task.query.exploring().expect("only an exploration has an explorer");
        Self { options, can_return, symmetries: None, depth: 0, positions: 1 }
    }

    /// Makes every layer that is left.
    pub fn finish(&mut self, frontier: &mut dyn Frontier, task: &Task, known: &mut Known) -> Result<Step, Limit> {
        loop {
            if let Step::Done(outcome) = self.advance(frontier, task, known)? {
                return Ok(Step::Done(outcome));
            }
        }
    }

    /// Makes one layer, or gives the exploration if there are no more.
    pub fn advance(&mut self, frontier: &mut dyn Frontier, task: &Task, known: &mut Known) -> Result<Step, Limit> {
        known.add_layer(0, 1)?;
        let size = if self.options.max_moves != Some(self.depth) {
            frontier.advance()?
        } else if frontier.has_next_layer()? {
            return Err(Limit::Moves);
        } else {
            0
        };
        if size == 0 {
            return Ok(Step::Done(Outcome::Explored(self.conclude(frontier, task, known)?)));
        }
        (self.depth, self.positions) = (self.depth + 1, self.positions + size);
        known.add_layer(self.depth, size)?;
        Ok(Step::Paused)
    }

    fn conclude(&self, frontier: &mut dyn Frontier, task: &Task, known: &Known) -> Result<Exploration, Limit> {
        let shown = |frontier: &dyn Frontier| position(&frontier.farthest(), task.table, task.model);
        let farthest = shown(frontier);
        let Census { goals, dead_ends } = frontier.census()?;
        let (mut winning, mut hardest) = (if goals > 0 { self.positions } else { 0 }, None);
        if goals > 0 && (self.options.hardest || self.options.winning && !self.can_return) {
            frontier.turn_back()?;
            let mut moves = 0;
            winning = goals;
            while let size @ 1.. = frontier.advance()? {
                (winning, moves) = (winning + size, moves + 1);
            }
            hardest = Some((shown(frontier), moves));
        }
        Ok(Exploration {
            by_depth: known.by_depth.to_vec(),
            goals,
            dead_ends,
            farthest,
            winning: self.options.winning.then_some(winning),
            hardest: hardest.filter(|_| self.options.hardest),
            symmetries: self.symmetries.clone(),
        })
    }
}
