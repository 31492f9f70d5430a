//! Visits a whole space breadth first, one position at a time. It fits any space.

use super::{Breadth, Keep, Layers, Recall, Shared, State};
use crate::runtime::{Budget, Limit, List, Meter};

pub struct Tour<'a, S: State> {
    space: &'a Shared<'a, S>,
    search: Breadth<'a, S>,
    meter: Meter<'a>,
    recall: &'a dyn Fn() -> Recall,
    budget: &'a Budget,
    pub goals: u64,
    /// The goals themselves, if it is to turn back from them.
    kept_goals: Option<List<'a, S>>,
    /// The first position of the deepest layer.
    pub farthest: S,
}

impl<'a, S: State> Tour<'a, S> {
    pub fn new(
        space: &'a Shared<'a, S>,
        start: S,
        recall: &'a dyn Fn() -> Recall,
        will_turn_back: bool,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let search = Breadth::new(space, vec![start.clone()], Keep::LastLayer, budget)?;
        let kept_goals = will_turn_back.then(|| List::owning(space.heap_bytes(), budget));
        let mut tour =
            Self { space, search, meter: budget.meter(), recall, budget, goals: 0, kept_goals, farthest: start };
        tour.note_layer().map(|_| tour)
    }

    pub fn dead_ends(&self) -> u64 {
        self.search.dead_ends()
    }

    /// After the last layer: searches again from the goals, and gives the depth of that search.
    pub fn depth_from_goals(&mut self) -> Result<u64, Limit> {
        let goals = self.kept_goals.take().expect("it was made to turn back");
        self.search = Breadth::new(self.space, goals.to_vec(), Keep::LastLayer, self.budget)?;
        drop(goals);
        while !self.search.layer().is_empty() {
            self.farthest = self.search.layer()[0].clone();
            self.next_layer()?;
        }
        Ok(self.search.depth() - 1)
    }

    fn next_layer(&mut self) -> Result<(), Limit> {
        self.search.forget(self.space, self.recall)?;
        self.search.advance(self.space, &mut self.meter, &|_| false).map(drop)
    }

    /// Counts the deepest layer's goals, and gives its size.
    fn note_layer(&mut self) -> Result<u64, Limit> {
        let (layer, weight) = (self.search.layer(), |state| self.space.weight(state));
        for goal in layer.iter().filter(|state| self.space.is_goal(state)) {
            self.goals += weight(goal);
            self.kept_goals.iter_mut().try_for_each(|goals| goals.push(goal.clone()))?;
        }
        self.farthest = layer.first().unwrap_or(&self.farthest).clone();
        Ok(layer.iter().map(weight).sum())
    }
}

impl<S: State> Layers for Tour<'_, S> {
    fn advance(&mut self) -> Result<u64, Limit> {
        self.next_layer()?;
        self.note_layer()
    }

    fn has_no_goal_yet(&self) -> bool {
        self.goals == 0
    }
}
