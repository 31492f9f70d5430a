//! What `show --table` tells: the table, what each analysis finds, and what each strategy says of it.

use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;

use super::Question;
use crate::analysis::Group;
use crate::heuristic::Source;
use crate::plan::query::Query;
use crate::plan::scheduler::strategy::{Declined, Refusal};
use crate::plan::strategies::fitting;
use crate::plan::task::Task;
use crate::plan::{ExploreOptions, Reason, SolveOptions};
use crate::runtime::{Fuel, Limit};
use crate::table::Table;

/// Under a second.
const SYMMETRY_FUEL: u64 = 1 << 28;

pub struct Description {
    pub table: Arc<Table>,
    pub has_potential: bool,
    pub fixed_length: Option<u64>,
    pub is_reversible: bool,
    pub proof: Option<Reason>,
    /// If the moves always apply and only permute.
    pub group_order: Option<num_bigint::BigUint>,
    pub heuristic: Option<HeuristicFacts>,
    /// The bits of the bitmap sweep, and the cells that a parity implies in it.
    pub bitmap: Option<(u64, usize)>,
    pub symmetries: Group,
    /// Whether the search for those came to its end.
    pub has_all_symmetries: bool,
    pub strategies: Vec<StrategyFacts>,
}

pub struct HeuristicFacts {
    /// The fewest moves that it allows from the start, or `None` if the start is dead.
    pub from_start: Option<u64>,
    /// The bounds that it reads, if they tell positions apart.
    pub sources: Vec<Source>,
    /// The entries of the largest pattern databases, and whether they add up.
    pub databases: Option<(u64, bool)>,
    /// The transitions that always lead to a dead position, and those that can.
    pub dead_ends: Option<(usize, usize)>,
    pub pruned_pairs: usize,
}

pub struct StrategyFacts {
    pub name: &'static str,
    /// The commands that it would serve; or why it serves none.
    pub serves: Result<Vec<&'static str>, Declined>,
}

pub fn of(question: &mut Question) -> Result<Description, Limit> {
    let queries = [
        ("solve", Query::Solve(SolveOptions::default(), None)),
        ("count", Query::Count),
        ("explore", Query::Explore(ExploreOptions::default())),
    ];
    let mut strategies = Vec::new();
    let model = question.task.model;
    for strategy in queries.iter().flat_map(|(_, query)| fitting(model, query)).unique_by(|strategy| strategy.name()) {
        let is_offered = |query: &Query| fitting(model, query).iter().any(|other| other.name() == strategy.name());
        let (mut commands, mut declined) = (Vec::new(), None);
        for (command, query) in queries.iter().filter(|(_, query)| is_offered(query) && strategy.serves(query)) {
            question.task.query = *query;
            match strategy.prepare(&question.task) {
                Ok(_) => commands.push(*command),
                Err(Refusal::Declined(reason)) => declined = Some(reason),
                Err(Refusal::Stopped(limit)) => return Err(limit),
            }
        }
        if !commands.is_empty() {
            strategies.push(StrategyFacts { name: strategy.name(), serves: Ok(commands) });
        } else if let Some(reason) = declined {
            strategies.push(StrategyFacts { name: strategy.name(), serves: Err(reason) });
        }
    }
    let task = &question.task;
    let fuel = Fuel::new(SYMMETRY_FUEL, task.budget);
    Ok(Description {
        table: task.compiled.table.clone(),
        has_potential: task.compiled.potential(task.budget).is_some(),
        fixed_length: task.fixed_length(),
        is_reversible: task.compiled.is_reversible(task.budget)?,
        proof: task.proof(task.first_proof_fuel())?,
        group_order: task.group_order()?,
        heuristic: heuristic(task)?,
        bitmap: task.sweep().ok().map(|sweep| (sweep.bits(), sweep.implied_cells())),
        symmetries: Group::as_written(task.model, &task.table.layout, &task.start, &fuel)?,
        has_all_symmetries: !fuel.fell_short(),
        strategies,
    })
}

fn heuristic(task: &Task) -> Result<Option<HeuristicFacts>, Limit> {
    let Some(heuristics) = task.heuristics()? else { return Ok(None) };
    let (abstraction, heuristic, table) = (heuristics.abstraction(), heuristics.best(), task.table);
    let largest = (1..).map_while(|level| abstraction.entries(level)).last();
    let dead_ends = task.without_dead_ends()?.map(|pruned| {
        let all: HashSet<_> = table.transitions.iter().collect();
        let narrowed = pruned.transitions.iter().filter(|transition| !all.contains(transition)).count();
        (table.transitions.len() - pruned.transitions.len(), narrowed)
    });
    let move_pruning = abstraction.move_pruning(task.budget)?;
    Ok(Some(HeuristicFacts {
        from_start: heuristic.distance(&table.layout.packed(&task.start)).map(|(_, moves)| moves),
        sources: if heuristic.is_informative() { heuristic.sources() } else { Vec::new() },
        databases: largest.map(|entries| (entries, abstraction.adds_up())),
        dead_ends,
        pruned_pairs: move_pruning.map_or(0, |move_pruning| move_pruning.pruned),
    }))
}
