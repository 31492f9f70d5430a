//! Visits a whole space breadth first, one position at a time. It fits any space.

use super::{Breadth, Budget, Keep, Layers, Limit, Meter, Recall, Shared, State};

pub struct Tour<'a, S: State> {
    space: &'a Shared<'a, S>,
    search: Breadth<'a, S>,
    meter: Meter<'a>,
    recall: &'a dyn Fn() -> Recall,
    pub goals: u64,
    /// The first position of the deepest layer.
    pub farthest: S,
}

impl<'a, S: State> Tour<'a, S> {
    pub fn new(
        space: &'a Shared<'a, S>,
        start: S,
        recall: &'a dyn Fn() -> Recall,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let search = Breadth::new(space, vec![start.clone()], Keep::LastLayer, budget)?;
        Ok(Self { space, search, meter: budget.meter(), recall, goals: space.is_goal(&start).into(), farthest: start })
    }

    pub fn dead_ends(&self) -> u64 {
        self.search.dead_ends()
    }
}

impl<S: State> Layers for Tour<'_, S> {
    fn advance(&mut self) -> Result<u64, Limit> {
        self.search.forget(self.recall)?;
        self.search.advance(&mut self.meter, &|_| false)?;
        let (layer, weight) = (self.search.layer(), |state| self.space.weight(state));
        self.goals += layer.iter().filter(|state| self.space.is_goal(state)).map(weight).sum::<u64>();
        self.farthest = layer.first().unwrap_or(&self.farthest).clone();
        Ok(layer.iter().map(weight).sum())
    }

    fn has_no_goal_yet(&self) -> bool {
        self.goals == 0
    }
}
