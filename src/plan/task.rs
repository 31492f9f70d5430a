//! One question about one start, with the analyses that depend on that start. Each is made once, for all strategies.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock};

use super::compiled::Compiled;
use super::heuristics::Heuristics;
use super::query::Query;
use super::strategies::cover::Filling;
use super::strategy::{Declined, Refusal};
use super::work::{Costs, Work};
use super::{Reason, Search};
use crate::analysis::{Group, Pagodas, Subgroup, Tokens, goal_candidates, proof};
use crate::guidance::{Conflicts, Unmet};
use crate::heuristic::{Cache, CutOffs, Heuristic, Runs};
use crate::model::{Metric, Model, Position};
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Fuel, Limit, Threshold, memoised};
use crate::sweep;
use crate::sweep::bitmap::{self, Sweep};
use crate::sweep::ranked::Ranking;
use crate::table::{Code, Table};

/// The most goals that a search starts backward from.
const MOST_GOALS: usize = 1 << 12;
/// In a bitmap any emptier, a block would hold too few positions to be worth moving whole.
const MOST_BITS_A_POSITION: f64 = 128.0;
/// The fuel for a first look for a proof: about ten milliseconds, of which a puzzle of the usual size uses a
/// twentieth; and for each instance a few times what it took to compile.
const PROOF_FUEL: u64 = 1 << 22;
const PROOF_FUEL_EACH_INSTANCE: u64 = 1 << 12;
/// What is not found with this much, in a few seconds, is left to the searches.
const MOST_PROOF_FUEL: Threshold<u64> = Threshold { usual: 1 << 31, shrunk: 0 };

pub struct Task<'a> {
    pub model: &'a Model,
    pub compiled: &'a Compiled,
    pub table: &'a Table,
    /// Where play starts, with the user's block letters; and the same as codes.
    pub origin: &'a Position,
    pub start: Vec<Code>,
    pub query: Query<'a>,
    pub costs: Costs,
    pub cache: &'a Cache,
    pub coordinates: &'a crate::coordinates::Cache,
    pub groups: &'a crate::group::Cache,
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
    pub whole_group: OnceLock<Group>,
    pub quick_subgroup: OnceLock<Subgroup>,
    pub group: super::groups::GroupAnalyses,
    pub runs: OnceLock<Option<Runs>>,
    pub unmet: OnceLock<Unmet>,
    pub conflicts: OnceLock<Option<Conflicts>>,
    /// A strategy of its own finds these, once the searches have earned them.
    pub pagodas: OnceLock<Pagodas>,
    pub cut_offs: OnceLock<CutOffs>,
    /// The most fuel that has failed to find a proof.
    proof_fuel: Cell<u64>,
}

impl Task<'_> {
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
            Declined::NoMove
                .unless(!super::view::at_width!(leanest, self, |view| view.generator.is_stuck(&view.start)))?;
            let is_sparse = |(_, bound)| bound as f64 * MOST_BITS_A_POSITION < bitmap::rough_bits(self.table);
            Declined::TooSparse.unless(!self.ranks().is_ok_and(is_sparse))?;
            Ok(Sweep::new(self.table, &self.start, self.level, self.budget)?)
        };
        Refusal::memoised(&self.analyses.sweep, make)
    }

    /// What [`Task::heuristics`] will cost: nothing if an earlier case has paid, and that can change no answer.
    pub fn heuristic_setup(&self) -> Work {
        let is_paid = self.cache.has_databases_for(self.table)
            && !self.is_repeatable()
            && self.query.max_moves().is_none()
            && self.compiled.potential(self.budget).is_none();
        if is_paid || !self.query.is_open_to_exact_search() { 0 } else { self.costs.heuristic() }
    }

    /// `None` if the table has no abstraction.
    pub fn heuristics(&self) -> Result<Option<&Heuristics>, Limit> {
        let make = || {
            let Some(tokens) = self.tokens()? else { return Ok(None) };
            let cached = self.cache.get(self.table, tokens, &self.start, self.budget)?;
            cached.map(|cached| Heuristics::new(cached, self.budget)).transpose()
        };
        Ok(memoised(&self.analyses.heuristics, make)?.as_ref())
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

    /// The fuel for the next look for a proof, unless one has come to its end.
    pub fn next_proof_fuel(&self) -> Option<u64> {
        let more = self.analyses.proof_fuel.get().saturating_mul(4);
        (more <= self.budget.threshold(MOST_PROOF_FUEL)).then(|| more.max(self.first_proof_fuel()))
    }

    pub fn first_proof_fuel(&self) -> u64 {
        PROOF_FUEL + PROOF_FUEL_EACH_INSTANCE * self.model.instances.len() as u64
    }

    /// A proof that there is no solution, if one is found with so much fuel.
    pub fn proof(&self, steps: u64) -> Result<Option<Reason>, Limit> {
        if steps <= self.analyses.proof_fuel.get() {
            return Ok(None);
        }
        let fuel = Fuel::new(steps, self.budget);
        if let Some(proof) = proof::find(self.model, self.compiled.sums(), self.origin, &fuel) {
            return Ok(Some(Reason::Proof(Arc::new(proof))));
        }
        fuel.limit()?;
        if self.analyses.proof_fuel.get() == 0
            && let Some(proof) = self.proof_by_pieces(steps)?
        {
            return Ok(Some(Reason::Proof(Arc::new(proof))));
        }
        self.analyses.proof_fuel.set(if fuel.fell_short() { steps } else { u64::MAX });
        Ok(None)
    }
}
