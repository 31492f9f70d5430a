//! A generator and a heuristic as the tree that IDA* searches.

use super::Heuristic;
use crate::analysis::MovePruning;
use crate::runtime::{Budget, cpu};
use crate::search::ida::{Branch, Tree};
use crate::search::{Distance, Space};
use crate::successors::{Generator, Moves, Packed};

/// Counts steps and ignores costs, which is the usual case and the fast one. A bound's cost is unused.
pub struct ByTransitions<'a, S: Packed> {
    pub budget: &'a Budget,
    pub generator: &'a Generator<S>,
    pub heuristic: &'a Heuristic,
    pub move_pruning: &'a MovePruning,
}

#[derive(Clone)]
pub struct Reached<S> {
    pub state: S,
    /// The transition that led here; at the root, the number of transitions.
    transition: u32,
}

impl<S: Packed> ByTransitions<'_, S> {
    pub fn root(&self, state: S) -> Reached<S> {
        Reached { state, transition: self.generator.table().transitions.len() as u32 }
    }
}

impl<S: Packed> Tree for ByTransitions<'_, S> {
    type Node = Reached<S>;
    type Position = S;
    type Cost = ();

    #[inline(always)]
    fn way(node: &Self::Node) -> (&S, ()) {
        (&node.state, ())
    }

    fn expand(
        &self,
        parents: &[Branch<Self::Node>],
        first: u32,
        moves: u64,
        bound: Distance,
        children: &mut Vec<Branch<Self::Node>>,
    ) -> Option<Distance> {
        for (parent, (Reached { state, transition: last }, _)) in (first..).zip(parents) {
            let transitions = self.move_pruning.after(*last as usize);
            self.generator.steps_among(
                state,
                self.budget,
                |word| transitions[word],
                |transition, child, _| {
                    children.push((Reached { state: child, transition: transition as u32 }, parent));
                    true
                },
            );
        }
        let (steps, mut beyond) = (self.heuristic.steps(), u64::MAX);
        cpu::retain_unpredictable(
            children,
            0,
            #[inline(always)]
            |_, (child, _)| {
                let total = steps(child.state.words()).map_or(u64::MAX, |steps| moves + 1 + u64::from(steps));
                beyond = beyond.min(std::hint::select_unpredictable(total <= bound.1, u64::MAX, total));
                total <= bound.1
            },
        );
        (beyond != u64::MAX).then_some((0, beyond))
    }

    fn is_goal(&self, node: &Self::Node) -> bool {
        self.generator.is_goal(&node.state)
    }

    fn heap_bytes(&self) -> usize {
        self.generator.single_steps(self.budget).heap_bytes()
    }
}

/// Fits any metric, and any costs above zero. It prunes only the move straight back.
pub struct ByMoves<'a, S: Packed, H> {
    pub space: Moves<'a, S>,
    /// The distance still to go, or `None` from a dead position.
    pub heuristic: H,
    pub may_overestimate: bool,
    /// If false, every move is taken to cost nothing, and only moves are counted.
    pub has_costs: bool,
    pub max_moves: Option<u64>,
}

impl<S: Packed, H: Fn(&S) -> Option<Distance> + Sync> Tree for ByMoves<'_, S, H> {
    /// A position, the one before it, and the cost so far.
    type Node = (S, S, u128);
    type Position = S;
    type Cost = u128;

    #[inline(always)]
    fn way(node: &Self::Node) -> (&S, u128) {
        (&node.0, node.2)
    }

    fn expand(
        &self,
        parents: &[Branch<Self::Node>],
        first: u32,
        moves: u64,
        bound: Distance,
        children: &mut Vec<Branch<Self::Node>>,
    ) -> Option<Distance> {
        let mut beyond = None;
        for (parent, ((state, before, so_far), _)) in (first..).zip(parents) {
            self.space.successors(state, &mut |child, cost| {
                let left = (self.heuristic)(&child);
                let Some(left) = left.filter(|_| child != *before) else { return };
                let cost = if self.has_costs { so_far + u128::from(cost) } else { 0 };
                let total = (if self.has_costs { cost + left.0 } else { 0 }, moves + 1 + left.1);
                if self.max_moves.is_some_and(|most| total.1 > most) {
                    return;
                }
                if total > bound {
                    beyond = Some(beyond.map_or(total, |least| total.min(least)));
                } else {
                    children.push(((child, state.clone(), cost), parent));
                }
            });
        }
        beyond
    }

    fn is_goal(&self, (state, ..): &Self::Node) -> bool {
        self.space.is_goal(state)
    }

    fn may_overestimate(&self) -> bool {
        self.may_overestimate
    }

    fn heap_bytes(&self) -> usize {
        2 * self.space.heap_bytes()
    }
}
