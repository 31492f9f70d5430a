//! Chooses the search that visits a whole space.

use itertools::Itertools;

use super::job::Job;
use super::{Exploration, ExploreOptions};
use crate::machine::Packed;
use crate::model::AtGoal;
use crate::search::{LOST, Limit, Tour, Web, layers};
use crate::sweep::Census;

impl<S: Packed> Job<'_, S> {
    pub fn explore(&self, options: ExploreOptions) -> Result<Exploration, Limit> {
        let mut exploration = self.tour()?;
        if options.winning || options.hardest {
            let web =
                Web::new(&self.machine.moves(AtGoal::PlayOn, self.budget), self.start.clone(), None, self.budget)?;
            let distances = web.distances_to_goal()?;
            let winning = distances.iter().positions(|&distance| distance != LOST);
            exploration.winning = options.winning.then(|| winning.clone().count() as u64);
            let hardest = winning.rev().max_by_key(|&id| distances[id]).filter(|_| options.hardest);
            exploration.hardest = hardest.map(|id| (self.position(&web.states[id]), distances[id].into()));
        }
        Ok(exploration)
    }

    fn tour(&self) -> Result<Exploration, Limit> {
        self.method.set("bfs");
        let space = self.machine.moves(AtGoal::PlayOn, self.budget);
        let mut tour = Tour::new(&space, self.start.clone(), self.budget)?;
        let by_depth = layers::sizes(&mut tour, self.budget)?;
        let farthest = self.machine.unpack(&tour.farthest);
        Ok(self.exploration(by_depth, Census { goals: tour.goals, dead_ends: tour.dead_ends(), farthest }))
    }

    fn exploration(&self, by_depth: Vec<u64>, census: Census) -> Exploration {
        let Census { goals, dead_ends, farthest } = census;
        let farthest = self.position(&self.machine.pack(&farthest));
        Exploration { by_depth, goals, dead_ends, farthest, winning: None, hardest: None, symmetries: None }
    }
}
