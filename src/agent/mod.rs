//! Searches for puzzles in which one agent walks about and moves tokens, one at a time.
//!
//! Nearly all moves of such a puzzle are walks, which a general search spends its time on. Here a position is the tokens
//! and every cell that the agent can walk to, and only pushes are searched. A *push* is any transition that moves a
//! token: a pull, a kick and a swap are pushes too.

mod best;
mod both_ways;
mod buckets;
mod cases;
mod cells;
mod corral;
mod dead;
mod features;
mod game;
mod greedy;
mod lane;
mod legend;
mod legwork;
mod matching;
mod queue;
mod reading;
mod replan;
mod rounds;
mod shorten;
mod side;
mod style;
#[cfg(test)]
mod tests;
mod tokens;
mod tour;
mod unfold;
mod walks;

use std::rc::Rc;

pub use reading::{Move, Reading};

use self::both_ways::BothWays;
use self::cells::MOST_WORDS;
use self::game::Game;
use self::rounds::Rounds;
use self::shorten::Shortener;
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit};
use crate::search::{Distance, Turn};

/// A search that can be paused, at whichever width the board needs.
pub trait Solver {
    /// About how many nanoseconds it has worked, by its own count.
    fn work(&self) -> u64;

    /// No solution is better.
    fn lower_bound(&self) -> Distance {
        (0, 0)
    }

    /// Works on until its total is about `until`, and for one step at least.
    fn run(&mut self, until: u64) -> Result<Turn<Vec<Move>>, Limit>;
}

/// About what an entry of an `IndexMap` takes. A table that doubles is half empty at worst.
const fn entry_bytes<K, V>() -> u64 {
    2 * (size_of::<(K, V)>() as u64 + 16)
}

/// Makes a solver from a game in the narrowest sets that hold its cells.
macro_rules! with_game {
    ($reading:expr, $level:expr, |$game:ident| $solver:expr) => {
        with_game!($reading, $level, |$game| $solver, 4, 8, 16, MOST_WORDS)
    };
    ($reading:expr, $level:expr, |$game:ident| $solver:expr, $($words:tt),*) => {
        match $reading.span() {
            $(span if span <= 64 * $words => {
                let $game = Game::<$words>::of($reading, $level);
                Box::new($solver) as Box<dyn Solver>
            })*
            _ => unreachable!("a wider board is not read"),
        }
    };
}

/// The search for any solution.
pub fn any<'a>(reading: Rc<Reading>, level: Level, budget: &'a Budget) -> Box<dyn Solver + 'a> {
    with_game!(&reading, level, |game| Rounds::new(reading, game, budget))
}

/// The search for shorter and shorter solutions than a given one.
pub fn shorter<'a>(
    reading: Rc<Reading>,
    moves: Vec<Move>,
    level: Level,
    budget: &'a Budget,
) -> Result<Box<dyn Solver + 'a>, Limit> {
    Ok(with_game!(&reading, level, |game| Shortener::new(reading, game, moves, budget)?))
}

/// The search for the best solution, unless like moves differ in cost or the tokens are too many to match.
pub fn best<'a>(reading: Rc<Reading>, level: Level, budget: &'a Budget) -> Result<Option<Box<dyn Solver + 'a>>, Limit> {
    let Some(costs) = reading.costs.filter(|_| reading.tokens.len() <= matching::MOST_TOKENS) else { return Ok(None) };
    Ok(Some(with_game!(&reading, level, |game| BothWays::new(reading, game, costs, budget)?)))
}
