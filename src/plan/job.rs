//! One question in progress, at one width of position.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use super::Reason;
use crate::analysis::Potential;
use crate::model::{Model, Position};
use crate::runtime::Budget;
use crate::successors::{Generator, NodeCost, Packed};
use crate::table::{Code, Table};

pub struct Job<'a, S: Packed> {
    pub model: &'a Model,
    pub generator: &'a Generator<S>,
    /// Why no position is a goal, if the compiler found that.
    pub no_goal: Option<&'a Reason>,
    /// Where play starts, with the user's block letters.
    pub origin: &'a Position,
    pub start: S,
    pub budget: &'a Budget,
    /// The name of the search that is running.
    pub method: &'a Cell<&'static str>,
    /// The most effort that has failed to find a proof.
    pub proof_effort: Cell<u64>,
    pub known: Known,
}

/// What has been found out about the table, each thing when it was first needed.
#[derive(Default)]
pub struct Known {
    measure: OnceCell<Option<Potential>>,
    is_reversible: OnceCell<bool>,
    node_cost: OnceCell<NodeCost>,
}

impl<S: Packed> Job<'_, S> {
    pub fn table(&self) -> &Table {
        self.generator.table()
    }

    pub fn start_codes(&self) -> Vec<Code> {
        self.generator.unpack(&self.start)
    }

    pub fn measure(&self) -> Option<&Potential> {
        self.known.measure.get_or_init(|| Potential::of(self.table())).as_ref()
    }

    pub fn is_reversible(&self) -> bool {
        *self.known.is_reversible.get_or_init(|| self.table().is_reversible(self.budget) == Ok(true))
    }

    pub fn node_cost(&self) -> NodeCost {
        *self.known.node_cost.get_or_init(|| self.generator.node_cost(&self.start))
    }

    /// A packed position as the model's. Look-alike blocks take their letters in reading order.
    pub fn position(&self, state: &S) -> Position {
        self.model.lettered(&self.table().layout.position(&self.generator.unpack(state)))
    }

    /// The generator that runs backward, and every goal, if the transitions can be reversed and the goals are at most
    /// `most`.
    pub fn backward(&self, most: usize) -> Option<(Generator<S>, Vec<S>)> {
        let table = self.table();
        let by_tokens =
            self.tokens().and_then(|tokens| tokens.goal_candidates(table.goal.as_ref()?, &table.layout, most));
        let candidates =
            by_tokens.or_else(|| table.goal_candidates(most))?.into_iter().map(|codes| self.generator.pack(&codes));
        let goals =
            candidates.filter(|goal| self.generator.is_goal(goal) && !self.generator.is_forbidden(goal)).collect();
        Some((Generator::new(Arc::new(self.table().reversed(self.budget).ok()??), self.budget).ok()?, goals))
    }
}

/// `None` if the position holds a value that play from the table's start cannot put there.
pub fn pack<S: Packed>(position: &Position, model: &Model, generator: &Generator<S>) -> Option<S> {
    let layout = &generator.table().layout;
    let codes = if model.blocks.is_empty() { layout.codes(position) } else { layout.codes(&model.canonical(position)) };
    Some(generator.pack(&codes?))
}
