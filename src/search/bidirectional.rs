//! The fewest moves to a goal: breadth first from the start, and from the goals too once they are given.
//!
//! Each side finishes a layer before the other begins one, and looks each new position up among all of the
//! other's. So until they meet no solution is as short as their two depths together, and the first meeting is a best one.

use foldhash::{HashMap, HashSet};

use super::index::Id;
use super::{Breadth, Keep, Shared, State, Stop};
use crate::runtime::{Budget, Limit, Meter};

pub struct Bidirectional<'a, S: State> {
    forward: Breadth<'a, S>,
    backward: Option<Breadth<'a, S>>,
    keep: Keep,
    /// The goal that the forward side came to, while it was alone.
    goal: Option<Id>,
    /// The positions that are in the last layers of both sides.
    meeting: Vec<S>,
    /// The positions in the layers expanded so far.
    expanded: u64,
    budget: &'a Budget,
}

impl<'a, S: State> Bidirectional<'a, S> {
    /// `keep` is `Paths` to ask for [`Self::first_path`], or `Ids` to ask for [`Self::depth_on_best_path`].
    pub fn new(space: &Shared<S>, start: S, keep: Keep, budget: &'a Budget) -> Result<Self, Limit> {
        let goal = space.is_goal(&start).then_some(0);
        let forward = Breadth::new(space, vec![start], keep, budget)?;
        Ok(Self { forward, backward: None, keep, goal, meeting: Vec::new(), expanded: 0, budget })
    }

    /// From now on it also searches from every goal, in the space whose moves are reversed.
    pub fn add_backward(&mut self, reversed: &Shared<S>, goals: Vec<S>) -> Result<(), Limit> {
        self.backward = Some(Breadth::new(reversed, goals, self.keep, self.budget)?);
        Ok(())
    }

    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// The moves of a best solution if it is solved. Otherwise no solution has this many or fewer.
    pub fn depth(&self) -> u64 {
        self.forward.depth() + self.backward.as_ref().map_or(0, Breadth::depth)
    }

    /// The size of the layer that it will expand next: 0 if there is no solution.
    pub fn width(&self) -> usize {
        let backward = self.backward.as_ref().map_or(usize::MAX, |side| side.layer().len());
        self.forward.layer().len().min(backward)
    }

    pub fn is_solved(&self) -> bool {
        self.goal.is_some() || !self.meeting.is_empty()
    }

    /// Expands the narrower side's layer. `reversed` is not used until there is a backward side.
    pub fn advance(&mut self, space: &Shared<S>, reversed: &Shared<S>, meter: &mut Meter) -> Result<(), Limit> {
        let width = self.width();
        self.expanded += width as u64;
        let Some(backward) = &mut self.backward else {
            self.goal = self.forward.advance(space, meter, Stop::AtGoal)?;
            return Ok(());
        };
        let (near, far, space) = if self.forward.layer().len() == width {
            (&mut self.forward, &*backward, space)
        } else {
            (backward, &self.forward, reversed)
        };
        near.advance(space, meter, Stop::Never)?;
        self.meeting = far.met_among(space, near.layer());
        Ok(())
    }

    /// Once it is solved: how many moves from the start a position is, if it may lie on a best path short of its end.
    pub fn depth_on_best_path(&self, state: &S) -> Option<u64> {
        let from_goal = || self.backward.as_ref()?.depth_of(state);
        self.forward.depth_of(state).or_else(|| Some(self.depth() - from_goal()?))
    }

    /// Once it is solved from the start alone: the first best path in the order of the space searched.
    pub fn forward_path(&self) -> Option<Vec<S>> {
        self.goal.map(|goal| self.forward.path(goal))
    }

    /// Once the two sides have met: the first best path in the order of the `real` space, of which the spaces
    /// searched may hold only one position for each `class`.
    pub fn first_path(
        &self,
        start: S,
        real: &Shared<S>,
        reversed: &Shared<S>,
        class: &dyn Fn(&S) -> S,
    ) -> Result<Vec<S>, Limit> {
        let backward = self.backward.as_ref().expect("two sides have met");
        // Only some positions of a forward layer lead on to the meeting, but all of a backward layer lead to a goal.
        let mut leading = vec![self.meeting.clone()];
        for layer in self.forward.layers().rev().skip(1) {
            self.budget.poll()?;
            let mut earlier = HashSet::default();
            for state in &leading[leading.len() - 1] {
                reversed.successors(state, &mut |before, _| _ = earlier.insert(before));
            }
            leading.push(layer.iter().filter(|state| earlier.contains(state)).cloned().collect());
        }
        let (mut path, mut children) = (vec![start], Vec::new());
        for layer in leading.iter().rev().skip(1).map(Vec::as_slice).chain(backward.layers().rev().skip(1)) {
            real.children(&path[path.len() - 1], &mut children);
            let places: HashMap<_, _> = children.iter().map(class).zip(0..children.len()).rev().collect();
            let first = layer.iter().filter_map(|state| places.get(state)).min();
            let first = first.ok_or_else(|| self.budget.poisoned().expect("each layer leads to the next"))?;
            path.push(children.swap_remove(*first));
            children.clear();
        }
        Ok(path)
    }
}
