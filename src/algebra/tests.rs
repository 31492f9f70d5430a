//! Holds the algebra to trying everything.

use std::ops::ControlFlow;

use super::*;
use crate::testing::{oracle, random};
use crate::{Limits, SolveOptions, Verdict};

#[test]
fn the_cheapest_solutions_of_equations_are_all_found() {
    let budget = oracle::shrunk();
    let (mut dice, fuel) = (fastrand::Rng::with_seed(5), Fuel::new(u64::MAX, &budget));
    // The first is free enough for the transform, and for a first look at short solutions.
    for (modulus, unknowns, equations) in [(2, 24, 7), (2, 9, 4), (3, 8, 3), (4, 7, 3), (6, 6, 3)] {
        for round in 0..if unknowns > 20 { 2 } else { 12 } {
            let mut echelon = Echelon::new(unknowns + 1, modulus);
            let planted = (0..unknowns).map(|_| dice.i64(0..modulus.into())).collect_vec();
            for _ in 0..equations {
                let mut form: Form = (0..unknowns).map(|unknown| (unknown, dice.i64(0..modulus.into()))).collect();
                form.push((unknowns, -form.iter().map(|&(unknown, by)| by * planted[unknown]).sum::<i64>()));
                echelon.add(&form, &fuel).unwrap();
            }
            let costs = (0..unknowns).map(|_| if round % 2 == 0 { 2 } else { dice.u64(0..3) }).collect_vec();
            let distance = |times: &Vec<Times>| {
                times.iter().zip(&costs).fold((0, 0), |sum, (&times, &cost)| {
                    (sum.0 + times as u128 * u128::from(cost), sum.1 + times as u64)
                })
            };
            let all = echelon.solutions(usize::MAX, &fuel).unwrap().into_iter().filter(|values| values[unknowns] == 1);
            let all = all.map(|values| values[..unknowns].iter().map(|&value| value as Times).collect_vec());
            let wanted = all.min_set_by_key(distance).into_iter().sorted().collect_vec();

            let coset = Coset::new(&echelon, costs.clone(), modulus, &budget).unwrap();
            let (best, one) = coset.least(None).unwrap().unwrap();
            let mut found = Vec::new();
            let mut keep = |_, times: &[Times]| {
                found.push(times.to_vec());
                ControlFlow::Continue(best)
            };
            coset.walk(best, &mut keep).unwrap();
            assert!(best == distance(&one) && wanted.contains(&one));
            assert_eq!(found.into_iter().sorted().collect_vec(), wanted);
        }
    }
}

#[test]
fn algebra_gives_the_same_answers_as_play() {
    let agrees = |sample: &oracle::Sample| {
        let (puzzle, truth, limits) = (&sample.puzzle, &sample.truth, Limits::default());
        let solved = puzzle.solve(SolveOptions::default(), &limits);
        let best = match solved.result.unwrap() {
            Verdict::Solved { solution, best } => Some((solution.cost(), solution.moves() as u64)).filter(|_| best),
            Verdict::Unsolvable(_) => None,
        };
        let any = puzzle.solve(SolveOptions { any: true, ..SolveOptions::default() }, &limits).result.unwrap();
        assert_eq!((best, matches!(any, Verdict::Solved { .. })), (truth.best, truth.best.is_some()));
        let count = puzzle.count(&limits).result.unwrap();
        assert_eq!(
            (count.best.map(|(moves, cost)| (cost, moves)), &count.solutions, &count.all),
            (truth.best, &truth.solutions, &truth.all)
        );
        if truth.solutions < 500u32.into() {
            let mut lines = Vec::new();
            let mut keep = |solution: &crate::Solution| {
                assert_eq!(Some((solution.cost(), solution.moves() as u64)), truth.best);
                lines.push(puzzle.replay(solution).map(|made| made.position).collect_vec());
                ControlFlow::Continue(())
            };
            let listed = puzzle.solutions(None, &limits, &mut keep).result.unwrap().solutions;
            assert!(truth.solutions == listed.into() && lines.len() as u64 == listed && lines.iter().all_unique());
        }
        solved.stats.search == "algebra"
    };
    assert!(oracle::for_samples(random::toggles, 60, agrees) >= 10);
}
