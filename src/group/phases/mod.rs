//! Short solutions by a chain of ever finer colourings, from the orbits down to the goal's.
//!
//! Each phase uses words that keep the last colouring to reach the next, by meeting in the middle, and hands its
//! shortest arrivals on. It is Thistlethwaite's method, with the subgroups chosen by [`subsets`] and [`part_way`].

mod beam;
mod expand;
mod macros;
mod near;
mod part_way;
mod phase;
mod space;
mod subsets;

use itertools::Itertools;

use self::beam::{Beam, Purpose};
use self::phase::Phase;
use self::space::Space;
use super::permutation::{Colouring, Permutation};
use super::poses::Poses;
use super::words::{Dictionary, Route, Sequence, Word, scatter};
use crate::runtime::{Budget, Limit, Threshold};

/// A phase's index is at most its table times its search, over this.
const SLACK: Threshold<f64> = Threshold { usual: 100.0, shrunk: 16.0 };
/// Past so many phases, each gets as much as one of so many would.
const MOST_SHARING: f64 = 8.0;
/// A small phase has at most these multiples of the square root of its index.
const BY_ROOT: Effort = Effort { entries: 16.0, work: 256.0 };
/// The arrivals that a phase hands on, and the solutions that are shortened.
const ARRIVALS: Threshold<usize> = Threshold { usual: 2000, shrunk: 8 };
const SOLUTIONS: usize = 30;
/// The short words that are known, and the longest stretch of a solution that is looked up among them.
const DICTIONARY: Threshold<usize> = Threshold { usual: 10_000, shrunk: 16 };
const WINDOW: usize = 24;
/// The multiples of its work and of its depth that a phase tries until it finds something. It mostly fails because the
/// pieces are farther away than its beam goes.
const TRIES: [(usize, usize); 3] = [(1, 1), (2, 5), (8, 40)];
/// If some phase still finds nothing, all begin again after a random move.
const ATTEMPTS: u64 = 2;

/// The entries of the tables, and the work on one position.
#[derive(Clone, Copy)]
pub struct Effort {
    pub entries: f64,
    pub work: f64,
}

pub struct Phases {
    space: Space,
    /// Each with the work of its search.
    phases: Vec<(Phase, usize)>,
    dictionary: Dictionary,
}

impl Phases {
    /// The goal's colouring must be [refined](Poses::refined).
    pub fn new(
        moves: &[Permutation],
        poses: &Poses,
        goal: &Colouring,
        effort: Effort,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let space = Space::new(moves, poses, goal);
        let dictionary = Dictionary::new(&space.poses.homes, &space.moves, budget.threshold(DICTIONARY), budget)?;
        let mut now = space.poses.orbits.clone();
        let log_most = effort.log_most_index(space.log_index(&now, &space.goal), budget);
        let parts = |from: &Colouring, to: &Colouring| (space.log_index(from, to) / log_most).ceil().max(1.0);
        let planned = subsets::colourings(&space, log_most, budget)?;
        let steps = [&now].into_iter().chain(&planned).tuple_windows();
        let each = effort.shared_among(steps.map(|(from, to)| parts(from, to)).sum());

        let (mut phases, mut charge) = (Vec::<(Phase, usize)>::new(), budget.no_charge());
        for target in &planned {
            while now != *target {
                let generators = match phases.last() {
                    Some((last, _)) => macros::after(last, &space, &dictionary, each.work as usize, budget)?,
                    None => Sequence::of_each(&space.moves),
                };
                if generators.is_empty() {
                    return Ok(Self { space, phases, dictionary });
                }
                let next = match parts(&now, target) {
                    ..=1.0 => target.clone(),
                    parts => {
                        let logs = [space.log_index(&now, target) / parts, log_most];
                        part_way::colouring(&space, &generators, [&now, target], logs, budget)?
                    }
                };
                let Effort { entries, work } = each.for_index(space.log_index(&now, &next));
                let phase = Phase::new(&space.poses, generators, [&now, &next], entries as usize, budget)?;
                charge.add(phase.bytes() as u64)?;
                phases.push((phase, work as usize));
                now = next;
            }
        }
        Ok(Self { space, phases, dictionary })
    }

    pub fn bytes(&self) -> u64 {
        self.phases.iter().map(|(phase, _)| phase.bytes() as u64).sum()
    }

    /// A word that takes a position to the goal's colouring, unless some phase finds no way.
    pub fn solve(&self, position: &Permutation, budget: &Budget) -> Result<Option<Word>, Limit> {
        let Space { moves, poses, goal, .. } = &self.space;
        let mut start = Route::new(self.space.extended(position).carried(&poses.homes));
        for attempt in 0..ATTEMPTS {
            let mut routes = vec![start.clone()];
            for number in 0..self.phases.len() {
                if routes.is_empty() {
                    break;
                }
                routes = self.advance(number, &routes, budget)?;
            }
            routes.retain(|route| goal.is_kept_by(&poses.permutation(&route.poses)));
            for route in &mut routes {
                self.shorten(&mut route.word, budget)?;
            }
            if let Some(best) = routes.into_iter().min_by_key(|route| route.word.len()) {
                return Ok(Some(best.word));
            }
            start = start.then(&Sequence::of_each(moves)[(scatter(attempt) % moves.len() as u64) as usize]);
        }
        Ok(None)
    }

    pub fn shorten(&self, word: &mut Word, budget: &Budget) -> Result<(), Limit> {
        self.dictionary.shorten(word, WINDOW, budget)
    }

    /// The arrivals of one phase. There is a start.
    fn advance(&self, number: usize, starts: &[Route], budget: &Budget) -> Result<Vec<Route>, Limit> {
        let (phase, work) = &self.phases[number];
        let is_last = number + 1 == self.phases.len();
        let (purpose, arrivals) =
            if is_last { (Purpose::Finish, SOLUTIONS) } else { (Purpose::Onward, budget.threshold(ARRIVALS)) };
        for (harder, deeper) in TRIES {
            let found = Beam { phase, purpose, work: harder * work, deeper, arrivals, budget }.run(starts)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }
}

impl Effort {
    fn shared_among(self, phases: f64) -> Self {
        Self { entries: self.entries / phases.min(MOST_SHARING), work: self.work / phases.min(MOST_SHARING) }
    }

    fn for_index(self, log_index: f64) -> Self {
        let root = (log_index / 2.0).exp();
        Self { entries: self.entries.min(BY_ROOT.entries * root).max(2.0), work: self.work.min(BY_ROOT.work * root) }
    }

    /// The logarithm of the largest index that a phase can take on, where the fewest phases that will do share the effort.
    fn log_most_index(self, log_whole: f64, budget: &Budget) -> f64 {
        let log_most = |phases: f64| {
            let Self { entries, work } = self.shared_among(phases);
            (entries * work / budget.threshold(SLACK)).ln().max(1.0)
        };
        let enough = (1..).map(f64::from).find(|&phases| phases * log_most(phases) >= log_whole);
        log_most(enough.expect("each phase gains something"))
    }
}
