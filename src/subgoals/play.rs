//! A line of play in the making, with the cells that it must leave as they are.

use itertools::Itertools;

use super::fetch::Fetch;
use super::shuffles::Shuffles;
use crate::model::CellId;
use crate::runtime::{Budget, Limit, List};
use crate::table::Code;

/// One try at some errands: the locked cells that it opens, and its nodes as a multiple of the least.
pub type Try = (usize, u64);
/// The least nodes of a try: so many, and so many more for each step between the value and its cell.
const NODES: u64 = 128;
const NODES_EACH_STEP: u64 = 32;

pub struct Play<'a> {
    pub position: Vec<Code>,
    pub is_locked: Vec<bool>,
    /// The transitions that led to the position.
    pub path: List<'a, u32>,
    /// What the nodes of every try are multiplied by.
    patience: u64,
    budget: &'a Budget,
}

impl<'a> Play<'a> {
    pub fn new(start: &[Code], patience: u64, budget: &'a Budget) -> Self {
        Self {
            position: start.to_vec(),
            is_locked: vec![false; start.len()],
            path: List::new(budget),
            patience,
            budget,
        }
    }

    /// Another that begins where this one stands, with nothing locked.
    pub fn aside(&self) -> Self {
        Self::new(&self.position, self.patience, self.budget)
    }

    /// Takes values to their homes, and leaves the locked cells as they were. Gives whether some try found a way. The
    /// cells that are opened are those nearest to either end of the first errand.
    pub fn run(&mut self, shuffles: &Shuffles, errands: &[(CellId, CellId)], tries: &[Try]) -> Result<bool, Limit> {
        let (source, home) = errands[0];
        let nearness = |&cell: &CellId| {
            let to_home = shuffles.distance(cell, home);
            (to_home.min(shuffles.distance(cell, source)), to_home)
        };
        let nodes = self.patience * (NODES + NODES_EACH_STEP * u64::from(shuffles.distance(source, home)));
        for &(opened, effort) in tries {
            let locked = shuffles.cells().filter(|cell| self.is_locked[cell.index()]);
            let opened = locked.k_smallest_by_key(opened, nearness).map(|cell| (cell, cell));
            let errands = errands.iter().copied().chain(opened).collect_vec();
            let fetch = Fetch::new(shuffles, &self.position, &self.is_locked, &errands);
            if let Some(path) = fetch.search(effort * nodes, self.budget)? {
                return self.make(shuffles, &path).map(|()| true);
            }
        }
        Ok(false)
    }

    pub fn make(&mut self, shuffles: &Shuffles, transitions: &[u32]) -> Result<(), Limit> {
        self.path.reserve(transitions.len())?.extend(transitions);
        transitions.iter().for_each(|&transition| shuffles.apply(transition, &mut self.position));
        Ok(())
    }
}
