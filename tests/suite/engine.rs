//! The searches without a spec.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use puzzlespec::engine::{Path, Problem};
use puzzlespec::{Limit, Limits, Search, SolveOptions, Spec, Verdict};

#[path = "../../examples/jugs.rs"]
mod jugs;

#[test]
fn the_example_measures_four_litres_and_never_an_odd_amount_from_even_jugs() {
    let measured = jugs::report([3, 5], 4).unwrap();
    let shortest = "bfs, 13 expanded: 6 moves, [[0, 0], [0, 5], [3, 2], [0, 2], [2, 0], [2, 5], [3, 4]]";
    assert_eq!(measured.lines().nth(1), Some(shortest));
    assert_eq!(
        jugs::report([2, 6], 5).unwrap(),
        "dfs, 8 expanded: no solution\nbfs, 8 expanded: no solution\nastar, 8 expanded: no solution\n"
    );
}

#[test]
fn the_searches_are_those_that_a_spec_gets() {
    let (spec, limits) = (Spec::open("puzzles/jugs.toml").unwrap(), Limits::default());
    for (small, large, target) in [(3, 5, 4), (4, 9, 6), (7, 11, 2), (4, 6, 3)] {
        let puzzle = spec.set("jugs.small", small).set("jugs.large", large).set("target", target).compile().unwrap();
        let problem = jugs::problem([small, large], target);
        for (search, own) in
            [(Search::Dfs, problem.depth_first(&limits)), (Search::Bfs, problem.breadth_first(&limits))]
        {
            let answer = puzzle.solve(SolveOptions { search, ..SolveOptions::default() }, &limits);
            let moves = match answer.result.unwrap() {
                Verdict::Solved { solution, .. } => Some(solution.moves()),
                Verdict::Unsolvable(_) => None,
            };
            assert_eq!(own.result.unwrap().map(|path| path.moves()), moves);
            assert_eq!(own.stats.expanded, answer.stats.expanded);
        }
    }
}

/// A problem on a graph, given as each edge's ends and cost, from `s` to `g`.
fn roads(edges: &[(char, char, u64)]) -> Problem<'_, char> {
    let from = move |&town: &char| edges.iter().filter(move |edge| edge.0 == town).map(|edge| (edge.1, edge.2));
    Problem::with_costs('s', |&town| town == 'g', from)
}

fn path(towns: &str, cost: u128) -> Option<Path<char>> {
    Some(Path { states: towns.chars().collect(), cost })
}

#[test]
fn a_star_takes_the_cheapest_way_and_then_the_shortest() {
    let edges =
        [('s', 'g', 9), ('s', 'g', 7), ('s', 'a', 0), ('a', 's', 0), ('a', 'b', 1), ('s', 'b', 1), ('b', 'g', 2)];
    let (problem, limits) = (roads(&edges), Limits::default());
    assert_eq!(problem.breadth_first(&limits).result, Ok(path("sg", 7)));
    assert_eq!(problem.a_star(|_| 0, &limits).result, Ok(path("sbg", 3)));
}

#[test]
fn a_star_returns_to_a_state_that_an_uneven_estimate_led_it_to_too_soon() {
    let problem = roads(&[('s', 'a', 1), ('s', 'c', 3), ('a', 'c', 1), ('c', 'g', 5)]);
    let estimate = |&town: &char| if town == 'a' { 6 } else { 0 };
    assert_eq!(problem.a_star(estimate, &Limits::default()).result, Ok(path("sacg", 7)));
}

#[test]
fn a_start_that_is_a_goal_needs_no_move() {
    let path = jugs::problem([3, 5], 0).depth_first(&Limits::default()).result.unwrap().unwrap();
    assert_eq!((path.moves(), path.cost), (0, 0));
}

#[test]
fn every_limit_stops_an_endless_search_without_a_verdict() {
    let endless = Problem::new(vec![0u64], |_| false, |state| [vec![state[0] + 1]]).heap_bytes(1 << 10);
    let none = Limits::default;
    for (limit, limits) in [
        (Limit::Nodes, Limits { nodes: Some(100), ..none() }),
        (Limit::Memory, Limits { memory: Some(1 << 20), nodes: Some(2000), ..none() }),
        (Limit::Time, Limits { time: Some(Duration::ZERO), ..none() }),
        (Limit::Cancelled, Limits { cancel: Some(Arc::new(AtomicBool::new(true))), ..none() }),
    ] {
        for answer in [endless.depth_first(&limits), endless.breadth_first(&limits), endless.a_star(|_| 0, &limits)] {
            assert_eq!(answer.result.unwrap_err().limit, limit);
        }
    }
}
