//! One thread's depth-first search, for one slice of work.

use std::ops::ControlFlow;

use super::narrow::{self, Scratch};
use super::order;
use crate::cover::bits::Bits;
use crate::cover::node::Node;
use crate::cover::problem::{Branching, Problem};
use crate::model::{InstanceId, Model};
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit, Meter};

/// Takes the moves of a solution, in a legal order, and says whether to go on.
pub type Found<'a, 'f> = &'a mut (dyn FnMut(Vec<InstanceId>) -> ControlFlow<()> + 'f);

/// Why a search left a subtree early.
pub enum Halt {
    /// It wants no more solutions.
    Enough,
    Stopped(Limit),
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

pub struct Walk<'a, 'f> {
    pub problem: &'a Problem,
    model: &'a Model,
    each: Option<Found<'a, 'f>>,
    pub budget: &'a Budget,
    pub meter: Meter<'a>,
    pub level: Level,
    pub work: u64,
    until: u64,
    solutions: u64,
    pub scratch: Scratch,
}

impl<'a, 'f> Walk<'a, 'f> {
    pub fn new(
        problem: &'a Problem,
        model: &'a Model,
        until: u64,
        each: Option<Found<'a, 'f>>,
        budget: &'a Budget,
    ) -> Self {
        let (meter, level, scratch) = (budget.meter(), Level::best(), Scratch::default());
        Self { problem, model, each, budget, meter, level, work: 0, until: until.max(1), solutions: 0, scratch }
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.work >= self.until
    }

    /// Gives the solutions that it met below a node, and the nodes that are left, the next one last.
    pub fn subtree(&mut self, node: Node) -> Result<(u64, ControlFlow<(), Vec<Node>>), Limit> {
        let mut stack = vec![node];
        let rest = match self.search(&mut stack) {
            Ok(()) => ControlFlow::Continue(stack),
            Err(Halt::Enough) => ControlFlow::Break(()),
            Err(Halt::Stopped(limit)) => return Err(limit),
        };
        Ok((std::mem::take(&mut self.solutions), rest))
    }

    fn search(&mut self, stack: &mut Vec<Node>) -> Result<(), Halt> {
        let problem = self.problem;
        while !self.is_spent()
            && let Some(mut node) = stack.pop()
        {
            self.meter.tick()?;
            let (branching, live) = self.level.run(
                #[inline(always)]
                || (problem.settle(&mut node, &mut self.work), node.live.len()),
            );
            match branching {
                None => {}
                Some(Branching::Solved) => self.solved(|_| node.taken)?,
                Some(Branching::Item(item)) if problem.is_plain() && live <= self.budget.threshold(narrow::MOST) => {
                    stack.extend(narrow::search(self, &node, item)?.into_iter().rev());
                }
                Some(branching) => problem.children(&node, branching, stack),
            }
        }
        Ok(())
    }

    /// Takes a set of options that meets every condition, and is a solution if they can be played in some order.
    #[inline(always)]
    pub fn solved(&mut self, taken: impl FnOnce(&Self) -> Bits) -> Result<(), Halt> {
        if self.each.is_none() && self.problem.is_order_free() {
            self.solutions += 1;
            return Ok(());
        }
        self.hand_over(&taken(self))
    }

    fn hand_over(&mut self, taken: &Bits) -> Result<(), Halt> {
        let problem = self.problem;
        let mut moves = taken.iter().map(|option| problem.cover.options.all[option].instance).collect::<Vec<_>>();
        if !problem.is_order_free() {
            let legal = order::legal(self.model, &problem.start, &moves, &mut self.work, self.budget)?;
            let Some(legal) = legal else { return Ok(()) };
            moves = legal;
        }
        self.solutions += 1;
        match self.each.as_mut().map(|each| each(moves)) {
            Some(ControlFlow::Break(())) => Err(Halt::Enough),
            _ => Ok(()),
        }
    }
}
