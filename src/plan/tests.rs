//! Holds the tables and each search to the plain interpreter, on random specs.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::count::Counting;
use super::graded::Favour;
use super::*;
use crate::model::AtGoal;
use crate::runtime::cpu::Level;
use crate::search::{Bidirectional, Outcome, Space};
use crate::successors::Packed;
use crate::testing::oracle::{Sample, Truth, for_samples, threads};
use crate::testing::random::{blocks, counters, pegs, permutations, pushers, random_spec, toggles, wide};

const EVERYTHING: ExploreOptions = ExploreOptions { winning: true, hardest: true, symmetry: false };

/// Runs a check on every kind of random spec, and makes sure that it applied to at least `least` of them.
fn check(least: usize, check: impl Fn(&Sample) -> bool) {
    let themed = [pegs, toggles, counters, permutations, pushers, blocks, wide]
        .map(|generator| for_samples(generator, 12, &check));
    let applied = for_samples(random_spec, 100, &check) + themed.iter().sum::<usize>();
    assert!(applied >= least, "only {applied} specs reached the code under test");
}

/// Runs the body on a sample's job, with so many threads.
macro_rules! on_job {
    ($sample:expr, $threads:expr, |$job:ident| $body:expr) => {
        answer!($sample.puzzle, &$sample.puzzle.model.start, &threads($threads), |$job| Ok($body)).result.unwrap()
    };
}

mod informed;
mod permutations;
mod symmetric;

fn packed<S: Packed>(job: &Job<S>, canonical: &Position) -> S {
    job.generator.pack(&job.table().layout.codes(canonical).expect("narrowing keeps every value that play uses"))
}

fn successors<P: Space<State: Ord>>(space: &P, state: &P::State) -> BTreeSet<P::State> {
    let mut found = BTreeSet::new();
    space.successors(state, &mut |next, _| _ = found.insert(next));
    found
}

fn length_and_cost(verdict: &Verdict) -> Option<(u128, u64)> {
    if let Verdict::Solved { solution, .. } = verdict { Some((solution.cost(), solution.moves() as u64)) } else { None }
}

#[test]
fn tables_make_the_moves_that_the_interpreter_does() {
    fn compare<S: Packed>(job: &Job<S>, truth: &Truth) {
        for (place, position) in truth.depths.keys().enumerate() {
            let state = packed(job, position);
            assert_eq!(job.generator.is_goal(&state), truth.is_goal[place], "{position:?}");
            let mut cheapest = std::collections::BTreeMap::new();
            job.generator.moves(AtGoal::Stop, job.budget).successors(&state, &mut |next, cost| {
                cheapest.entry(next).and_modify(|least: &mut u64| *least = cost.min(*least)).or_insert(cost);
            });
            let expected =
                truth.moves[place].iter().map(|&(to, cost)| (packed(job, truth.depths.get_index(to).unwrap().0), cost));
            assert!(truth.is_goal[place] || cheapest == expected.collect(), "{position:?}");
        }
    }
    check(150, |sample| {
        on_job!(sample, 1, |job| compare(&job, &sample.truth));
        true
    });
}

#[test]
fn reversed_transitions_lead_to_exactly_the_predecessors() {
    fn compare<S: Packed>(job: &Job<S>, truth: &Truth) -> bool {
        let Some(reversed) = job
            .table()
            .reversed(job.budget)
            .unwrap()
            .map(|table| Generator::<S>::new(table.into(), job.budget).unwrap())
        else {
            return false;
        };
        let (forward, backward) = (job.generator.single_steps(job.budget), reversed.single_steps(job.budget));
        let is_reversible = job.is_reversible();
        for state in truth.depths.keys().map(|position| packed(job, position)).take(200) {
            assert!(successors(&forward, &state).iter().all(|next| successors(&backward, next).contains(&state)));
            assert!(successors(&backward, &state).iter().all(|earlier| successors(&forward, earlier).contains(&state)));
            assert!(
                !is_reversible
                    || successors(&forward, &state).iter().all(|next| successors(&forward, next).contains(&state))
            );
        }
        true
    }
    check(80, |sample| on_job!(sample, 1, |job| compare(&job, &sample.truth)));
}

#[test]
fn every_search_finds_a_solution_exactly_when_there_is_one_and_calls_only_a_best_one_best() {
    check(150, |Sample { puzzle, truth, .. }| {
        for (search, any) in [(Search::Auto, false), (Search::Auto, true), (Search::Dfs, false), (Search::Bfs, false)] {
            let verdict = puzzle.solve(SolveOptions { search, any, max_moves: None }, &threads(1)).result.unwrap();
            assert_eq!(length_and_cost(&verdict).is_some(), truth.best.is_some(), "{search:?}");
            if matches!(verdict, Verdict::Solved { best: true, .. }) || search == Search::Auto && !any {
                assert_eq!(length_and_cost(&verdict), truth.best, "{search:?}");
            }
        }
        true
    });
}

#[test]
fn a_bound_on_moves_hides_no_solution_within_it() {
    check(50, |Sample { puzzle, truth, .. }| {
        let Some(fewest) = truth.to_goal[0].filter(|&fewest| fewest > 0) else { return false };
        for search in [Search::Auto, Search::Dfs, Search::Bfs] {
            let within =
                |most| puzzle.solve(SolveOptions { search, any: false, max_moves: Some(most) }, &threads(1)).result;
            let verdict = within(fewest).unwrap();
            assert_eq!(length_and_cost(&verdict).map(|found| found.1), Some(fewest), "{search:?}");
            assert!(matches!(verdict, Verdict::Solved { best: false, .. }) || length_and_cost(&verdict) == truth.best);
            let stopped = within(fewest - 1).unwrap_err();
            assert_eq!((stopped.limit, stopped.none_within), (Limit::Moves, Some(fewest - 1)), "{search:?}");
        }
        true
    });
}

#[test]
fn the_solution_shown_is_the_same_with_any_number_of_threads() {
    check(50, |Sample { puzzle, .. }| {
        let shown = |count| match puzzle.solve(SolveOptions::default(), &threads(count)).result.unwrap() {
            Verdict::Solved { solution, .. } => Some(solution),
            Verdict::Unsolvable(_) => None,
        };
        assert_eq!(shown(1), shown(3));
        shown(1).is_some()
    });
}

#[test]
fn searching_from_both_ends_finds_the_fewest_moves() {
    fn fewest<S: Packed>(job: &Job<S>) -> Option<Option<u64>> {
        let (generator, goals) = job.backward(500).filter(|_| !job.generator.is_goal(&job.start))?;
        let (space, reversed) =
            (job.generator.moves(AtGoal::Stop, job.budget), generator.moves(AtGoal::PlayOn, job.budget));
        let mut search = Bidirectional::new(&space, job.start.clone(), None, job.budget).unwrap();
        search.add_backward(&reversed, goals).unwrap();
        Some(job.found(search.run(u64::MAX).unwrap()).ok().map(|(path, _)| job.replay(&path).moves() as u64))
    }
    check(40, |sample| {
        on_job!(sample, 2, |job| fewest(&job)).inspect(|&found| assert_eq!(found, sample.truth.to_goal[0])).is_some()
    });
}

#[test]
fn a_beam_says_none_only_when_there_is_none() {
    fn compare<S: Packed>(job: &Job<S>, truth: &Truth) -> bool {
        let Some(length) = job.only_length().filter(|&length| length > 0) else { return false };
        for shape in [(1, Favour::Urgency), (3, Favour::Freedom), (usize::MAX, Favour::Freedom)] {
            match job.graded_beam(&job.generator.single_steps(job.budget), length, shape).unwrap() {
                Outcome::Path(path) => assert_eq!(Some(job.replay(&path).moves() as u64), truth.to_goal[0]),
                Outcome::Nothing => assert_eq!(truth.best, None),
                Outcome::Paused => assert!(shape.0 < usize::MAX),
            }
        }
        true
    }
    check(5, |sample| on_job!(sample, 1, |job| compare(&job, &sample.truth)));
}

#[test]
fn counts_and_listings_are_exact() {
    check(150, |Sample { puzzle, truth, .. }| {
        let count = puzzle.count(&threads(2)).result.unwrap();
        assert_eq!(
            count,
            Count {
                best: truth.best.map(|(cost, moves)| (moves, cost)),
                solutions: truth.solutions.clone(),
                all: truth.all.clone()
            }
        );
        if truth.solutions < 500u32.into() {
            let mut listed = Vec::new();
            let mut keep = |solution: &Solution| {
                assert!(Some((solution.cost(), solution.moves() as u64)) == truth.best && !listed.contains(solution));
                listed.push(solution.clone());
                ControlFlow::Continue(())
            };
            assert_eq!(
                BigUint::from(puzzle.solutions(None, &threads(1), &mut keep).result.unwrap().solutions),
                truth.solutions
            );
        }
        true
    });
}

#[test]
fn a_bounded_listing_has_every_solution_that_repeats_no_position() {
    fn simple_paths(truth: &Truth, path: &mut Vec<usize>, left: u64) -> u64 {
        let here = path[path.len() - 1];
        let mut found = truth.is_goal[here].into();
        for &(next, _) in &truth.moves[here] {
            if truth.to_goal[next].is_some_and(|moves| moves < left) && !path.contains(&next) {
                path.push(next);
                found += simple_paths(truth, path, left - 1);
                path.pop();
            }
        }
        found
    }
    check(20, |Sample { puzzle, truth, .. }| {
        let Some(bound) = truth.to_goal[0].map(|fewest| fewest + 1).filter(|&bound| bound <= 5) else { return false };
        let listed = puzzle.solutions(Some(bound), &threads(1), &mut |_| ControlFlow::Continue(())).result.unwrap();
        assert_eq!(listed.solutions, simple_paths(truth, &mut vec![0], bound));
        true
    });
}

#[test]
fn a_tour_meets_every_position_alike_with_any_number_of_threads() {
    check(150, |sample| {
        let [alone, together] =
            [1, 3].map(|count| on_job!(sample, count, |job| job.toured(EVERYTHING, |_, _| false).unwrap().unwrap()));
        sample.truth.assert_explored(&sample.puzzle.model, &alone);
        assert_eq!(alone, together);
        true
    });
}

#[test]
fn the_bitmap_sweep_agrees_at_every_vector_width_and_number_of_threads() {
    fn swept<S: Packed>(job: &Job<S>, level: Level, truth: &Truth) -> Option<Exploration> {
        let sweep = job.sweep_of_moves(level).ok().filter(|sweep| sweep.bits() < 1 << 24)?;
        if job.table().has_equal_costs() {
            let counted = job.on_swept_ways(&sweep, &mut Counting(job.budget), None).unwrap().unwrap();
            assert_eq!(counted.map_or(BigUint::ZERO, |(solutions, _)| solutions), truth.solutions);
        }
        job.swept_exploration(&sweep, EVERYTHING, None).unwrap()
    }
    check(30, |sample| {
        let Some(first) = on_job!(sample, 1, |job| swept(&job, Level::best(), &sample.truth)) else { return false };
        sample.truth.assert_explored(&sample.puzzle.model, &first);
        for (level, count) in Level::available().into_iter().zip([3, 2, 3]) {
            assert_eq!(on_job!(sample, count, |job| swept(&job, level, &sample.truth)).as_ref(), Some(&first));
        }
        true
    });
}

#[test]
fn keeping_to_winning_positions_keeps_the_fewest_moves() {
    check(5, |sample| {
        let found = on_job!(sample, 1, |job| {
            let is_small = crate::sweep::bitmap::rough_bits(job.table()) < 1e7;
            let found = is_small.then(|| job.shortest_among_winning(None).unwrap()).flatten();
            found.map(|found| found.ok().map(|(path, _)| job.replay(&path).moves() as u64))
        });
        found.inspect(|&found| assert_eq!(found, sample.truth.to_goal[0])).is_some()
    });
}

#[test]
fn too_little_memory_stops_a_question_but_never_changes_its_answer() {
    let stops = std::cell::Cell::new(0);
    fn unless_stopped<T>(answer: Answer<T>, stops: &std::cell::Cell<u32>) -> Option<T> {
        let stopped = |stopped: &Stopped| {
            assert_eq!(stopped.limit, Limit::Memory);
            stops.set(stops.get() + 1);
        };
        answer.result.inspect_err(stopped).ok()
    }
    check(25, |Sample { puzzle, truth, .. }| {
        let is_large = truth.depths.len() > 40;
        for bytes in [4 << 10, 12 << 10, 48 << 10].into_iter().filter(|_| is_large) {
            let limits = Limits { memory: Some(bytes), ..threads(2) };
            if let Some(verdict) = unless_stopped(puzzle.solve(SolveOptions::default(), &limits), &stops) {
                assert_eq!(length_and_cost(&verdict), truth.best);
            }
            if let Some(count) = unless_stopped(puzzle.count(&limits), &stops) {
                assert_eq!(count.solutions, truth.solutions);
            }
            if let Some(found) = unless_stopped(puzzle.explore(EVERYTHING, &limits), &stops) {
                truth.assert_explored(&puzzle.model, &found);
            }
        }
        is_large
    });
    assert!(stops.get() > 50, "the limits were too generous to stop anything");
}

#[test]
fn a_goal_with_other_parities_is_not_counted() {
    // An even number of lights is always on, so the sweep has no digit for one of them.
    for (lit, goals) in [(1, 0), (2, 15)] {
        let puzzle = crate::testing::oracle::puzzle(&format!(
            "board = {{ shape = 'line', size = 6 }}\npieces.light = '*'\ngoal.when = 'count(light) == {lit}'\n\
             moves.press = 'for i in 0..4 do toggle(cells[i..i + 1])'"
        ));
        let found = answer!(puzzle, &puzzle.model.start, &threads(1), |job| {
            let sweep = job.sweep(Level::best()).unwrap();
            assert!(!sweep.summary().contains("implies 0"));
            job.swept_exploration(&sweep, EVERYTHING, None)
        });
        let found = found.result.unwrap().unwrap();
        assert_eq!((found.positions(), found.goals, found.winning), (32, goals, Some(if goals > 0 { 32 } else { 0 })));
    }
}
