//! One question about one start, with the analyses that depend on that start. Each is made once, for all strategies.

pub mod compiled;
mod estimate;
pub mod groups;
mod guides;
pub mod heuristics;
mod last;
mod proofs;
mod replay;
pub mod scores;
pub mod symmetry;
pub mod view;

use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock};

use self::compiled::{Caches, Compiled, each_width};
use self::groups::GroupAnalyses;
use self::heuristics::Heuristics;
use self::view::at_width;
use super::Search;
use super::query::{Query, Request};
use super::scheduler::strategy::{Declined, Refusal};
use super::scheduler::work::{Costs, Work};
use super::strategies::cover::Filling;
use crate::analysis::{Group, Pagodas, Subgroup, Tokens, goal_candidates};
use crate::guidance::{Conflicts, Unmet};
use crate::heuristic::{CutOffs, Heuristic, Runs};
use crate::model::{Metric, Model, Position, Solution};
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit, memoised};
use crate::sweep;
use crate::sweep::bitmap::{self, Sweep};
use crate::sweep::ranked::Ranking;
use crate::table::{Code, Table};

/// The most goals that a search starts backward from.
const MOST_GOALS: usize = 1 << 12;
/// In a bitmap any emptier, a block would hold too few positions to be worth moving whole.
const MOST_BITS_A_POSITION: f64 = 128.0;

pub struct Task<'a> {
    pub model: &'a Model,
    pub compiled: &'a Compiled,
    pub table: &'a Table,
    /// Where play starts, with the user's block letters; and the same as codes.
    pub origin: &'a Position,
    pub start: Vec<Code>,
    pub query: Query<'a>,
    pub costs: Costs,
    pub caches: &'a Caches,
    pub budget: &'a Budget,
    /// The vector instructions that sweeps use.
    pub level: Level,
    /// The name of the run that the statistics credit.
    pub method: Cell<&'static str>,
    /// The search for an exact cover, which may have begun before the table was compiled.
    pub filling: RefCell<Option<Filling>>,
    pub analyses: Analyses,
}

#[derive(Default)]
pub struct Analyses {
    fixed_length: OnceLock<Option<u64>>,
    tokens: OnceLock<Option<Tokens>>,
    goal_candidates: OnceLock<Option<Vec<Vec<Code>>>>,
    sweep: OnceLock<Result<Sweep, Declined>>,
    pub heuristics: OnceLock<Option<Heuristics>>,
    /// Once the search on coordinates has begun, the mean of its heuristic.
    pub coordinates: Cell<Option<f64>>,
    without_dead_ends: OnceLock<Option<Arc<Table>>>,
    whole_group: OnceLock<Group>,
    quick_subgroup: OnceLock<Subgroup>,
    group: GroupAnalyses,
    runs: OnceLock<Option<Runs>>,
    unmet: OnceLock<Unmet>,
    conflicts: OnceLock<Option<Conflicts>>,
    /// A strategy of its own finds these, once the searches have earned them.
    pub pagodas: OnceLock<Pagodas>,
    pub cut_offs: OnceLock<CutOffs>,
    /// The most fuel that has failed to find a proof.
    proof_fuel: Cell<u64>,
}

impl<'a> Task<'a> {
    pub fn new(
        Request { model, origin, query, budget }: Request<'a>,
        compiled: &'a Compiled,
        caches: &'a Caches,
        filling: Option<Filling>,
    ) -> Result<Self, Limit> {
        let table = &*compiled.table;
        let start = view::codes(origin, table, model).expect("play from this puzzle's start reached the position");
        let node_cost = each_width!(compiled.leanest(budget)?, |generators| {
            generators.forward.node_cost(&generators.forward.pack(&start))
        });
        Ok(Self {
            model,
            compiled,
            table,
            origin,
            start,
            query,
            costs: Costs::of(table, node_cost, budget),
            caches,
            budget,
            level: Level::best(),
            method: "none".into(),
            filling: filling.into(),
            analyses: Analyses::default(),
        })
    }

    /// Whether the start has no move.
    pub fn starts_stuck(&self) -> Result<bool, Limit> {
        Ok(at_width!(leanest, self, |view| view.generator.is_stuck(&view.start)))
    }

    /// The solution that passes through these positions, the start first, as far as the first goal among them.
    pub fn solution(&self, positions: &mut dyn Iterator<Item = Vec<Code>>) -> Result<Solution, Limit> {
        at_width!(leanest, self, |view| view.solution(&view.path(positions)?))
    }

    /// The number of moves of every solution, if a potential fixes it and they all cost the same.
    pub fn fixed_length(&self) -> Option<u64> {
        *self.analyses.fixed_length.get_or_init(|| {
            if self.table.metric == Metric::Step && self.compiled.has_equal_costs {
                self.compiled.potential(self.budget)?.steps_to_goal(&self.start)
            } else {
                None
            }
        })
    }

    /// Whether the scheduler's turns must be the same on every run, as they must unless every strategy that can end the
    /// search gives the same solution. If they need not, runs may use threads and what earlier cases have built.
    pub fn is_repeatable(&self) -> bool {
        match self.query.search() {
            Some(Search::Auto) => {
                self.query.is_any()
                    || !self.compiled.has_equal_costs
                    || self.fixed_length().is_some()
                    || self.filling.borrow().is_some()
                    || self.compiled.stacks().is_some()
            }
            Some(Search::Ida) | None => false,
            Some(_) => true,
        }
    }

    pub fn tokens(&self) -> Result<Option<&Tokens>, Limit> {
        let of = |flow: &Arc<_>| Tokens::of(Arc::clone(flow), &self.table.layout, &self.start);
        Ok(memoised(&self.analyses.tokens, || Ok(self.compiled.flow(self.budget)?.map(of)))?.as_ref())
    }

    /// A few positions that include every goal.
    pub fn goal_candidates(&self) -> Result<Option<&[Vec<Code>]>, Limit> {
        let make = || goal_candidates(self.table, self.tokens()?, MOST_GOALS, self.budget);
        Ok(memoised(&self.analyses.goal_candidates, make)?.as_deref())
    }

    /// The tokens that every position holds, and a bound on the positions that do, if they are few enough to rank.
    pub fn ranks(&self) -> Result<(&Tokens, u64), Refusal> {
        let tokens = self.tokens()?.ok_or(sweep::Declined::TooManyCases)?;
        Ok((tokens, Ranking::bound(tokens, &self.table.layout)?))
    }

    /// The bitmap sweep of single steps.
    pub fn sweep(&self) -> Result<&Sweep, Refusal> {
        let make = || {
            Declined::NoMove.unless(!self.starts_stuck()?)?;
            let is_sparse = |(_, bound)| bound as f64 * MOST_BITS_A_POSITION < bitmap::rough_bits(self.table);
            Declined::TooSparse.unless(!self.ranks().is_ok_and(is_sparse))?;
            Ok(Sweep::new(self.table, &self.start, self.level, self.budget)?)
        };
        Refusal::memoised(&self.analyses.sweep, make)
    }

    /// What [`Task::heuristics`] will cost: nothing if an earlier case has paid, and that can change no answer.
    pub fn heuristic_setup(&self) -> Work {
        let is_paid = self.caches.heuristics.has_databases_for(self.table)
            && !self.is_repeatable()
            && self.query.max_moves().is_none()
            && self.compiled.potential(self.budget).is_none();
        if is_paid || !self.query.is_open_to_exact_search() { 0 } else { self.costs.heuristic() }
    }

    /// `None` if the table has no abstraction.
    pub fn heuristics(&self) -> Result<Option<&Heuristics>, Limit> {
        let make = || {
            let Some(tokens) = self.tokens()? else { return Ok(None) };
            let cached = self.caches.heuristics.get(self.table, tokens, &self.start, self.budget)?;
            cached.map(|cached| Heuristics::new(cached, self.budget)).transpose()
        };
        Ok(memoised(&self.analyses.heuristics, make)?.as_ref())
    }

    /// Puts the question's nodes toward the pattern databases of later cases.
    pub fn credit_heuristics(&self) {
        if let Some(Some(heuristics)) = self.analyses.heuristics.get() {
            heuristics.add_credit(self.budget.expanded());
        }
    }

    /// The best heuristic so far, if it can tell a near position from a far one.
    pub fn informative_heuristic(&self) -> Result<Option<&Heuristic>, Limit> {
        Ok(self.heuristics()?.map(Heuristics::best).filter(|heuristic| heuristic.is_informative()))
    }

    /// Whether the search on coordinates has a stronger heuristic than these. Its nodes are quicker too.
    pub fn outdoes(&self, heuristics: &Heuristics) -> bool {
        self.analyses.coordinates.get().is_some_and(|mean| mean > heuristics.best().mean())
    }

    /// The table without its moves to dead positions, if any are found.
    pub fn without_dead_ends(&self) -> Result<Option<&Arc<Table>>, Limit> {
        let make = || {
            let Some(heuristics) = self.heuristics()? else { return Ok(None) };
            let pruned = heuristics.abstraction().pruned(self.budget)?;
            Ok(pruned.map(|table| Arc::new(Table { start: self.start.clone(), ..table })))
        };
        Ok(memoised(&self.analyses.without_dead_ends, make)?.as_ref())
    }
}
