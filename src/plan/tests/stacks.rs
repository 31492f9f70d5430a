//! Holds the reading of stacks, their heuristic and the sorting of interchangeable parts to the plain interpreter.

use super::*;
use crate::plan::task::symmetry::sorted_parts;
use crate::testing::oracle::puzzle;

const SEEDS: u64 = 60;

#[test]
fn the_tops_of_stacks_find_the_moves_that_the_interpreter_makes() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> bool {
        for (place, position) in truth.depths.keys().enumerate().filter(|&(place, _)| !truth.is_goal[place]) {
            let expected =
                truth.moves[place].iter().map(|&(to, _)| packed(view, truth.depths.get_index(to).unwrap().0));
            assert_eq!(successors(&view.moves(), &packed(view, position)), expected.collect(), "{position:?}");
        }
        view.generator.stacks().is_some()
    }
    let read = for_samples(stacks, SEEDS, |sample| on_view!(sample, 1, |view| compare(&view, &sample.truth)));
    assert!(read >= 25, "only {read} specs were read as stacks");
}

#[test]
fn a_position_with_a_hole_keeps_its_moves() {
    fn compare<S: Packed>(view: &View<S>, position: &Position) -> bool {
        let model = view.task.model;
        let mut hanging = position.clone();
        hanging.0.swap(0, position.0.len() - 1);
        if view.task.table.layout.codes(&hanging).is_none() || view.generator.stacks().is_none() {
            return false;
        }
        let results = model.steps(&hanging).map(|step| view.task.table.layout.codes(&step.position));
        let Some(expected) = results.map(|codes| Some(view.generator.pack(&codes?))).collect() else { return false };
        assert_eq!(successors(&view.moves(), &packed(view, &hanging)), expected);
        true
    }
    let compared = for_samples(stacks, SEEDS, |sample| on_view!(sample, 1, |view| compare(&view, view.task.origin)));
    assert!(compared >= 15, "only {compared} specs reached the code under test");
}

#[test]
fn the_runs_to_pour_are_never_more_than_the_moves_to_a_goal() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> bool {
        let Some(runs) = view.task.runs().unwrap() else { return false };
        let mut is_informative = false;
        for (position, to_goal) in truth.depths.keys().zip(&truth.to_goal) {
            let bound = runs.moves(packed(view, position).words());
            assert!(to_goal.is_none_or(|moves| u64::from(bound) <= moves), "{position:?}");
            is_informative |= bound > 1;
        }
        is_informative
    }
    let bounded = for_samples(stacks, SEEDS, |sample| on_view!(sample, 1, |view| compare(&view, &sample.truth)));
    assert!(bounded >= 15, "only {bounded} specs had the heuristic");
}

#[test]
fn positions_that_differ_in_the_order_of_their_parts_have_the_same_moves_and_goals() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> bool {
        let Some(orbits) = sorted_parts(view).unwrap() else { return false };
        let onward = |state: &S| {
            let mut classes = BTreeSet::new();
            view.moves().successors(state, &mut |next, cost| _ = classes.insert((orbits.canonical(&next), cost)));
            (view.generator.is_goal(state), classes)
        };
        for state in truth.depths.keys().take(200).map(|position| packed(view, position)) {
            assert_eq!(onward(&state), onward(&orbits.canonical(&state)));
        }
        true
    }
    let holds = |sample: &Sample| on_view!(sample, 1, |view| compare(&view, &sample.truth));
    check(5, holds);
    assert!(for_samples(stacks, SEEDS, holds) >= 20);
}

#[test]
fn searches_that_sort_parts_give_the_best_solutions_and_count_them() {
    let answered = for_samples(stacks, SEEDS, |Sample { puzzle, truth, .. }| {
        let agrees = |name: &str| {
            let put = |question: &mut Question| force(question, &[name]).verdict();
            let verdict = ask(puzzle, solve(Search::Auto, false, None), &threads(1), put).result.ok()?;
            assert_eq!(length_and_cost(&verdict), truth.best, "{name}");
            let count = ask(puzzle, Query::Count, &threads(1), |question| force(question, &[name]).count(false));
            assert_eq!(count.result.unwrap().solutions, truth.solutions, "{name}");
            Some(())
        };
        let [_, _, sorting] = ["bfs", "cheapest-first", "astar stacks"].map(agrees);
        sorting.is_some()
    });
    assert!(answered >= 15, "only {answered} specs reached the code under test");
}

#[test]
fn a_goal_given_by_when_guides_the_greedy_search() {
    // Breadth first, a million positions come before any goal.
    let dials = puzzle(
        "vars.dial = { count = 8, values = '0..9' }\nmoves.turn = 'for d in dial do d += 1'\n\
         goal.when = 'any(all(d == 7 for d in dial[i..i + 5]) for i in 0..2) and dial[0] + dial[7] >= 9'",
    );
    let limits = Limits { nodes: Some(2000), ..threads(1) };
    let answer =
        ask(&dials, solve(Search::Auto, true, None), &limits, |question| force(question, &["greedy"]).verdict());
    assert!(length_and_cost(&answer.result.unwrap()).is_some_and(|(_, moves)| moves <= 60));
}
