//! Finds pagoda functions, by which the searches for a solution of fixed length drop dead positions.

use super::prelude::*;
use crate::analysis;
use crate::runtime::Fuel;

/// Finding them costs about as much as this many nodes.
const NODES: Threshold<u64> = Threshold { usual: 1 << 19, shrunk: 8 };
const GAMES: usize = 32;
const FUEL: Threshold<u64> = Threshold { usual: 1 << 24, shrunk: 1 << 18 };

pub struct Pagodas;

impl Strategy for Pagodas {
    fn name(&self) -> &'static str {
        "pagodas"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto()
    }

    fn setup(&self, task: &Task) -> Work {
        task.costs.hashed(task.budget.threshold(NODES))
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        Declined::NoFixedLength.unless(task.fixed_length().is_some())?;
        let find = move |_: &mut Known| {
            let (sums, fuel) = (task.compiled.sums(), Fuel::new(task.budget.threshold(FUEL), task.budget));
            let found = at_width!(task, |view| analysis::Pagodas::of(view.generator, sums, &view.start, GAMES, &fuel));
            if let Some(pagodas) = found {
                task.analyses.pagodas.get_or_init(|| pagodas);
            }
            fuel.limit().map(|()| Step::Retired)
        };
        Ok(once("pagodas", |_| 0, find))
    }
}
