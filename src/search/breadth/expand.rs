//! Makes the children of a run of parents. It never looks at what has been met, so it can run beside the admitting.

use std::ops::Range;

use super::BATCH;
use super::batch::Batch;
use crate::runtime::{Limit, Meter, Threshold, Tuning};
use crate::search::{Arrival, Shared, State};

/// Parents that are expanded together, where the space can do that.
const RUN: Threshold<usize> = Threshold { usual: 64, shrunk: 2 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// The space leaves out some children, and gives an arrival for each of the rest.
    Skipping,
    /// A run of parents at once, if the space can. That repeats a parent for each move that does not apply, which costs
    /// little only in a bitmap.
    InRuns,
    Plain,
}

/// Some neighbouring positions of a layer.
pub struct Parents<'p, S> {
    pub space: &'p Shared<'p, S>,
    pub states: &'p [S],
    /// One for each, or none.
    pub arrivals: &'p [Arrival],
    /// The id of the first, if children are to know their parents.
    pub first: Option<usize>,
    pub manner: Manner,
    pub tuning: Tuning,
}

impl<S: State> Parents<'_, S> {
    /// Expands the first of these places, until the batch has grown by enough.
    pub fn fill(&self, places: &mut Range<usize>, batch: &mut Batch<S>, meter: &mut Meter) -> Result<(), Limit> {
        let full = batch.states.len() + self.tuning.of(BATCH);
        while batch.states.len() < full && self.fill_at_once(places, batch, meter)? {}
        while batch.states.len() < full
            && let Some(place) = places.next()
        {
            meter.tick()?;
            let has_move = if self.manner == Manner::Skipping {
                let arrival = self.arrivals.get(place).copied().unwrap_or_default();
                self.space.new_children(&self.states[place], arrival, &mut batch.states, &mut batch.arrivals)
            } else {
                self.space.any_children(&self.states[place], &mut batch.states)
            };
            self.note(place, has_move, batch.states.len(), batch);
        }
        Ok(())
    }

    /// Gives whether it could.
    fn fill_at_once(&self, places: &mut Range<usize>, batch: &mut Batch<S>, meter: &mut Meter) -> Result<bool, Limit> {
        let (before, run) = (batch.states.len(), self.tuning.of(RUN));
        if self.manner != Manner::InRuns
            || places.len() < run
            || !self.space.children_of_all(&self.states[places.start..][..run], &mut batch.states)
        {
            return Ok(false);
        }
        let each = (batch.states.len() - before) / run;
        for (first, place) in (before..).step_by(each).take(run).zip(places) {
            meter.tick()?;
            let has_move = batch.states[first..first + each].iter().any(|child| *child != self.states[place]);
            self.note(place, has_move, first + each, batch);
        }
        Ok(true)
    }

    /// Records a parent whose children end at `end` in the batch.
    #[inline(always)]
    fn note(&self, place: usize, has_move: bool, end: usize, batch: &mut Batch<S>) {
        if let Some(first) = self.first {
            batch.parents.resize(end, (first + place) as u32);
        }
        if !has_move && !self.space.is_goal(&self.states[place]) {
            batch.dead_ends += self.space.weight(&self.states[place]);
        }
    }
}
