//! Counts, lists or takes the first of the best solutions, whichever search has found them.
//!
//! An exact search ends by knowing how far from the start each position of a best path is. The moves that add just
//! their own cost to that make an acyclic graph, whose paths to a goal are the best solutions.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::listing::{Each, Listing};
use super::sets;
use crate::analysis::Orbits;
use crate::plan::query::Query;
use crate::plan::scheduler::strategy::{Outcome, Step};
use crate::plan::task::view::View;
use crate::runtime::Limit;
use crate::search::path_count::{ByLayers, Child};
use crate::search::{Distance, Filtered, Shared, Space, paths};
use crate::successors::Packed;

pub struct BestPaths<'a, S: Packed> {
    /// Each of its paths from the start to a goal is a best solution, and there are no others. It may have dead ends.
    pub graph: &'a Shared<'a, S>,
    pub distance: Distance,
    /// Classes of positions that have as many paths onward as each other.
    pub orbits: Option<&'a Orbits<S>>,
}

/// The moves that keep to a best path from the start, and go no farther than `best`.
pub fn graph<'a, P: Space + Sync>(
    space: &'a P,
    distance: &'a (impl Fn(&P::State) -> Option<Distance> + Sync),
    best: Distance,
) -> impl Space<State = P::State> + Sync + 'a {
    let keeps = move |state: &P::State| {
        let here = distance(state);
        move |next: &P::State, cost: u64| {
            let Some((so_far, moves)) = here else { return false };
            let there = (so_far + u128::from(cost), moves + 1);
            there <= best && distance(next) == Some(there)
        }
    };
    Filtered { space, keeps }
}

/// Replaces each child by the position that stands for its class.
pub fn classify<S: Packed>(orbits: Option<&Orbits<S>>) -> impl Fn(&mut [Child<S>]) + Sync {
    move |children| {
        if let Some(orbits) = orbits {
            orbits.lower(children, |child| &mut child.0);
        }
    }
}

pub fn counted(solutions: BigUint, distance: Distance) -> Step {
    if solutions == BigUint::ZERO { Step::EXHAUSTED } else { Step::Done(Outcome::Counted(solutions, distance)) }
}

impl<S: Packed> BestPaths<'_, S> {
    /// Answers the task's query.
    pub fn answer(&self, view: &View<S>) -> Result<Step, Limit> {
        match view.task.query {
            Query::Count if !view.task.model.ordered => {
                Ok(counted(sets::list(view, self.graph, &mut |_| ControlFlow::Continue(()))?.into(), self.distance))
            }
            Query::List(_, each) if !view.task.model.ordered => {
                list(view, |found| sets::list(view, self.graph, found), each)
            }
            Query::Count => self.count(view, vec![view.start()]),
            Query::List(_, each) => {
                list(view, |found| paths::list(self.graph, view.start(), view.task.budget, found), each)
            }
            _ => {
                let mut first = None;
                paths::list(self.graph, view.start(), view.task.budget, &mut |path| {
                    first = Some(view.solution(path));
                    ControlFlow::Break(())
                })?;
                Ok(first.transpose()?.map_or(Step::EXHAUSTED, |first| Step::Done(Outcome::Solved(first))))
            }
        }
    }

    /// Counts the paths from any of some positions, in every order.
    pub fn count(&self, view: &View<S>, starts: Vec<S>) -> Result<Step, Limit> {
        let mut count = ByLayers::new(self.graph, starts, view.task.budget)?;
        while count.width() > 0 {
            count.advance(self.graph, &classify(self.orbits))?;
        }
        Ok(counted(count.total, self.distance))
    }
}

/// Takes a path of positions, and says whether to go on.
pub type Found<'f, S> = &'f mut dyn FnMut(&[S]) -> ControlFlow<()>;

/// Hands each path that `walk` finds to the caller, as a solution.
pub fn list<S: Packed>(
    view: &View<S>,
    walk: impl FnOnce(Found<S>) -> Result<u64, Limit>,
    each: Each,
) -> Result<Step, Limit> {
    let mut listing = Listing::new(each, view.task.budget);
    let walked = walk(&mut |path| listing.add(|| view.solution(path)));
    listing.end(walked.map(drop))
}
