//! Holds exact cover to the interpreter, on random filling puzzles.

use std::cell::RefCell;

use super::additions::counts_and_lists;
use super::*;
use crate::plan::strategies::cover::NAME;
use crate::testing::oracle::puzzle;
use crate::testing::random::fillings;

const SEEDS: u64 = 120;

/// The verdict of exact cover alone, unless it declines.
fn verdict(puzzle: &Puzzle, count: usize) -> Option<Verdict> {
    let answer = ask(puzzle, solve(Search::Auto, false, None), &threads(count), |it| force(it, &[NAME]).verdict());
    answer.result.ok().filter(|_| answer.stats.search == NAME)
}

#[test]
fn exact_cover_finds_a_solution_exactly_when_there_is_one_and_the_same_on_any_threads() {
    let (mut solved, mut unsolvable) = (0, 0);
    for_samples(fillings, SEEDS, |Sample { puzzle, truth, .. }| {
        let Some(alone) = verdict(puzzle, 1) else { return false };
        assert_eq!(length_and_cost(&alone), truth.best);
        match (alone, verdict(puzzle, 3)) {
            (Verdict::Solved { solution, best }, Some(Verdict::Solved { solution: again, .. })) => {
                assert!(best && solution == again);
                solved += 1;
            }
            (_, again) => unsolvable += usize::from(again.is_some_and(|again| length_and_cost(&again).is_none())),
        }
        true
    });
    assert!(solved >= 40 && unsolvable >= 5, "it answered only {solved} and {unsolvable} specs");
}

#[test]
fn exact_cover_counts_and_lists_each_solution_once() {
    let answered = for_samples(fillings, SEEDS, |sample| counts_and_lists(sample, Some(NAME)));
    assert!(answered >= 50, "it answered only {answered} specs");
}

#[test]
fn a_count_before_the_table_or_on_threads_is_exact_in_every_order() {
    let answered = for_samples(fillings, SEEDS, |Sample { puzzle, truth, .. }| {
        let early = puzzle.count(&threads(1));
        let shared = ask(puzzle, Query::Count, &threads(3), |question| question.count(true));
        for Count { solutions, all, .. } in [early.result.unwrap(), shared.result.unwrap()] {
            assert_eq!((&solutions, &all), (&truth.solutions, &truth.all));
        }
        early.stats.search == NAME
    });
    assert!(answered >= 50, "it answered only {answered} specs");
}

#[test]
fn a_position_that_play_has_reached_is_a_start_like_any_other() {
    for_samples(fillings, SEEDS, |Sample { puzzle, truth, .. }| {
        for (place, position) in truth.depths.keys().enumerate().step_by(truth.depths.len().div_ceil(6)) {
            let verdict = puzzle.solve_from(position, SolveOptions::default(), &threads(1)).result.unwrap();
            assert_eq!(length_and_cost(&verdict).map(|(_, moves)| moves), truth.to_goal[place], "{position:?}");
        }
        true
    });
}

#[test]
fn symmetries_and_remembered_counts_reach_what_no_listing_could() {
    let count = |spec: &str| {
        let limits = Limits { nodes: Some(300_000), ..threads(1) };
        puzzle(&format!("ordered = false\ngoal.when = 'empty not in cells'\n{spec}")).count(&limits).result.unwrap()
    };
    // The tilings of a strip two cells wide are the Fibonacci numbers.
    let strip = "board = { shape = 'grid', rows = 2, cols = 100 }\npieces.half = 'o'\n\
                 moves.lay = 'empty empty -> half half'";
    assert_eq!(count(strip).solutions, 573_147_844_013_817_084_101u128.into());
    // OEIS A002860.
    let latin = "board = { shape = 'grid', size = 6 }\npieces.symbol = { numbers = '1..6' }\n\
                 moves.write = 'for c in cells, n in 1..6 if c == empty and n not in row(c) + col(c) do c = n'";
    assert_eq!(count(latin).solutions, 812_851_200u32.into());
}

#[test]
fn pieces_of_several_sizes_give_the_tilings_with_the_fewest() {
    // Fourteen cells take four L-shaped pieces and a domino.
    let mixed = puzzle(
        "ordered = false\nboard = { shape = 'grid', rows = 2, cols = 7 }\npieces.tile = 'o'\ngoal.fill = 'tile'\n\
         moves.two = 'empty empty -> tile tile'\n\
         moves.three = 'for c in cells, d, e in orthogonal if d != -e let squares = [c, c + d, c + e] \
         if all(x == empty for x in squares) do squares = tile'",
    );
    let [covered, plain] = [NAME, "bfs"].map(|name| {
        let answer = ask(&mixed, Query::Count, &threads(2), |question| force(question, &[name]).count(false));
        (answer.stats.search == NAME, answer.result.unwrap())
    });
    assert!(covered.0 && !plain.0 && covered.1.best == Some((5, 5)));
    assert_eq!(covered.1, plain.1);
}

#[test]
fn a_listing_ends_as_soon_as_it_has_enough() {
    let empty = puzzle(
        "ordered = false\nboard = { shape = 'grid', size = 7 }\npieces.symbol = { numbers = '1..7' }\n\
         goal.when = 'empty not in cells'\n\
         moves.write = 'for c in cells, n in 1..7 if c == empty and n not in row(c) + col(c) do c = n'",
    );
    let listed = RefCell::new(0);
    let answer = empty.solutions(None, &Limits { nodes: Some(200), ..threads(2) }, &mut |_| {
        *listed.borrow_mut() += 1;
        if *listed.borrow() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(answer.result.unwrap().solutions, 2);
}
