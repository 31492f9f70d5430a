//! A puzzle's table, its successor generators, and the analyses that do not depend on where play starts.
//!
//! Each is made when it is first needed, and then serves every question.

use std::sync::{Arc, OnceLock};

use super::Reason;
use crate::analysis::{Flow, Potential, Sums};
use crate::model::{Goal, Model};
use crate::runtime::{Budget, Limit, memoised};
use crate::successors::{Generator, Packed, Wide, Words};
use crate::table::{Guard, Table};

pub struct Compiled {
    pub table: Arc<Table>,
    pub generators: AnyWidth,
    /// Why no position is a goal, if compiling showed that.
    pub no_goal: Option<Reason>,
    pub has_equal_costs: bool,
    /// The least that a move can cost.
    pub least_cost: u64,
    flow: OnceLock<Option<Arc<Flow>>>,
    sums: OnceLock<Sums>,
    potential: OnceLock<Option<Potential>>,
    is_reversible: OnceLock<bool>,
}

pub enum AnyWidth {
    One(Generators<Words<1>>),
    Two(Generators<Words<2>>),
    Many(Generators<Wide>),
}

pub struct Generators<S: Packed> {
    pub forward: Generator<S>,
    backward: OnceLock<Option<Generator<S>>>,
}

impl Compiled {
    pub fn of(model: &Model, budget: &Budget) -> Result<Self, Limit> {
        let declared = Table::of(model, budget)?;
        let never = match &model.goal {
            Some(goal) => declared.goal.is_none().then(|| why_never(goal, &declared)),
            None => Some(Reason::GoalNeverHolds),
        };
        let table = Arc::new(declared.narrowed(budget)?);
        let generators = match table.layout.words() {
            1 => AnyWidth::One(Generators::new(&table, budget)?),
            2 => AnyWidth::Two(Generators::new(&table, budget)?),
            _ => AnyWidth::Many(Generators::new(&table, budget)?),
        };
        Ok(Self {
            generators,
            no_goal: table.goal.is_none().then(|| never.unwrap_or(Reason::GoalOutOfReach)),
            has_equal_costs: table.has_equal_costs(),
            least_cost: crate::heuristic::cheapest_transition(&table),
            flow: OnceLock::new(),
            sums: OnceLock::new(),
            potential: OnceLock::new(),
            is_reversible: OnceLock::new(),
            table,
        })
    }

    /// Where the transitions carry values, unless they are too many.
    pub fn flow(&self, budget: &Budget) -> Result<Option<&Arc<Flow>>, Limit> {
        Ok(memoised(&self.flow, || Ok(Flow::of(&self.table, budget)?.map(Arc::new)))?.as_ref())
    }

    pub fn sums(&self) -> &Sums {
        self.sums.get_or_init(|| Sums::of(&self.table))
    }

    /// A sum that every step changes alike, so that no position can recur. No answer needs one, so a limit is left for
    /// the next poll to report.
    pub fn potential(&self, budget: &Budget) -> Option<&Potential> {
        memoised(&self.potential, || Potential::of(&self.table, self.sums(), budget)).ok()?.as_ref()
    }

    /// Whether every move can be undone.
    pub fn is_reversible(&self, budget: &Budget) -> Result<bool, Limit> {
        memoised(&self.is_reversible, || self.table.is_reversible(budget)).copied()
    }
}

impl<S: Packed> Generators<S> {
    fn new(table: &Arc<Table>, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self { forward: Generator::new(table.clone(), budget)?, backward: OnceLock::new() })
    }

    /// The generator of predecessors, if the transitions can be reversed.
    pub fn backward(&self, budget: &Budget) -> Result<Option<&Generator<S>>, Limit> {
        let make = || {
            let reversed = self.forward.table().reversed(budget)?;
            reversed.map(|table| Generator::new(table.into(), budget)).transpose()
        };
        Ok(memoised(&self.backward, make)?.as_ref())
    }
}

/// Why a goal holds nowhere: its `when` is at fault only together with the cells it places, or alone.
fn why_never(goal: &Goal, table: &Table) -> Reason {
    let when_alone = Guard { tests: Vec::new(), residue: vec![goal.when.clone()] }.settled(&table.layout);
    if when_alone.is_some() { Reason::GoalContradictsWhen } else { Reason::GoalNeverHolds }
}
