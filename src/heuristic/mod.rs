//! Heuristics: lower bounds on the distance to a goal, derived from the transitions.
//!
//! They follow the [`Tokens`] that play moves but never makes or destroys, or for stickers, the pieces that those are
//! on ([`by_piece`]). A heuristic is the greatest of those of these bounds that are worth reading:
//!
//! | bound | suits | costs |
//! |---|---|---|
//! | each token's own distance ([`manhattan`]) | steps that move few tokens, alike or not | microseconds |
//! | neighbouring pairs that no goal has ([`gaps`]) | reversals and rotations of a line or ring | microseconds |
//! | several tokens' distance together ([`pattern`]) | tiles, discs and cubies, which differ | a search for each |
//! | each token's own distance in whole moves ([`routes`]) | goals with alternatives; rules that slide | milliseconds |
//! | the pieces that must move, and those in their way ([`blockers`]) | the `piece` metric | microseconds |
//!
//! Databases come in *levels*, each with sixteen times the entries of the last, so that a search can buy as much as it
//! has earned. The same tokens give the [`dead`] ends, and paths that use up their cells have [`cut_offs`].
//!
//! Every bound ignores forbids and residual conditions, but for a goal's alternatives, which can only lower it.
//! Limits: loose tokens that look alike get no databases, nor do those that chains or rules move; a cell computed from
//! several others is not followed; and a goal that is only a sum gives no bound.

mod abstraction;
mod blockers;
mod by_piece;
mod cache;
mod cells;
mod cost_partition;
mod cut_offs;
mod databases;
mod dead;
mod exchanges;
mod gaps;
mod grouping;
mod manhattan;
mod pattern;
mod routes;
mod runs;
mod trees;

use std::sync::Arc;

pub use abstraction::Abstraction;
pub use cache::{Cache, Cached};
pub use cut_offs::CutOffs;
pub use exchanges::ByExchanges;
pub use runs::Runs;
pub use trees::{ByMoves, ByTransitions};

use self::blockers::Blockers;
use self::by_piece::ByPiece;
use self::databases::Databases;
use self::exchanges::Exchanges;
use self::gaps::Gaps;
use self::manhattan::Manhattan;
use self::routes::Routes;
use crate::search::Distance;
use crate::table::{Layout, Table, Transition};

/// A bound whose mean is below this share of the best one's rarely decides, and is not read.
const WORTH_READING: f64 = 0.8;

/// The least that any step can cost.
pub fn cheapest_transition(table: &Table) -> u64 {
    table.transitions.iter().map(|transition| least_cost(transition, &table.layout)).min().unwrap_or(0)
}

/// The least that a transition can cost.
fn least_cost(transition: &Transition, layout: &Layout) -> u64 {
    let least =
        || transition.guard.range(&transition.cost, layout).numbers.and_then(|(least, _)| least.try_into().ok());
    transition.constant_cost().or_else(least).unwrap_or(0)
}

/// The mean of a database's distances, without the dead and the impossible placements.
fn mean(distances: &[u8]) -> f64 {
    let alive = distances.iter().map(|&distance| if distance == pattern::DEAD { (0, 0) } else { (distance.into(), 1) });
    let (sum, count) = alive.fold((0u64, 0u64), |all, one| (all.0 + one.0, all.1 + one.1));
    sum as f64 / count.max(1) as f64
}

/// One of the bounds that a heuristic reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Manhattan { most_moved: u32 },
    Gaps { most_broken: u32 },
    Databases { is_mirrored: bool },
    Routes { alternatives: usize },
    Blockers,
}

/// A lower bound for every position with the abstraction's tokens.
pub struct Heuristic {
    /// If present, positions are read through this.
    pieces: Option<Arc<ByPiece>>,
    /// Of the tokens that no database has, if distances add up; otherwise of all.
    manhattan: Option<Arc<Manhattan>>,
    gaps: Option<Arc<Gaps>>,
    routes: Option<Arc<Routes>>,
    blockers: Option<Arc<Blockers>>,
    databases: Option<Databases>,
    /// If it is the databases' sum alone, and the transitions allow it.
    exchanges: Option<Exchanges>,
    most_moved: u32,
    /// The least cost of a step that it counts.
    step_cost: u64,
    /// Whether its steps are whole moves. If not, only the routes or the blockers give a bound.
    counts_moves: bool,
}

impl Heuristic {
    /// The means of the bounds from Manhattan distances, databases and gaps. Bounds that add up share theirs.
    fn means(&self) -> [f64; 3] {
        let manhattan = self.manhattan.as_ref().map_or(0.0, |manhattan| manhattan.mean / f64::from(self.most_moved));
        let databases = self.databases.as_ref().map_or(0.0, |databases| databases.mean);
        let gaps = self.gaps.as_ref().map_or(0.0, |gaps| gaps.mean / f64::from(gaps.most_broken));
        if self.most_moved == 1 {
            [manhattan + databases, manhattan + databases, gaps]
        } else {
            [manhattan, databases, gaps]
        }
    }

    fn drop_weak_bounds(&mut self) {
        let least = WORTH_READING * self.means().into_iter().fold(0.0, f64::max);
        let [manhattan, databases, gaps] = self.means().map(|mean| mean < least);
        self.manhattan.take_if(|_| manhattan);
        self.databases.take_if(|_| databases);
        self.gaps.take_if(|_| gaps);
    }

    /// About how many steps it gives an average position.
    pub fn mean(&self) -> f64 {
        self.means().into_iter().fold(self.routes.as_ref().map_or(0.0, |routes| routes.mean), f64::max)
    }

    /// Whether it can tell a near position from a far one, in moves.
    pub fn is_informative(&self) -> bool {
        self.counts_steps() || self.routes.is_some() || self.blockers.is_some()
    }

    /// Whether it can do so where no chain or rule carries the tokens on.
    pub fn counts_steps(&self) -> bool {
        self.counts_moves && self.mean() > 0.0
    }

    pub fn bytes(&self) -> u64 {
        self.databases.as_ref().map_or(0, Databases::bytes)
    }

    /// The bounds that it reads.
    pub fn sources(&self) -> Vec<Source> {
        let manhattan = self.manhattan.iter().map(|_| Source::Manhattan { most_moved: self.most_moved });
        let gaps = self.gaps.iter().map(|gaps| Source::Gaps { most_broken: gaps.most_broken });
        let databases = self.databases.iter().map(|databases| Source::Databases { is_mirrored: databases.is_mirrored });
        let routes = self.routes.iter().map(|routes| Source::Routes { alternatives: routes.alternatives });
        let in_steps = manhattan.chain(gaps).chain(databases).filter(|_| self.counts_moves);
        in_steps.chain(routes).chain(self.blockers.iter().map(|_| Source::Blockers)).collect()
    }

    /// A function from a position to the fewest steps that it may need, or to `None` if it cannot be solved.
    #[inline(always)]
    pub fn steps(&self) -> impl Fn(&[u64]) -> Option<u32> {
        let databases = self.databases.as_ref().map(Databases::reader);
        #[inline(always)]
        move |words| {
            let by_piece = self.pieces.as_ref().map(|pieces| pieces.read(words));
            let words = by_piece.as_ref().map_or(words, |words| words);
            let mut steps = if let Some(databases) = &databases { databases(words)? } else { 0 };
            if let Some(manhattan) = &self.manhattan {
                let total = manhattan.total(words)?;
                steps = if self.most_moved == 1 { steps + total } else { steps.max(total.div_ceil(self.most_moved)) };
            }
            if let Some(gaps) = &self.gaps {
                steps = steps.max(gaps.bad(words).div_ceil(gaps.most_broken));
            }
            if let Some(routes) = &self.routes {
                steps = steps.max(routes.moves(words)?);
            }
            Some(steps)
        }
    }

    /// Never more than the distance to the nearest goal, in cost or in moves.
    #[inline]
    pub fn distance(&self, words: &[u64]) -> Option<Distance> {
        let moves = match (&self.routes, &self.blockers) {
            _ if self.counts_moves => self.steps()(words)?,
            (Some(routes), _) => routes.moves(words)?,
            (_, Some(blockers)) => blockers.moves(words)?,
            (None, None) => self.steps()(words).map(|_| 0)?,
        };
        Some((u128::from(moves) * u128::from(self.step_cost), moves.into()))
    }

    /// How far a position seems, on a finer scale than steps and with no promise. It reads no database.
    #[inline]
    pub fn guess(&self, words: &[u64]) -> Option<u32> {
        let routes = self.routes.as_ref().map_or(Some(0), |routes| routes.moves(words))?;
        let blockers = self.blockers.as_ref().map_or(Some(0), |blockers| blockers.moves(words))?;
        let by_piece = self.pieces.as_ref().map(|pieces| pieces.read(words));
        let words = by_piece.as_ref().map_or(words, |words| words);
        let manhattan = self.manhattan.as_ref().map_or(Some(0), |manhattan| manhattan.total(words))?;
        let manhattan = manhattan.saturating_add(routes + blockers);
        let (bad, broken) = self.gaps.as_ref().map_or((0, 1), |gaps| (gaps.bad(words), gaps.most_broken));
        Some(manhattan.saturating_mul(broken).saturating_add(bad.saturating_mul(self.most_moved)))
    }
}
