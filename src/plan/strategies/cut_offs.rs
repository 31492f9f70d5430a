//! Finds where paths cut off cells that they must still visit, so that the searches drop those positions.

use super::prelude::*;
use crate::heuristic;
use crate::runtime::Fuel;

/// Reading a table takes this much for each transition, and the tables that it builds as much as so many more.
const SETUP_EACH_TRANSITION: Threshold<Work> = Threshold { usual: 500, shrunk: 0 };
const SPARE_TRANSITIONS: Work = 800;
const FUEL: u64 = 1 << 24;

pub struct CutOffs;

impl Strategy for CutOffs {
    fn name(&self) -> &'static str {
        "cut-offs"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_open_to_exact_search()
    }

    fn setup(&self, task: &Task) -> Work {
        task.budget.threshold(SETUP_EACH_TRANSITION) * (SPARE_TRANSITIONS + task.table.transitions.len() as Work)
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let fuel = Fuel::new(FUEL, task.budget);
        let mut found = heuristic::CutOffs::of(task.table, &task.start, &fuel);
        fuel.limit()?;
        Declined::NoPaths.unless(found.is_some())?;
        let publish = move |_: &mut Known| {
            task.analyses.cut_offs.get_or_init(|| found.take().expect("it runs once"));
            Ok(Step::Retired)
        };
        Ok(once("cut-offs", |_| 0, publish))
    }
}
