//! Finds, lists or counts the solutions of a problem, a slice of work at a time.
//!
//! What is left to search is always a stack of nodes, so a search can pause, and threads can share it. Solutions come
//! in the order of one tree however it is cut up.

mod memo;
mod narrow;
mod order;
mod symmetry;
mod walk;

use std::ops::ControlFlow;

use num_bigint::BigUint;

use self::memo::Memo;
use self::walk::{Found, Walk};
use super::node::Node;
use super::problem::Problem;
use crate::model::{InstanceId, Model};
use crate::runtime::{Budget, Limit, Threshold};
use crate::search::Turn;

/// A search does this much work alone and plainly, before it turns to threads, symmetries and remembered counts.
const FIRST_TRY: Threshold<u64> = Threshold { usual: 2_000_000, shrunk: 150 };
/// The work of a thread between two sharings.
const SLICE: Threshold<u64> = Threshold { usual: 4_000_000, shrunk: 100 };
/// Of the count that remembers and the one that does not, the less promising gets one part of the work in so many.
const LESSER_SHARE: Threshold<u64> = Threshold { usual: 32, shrunk: 1 };

pub struct Search {
    problem: Problem,
    /// What is left, in the order of the tree. Each lane is one thread's task.
    lanes: Vec<Lane>,
    /// In nanoseconds, roughly.
    work: u64,
    count: BigUint,
    /// The first solution in the lanes that are done.
    first: Option<Vec<InstanceId>>,
    /// Whether a count has gone on long enough to [escalate](Self::escalate).
    has_escalated: bool,
    memo: Option<Memo>,
}

/// Nodes, the next one last, each with the number of nodes like it that it stands for.
type Lane = Vec<(Node, BigUint)>;

impl Search {
    pub fn new(problem: Problem) -> Self {
        let lanes = whole_tree(&problem);
        Self { problem, lanes, work: 0, count: BigUint::ZERO, first: None, has_escalated: false, memo: None }
    }

    /// After a search that found nothing, begins on solutions of one move more. False if there can be none.
    pub fn lengthen(&mut self) -> bool {
        let may_be_longer = self.problem.lengthen().is_some();
        if may_be_longer {
            (self.work, self.lanes) = (self.work(), whole_tree(&self.problem));
            (self.has_escalated, self.memo) = (false, None);
        }
        may_be_longer
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    pub fn work(&self) -> u64 {
        self.work + self.memo.as_ref().map_or(0, Memo::work)
    }

    /// Looks for the first solution, until its work is about `until`. Where no other search runs beside it, it may
    /// use threads: its work then depends on their number.
    pub fn first(&mut self, model: &Model, until: u64, budget: &Budget) -> Result<Turn<Vec<InstanceId>>, Limit> {
        while !self.lanes.is_empty() {
            let ends = self.round(self.problem.is_whole(), budget, |problem, lane, work| {
                let mut first = None;
                let mut keep = |moves| {
                    first = Some(moves);
                    ControlFlow::Break(())
                };
                Ok((walk(problem, model, lane, work, Some(&mut keep), budget)?.0, first))
            })?;
            if let Some((place, first)) = ends.into_iter().enumerate().find(|(_, first)| first.is_some()) {
                self.lanes.truncate(place);
                self.first = first;
            }
            if self.pauses(until) {
                return Ok(Turn::Paused);
            }
        }
        Ok(self.first.clone().map_or(Turn::Exhausted, Turn::Found))
    }

    /// Hands over the moves of each solution, in a legal order. Once it has handed one over, it does not pause.
    pub fn list(&mut self, model: &Model, until: u64, each: Found, budget: &Budget) -> Result<Turn<()>, Limit> {
        while !self.lanes.is_empty() {
            let (_held, slice) = (budget.charge(self.bytes())?, budget.threshold(SLICE).min(until));
            let (work, count) = walk(&self.problem, model, &mut self.lanes[0], slice, Some(&mut *each), budget)?;
            self.work += work;
            self.count += count;
            if self.pauses(if self.count == BigUint::ZERO { until } else { u64::MAX }) {
                return Ok(Turn::Paused);
            }
        }
        Ok(Turn::Exhausted)
    }

    /// Counts the sets of moves that are solutions.
    pub fn count(&mut self, model: &Model, until: u64, budget: &Budget) -> Result<Turn<BigUint>, Limit> {
        while !self.lanes.is_empty() {
            if self.work >= budget.threshold(FIRST_TRY) && !self.has_escalated {
                self.has_escalated = true;
                self.escalate(budget)?;
            } else if !self.remember(budget)? {
                let counts =
                    self.round(true, budget, |problem, lane, work| walk(problem, model, lane, work, None, budget))?;
                self.count += counts.into_iter().sum::<BigUint>();
            }
            if self.pauses(until) {
                return Ok(Turn::Paused);
            }
        }
        Ok(Turn::Found(self.count.clone()))
    }

    /// Begins again from one node for each class under the symmetries, and sets a count that remembers beside this one.
    fn escalate(&mut self, budget: &Budget) -> Result<(), Limit> {
        let Some(root) = self.problem.root.as_ref().filter(|_| self.problem.has_only_sums()) else { return Ok(()) };
        let mut roots = vec![(root.clone(), 1u8.into())];
        if self.problem.is_plain() {
            roots = symmetry::classes(&self.problem, root, budget)?;
            (self.lanes, self.count) = (vec![roots.clone()], BigUint::ZERO);
        }
        self.memo = Some(Memo::new(&self.problem, root, roots));
        Ok(())
    }

    /// Gives the count that remembers a turn, if one is due.
    fn remember(&mut self, budget: &Budget) -> Result<bool, Limit> {
        let Some(memo) = &mut self.memo else { return Ok(false) };
        let share = budget.threshold(LESSER_SHARE);
        let is_due = if memo.pays() { memo.work() / share <= self.work } else { memo.work() <= self.work / share };
        if is_due {
            match memo.advance(&self.problem, budget.threshold(SLICE) / 4, budget) {
                Ok(Some(count)) => (self.lanes, self.count) = (Vec::new(), count),
                Ok(None) if !memo.is_hopeless() => {}
                Ok(None) | Err(Limit::Memory) => {
                    self.work += memo.work();
                    self.memo = None;
                }
                Err(limit) => return Err(limit),
            }
        }
        Ok(is_due)
    }

    /// Gives the first few lanes a slice of work each. `run` gives the work that it did, and its result.
    fn round<T: Send>(
        &mut self,
        may_share: bool,
        budget: &Budget,
        run: impl Fn(&Problem, &mut Lane, u64) -> Result<(u64, T), Limit> + Sync,
    ) -> Result<Vec<T>, Limit> {
        let _held = budget.charge(self.bytes())?;
        let is_large = self.work >= budget.threshold(FIRST_TRY);
        let pool = if is_large && may_share { budget.pool() } else { None };
        // Some lanes end early, so there are more than threads.
        let wanted = pool.map_or(1, |pool| 4 * pool.current_num_threads());
        while self.lanes.len() < wanted
            && let Some(place) = self.lanes.iter().rposition(|lane| lane.len() > 1)
        {
            let nearest_the_root = self.lanes[place].remove(0);
            self.lanes.insert(place + 1, vec![nearest_the_root]);
        }
        let (problem, slice) = (&self.problem, budget.threshold(if is_large { SLICE } else { FIRST_TRY }));
        let lanes = self.lanes.iter_mut().take(wanted).collect();
        let ends = budget.share(lanes, wanted > 1, |lane| run(problem, lane, slice))?;
        self.work += ends.iter().map(|end| end.0).sum::<u64>();
        Ok(ends.into_iter().map(|end| end.1).collect())
    }

    /// Drops the lanes that are done. Gives whether others are left, and it is time to pause.
    fn pauses(&mut self, until: u64) -> bool {
        self.lanes.retain(|lane| !lane.is_empty());
        !self.lanes.is_empty() && self.work() >= until
    }

    fn bytes(&self) -> u64 {
        self.problem.cover.bytes + self.lanes.iter().flatten().map(|(node, _)| node.bytes() as u64).sum::<u64>()
    }
}

fn whole_tree(problem: &Problem) -> Vec<Lane> {
    problem.root.iter().map(|root| vec![(root.clone(), 1u8.into())]).collect()
}

/// Searches a lane for about so much work. Gives the work done and the solutions met. If `each` ends the search, the
/// lane is left empty.
fn walk<'a>(
    problem: &'a Problem,
    model: &'a Model,
    lane: &mut Lane,
    work: u64,
    each: Option<Found<'a, '_>>,
    budget: &'a Budget,
) -> Result<(u64, BigUint), Limit> {
    let (mut walk, mut count) = (Walk::new(problem, model, work, each, budget), BigUint::ZERO);
    while !walk.is_spent()
        && let Some((node, weight)) = lane.pop()
    {
        let (solutions, rest) = walk.subtree(node)?;
        count += &weight * solutions;
        match rest {
            ControlFlow::Continue(rest) => lane.extend(rest.into_iter().map(|node| (node, weight.clone()))),
            ControlFlow::Break(()) => lane.clear(),
        }
    }
    Ok((walk.work, count))
}
