//! The fewest moves to a goal: breadth first from the start, and from the goals too once they are given.
//!
//! Each side finishes a layer before the other begins one, and looks each new position up among all of the
//! other's. So until they meet no solution is as short as their two depths together, and the first meeting is a best one.

use super::{Breadth, Budget, Keep, Limit, Shared, State};

/// What a search that may pause has come to.
pub enum Outcome<S> {
    /// The positions from the start to a goal.
    Path(Vec<S>),
    Nothing,
    Paused,
}

pub struct Shortest<'a, S: State> {
    space: &'a Shared<'a, S>,
    forward: Breadth<'a, S>,
    backward: Option<Breadth<'a, S>>,
    max_moves: Option<u64>,
    /// The positions in the layers expanded so far.
    expanded: u64,
    budget: &'a Budget,
}

impl<'a, S: State> Shortest<'a, S> {
    pub fn new(space: &'a Shared<'a, S>, start: S, max_moves: Option<u64>, budget: &'a Budget) -> Result<Self, Limit> {
        let forward = Breadth::new(space, vec![start], Keep::Paths, budget)?;
        Ok(Self { space, forward, backward: None, max_moves, expanded: 0, budget })
    }

    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// Also searches from every goal, in the space whose moves are reversed. Call it while paused.
    pub fn add_backward(&mut self, reversed: &'a Shared<'a, S>, goals: Vec<S>) -> Result<(), Limit> {
        self.backward = Some(Breadth::new(reversed, goals, Keep::Paths, self.budget)?);
        Ok(())
    }

    /// Searches on, but pauses before a layer that would bring its work so far past `nodes`.
    pub fn run(&mut self, nodes: u64) -> Result<Outcome<S>, Limit> {
        let Self { space, forward, backward, budget, .. } = self;
        if forward.depth() == 0 && space.is_goal(&forward.layer()[0]) {
            return Ok(Outcome::Path(forward.path(0)));
        }
        let mut meter = budget.meter();
        loop {
            let depth = forward.depth() + backward.as_ref().map_or(0, Breadth::depth);
            let width = forward.layer().len().min(backward.as_ref().map_or(usize::MAX, |side| side.layer().len()));
            if width == 0 {
                return Ok(Outcome::Nothing);
            }
            budget.clear(depth);
            if self.max_moves == Some(depth) {
                return Err(Limit::Moves);
            }
            if self.expanded + width as u64 > nodes {
                return Ok(Outcome::Paused);
            }
            self.expanded += width as u64;
            let Some(backward) = backward else {
                match forward.advance(&mut meter, &mut |state| space.is_goal(state))? {
                    Some(goal) => return Ok(Outcome::Path(forward.path(goal))),
                    None => continue,
                }
            };
            let (near, far) =
                if forward.layer().len() == width { (&mut *forward, &*backward) } else { (&mut *backward, &*forward) };
            if let Some(met) = near.advance(&mut meter, &mut |state| far.has_met(state))? {
                let met = near.states()[met].clone();
                let half = |side: &Breadth<S>| {
                    side.path(side.states().iter().rposition(|state| *state == met).expect("both sides met it"))
                };
                return Ok(Outcome::Path(
                    half(forward).into_iter().chain(half(backward).into_iter().rev().skip(1)).collect(),
                ));
            }
        }
    }
}
