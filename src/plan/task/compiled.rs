//! A puzzle's table, its successor generators, and the analyses that do not depend on where play starts.
//!
//! Each is made when it is first needed, and then serves every question.

use std::sync::{Arc, OnceLock};

use super::last::Last;
use crate::analysis::{Flow, Potential, Subgroup, Sums};
use crate::heuristic;
use crate::model::{Goal, Model};
use crate::plan::Reason;
use crate::runtime::{Budget, Fuel, Limit, memoised};
use crate::search;
use crate::successors::{Generator, Packed, Wide, Words};
use crate::table::stacks::Stacks;
use crate::table::{self, Guard, Places, Table};

/// What the variants of one spec share.
#[derive(Default)]
pub struct Caches {
    pub covers: crate::cover::Cache,
    pub tables: table::Cache,
    pub heuristics: heuristic::Cache,
    pub coordinates: crate::coordinates::Cache,
    pub groups: crate::group::Cache,
    last: Arc<LastMade>,
}

#[derive(Default)]
struct LastMade {
    /// Only those of stacks, since others are tuned for their start.
    generators: Last<AnyWidth>,
    parts: Last<Subgroup>,
}

/// The fuel to find interchangeable parts, and more for each transition.
const PARTS_FUEL: u64 = 1 << 20;
const PARTS_FUEL_EACH_TRANSITION: u64 = 1 << 12;
/// To disprove a potential, one position is looked at for each transition, within these bounds.
const FEWEST_TO_DISPROVE: usize = 32;
const MOST_TO_DISPROVE: usize = 256;

pub struct Compiled {
    pub table: Arc<Table>,
    /// For positions as the table lays them out.
    laid_out: OnceLock<Arc<AnyWidth>>,
    /// For positions stored in the fewest words, if that is by the places of scarce pieces.
    by_places: Option<AnyWidth>,
    /// Why no position is a goal, if compiling showed that.
    pub no_goal: Option<Reason>,
    pub has_equal_costs: bool,
    /// The least that a move can cost.
    pub least_cost: u64,
    flow: OnceLock<Option<Arc<Flow>>>,
    sums: OnceLock<Sums>,
    potential: OnceLock<Option<Potential>>,
    is_reversible: OnceLock<bool>,
    parts: OnceLock<Arc<Subgroup>>,
    last: Arc<LastMade>,
}

pub enum AnyWidth {
    One(Generators<Words<1>>),
    Two(Generators<Words<2>>),
    Many(Generators<Wide>),
}

/// Evaluates an expression with the generators in an [`AnyWidth`]. It is compiled once for each width.
macro_rules! each_width {
    ($any:expr, |$generators:ident| $body:expr) => {
        match $any {
            $crate::plan::task::compiled::AnyWidth::One($generators) => $body,
            $crate::plan::task::compiled::AnyWidth::Two($generators) => $body,
            $crate::plan::task::compiled::AnyWidth::Many($generators) => $body,
        }
    };
}
pub(in crate::plan) use each_width;

pub struct Generators<S: Packed> {
    pub forward: Generator<S>,
    backward: OnceLock<Option<Generator<S>>>,
}

impl Compiled {
    pub fn of(model: &Model, caches: &Caches, budget: &Budget) -> Result<Self, Limit> {
        let declared = caches.tables.table(model, budget)?;
        let never = match &model.goal {
            Some(goal) => declared.goal.is_none().then(|| why_never(goal, &declared)),
            None => Some(Reason::GoalNeverHolds),
        };
        let table = Arc::new(declared.narrowed(budget)?);
        let places = Places::of(&table, budget)?.filter(|places| places.table().layout.bits() < table.layout.bits());
        let by_places = places.map(|places| AnyWidth::new(&table, Some(&places), budget)).transpose()?;
        Ok(Self {
            laid_out: OnceLock::new(),
            by_places,
            no_goal: table.goal.is_none().then(|| never.unwrap_or(Reason::GoalOutOfReach)),
            has_equal_costs: table.has_equal_costs(),
            least_cost: heuristic::cheapest_transition(&table),
            flow: OnceLock::new(),
            sums: OnceLock::new(),
            potential: OnceLock::new(),
            is_reversible: OnceLock::new(),
            parts: OnceLock::new(),
            last: caches.last.clone(),
            table,
        })
    }

    /// The generators whose positions' words can be read by the table's layout.
    pub fn laid_out(&self, budget: &Budget) -> Result<&AnyWidth, Limit> {
        let make = || AnyWidth::new(&self.table, None, budget);
        let shared = || {
            let generators = self.last.generators.get_or_make(&self.table, make, |made| made.stacks().is_some())?;
            let has_hole = generators.stacks().is_some_and(|stacks| stacks.has_hole(&self.table.start));
            if has_hole { make().map(Arc::new) } else { Ok(generators) }
        };
        memoised(&self.laid_out, shared).map(|generators| &**generators)
    }

    /// The generators whose positions take the fewest words.
    pub fn leanest(&self, budget: &Budget) -> Result<&AnyWidth, Limit> {
        self.by_places.as_ref().map_or_else(|| self.laid_out(budget), Ok)
    }

    pub fn stores_by_place(&self) -> bool {
        self.by_places.is_some()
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
        let make = || match self.has_uneven_depths(budget)? {
            true => Ok(None),
            false => Potential::of(&self.table, self.sums(), budget),
        };
        memoised(&self.potential, make).ok()?.as_ref()
    }

    /// Whether a short look finds a position at two depths, so that there is no potential.
    fn has_uneven_depths(&self, budget: &Budget) -> Result<bool, Limit> {
        // A cascade that is too long would stop the question.
        if self.table.has_rules() {
            return Ok(false);
        }
        let positions = self.table.transitions.len().clamp(FEWEST_TO_DISPROVE, MOST_TO_DISPROVE);
        Ok(each_width!(self.leanest(budget)?, |generators| {
            let (steps, start) = (generators.forward.single_steps(budget), generators.forward.pack(&self.table.start));
            search::paths::has_uneven_depths(&steps, start, positions)
        }))
    }

    /// The table as stacks, if its generator has read it so.
    pub fn stacks(&self) -> Option<&Stacks> {
        self.laid_out.get().filter(|_| !self.stores_by_place())?.stacks()
    }

    /// Every order of the interchangeable parts.
    pub fn parts(&self, budget: &Budget) -> Result<&Subgroup, Limit> {
        let make = || {
            let transitions = self.table.bodies().count().min(1 << 16) as u64;
            let fuel = Fuel::new(PARTS_FUEL + PARTS_FUEL_EACH_TRANSITION * transitions, budget);
            let parts = Subgroup::of_parts(&self.table, &fuel);
            fuel.limit().map(|()| parts)
        };
        let shared = || self.last.parts.get_or_make(&self.table, make, |parts| !parts.families().is_empty());
        memoised(&self.parts, shared).map(|parts| &**parts)
    }

    /// Whether every move can be undone.
    pub fn is_reversible(&self, budget: &Budget) -> Result<bool, Limit> {
        memoised(&self.is_reversible, || self.table.is_reversible(budget)).copied()
    }
}

impl AnyWidth {
    fn stacks(&self) -> Option<&Stacks> {
        each_width!(self, |generators| generators.forward.stacks())
    }

    pub fn new(table: &Arc<Table>, places: Option<&Places>, budget: &Budget) -> Result<Self, Limit> {
        Ok(match places.map_or(table.layout.words(), Places::words) {
            1 => Self::One(Generators::new(table, places, budget)?),
            2 => Self::Two(Generators::new(table, places, budget)?),
            _ => Self::Many(Generators::new(table, places, budget)?),
        })
    }
}

impl<S: Packed> Generators<S> {
    fn new(table: &Arc<Table>, places: Option<&Places>, budget: &Budget) -> Result<Self, Limit> {
        let forward = match places {
            Some(places) => Generator::by_places(table.clone(), places, budget)?.expect("the places were made for it"),
            None => Generator::new(table.clone(), budget)?,
        };
        Ok(Self { forward, backward: OnceLock::new() })
    }

    /// The generator of predecessors, if the transitions can be reversed.
    pub fn backward(&self, budget: &Budget) -> Result<Option<&Generator<S>>, Limit> {
        let make = || {
            let reversed = self.forward.table().reversed(budget)?;
            reversed.map_or(Ok(None), |table| self.forward.for_table(table.into(), budget))
        };
        Ok(memoised(&self.backward, make)?.as_ref())
    }
}

/// Why a goal holds nowhere: its `when` is at fault only together with the cells it places, or alone.
fn why_never(goal: &Goal, table: &Table) -> Reason {
    if Guard::of(&goal.when, &table.layout).is_some() { Reason::GoalContradictsWhen } else { Reason::GoalNeverHolds }
}
