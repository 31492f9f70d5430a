//! Counts the solutions where all have the same length: every path to a goal is a best one, so one pass will do.

use super::prelude::*;
use crate::plan::outcomes::best_paths::{self, BestPaths};
use crate::plan::task::symmetry::Reduction;
use crate::search::path_count::ByLayers;

pub struct Layers;

impl Strategy for Layers {
    fn name(&self) -> &'static str {
        "layers"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_of_best_paths()
    }

    /// It would list sets of moves without a pause.
    fn runs_beside_cover(&self, _: bool) -> bool {
        false
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let length = task.fixed_length().ok_or(Declined::NoFixedLength)?;
        at_width!(leanest, task, |view| {
            let count = ByLayers::new(&view.moves(), vec![view.start()], task.budget)?;
            Ok(Box::new(Counting { view, length, count, reduction: Reduction::new(false), expanded: 0 }))
        })
    }
}

struct Counting<'t, S: Packed> {
    view: View<'t, S>,
    length: u64,
    count: ByLayers<'t, S>,
    reduction: Reduction<S>,
    expanded: u64,
}

impl<S: Packed> Counting<'_, S> {
    fn next(&self) -> Work {
        self.view.task.costs.hashed(self.expanded + self.count.width() as u64)
    }
}

impl<S: Packed> Run for Counting<'_, S> {
    fn name(&self) -> &'static str {
        "layers"
    }

    fn forecast(&self, _: &Known) -> Forecast {
        Forecast::sure(self.next())
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        let (task, space, distance) = (self.view.task, self.view.moves(), known.after(self.length));
        let list = |view| BestPaths { graph: &space, distance, orbits: None }.answer(view);
        // A listing needs no count. It counts only to learn whether a sweep should first cut the dead ends away.
        // Sets of moves are counted by listing them.
        let is_listing = matches!(task.query, Query::List(..)) || !task.model.ordered;
        if is_listing && self.next() > super::bitmap::Bitmap.setup(task) && task.sweep().is_err() {
            return list(&self.view);
        }
        while self.count.width() > 0 {
            if self.next() > until {
                return Ok(Step::Paused);
            }
            self.reduction.begin_if_large(&self.view, self.expanded)?;
            self.expanded += self.count.width() as u64;
            self.count.advance(&space, &best_paths::classify(self.reduction.orbits()))?;
        }
        if is_listing { list(&self.view) } else { Ok(best_paths::counted(self.count.total.clone(), distance)) }
    }
}
