//! Holds the tables and each search to the plain interpreter, on random specs.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::query::Query;
use super::questions::Question;
use super::scheduler::strategy::Refusal;
use super::task::view::{View, at_width};
use super::*;
use crate::model::{AtGoal, Position, Solution};
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit, Limits, Tuning};
use crate::search::Space;
use crate::successors::{Generator, Packed};
use crate::testing::oracle::{Sample, Truth, for_samples, threads};
use crate::testing::random::{
    agents, blocks, counters, fillings, pegs, permutations, pushers, random_spec, rules, stacks, toggles, wide,
};

const EVERYTHING: ExploreOptions = ExploreOptions { winning: true, hardest: true, symmetry: false, max_moves: None };

/// Runs a check on every kind of random spec, and makes sure that it applied to at least `least` of them.
fn check(least: usize, check: impl Fn(&Sample) -> bool) {
    let themed = [pegs, toggles, counters, permutations, pushers, agents, blocks, wide, rules, fillings]
        .map(|generator| for_samples(generator, 12, &check));
    // Most stacks have a twist that their own search declines.
    let applied =
        for_samples(random_spec, 100, &check) + for_samples(stacks, 24, &check) + themed.iter().sum::<usize>();
    assert!(applied >= least, "only {applied} specs reached the code under test");
}

/// Puts a question with every threshold shrunk, so that a small puzzle takes the paths of a large one.
fn ask<T>(
    puzzle: &Puzzle,
    query: Query,
    limits: &Limits,
    put: impl FnOnce(&mut Question) -> Result<T, Limit>,
) -> Answer<T> {
    puzzle.ask_from(&puzzle.model().start, query, &Budget::tuned(limits, Tuning::Shrunk), put)
}

/// Leaves a question only the strategies with these names.
fn force<'q, 'a>(question: &'q mut Question<'a>, names: &[&str]) -> &'q mut Question<'a> {
    let all = super::strategies::fitting(question.task.model, &question.task.query);
    question.strategies = all.iter().copied().filter(|strategy| names.contains(&strategy.name())).collect();
    assert!(!question.strategies.is_empty(), "no strategy is called {names:?}");
    question
}

/// Puts a question to one strategy and its helpers. If it declines, the question stops as it does with no strategy left,
/// but no helper runs and no proof answers in its place.
fn ask_alone<T>(
    puzzle: &Puzzle,
    (name, helpers): (&str, &[&str]),
    query: Query,
    limits: &Limits,
    put: impl FnOnce(&mut Question) -> Result<T, Limit>,
) -> Answer<T> {
    ask(puzzle, query, limits, |question| {
        let named = force(question, &[name]).strategies[0];
        if !named.serves(&question.task.query) || matches!(named.prepare(&question.task), Err(Refusal::Declined(_))) {
            return Err(Limit::Memory);
        }
        question.wants_reason = false;
        put(force(question, &[&[name], helpers].concat()))
    })
}

fn solve(search: Search, any: bool, max_moves: Option<u64>) -> Query<'static> {
    Query::Solve(SolveOptions { search, any, max_moves }, None)
}

/// Runs the body on a view of a sample, with so many threads.
macro_rules! on_view {
    ($sample:expr, $threads:expr, |$view:ident| $body:expr) => {{
        let put = |question: &mut Question| Ok(at_width!(&question.task, |$view| $body));
        ask(&$sample.puzzle, Query::Count, &threads($threads), put).result.unwrap()
    }};
}

mod additions;
mod bounds;
mod course;
mod covers;
mod groups;
mod informed;
mod paths;
mod permutations;
mod pushes;
mod stacks;
mod strategies;
mod subgoals;
mod symmetric;
mod twisty;
mod under_rules;

fn packed<S: Packed>(view: &View<S>, canonical: &Position) -> S {
    view.generator.pack(&view.task.table.layout.codes(canonical).expect("narrowing keeps every value that play uses"))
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
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) {
        for (place, position) in truth.depths.keys().enumerate() {
            let state = packed(view, position);
            assert_eq!(view.generator.is_goal(&state), truth.is_goal[place], "{position:?}");
            let mut cheapest = std::collections::BTreeMap::new();
            view.moves().successors(&state, &mut |next, cost| {
                cheapest.entry(next).and_modify(|least: &mut u64| *least = cost.min(*least)).or_insert(cost);
            });
            let mut batch = crate::search::Children::default();
            view.moves().expand(&crate::search::Parents::plain(std::slice::from_ref(&state)), &mut batch);
            batch.states.sort();
            batch.states.dedup();
            assert!(batch.states.iter().eq(cheapest.keys()), "{position:?}");
            let expected = truth.moves[place]
                .iter()
                .map(|&(to, cost)| (packed(view, truth.depths.get_index(to).unwrap().0), cost));
            assert!(truth.is_goal[place] || cheapest == expected.collect(), "{position:?}");
        }
    }
    check(150, |sample| {
        on_view!(sample, 1, |view| compare(&view, &sample.truth));
        true
    });
}

#[test]
fn reversed_transitions_lead_to_exactly_the_predecessors() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> bool {
        let Some(reversed) = view.generators.backward(view.task.budget).unwrap() else {
            return false;
        };
        let (forward, backward) =
            (view.generator.single_steps(view.task.budget), reversed.single_steps(view.task.budget));
        let is_reversible = view.task.compiled.is_reversible(view.task.budget).unwrap();
        for state in truth.depths.keys().map(|position| packed(view, position)).take(200) {
            assert!(successors(&forward, &state).iter().all(|next| successors(&backward, next).contains(&state)));
            assert!(successors(&backward, &state).iter().all(|earlier| successors(&forward, earlier).contains(&state)));
            assert!(
                !is_reversible
                    || successors(&forward, &state).iter().all(|next| successors(&forward, next).contains(&state))
            );
        }
        true
    }
    check(80, |sample| on_view!(sample, 1, |view| compare(&view, &sample.truth)));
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
        let Some(bound) =
            truth.to_goal[0].map(|fewest| fewest + 1).filter(|&bound| bound <= 5 && puzzle.model().ordered)
        else {
            return false;
        };
        let listed = puzzle.solutions(Some(bound), &threads(1), &mut |_| ControlFlow::Continue(())).result.unwrap();
        assert_eq!(listed.solutions, simple_paths(truth, &mut vec![0], bound));
        true
    });
}

#[test]
fn the_bitmap_sweep_agrees_at_every_vector_width() {
    check(30, |Sample { puzzle, truth, .. }| {
        let swept = |level| {
            let limits = Limits { memory: Some(4 << 20), ..threads(2) };
            let put = |question: &mut Question| {
                question.task.level = level;
                force(question, &["sweep"]).exploration()
            };
            ask(puzzle, Query::Explore(EVERYTHING), &limits, put).result.ok()
        };
        let found: Vec<_> = Level::available().into_iter().map_while(swept).collect();
        assert!(found.windows(2).all(|pair| pair[0] == pair[1]));
        found.first().inspect(|first| truth.assert_explored(puzzle.model(), first)).is_some()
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
            if let Some(verdict) = unless_stopped(
                ask(puzzle, solve(Search::Auto, false, None), &limits, |question| question.verdict()),
                &stops,
            ) {
                assert_eq!(length_and_cost(&verdict), truth.best);
            }
            if let Some(count) =
                unless_stopped(ask(puzzle, Query::Count, &limits, |question| question.count(false)), &stops)
            {
                assert_eq!(count.solutions, truth.solutions);
            }
            if let Some(found) = unless_stopped(
                ask(puzzle, Query::Explore(EVERYTHING), &limits, |question| question.exploration()),
                &stops,
            ) {
                truth.assert_explored(puzzle.model(), &found);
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
        let put = |question: &mut Question| {
            assert!(question.task.sweep().is_ok_and(|sweep| sweep.implied_cells() > 0));
            force(question, &["sweep"]).exploration()
        };
        let found = ask(&puzzle, Query::Explore(EVERYTHING), &threads(1), put).result.unwrap();
        assert_eq!((found.positions(), found.goals, found.winning), (32, goals, Some(if goals > 0 { 32 } else { 0 })));
    }
}
