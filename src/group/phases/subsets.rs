//! Chooses colourings for the phases to pass through, as the orbits of subsets of the moves.
//!
//! Those moves then serve the next phase as they are. This finds Kociemba's two phases of the cube.

use foldhash::HashSet;
use itertools::Itertools;

use super::expand::{COMPARED, useful_pairs};
use super::space::Space;
use crate::group::chain::Chain;
use crate::group::permutation::{Colouring, Permutation};
use crate::group::words::Sequence;
use crate::runtime::cpu::ones;
use crate::runtime::{Budget, Limit};

/// Of the colourings that equally many moves keep, only so many, the finest, are followed up.
const KEPT_ALIKE: usize = 40;
/// A colouring is of no use if its moves generate less than one part in so many of what keeps it.
const MOST_MISSED: f64 = 200.0;

struct Candidate {
    colouring: Colouring,
    /// Those of the first moves that keep it, a bit for each.
    moves: u64,
    /// The logarithm of the number of arrangements that show it.
    log_size: f64,
    /// Whether its moves generate enough of those, once that is known.
    is_useful: Option<bool>,
}

/// Colourings that subsets of the moves keep, after the orbits and down to the goal's, for the fewest moves in all.
/// A step should have a logarithm of its index below `log_most`.
pub fn colourings(space: &Space, log_most: f64, budget: &Budget) -> Result<Vec<Colouring>, Limit> {
    let moves = with_half_turns(&space.moves);
    let (mut candidates, pairs) = (candidates(space, &moves, budget)?, useful_pairs(&Sequence::of_each(&moves)));
    let log_branching = |candidate: &Candidate| {
        let followers: u32 = ones(candidate.moves).map(|step| (pairs[step] & candidate.moves).count_ones()).sum();
        (f64::from(followers) / f64::from(candidate.moves.count_ones())).max(1.2).ln()
    };
    let log_branchings = candidates.iter().map(log_branching).collect_vec();
    loop {
        // For each candidate, the moves expected from it to the goal, and the next candidate on that way.
        let mut ways: Vec<(f64, usize)> = vec![(0.0, 0)];
        for (from, log_branching) in candidates.iter().zip(&log_branchings).skip(1) {
            budget.poll_at(ways.len())?;
            let nexts = candidates.iter().zip(&ways).enumerate();
            let nexts = nexts.filter(|(_, (to, _))| to.is_useful != Some(false) && to.moves & !from.moves == 0);
            let by = nexts.map(|(next, (to, (rest, _)))| {
                // A phase takes about the logarithm of its index in moves. What is past `log_most` counts threefold.
                let log_index = from.log_size - to.log_size;
                (rest + 1.0 + (log_index + 2.0 * (log_index - log_most).max(0.0)) / log_branching, next)
            });
            ways.push(by.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the goal's colouring is below every other"));
        }
        let way = std::iter::successors(Some(ways[ways.len() - 1].1), |&at| (at > 0).then(|| ways[at].1)).collect_vec();
        let Some(&untested) = way.iter().find(|&&at| candidates[at].is_useful.is_none()) else {
            return Ok(way.into_iter().map(|at| candidates[at].colouring.clone()).collect());
        };
        let moves = ones(candidates[untested].moves).map(|step| &moves[step]);
        let log_order = Chain::of(space.poses.places(), &space.poses.homes, moves, budget)?.log_order();
        let log_wanted = candidates[untested].log_size - candidates[0].log_size - MOST_MISSED.ln();
        candidates[untested].is_useful = Some(log_order > log_wanted);
    }
}

/// The first moves, and the squares of those that are quarter turns, which the macros will supply.
fn with_half_turns(moves: &[Permutation]) -> Vec<Permutation> {
    let halves = moves.iter().map(|step| step.then(step)).filter(|half| !half.is_identity() && *half == half.inverse());
    moves.iter().cloned().chain(halves).unique().take(COMPARED).collect()
}

/// From the goal's colouring up to the orbits, by adding one move at a time. None comes before one that is finer.
fn candidates(space: &Space, moves: &[Permutation], budget: &Budget) -> Result<Vec<Candidate>, Limit> {
    let which = |passes: &dyn Fn(&Permutation) -> bool| moves.iter().positions(passes).map(|step| 1u64 << step).sum();
    let clashes: Vec<u64> = moves.iter().map(|one| which(&|other| one.then(other) != other.then(one))).collect();
    let candidate = |colouring: Colouring| {
        let moves: u64 = which(&|step| colouring.is_kept_by(step));
        // A move that commutes with all the rest does far less than the size supposes.
        let is_useful = ones(moves).any(|step| clashes[step] & moves == 0).then_some(false);
        Candidate { moves, log_size: space.log_size(&colouring), colouring, is_useful }
    };
    let mut by_moves: Vec<Vec<Candidate>> = (0..=moves.len()).map(|_| Vec::new()).collect();
    by_moves[0].push(Candidate { is_useful: Some(true), ..candidate(space.goal.clone()) });
    let (mut all, mut seen) = (Vec::new(), HashSet::from_iter([space.goal.clone(), space.poses.orbits.clone()]));
    for count in 0..by_moves.len() {
        let alike = std::mem::take(&mut by_moves[count]).into_iter();
        for finer in alike.sorted_by_key(|candidate| (candidate.log_size * 1e3).round() as u64).take(KEPT_ALIKE) {
            budget.poll()?;
            for (_, step) in moves.iter().enumerate().filter(|(step, _)| finer.moves >> step & 1 == 0) {
                let colouring = finer.colouring.joined(step);
                if !seen.contains(&colouring) {
                    seen.insert(colouring.clone());
                    let coarser = candidate(colouring);
                    by_moves[coarser.moves.count_ones() as usize].push(coarser);
                }
            }
            all.push(finer);
        }
    }
    all.push(candidate(space.poses.orbits.clone()));
    Ok(all)
}
