//! Finds the generators of the next phase: short words that lead from this phase's target back to it.
//!
//! The moves that keep a colouring seldom generate all that keeps it, and words that leave it for a while are short cuts.

use foldhash::HashMap;
use itertools::Itertools;

use super::beam::{Beam, Purpose};
use super::phase::Phase;
use super::space::Space;
use crate::group::chain::Builder;
use crate::group::permutation::Permutation;
use crate::group::words::{Dictionary, Route, Sequence};
use crate::runtime::{Budget, Limit, Threshold};

/// More give slightly shorter solutions, but the set-up grows with them.
const MACROS: Threshold<usize> = Threshold { usual: 300, shrunk: 6 };
/// They are chosen among this many times as many loops.
const LOOPS_A_MACRO: usize = 12;
/// The search for them does this many times less work than the phase's for a solution.
const LESS_WORK: usize = 4;
/// The longest stretch of a loop that is looked up in the dictionary.
const WINDOW: usize = 6;

/// The shortest loops that are no products of shorter ones, and any others that make their group larger.
pub fn after(
    phase: &Phase,
    space: &Space,
    dictionary: &Dictionary,
    work: usize,
    budget: &Budget,
) -> Result<Vec<Sequence>, Limit> {
    let (poses, most) = (&space.poses, budget.threshold(MACROS));
    let home = Route::new(poses.homes.clone());
    let starts = phase.generators.iter().map(|generator| home.then(generator)).collect_vec();
    let mut loops = Beam {
        phase,
        purpose: Purpose::Loops,
        work: work / LESS_WORK,
        deeper: 1,
        arrivals: LOOPS_A_MACRO * most,
        budget,
    }
    .run(&starts)?;
    loops.retain(|route| route.poses != home.poses);
    for (turn, route) in loops.iter_mut().enumerate() {
        budget.poll_at(turn)?;
        dictionary.shorten(&mut route.word, WINDOW, budget)?;
    }
    loops.sort_by_key(|route| route.word.len());

    let lengths: HashMap<_, _> = loops.iter().map(|route| (&route.poses, route.word.len())).collect();
    let mut group = Builder::new(poses.places(), &poses.homes, budget);
    let mut macros: Vec<(Sequence, Permutation)> = Vec::new();
    for (turn, route) in loops.iter().enumerate() {
        budget.poll_at(turn)?;
        let ends_with = |(last, undo): &(Sequence, Permutation)| {
            lengths.get(&undo.carried(&route.poses)).is_some_and(|rest| rest + last.word.len() <= route.word.len())
        };
        let permutation = poses.permutation(&route.poses);
        if group.add(&permutation)? || macros.len() < most && !macros.iter().any(ends_with) {
            let undo = permutation.inverse();
            macros.push((Sequence { permutation, word: route.word.clone() }, undo));
        }
    }
    Ok(macros.into_iter().map(|(sequence, _)| sequence).collect())
}
