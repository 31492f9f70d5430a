//! Holds a course's searches, and the search of many starts at once, to the interpreter.

use itertools::Itertools;

use super::*;
use crate::plan::starts::SharedSpace;

/// A few moves can make millions of solutions, so longer lists are not compared.
const MOST_LISTED: usize = 50;

#[test]
fn a_courses_search_calls_only_a_best_solution_best() {
    check(50, |Sample { puzzle, truth, .. }| {
        if truth.depths.len() > 100 {
            return false;
        }
        for search in [Search::Iddfs, Search::Ucs, Search::Greedy] {
            let within = |most| ask(puzzle, solve(search, false, most), &threads(1), |it| it.verdict()).result;
            let verdict = within(None).unwrap();
            let (found, is_best) = (length_and_cost(&verdict), matches!(verdict, Verdict::Solved { best: true, .. }));
            assert_eq!(found.is_some(), truth.best.is_some(), "{search:?}");
            assert!(!is_best || found == truth.best, "{search:?}");
            assert!(search != Search::Ucs || is_best == found.is_some());
            assert!(search != Search::Iddfs || found.map(|(_, moves)| moves) == truth.to_goal[0]);
            if let Some(fewest @ 1..) = truth.to_goal[0] {
                assert_eq!(length_and_cost(&within(Some(fewest)).unwrap()).unwrap().1, fewest, "{search:?}");
                assert_eq!(within(Some(fewest - 1)).unwrap_err().limit, Limit::Moves, "{search:?}");
            }
        }
        truth.best.is_some()
    });
}

#[test]
fn backtracking_lists_the_solutions_that_the_other_listing_does() {
    check(30, |Sample { puzzle, truth, .. }| {
        let is_small = truth.depths.len() <= 100 && truth.solutions < 30u32.into();
        let Some(fewest) = truth.to_goal[0].filter(|_| is_small) else { return false };
        for max_moves in [None, Some(fewest + 1).filter(|&most| most < 4)] {
            let [plain, depth_first] = [Puzzle::solutions, Puzzle::solutions_depth_first].map(|list| {
                let mut listed = Vec::new();
                let mut keep = |solution: &Solution| {
                    listed.push(format!("{solution:?}"));
                    if listed.len() < MOST_LISTED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                };
                list(puzzle, max_moves, &threads(1), &mut keep).result.unwrap();
                listed.into_iter().sorted().collect_vec()
            });
            assert_eq!(plain.len(), depth_first.len());
            assert!(plain.len() == MOST_LISTED || plain == depth_first);
        }
        true
    });
}

#[test]
fn one_search_gives_the_best_solutions_of_many_starts() {
    let from_goals = std::cell::Cell::new(0);
    check(50, |Sample { puzzle, truth, .. }| {
        if truth.depths.len() > 100 {
            return false;
        }
        let (model, budget) = (puzzle.model(), Budget::tuned(&threads(1), Tuning::Shrunk));
        let space = SharedSpace::new(model, &budget).unwrap();
        let starts = || truth.depths.keys().map(|start| model.lettered(start));
        let all = space.among(&|each| starts().try_for_each(|start| each(&start))).unwrap().unwrap();
        assert_eq!(all.solutions.len(), truth.to_goal.iter().flatten().count());
        let is_own = |start: &Position| model.canonical(start) == model.canonical(&model.start);
        let near = space.near_goals(&is_own).unwrap();
        from_goals.set(from_goals.get() + near.iter().map(|near| near.solutions.len()).sum::<usize>());
        for solvable in near.iter().chain([&all]) {
            for own in (0..solvable.solutions.len()).filter(|&place| is_own(&space.position(solvable, place))) {
                assert_eq!(Some(solvable.solutions[own].distance), truth.best);
                assert!(!model.ordered || truth.solutions == solvable.solutions[own].count.into());
            }
        }
        truth.best.is_some()
    });
    assert!(from_goals.get() >= 3, "only {from_goals:?} starts were met from the goals");
}
