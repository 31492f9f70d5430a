//! Forces each strategy on by itself, and then lets them all take turns, and holds every answer to the interpreter.
//!
//! A strategy that is added to the list is tested here with no further work.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::*;
use crate::plan::strategies::STRATEGIES;

/// These only improve what other strategies read, so they run beside each.
const HELPERS: [&str; 3] = ["pattern databases", "pagodas", "cut-offs"];
/// Some searches take exponential time, or never end, where they do not suit the puzzle.
const PATIENCE: u64 = 4000;

/// The first solution of the fewest moves in instance order, by the textbook search.
pub fn first_shortest(puzzle: &Puzzle) -> Option<Solution> {
    solution(ask(puzzle, solve(Search::Bfs, false, None), &threads(1), |question| question.verdict()).result.unwrap())
}

fn solution(verdict: Verdict) -> Option<Solution> {
    if let Verdict::Solved { solution, .. } = verdict { Some(solution) } else { None }
}

/// Puts a question to one strategy, or with `None` to all. Gives `None` if one alone declines or runs out of patience.
fn answer<T>(
    sample: &Sample,
    name: Option<&str>,
    (query, count): (Query, usize),
    put: impl FnOnce(&mut Question) -> Result<T, Limit>,
) -> Option<Result<T, Stopped>> {
    let Some(name) = name else { return Some(ask(&sample.puzzle, query, &threads(count), put).result) };
    let limits = Limits { nodes: Some(PATIENCE), memory: Some(2 << 20), ..threads(count) };
    let answer = ask_alone(&sample.puzzle, (name, &HELPERS), query, &limits, put);
    match answer.result {
        Err(stop) if stop.limit != Limit::Moves => {
            assert_bounds_hold(&stop, &sample.truth);
            None
        }
        result => Some(result).filter(|_| answer.stats.search != "none"),
    }
}

fn assert_bounds_hold(stop: &Stopped, truth: &Truth) {
    assert!(stop.none_within.zip(truth.to_goal[0]).is_none_or(|(none, fewest)| none < fewest), "{stop:?}");
    assert!(truth.best.is_none_or(|(cost, _)| stop.at_least <= cost), "{stop:?}");
    assert!(truth.by_depth.starts_with(&stop.by_depth), "{stop:?}");
}

/// Runs a check with all strategies together, and with each that serves a query alone. Each must answer some specs.
fn check_each(query: Query, check_one: impl Fn(&Sample, Option<&str>) -> bool) {
    let serving = STRATEGIES.iter().filter(|strategy| strategy.serves(&query) && !HELPERS.contains(&strategy.name()));
    let answered: RefCell<BTreeMap<_, _>> = RefCell::new(serving.map(|strategy| (strategy.name(), 0)).collect());
    check(100, |sample| {
        for (name, count) in answered.borrow_mut().iter_mut() {
            let _named = Named(name);
            *count += usize::from(check_one(sample, Some(name)));
        }
        check_one(sample, None)
    });
    assert!(answered.borrow().values().all(|&count| count >= 2), "too few specs reached one of {answered:?}");
}

/// Says which strategy failed a check.
pub struct Named<'a>(pub &'a str);

impl Drop for Named<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("# strategy {}", self.0);
        }
    }
}

#[test]
fn a_solution_is_found_exactly_when_there_is_one_and_only_a_best_one_is_called_best() {
    check_each(solve(Search::Auto, true, None), |sample, name| {
        let agrees = |any| {
            let verdict =
                answer(sample, name, (solve(Search::Auto, any, None), 2), |question| question.verdict())?.unwrap();
            assert_eq!(length_and_cost(&verdict).is_some(), sample.truth.best.is_some());
            if matches!(verdict, Verdict::Solved { best: true, .. }) || name.is_none() && !any {
                assert!(!matches!(verdict, Verdict::Solved { best: false, .. }));
                assert_eq!(length_and_cost(&verdict), sample.truth.best);
            }
            Some(())
        };
        [agrees(false), agrees(true)].contains(&Some(()))
    });
}

#[test]
fn the_exact_searches_all_give_the_first_best_solution() {
    let applied = RefCell::new(0);
    check(50, |sample| {
        let is_free_to_vary = ask(&sample.puzzle, solve(Search::Auto, false, None), &threads(1), |question| {
            let task = &question.task;
            Ok(!task.is_repeatable()
                && task.compiled.potential(task.budget).is_none()
                && task.informative_heuristic()?.is_some())
        });
        if is_free_to_vary.result.unwrap() {
            let first = first_shortest(&sample.puzzle);
            for (name, count) in
                [("bfs", 1), ("bfs", 3), ("astar", 1), ("ida", 1), ("ida", 3), ("sweep", 2), ("cosets", 2)]
            {
                let (_named, query) = (Named(name), solve(Search::Auto, false, None));
                if let Some(verdict) = answer(sample, Some(name), (query, count), |question| question.verdict()) {
                    assert_eq!(solution(verdict.unwrap()), first);
                    *applied.borrow_mut() += 1;
                }
            }
        }
        true
    });
    assert!(*applied.borrow() >= 100, "only {applied:?} searches reached the code under test");
}

#[test]
fn the_solution_shown_is_the_same_with_any_number_of_threads_and_whatever_ran_before() {
    check(50, |sample| {
        for any in [false, true] {
            let shown = |count| {
                let verdict =
                    answer(sample, None, (solve(Search::Auto, any, None), count), |question| question.verdict());
                solution(verdict.unwrap().unwrap())
            };
            assert_eq!(shown(1), shown(3));
        }
        sample.truth.best.is_some()
    });
}

#[test]
fn a_bound_on_moves_hides_no_solution_within_it() {
    check(50, |sample| {
        let Some(fewest) = sample.truth.to_goal[0].filter(|&fewest| fewest > 0) else { return false };
        for (search, any) in [(Search::Auto, false), (Search::Auto, true), (Search::Dfs, false), (Search::Bfs, false)] {
            let within =
                |most| answer(sample, None, (solve(search, any, Some(most)), 1), |question| question.verdict());
            let verdict = within(fewest).unwrap().unwrap();
            assert_eq!(length_and_cost(&verdict).map(|found| found.1), Some(fewest), "{search:?}");
            let is_called_best = matches!(verdict, Verdict::Solved { best: true, .. });
            assert!(!is_called_best || length_and_cost(&verdict) == sample.truth.best, "{search:?}");
            let stop = within(fewest - 1).unwrap().unwrap_err();
            assert_eq!((stop.limit, stop.none_within), (Limit::Moves, Some(fewest - 1)), "{search:?}");
            assert_bounds_hold(&stop, &sample.truth);
        }
        true
    });
}

#[test]
fn a_search_that_is_stopped_claims_only_what_is_true() {
    let with_solution = RefCell::new(0);
    check(30, |Sample { puzzle, truth, .. }| {
        let stops = [10, 40, 160].into_iter().filter_map(|nodes| {
            let limits = Limits { nodes: Some(nodes), ..threads(1) };
            ask(puzzle, solve(Search::Auto, false, None), &limits, |question| question.verdict()).result.err()
        });
        let check = |stop: Stopped| {
            assert_bounds_hold(&stop, truth);
            *with_solution.borrow_mut() += usize::from(stop.solution.is_some());
        };
        stops.map(check).count() > 0
    });
    assert!(*with_solution.borrow() > 0, "no search was stopped with a solution in hand");
}

#[test]
fn counts_are_exact() {
    check_each(Query::Count, |sample, name| {
        let Some(count) = answer(sample, name, (Query::Count, 2), |question| question.count(name.is_none())) else {
            return false;
        };
        let (Count { best, solutions, all, .. }, truth) = (count.unwrap(), &sample.truth);
        assert_eq!((best, &solutions), (truth.best.map(|(cost, moves)| (moves, cost)), &truth.solutions));
        assert!(name.is_some() || all == truth.all, "{all:?} in all");
        true
    });
}

#[test]
fn a_listing_has_each_best_solution_once() {
    check_each(Query::Count, |sample, name| {
        if sample.truth.solutions > 100u32.into() {
            return false;
        }
        let listed = RefCell::new(Vec::new());
        let keep = |solution: &Solution| {
            assert_eq!(Some((solution.cost(), solution.moves() as u64)), sample.truth.best);
            assert!(!listed.borrow().contains(solution));
            listed.borrow_mut().push(solution.clone());
            ControlFlow::Continue(())
        };
        let Some(end) = answer(sample, name, (Query::List(None, &keep), 1), |question| question.list()) else {
            return false;
        };
        assert_eq!(sample.truth.solutions, end.unwrap().solutions.into());
        assert_eq!(sample.truth.solutions, listed.borrow().len().into());
        true
    });
}

#[test]
fn an_exploration_meets_every_position_alike_with_any_number_of_threads() {
    check_each(Query::Explore(EVERYTHING), |sample, name| {
        let explored = |options, count| {
            answer(sample, name, (Query::Explore(options), count), |question| question.exploration())
                .map(Result::unwrap)
        };
        let agrees = |options| {
            let found = explored(options, 1)?;
            sample.truth.assert_explored(sample.puzzle.model(), &found);
            assert!(explored(options, 3).is_none_or(|again| again == found));
            Some(())
        };
        [agrees(EVERYTHING), agrees(ExploreOptions::default())].contains(&Some(()))
    });
}

#[test]
fn a_bounded_exploration_gives_just_the_layers_within_the_bound() {
    check_each(Query::Explore(EVERYTHING), |sample, name| {
        let (by_depth, depth) = (&sample.truth.by_depth, sample.truth.by_depth.len() as u64 - 1);
        let within = |most| {
            let options = ExploreOptions { max_moves: Some(most), ..ExploreOptions::default() };
            answer(sample, name, (Query::Explore(options), 1), |question| question.exploration())
        };
        if depth > 0
            && let Some(stopped) = within(depth / 2)
        {
            let stop = stopped.unwrap_err();
            assert_eq!((stop.limit, stop.none_within), (Limit::Moves, None));
            assert_eq!(stop.by_depth, by_depth[..=depth as usize / 2]);
        }
        within(depth)
            .inspect(|whole| sample.truth.assert_explored(sample.puzzle.model(), whole.as_ref().unwrap()))
            .is_some()
    });
}
