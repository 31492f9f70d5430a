//! The fewest moves to a goal: breadth first from the start, and from the goals too once they are given.
//!
//! Each side finishes a layer before the other begins one, and looks each new position up among all of the
//! other's. So until they meet no solution is as short as their two depths together, and the first meeting is a best
//! one. Of the best solutions it gives the first in the space's order, as a search from the start alone would.

use foldhash::{HashMap, HashSet};

use super::{Breadth, Keep, Shared, State};
use crate::runtime::{Budget, Limit};

/// What a search that may pause has come to.
pub enum Outcome<S> {
    /// The positions from the start to a goal.
    Path(Vec<S>),
    Nothing,
    Paused,
}

pub struct Bidirectional<'a, S: State> {
    space: &'a Shared<'a, S>,
    forward: Breadth<'a, S>,
    backward: Option<Breadth<'a, S>>,
    reversed: &'a Shared<'a, S>,
    max_moves: Option<u64>,
    /// The positions in the layers expanded so far.
    expanded: u64,
    budget: &'a Budget,
}

impl<'a, S: State> Bidirectional<'a, S> {
    pub fn new(space: &'a Shared<'a, S>, start: S, max_moves: Option<u64>, budget: &'a Budget) -> Result<Self, Limit> {
        let forward = Breadth::new(space, vec![start], Keep::Paths, budget)?;
        Ok(Self { space, forward, backward: None, reversed: space, max_moves, expanded: 0, budget })
    }

    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// No solution has this many moves or fewer, if the search is paused.
    pub fn depth(&self) -> u64 {
        self.forward.depth() + self.backward.as_ref().map_or(0, Breadth::depth)
    }

    /// Also searches from every goal, in the space whose moves are reversed. Call it while paused.
    pub fn add_backward(&mut self, reversed: &'a Shared<'a, S>, goals: Vec<S>) -> Result<(), Limit> {
        self.reversed = reversed;
        self.backward = Some(Breadth::new(reversed, goals, Keep::Paths, self.budget)?);
        Ok(())
    }

    /// Searches on, but pauses before a layer that would bring its work so far past `nodes`.
    pub fn run(&mut self, nodes: u64) -> Result<Outcome<S>, Limit> {
        self.run_for(nodes, self.space, &S::clone)
    }

    /// As [`Bidirectional::run`], where the space searched is made of the classes of a real one. From both ends, it
    /// gives the real space's first best solution.
    pub fn run_for(&mut self, nodes: u64, real: &Shared<S>, class: &dyn Fn(&S) -> S) -> Result<Outcome<S>, Limit> {
        let Self { space, forward, backward, budget, reversed, .. } = self;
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
                match forward.advance(*space, &mut meter, &|state| space.is_goal(state))? {
                    Some(goal) => return Ok(Outcome::Path(forward.path(goal))),
                    None => continue,
                }
            };
            let (near, far, side) = if forward.layer().len() == width {
                (&mut *forward, &*backward, *space)
            } else {
                (&mut *backward, &*forward, *reversed)
            };
            near.advance(side, &mut meter, &|_| false)?;
            let met = far.met_among(side, near.layer());
            if !met.is_empty() {
                return first_way(met, forward, backward, *reversed, real, class, budget).map(Outcome::Path);
            }
        }
    }
}

/// The first way through the positions where the two last layers meet.
fn first_way<S: State>(
    met: Vec<S>,
    forward: &Breadth<S>,
    backward: &Breadth<S>,
    reversed: &Shared<S>,
    real: &Shared<S>,
    class: &dyn Fn(&S) -> S,
    budget: &Budget,
) -> Result<Vec<S>, Limit> {
    // Only some positions of a forward layer lead on to the meeting, but all of a backward layer lead to a goal.
    let mut leading = vec![met];
    for layer in forward.layers().rev().skip(1) {
        budget.poll()?;
        let mut earlier = HashSet::default();
        for state in &leading[leading.len() - 1] {
            reversed.successors(state, &mut |before, _| _ = earlier.insert(before));
        }
        leading.push(layer.iter().filter(|state| earlier.contains(state)).cloned().collect());
    }
    let (mut path, mut children) = (vec![forward.states()[0].clone()], Vec::new());
    for layer in leading.iter().rev().skip(1).map(Vec::as_slice).chain(backward.layers().rev().skip(1)) {
        real.children(&path[path.len() - 1], &mut children);
        let places: HashMap<_, _> = children.iter().map(class).zip(0..children.len()).rev().collect();
        let first = layer.iter().filter_map(|state| places.get(state)).min();
        let first = first.ok_or_else(|| budget.spoiled().expect("each layer leads to the next"))?;
        path.push(children.swap_remove(*first));
        children.clear();
    }
    Ok(path)
}
