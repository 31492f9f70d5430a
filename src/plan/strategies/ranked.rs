//! Explores with two bits for each order of a fixed multiset of pieces, where a good part of those can be reached.

use super::prelude::*;
use crate::model::AtGoal;
use crate::plan::outcomes::explore::{Explorer, sweep_forecast};
use crate::sweep::ranked::{self, Ranking};

/// Its tables cost about as much as this many nodes.
const SETUP_NODES: Threshold<u64> = Threshold { usual: 1 << 16, shrunk: 1 };
/// Once one rank in this many has been met, the next layer's hash table would outgrow two bits for every rank.
const RANKS_A_NODE: u64 = 256;
/// Where a bit for every packed position costs at most this many bits a rank, the plain search's bitmap does as well.
const PLAIN_BITS_A_RANK: Threshold<f64> = Threshold { usual: 4.0, shrunk: 0.0 };

pub struct Ranked;

impl Strategy for Ranked {
    fn name(&self) -> &'static str {
        "ranked"
    }

    fn serves(&self, query: &Query) -> bool {
        query.exploring().is_some()
    }

    fn setup(&self, task: &Task) -> Work {
        task.costs.hashed(task.budget.threshold(SETUP_NODES))
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let (budget, options) = (task.budget, task.query.exploring().expect("it serves only explorations"));
        let ((tokens, bound), layout) = (task.ranks()?, &task.table.layout);
        Declined::Symmetry.unless(!options.symmetry)?;
        Declined::TooSmall.unless(bound > 4 * budget.threshold(SETUP_NODES))?;
        let plain_bits = f64::from(layout.bits()).exp2();
        Declined::AlreadyDense.unless(plain_bits > budget.threshold(PLAIN_BITS_A_RANK) * bound as f64)?;
        Declined::NoWayBack.unless(!options.looks_back() || task.compiled.is_reversible(budget)?)?;
        // It is no faster than the plain search, only leaner, so the sweeps go first.
        // Where that stores pieces by place, it is far faster, so this waits until that has run out of memory.
        let nodes = if task.compiled.stores_by_place() { bound } else { bound / RANKS_A_NODE };
        let nodes = nodes.max(budget.threshold(SETUP_NODES));
        Ok(once(
            "ranked",
            move |known| sweep_forecast(nodes, task, known),
            move |known| {
                budget.charge(bound / 4)?;
                let ranking = Ranking::new(tokens, layout, budget)?;
                at_width!(task, |view| {
                    let space = view.generator.moves(AtGoal::PlayOn, budget);
                    let mut search = ranked::Ranked::new(&space, view.start, &ranking, layout, budget)?;
                    Explorer::new(task, true).finish(&mut search, task, known)
                })
            },
        ))
    }
}
