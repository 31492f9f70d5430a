//! Holds each method to random permutations, in groups too large for the interpreter.

use itertools::Itertools;

use super::chain::Chain;
use super::permutation::{Colouring, places};
use super::phases::{Effort, Phases};
use super::poses::Poses;
use super::*;
use crate::runtime::Fuel;
use crate::testing::oracle::shrunk;

/// A few cycles, not all of which have inverses, and an element that they generate.
fn cycles(seed: u64) -> (Vec<Permutation>, Permutation) {
    let mut dice = fastrand::Rng::with_seed(seed);
    let (count, mut moves) = (dice.u8(6..=11), Vec::new());
    for _ in 0..dice.u8(2..=4) {
        let (mut cycle, mut images) = ((0..count).collect_vec(), (0..count).collect_vec());
        dice.shuffle(&mut cycle);
        cycle.truncate(dice.u8(2..=6).into());
        cycle.into_iter().circular_tuple_windows().for_each(|(from, to)| images[usize::from(from)] = to);
        let step = Permutation::from_iter(images);
        moves.extend(dice.bool().then(|| step.inverse()).into_iter().chain([step]));
    }
    let word = (0..101).map(|_| dice.u16(..moves.len() as u16)).collect_vec();
    let element = played(Permutation::identity(count.into()), &word, &moves);
    (moves, element)
}

fn played(from: Permutation, word: &[u16], moves: &[Permutation]) -> Permutation {
    word.iter().fold(from, |position, &step| position.then(&moves[usize::from(step)]))
}

#[test]
fn the_table_of_words_undoes_any_element() {
    for (moves, element) in (0..20).map(cycles) {
        let (count, budget) = (element.len(), shrunk());
        let chain = Chain::of(count, &places(count).collect_vec(), &moves, &budget).unwrap();
        let word = factorise::undo(&element, &chain, &moves, &budget).unwrap();
        assert_eq!(played(element, &word, &moves), Permutation::identity(count));
    }
}

#[test]
fn the_phases_alone_solve_most_positions() {
    let is_solved = |&seed: &u64| {
        let ((moves, element), budget) = (cycles(seed), shrunk());
        let poses = Poses::of(element.len(), &moves);
        let goal = poses.refined(&Colouring::by(poses.places(), |place| place / (1 + seed as u8 % 3)));
        let phases = Phases::new(&moves, &poses, &goal, Effort { entries: 200.0, work: 1000.0 }, &budget).unwrap();
        let word = phases.solve(&element, &budget).unwrap();
        word.inspect(|word| assert!(goal.is_kept_by(&played(element, word, &moves)), "seed {seed}")).is_some()
    };
    let solved = (0..30).filter(is_solved).count();
    assert!(solved >= 25, "only {solved}");
}

#[test]
fn backtracking_that_runs_out_of_fuel_does_not_say_impossible() {
    let ((moves, element), budget) = (cycles(1), shrunk());
    let count = element.len();
    let chain = Chain::of(count, &places(count).collect_vec(), &moves, &budget).unwrap();
    let sticker = element.inverse();
    let accepts: Accepts =
        places(count).map(|at| places(count).map(|from| sticker[from] / 2 == at / 2).collect()).collect();
    let outcomes = (0..100).map(|steps| match reach(&chain, &accepts, &Fuel::new(100 * steps, &budget)) {
        Reach::Found(_) => "found",
        Reach::Unknown => "unknown",
        Reach::Impossible => "impossible",
    });
    assert_eq!(outcomes.dedup().collect_vec(), ["unknown", "found"]);
}
