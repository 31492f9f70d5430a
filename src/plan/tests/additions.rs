//! Holds `ordered = false`, objectives and estimates to the interpreter.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use itertools::Itertools;

use super::strategies::Named;
use super::*;
use crate::model::{EntryId, Model};
use crate::plan::strategies::fitting;
use crate::testing::random::{estimates, objectives, unordered};

/// What tells two solutions apart: their moves, sorted if the order does not matter, and the positions that matter.
type Identity = (Vec<(EntryId, Vec<String>)>, Vec<Position>);

fn identity(model: &Model, solution: &Solution) -> Identity {
    let (mut moves, mut before, mut positions) = (Vec::new(), solution.start().clone(), Vec::new());
    for chain in solution.walk(model) {
        moves.push(model.move_identity(chain[0].instance, &before));
        before = chain[chain.len() - 1].position.clone();
        positions.push(model.canonical(&before));
    }
    if model.ordered {
        (Vec::new(), positions)
    } else {
        (moves.into_iter().sorted().collect(), Vec::from_iter(positions.pop()))
    }
}

/// A solution's place among the others. The least is the best.
fn rank(model: &Model, score: Option<i64>, (cost, moves): (u128, u64)) -> (Option<i128>, u128, u64) {
    (model.objective().zip(score).map(|(objective, score)| objective.loss(score)), cost, moves)
}

fn rank_of(model: &Model, solution: &Solution) -> (Option<i128>, u128, u64) {
    let end = solution.walk(model).flatten().last().map_or(solution.start().clone(), |step| step.position);
    assert_eq!(solution.score(), model.score(&end));
    rank(model, solution.score(), (solution.cost(), solution.moves() as u64))
}

fn best_rank(Sample { puzzle, truth, .. }: &Sample) -> Option<(Option<i128>, u128, u64)> {
    truth.best.map(|best| rank(puzzle.model(), truth.score, best))
}

/// Whether a spec is quick to analyse again for each of many questions.
fn is_narrow(sample: &Sample) -> bool {
    sample.puzzle.model().cells.len() <= 20
}

/// Puts a question to one strategy, or with `None` to all. Gives `None` if one alone gives up.
fn answer<T>(
    sample: &Sample,
    name: Option<&str>,
    query: Query,
    put: fn(&mut Question) -> Result<T, Limit>,
) -> Option<T> {
    let Some(name) = name else { return Some(ask(&sample.puzzle, query, &threads(2), put).result.unwrap()) };
    let limits = Limits { nodes: Some(4000), memory: Some(2 << 20), ..threads(1) };
    let answer = ask_alone(&sample.puzzle, (name, &[]), query, &limits, put);
    answer.result.ok().filter(|_| answer.stats.search != "none")
}

/// Checks a count and a listing by one strategy, or by all. Gives whether it answered.
pub fn counts_and_lists(sample: &Sample, name: Option<&str>) -> bool {
    let (model, truth) = (sample.puzzle.model(), &sample.truth);
    let Some(count) = answer(sample, name, Query::Count, |question| question.count(question.strategies.len() > 1))
    else {
        return false;
    };
    let Count { best, score, solutions, all, .. } = count;
    assert_eq!((best, score), (truth.best.map(|(cost, moves)| (moves, cost)), truth.score));
    assert_eq!(solutions, truth.solutions);
    assert!(name.is_some() || all == truth.all, "{all:?} in all");
    let listed = RefCell::new(BTreeSet::new());
    let keep = |solution: &Solution| {
        assert_eq!(Some(rank_of(model, solution)), best_rank(sample));
        assert!(listed.borrow_mut().insert(identity(model, solution)));
        ControlFlow::Continue(())
    };
    if solutions <= 200u32.into()
        && let Some(end) = answer(sample, name, Query::List(None, &keep), |question| question.list())
    {
        assert_eq!((&end.solutions.into(), &listed.borrow().len().into()), (&solutions, &solutions));
    }
    true
}

#[test]
fn every_strategy_counts_and_lists_each_set_of_moves_once() {
    let mut answered = BTreeMap::new();
    for_samples(unordered, 100, |sample| {
        if !is_narrow(sample) {
            return false;
        }
        let names = fitting(sample.puzzle.model(), &Query::Count).iter().filter(|it| it.serves(&Query::Count));
        for name in names.map(|it| it.name()).filter(|&name| name != "pattern databases") {
            let _named = Named(name);
            *answered.entry(name).or_insert(0) += usize::from(counts_and_lists(sample, Some(name)));
        }
        counts_and_lists(sample, None)
    });
    for name in ["algebra", "layers", "bfs", "cheapest-first", "astar", "sweep"] {
        assert!(answered[name] >= 2, "too few specs reached one of {answered:?}");
    }
}

#[test]
fn the_best_scoring_solutions_are_counted_and_listed() {
    assert!(for_samples(objectives, 60, |sample| counts_and_lists(sample, None) && sample.truth.score.is_some()) > 20);
}

/// Adds every solution within so many more moves that repeats no position.
fn simple_solutions(model: &Model, line: &mut Vec<Position>, made: &Solution, left: u64, found: &mut Vec<Solution>) {
    let here = line[line.len() - 1].clone();
    if model.is_goal(&here) {
        let mut solution = made.clone();
        solution.score = model.score(&here);
        found.push(solution);
    }
    if left == 0 || model.is_goal(&here) && model.at_goal() == AtGoal::Stop {
        return;
    }
    for next in model.moves(&here, AtGoal::Stop) {
        if line.iter().all(|earlier| model.canonical(earlier) != model.canonical(&next.position)) {
            let mut longer = made.clone();
            longer.push(&next.steps, next.cost);
            line.push(next.position);
            simple_solutions(model, line, &longer, left - 1, found);
            line.pop();
        }
    }
}

fn solutions_within(model: &Model, bound: u64) -> Vec<Solution> {
    let mut found = Vec::new();
    simple_solutions(model, &mut vec![model.start.clone()], &Solution::new(model.start.clone()), bound, &mut found);
    found
}

/// A bound on moves within which the interpreter can walk every line.
fn small_bound(truth: &Truth) -> u64 {
    let widest = truth.moves.iter().map(Vec::len).max().unwrap_or(0).max(2);
    400usize.ilog(widest).into()
}

#[test]
fn a_bounded_listing_has_each_set_once_and_goes_on_through_scored_goals() {
    for (generator, seeds) in [(unordered as fn(u64) -> String, 100), (objectives, 60)] {
        let applied = for_samples(generator, seeds, |Sample { puzzle, truth, .. }| {
            let (model, bound, mut listed) = (puzzle.model(), small_bound(truth), Vec::new());
            let mut keep = |solution: &Solution| {
                listed.push(identity(model, solution));
                ControlFlow::Continue(())
            };
            puzzle.solutions(Some(bound), &threads(1), &mut keep);
            let expected: BTreeSet<_> = solutions_within(model, bound).iter().map(|it| identity(model, it)).collect();
            assert_eq!(listed.into_iter().sorted().collect_vec(), Vec::from_iter(expected.iter().cloned()));
            expected.len() > 1
        });
        assert!(applied >= 15, "only {applied} specs had several solutions");
    }
}

fn verdict(sample: &Sample, options: SolveOptions, nodes: u64) -> Result<Verdict, Stopped> {
    let budget = Budget::tuned(&Limits { nodes: Some(nodes), ..threads(1) }, Tuning::Shrunk);
    sample.puzzle.verdict(&sample.puzzle.model().start, options, None, &budget).result
}

/// Checks what a search claims, and gives its solution and whether it was called best.
fn checked(sample: &Sample, options: SolveOptions) -> Option<(Solution, bool)> {
    match verdict(sample, options, if options.search == Search::Auto { u64::MAX } else { 2000 }) {
        Ok(Verdict::Solved { solution, best }) => {
            assert!(!best || Some(rank_of(sample.puzzle.model(), &solution)) == best_rank(sample), "{options:?}");
            assert!(options.max_moves.is_none_or(|most| solution.moves() as u64 <= most), "{options:?}");
            return Some((solution, best));
        }
        Ok(Verdict::Unsolvable(_)) => assert_eq!(sample.truth.best, None, "{options:?}"),
        Err(stop) => {
            let fewest = sample.truth.to_goal[0];
            assert!(stop.none_within.zip(fewest).is_none_or(|(none, fewest)| none < fewest), "{options:?} {stop:?}");
            assert!(sample.truth.best.is_none_or(|(cost, _)| stop.at_least <= cost), "{options:?} {stop:?}");
            assert!(stop.limit == Limit::Moves || options.search != Search::Auto, "{options:?} {stop:?}");
        }
    }
    None
}

#[test]
fn every_search_finds_the_best_score_within_its_bound() {
    let applied = for_samples(objectives, 60, |sample| {
        if !is_narrow(sample) {
            return false;
        }
        let (model, bound) = (sample.puzzle.model(), small_bound(&sample.truth));
        let best_within = solutions_within(model, bound).iter().map(|solution| rank_of(model, solution)).min();
        for search in [Search::Auto, Search::Dfs, Search::Bfs, Search::Astar, Search::Ida] {
            for (max_moves, best) in [(None, best_rank(sample)), (Some(bound), best_within)] {
                let found = checked(sample, SolveOptions { search, any: false, max_moves });
                let rank = found.as_ref().map(|(solution, _)| rank_of(model, solution));
                assert!(rank.is_none_or(|rank| Some(rank.0) == best.map(|best| best.0)), "{search:?}");
                if search == Search::Auto {
                    assert_eq!(rank, best);
                    assert!(max_moves.is_some() || found.is_none_or(|(_, is_best)| is_best));
                }
            }
        }
        let any = checked(sample, SolveOptions { any: true, ..SolveOptions::default() });
        assert_eq!(any.is_some(), sample.truth.best.is_some());
        let explored = sample.puzzle.explore(EVERYTHING, &threads(1)).result.unwrap();
        sample.truth.assert_explored(model, &explored);
        any.is_some()
    });
    assert!(applied > 15, "only {applied} specs had a solution");
}

#[test]
fn a_stopped_search_for_a_score_shows_its_best_so_far() {
    let applied = for_samples(objectives, 60, |sample| {
        let Err(stop) = verdict(sample, SolveOptions::default(), 12) else { return false };
        stop.solution.inspect(|it| assert!(Some(rank_of(sample.puzzle.model(), it)) >= best_rank(sample))).is_some()
    });
    assert!(applied >= 5, "only {applied} searches were stopped with a solution in hand");
}

#[test]
fn an_estimate_hides_no_solution_and_proves_none_best() {
    let misled = Cell::new(0);
    for_samples(estimates, 50, |sample| {
        if !is_narrow(sample) {
            return false;
        }
        let (model, fewest) = (sample.puzzle.model(), sample.truth.to_goal[0]);
        for (search, max_moves) in [Search::Astar, Search::Ida].into_iter().cartesian_product([None, fewest]) {
            let found = checked(sample, SolveOptions { search, any: false, max_moves });
            let must_end = search == Search::Astar && sample.truth.depths.len() < 200;
            assert!(!must_end || found.is_some() == fewest.is_some());
            let is_worse = found.is_some_and(|(solution, _)| Some(rank_of(model, &solution)) != best_rank(sample));
            misled.set(misled.get() + usize::from(is_worse && max_moves.is_none()));
        }
        let auto = checked(sample, SolveOptions::default());
        assert_eq!(auto.map(|(_, is_best)| is_best), fewest.map(|_| true));
        counts_and_lists(sample, None)
    });
    assert!(misled.get() > 0, "no estimate was high enough to mislead a search");
}
