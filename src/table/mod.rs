//! Compiles a model to a table: a bit layout, transitions and a goal test.
//!
//! From here on nothing knows what a peg, a jug or a tile is. A search is fast because of what the transitions
//! are like, so a new puzzle gets the same speed.

mod goals;
mod layout;
mod linear;
mod lower;
mod narrow;
mod reverse;
mod settle;
mod transition;
mod union_find;

pub use layout::{Code, Field, Layout};
pub use linear::{ByCode, Linear};
pub use transition::{Change, Codes, Guard, Transition};
pub use union_find::UnionFind;

use crate::model::{Metric, Model, Term};
use crate::runtime::{Budget, Limit};

/// A puzzle as transitions over coded positions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    pub layout: Layout,
    /// A code for every cell.
    pub start: Vec<Code>,
    /// In instance order.
    pub transitions: Vec<Transition>,
    /// `None` if no position is a goal.
    pub goal: Option<Guard>,
    /// No move ends where one of these holds.
    pub forbids: Vec<Term>,
    pub metric: Metric,
}

impl Table {
    /// The table over every value that the cells are declared to hold. Searches want it [`Table::narrowed`].
    pub fn of(model: &Model, budget: &Budget) -> Result<Self, Limit> {
        let layout = lower::layout(model);
        let mut transitions = lower::transitions(model, &layout, budget)?;
        if model.metric == Metric::Step {
            transitions.iter_mut().for_each(|transition| transition.stepped = None);
        }
        Ok(Self {
            start: layout.codes(&model.canonical(&model.start)).expect("the start's values are in range"),
            goal: lower::goal(model, &layout),
            forbids: model
                .forbids
                .iter()
                .map(|forbid| forbid.condition.clone())
                .filter(|forbid| *forbid != Term::FALSE)
                .collect(),
            metric: model.metric,
            layout,
            transitions,
        })
    }

    /// The same puzzle with other moves.
    pub fn with_transitions(&self, transitions: Vec<Transition>) -> Self {
        let Self { layout, start, goal, forbids, metric, .. } = self;
        Self {
            layout: layout.clone(),
            start: start.clone(),
            transitions,
            goal: goal.clone(),
            forbids: forbids.clone(),
            metric: *metric,
        }
    }

    /// Whether every move costs the same, so that the fewest moves are also the cheapest.
    pub fn has_equal_costs(&self) -> bool {
        self.transitions
            .iter()
            .all(|transition| transition.cost == self.transitions[0].cost && transition.constant_cost().is_some())
    }
}
