//! Compiles a model to a table: a bit layout, transitions and a goal test.
//!
//! From here on nothing knows what a peg, a jug or a tile is. A search is fast because of what the transitions
//! are like, so a new puzzle gets the same speed.

mod affine;
mod cache;
mod cases;
mod layout;
mod linear;
mod lower;
mod narrow;
mod places;
mod reverse;
mod settle;
pub mod stacks;
mod transition;
mod union_find;

use std::sync::Arc;

pub use affine::Affine;
pub use cache::Cache;
pub use layout::{Bits, Code, Field, Layout};
pub use linear::{ByCode, Linear};
pub use places::Places;
pub use settle::{is_long, is_long_extreme};
pub use transition::{Change, Codes, Guard, Rule, Transition};
pub use union_find::UnionFind;

use self::lower::Lowering;
use crate::model::{Metric, Model, Term};
use crate::runtime::{Budget, Limit};

/// A puzzle as transitions over coded positions. Clones share the layout, the transitions and the rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    pub layout: Layout,
    /// A code for every cell.
    pub start: Vec<Code>,
    /// The moves, in instance order.
    pub transitions: Arc<Vec<Transition>>,
    /// For each call, the transitions of which it carries out the first that applies.
    pub rules: Arc<Vec<Vec<Rule>>>,
    /// `None` if no position is a goal.
    pub goal: Option<Guard>,
    /// No move ends where one of these holds.
    pub forbids: Vec<Term>,
    pub metric: Metric,
}

impl Table {
    /// The table over every value that the cells are declared to hold. [`Table::narrowed`] may pack it tighter.
    pub fn of(model: &Model, budget: &Budget) -> Result<Self, Limit> {
        Self::lowered(model, lower::layout(model), true, budget)
    }

    /// The table over a layout that has the start's values, with no transition taken apart by cases.
    pub fn undivided(model: &Model, layout: &Layout, budget: &Budget) -> Result<Self, Limit> {
        Self::lowered(model, layout.clone(), false, budget)
    }

    fn lowered(model: &Model, layout: Layout, by_cases: bool, budget: &Budget) -> Result<Self, Limit> {
        let mut lowering = Lowering::new(model, &layout, by_cases, budget);
        let (transitions, rules) = (lowering.moves()?.into(), lowering.rules()?.into());
        let forbids = model.forbids.iter().map(|forbid| forbid.condition.clone());
        let forbids = forbids.filter(|forbid| !forbid.is_false()).collect();
        let shared = Self { layout, start: Vec::new(), transitions, rules, goal: None, forbids, metric: model.metric };
        Ok(shared.for_case(model))
    }

    /// This table with the start and goal of a model that shares its rules.
    fn for_case(&self, model: &Model) -> Self {
        let start = self.layout.codes(&model.canonical(&model.start)).expect("the start's values are in range");
        Self { start, goal: lower::goal(model, &self.layout), ..self.clone() }
    }

    /// The same puzzle with other moves.
    pub fn with_transitions(&self, transitions: Vec<Transition>) -> Self {
        Self { transitions: transitions.into(), ..self.clone() }
    }

    /// Whether moves call rules. A transition's changes are then not all that its move does, so whatever reads them
    /// must decline, or read [`Table::relaxed`].
    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// The moves' transitions, and then the rules'.
    pub fn bodies(&self) -> impl Iterator<Item = &Transition> + Clone {
        self.transitions.iter().chain(self.rules.iter().flatten().map(|rule| &rule.body))
    }

    /// A table without rules that reaches every position and goal that this one does, at no greater cost: each rule
    /// is a free move. Forbids and `stuck` judge only whole moves, so they are left out.
    pub fn relaxed(&self) -> Self {
        if !self.has_rules() {
            return self.clone();
        }
        let alone = |body: &Transition| Transition { calls: Box::default(), ..body.clone() }.normalised(&self.layout);
        let mut relaxed = self.with_transitions(self.bodies().filter_map(alone).collect());
        relaxed.rules = Arc::default();
        relaxed.forbids.clear();
        if let Some(goal) = &mut relaxed.goal {
            goal.residue.retain(|condition| !condition.mentions_stuck());
        }
        relaxed
    }

    /// Whether every move costs the same, so that the fewest moves are also the cheapest.
    pub fn has_equal_costs(&self) -> bool {
        self.transitions
            .iter()
            .all(|transition| transition.cost == self.transitions[0].cost && transition.constant_cost().is_some())
    }
}
