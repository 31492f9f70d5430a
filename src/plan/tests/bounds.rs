//! Holds the bounds for alternatives, sliding rules and the `piece` metric to the interpreter.

use super::informed::{costs_to_goal, heuristics};
use super::*;
use crate::heuristic::Source;
use crate::testing::oracle::{Generator, puzzle};
use crate::testing::random::{layers, sliders};

/// Checks every position at every level. Gives the most moves that a heuristic with such a source asked for.
fn greatest_bound(sample: &Sample, is_wanted: fn(&Source) -> bool) -> u64 {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth, is_wanted: fn(&Source) -> bool) -> Option<u64> {
        let all = heuristics(view.task.heuristics().unwrap()?.abstraction(), view);
        all[0].sources().iter().find(|source| is_wanted(source))?;
        let (costs, mut greatest) = (costs_to_goal(truth), 0);
        for (place, position) in truth.depths.keys().enumerate() {
            let Some((cost, moves)) = costs[place].zip(truth.to_goal[place]) else { continue };
            for heuristic in &all {
                let left = heuristic.distance(packed(view, position).words());
                assert!(left.is_some_and(|left| left.0 <= cost && left.1 <= moves), "{left:?}: {position:?}");
                greatest = greatest.max(left?.1);
            }
        }
        Some(greatest)
    }
    on_view!(sample, 1, |view| compare(&view, &sample.truth, is_wanted)).unwrap_or(0)
}

fn check_bound(kinds: &[(Generator, u64)], least: usize, is_wanted: fn(&Source) -> bool) {
    let tells = |sample: &Sample| greatest_bound(sample, is_wanted) > 1;
    let applied: usize = kinds.iter().map(|&(generator, seeds)| for_samples(generator, seeds, tells)).sum();
    assert!(applied >= least, "only {applied} specs reached the code under test");
}

#[test]
fn no_route_to_an_alternative_is_longer_than_play_needs() {
    let is_wanted = |source: &Source| matches!(source, Source::Routes { alternatives: 2.. });
    check_bound(&[(sliders, 24), (layers, 12)], 6, is_wanted);
}

#[test]
fn no_route_through_rules_is_longer_than_play_needs() {
    check_bound(&[(sliders, 24), (rules, 40)], 4, |source| *source == Source::Routes { alternatives: 1 });
}

#[test]
fn no_more_pieces_are_said_to_be_in_the_way_than_play_moves() {
    fn by_piece(generator: Generator, seed: u64) -> String {
        let text = generator(seed);
        let fits = !text.contains("metric") && !text.contains(" cost ");
        if fits { format!("metric = 'piece'\n{text}") } else { text }
    }
    let kinds: [(Generator, u64); 2] = [(|seed| by_piece(blocks, seed), 20), (random_spec, 100)];
    check_bound(&kinds, 3, |source| *source == Source::Blockers);
}

fn bound_at_start(text: &str) -> u64 {
    let put = |question: &mut Question| {
        let task = &question.task;
        Ok(task.informative_heuristic()?.unwrap().distance(&task.table.layout.packed(&task.start)))
    };
    ask(&puzzle(text), Query::Count, &threads(1), put).result.unwrap().unwrap().1
}

#[test]
fn a_car_in_the_way_of_a_truck_in_the_way_counts_too() {
    // B can clear the second row only by going south, where C stands. D is in nobody's way.
    let spec = r#"
        metric = "piece"
        board = { shape = "grid", blocks = true }
        start.map = ["DD.B.", "AA.B.", "...B.", "..CC.", "....."]
        goal.A = "d2"
        moves.drive = "for car in blocks, d in car.axis do slide(car, d)"
    "#;
    assert_eq!(bound_at_start(spec), 3);
}

#[test]
fn the_slides_of_several_pieces_add_up_unless_one_move_slides_them_all() {
    let spec = |moves: &str| {
        format!(
            r#"
            board.shape = "grid"
            pieces = {{ red = "r", blue = "b" }}
            start.map = ["r..b", "....", "....", "...."]
            goal = {{ red = "d4", blue = "a4" }}
            {moves}
            "#
        )
    };
    let one_by_one = r#"
        moves.slide = "for c in cells, d in directions if c == piece do glide(c, d)"
        rules.glide = "for c in cells, d in directions if c + d == empty do swap(c, c + d) then glide(c + d, d)"
    "#;
    let together = r#"
        moves.tilt = "for d in directions do roll(d)"
        rules.roll = "for d in directions do piece empty -> empty $1 along d then roll(d)"
    "#;
    assert_eq!([one_by_one, together].map(|moves| bound_at_start(&spec(moves))), [4, 2]);
}
