//! Holds the dead ends of paths to the interpreter.

use super::*;
use crate::heuristic::CutOffs;
use crate::runtime::Fuel;
use crate::successors::DeadEnds;
use crate::testing::random::{paths, random_spec};

#[test]
fn no_position_is_cut_off_that_can_still_be_solved() {
    let drops_some = |sample: &Sample| {
        let put = |question: &mut Question| {
            let (task, truth) = (&question.task, &sample.truth);
            let Some(cut_offs) = CutOffs::of(task.table, &task.start, &Fuel::new(u64::MAX, task.budget)) else {
                return Ok(false);
            };
            let layout = &task.table.layout;
            let is_dead = |position| cut_offs.is_dead(&layout.packed(&layout.codes(position).unwrap()));
            let dead: Vec<_> =
                truth.depths.keys().zip(&truth.to_goal).filter(|(position, _)| is_dead(position)).collect();
            assert!(dead.iter().all(|(_, to_goal)| to_goal.is_none()), "{dead:?}");
            Ok(!dead.is_empty() && truth.best.is_some())
        };
        ask(&sample.puzzle, Query::Count, &threads(1), put).result.unwrap()
    };
    let applied = for_samples(paths, 60, drops_some) + for_samples(random_spec, 100, drops_some);
    assert!(applied >= 15, "only {applied} specs reached the code under test");
}

#[test]
fn searches_that_drop_cut_off_positions_lose_no_solution() {
    let applied = for_samples(paths, 60, |Sample { puzzle, truth, .. }| {
        let put =
            |question: &mut Question| Ok((question.count(true)?, question.task.analyses.cut_offs.get().is_some()));
        let (count, has_pruned) = ask(puzzle, Query::Count, &threads(2), put).result.unwrap();
        assert_eq!((&count.solutions, &count.all), (&truth.solutions, &truth.all));
        let verdict = ask(puzzle, solve(Search::Auto, false, None), &threads(1), |question| question.verdict());
        assert_eq!(length_and_cost(&verdict.result.unwrap()), truth.best);
        has_pruned && truth.best.is_some()
    });
    assert!(applied >= 7, "only {applied} specs reached the code under test");
}
