//! What the cases of one puzzle share: its moves and the look of its goal, with all that is built from those.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::backtrack::Accepts;
use super::chain::Chain;
use super::factorise;
use super::permutation::{Colouring, Permutation};
use super::phases::{Effort, Phases};
use super::poses::Poses;
use super::words::Word;
use crate::runtime::{Budget, Limit, Recent, Threshold, memoised};
use crate::sweep::permutations::Twisty;

/// From the quickest to the one with the shortest solutions. For a cube they take about 0.1, 0.4 and 1.5 s.
pub const EFFORTS: [Threshold<Effort>; 3] = [
    Threshold { usual: Effort { entries: 2.5e5, work: 1e6 }, shrunk: Effort { entries: 16.0, work: 32.0 } },
    Threshold { usual: Effort { entries: 2e6, work: 1.2e7 }, shrunk: Effort { entries: 48.0, work: 256.0 } },
    Threshold { usual: Effort { entries: 6e6, work: 6e7 }, shrunk: Effort { entries: 128.0, work: 512.0 } },
];

pub struct Solver {
    pub(super) moves: Vec<Permutation>,
    pub(super) poses: Poses,
    /// Places have one colour if the goal accepts the same stickers in both.
    goal: Colouring,
    chain: OnceLock<Chain>,
    phases: [OnceLock<Phases>; EFFORTS.len()],
}

/// A goal that is more than tests of single cells needs one solver for those tests, and one for its positions.
const MOST_CACHED: usize = 2;

#[derive(Default)]
pub struct Cache(Recent<Solver, MOST_CACHED>);

impl Cache {
    pub fn solver(&self, twisty: &Twisty, accepts: &Accepts) -> Arc<Solver> {
        let moves = twisty.turns.iter().map(|turn| Permutation::taking(turn)).collect_vec();
        let goal = Colouring::by(accepts.len(), |place| &accepts[usize::from(place)]);
        let fits = |solver: &Solver| solver.moves == moves && solver.goal == goal;
        self.0.find(fits).unwrap_or_else(|| {
            let (poses, moves, goal) = (Poses::new(goal.len(), &moves, &twisty.pieces), moves.clone(), goal.clone());
            self.0.keep(Solver { moves, poses, goal, chain: OnceLock::new(), phases: Default::default() }, fits)
        })
    }
}

impl Solver {
    /// Its base has the pieces with the fewest look-alikes first, so that backtracking fails early.
    pub fn chain(&self, budget: &Budget) -> Result<&Chain, Limit> {
        memoised(&self.chain, || {
            let goal = self.poses.refined(&self.goal);
            let base = self.poses.homes.iter().copied().sorted_by_key(|&home| goal.like(home).count()).collect_vec();
            Chain::of(goal.len(), &base, &self.moves, budget)
        })
    }

    /// A word that takes an element of the group to one that looks like the goal, with one of the [`EFFORTS`]. It is
    /// the same whatever has been solved before.
    pub fn solve(&self, position: &Permutation, effort: usize, budget: &Budget) -> Result<Word, Limit> {
        let phases = memoised(&self.phases[effort], || {
            let goal = self.poses.refined(&self.goal);
            Phases::new(&self.moves, &self.poses, &goal, budget.threshold(EFFORTS[effort]), budget)
        })?;
        let _charge = budget.charge(phases.bytes())?;
        if let Some(word) = phases.solve(position, budget)? {
            return Ok(word);
        }
        let mut word = factorise::undo(position, self.chain(budget)?, &self.moves, budget)?;
        phases.shorten(&mut word, budget)?;
        Ok(word)
    }
}
