//! Shares the making of a layer among threads, a round of parents at a time.
//!
//! While one thread lists the new children of a round, in order, the others make those of the next. With more threads
//! that one could not keep up, so all of them first mark the new children, in [`super::shards`].

use std::ops::Range;

use rayon::ThreadPool;

use super::keying::Keying;
use super::shards::Task;
use super::{Breadth, Keep, Stop};
use crate::runtime::{Budget, Charge, Limit, Threshold};
use crate::search::index::Id;
use crate::search::{Parents, Shared, State};

/// A narrower layer stays on one thread.
const FEWEST_SHARED: Threshold<usize> = Threshold { usual: 1 << 12, shrunk: 6 };
/// The most parents in one thread's task, and the tasks for each thread in a round.
const TASK: Threshold<usize> = Threshold { usual: 1 << 9, shrunk: 2 };
const TASKS_A_THREAD: Threshold<usize> = Threshold { usual: 8, shrunk: 1 };
/// Admitting is about half of the work, so with fewer threads than this, one of them does it all.
const FEWEST_FOR_SHARDS: Threshold<usize> = Threshold { usual: 4, shrunk: 3 };
/// About the bytes that one thread's batches take in a round.
const ROOM_A_THREAD: u64 = 8 << 20;

/// How the work on a layer is shared among threads.
pub struct Round<'a> {
    pub pool: &'a ThreadPool,
    /// Parents in one task.
    task: usize,
    tasks: usize,
    /// Set if all threads admit children, and not only one.
    shards: Option<usize>,
}

impl<'a> Round<'a> {
    pub fn for_layer(width: usize, keying: Keying, budget: &'a Budget) -> Option<Self> {
        let pool = (width >= budget.threshold(FEWEST_SHARED)).then(|| budget.pool())??;
        let threads = pool.current_num_threads();
        // Near the limit, one thread gets further than several, whose batches take room.
        drop(budget.charge(threads as u64 * ROOM_A_THREAD).ok()?);
        let tasks = threads * budget.threshold(TASKS_A_THREAD);
        let task = width.div_ceil(tasks).min(budget.threshold(TASK));
        // Setting a bit takes less time than sorting its child into a shard would.
        let has_shards = threads >= budget.threshold(FEWEST_FOR_SHARDS) && keying != Keying::Direct;
        Some(Self { pool, task, tasks, shards: has_shards.then(|| (2 * threads).next_power_of_two()) })
    }
}

impl<S: State> Breadth<'_, S> {
    pub(super) fn advance_on_all_threads(
        &mut self,
        space: &Shared<S>,
        layer: Range<Id>,
        round: &Round,
        stop: Stop,
    ) -> Result<Option<Id>, Limit> {
        let (budget, keying, size) = (self.budget, self.seen.keying, round.task * round.tasks);
        let tasks = || (0..round.tasks).map(|_| Task::default()).collect::<Vec<_>>();
        let (mut listing, mut making, mut made) = (tasks(), tasks(), 0);
        // Each pays for the two batches in its place, and notes the size that it has paid for.
        let mut charges: Vec<(Charge, u64)> = (0..round.tasks).map(|_| (budget.no_charge(), 0)).collect();
        for first in (0..layer.len() + size).step_by(size) {
            let places = first.min(layer.len())..layer.len().min(first + size);
            // The lists move as they grow, so the makers get copies.
            let states = self.states[layer.start..][places.clone()].to_vec();
            let arrivals =
                self.parents_arrivals.get(places.clone()).filter(|_| self.skips).unwrap_or_default().to_vec();
            let (first, lists_stuck) = ((layer.start + places.start) as u32, self.keep == Keep::LastLayer);
            let parents = Parents { states: &states, arrivals: &arrivals, first, lists_stuck };
            let make = |(first, (task, (charge, paid))): (usize, (&mut Task<S>, &mut (Charge, u64)))| {
                let (mut places, mut meter) = (first..states.len().min(first + round.task), budget.meter());
                while !places.is_empty() {
                    task.batch.fill(space, &parents, &mut places, &mut meter, budget.tuning())?;
                    let more = task.batch.bytes(space.heap_bytes()).saturating_sub(*paid);
                    if more > 0 {
                        charge.add(2 * more)?;
                        *paid += more;
                    }
                }
                task.batch.find_keys(space, keying);
                if let Some(shards) = round.shards {
                    task.sort(shards);
                }
                Ok(())
            };
            let work = (0..states.len()).step_by(round.task).zip(making.iter_mut().zip(&mut charges)).collect();
            let list = || self.list(space, &mut listing[..made], round.shards.is_some(), stop);
            let (stopped, next) = rayon::join(list, || budget.share(work, true, make));
            if let Some(stopped) = stopped? {
                return Ok(Some(stopped));
            }
            made = next?.len();
            if let Some(shards) = round.shards {
                self.seen.mark(&mut making[..made], &self.states, shards)?;
            }
            std::mem::swap(&mut listing, &mut making);
        }
        Ok(None)
    }

    /// Adds the new children of some tasks to the list, and gives the one to stop at.
    fn list(
        &mut self,
        space: &Shared<S>,
        tasks: &mut [Task<S>],
        are_marked: bool,
        stop: Stop,
    ) -> Result<Option<Id>, Limit> {
        for task in tasks {
            let first = self.states.len();
            if are_marked {
                self.seen.number(task, self.states.len());
                self.states.reserve(task.batch.kept.len())?.extend(task.batch.kept_states());
                self.note_origins(&mut task.batch)?;
            } else {
                self.admit(&mut task.batch)?;
            }
            if let Some(stopped) = self.stopping_place(space, first, stop) {
                return Ok(Some(stopped));
            }
        }
        Ok(None)
    }
}
