//! Visits a whole space breadth first, one position at a time. It fits any space.

use super::{Breadth, Budget, Keep, Layers, Limit, Meter, SharedSpace};

pub struct Tour<'a, P: SharedSpace> {
    space: &'a P,
    search: Breadth<'a, P>,
    meter: Meter<'a>,
    pub goals: u64,
    /// The first position of the deepest layer.
    pub farthest: P::State,
}

impl<'a, P: SharedSpace> Tour<'a, P> {
    pub fn new(space: &'a P, start: P::State, budget: &'a Budget) -> Result<Self, Limit> {
        let search = Breadth::new(space, vec![start.clone()], Keep::LastLayer, budget)?;
        Ok(Self { space, search, meter: budget.meter(), goals: space.is_goal(&start).into(), farthest: start })
    }

    pub fn dead_ends(&self) -> u64 {
        self.search.dead_ends()
    }
}

impl<P: SharedSpace> Layers for Tour<'_, P> {
    fn advance(&mut self) -> Result<u64, Limit> {
        self.search.advance(&mut self.meter, |_| false)?;
        let (layer, weight) = (self.search.layer(), |state| self.space.weight(state));
        self.goals += layer.iter().filter(|state| self.space.is_goal(state)).map(weight).sum::<u64>();
        self.farthest = layer.first().unwrap_or(&self.farthest).clone();
        Ok(layer.iter().map(weight).sum())
    }

    fn has_no_goal_yet(&self) -> bool {
        self.goals == 0
    }
}
