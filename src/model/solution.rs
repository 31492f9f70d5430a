//! A line of play, kept as the instances that make it: positions are replayed on demand, since there may be millions.

use super::{InstanceId, Model, Position, Step};

/// The total cost of a line of play. Wide enough that a sum of 64-bit costs cannot overflow.
pub type Cost = u128;

/// Moves from a start, each of which the interpreter has applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    start: Position,
    steps: Vec<InstanceId>,
    /// Where in `steps` each move ends.
    ends: Vec<usize>,
    cost: Cost,
    pub(crate) score: Option<i64>,
}

impl Solution {
    pub(crate) fn new(start: Position) -> Self {
        Self { start, steps: Vec::new(), ends: Vec::new(), cost: 0, score: None }
    }

    /// Adds one move, which the caller has applied to the last position.
    pub(crate) fn push(&mut self, steps: &[InstanceId], cost: u64) {
        self.steps.extend(steps);
        self.ends.push(self.steps.len());
        self.cost += Cost::from(cost);
    }

    /// The position that it starts from.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// How many moves it has.
    pub fn moves(&self) -> usize {
        self.ends.len()
    }

    /// The sum of its moves' costs.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The objective's number where it ends, if the puzzle has one.
    pub fn score(&self) -> Option<i64> {
        self.score
    }

    /// Each move as its steps: one, or under the `piece` metric a chain.
    pub(crate) fn walk<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = Vec<Step>> + 'a {
        let mut position = self.start.clone();
        let mut done = 0;
        self.ends.iter().map(move |&end| {
            let chain = &self.steps[std::mem::replace(&mut done, end)..end];
            let apply = |&instance: &InstanceId| {
                let step = model.apply(&position, instance).expect("a solution holds only steps that apply");
                position.0.copy_from_slice(&step.position.0);
                step
            };
            chain.iter().map(apply).collect()
        })
    }
}
